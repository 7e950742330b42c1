"""Each build system builds an app, and a user's library. molecule/bazel has Bazel."""

import pytest
from support.apps import PRINT, AppBuilder, write

LIBRARY = {"word.c": "const char *word(void) { return WORD; }\n", "word.h": "const char *word(void);\n"}
APP = {"main.c": "#include <word.h>\n" + PRINT.format("word()")}
ONE_PROGRAM = {"CMakeLists.txt": "project(mine C)\nadd_executable(mine main.c)\n"}
IF_RELEASE = {
    "meson.build": "project('mine', 'c', default_options: 'b_ndebug=if-release')\nexecutable('mine', 'main.c')"
}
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


@pytest.fixture
def app(tmp_path, tmp_path_factory):
    return AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")


def with_library(app, files, **recipe):
    write(app.home / "word", files)
    return {"crossfleet_libraries": {"word": {"source": {"path": str(app.home / "word")}, **recipe}}}


@pytest.mark.parametrize("system", RULES)
def test_an_app_and_its_library_are_built(app, system):
    of_library, of_app = RULES[system]
    options = {"with-word" if system == "autotools" else "word": f"{system}-$ARCHITECTURE"}
    variables = with_library(app, LIBRARY | of_library, steps=[{system: {"options": options}}])
    assert app.build(APP | of_app, libraries="word", variables=variables).prints() == f"{system}-armhf"


@pytest.mark.parametrize(
    ("files", "recipe"),
    [
        ({"word.h": '#define word() "found"\n', "meson.build": "project('w')\ninstall_headers('word.h')\n"}, {}),
        ({"include/word.h": '#define word() "found"\n'}, {"steps": ["none"]}),
    ],
)
def test_a_library_needs_no_settings(app, files, recipe):
    variables = with_library(app, files, **recipe)
    rules = {"Makefile": "mine: main.c ; gcc -o $@ $<\n"}
    assert app.build(APP | rules, libraries="word", variables=variables).prints() == "found"


@pytest.mark.parametrize(
    ("rules", "options", "has_asserts"),
    [
        (ONE_PROGRAM, {}, True),
        (ONE_PROGRAM, {"CMAKE_BUILD_TYPE": "Release"}, False),
        ({"CMakeLists.txt": "set(CMAKE_BUILD_TYPE RelWithDebInfo)\n" + ONE_PROGRAM["CMakeLists.txt"]}, {}, True),
        (IF_RELEASE, {}, True),
        (IF_RELEASE, {"buildtype": "release"}, False),
        ({"Makefile": "mine: main.c ; $(CC) $(CPPFLAGS) $(CFLAGS) -o $@ $<\n"}, {}, True),
    ],
    ids=["cmake", "cmake as told", "cmake with its own type", "meson", "meson as told", "make"],
)
def test_an_app_keeps_its_asserts(app, rules, options, has_asserts):
    main = "#include <assert.h>\nint main(int plums, char **words) { assert(plums == 3); }\n"
    built = app.build(rules | {"main.c": main}, options=options)
    assert bool(built.holding("plums == 3")) == has_asserts


@pytest.mark.parametrize("steps", [{}, {"steps": ["cmake"]}], ids=["found", "named"])
def test_an_app_and_its_library_agree_on_asserts(app, steps):
    library = RULES["cmake"][0] | LIBRARY
    library["word.c"] = "#ifdef NDEBUG\n#error NDEBUG may change a layout\n#endif\n" + library["word.c"]
    variables = with_library(app, library, **steps)
    assert app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).prints() == ""


MINIMUM = "cmake_minimum_required(VERSION 3.16)\n"
NESTED = """
include(ExternalProject)
ExternalProject_Add(inner SOURCE_DIR ${{CMAKE_SOURCE_DIR}}/inner INSTALL_COMMAND ""
  CMAKE_ARGS -DCMAKE_BUILD_TYPE=${{CMAKE_BUILD_TYPE}} {})
"""
HANDS_ON_THE_TOOLCHAIN = "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}"


