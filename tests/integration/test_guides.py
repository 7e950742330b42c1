"""The `sh` blocks of each page of the manual, typed in order into a project that `init` has just made."""

import json
import re
import shlex
import subprocess

import pytest
from support import lab, playbooks
from support.ports import free_port

BLOCKS = re.compile(r"^```sh\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [page for page in sorted(playbooks.ROOT.glob("docs/*.md")) if BLOCKS.search(page.read_text())]


@pytest.fixture
def project(tmp_path):
    """Its pi4 has a port and a home of its own. That board also answers for the real one, `shed`."""
    folder, cache = tmp_path / "project", lab.make_cache(tmp_path / "cache")
    assert playbooks.run("init", ",", cwd=tmp_path, crossfleet_init_dir=folder).returncode == 0
    board = {"ansible_host": "127.0.0.1", "ansible_port": free_port(), "lab_cache_dir": str(cache)}
    board |= {"ansible_ssh_common_args": shlex.join(["-F", f"{cache}/lab/ssh_config"])}
    (folder / "host_vars").mkdir()
    for name in ("pi4", "shed"):
        (folder / f"host_vars/{name}.json").write_text(json.dumps(board | {"crossfleet_allow_volatile_home": True}))
    assert playbooks.run("lab_up", "hosts.yml", cwd=folder).returncode == 0
    yield folder
    playbooks.run("lab_down", "hosts.yml", cwd=folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_of_a_guide(project, page):
    text = page.read_text()
    env = {name: value for name, value in playbooks.environment().items() if name != "ANSIBLE_COLLECTIONS_PATH"}
    done = subprocess.run(
        ["bash", "-ec", "exec 2>&1\n" + "\n".join(BLOCKS.findall(text))],
        cwd=project,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    expected = re.findall(r"<!-- expect: (.*?) -->", text)
    assert expected
    assert [each for each in expected if each not in done.stdout] == [], done.stdout
