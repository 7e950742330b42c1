"""The guide's steps, in its order. Each test goes on from the one before."""

import re
import subprocess

from support import playbooks
from support.ports import free_port
from support.sandbox import USER, Fleet

# As OpenSSH answered before 8.1.
OLD_SSH_KEYGEN = "mkdir old; echo 'echo unknown option -- Y; exit 1' >old/ssh-keygen; chmod +x old/*"
FAULT = 'if (std::ifstream(std::string(std::getenv("HOME")) + "/odd")) runs = *static_cast<volatile int*>(nullptr);'


def test_boards_are_enrolled_with_the_tools_that_they_lack(team):
    team.commit("v1")
    team.play("lab_up", on_the_bench=True)
    team.run("tk1", f"{OLD_SSH_KEYGEN}; echo 'PATH=$HOME/old:$PATH' >.bashrc")
    with team.online("pi3", "vm32"):
        assert team.statuses("enroll", on_the_bench=True) == ["passed", "passed", "pending"]
    tools = {name: team.run(name, "ls crossfleet/.pull/tools").split() for name in ("pi3", "tk1")}
    assert tools == {"pi3": ["age", "curl", "lib", "name"], "tk1": ["age", "curl", "lib", "name", "ssh-keygen"]}
    assert team.run("vm32", "systemctl --user is-active crossfleet.pull.timer") == "active"
    assert team.play("verify", "--limit", "field", fails=True)["pi3"]["status"] == "unreachable"


def test_only_what_has_passed_in_the_lab_is_published_and_the_canary_goes_first(team):
    team.play("build")
    assert team.statuses("publish", fails=True) == ["refused"] * 3
    team.play("site", "--limit", "pi4")
    assert team.statuses("publish") == ["pending"] * 3
    assert len(list((team.registry / "orders").iterdir())) == 1
    team.pull("pi3")
    assert team.greeting("pi3") == "Hello, lab"
    assert team.statuses("publish", by="ci") == ["passed", "pending", "pending"]
    team.let_its_timer_work("vm32")
    assert team.statuses("status") == ["passed", "passed", "pending"]


def test_a_board_that_was_off_catches_up_by_its_timer(team):
    team.play("lab_down", "--limit", "vm32", on_the_bench=True)
    for version, old, new in (("v2", "lab", "field"), ("v3", "field", "world")):
        team.commit(version, f"Hello, {old}", f"Hello, {new}")
        team.play("site", "--limit", "pi4")
        team.play("publish")
        team.pull("pi3")
        team.play("publish")
    team.play("lab_up", "--limit", "vm32", on_the_bench=True)
    team.let_its_timer_work("vm32")
    stack = team.play("status", by="ci")["vm32"]["stacks"]["counter"]
    assert (team.greeting("vm32"), stack["live_version"], stack["behind"]) == ("Hello, world", "v3", False)


def test_a_board_updates_from_a_stick_and_its_report_comes_home(team):
    stick = subprocess.check_output(["tar", "-c", "-C", team.registry, "orders", "files"])
    team.run("tk1", "mkdir stick && tar -x -C stick && crossfleet/.bin/pull stick", data=stick)
    assert team.greeting("tk1") == "Hello, world"
    reports = subprocess.check_output([*team.ssh, "tk1", "tar -c -C stick reports"])
    subprocess.run(["tar", "-x", "--no-same-owner", "-C", team.registry], input=reports, check=True)
    assert team.statuses("status") == ["passed"] * 3


def test_the_other_controller_undoes_the_release(team):
    team.play("undo", "--limit", "pi3", by="ci")
    team.pull("pi3")
    assert team.greeting("pi3") == "Hello, field"
    stack = team.play("status")["pi3"]["stacks"]["counter"]
    assert (stack["live_version"], stack["behind"]) == ("v2", True)


