"""Boards as they are found in the field, all in one run, so that none may hold up the others."""

import random
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import GREET, GREETER, live, make_distribution, play
from support.ports import free_port
from support.sandbox import sandboxes

ODD = "<b>&'\"$(touch~pwned);`id`{{7*7}}"
HABIT = Check("habit", '[ ! -e "$HOME/habit" ] || . "$HOME/habit"')
PROFILES = {
    "noisy": r"printf 'Welcome\0\377 no newline'; echo 'stty: not a tty' >&2; umask 077",
    "no_locales": "export LC_ALL=xx_XX.UTF-8 LANGUAGE=de",
    "no_shell": "echo 'This account is currently not available.'; exit 1",
}
HABITS = {"hangs": "sleep 600", "endless": "yes", "markup": "cat ~/text; exit 1"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    files = {"bin/greet": GREETER, "big": random.Random(0).randbytes(1 << 20)}
    libraries = {"libc.so.6": ["GLIBC_2.4", "GLIBC_2.34"]}
    release = make_distribution(folder / "out", "hello", files, [GREET, HABIT], libraries=libraries).release
    with sandboxes(folder / "fleet", 0) as fleet:
        fleet.add(ODD)
        fleet.add("banner", files={"etc/banner": "Keep out\n"}, sshd="Banner /etc/banner")
        fleet.add("full", disk_mb=2)
        fleet.add("read_only").home.chmod(0o555)
        fleet.add("no_flock", files={"usr/bin/flock": Path("/nonexistent")})
        fleet.add("no_libc", files={"usr/lib/arm-linux-gnueabihf": Path("/nonexistent")})
        fleet.add("pi_zero", files={"proc/cpuinfo": "model name\t: ARMv6\nFeatures\t: vfp\nCPU architecture: 7\n"})
        fleet.add("unknown_key", known=False)
        for name, profile in PROFILES.items():
            (fleet.add(name).home / ".bashrc").write_text(profile)
        for name, habit in HABITS.items():
            home = fleet.add(name).home
            (home / "habit").write_text(habit)
            (home / "text").write_text(ODD)
        limits = {name: {"crossfleet_check_timeout": 2} for name in ("hangs", "endless")}
        limits["pi_zero"] = {"crossfleet_target": "armhf"}
        done = play("deploy", fleet.inventory(limits), cwd=folder)
        done.fleet, done.release = {board.name: board for board in fleet}, release
        yield done


@pytest.mark.parametrize("name", [ODD, "banner", "noisy", "no_locales"])
def test_passes(run, name):
    assert (run.boards[name]["status"], live(run.fleet[name])) == ("passed", run.release)


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("full", "refused", "MB of disk"),
        ("read_only", "refused", "read-only"),
        ("no_flock", "refused", "needs flock"),
        ("no_libc", "refused", "needs libc.so.6"),
        ("pi_zero", "refused", "ARMv6 without neon"),
        ("unknown_key", "unreachable", "Host key verification failed"),
        ("no_shell", "failed", "not available"),
    ],
)
def test_is_left_untouched(run, name, status, reason):
    assert run.boards[name]["status"] == status
    assert reason in run.boards[name]["reason"]
    assert not (run.fleet[name].home / "crossfleet").exists()


@pytest.mark.parametrize("name", ["hangs", "endless"])
def test_a_check_that_never_ends_is_stopped(run, name):
    assert run.boards[name]["stacks"]["hello"]["checks"]["habit"]["verdict"] == "incomplete"
    assert live(run.fleet[name]) is None
    assert not {"sleep", "yes"} & set(run.fleet[name].processes().values())


def test_output_stays_text(run):
    assert run.returncode != 0
    assert run.boards["markup"]["stacks"]["hello"]["checks"]["habit"]["log"] == ODD


def test_dropbear_and_a_login_with_fish(tmp_path):
    files = {"etc/passwd": "board:*:1000:1000::/home/board:/usr/bin/fish\n", "etc/shells": "/usr/bin/fish\n"}
    with sandboxes(tmp_path / "fleet", 1, files=files) as fleet:
        [board], port = fleet, free_port()
        (board.home / ".ssh").mkdir()
        (board.home / ".ssh/authorized_keys").write_text(f"{fleet.public_key}\n")
        board.run("dropbearconvert openssh dropbear /etc/sandbox/host_key key")
        board.run(f"/usr/sbin/dropbear -s -r /home/board/key -P /tmp/pid -p 127.0.0.1:{port} </dev/null &>/dev/null")
        fleet.known_hosts.write_text(f"[127.0.0.1]:{port} {board.host_key}\n")
        inventory = fleet.inventory({board.name: {"ansible_port": port}}, crossfleet_health_check=": " + "long " * 5000)
        commands_of_openssh = board.commands()

        releases = []
        for version in "12":
            releases.append(make_distribution(tmp_path / "out", "hello", {"version": version}).release)
            assert (play("deploy", inventory, cwd=tmp_path).returncode, live(board)) == (0, releases[-1])
        assert (play("rollback", inventory, cwd=tmp_path).returncode, live(board)) == (0, releases[0])
        assert board.commands() == commands_of_openssh


def test_an_ini_inventory_as_saved_on_windows_and_a_wrong_clock(tmp_path):
    """Each program on the board is told that it is 1970 for one deploy, and 2037 for the next."""
    faketime = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"))
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        lines = [
            "[boards]",
            f"pi ansible_host=127.0.0.1 ansible_port={fleet[0].port} ansible_user=board",
            "[boards:vars]",
            f"ansible_ssh_common_args=-F {fleet.ssh_config}",
            "crossfleet_target= ARMHF ",
            "crossfleet_keep_releases = 1",
            "crossfleet_run_checks=no",
            "crossfleet_wave_size=50%",
            "crossfleet_health_check=date +%Y >>years",
        ]
        (tmp_path / "hosts.ini").write_text("\r\n".join(lines))
        for year in ("1970", "2037"):
            (fleet[0].home / ".bashrc").write_text(f"export LD_PRELOAD={faketime} FAKETIME='@{year}-01-02 00:00:00'")
            release = make_distribution(tmp_path / "out", "hello", {"year": year}).release
            done = play("deploy", tmp_path / "hosts.ini", cwd=tmp_path)
            assert (done.returncode, live(fleet[0])) == (0, release)
        assert done.boards["pi"]["stacks"]["hello"]["checks"]["greet"]["verdict"] == "skipped"
        assert (fleet[0].home / "years").read_text().split() == ["1970", "2037"]
        assert [path.name for path in fleet[0].home.glob("crossfleet/hello/releases/*")] == [release]
