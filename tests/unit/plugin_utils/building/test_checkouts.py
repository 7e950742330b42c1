import base64
import shutil

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import checkouts
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.apps import App
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.base import parse
from support import web
from support.apps import commit, git, write

TOKEN = "t0ken/with+odd=signs-123456"


@pytest.fixture
def origin(tmp_path):
    for version in ("v1", "v2"):
        write(tmp_path / "origin", {"version": version})
        commit(tmp_path / "origin", version)
    return tmp_path / "origin"


def fetched(origin, out, version="HEAD"):
    app = App(git=str(origin), version=version)
    checkouts.fetch("mine", app, out)
    return checkouts.folder_of("mine", app, out)


def test_two_versions_do_not_share_a_folder(origin, tmp_path):
    first = git(origin, "rev-parse", "v1")
    folders = [fetched(origin, tmp_path / "out", version) for version in ("v1", "HEAD", "main", first, first[:8])]
    assert [(folder / "version").read_text() for folder in folders] == ["v1", "v2", "v2", "v1", "v1"]


def test_a_checkout_follows_the_repository_and_nothing_else(origin, tmp_path):
    git(origin, "branch", "staging", "v1")
    folder = fetched(origin, tmp_path / "out", "staging")
    write(folder, {"version": "edited", "stray": ""})
    git(origin, "branch", "-f", "staging", "v2")
    assert fetched(origin, tmp_path / "out", "staging") == folder
    assert ((folder / "version").read_text(), (folder / "stray").exists()) == ("v2", False)
    git(origin, "branch", "-D", "staging")
    with pytest.raises(CrossfleetError, match="has no branch, tag or commit staging"):
        fetched(origin, tmp_path / "out", "staging")


@pytest.mark.parametrize("login", ["me:{}", "{}"])
def test_a_token_is_written_nowhere(origin, tmp_path, monkeypatch, login):
    write(tmp_path, {"home/.gitconfig": "[credential]\nhelper = store\n", "out/checkouts/mine/.git/config": TOKEN})
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    git(origin, "update-server-info")
    shutil.copytree(origin / ".git", tmp_path / "served/mine.git")
    user, _, password = login.format(TOKEN).partition(":")
    wanted = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
    with web.serving(tmp_path / "served", authorization=wanted) as url:
        typed = url.replace("//", f"//{login.format(TOKEN.replace('/', '%2F'))}@")
        assert (fetched(f"{typed}/mine.git", tmp_path / "out") / "version").read_text() == "v2"
        with pytest.raises(CrossfleetError) as error:
            fetched(f"{typed}/lacking.git", tmp_path / "out")
    assert "t0ken" not in str(error.value)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"t0ken" in path.read_bytes()] == []


def test_a_token_that_would_be_taken_for_the_path_is_refused():
    with pytest.raises(CrossfleetError, match="%2F") as error:
        parse(App, {"git": f"http://me:{TOKEN}@127.0.0.1/mine.git"}, "crossfleet_apps.mine")
    assert "t0ken" not in str(error.value)
