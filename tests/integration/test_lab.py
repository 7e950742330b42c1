"""The lab's playbooks, on a real emulated board."""

import contextlib
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from support import lab, playbooks


class Lab:
    def __init__(self, folder):
        self.folder = folder
        self.cache = lab.make_cache(folder / "cache")
        self.inventory = folder / "hosts.json"
        self.port = lab.write_inventory(self.inventory, ["pi3"], crossfleet_cache_dir=self.cache)["pi3"]["ansible_port"]

    def play(self, playbook, *arguments, **options):
        return playbooks.run(playbook, self.inventory, *arguments, cwd=self.folder, **options)

    def ssh(self, command):
        login = ["ssh", "-F", self.cache / "lab/ssh_config", "pi3"]
        return subprocess.run([*login, command], input="", capture_output=True, text=True, check=True).stdout

    def listening(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0

    def processes(self):
        """Those that work in the board's folder, which the emulated ones see as their root."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):  # it is another user's, or has just ended
                if os.readlink(process / "cwd").startswith(str(self.cache)):
                    found.append(process.name)
        return found


@pytest.fixture
def stopped(tmp_path):
    made = Lab(tmp_path)
    yield made
    if made.processes():
        made.play("lab_down")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    made = Lab(tmp_path_factory.mktemp("lab"))
    done = made.play("lab_up")
    assert done.returncode == 0, done.stdout
    yield made
    made.play("lab_down")


def test_board_is_an_arm_system_with_an_ordinary_login(running):
    facts = running.ssh(
        "uname -nm; id -un; . /etc/os-release; echo $VERSION_CODENAME;"
        "tr -d '\\0' </sys/firmware/devicetree/base/model;"
        "echo; getent hosts pi3 | cut -d ' ' -f 1; g++ -dumpmachine; grep -c neon /proc/cpuinfo;"
        "command -v pkg-config python3 python; test -w /usr || echo read-only; stat -c %a /dev 2>/dev/null"
    )
    assert facts.splitlines() == [
        "pi3 armv7l",
        "pi",
        "bullseye",
        "Raspberry Pi 3 Model B Rev 1.2",
        "127.0.1.1",
        "arm-linux-gnueabihf",
        "4",
        "/usr/bin/pkg-config",
        "read-only",
        "755",
    ]


def test_board_has_a_network_of_its_own_with_a_loopback(running):
    with socket.socket(socket.AF_UNIX) as held:
        held.bind(f"\0crossfleet-test-{os.getpid()}")
        assert "crossfleet-test" not in running.ssh("cat /proc/net/unix")
    assert "127.0.0.1" in running.ssh("cat /proc/net/fib_trie")


def test_starting_again_leaves_the_board_alone(running):
    running.ssh("touch /tmp/since-boot")
    done = running.play("lab_up")
    assert done.returncode == 0, done.stdout
    assert "changed:" not in done.stdout
    assert running.ssh("ls /tmp") == "since-boot\n"


def test_another_cache_on_the_same_port_is_told_which_lab_holds_it(running, tmp_path):
    done = running.play("lab_up", crossfleet_cache_dir=tmp_path / "other")
    assert done.returncode != 0
    assert f"crossfleet_cache_dir={running.cache}" in " ".join(done.stdout.split())
    assert running.listening()


def test_taken_port_is_named(stopped):
    with socket.create_server(("127.0.0.1", stopped.port)):
        done = stopped.play("lab_up")
    assert done.returncode != 0
    assert f"port {stopped.port} of 127.0.0.1, which another program holds" in " ".join(done.stdout.split())


def test_check_starts_nothing(stopped):
    before = sorted(stopped.folder.rglob("*"))
    done = stopped.play("lab_up", "--check")
    assert done.returncode == 0, done.stdout
    assert "changed: [pi3" in done.stdout
    assert not stopped.listening()
    assert sorted(stopped.folder.rglob("*")) == before


def test_down_leaves_no_process_or_mount_even_when_the_cache_is_gone(stopped):
    mounts = Path("/proc/self/mounts").read_text()
    assert stopped.play("lab_up").returncode == 0
    stopped.ssh("setsid sleep 600 </dev/null >/dev/null 2>&1 &")
    processes = stopped.processes()
    assert len(processes) >= 3
    assert Path("/proc/self/mounts").read_text() == mounts

    shutil.rmtree(stopped.cache)
    done = stopped.play("lab_down")
    assert done.returncode == 0, done.stdout
    assert [pid for pid in processes if Path(f"/proc/{pid}/cwd").is_dir()] == []
    assert not stopped.listening()


def test_changed_settings_restart_the_board_and_keep_its_home(running):
    running.ssh("touch kept")
    assert running.play("lab_up", crossfleet_lab_model=" TK1 ").returncode == 0
    assert running.ssh("ls; cat /sys/firmware/devicetree/base/model") == "kept\nNVIDIA Tegra124 PM375\0"


def test_dead_mirror_leaves_no_root(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        mirror = f"http://127.0.0.1:{unused.getsockname()[1]}/debian"
        done = Lab(tmp_path).play("lab_up", crossfleet_cache_dir=tmp_path / "new", crossfleet_debian_mirror=mirror)
    assert done.returncode != 0
    assert "set crossfleet_debian_mirror" in " ".join(done.stdout.split())
    assert {path.suffix for path in (tmp_path / "new/lab/roots").iterdir()} == {".lock", ".log"}


def test_site_reports_a_taken_port_and_builds_nothing(stopped):
    with socket.create_server(("127.0.0.1", stopped.port)):
        done = stopped.play("site", crossfleet_stacks=["hello"], ansible_timeout=1)
    assert done.returncode != 0
    assert "which another program holds" in (stopped.folder / "out/report.json").read_text()
    assert not (stopped.folder / "out/dist").exists()


def test_site_under_check_plans_for_a_lab_that_is_down(stopped):
    done = stopped.play("site", "--check", crossfleet_stacks=["hello"])
    assert done.returncode == 0, done.stdout
    assert "hello" in done.stdout
    assert not stopped.listening()
    assert not (stopped.folder / "out").exists()
