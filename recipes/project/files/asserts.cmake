# Keeps assert on. It takes NDEBUG out of the flags that CMake's own modules give each build type, as they set them.
# A project's own flags stay as they are, wherever it sets them.
#
# A project within a project, as by ExternalProject_Add, gets no option of the outer one. It does get the environment
# and a toolchain file, so each of our toolchain files includes this.
include_guard(GLOBAL)

function(crossfleet_keep_asserts name access flags file)
  string(FIND "${file}" "${CMAKE_ROOT}/Modules/" position)
  if(access MATCHES "MODIFIED" AND position EQUAL 0)
    string(REGEX REPLACE " -DNDEBUG$" "" flags "${flags}")
    set(${name} "${flags}" PARENT_SCOPE)
  endif()
endfunction()

if(DEFINED ENV{CROSSFLEET_KEEPS_ASSERTS})
  foreach(_language C CXX ASM)
    foreach(_type RELEASE RELWITHDEBINFO MINSIZEREL)
      variable_watch(CMAKE_${_language}_FLAGS_${_type}_INIT crossfleet_keep_asserts)
    endforeach()
  endforeach()
endif()
