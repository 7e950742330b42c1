# Runs before each project() of a user's build, so that assert stays on with a toolchain file of the user's own.
include("${CMAKE_CURRENT_LIST_DIR}/asserts.cmake")

# Our options have no type. If one has got a type, then the project has a cached default for it, which ours would hide.
# That does not hold for a project within the project, which may have been handed our options with a type.
function(crossfleet_refuse_a_hidden_default hook ours)
  get_filename_component(build "${CMAKE_BINARY_DIR}" REALPATH)
  get_property(type CACHE ${hook} PROPERTY TYPE)
  if("${build}" STREQUAL "$ENV{CROSSFLEET_TOP_BUILD_FOLDER}"
     AND NOT "${type}" STREQUAL "UNINITIALIZED"
     AND "${${hook}}" STREQUAL "${ours}")
    message(FATAL_ERROR " Set the option ${hook} to the project's own file, since crossfleet's hides that default.")
  endif()
endfunction()

crossfleet_refuse_a_hidden_default(CMAKE_PROJECT_INCLUDE_BEFORE "${CMAKE_CURRENT_LIST_FILE}")
crossfleet_refuse_a_hidden_default(CMAKE_PROJECT_INCLUDE "${CMAKE_BINARY_DIR}/hook.cmake")
