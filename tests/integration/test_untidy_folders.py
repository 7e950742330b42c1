"""What lies in and around real projects stops no build for nothing, and hides no missing input."""

import subprocess
from pathlib import Path

import pytest
from support.apps import PRINT, AppBuilder, commit, line_in

WORD = '#define WORD "real"\n'
MAKE = "mine: main.c ; $(CC) $(FLAGS) -o $@ main.c\n"
IF_THERE = '#if __has_include("{0}")\n#include "{0}"\n#else\n#define WORD "default"\n#endif\n'
SAY = PRINT.format("WORD")
HELLO = PRINT.format('"hello"')
WORDS = """#include <stdio.h>
#include <string.h>
int main(int count, char **words) {
    if (count > 1 && !strcmp(words[1], "debug")) fprintf(fopen("mine.log", "a"), "%s/.cache/mine", words[2]);
    puts("hello");
}
"""


@pytest.fixture
def app(tmp_path, tmp_path_factory, monkeypatch):
    builder = AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
    builder.write({"Makefile": MAKE, "main.c": HELLO, "../Documents/taxes.txt": "", "../LICENSE": ""})
    monkeypatch.setenv("HOME", str(builder.home))
    return builder


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        ({"Makefile": f"-include ../local.mk $(HOME)/.mine.mk\n{MAKE}"}, {}),
        ({"Makefile": f"mine: ../VERSION\n{MAKE}", "../VERSION": "1"}, {"inputs": "../VERSION"}),
        ({"Makefile": MAKE + "install: ; install mine $(HOME)/bin/\n", "../bin/mine": "at home"}, {}),
        ({"Makefile": "../bin/mine: ; mkdir -p ../bin; $(CC) -o $@ main.c\n", "../bin/mine": "\x7fELF"}, {}),
        ({"main.c": WORDS, ".gitignore": "debug/\n*.log\n", "debug/a.o": "", "mine.log": "", ".cache/a": ""}, {}),
        ({"vendor/.git": "gitdir: ../.git/modules/vendor\n"}, {}),
    ],
    ids=["optional_include", "one_file", "install_at_home", "output_beside", "words", "copied_submodule"],
)
def test_an_ordinary_project_is_not_stopped(app, files, settings):
    app.write({name: text for name, text in files.items() if not name.endswith(".git")})
    commit(app.project)
    assert app.build(files, **settings).prints() == "hello"


def test_the_lists_of_headers_from_a_build_at_home_are_left_out(app):
    rules = (
        "mine: main.o ; $(CC) -o $@ $^\nmain.o: main.c ; $(CC) -MMD -MP -I$(CURDIR)/inc -c main.c\n-include main.d\n"
    )
    app.write({"Makefile": rules, "main.c": "#include <word.h>\n" + SAY, "inc/word.h": WORD})
    subprocess.run(["make", "-s"], cwd=app.project, check=True)
    assert app.build().prints() == "real"


def test_a_folder_in_which_cmake_once_ran_is_still_source(app):
    files = {"vendor/word.h": WORD, "vendor/CMakeLists.txt": "", "vendor/CMakeCache.txt": ""}
    assert app.build({"main.c": IF_THERE.format("vendor/word.h") + SAY, **files}).prints() == "real"


@pytest.mark.parametrize(
    ("files", "settings"),
    [
        (
            {
                "Makefile": f"include ../rules.mk\nFLAGS = $(addprefix -include ,$(wildcard ../*/word.h))\n{MAKE}",
                "main.c": '#ifndef WORD\n#define WORD "default"\n#endif\n' + SAY,
                "../rules.mk": "",
                "../common/word.h": WORD,
            },
            {"inputs": "../rules.mk"},
        ),
        (
            {
                "main.c": '#include "common/a.h"\n' + SAY,
                "common": Path("../common"),
                "../common/a.h": IF_THERE.format("../settings/word.h"),
                "../settings/word.h": WORD,
            },
            {},
        ),
        ({"main.c": '#include "build/word.h"\n' + SAY, "build/word.h": WORD, "build/CMakeCache.txt": ""}, {}),
        (
            {
                "Makefile": "mine: $(wildcard *.c) ; $(CC) -o $@ $^\n",
                "main.c": "char *word(void);\n" + PRINT.format("word()"),
                "made.c": 'char *word(void) { return "real"; }',
                ".gitignore": "made.c\n",
            },
            {},
        ),
    ],
    ids=["listing_beside_a_file", "dots_after_a_link", "build_folder", "ignored_by_wildcard"],
)
def test_a_missing_input_is_found_and_its_line_mends_it(app, files, settings):
    app.write(files)
    commit(app.project)
    assert app.build(**line_in(app.build(**settings).error)).prints() == "real"


@pytest.mark.parametrize("by_home", [True, False])
def test_data_that_a_program_names_by_home_or_by_an_absolute_input_is_shipped(app, by_home):
    folder = "$(HOME)/assets" if by_home else f"{app.home}/assets"
    app.write({"Makefile": f"FLAGS = -DDATA='\"{folder}\"'\n{MAKE}", "main.c": PRINT.format('DATA "/limits.txt"')})
    app.write({"../assets/limits.txt": "plum"})
    built = app.build(**(line_in(app.build().error) if by_home else {"inputs": folder}))
    assert built.holding("plum") == ["limits.txt"]
    named = built.prints().replace("/proc/self/cwd", "") if by_home else f"/root{built.prints()}"
    assert Path(f"{built.folder}{named}").read_text() == "plum"


@pytest.mark.parametrize("settings", [{"files": "loop"}, {"exclude": "loop/x"}])
def test_a_link_that_leads_to_itself_is_only_a_link(app, settings):
    assert app.build({"loop": Path("loop")}, **settings).prints() == "hello"
