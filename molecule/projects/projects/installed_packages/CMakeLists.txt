# Its packages have a linker script, alternatives, a data file and a NAME-config script.
cmake_minimum_required(VERSION 3.16)
project(installed_packages C)
execute_process(COMMAND pcre2-config --libs8 OUTPUT_VARIABLE pcre OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_C_FLAGS "-Wall")
set(CMAKE_EXE_LINKER_FLAGS "")
add_executable(installed_packages main.c)
target_link_libraries(installed_packages bsd blas magic ${pcre})
