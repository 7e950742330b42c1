"""The playbook `dev` with each build system, on an emulated board."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
from support import lab, playbooks
from support.apps import write
from support.dev import Dev
from support.random_edits import BAZEL_RULES, RULES_CC

pytestmark = pytest.mark.long

C = {
    "main.c": '#include <stdio.h>\n#include <unistd.h>\n#include "inc/word.h"\nconst char *word(void);\n'
    'int main(void) { printf("%s " WORD "\\n", word()); pause(); }\n',
    "word.c": 'const char *word(void) { return "first"; }\n',
    "inc/word.h": '#define WORD "header"\n',
}
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(say C)
add_library(word SHARED word.c)
add_executable(say main.c)
target_link_libraries(say word)
install(TARGETS say word)
"""
AUTOCONF = "AC_INIT([say],[1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
CARGO = '[package]\nname = "say"\nversion = "0.1.0"\nedition = "2021"\n'
# For each build system: its files, and the one that has the word.
PROJECTS = {
    "cmake": (C | {"CMakeLists.txt": CMAKE}, "word.c"),
    "cmake with make": (C | {"CMakeLists.txt": CMAKE + "add_custom_target(other COMMAND $(MAKE) -v)\n"}, "word.c"),
    "meson": (
        C | {"meson.build": "project('say', 'c')\nexecutable('say', 'main.c', 'word.c', install: true)"},
        "word.c",
    ),
    "make": (C | {"Makefile": "say: main.o word.o\n\t$(CC) -o $@ $^\n"}, "word.c"),
    "autotools": (
        C | {"configure.ac": AUTOCONF, "Makefile.am": "bin_PROGRAMS = say\nsay_SOURCES = main.c word.c\n"},
        "word.c",
    ),
    "bazel": (
        C | {"WORKSPACE": "", "BUILD": 'cc_binary(name = "say", srcs = ["main.c", "word.c", "inc/word.h"])'},
        "word.c",
    ),
    "cargo": (
        {
            "Cargo.toml": CARGO,
            "Cargo.lock": 'version = 3\n\n[[package]]\nname = "say"\nversion = "0.1.0"\n',
            "src/main.rs": 'fn main() { println!("first header"); }\n',
        },
        "src/main.rs",
    ),
    "go": (
        {"go.mod": "module say\n\ngo 1.19\n", "main.go": 'package main\n\nfunc main() { println("first header") }\n'},
        "main.go",
    ),
    "python": (
        {"requirements.txt": "", "tell.py": "import time, word\nprint(word.WORD, 'header')\ntime.sleep(999)\n"}
        | {"word.py": "WORD = 'first'\n"},
        "word.py",
    ),
}


@pytest.fixture(scope="module")
def inventory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    cache, path = lab.make_cache(folder / "cache"), folder / "hosts.json"
    lab.write_inventory(path, ["pi4"], lab_cache_dir=cache, crossfleet_lock_file=folder / "crossfleet.lock")
    written = json.loads(path.read_text())
    written["emulated"]["vars"]["ansible_ssh_common_args"] = shlex.join(["-F", f"{cache}/lab/ssh_config"])
    path.write_text(json.dumps(written))
    yield path
    playbooks.run("lab_down", path, cwd=folder)


def started(inventory, tmp_path, system):
    write(tmp_path / "app", PROJECTS[system][0])
    more = {"inputs": [RULES_CC], "options": {"override_repository": BAZEL_RULES}} if system == "bazel" else {}
    # One builder has one run of dev for each name, and test_dev.py may be running with "say".
    return Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app", **more}})


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("system", PROJECTS)
def test_an_edit_reaches_the_board_with_no_whole_build(inventory, tmp_path, system):
    with started(inventory, tmp_path, system) as dev:
        dev.until("first header")
        for old, new in (("first", "second"), ("second", "third")):
            edit(tmp_path / "app" / PROJECTS[system][1], old, new)
            assert "whole" not in dev.until(f"{new} header")
        if (tmp_path / "app/inc").exists():
            edit(tmp_path / "app/inc/word.h", "header", "new one")
            assert ("whole" in dev.until("third new one")) == (system == "make")  # whose Makefile lists no header


