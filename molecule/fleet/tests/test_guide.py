"""The steps of docs/fleet.md, in its order. Each goes on from the one before, and ends with `status`."""

import json
import shlex
import shutil
import subprocess

import pytest
from support import playbooks

SECRET = "hunter2-of-cam6"
FILL_THE_DISK = """mkdir filler; cd filler
fallocate -l "$(($(stat -f -c '%a * %S' .) - 8000000))" most
for file in 1 2 3; do dd if=/dev/zero of=$file bs=1k 2>&1; sync; done"""


class Site:
    """The owner's folder: an inventory, a project in git, and the output."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.folder = shutil.copytree(scenario.source.parents[1] / "site", scenario.work / "site")
        self.out = self.folder / "out"
        self.ssh = ["ssh", "-F", f"{scenario.work}/cache/lab/ssh_config"]
        login = {"ansible_ssh_common_args": shlex.join(self.ssh[1:]), "crossfleet_allow_volatile_home": True}
        self.write("group_vars/boards.json", json.dumps(login))
        self.write("password", "password")
        self.git("init", "-q")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def git(self, *arguments):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        subprocess.run(["git", *who, *arguments], cwd=self.folder / "camera", check=True)

    def tag(self, version):
        self.git("add", ".")
        self.git("commit", "-qm", version)
        self.git("tag", version)

    def play(self, playbook, *arguments, passes=True, **variables):
        options = ["--vault-password-file", "password", "--forks", "6", *arguments]
        done = playbooks.run(playbook, "hosts.yml", *options, cwd=self.folder, **variables)
        assert (done.returncode == 0) == passes, done.stdout
        assert SECRET not in done.stdout
        return done.stdout

    @property
    def boards(self):
        return json.loads((self.out / "report.json").read_text())["boards"]

    def status(self, *arguments, passes=True):
        """Each board's version, with a ! if it is behind, or else why it did not pass."""
        self.shown = self.play("status", *arguments, passes=passes)
        return [
            board["stacks"]["camera"]["version"] + "!" * board["behind"]
            if board["status"] == "passed"
            else board["status"]
            for board in self.boards.values()
        ]

    def run(self, board, command):
        return subprocess.check_output([*self.ssh, board, command], text=True).strip()

    def switch(self, playbook, board):
        assert self.scenario.play(playbook, "--limit", board).returncode == 0


@pytest.fixture(scope="module")
def site(scenario):
    return Site(scenario)


def test_ship_v1(site):
    site.tag("v1")
    site.play("site")
    assert site.status() == ["v1"] * 6
    assert "camera: 6 boards on v1" in site.shown
    assert site.run("cam3", "cat crossfleet/camera/config/camera.conf") == "room=room of cam3\ntoken=none"
    record = json.loads((site.out / "dist/camera-armhf.build.json").read_text())
    assert (record["version"], len(record["commit"]), record["dirty"]) == ("v1", 40, False)
    site.run("cam3", "mkdir -p crossfleet/camera/data && echo 'as v1 wrote it' >crossfleet/camera/data/camera.db")


def test_a_board_that_lacks_a_group_is_refused(site):
    site.play("deploy", "--limit", "cam6", passes=False, camera_groups="dialout")
    assert (site.boards["cam6"]["status"], "usermod -aG dialout pi" in site.boards["cam6"]["reason"]) == (
        "refused",
        True,
    )


def test_ship_v2_to_staging(site):
    site.write("group_vars/production.yml", "crossfleet_release: v1")
    site.write("camera/camera.c", (site.folder / "camera/camera.c").read_text().replace("first", "second"))
    site.tag("v2")
    site.play("site")
    assert site.status() == ["v2", "v2", "v1", "v1", "v1", "v1"]
    rows = {words[0]: line for line in site.play("releases").splitlines() if (words := line.split())}
    assert rows["v2"].split()[-5:] == ["cam1,", "cam2", "-", "cam1,", "cam2"]
    assert rows["v1"].endswith("  cam3, cam4, cam5, cam6")


