import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import checkouts, provenance
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.builds import Provenance
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.apps import App


def git(folder, *arguments):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    return subprocess.check_output(["git", *who, *arguments], cwd=folder, text=True).strip()


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "camera"
    folder.mkdir()
    (folder / "main.c").touch()
    git(folder, "init", "-qb", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", ".")
    git(folder, "tag", "v1")
    return folder


def test_a_tree_is_dirty_by_any_file_but_ours(repository):
    commit, out = git(repository, "rev-parse", "HEAD"), repository / "out"
    out.mkdir()
    (out / "report.json").touch()
    when = int(git(repository, "log", "--format=%ct"))
    times = {"committed": when, "ancestors_since": when}
    assert provenance.of_app("camera", App(path=repository), out) == Provenance("v1", commit, **times)
    (repository / "new.c").touch()
    assert provenance.of_app("camera", App(path=repository), out) == Provenance("v1-dirty", commit, True, **times)
    named = provenance.of_app("camera", App(path=repository, version="2.0"), out)
    assert named == Provenance("2.0", commit, True, **times)


def test_a_build_knows_the_commits_before_its_own(repository, tmp_path):
    first = git(repository, "rev-parse", "HEAD")
    git(repository, "commit", "--allow-empty", "-qm", "second")
    assert provenance.of_app("camera", App(path=repository), tmp_path / "out").ancestors == [first[:8]]


def test_a_folder_that_is_no_repository_has_only_the_users_version(tmp_path):
    assert provenance.of_app("camera", App(path=tmp_path), tmp_path / "out") == Provenance()


@pytest.mark.parametrize(("asked", "branch"), [("main", "main"), ("v1", ""), ("HEAD", "")])
def test_a_branch_is_no_version(repository, tmp_path, asked, branch):
    app = App(git=str(repository), version=asked)
    checkouts.fetch("camera", app, tmp_path / "out")
    found = provenance.of_app("camera", app, tmp_path / "out")
    assert (found.version, found.branch) == ("v1", branch)