def with_a_nested_project(files, has_asserts, arguments=""):
    """The nested project compiles only if it is as expected."""
    return files | {
        "CMakeLists.txt": MINIMUM + files["CMakeLists.txt"] + NESTED.format(arguments),
        "inner/CMakeLists.txt": MINIMUM + "project(inner C)\nadd_library(inner inner.c)\n",
        "inner/inner.c": f"#if defined NDEBUG == {has_asserts:d} || !__OPTIMIZE__ || !__arm__\n#error\n#endif\n",
    }


@pytest.mark.parametrize(
    ("settings", "has_asserts"),
    [
        ({}, True),
        ({"imitate_board": False}, True),
        ({"options": {"CMAKE_BUILD_TYPE": "Release"}}, False),
        ({"options": {"CMAKE_C_FLAGS_RELEASE": "-O2 -DNDEBUG"}}, False),
        ({"options": {"CMAKE_C_FLAGS_MINSIZEREL": "-Os -DNDEBUG"}}, True),
    ],
    ids=["imitated", "plain", "as told", "by a flag", "with a flag of another type"],
)
def test_an_app_and_a_project_in_it_agree_on_asserts(app, settings, has_asserts):
    files = with_a_nested_project(ONE_PROGRAM | {"main.c": PRINT.format('"built"')}, has_asserts)
    assert app.build(files, programs="mine", **settings).prints() == "built"


@pytest.mark.parametrize("arguments", ["", HANDS_ON_THE_TOOLCHAIN], ids=["by itself", "with the toolchain"])
def test_a_cmake_step_and_a_project_in_it_agree_on_asserts(app, arguments):
    library = with_a_nested_project(RULES["cmake"][0] | LIBRARY, True, arguments)
    variables = with_library(app, library, steps=[{"cmake": {"options": {"word": "built"}}}])
    assert app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).prints() == "built"


# What a project may say before project(), and whether assert is then on.
OWN_FLAGS = {
    "variable": ('set(CMAKE_C_FLAGS_RELEASE "-DMINE")\n', True),
    "cache": ('set(CMAKE_C_FLAGS_RELEASE "-DMINE" CACHE STRING "")\n', True),
    "initial": ('set(CMAKE_C_FLAGS_RELEASE_INIT "-DMINE")\n', True),
    "initial without asserts": ('set(CMAKE_C_FLAGS_RELEASE_INIT "-DMINE -DNDEBUG")\n', False),
    "rules": ("set(CMAKE_USER_MAKE_RULES_OVERRIDE_C ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)\n", True),
}


def with_own_flags(files, start, has_asserts):
    """The project and one in it compile only if each has its flags."""
    check = f"#if !MINE || defined NDEBUG == {has_asserts:d}\n#error\n#endif\n"
    own = {"own.c": check, "rules.cmake": 'string(APPEND CMAKE_C_FLAGS_RELEASE_INIT " -DMINE")\n'}
    rules = "add_library(own own.c)\n"
    inner = own | {"CMakeLists.txt": f"{MINIMUM}{start}project(inner C)\n{rules}"}
    outer = own | {"CMakeLists.txt": MINIMUM + start + files["CMakeLists.txt"] + rules + NESTED.format("")}
    return files | outer | {f"inner/{name}": text for name, text in inner.items()}


@pytest.mark.parametrize(("start", "has_asserts"), OWN_FLAGS.values(), ids=OWN_FLAGS)
def test_an_app_and_its_library_keep_their_own_flags(app, start, has_asserts):
    of_library, of_app = RULES["cmake"]
    library = with_own_flags(of_library | LIBRARY, start, has_asserts)
    variables = with_library(app, library, steps=[{"cmake": {"options": {"word": "built"}}}])
    files = with_own_flags(APP | of_app, start, has_asserts)
    assert app.build(files, libraries="word", variables=variables).prints() == "built"


@pytest.mark.parametrize("name", ["CMAKE_TOOLCHAIN_FILE", "CMAKE_TOOLCHAIN_FILE:FILEPATH"])
def test_a_cmake_step_uses_its_own_toolchain_file_and_keeps_its_asserts(app, name):
    library = RULES["cmake"][0] | LIBRARY
    library["own.cmake"] = 'include($ENV{TOOLCHAIN}/toolchain.cmake)\nstring(APPEND CMAKE_C_FLAGS_INIT " -DMINE")\n'
    library["word.c"] = "#if !MINE || defined NDEBUG\n#error\n#endif\n" + library["word.c"]
    variables = with_library(app, library, steps=[{"cmake": {"options": {name: "$SOURCE/own.cmake", "word": "built"}}}])
    assert app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).prints() == "built"


