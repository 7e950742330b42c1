cmake_minimum_required(VERSION 3.19)
project(hello CXX)
set(CMAKE_CXX_STANDARD 14)

find_path(DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)
find_library(DOCTEST_MAIN doctest_with_main REQUIRED)
find_package(Threads REQUIRED)

add_library(hello SHARED src/hello.cpp)
target_include_directories(hello PUBLIC include)

add_executable(sample sample.cpp)
target_link_libraries(sample hello)

add_library(plugin MODULE tests/plugin.cpp)
add_executable(hello_tests tests/greeting.cpp tests/runtime.cpp)
target_include_directories(hello_tests PRIVATE ${DOCTEST_INCLUDE_DIR})
target_compile_options(hello_tests PRIVATE -O0)
target_link_libraries(hello_tests hello ${DOCTEST_MAIN} Threads::Threads ${CMAKE_DL_LIBS})

set_target_properties(sample hello_tests PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS hello plugin sample hello_tests LIBRARY DESTINATION lib)
install(DIRECTORY include DESTINATION .)
install(FILES sample.cpp DESTINATION .)
