# For a build that imitates the board. CMake takes it for a native one.
set(CMAKE_LIBRARY_ARCHITECTURE "$ENV{TRIPLET}")
set(CMAKE_GTEST_DISCOVER_TESTS_DISCOVERY_MODE PRE_TEST)

# CMake looks for packages beside each folder of PATH, where a builder's own may lie, such as conda's.
string(REPLACE ":" ";" _prefixes "$ENV{CROSSFLEET_OTHER_PREFIXES}")
list(APPEND CMAKE_SYSTEM_IGNORE_PREFIX_PATH ${_prefixes})

include("${CMAKE_CURRENT_LIST_DIR}/asserts.cmake")
