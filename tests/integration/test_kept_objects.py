"""A library from a local source, built with its kept objects, is the library that a clean build gives."""

import random
import re
import shutil

import pytest
from support import playbooks
from support.apps import write
from support.builds import warm_builder

MORE = """
target_sources(hello PRIVATE one.cpp two.cpp)
target_include_directories(hello PRIVATE first second ${CMAKE_BINARY_DIR})
file(STRINGS version.h version REGEX [0-9])
file(WRITE ${CMAKE_BINARY_DIR}/configured.h ${version})
"""
FILES = {
    "one.cpp": '#include <own.h>\n#include "rewritten.h"\nint one() { return OWN + REWRITTEN + 1; }\n',
    "two.cpp": "#include <configured.h>\nint two() { return VERSION + 1; }\n",
    "first/unused.h": "// 1\n",
    "second/own.h": "#define OWN 1\n",
    "version.h": "#define VERSION 1\n",
    "rewritten.h": "#define REWRITTEN 1\n",
    "template.h": "#define REWRITTEN 1\n",
}
# Ninja is not told what this writes.
REWRITES = """
add_custom_target(rewrite cp -p template.h rewritten.h WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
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
    assert sorted(checkout.compiled) == ["one.cpp", "two.cpp"]
    assert archive == checkout.build_clean()


@pytest.mark.long
@pytest.mark.parametrize(
    ("more", "files", "edits"),
    [
        ("", {}, {"first/own.h": "#define OWN 2\n"}),
        (REWRITES, {}, {"template.h": "#define REWRITTEN 2\n"}),
        ("", {"two.cpp": 'asm(".incbin \\"../source/first/unused.h\\"\\n.align 2");\n'}, {"first/unused.h": "// 2\n"}),
    ],
    ids=["a new header hides another", "the build rewrites a header", "the assembler reads a header"],
)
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
