"""An object that comes through ccache is the one that the compiler makes."""

import os
import random
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import ccache, slots

EMBED = 'int x; __asm__(".section .rodata\\n" %s);\n'
OPTIONAL = '#if __has_include("local.h")\nint x = 2;\n#else\nint x = 1;\n#endif\n'


class Folder:
    def __init__(self, path):
        self.path = path
        cache = path / "cache"
        slots.prepare(cache)
        ccache.prepare(cache)
        self.launcher = ccache.launcher(cache)
        self.env = os.environ | ccache.variables(cache, "gcc") | {"JOBS": "1", "CCACHE_STATSLOG": str(path / "log")}

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text)

    def compile(self, source, *launcher):
        command = [*launcher, "gcc", "-g3", "-Ifirst", "-Isecond", "-MD", "-c", source, "-o", "out.o"]
        subprocess.run(command, cwd=self.path, env=self.env, check=True)
        return (self.path / "out.o").read_bytes()

    def cached(self, source):
        return self.compile(source, self.launcher)

    def hits(self):
        return (self.path / "log").read_text().split().count("preprocessed_cache_hit")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize(
    ("source", "text", "before", "after"),
    [
        ("a.S", '.incbin "data"\n', {"data": "1"}, {"data": "2"}),
        ("a.s", '.include "data"\n', {"data": ".byte 1\n"}, {"data": ".byte 2\n"}),
        ("a.S", '.INCLUDE "data"\n', {"data": ".byte 1\n"}, {"data": ".byte 2\n"}),
        ("a.c", EMBED % r'".incbin" " \"" "data" "\""', {"data": "1"}, {"data": "2"}),
        ("a.c", EMBED % r'".inc" "bin \"data\""', {"data": "1"}, {"data": "2"}),
        ("a.c", EMBED % r'"\t.include\t\"data\""', {"data": ".byte 1\n"}, {"data": ".byte 2\n"}),
        ("a.c", '#include "b.h"\n', {"second/b.h": "int x = 1;"}, {"first/b.h": "int x = 2;"}),
        ("a.c", OPTIONAL, {}, {"local.h": ""}),
        ("a.c", '#include "b.h"\n', {"b.h": "int x = 1;"}, {"b.h": "int /* moved */ x = 1;"}),
        ("a.c", '#include "b.h"\nint x;', {"b.h": "#define UNUSED 1"}, {"b.h": "#define UNUSED 2"}),
        ("a.c", '#include "é.h"\n', {"é.h": "int x = 1;"}, {"é.h": "int  x = 1;"}),
        ("a.c", "int x = 1;", {}, {"a.c": "int  x = 1;"}),
    ],
)
def test_an_edit_reaches_the_object(folder, source, text, before, after):
    folder.write({source: text, **before})
    old = folder.cached(source)
    folder.write(after)
    assert old != folder.cached(source) == folder.compile(source)


def test_random_edits_give_the_compilers_object_and_a_repeat_is_a_hit(folder):
    chance, states = random.Random(23), set()
    folder.write({"a.c": '#include <stddef.h>\n#include "b.h"\n', "second/b.h": "int x;"})
    for _ in range(30):
        name = chance.choice(["first/b.h", "second/b.h"])
        folder.write({name: f"int{' ' * chance.randint(1, 2)}x = {chance.randint(1, 2)};"})
        if chance.random() < 0.4:
            (folder.path / "first/b.h").unlink(missing_ok=True)
        read = min(folder.path.glob("*/b.h"))
        states.add((read, read.read_text()))
        assert folder.cached("a.c") == folder.compile("a.c")
    assert folder.hits() == 30 - len(states)