def test_errors_and_backtraces_show_and_the_loop_goes_on(inventory, tmp_path):
    word = tmp_path / "app/word.c"
    with started(inventory, tmp_path, "cmake") as dev:
        dev.until("first header")
        edit(word, 'return "first";', 'return "second"')
        assert "\nword.c:1:" in dev.until("The build has failed")
        edit(word, 'return "second"', '*(volatile int *)0 = 1; return "third";')
        assert "at word (word.c:1)" in dev.until("exit code 139")
        edit(word, "*(volatile int *)0 = 1;", "")
        edit(tmp_path / "app/CMakeLists.txt", "SHARED", "STATIC")
        assert "Building the whole app" in dev.until("third header")

        commands = json.loads((tmp_path / "out/dev/tell/compile_commands.json").read_text())
        assert [each["file"] for each in commands] == [str(tmp_path / "app/main.c"), str(word)]
        check = ["clangd", f"--compile-commands-dir={tmp_path}/out/dev/tell", f"--check={tmp_path}/app/main.c"]
        edit(
            tmp_path / "app/main.c",
            "int main",
            '#include <arm_neon.h>\n_Static_assert(sizeof(long) == 4, "");\nint main',
        )
        done = subprocess.run(check, capture_output=True, text=True)
        assert (done.returncode, "/usr/arm-linux-gnueabihf/include" in done.stderr) == (0, True), done.stderr


CXX = {
    "main.cpp": '// Says words.\n#include "outer.h"\n#include <cstring>\n#include <string>\n\n'
    'int main() { printf("%s %s\\n", std::string("first").c_str(), WORD); }\n',
    "outer.h": '#pragma once\n#include <cstdio>\n#include "inner.h"\n',
    "inner.h": '#define WORD "header"\n',
    "other.h": '#include <cstdio>\n#define WORD "other"\n',
    "unguarded.h": '#include <cstdio>\nconst char *WORD = "unguarded";\n',
}
CXX_BUILDS = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(say CXX)\nadd_executable(say main.cpp)\n",
    "Makefile": "say: main.cpp\n\t$(CXX) -O1 -o $@ $^ -lm\n",
}


def has_used_precompiled_headers():
    """Where GCC lists the files that it has read, it must have left their empty stand-in unread."""
    folder = Path.home() / ".cache/crossfleet/work/armhf/tell_app+dev"
    commands = (["ninja", "-C", path.parent, "-t", "deps"] for path in folder.glob("tree*/**/build.ninja"))
    listed = b"".join(map(subprocess.check_output, commands))
    errors = [path.read_text() for path in folder.glob("tmp/dev/preambles/*/said")]
    return errors == [""] and b"/headers\n" not in listed


@pytest.mark.parametrize("build_file", CXX_BUILDS)
def test_precompiled_headers_never_hide_an_edit(inventory, tmp_path, build_file):
    app = tmp_path / "app"
    write(app, CXX | {build_file: CXX_BUILDS[build_file]})
    steps = [
        ("main.cpp", "first", "second", "second header"),
        ("main.cpp", "second", "third", "third header"),
        ("inner.h", "header", "inner", "third inner"),
        ("main.cpp", "third", "fourth", "fourth inner"),
        ("main.cpp", "outer.h", "other.h", "fourth other"),
        ("main.cpp", "other.h", "unguarded.h", "fourth unguarded"),
        ("main.cpp", "fourth", "fifth", "fifth unguarded"),
    ]
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": app}}) as dev:
        dev.until("first header")
        for name, old, new, output in steps:
            edit(app / name, old, new)
            dev.until(output, 60)
            assert new != "third" or has_used_precompiled_headers()


# Each file's start, how it gets the number that it prints, and what its Makefile has more. That number must stay 5.
FRAGILE = {
    "macros": ('#include "default.h"\n#include "later.h"\n', "NUMBER", ""),
    "pack": ('#include "pack.h"\n', "(int)sizeof(Pair)", ""),
    "CPATH": ('#include "optional.h"\n', "NUMBER", "export CPATH := vendor\n"),
}
FRAGILE_HEADERS = {
    "default.h": "#undef NUMBER\n#ifdef LATER\n#define NUMBER 8\n#else\n#define NUMBER 5\n#endif\n",
    "later.h": "#define LATER\n",
    "pack.h": "#pragma once\n#pragma pack(1)\n",
    "optional.h": "#pragma once\n#if __has_include(<more.h>)\n#define NUMBER 5\n#else\n#define NUMBER 8\n#endif\n",
    "vendor/more.h": "",
}


