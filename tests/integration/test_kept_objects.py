"""A library from a local source, built with its kept objects, is the library that a clean build gives."""

import os
import random
import re
import shutil

import pytest
from support import playbooks
from support.apps import write
from support.builds import warm_builder

MORE = """
target_sources(hello PRIVATE one.cpp two.cpp three.cpp)
target_include_directories(hello PRIVATE first second ${CMAKE_BINARY_DIR})
file(STRINGS version.h version REGEX [0-9])
file(WRITE ${CMAKE_BINARY_DIR}/configured.h ${version})
"""
FILES = {
    "one.cpp": '#include <own.h>\n#include "rewritten.h"\nint one() { return OWN + REWRITTEN + 1; }\n',
    "two.cpp": "#include <configured.h>\nint two() { return VERSION + 1; }\n",
    "three.cpp": '#include "version.h"\n#include "template.h"\n#include "first/unused.h"\n',
    "first/unused.h": "// 1\n",
    "second/own.h": "#define OWN 1\n",
    "version.h": "#define VERSION 1\n",
    "rewritten.h": "#define REWRITTEN 1\n",
    "template.h": "// A template.\n#define REWRITTEN 1\n",
}
# Ninja is not told what this writes.
REWRITES = """
add_custom_target(rewrite sh -c "tail -n 1 template.h >rewritten.h && touch -r template.h rewritten.h"
  VERBATIM WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
add_dependencies(hello rewrite)
"""


class Checkout:
    def __init__(self, builder, more="", files=None):
        self.builder = builder
        self.folder = shutil.copytree(playbooks.ROOT / "examples/hello", builder.folder / "my hello")
        cmake = (self.folder / "CMakeLists.txt").read_text() + MORE + more
        self.build(FILES | {"CMakeLists.txt": cmake} | (files or {}))

    def build(self, edits, fails=False):
        write(self.folder, edits)
        self.builder.build(crossfleet_sources={"hello": {"path": self.folder}}, fails=fails)
        self.compiled = re.findall(r"Building CXX object .*/(.*)\.o", self.builder.newest_log("hello"))
        return self.builder.archive.read_bytes()

    def build_clean(self):
        for path in (*self.builder.cache.glob("store/hello-*"), self.builder.cache / "work", self.builder.dist):
            shutil.rmtree(path)
        return self.build({})


@pytest.fixture
def builder(tmp_path_factory, tmp_path):
    return warm_builder(tmp_path_factory).copy(tmp_path)


def test_an_edit_compiles_only_what_it_touches_even_after_an_error(builder):
    checkout = Checkout(builder)
    checkout.build({"second/own.h": "#error mistyped\n"}, fails=True)
    archive = checkout.build({"second/own.h": "#define OWN 2\n", "version.h": "#define VERSION 2\n"})
    assert sorted(checkout.compiled) == ["one.cpp", "three.cpp", "two.cpp"]
    assert archive == checkout.build_clean()


TWIN = "#pragma once\n"
USES_X = "#ifndef X\n#define X 1\n#endif\nint two() { return X; }\n"
# What CMakeLists.txt has more, the files, and the edit. In each case Ninja would leave an object as it is.
UNTOLD = {
    "a new header hides another": ("", {}, {"first/own.h": "#define OWN 2\n"}),
    "the build rewrites a header": (REWRITES, {}, {"template.h": "#define REWRITTEN 2\n"}),
    "the assembler reads a header": (
        "",
        {"two.cpp": 'asm(".incbin \\"../source/first/unused.h\\"\\n.align 2");\n'},
        {"first/unused.h": "// 2\n"},
    ),
    "an assembly file includes a header": (
        "enable_language(ASM)\ntarget_sources(hello PRIVATE word.s)",
        {"word.s": '.data\n.include "../source/x.h"\n', "x.h": "/* */\n", "three.cpp": '#include "x.h"\n'},
        {"x.h": "#if 0\n.word 2\n#endif\n"},
    ),
    "-MMD leaves out a system header": (
        "set_source_files_properties(two.cpp PROPERTIES COMPILE_OPTIONS -MMD)\n"
        "target_include_directories(hello SYSTEM PRIVATE system)",
        {"system/x.h": "", "two.cpp": f"#include <x.h>\n{USES_X}", "three.cpp": '#include "system/x.h"\n'},
        {"system/x.h": "#define X 2\n"},
    ),
    "GCC takes two headers for one": (
        "",
        {
            "a.tpp": f"\ufeff{TWIN}",
            "x.h": TWIN,
            "two.cpp": f'#include "a.tpp"\n#include "x.h"\n{USES_X}',
            "three.cpp": '#include "x.h"\n',
        },
        {"x.h": f"{TWIN}#define X 2\n"},
    ),
    "a path climbs out of a link": (
        "file(CREATE_LINK ${CMAKE_SOURCE_DIR}/deep/er ${CMAKE_SOURCE_DIR}/link SYMBOLIC)",
        {"deep/er/a.tpp": '#include "../x.h"\n', "deep/x.h": "", "x.h": "// another\n"}
        | {"two.cpp": f'#include "link/a.tpp"\n{USES_X}', "three.cpp": '#include "deep/x.h"\n'},
        {"deep/x.h": "#define X 2\n"},
    ),
}


@pytest.mark.long
@pytest.mark.parametrize(("more", "files", "edits"), UNTOLD.values(), ids=UNTOLD)
def test_an_edit_that_ninja_is_not_told_of_reaches_the_library(builder, more, files, edits):
    checkout = Checkout(builder, more, files)
    before = builder.archive.read_bytes()
    archive = checkout.build(edits)
    assert archive != before
    assert archive == checkout.build_clean()


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_random_edits_give_the_clean_builds_archive(builder, seed):
    dice, checkout = random.Random(seed), Checkout(builder, REWRITES)
    for number in range(2, 7):
        edits = {name: FILES[name].replace("1", str(number)) for name in dice.sample(sorted(FILES), 2)}
        archive = checkout.build(edits)
    assert archive == checkout.build_clean()


@pytest.mark.long
def test_damaged_objects_and_those_with_side_files_are_compiled_again(builder):
    side = "set_source_files_properties(three.cpp PROPERTIES COMPILE_OPTIONS -fstack-usage)"
    checkout = Checkout(builder, side)
    [emptied], [lost] = (list(builder.cache.rglob(name)) for name in ("two.cpp.o", "hello.cpp.o"))
    time = emptied.stat().st_mtime_ns
    emptied.write_bytes(b"")
    os.utime(emptied, ns=(time, time))
    lost.unlink()
    checkout.build({"second/own.h": "#define OWN 2\n"})
    assert sorted(checkout.compiled) == ["hello.cpp", "one.cpp", "three.cpp", "two.cpp"]


@pytest.mark.long
def test_an_outdated_object_fails_no_link(builder):
    def named(name):
        return {"template.h": f"//\n#define REWRITTEN {name}()\n", "two.cpp": f"int {name}() {{ return 1; }}\n"}

    files = named("old") | {"rewritten.h": "#define REWRITTEN old()\n"}
    files |= {"one.cpp": '#include "rewritten.h"\nint REWRITTEN;\nint one() { return REWRITTEN; }\n'}
    Checkout(builder, REWRITES, files).build(named("renamed"))
