"""Random edits to a project of each build system. After each, the release must be that of a build with no cache."""

import os
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from support.apps import AppBuilder, commit, write
from support.builds import copy_known_updates
from support.playbooks import ROOT

SYSTEMS = ("cmake", "meson", "make", "autotools", "none", "bazel")
MAIN = """#include <stdio.h>
#include "config.h"
#include "chosen.h"
#include "shared.h"
#if __has_include("optional.h")
#include "optional.h"
#else
#define OPTIONAL 0
#endif
#if __has_include(<zlib.h>) && WITH_ZLIB
#include <zlib.h>
#else
#define ZLIB_VERSION "none"
#endif
extern char model[], table[], number[];
int first(void) {{ return 1; }}
int second(void) {{ return 2; }}
int main(void) {{{space}printf("%d %d %d %d %d {main} %s", CONFIG, CHOSEN, SHARED, OPTIONAL, LEVEL, ZLIB_VERSION);
    return model[0] + table[0] + number[0] + !fopen(DATA "/limits.txt", "r"); }}
"""
MODEL = '.section .rodata\n.global model, number\nmodel: .incbin "model.bin"\nnumber: .byte {}\n.include "more.inc"\n'
TABLE = '__asm__(".section .rodata\\n.global table\\ntable:\\n.incbin" " \\"table.h\\"\\n.text");\n'
# So that Bazel downloads nothing.
RULES_CC = ROOT / "molecule/bazel/rules_cc"
BAZEL_RULES = [
    f"rules_cc={RULES_CC}",
    "rules_java=/usr/share/bazel/rules/java",
    "bazel_skylib=/usr/share/bazel/tools/skylib",
]
BUILD_FILES = {
    "cmake": {
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(mine C ASM)
file(GLOB sources *.c *.S)
add_executable(mine ${sources})
target_include_directories(mine PRIVATE local defaults ../common)
target_compile_definitions(mine PRIVATE LEVEL=${LEVEL} WITH_ZLIB=@ZLIB@ DATA="${CMAKE_SOURCE_DIR}/data")
target_compile_options(mine PRIVATE -Wa,-I${CMAKE_SOURCE_DIR})
target_link_options(mine PRIVATE -rdynamic -Wl,--version-script=${CMAKE_SOURCE_DIR}/exports.def)
install(TARGETS mine)
install(FILES defaults/config.h DESTINATION share)
"""
    },
    "meson": {
        "meson_options.txt": "option('LEVEL', type: 'string')\n",
        "meson.build": """project('mine', 'c')
here = meson.current_source_dir()
executable('mine', '@SOURCES@'.split(), install: true, export_dynamic: true,
  c_args: ['-I' + here / 'local', '-I' + here / 'defaults', '-I' + here / '../common', '-Wa,-I' + here,
    '-DLEVEL=' + get_option('LEVEL'), '-DWITH_ZLIB=@ZLIB@', '-DDATA="' + here / 'data"'],
  link_args: '-Wl,--version-script=' + here / 'exports.def')
""",
    },
    "make": {
        "Makefile": """CPPFLAGS = -MD -Ilocal -Idefaults -I../common -DLEVEL=$(LEVEL) -DWITH_ZLIB=@ZLIB@
CPPFLAGS += -DDATA='"$(CURDIR)/data"'
mine: $(patsubst %.c,%.o,$(sort $(wildcard *.c))) model.o
\t$(CC) -rdynamic -Wl,--version-script=exports.def -o $@ $^
"""
    },
    "autotools": {
        "configure.ac": "AC_INIT([mine], [1])\nAC_PROG_CC\nAC_SUBST([LEVEL])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        "Makefile.in": """CPPFLAGS = -Ilocal -Idefaults -I../common -DLEVEL=@LEVEL@ -DWITH_ZLIB=@ZLIB@
CPPFLAGS += -DDATA='"@abs_srcdir@/data"'
mine: $(patsubst %.c,%.o,$(sort $(wildcard *.c))) model.o
\t@CC@ -rdynamic -Wl,--version-script=exports.def -o $@ $^
""",
    },
    "none": {"mine": "#!/bin/sh\necho ready\n"},
    "bazel": {
        "WORKSPACE": 'new_local_repository(name="common", path="../common", build_file="//:common.BUILD")\n',
        "common.BUILD": 'cc_library(name="c", hdrs=["shared.h"], includes=["."], visibility=["//visibility:public"])\n',
        "BUILD": """cc_library(name="embedded", textual_hdrs=["model.bin", "more.inc", "table.h"])
cc_binary(name="mine", srcs=glob(["*.c", "*.S", "**/*.h"]), deps=[":embedded", "@common//:c", "exports.lds"],
  includes=["local", "defaults"], copts=["-DWITH_ZLIB=0", '-DDATA=\\\\"data\\\\"'],
  linkopts=["-rdynamic", "-Wl,--version-script=$(location exports.lds)"])
""",
    },
}


@dataclass
class Project:
    """Each edit sets one of few values, so that earlier states come again, as they do when a person undoes."""

    system: str
    folder: Path
    chance: random.Random
    level: int = 1
    has_package: bool = False
    main: dict = field(default_factory=lambda: {"main": 0, "space": ""})

    def create(self):
        first = {"table.c": TABLE, "local/README": "", "one.h": "#define CHOSEN 1\n", "two.h": "#define CHOSEN 2\n"}
        write(self.folder, first | {"../outside.h": "#define CHOSEN 3\n", ".gitignore": "*.log\n"})
        write(self.folder, {"data/limits.txt": "0\n"})
        for edit in (self.source, self.header, self.assembly, self.included, self.embedded, self.embedded_header):
            edit()
        for edit in (self.linker_script, self.link, self.data, self.outside):
            edit()
        self._write_build_files()
        commit(self.folder)

    def edit(self):
        """Make one, and return its name."""
        # Edits of C text come most often, as they do, and they alone let a build folder be kept.
        edits = [self.source, self.header, self.spacing, self.linked_header] * 2
        edits += [self.hiding_header, self.optional_header, self.add, self.remove, self.rename, self.assembly]
        edits += [self.included, self.embedded, self.embedded_header, self.linker_script, self.link, self.data]
        edits += [self.mode, self.outside, self.option, self.package, self.commit, self.touch]
        edit = self.chance.choice(edits)
        edit()
        self._write_build_files()
        return edit.__name__

    @property
    def settings(self):
        if self.system == "none":
            return {"build": "none", "packages": self._packages}
        if self.system == "bazel":
            options = {"copt": f"-DLEVEL={self.level}", "override_repository": BAZEL_RULES}
            return {"inputs": ["../common", str(RULES_CC)], "options": options}
        return {"inputs": "../common", "options": {"LEVEL": self.level}, "packages": self._packages}

    @property
    def _packages(self):
        return ["zlib1g-dev", "zlib1g"] if self.has_package else []

    def _value(self):
        return self.chance.randrange(5)

    def _write(self, name, content):
        write(self.folder, {name: content})

    def _toggle(self, name, content):
        self._write(name, None if (self.folder / name).exists() else content)

    def _extras(self):
        return sorted(self.folder.glob("extra_*.c"))

    def _write_build_files(self):
        sources = " ".join(sorted(path.name for path in self.folder.glob("*.[cS]")))
        for name, text in BUILD_FILES[self.system].items():
            text = text.replace("@SOURCES@", sources).replace("@ZLIB@", str(int(self.has_package)))
            if not (self.folder / name).exists() or (self.folder / name).read_text() != text:
                self._write(name, text)

    def source(self):
        self.main["main"] = self._value()
        self._write("main.c", MAIN.format(**self.main))

    def spacing(self):
        """Which only the debug symbols, and so the build ID, show."""
        self.main["space"] = " " * self._value()
        self._write("main.c", MAIN.format(**self.main))

    def header(self):
        self._write("defaults/config.h", f"#define CONFIG {self._value()}\n")

    def linked_header(self):
        self._write(self.chance.choice(["one.h", "two.h", "../outside.h"]), f"#define CHOSEN {self._value()}\n")

    def hiding_header(self):
        self._toggle("local/config.h", "#define CONFIG 9\n")

    def optional_header(self):
        self._toggle("optional.h", "#define OPTIONAL 1\n")

    def add(self):
        number = self._value()
        self._write(f"extra_{number}.c", f"static int extra __attribute__((used)) = {self._value()};\n")

    def remove(self):
        self._extras()[0].unlink() if self._extras() else self.add()

    def rename(self):
        self._extras()[-1].rename(self.folder / f"extra_{self._value()}.c") if self._extras() else self.add()

    def assembly(self):
        self._write("model.S", MODEL.format(self._value()))

    def included(self):
        self._write("more.inc", f".byte {self._value()}\n")

    def embedded(self):
        self._write("model.bin", f"weights {self._value()}")

    def embedded_header(self):
        self._write("table.h", f"// {self._value()}\n")

    def linker_script(self):
        exported = self.chance.choice(["first;", "second;", "first; second;"])
        self._write("exports.lds" if self.system == "bazel" else "exports.def", f"{{ global: {exported} local: *; }};")

    def link(self):
        self._write("chosen.h", Path(self.chance.choice(["one.h", "two.h", "../outside.h"])))

    def data(self):
        self._write(self.chance.choice(["data/limits.txt", "data/more.txt"]), f"{self._value()}\n")

    def mode(self):
        self.chance.choice(sorted(self.folder.glob("data/*"))).chmod(self.chance.choice([0o600, 0o644, 0o755]))

    def outside(self):
        self._write("../common/shared.h", f"#define SHARED {self._value()}\n")

    def option(self):
        self.level = self._value()

    def package(self):
        self.has_package = not self.has_package

    def commit(self):
        commit(self.folder)

    def touch(self):
        os.utime(self.folder / "main.c")


@dataclass
class Outcome:
    edit: str
    release: str
    clean_release: str
    was_kept: bool  # whether the last build's folder was taken up


def trials(system, seed, count, folder):
    """Yield the outcome of each edit."""
    warm = AppBuilder(folder / "warm", folder / "home")
    project = Project(system, warm.project, random.Random(f"{system} {seed}"))
    project.create()
    first = warm.build(**project.settings)
    assert not first.error, first.error
    for _ in range(count):
        edit = project.edit()
        built = warm.build(**project.settings)
        clean = _clean_builder(warm, folder / "clean").build(**project.settings)
        assert not (built.error or clean.error), f"{edit}: {built.error or clean.error}"
        yield Outcome(edit, built.release, clean.release, "is taken up again" in built.log)


def _clean_builder(warm, folder):
    """It has only the downloads and the lock file."""
    shutil.rmtree(folder, ignore_errors=True)
    clean = AppBuilder(folder, warm.home)
    clean.variables = warm.variables
    if (warm.cache / "sources").exists():
        shutil.copytree(warm.cache / "sources", clean.cache / "sources", copy_function=os.link)
    copy_known_updates(warm.cache, clean.cache)
    return clean
