"""A service that crossfleet 1.0.0 deployed, whose own script copies its unit with no sync."""

import json

from support import playbooks
from support.released import collections_of

testinfra_hosts = ["ansible://boards"]

UNIT = ".config/systemd/user/crossfleet-elder.service"


def write_app(folder, word):
    (folder / "CMakeLists.txt").write_text("project(elder C)\nadd_executable(elder elder.c)\n")
    (folder / "elder.c").write_text(f'#include <unistd.h>\nint main(void) {{ write(1, "{word}", 3); pause(); }}\n')


def test_a_rollback_to_it_survives_a_power_cut(vm, tmp_path):
    project = tmp_path / "elder"
    project.mkdir()
    variables = {
        "crossfleet_stacks": "elder",
        "crossfleet_apps": {"elder": {"path": project, "service": True}},
        "crossfleet_output_dir": tmp_path / "out",
    }
    # The release's lab has no VMs, so to it this is a real board.
    lab = json.loads((vm.scenario.inventory / "1-boards.json").read_text())["emulated"]
    login = lab["vars"] | lab["hosts"][vm.name]
    login = {name: value for name, value in login.items() if not name.startswith("crossfleet_lab_")}
    (tmp_path / "hosts.json").write_text(json.dumps({"boards": {"hosts": {vm.name: login}}}))
    write_app(project, "old")
    env = {"ANSIBLE_COLLECTIONS_PATH": str(collections_of("1.0.0", tmp_path / "released"))}
    done = playbooks.run("site", tmp_path / "hosts.json", cwd=tmp_path, env=env, **variables)
    assert done.returncode == 0, done.stdout
    old = vm.play("status", **variables)["stacks"]["elder"]
    assert old["service"] == "running"

    write_app(project, "new")
    assert vm.play("site", **variables)["stacks"]["elder"]["live"] != old["live"]
    vm.play("rollback", **variables)
    vm.cut_power_and_boot()
    now = vm.play("status", **variables)["stacks"]["elder"]
    assert (now["live"], now["service"]) == (old["live"], "running")

    vm.run(f": >{UNIT}")
    assert "missing or damaged" in vm.play("status", "failed", **variables)["reason"]
    vm.play("deploy", **variables)
