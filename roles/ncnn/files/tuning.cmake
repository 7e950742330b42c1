# These layers' loops do so little in each turn that counting the turns is a third of their work.
get_target_property(sources ncnn SOURCES)
list(FILTER sources INCLUDE REGEX "/(binaryop|padding|pooling|relu)_arm[a-z_]*\\.cpp$")
set_property(SOURCE ${sources} TARGET_DIRECTORY ncnn APPEND PROPERTY COMPILE_OPTIONS -funroll-loops)
