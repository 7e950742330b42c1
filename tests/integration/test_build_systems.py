"""Each build system builds an app, and a user's library. molecule/bazel has Bazel."""

import pytest
from support.apps import PRINT
from support.word_library import APP, LIBRARY, RULES, with_library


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


@pytest.mark.parametrize("text", ["int main( {", '#include "lacking.h"', "#error no"])
def test_make_runs_once_after_a_compile_error(app, text):
    built = app.build({"Makefile": "mine:\n", "mine.c": text}, variables={"crossfleet_jobs": 2})
    assert (built.log.count("make: ***"), "mine.c:1:" in built.error) == (1, True)


def test_make_runs_again_in_series_for_a_dependency_that_is_left_out(app):
    rules = "all: made.h mine\nmade.h: ; until [ -e tried ]; do sleep 0.1; done; echo >$@\n"
    rules += "mine: ; cc -o $@ mine.c || { touch tried; false; }\n"
    files = {"Makefile": rules, "mine.c": '#include "made.h"\n' + PRINT.format('"made"')}
    assert app.build(files, variables={"crossfleet_jobs": 2}).prints() == "made"
