"""The public modules in a user's own play, over SSH. test_guides.py runs the manual's on an emulated board."""

import json
import re

import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import live, make_distribution
from support import playbooks
from support.apps import write
from support.builds import warm_builder
from support.sandbox import sandboxes

WELL = Check("well", 'test ! -e "$HOME/sick"')


@pytest.fixture
def fleet(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as boards:
        yield boards


def results(fleet, *tasks, arguments=(), **variables):
    """What each task returns for board0. A task is a module's short name and its options."""
    folder = fleet.folder.parent
    steps = [
        {f"crossfleet.arm.{module}": options, "register": f"result{number}", "ignore_errors": True}
        for number, (module, options) in enumerate(tasks)
    ]
    registered = ", ".join(step["register"] for step in steps)
    keep = {"content": f"{{{{ [{registered}] | to_json }}}}", "dest": str(folder / "results.json")}
    steps.append({"copy": keep, "delegate_to": "localhost", "check_mode": False, "diff": False})
    (folder / "own.yml").write_text(json.dumps([{"hosts": "board0", "gather_facts": False, "tasks": steps}]))
    inventory = fleet.inventory(**{"crossfleet_stacks": "hello", **variables})
    done = playbooks.run(folder / "own.yml", inventory, *arguments, cwd=folder)
    assert done.returncode == 0, done.stdout
    return json.loads((folder / "results.json").read_text())


def build(fleet, version):
    return make_distribution(fleet.folder.parent / "out", "hello", {"version": version}, [WELL]).release


def test_the_ten_lines_of_the_manual_build_and_deploy_an_app(fleet, tmp_path, tmp_path_factory):
    [text] = re.findall(r"ship\.yml <<'END'\n(.*?)^END$", (playbooks.ROOT / "docs/modules.md").read_text(), re.S | re.M)
    modules = [name for task in yaml.safe_load(text)[0]["tasks"] for name in task if "." in name]
    assert len(text.splitlines()) <= 10
    assert modules == [f"crossfleet.arm.{name}" for name in ("board_facts", "distribution", "release")]

    (tmp_path / "ship.yml").write_text(text)
    source = '#include <cstdio>\nint main() { puts("Hello"); }\n'
    rules = "project(counter CXX)\nadd_executable(counter counter.cpp)\n"
    write(tmp_path / "counter", {"CMakeLists.txt": rules, "counter.cpp": source})
    cache = warm_builder(tmp_path_factory).copy(tmp_path).cache
    inventory = fleet.inventory(
        crossfleet_cache_dir=cache, crossfleet_run_checks=False
    )  # a sandbox runs no Arm program

    def run(*arguments):
        done = playbooks.run(tmp_path / "ship.yml", inventory, *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stdout
        return done.stdout

    assert ("board1: Would get counter, once built." in run("--check"), live(fleet[1], "counter")) == (True, None)
    assert run().count("counter-armhf.tar.gz: release") == 1
    release = json.loads((tmp_path / "out/dist/counter-armhf.json").read_text())["release"]
    assert [live(board, "counter") for board in fleet] == [release, release]
    assert run().count("changed=0") == 2


def test_the_facts_of_a_board(fleet):
    release = build(fleet, "1")
    before, _, after = results(fleet, ("board_facts", {}), ("release", {}), ("board_facts", {}))
    facts = before["ansible_facts"]["crossfleet"]
    assert (facts["model"], facts["target"], before["changed"]) == ("Raspberry Pi 3 Model B Rev 1.2", "armhf", False)
    assert (facts["live_stacks"], facts["stacks"]["hello"]["release"]) == ([], "")
    facts = after["ansible_facts"]["crossfleet"]
    assert (facts["live_stacks"], facts["stacks"]["hello"]["release"]) == (["hello"], release)


def test_each_state_of_a_release_sees_what_the_task_before_has_done(fleet):
    old = build(fleet, "1")
    first, again = results(fleet, ("release", {}), ("release", {}))
    assert [(each["changed"], each["status"]) for each in (first, again)] == [(True, "passed"), (False, "passed")]
    assert first["stacks"]["hello"]["checks"]["well"]["verdict"] == "passed"

    new = build(fleet, "2")
    states = ["present", "undone", "present", "rolled_back", "verified", "absent"]
    tasks = [("release", {"name": "hello", "state": state, "use_facts": True}) for state in states]
    _, *found = results(fleet, ("board_facts", {}), *tasks)
    assert [each["status"] for each in found] == ["passed"] * 6
    assert [each["stacks"]["hello"]["release"] for each in found] == [new, old, new, old, old, ""]
    assert [each["changed"] for each in found] == [True, True, True, True, False, True]
    assert live(fleet[0]) is None


def test_check_mode_changes_nothing_and_a_failed_check_fails_the_task(fleet):
    old = build(fleet, "1")
    results(fleet, ("release", {}))
    build(fleet, "2")
    dry = results(fleet, ("release", {}), ("release", {"name": "hello", "state": "absent"}), arguments=["--check"])
    assert ([each["changed"] for each in dry], live(fleet[0])) == ([True, True], old)

    (fleet[0].home / "sick").touch()
    [failed] = results(fleet, ("release", {}))
    assert (failed["failed"], failed["status"], failed["stacks"]["hello"]["release"]) == (True, "failed", old)


def test_all_that_a_module_returns_is_documented(fleet):
    def documented(module):
        source = (playbooks.ROOT / f"plugins/modules/{module}.py").read_text()
        return yaml.safe_load(source.partition('RETURN = r"""')[2].removesuffix('"""\n'))

    build(fleet, "1")
    facts, deployed = results(fleet, ("board_facts", {}), ("release", {}))
    of_facts = documented("board_facts")["ansible_facts"]["contains"]["crossfleet"]["contains"]
    assert {*facts["ansible_facts"]["crossfleet"], "error"} == set(of_facts)
    assert set(documented("release")) <= set(deployed)
    assert set(deployed["stacks"]["hello"]) == set(documented("release")["stacks"]["contains"])


def test_a_task_after_an_imported_rollout_is_no_part_of_it(fleet, tmp_path):
    build(fleet, "1")
    other = make_distribution(tmp_path / "out", "other").release
    own = {"hosts": "boards", "gather_facts": False, "tasks": [{"crossfleet.arm.release": {"name": "other"}}]}
    (tmp_path / "own.yml").write_text(json.dumps([{"import_playbook": "crossfleet.arm.deploy"}, own]))
    done = playbooks.run(tmp_path / "own.yml", fleet.inventory(crossfleet_stacks="hello"), cwd=tmp_path)
    assert (done.returncode, [live(board, "other") for board in fleet]) == (0, [other, other]), done.stdout