@pytest.mark.parametrize(("start", "number", "more"), FRAGILE.values(), ids=FRAGILE)
def test_precompiled_headers_never_change_the_program(inventory, tmp_path, start, number, more):
    main = f'{start}struct Pair {{ char c; int i; }};\nint main() {{ __builtin_printf("first %d\\n", {number}); }}\n'
    write(tmp_path / "app", FRAGILE_HEADERS | {"main.cpp": main, "Makefile": more + CXX_BUILDS["Makefile"]})
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app"}}) as dev:
        dev.until("first 5")
        for old, new in (("first", "second"), ("second", "third")):
            edit(tmp_path / "app/main.cpp", old, new)
            dev.until(f"{new} ", 60)
            assert dev.until("\n", 60) == "5\n"


SAY = '#ifndef N\n#define N 1\n#endif\nint main() { __builtin_printf("(%d)\\n", N); }\n'
PROJECT = "cmake_minimum_required(VERSION 3.16)\nproject(say CXX)\nadd_executable(say main.cpp also.cpp)\n"
READS = 'file(STRINGS {} n REGEX [0-9])\nstring(REGEX MATCH [0-9] n "${{n}}")\nadd_compile_definitions(N=${{n}})\n'
OBJECTS = "say: main.o also.o\n\t$(CXX) -o $@ $^\n"
INSTALL = "install:\n\tinstall -Dt $(DESTDIR)/usr/local/bin"
WITH_A_PREFIX = "PREFIX = /usr/local\nBIN = $(DESTDIR)$(PREFIX)/bin\nCXXFLAGS = '-DPREFIX=\"$(PREFIX)\"'\n"
GENERATOR = "gen: gen.cpp n.h ; $(CXX) -o $@ $<\nmade.h: | gen ; ./gen | cat >$@\n"
TWO_LINKS = "all: tell say\nlibalso.a: also.o ; $(AR) rcs $@ $^\nsay: main.o libalso.a ; $(CXX) -o $@ $^\n"
# It reads the header for both objects, as Clang would.
OWN_COMPILER = (
    "main.i: main.cpp ; sed -n 'w $@' n.h $<\nalso.o: also.cpp ; sed -n 'w also.i' n.h && $(CXX) -c -xc++ also.i\n"
)
GENERATES_WITH_A_LIBRARY = """project('say', 'cpp')
n = shared_library('n', 'also.cpp', install: true)
made = custom_target('made', output: 'made.h', command: executable('gen', 'gen.cpp', link_with: n), capture: true)
executable('say', 'main.cpp', made, link_with: n, install: true)
"""
SHARED = "n.so: n.cpp n.h ; $(CXX) -shared -o $@ $<\n"
HOLDS_A_LIBRARY = r"""#include <cstring>
asm(".data\nstart: .incbin \"n.so\"\nend: .text");
extern __attribute__((visibility("hidden"))) char start[], end[];
#define N (memmem(start, end - start, "mark2", 5) ? 2 : 1)
"""
WRITES_TWO_FILES = """n.mk: n.h ; awk '{ print "CXXFLAGS = -DN=" $$2 >"$@"; print >"n.txt" }' $<\n"""
BESIDE_A_NOTE = """n.mk: n.h ; awk '{ print "CXXFLAGS = -DN=" $$2; print >"n.txt" }' $<"""
LINKS_AS_DATA = "say: held.o\nheld.o: | n.so ; $(CXX) -r -nostdlib -Wl,-b,binary,n.so -o $@\n"
READS_THE_DATA = """#include <cstring>
extern char _binary_n_so_start[], _binary_n_so_end[];
#define N (memmem(_binary_n_so_start, _binary_n_so_end - _binary_n_so_start, "mark2", 5) ? 2 : 1)
"""
# The files, and the saves. The build system would miss some of what the last one changes, which makes N 2.
UNTOLD = {
    "configure reads a header": (
        {"CMakeLists.txt": PROJECT + READS.format("n.h"), "n.h": "// 1\n", "also.cpp": '#include "n.h"\n'},
        [{"n.h": "// 2\n"}],
    ),
    "configure reads a shipped file": (
        {"CMakeLists.txt": PROJECT + READS.format("n") + "install(TARGETS say)\ninstall(FILES n TYPE DATA)", "n": "1"},
        [{"n": "2"}],
    ),
    "headers become twins": (
        {"CMakeLists.txt": PROJECT, "a.h": "#pragma once\n// a\n", "b.h": "#pragma once\n// b\n"}
        | {"main.cpp": f'#include "a.h"\n#include "b.h"\n{SAY}', "also.cpp": '#include "b.h"\n'},
        [{"a.h": "#pragma once\n", "b.h": "#pragma once\n"}, {"b.h": "#pragma once\n#define N 2\n"}],
    ),
    "Make does not know a shipped header": (
        {"Makefile": f"{OBJECTS}{INSTALL} say n.h\n", "n.h": "// none\n"} | {"main.cpp": f'#include "n.h"\n{SAY}'},
        [{"n.h": "#define N 2\n"}],
    ),
    "a source includes a source": (
        {"Makefile": OBJECTS, "main.cpp": f'#include "also.cpp"\n{SAY}'},
        [{"also.cpp": "#define N 2\n"}],
    ),
    "a command reads a source": (
        {"Makefile": f"{OBJECTS}main.o: CXXFLAGS = -DN=`tr -dc 0-9 <also.cpp`\n", "also.cpp": "// 1\n"},
        [{"also.cpp": "// 2\n"}],
    ),
    "a link does not list its library": (
        {
            "Makefile": f"{TWO_LINKS}tell: main.o | libalso.a ; $(CXX) -o $@ main.o -L. -lalso\n",
            "also.cpp": "int n = 1;",
        }
        | {"main.cpp": f"extern int n;\n#define N n\n{SAY}"},
        [{"also.cpp": "int n = 2;"}],
    ),
    "a compiler other than GCC": (
        {"Makefile": f"{OBJECTS}main.o: main.i ; $(CXX) -c -xc++ $<\nalso.o: n.h\n{OWN_COMPILER}", "n.h": "// none\n"},
        [{"n.h": "#define N 2\n"}],
    ),
    "a rule does not list a generated header": (
        {"Makefile": f"{OBJECTS}main.o: | made.h\nalso.o: made.h\nmade.h: n.h ; cp $< $@\n", "n.h": "// none\n"}
        | {"main.cpp": f'#include "made.h"\n{SAY}'},
        [{"n.h": "#define N 2\n"}],
    ),
    "a rule does not list its generator": (
        {"Makefile": f"{OBJECTS}main.o: made.h\nalso.o: n.h\n{GENERATOR}{INSTALL} say", "n.h": "#define M 1\n"}
        | {"gen.cpp": '#include "n.h"\nint main() { __builtin_printf("#define N %d\\n", M); }\n'}
        | {"main.cpp": f'#include "made.h"\n{SAY}'},
        [{"n.h": "#define M 2\n"}],
    ),
    "a variable comes from a generated file": (
        {"Makefile": f"{OBJECTS}also.o: n.h\nn.mk: n.h ; sed 's,// ,CXXFLAGS = -DN=,' $< >$@\n-include n.mk\n"}
        | {"n.h": "// 1\n"},
        [{"n.h": "// 2\n"}],
    ),
    "a variable comes from the first of two generated files": (
        {"Makefile": f"{OBJECTS}also.o: n.h\n{WRITES_TWO_FILES}-include n.mk\n", "n.h": "// 1\n"},
        [{"n.h": "// 2\n"}],
    ),
    **{
        f"a variable comes {way} from a generator of two files": (
            {"Makefile": f"{OBJECTS}also.o: n.h\n{BESIDE_A_NOTE} {rest}\n-include n.mk\n", "n.h": "// 1\n"},
            [{"n.h": "// 2\n"}],
        )
        for way, rest in {"by the shell": ">$@", "by a pipe": "| sort >$@", "by mv": ">new && mv new $@"}.items()
    },
    "the linker makes an object of a shared library": (
        {"Makefile": f"{OBJECTS}also.o: n.h\n{LINKS_AS_DATA}{SHARED}{INSTALL} say"}
        | {"n.h": 'char mark[] = "mark1";\n', "n.cpp": '#include "n.h"\n', "main.cpp": READS_THE_DATA + SAY},
        [{"n.h": 'char mark[] = "mark2";\n'}],
    ),
    "a generator runs a shared library": (
        {"meson.build": GENERATES_WITH_A_LIBRARY, "also.cpp": "int n() { return 1; }\n"}
        | {"gen.cpp": 'int n();\nint main() { __builtin_printf("#define N %d\\n", n()); }\n'}
        | {"main.cpp": f'#include "made.h"\n{SAY}'},
        [{"also.cpp": "int n() { return 2; }\n"}],
    ),
    "an object holds a shared library": (
        {"Makefile": f"{OBJECTS}also.o: n.h\nmain.o: | n.so\n{SHARED}{INSTALL} say"}
        | {"n.h": 'char mark[] = "mark1";\n', "n.cpp": '#include "n.h"\n', "main.cpp": HOLDS_A_LIBRARY + SAY},
        [{"n.h": 'char mark[] = "mark2";\n'}],
    ),
    "a variable comes from a shipped file": (
        {"Makefile": f"CXXFLAGS := -DN=$(shell cat n)\n{OBJECTS}{INSTALL} say n\n", "n": "1\n"},
        [{"n": "2\n"}],
    ),
    "a file is also shipped by another name": (
        {"Makefile": f"{WITH_A_PREFIX}{OBJECTS}install:\n\tinstall -Dt $(BIN) say n\n\tcp n $(BIN)/other\n", "n": "1\n"}
        | {"main.cpp": f'#include <cstdio>\n#define N fgetc(fopen(PREFIX "/bin/other", "r")) - 48\n{SAY}'},
        [{"n": "2\n"}],
    ),
}


