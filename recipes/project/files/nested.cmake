# A project within a project, as by ExternalProject_Add, gets no option of the outer one, but does get a toolchain file.
# It must have the same flags for each build type, or the two may disagree on NDEBUG.
foreach(_language C CXX)
  foreach(_type RELEASE RELWITHDEBINFO MINSIZEREL)
    set(_name CMAKE_${_language}_FLAGS_${_type})
    if(DEFINED ENV{CROSSFLEET_${_name}})
      set(${_name} "$ENV{CROSSFLEET_${_name}}" CACHE STRING "As in the outer project")
    endif()
  endforeach()
endforeach()
