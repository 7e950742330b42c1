# Runs before each project() of a user's build, so that assert stays on with a toolchain file of the user's own.
include("${CMAKE_CURRENT_LIST_DIR}/asserts.cmake")

# Our options have no type. If one has got a type, then the project has a cached default for it, which ours would hide.
foreach(_hook CMAKE_PROJECT_INCLUDE_BEFORE CMAKE_PROJECT_INCLUDE)
  get_property(_type CACHE ${_hook} PROPERTY TYPE)
  if(NOT _type STREQUAL "UNINITIALIZED"
     AND ("${${_hook}}" STREQUAL CMAKE_CURRENT_LIST_FILE OR "${${_hook}}" STREQUAL "${CMAKE_BINARY_DIR}/hook.cmake"))
    message(FATAL_ERROR " Set the option ${_hook} to the project's own file, since crossfleet's hides that default.")
  endif()
endforeach()
unset(_type)
