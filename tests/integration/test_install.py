"""The collection as users install it, run from outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import playbooks
from support.builds import warm_builder
from support.sandbox import sandboxes

BIN = Path(sys.executable).parent


def run(*command, cwd, **env):
    done = subprocess.run(
        command, cwd=cwd, env=playbooks.environment(**env), stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it is now."""
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", cwd=folder)
    git = [
        "git",
        f"--git-dir={folder}/.git",
        "--work-tree=.",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
    ]
    run(*git, "add", ".", cwd=playbooks.ROOT)
    run(*git, "commit", "-m", "test", cwd=playbooks.ROOT)
    run("git", "checkout", ".", cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["tarball", "git"])
def test_an_installed_copy_builds_and_deploys(repository, tmp_path, tmp_path_factory, way):
    env = {"ANSIBLE_COLLECTIONS_PATH": str(tmp_path / "my collections"), "ANSIBLE_HOME": str(tmp_path / "home")}
    source = f"git+{repository.as_uri()}"
    if way == "tarball":
        run(BIN / "ansible-galaxy", "collection", "build", repository, cwd=tmp_path, **env)
        [source] = tmp_path.glob("*.tar.gz")
    run(BIN / "ansible-galaxy", "collection", "install", "--no-deps", source, cwd=tmp_path, **env)
    assert "verdict" in run(BIN / "ansible-doc", "crossfleet.arm.test_results", cwd=tmp_path, **env)
    assert "remedy" in run(BIN / "ansible-doc", "-t", "filter", "crossfleet.arm.diagnose", cwd=tmp_path, **env)

    warm = warm_builder(tmp_path_factory)
    builder = warm.copy(tmp_path)
    builder.archive.unlink()
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        inventory = fleet.inventory(
            crossfleet_stacks="hello", crossfleet_cache_dir=str(builder.cache), crossfleet_run_checks=False
        )
        done = playbooks.run("site", inventory, "--limit", "board1", cwd=tmp_path, env=env)
        assert done.returncode == 0, done.stdout
        assert [(board.home / "crossfleet/hello/current/env.sh").exists() for board in fleet] == [False, True]
    assert builder.entries() == warm.entries(), "where the collection lies is no input of a build"
    assert builder.archive.read_bytes() == warm.archive.read_bytes()
    assert list(json.loads((tmp_path / "out/report.json").read_text())["boards"]) == ["board1"]
