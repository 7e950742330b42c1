"""A user's builds keep `assert` on, and lose none of their own flags, hooks and toolchain files by it."""

import pytest
from support.apps import PRINT
from support.word_library import APP, LIBRARY, RULES, with_library

ONE_PROGRAM = {"CMakeLists.txt": "project(mine C)\nadd_executable(mine main.c)\n"}
IF_RELEASE = {
    "meson.build": "project('mine', 'c', default_options: 'b_ndebug=if-release')\nexecutable('mine', 'main.c')"
}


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


def test_a_debug_build_keeps_the_asserts_of_a_release_build_in_it(app):
    files = with_a_nested_project(ONE_PROGRAM | {"main.c": PRINT.format('"built"')}, True, "-DCMAKE_BUILD_TYPE=Release")
    assert app.build(files, programs="mine", options={"CMAKE_BUILD_TYPE": "Debug"}).prints() == "built"


def test_a_project_may_hand_on_our_hook_with_a_type(app):
    arguments = "-DCMAKE_PROJECT_INCLUDE_BEFORE:STRING=${CMAKE_PROJECT_INCLUDE_BEFORE}"
    files = with_a_nested_project(ONE_PROGRAM | {"main.c": PRINT.format('"built"')}, True, arguments)
    assert app.build(files, programs="mine").prints() == "built"


def test_our_hook_leaves_a_projects_variables_alone(app):
    rules = f'set(_type mine)\n{ONE_PROGRAM["CMakeLists.txt"]}add_compile_definitions(WORD="${{_type}}")\n'
    assert app.build({"CMakeLists.txt": rules, "main.c": PRINT.format("WORD")}).prints() == "mine"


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


def test_a_host_tool_has_no_toolchain_file_and_with_a_project_in_it_keeps_its_asserts(app):
    tool = with_a_nested_project(RULES["cmake"][0] | LIBRARY, True)
    tool["CMakeLists.txt"] += "if(NOT CMAKE_TOOLCHAIN_FILE)\n  add_compile_definitions(MINE)\nendif()\n"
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
