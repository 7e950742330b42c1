"""A builder that cannot imitate a board says so, and never builds in another way by itself."""

import os

import pytest
from support import playbooks
from support.apps import PRINT, AppBuilder, write

REFUSING = "#!/bin/sh\necho 'unshare: unshare failed: Operation not permitted' >&2\nexit 1\n"


@pytest.fixture
def app(tmp_path, tmp_path_factory, monkeypatch):
    """As in a container that is not privileged."""
    write(tmp_path, {"bin/unshare": REFUSING})
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    builder = AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
    builder.write({"Makefile": "mine:\n", "mine.c": PRINT.format('"in a container"')})
    return builder


def test_the_build_stops_with_both_remedies(app):
    built = app.build()
    assert ("--privileged" in built.error, "imitate_board: false" in built.error, built.log) == (True, True, "")
    assert app.build(imitate_board=False).prints() == "in a container"


@pytest.mark.parametrize("imitate_board", [True, False])
def test_doctor_says_so(app, imitate_board):
    apps = {"mine": {"path": app.project, "imitate_board": imitate_board}}
    done = playbooks.run("doctor", ",", cwd=app.folder, crossfleet_apps=apps, crossfleet_cache_dir=app.cache)
    said = " ".join(done.stdout.split())
    assert ("builder localhost" in said, "cannot imitate a board" in said) == (True, imitate_board), said
