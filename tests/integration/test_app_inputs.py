"""A build sees only its inputs, and says which line to add when it wants more."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from support.apps import PRINT, commit, git, line_in, write

WORD = '#define WORD "{}"\n'
MAKE = "mine: main.c ; $(CC) $(FLAGS) -o $@ main.c\n"
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(mine C)\nadd_executable(mine main.c)\n"
OPTIONAL = '#if __has_include("{0}")\n#include "{0}"\n#else\n#define WORD "default"\n#endif\n' + PRINT.replace(
    "{}", "WORD"
)
BY_FLAG = '#ifndef WORD\n#define WORD "default"\n#endif\n' + PRINT.format("WORD")
READ = '#include <stdio.h>\nint main(void) {{ char t[99]; puts(fgets(t, 99, fopen({}, "r"))); }}\n'
STATIC = '#include <unistd.h>\nint main(void) { return access("../common/word.h", R_OK); }\n'


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": MAKE, "main.c": '#include "../common/word.h"\n' + PRINT.format("WORD")},
        {"Makefile": MAKE, "main.c": OPTIONAL.format("../common/word.h")},
        {"Makefile": "FLAGS = $(addprefix -include ,$(wildcard ../common/*.h))\n" + MAKE},
        {"Makefile": "FLAGS = $(addprefix -include ,$(wildcard ../*/word.h))\n" + MAKE},
        {"Makefile": "FLAGS = $(shell env -i sh -c '[ ! -e ../common ] || echo -include ../common/word.h')\n" + MAKE},
        {
            "Makefile": "FLAGS = $(shell $(CC) -static -o ask ask.c && ./ask && echo -include ../common/word.h)\n"
            + MAKE,
            "ask.c": STATIC,
        },
        {
            "CMakeLists.txt": CMAKE + "set(word ${CMAKE_BINARY_DIR}/../../common/word.h)\n"
            "if(EXISTS ${word})\ntarget_compile_options(mine PRIVATE -include ${word})\nendif()\n"
        },
    ],
    ids=["include", "has_include", "wildcard", "listing", "empty_environment", "static_program", "cmake"],
)
def test_a_build_that_reaches_outside_stops_and_its_line_mends_it(app, files):
    error = app.build({"main.c": BY_FLAG, "../common/word.h": WORD.format("first"), **files}).error
    assert line_in(error) == {"inputs": ["../common"]}
    assert not (app.output / "dist/mine-armhf.json").exists()
    assert app.build(**line_in(error)).prints() == "first"
    assert app.build({"../common/word.h": WORD.format("second")}, **line_in(error)).prints() == "second"


@pytest.mark.parametrize("imitate_board", [True, False])
def test_a_file_that_appears_later_stops_a_build_that_is_cached(app, imitate_board):
    files = {"Makefile": "-include ../local.mk\n" + MAKE, "main.c": BY_FLAG}
    assert app.build(files, imitate_board=imitate_board).prints() == "default"
    later = app.build({"../local.mk": "FLAGS = -DWORD='\"local\"'\n"}, imitate_board=imitate_board)
    assert (line_in(later.error), later.log) == ({"inputs": ["../local.mk"]}, "")
    assert app.build(imitate_board=imitate_board, exclude="../local.mk").prints() == "default"
    assert app.build(imitate_board=imitate_board, inputs="../local.mk").prints() == "local"


@pytest.mark.parametrize("by_home", [False, True])
def test_an_input_may_have_an_absolute_path_or_start_at_home(app, monkeypatch, by_home):
    monkeypatch.setenv("HOME", str(app.home))
    folder = "$(HOME)/sdk" if by_home else f"{app.home}/sdk"
    files = {"Makefile": f"FLAGS = -I{folder}\n{MAKE}", "main.c": OPTIONAL.format("word.h")}
    line = line_in(app.build(files | {"../sdk/word.h": WORD.format("sdk")}).error)
    assert line == {"inputs": ["~/sdk" if by_home else folder]}
    assert app.build(**line).prints() == "sdk"
    plain = app.build(imitate_board=False, **line)
    assert plain.prints() == "sdk" if by_home else "give it a relative path" in plain.error


def test_a_plain_cross_build_finds_an_input_by_the_absolute_path_in_its_options(app):
    settings = {"options": {"FLAGS": f"-I{app.home}/sdk"}, "imitate_board": False}
    files = {"Makefile": MAKE, "main.c": OPTIONAL.format("word.h"), "../sdk/word.h": WORD.format("sdk")}
    line = line_in(app.build(files, **settings).error)
    assert app.build(**settings, **line).prints() == "sdk"


def test_a_search_of_the_system_is_no_reaching_outside(app):
    files = {"CMakeLists.txt": CMAKE + "find_program(TOOL lacking)\nfind_package(Lacking QUIET)\n", "main.c": BY_FLAG}
    assert app.build(files, imitate_board=False).prints() == "default"


def test_at_home_only_the_settings_of_tools_do_not_count(app, monkeypatch):
    monkeypatch.setenv("HOME", str(app.home))
    app.write({"../.ccache/ccache.conf": "", "../.gitconfig": "", "../.sdk/word.h": WORD.format("sdk")})
    files = {"Makefile": f"FLAGS = -I$(HOME)/.sdk\n{MAKE}", "main.c": OPTIONAL.format("word.h")}
    line = line_in(app.build(files).error)
    assert (line, app.build(**line).prints()) == ({"inputs": ["~/.sdk"]}, "sdk")


def test_a_project_may_name_its_own_folder(app):
    files = {"Makefile": MAKE, "main.c": OPTIONAL.format("../project/word.h"), "word.h": WORD.format("own")}
    line = line_in(app.build(files).error)
    assert (line, app.build(**line).prints()) == ({"inputs": ["../project"]}, "own")


@pytest.mark.parametrize("imitate_board", [True, False])
def test_a_build_writes_none_of_the_users_folders(app, imitate_board):
    rules = f"all: mine ; -touch {app.home}/stray {app.project}/stray; echo >/tmp/{app.folder.name}.scratch\n"
    rules += "mine: main.c ; $(MAKE) -C ../common && $(CC) -o $@ main.c ../common/word.o\n"
    files = {"Makefile": rules, "main.c": "char *word(void);\n" + PRINT.format("word()")}
    files |= {"../common/Makefile": "word.o: word.c ; $(CC) -DWORD='\"$(WORD)\"' -c word.c\n"}
    app.write(files | {"../common/word.c": "char *word(void) { return WORD; }\n"})
    subprocess.run(["make", "-s", "CC=gcc", "WORD=native"], cwd=app.home / "common", check=True)
    before = {path: path.stat().st_mtime_ns for path in app.home.rglob("*")}
    for word in ("one", "two"):
        assert app.build(inputs="../common", options={"WORD": word}, imitate_board=imitate_board).prints() == word
    assert {path: path.stat().st_mtime_ns for path in app.home.rglob("*")} == before
    assert not Path(f"/tmp/{app.folder.name}.scratch").exists()


def test_what_git_ignores_is_absent_and_the_run_says_so(app):
    app.write({"Makefile": MAKE, ".gitignore": "*.h\nvendor/\n", "main.c": OPTIONAL.format("word.h"), "vendor/a": ""})
    commit(app.project)
    built = app.build({"word.h": WORD.format("ignored")})
    assert built.prints() == "default"
    assert "left out, as ignored by git or made by a tool: vendor, word.h" in built.said
    assert line_in(built.said) == line_in(app.build().said) == {"inputs": ["word.h"]}

    failed = app.build({"main.c": '#include "word.h"\n' + PRINT.format("WORD")})
    assert "word.h: No such file" in failed.error
    assert app.build(**line_in(failed.error)).prints() == "ignored"


@pytest.mark.parametrize("pattern", ["project/", "*", "project/*"])
def test_a_project_that_is_ignored_as_a_whole_has_all_its_files(app, pattern):
    write(app.home, {".gitignore": pattern})
    commit(app.home)
    assert app.build({"Makefile": MAKE, "main.c": BY_FLAG}).prints() == "default"


@pytest.mark.parametrize(
    ("named", "line"),
    [
        ('SOURCE "/../assets/limits.txt"', "../assets"),
        ('strcat(strcpy(malloc(999), SOURCE "/.."), getenv("NO") ?: "/assets/limits.txt")', "../assets"),
        ('SOURCE "/models/limits.txt"', "models/limits.txt"),
        ('strcat(strcpy(malloc(999), SOURCE "/models"), getenv("NO") ?: "/limits.txt")', "models/limits.txt"),
    ],
)
def test_a_program_that_names_a_file_outside_its_inputs_stops(app, named, line):
    rules = CMAKE + 'target_compile_definitions(mine PRIVATE SOURCE="${CMAKE_SOURCE_DIR}")\n'
    app.write({"CMakeLists.txt": rules, "models/README": "", ".gitignore": "limits.txt\n"})
    app.write({"main.c": "#include <stdlib.h>\n#include <string.h>\n" + READ.format(named)})
    commit(app.project)
    place = "../assets/limits.txt" if line == "../assets" else line
    assert line_in(app.build({place: "max=90"}).error) == {"inputs": [line]}
    assert app.build(inputs=line).prints() == "max=90"
    assert app.build({place: "max=60"}, inputs=line).prints() == "max=60"


def test_a_log_that_a_program_names_counts_unless_git_ignores_it(app):
    rules = CMAKE + 'target_compile_definitions(mine PRIVATE SOURCE="${CMAKE_SOURCE_DIR}")\n'
    app.write({"CMakeLists.txt": rules, ".gitignore": "*.log\n", "own.log": "", "../drives/replay.log": ""})
    commit(app.project)
    ignored = app.build({"main.c": READ.format('SOURCE "/own.log"')})
    assert (ignored.error, line_in(ignored.said)) == ("", {"inputs": ["own.log"]})
    outside = app.build({"main.c": READ.format('SOURCE "/../drives/replay.log"')})
    assert line_in(outside.error) == {"inputs": ["../drives"]}


QUESTIONS = [
    "git describe --tags --dirty",
    "git diff --quiet || echo edited",
    "git diff-index --quiet HEAD || echo differs",
    "git status --porcelain --untracked-files=no | cut -c 4-",
    "git rev-parse --abbrev-ref HEAD --show-prefix",
    "git log --format=%h -- .",
    "git -C part describe --always",
]


@pytest.mark.parametrize("top", [".", ".."])
def test_git_tells_a_build_what_it_tells_the_user(app, top):
    def check():
        at_home = subprocess.check_output(["sh", "ask"], cwd=app.project, text=True)
        assert (app.build().folder / "bin/said").read_text() == at_home

    rules = "all: ; sh ask >said\ninstall: ; install mine said /usr/local/bin\n"
    app.write({"Makefile": rules, "mine": "#!/bin/sh\n", "ask": "\n".join(QUESTIONS), "notes": "", f"{top}/README": ""})
    write(app.folder, {"part/file": ""})
    commit(app.folder / "part")
    commit(app.project / top)
    git(app.project, "submodule", "add", str(app.folder / "part"), "part")
    commit(app.project / top, "v1")
    check()
    for edit in ({"notes": "edited"}, {f"{top}/README": "edited"}, {"notes": None}):
        app.write(edit)
        check()
        git(app.project, "add", "-A", ":/")
        check()
        git(app.project, "reset", "-q", "--hard")
    app.write({"part/file": "edited"})
    assert (app.build().folder / "bin/said").read_text().startswith("v1-dirty")


def test_git_answers_in_the_build_folder_too(app):
    rules = "execute_process(COMMAND git describe --tags --dirty OUTPUT_VARIABLE v OUTPUT_STRIP_TRAILING_WHITESPACE)\n"
    rules += 'target_compile_definitions(mine PRIVATE WORD="${v}")\n'
    app.write({"CMakeLists.txt": CMAKE + rules, "main.c": BY_FLAG})
    commit(app.project, "v1")
    assert app.build().prints() == "v1"
    assert app.build({"main.c": BY_FLAG + "int uncommitted;\n"}).prints() == "v1-dirty"
    commit(app.project, "v2")
    assert app.build().prints() == "v2"


def test_make_redoes_a_generated_file_that_is_older_than_its_source(app):
    files = {"Makefile": "mine: word.h\n" + MAKE + "word.h: word.txt ; cp $< $@\n", "main.c": OPTIONAL.format("word.h")}
    assert app.build(files | {"word.txt": WORD.format("new"), "word.h": WORD.format("old")}).prints() == "old"
    os.utime(app.project / "word.txt", (time.time() + 60,) * 2)
    assert app.build().prints() == "new"


def test_a_users_library_is_held_to_its_source_too(app):
    header = app.home / "word.h"
    steps = [{"run": f'mkdir "$PREFIX/include"; cp {header} "$PREFIX/include" || cp word.h "$PREFIX/include"'}]
    variables = {"crossfleet_libraries": {"words": {"source": {"path": str(app.home / "words")}, "steps": steps}}}
    files = {"Makefile": MAKE, "main.c": OPTIONAL.format("word.h"), "../words/word.h": WORD.format("own")}
    assert app.build(files, libraries="words", variables=variables).prints() == "own"
    error = app.build({"../word.h": WORD.format("other")}, libraries="words", variables=variables).error
    assert f"The build of words for armhf reaches for {header}, outside its source" in error