def test_promote_it_with_one_board_off(site):
    site.switch("lab_down", "cam4")
    site.write("group_vars/production.yml", "crossfleet_release: v2")
    site.play("deploy", passes=False)
    assert (site.out / "retry.txt").read_text() == "cam4\n"
    assert site.status(passes=False) == ["v2", "v2", "v2", "unreachable", "v2", "v2"]
    assert site.boards["cam4"]["behind"] is None
    site.run("cam3", "echo 'as v2 wrote it' >crossfleet/camera/data/camera.db")


def test_catch_that_board_up(site):
    site.switch("lab_up", "cam4")
    shutil.copy(site.out / "retry.txt", site.folder)
    assert site.status() == ["v2", "v2", "v2", "v1!", "v2", "v2"]
    assert "Behind: cam4" in site.shown
    site.play("deploy", "--limit", "@retry.txt")
    assert list(site.boards) == ["cam4"]
    assert site.status() == ["v2"] * 6


def test_a_changed_hook_waits_but_a_changed_health_check_runs(site):
    assert "A hook has changed" in site.play("deploy", crossfleet_after_activate="false")
    assert "crossfleet_health_check failed" in site.play("deploy", passes=False, crossfleet_health_check="false")


def test_change_one_boards_secret(site):
    site.write("host_vars/cam6.yml", f"token: {SECRET}")
    encrypt = ["ansible-vault", "encrypt", "--vault-password-file", "password", "host_vars/cam6.yml"]
    subprocess.run(encrypt, cwd=site.folder, check=True)
    site.play("deploy")
    assert site.run("cam6", f"cd crossfleet/camera/config; grep -c {SECRET} *; stat -c %a *") == "1\n600"
    assert site.status() == ["v2"] * 6
    assert "token=[secret]" in site.play("logs", "--limit", "cam6")
    assert subprocess.run(["grep", "-r", SECRET, site.out]).returncode == 1


def test_undo_that_twice(site):
    for note in ([], ["camera is as it was before the last deploy, so there is nothing to undo."]):
        site.play("undo")
        assert {name: board["notes"] for name, board in site.boards.items()} == {"cam6": note}
        assert site.run("cam6", "grep token crossfleet/camera/config/camera.conf") == "token=none"
        assert site.status() == ["v2"] * 6
        assert site.boards["cam6"]["notes"] == ["The inventory has other settings for camera than are live."]


def test_roll_the_fleet_back_to_v1_by_name(site):
    """cam6 has a real systemd and a disk of its own, which is full meanwhile."""
    assert "No space left" in site.run("cam6", FILL_THE_DISK)
    assert "mixed versions" not in site.play("rollback", crossfleet_release="v1")
    site.run("cam6", "rm -r filler")
    assert site.status() == ["v1!"] * 6
    assert site.run("cam3", "cat crossfleet/camera/data/camera.db") == "as v1 wrote it"
    past = [(run["action"], run["stacks"]["camera"]["version"]) for run in site.boards["cam6"]["history"]]
    assert past == [("rollback", "v1"), ("undo", "v2"), ("deploy", "v2"), ("deploy", "v2"), ("deploy", "v1")]
    shutil.copy(site.out / "report.html", site.folder)


def test_read_a_log(site):
    assert site.play("logs", "--limit", "cam6", crossfleet_log_lines=3).count("camera, first edition") == 1
    site.play("logs", "--limit", "cam6", crossfleet_log_fetch=True, crossfleet_log_since="-1h")
    assert "second edition" in (site.out / "logs/cam6/camera.log").read_text()
    assert "Failed to parse timestamp" in site.play("logs", "--limit", "cam6", passes=False, crossfleet_log_since="x")


def test_stop_and_start_the_service(site):
    for state, condition in [("stop", "stopped"), ("started", "running")]:
        site.play("service", "--limit", "cam6", crossfleet_service_state=state)
        assert site.status("--limit", "cam6") == ["v1!"]
        assert site.boards["cam6"]["stacks"]["camera"]["service"] == condition


def test_remove_the_app(site):
    site.play("remove", crossfleet_remove="camera")
    assert site.status(passes=False) == ["failed"] * 6
    assert {board["reason"] for board in site.boards.values()} == {"No release of camera is live. Deploy it first."}
    assert site.run("cam3", "ls crossfleet/camera") == "data"
    units = "find .config/systemd -name 'crossfleet*'; systemctl --user --no-legend list-units --all 'crossfleet*'"
    assert site.run("cam6", units) == ""
