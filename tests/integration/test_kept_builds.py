"""An app's kept build folder gives the release that a clean build gives."""

import json
import shutil

import pytest
from support.apps import write
from support.builds import warm_builder

TAKEN_UP = "The last build's folder is taken up again"
CMAKE = """
project(mine C)
file(GLOB sources *.c)
add_executable(mine ${sources})
file(STRINGS version.h version REGEX [0-9])
string(REGEX MATCH [0-9]+ version "${version}")
target_compile_definitions(mine PRIVATE VERSION=${version})
install(TARGETS mine)
"""
MESON = "project('mine', 'c')\nexecutable('mine', 'main.c', 'other.c', c_args: '-DVERSION=1', install: true)\n"
FILES = {
    "main.c": '#include "own.h"\nint other(void);\nint main(void) { return OWN + VERSION + other(); }\n',
    "other.c": "int other(void) { return 1; }\n",
    "all.def": "{ global: *; };",
    "own.h": "#define OWN 1\n",
    "version.h": "// 1\n",
}


class Project:
    def __init__(self, builder, files):
        self.builder, self.folder = builder, builder.folder / "project"
        self.folder.mkdir()
        self.build(files)

    def build(self, edits, fails=False):
        """Return the release."""
        write(self.folder, edits)
        self.builder.build(crossfleet_stacks="mine", crossfleet_apps={"mine": {"path": self.folder}}, fails=fails)
        self.log = self.builder.newest_log("mine_app")
        return json.loads((self.builder.dist / "mine-armhf.json").read_text())["release"]

    def build_clean(self):
        for path in (*self.builder.cache.glob("store/mine_app-*"), self.builder.cache / "work", self.builder.dist):
            shutil.rmtree(path)
        release = self.build({})
        assert TAKEN_UP not in self.log
        return release


@pytest.fixture
def builder(tmp_path_factory, tmp_path):
    return warm_builder(tmp_path_factory).copy(tmp_path)


@pytest.mark.parametrize(
    "description", [{"CMakeLists.txt": CMAKE}, pytest.param({"meson.build": MESON}, marks=pytest.mark.long)]
)
def test_an_edit_compiles_only_what_it_touches_even_after_an_error(builder, description):
    project = Project(builder, FILES | description)
    project.build({"own.h": "#error mistyped\n"}, fails=True)
    release = project.build({"own.h": "#define OWN 2\n"})
    assert (TAKEN_UP in project.log, "main." in project.log, "other." in project.log) == (True, True, False)
    assert release == project.build_clean()


@pytest.mark.long
@pytest.mark.parametrize(
    ("more", "edits"),
    [
        ("", {"version.h": "// 2\n"}),
        ("", {"new.c": "int added = 1;\n"}),
        ("add_custom_target(own ALL cp ${CMAKE_SOURCE_DIR}/own.h . BYPRODUCTS own.h)", {"own.h": "#define OWN 2\n"}),
        ("add_custom_command(TARGET mine POST_BUILD COMMAND echo >>log)", {"own.h": "#define OWN 2\n"}),
        (
            "target_link_options(mine PRIVATE -Wl,--version-script=${CMAKE_SOURCE_DIR}/all.def)",
            {"all.def": "{ local: *; };"},
        ),
        ('file(WRITE own.h "#define OWN 7")', {"own.h": "#define OWN 2\n"}),
    ],
)
def test_what_ninja_cannot_account_for_starts_from_nothing(builder, more, edits):
    project = Project(builder, FILES | {"CMakeLists.txt": CMAKE + more})
    project.build(edits)
    assert TAKEN_UP not in project.log


USES_X = "#ifndef X\n#define X 1\n#endif\nint other(void) { return X; }\n"
LINK = """
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/deep/er ${CMAKE_BINARY_DIR}/link SYMBOLIC)
file(WRITE ${CMAKE_BINARY_DIR}/x.h //)
target_include_directories(mine PRIVATE ${CMAKE_BINARY_DIR})
"""
ALSO = {"also.c": '#include "deep/x.h"\n', "deep/x.h": "#pragma once\n"}
# What CMakeLists.txt has more, the files, and how other.c starts.
UNLISTED = {
    "twins": ("", {"a.tpp": "\ufeff#pragma once\n"}, '#include "a.tpp"\n#include "deep/x.h"'),
    "link": (LINK, {"deep/er/a.tpp": '#include "../x.h"\n'}, '#include "link/a.tpp"'),
    "-MMD": ("target_compile_options(mine PRIVATE -MMD -isystem ${CMAKE_SOURCE_DIR}/deep)", {}, "#include <x.h>"),
}


@pytest.mark.long
@pytest.mark.parametrize(("more", "files", "start"), UNLISTED.values(), ids=UNLISTED)
def test_a_header_that_ninja_lists_for_only_some_objects_reaches_all(builder, more, files, start):
    project = Project(builder, FILES | ALSO | files | {"other.c": f"{start}\n{USES_X}", "CMakeLists.txt": CMAKE + more})
    release = project.build({"deep/x.h": "#pragma once\n#define X 2\n"})
    was_taken_up = TAKEN_UP in project.log
    assert (release, was_taken_up) == (project.build_clean(), True)


@pytest.mark.long
def test_a_library_that_a_link_does_not_list_reaches_the_program(builder):
    more = """
add_library(word STATIC lib/word.c)
add_dependencies(mine word)
target_link_libraries(mine -Wl,--whole-archive,$<TARGET_FILE:word>,--no-whole-archive)
"""
    project = Project(builder, FILES | {"lib/word.c": "int word = 1;\n", "CMakeLists.txt": CMAKE + more})
    release = project.build({"lib/word.c": "int word = 2;\n"})
    was_taken_up = TAKEN_UP in project.log
    assert (release, was_taken_up) == (project.build_clean(), True)


@pytest.mark.long
@pytest.mark.parametrize("flags", ["", "-Wa,-adhln=listing"])
def test_an_object_that_holds_a_built_file_is_compiled_again(builder, flags):
    more = "add_library(word MODULE lib/word.c)\nadd_custom_target(first DEPENDS word)\nadd_dependencies(mine first)"
    more += f"\ntarget_compile_options(mine PRIVATE {flags})"
    files = {"lib/word.c": "int word = 1;\n", "holds.c": '__asm__(".incbin \\"libword.so\\"");\n'}
    project = Project(builder, FILES | files | {"CMakeLists.txt": CMAKE + more})
    assert project.build({"lib/word.c": "int word = 2;\n"}) == project.build_clean()


@pytest.mark.long
def test_a_folder_that_a_power_cut_has_damaged_is_not_taken_up(builder):
    project = Project(builder, FILES | {"CMakeLists.txt": CMAKE})
    [kept] = builder.cache.rglob("other*.o")
    kept.write_bytes(b"")
    project.build({"own.h": "#define OWN 2\n"})
    assert TAKEN_UP not in project.log


@pytest.mark.long
def test_a_linked_system_header_finds_its_neighbour(builder):
    more = """
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/a/long/way/to/include)
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/v/x.h ${CMAKE_BINARY_DIR}/a/long/way/to/include/x.h SYMBOLIC)
target_include_directories(mine SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/a/long/way/to/include)
"""
    files = {"v/x.h": '#include "neighbour.h"\n', "v/neighbour.h": "", "other.c": f"#include <x.h>\n{USES_X}"}
    Project(builder, FILES | files | {"CMakeLists.txt": CMAKE + more})