def test_the_flags_of_a_cmake_step_stay_out_of_its_host_tool(app):
    library = with_a_nested_project(RULES["cmake"][0] | LIBRARY, True, "-DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS=")
    library["inner/inner.c"] = "#ifdef MINE\n#error\n#endif\n"
    options = {"CMAKE_C_FLAGS_RELEASE": "-O3 -DMINE", "word": "built"}
    variables = with_library(app, library, steps=[{"cmake": {"options": options}}])
    assert app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).prints() == "built"


SETS_ITS_HOOK = "set({} ${{CMAKE_CURRENT_LIST_DIR}}/own.cmake {})\n"
OWN_HOOK = {"own.cmake": "add_compile_definitions(MINE)\n"}
NEEDS_HOOK_AND_ASSERTS = "#if !MINE || defined NDEBUG\n#error\n#endif\n"


def test_a_host_tool_and_a_project_in_it_keep_their_asserts(app):
    tool = with_a_nested_project(RULES["cmake"][0] | LIBRARY | OWN_HOOK, True)
    tool["CMakeLists.txt"] = SETS_ITS_HOOK.format("CMAKE_PROJECT_INCLUDE_BEFORE", "") + tool["CMakeLists.txt"]
    tool["word.c"] = NEEDS_HOOK_AND_ASSERTS + tool["word.c"]
    tool["inner/inner.c"] = "#ifdef NDEBUG\n#error\n#endif\n"
    variables = with_library(app, tool, steps=["cmake"], host=True)
    files = ONE_PROGRAM | {"main.c": PRINT.format('"built"')}
    assert app.build(files, libraries="word", variables=variables).prints() == "built"


def test_an_app_is_told_to_name_the_hook_that_it_has_by_default(app):
    name = "CMAKE_PROJECT_INCLUDE_BEFORE"
    rules = SETS_ITS_HOOK.format(name, 'CACHE FILEPATH ""') + ONE_PROGRAM["CMakeLists.txt"]
    files = OWN_HOOK | {"CMakeLists.txt": rules, "main.c": PRINT.format('"built"')}
    assert f"Set the option {name}" in app.build(files).error
    files["main.c"] = NEEDS_HOOK_AND_ASSERTS + files["main.c"]
    assert app.build(files, options={name: "own.cmake"}).prints() == "built"


def test_a_cmake_step_is_told_to_name_the_hook_that_it_has_by_default(app):
    name = "CMAKE_PROJECT_INCLUDE"
    library = RULES["cmake"][0] | LIBRARY | OWN_HOOK
    library["CMakeLists.txt"] = SETS_ITS_HOOK.format(name, 'CACHE FILEPATH ""') + library["CMakeLists.txt"]
    variables = with_library(app, library, steps=["cmake"])
    assert f"Set the option {name}" in app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).error
    library["word.c"] = NEEDS_HOOK_AND_ASSERTS + library["word.c"]
    variables = with_library(app, library, steps=[{"cmake": {"options": {name: "own.cmake", "word": "built"}}}])
    assert app.build(APP | RULES["cmake"][1], libraries="word", variables=variables).prints() == "built"


@pytest.mark.parametrize("text", ["int main( {", '#include "lacking.h"', "#error no"])
def test_make_runs_once_after_a_compile_error(app, text):
    built = app.build({"Makefile": "mine:\n", "mine.c": text}, variables={"crossfleet_jobs": 2})
    assert (built.log.count("make: ***"), "mine.c:1:" in built.error) == (1, True)


def test_make_runs_again_in_series_for_a_dependency_that_is_left_out(app):
    rules = "all: made.h mine\nmade.h: ; until [ -e tried ]; do sleep 0.1; done; echo >$@\n"
    rules += "mine: ; cc -o $@ mine.c || { touch tried; false; }\n"
    files = {"Makefile": rules, "mine.c": '#include "made.h"\n' + PRINT.format('"made"')}
    assert app.build(files, variables={"crossfleet_jobs": 2}).prints() == "made"