def test_a_bad_release_stops_at_its_first_wave_and_goes_back(team):
    team.commit("v4", "std::ofstream(file)", f"{FAULT}\n    std::ofstream(file)")
    team.play("site", "--limit", "pi4")
    health = {"crossfleet_health_check": 'touch odd; "$CROSSFLEET_RELEASE/bin/counter"'}
    before = [pointer.read_bytes() for pointer in sorted((team.registry / "orders").iterdir())[1:]]
    team.play("publish", **health)
    assert "has failed" in team.pull("pi3", check=False)
    assert team.greeting("pi3") == "Hello, field"
    assert team.statuses("publish", fails=True, **health) == ["rolled_back", "not_reached", "not_reached"]
    assert "no new order" in team.pull("pi3")
    assert [pointer.read_bytes() for pointer in sorted((team.registry / "orders").iterdir())[1:]] == before


def test_the_other_controller_reads_the_line_of_that_crash(team):
    assert "The crash was in main (counter.cpp:13)" in team.play("status", by="ci", fails=True)["pi3"]["reason"]


def test_logs_run_and_debug_go_through_the_guides_tunnel(team, tmp_path):
    guide, port = (playbooks.ROOT / "docs/pulling.md").read_text(), free_port()
    guide = guide.replace("2201", str(port)).replace("tunnel@", f"{USER}@").replace("you@", f"{USER}@")
    unit = re.search(r"(?s)```ini\n(.*?)```", guide)[1]
    options = re.search(r"(?m)^(restrict,.*) ssh-ed25519", guide)[1]
    arguments = re.search(r"ansible_ssh_common_args: (.*)", guide)[1]
    with Fleet(tmp_path) as fleet:
        relay = fleet.add("relay")
        (relay.home / ".ssh").mkdir()
        (relay.home / ".ssh/authorized_keys").write_text(
            f"{options} {team.run('vm32', 'cat crossfleet/.pull/key.pub')}\n"
        )
        to_the_relay = f"Host relay.example.com\nHostName 127.0.0.1\nPort {relay.port}\n"
        for path, text in {
            ".ssh/config": to_the_relay,
            ".ssh/known_hosts": fleet.known_hosts.read_text(),
            ".config/systemd/user/tunnel.service": unit,
        }.items():
            team.run("vm32", f"mkdir -p .ssh; cat >{path}", data=text.encode())
        with fleet.known_hosts.open("a") as stream:
            stream.write(f"shed {team.run('vm32', 'sudo ssh-keygen -y -f /etc/ssh/ssh_host_ed25519_key')}\n")
        lab_key = re.search(r"IdentityFile .*", team.ssh_config.read_text())[0]
        fleet.ssh_config.write_text(f"{fleet.ssh_config.read_text()}{lab_key}\n{to_the_relay}")
        team.addresses["vm32"] = {
            "ansible_host": "localhost",
            "ansible_port": port,
            "ansible_ssh_common_args": f"-F {fleet.ssh_config} {arguments}",
        }

        with team.online("vm32", url=f"127.0.0.1:{relay.port}"):
            team.run("vm32", "sleep 3; systemctl --user enable --now tunnel")
            team.wait_for(lambda: relay.run(f": </dev/tcp/127.0.0.1/{port}", check=False).returncode == 0)
            team.play("logs", "--limit", "vm32", by="ci")
            assert "Hello, world! Run" in team.said
            team.play("run", "--limit", "vm32", by="ci", crossfleet_command="echo through the $((6 * 7))")
            assert "through the 42" in team.said
            team.play("debug", "--limit", "vm32", by="ci", crossfleet_command="counter now")
            script = team.scenario.work / "ci/debug/vm32"
            said = subprocess.run(
                [script, "-batch", "-ex", "break main", "-ex", "continue"], capture_output=True, text=True
            )
            assert "counter.cpp:9" in said.stdout, said
            assert "ran" not in team.run(
                "vm32", f"ssh -i crossfleet/.pull/key {USER}@relay.example.com echo ran", check=False
            )
