"""A library of one function, and an app that prints its word, for each build system."""

from support.apps import PRINT, write

LIBRARY = {"word.c": "const char *word(void) { return WORD; }\n", "word.h": "const char *word(void);\n"}
APP = {"main.c": "#include <word.h>\n" + PRINT.format("word()")}
RULES = {
    "cmake": (
        {
            "CMakeLists.txt": "project(word C)\nadd_library(word SHARED word.c)\ninstall(TARGETS word)\n"
            'target_compile_definitions(word PRIVATE WORD="${word}")\ninstall(FILES word.h DESTINATION include)\n'
        },
        {"CMakeLists.txt": "project(mine C)\nadd_executable(mine main.c)\ntarget_link_libraries(mine word)\n"},
    ),
    "meson": (
        {
            "meson.build": "project('word', 'c')\ninstall_headers('word.h')\n"
            "library('word', 'word.c', install: true, c_args: '-DWORD=\"' + get_option('word') + '\"')\n",
            "meson_options.txt": "option('word', type: 'string')\n",
        },
        {"meson.build": "project('mine', 'c')\nexecutable('mine', 'main.c', link_args: '-lword', install: true)\n"},
    ),
    "autotools": (
        {
            "configure.ac": "AC_INIT([word], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_PROG_RANLIB\n"
            'AC_ARG_WITH([word], [], [AC_DEFINE_UNQUOTED([WORD], ["$withval"])])\n'
            "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.am": "lib_LIBRARIES = libword.a\nlibword_a_SOURCES = word.c\ninclude_HEADERS = word.h\n",
        },
        {
            "configure.ac": "AC_INIT([mine], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
            "AC_CHECK_LIB([word], [word])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.am": "bin_PROGRAMS = mine\nmine_SOURCES = main.c\n",
        },
    ),
    "make": (
        {
            "Makefile": "libword.so: word.c ; gcc -DWORD='\"$(word)\"' -shared -fPIC -o $@ $<\n"
            "install: ; install -D libword.so /usr/local/lib/libword.so && "
            "install -D word.h /usr/local/include/word.h\n"
        },
        {"Makefile": "mine: main.c ; gcc -o $@ $< -lword\n"},
    ),
}


def with_library(app, files, **recipe):
    write(app.home / "word", files)
    return {"crossfleet_libraries": {"word": {"source": {"path": str(app.home / "word")}, **recipe}}}
