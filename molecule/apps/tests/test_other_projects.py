"""Projects that each test brings."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import archives
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian import DebianSource
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from support import playbooks

testinfra_hosts = ["ansible://pi3"]

TINYXML2 = {
    "debian_source": "tinyxml2",
    "suite": "bookworm",
    "sha256": "96510f47a5db537f70dff3e83dd71fd2180cbba4aa76c589a549467e7f34bc9b",
}
ROLE = """
- hosts: pi3
  gather_facts: false
  roles:
    - role: crossfleet.arm.app
      app_projects: "{{ mine }}"
"""


@pytest.fixture
def deploy(scenario, tmp_path):
    return lambda name, app: scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_apps={name: app})["pi3"]


@pytest.fixture(scope="module")
def tinyxml2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debian")
    [archive] = Fetcher(Path("~/.cache/crossfleet").expanduser()).fetch("tinyxml2", [DebianSource(**TINYXML2)])
    archives.unpack(archive, folder, "tinyxml2")
    return {
        "path": next(folder.iterdir()),
        "options": {"BUILD_SHARED_LIBS": True},
        "files": ["resources"],
        "checks": {
            "name": "tests",
            "run": 'cp -r "$CROSSFLEET_RELEASE/files/resources" . && xmltest',
            "expect": "Fail 0",
        },
    }


def test_a_project_of_debians_passes_its_own_tests_and_bad_releases_leave_it_live(deploy, tinyxml2, host):
    board = deploy("xml", tinyxml2)
    assert board["status"] == "passed"
    live = board["stacks"]["xml"]["release"]
    said = host.check_output("cp -r crossfleet/xml/current/files/resources . && crossfleet/xml/current/bin/xml")
    assert int(re.search(r"Pass (\d+), Fail 0", said)[1]) > 400

    for change, status, reason in [
        ({"checks": "xmltest"}, "failed", "check_1 failed: It ended with exit code 1"),  # it lacks its files there
        ({"board_libraries": "libtinyxml2.so.9"}, "refused", "libtinyxml2.so.9"),
        ({"service": True}, "failed", "service failed"),
    ]:
        board = deploy("xml", tinyxml2 | change)
        assert (board["status"], board["stacks"]["xml"]["live"]) == (status, live)
        assert reason in board["reason"]


def test_the_role_deploys_a_project_from_git(scenario, host, tmp_path):
    project = shutil.copytree(playbooks.ROOT / "examples/hello", tmp_path / "project")
    (project / "CMakeLists.txt").write_text("project(p CXX)\nlink_libraries(hello)\nadd_executable(sample sample.cpp)")
    script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm . && git tag v1"
    subprocess.run(script, shell=True, cwd=project, check=True)
    (project / "sample.cpp").write_text("not committed")
    (tmp_path / "play.yml").write_text(ROLE)
    mine = {"greeter": {"git": project.as_uri(), "version": "v1", "stack": "hello"}}
    done = scenario.play(tmp_path / "play.yml", mine=mine, crossfleet_output_dir=tmp_path / "out")
    assert done.returncode == 0, done.stdout
    assert host.check_output("echo git | crossfleet/greeter/current/bin/greeter") == "Hello, git!"