@pytest.mark.parametrize(("files", "saves"), UNTOLD.values(), ids=UNTOLD)
def test_an_edit_that_the_build_system_is_not_told_of_reaches_the_program(inventory, tmp_path, files, saves):
    write(tmp_path / "app", {"main.cpp": SAY, "also.cpp": ""} | files)
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app"}}) as dev:
        dev.until("(1)", 120)
        for save in saves:
            write(tmp_path / "app", save)
            dev.until("Starting the program", 60)
            printed = dev.until(")\n", 60)
        assert "(2)" in printed


def test_a_rule_that_prints_into_its_file_needs_no_whole_build(inventory, tmp_path):
    rules = f"{OBJECTS}main.o: made.h\nmade.h: also.cpp ; sed s,//,, $< >$@\n"
    main = f'#include "made.h"\n{SAY}'
    write(tmp_path / "app", {"Makefile": rules, "main.cpp": main, "also.cpp": "//#define N 1\n"})
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app"}}) as dev:
        dev.until("(1)", 120)
        edit(tmp_path / "app/also.cpp", "1", "2")
        assert "whole" not in dev.until("(2)", 120)


@pytest.mark.parametrize("name", [".depend", "all.dep"])
def test_a_list_of_dependencies_needs_no_whole_build(inventory, tmp_path, name):
    rules = f"{OBJECTS}{name}: main.cpp also.cpp ; $(CXX) -MM $^ >$@\n-include {name}\n"
    files = {"Makefile": rules, "main.cpp": f"extern int n;\n#define N n\n{SAY}", "also.cpp": "int n = 1;"}
    write(tmp_path / "app", files)
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app"}}) as dev:
        dev.until("(1)", 120)
        edit(tmp_path / "app/also.cpp", "1", "2")
        assert "whole" not in dev.until("(2)", 120)


def test_a_shared_library_of_meson_needs_no_whole_build(inventory, tmp_path):
    """Meson reads the library's symbols, and does not link the program again."""
    rules = "project('say', 'cpp')\nn = shared_library('n', 'also.cpp', install: true)\n"
    rules += "executable('say', 'main.cpp', link_with: n, install: true)\n"
    write(tmp_path / "app", {"meson.build": rules, "main.cpp": f"extern int n;\n#define N n\n{SAY}"})
    write(tmp_path / "app", {"also.cpp": "int n = 1;"})
    with Dev(inventory, cwd=tmp_path, crossfleet_apps={"tell": {"path": tmp_path / "app"}}) as dev:
        dev.until("(1)", 120)
        edit(tmp_path / "app/also.cpp", "1", "2")
        assert "whole" not in dev.until("(2)", 120)
