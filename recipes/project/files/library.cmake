# For the step `cmake` of a user's library.
include("$ENV{TOOLCHAIN}/toolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/asserts.cmake")
