# compile_with(PATTERN FLAG): for the layers' files whose names match.
function(compile_with pattern flag)
  get_target_property(sources ncnn SOURCES)
  list(FILTER sources INCLUDE REGEX "/${pattern}\\.cpp$")
  set_property(SOURCE ${sources} TARGET_DIRECTORY ncnn APPEND PROPERTY COMPILE_OPTIONS ${flag})
endfunction()

# These layers' loops do so little in each turn that counting the turns is up to a third of their work.
compile_with("(binaryop|clip|padding|pooling|relu)_arm[a-z_]*" -funroll-loops)

# The loops that gather a convolution's input ask in each turn how it is packed. GCC 12 finds them too long to ask once.
compile_with("convolution_arm(_asimdhp)?" --param=max-unswitch-insns=400)
