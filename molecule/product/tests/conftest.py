import json
import re
import shlex
import shutil
import subprocess

import pytest
import yaml
from support import playbooks, web
from support.ports import free_port

PASSWORD = "raspberry pie"
# All that root or a deploy could leave behind, but for the package, and the copies that passwd's tools keep.
FILES = """
find /etc /boot /var/lib/crossfleet /home/pi -path '/home/pi/crossfleet/.*' -prune -o ! -type d ! -name '*-' \\
    ! -name .pwd.lock ! -name 'ld.so.cache' -printf '%p %m %U %l\\n' -type f -exec sha256sum {} + 2>/dev/null | sort
"""


class Station:
    """The VM, and a copy of the example, which the tests edit."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.folder = shutil.copytree(
            playbooks.ROOT / "examples/station", scenario.work / "station", dirs_exist_ok=True
        )
        guide = (playbooks.ROOT / "docs/products.md").read_text()
        self.variables = yaml.safe_load(
            re.search(r"(?s)```yaml\n(.*?)```", guide)[1].replace("~/src/", f"{scenario.work}/")
        )
        self.apps = self.variables["crossfleet_apps"]
        self.ssh = ["ssh", "-F", scenario.work / "cache/lab/ssh_config"]
        self.said = ""

    def run(self, command):
        done = subprocess.run([*self.ssh, "vm32", command], stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
        return done.stdout.strip()

    def as_root(self, script):
        done = subprocess.run(
            [*self.ssh, "vm32", f"sudo -S sh -ec {shlex.quote(script)}"],
            input=f"{PASSWORD}\n",
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def files(self):
        return self.as_root(FILES).splitlines()

    def edit(self, name, old, new):
        path = self.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def play(self, playbook, status="passed", *arguments, root=False, **variables):
        """Return the board's part of the report."""
        variables |= {"ansible_become_password": PASSWORD} if root else {}
        done = self.scenario.play(playbook, *arguments, **(self.variables | variables))
        self.said = done.stdout
        assert (done.returncode == 0) == (status == "passed"), done.stdout
        if "--check" in arguments or playbook == "logs" or playbook.startswith("lab_"):
            return None
        report = self.scenario.report()["vm32"]
        assert report["status"] == status, json.dumps(report, indent=1)
        return report

    def live(self):
        """By `status`, which must pass with every service well."""
        stacks = self.play("status")["stacks"]
        conditions = {name: condition for stack in stacks.values() for name, condition in stack["services"].items()}
        assert conditions == {"sensor": "running", "uplink": "running", "nightly": "scheduled"}
        return {name: stack["live"] for name, stack in stacks.items()}


def make_repository(folder):
    control = "Package: i2c-tools\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: a stand-in\n"
    (folder / "package/DEBIAN").mkdir(parents=True)
    (folder / "package/DEBIAN/control").write_text(control)
    subprocess.run(
        ["dpkg-deb", "-Zgzip", "--root-owner-group", "--build", "package", "tools.deb"], cwd=folder, check=True
    )
    (folder / "Packages").write_bytes(subprocess.check_output(["dpkg-scanpackages", "."], cwd=folder))


@pytest.fixture(scope="session")
def station(scenario, tmp_path_factory):
    """A board like a Pi of today, whose sudo wants a password. Its apt has a repository on loopback."""
    station, repository, port = Station(scenario), tmp_path_factory.mktemp("repository"), free_port()
    station.play("lab_up")
    hashed = subprocess.check_output(["openssl", "passwd", "-5", PASSWORD], text=True).strip()
    station.as_root(f"""
        echo 'deb [trusted=yes] http://127.0.0.1:{port} ./' >/etc/apt/sources.list
        touch /var/lib/dpkg/status
        mkdir -p /boot/firmware
        printf 'dtparam=audio=on\\n[pi5]\\narm_boost=1\\n' >/boot/firmware/config.txt
        echo '# the rule of an administrator' >/etc/udev/rules.d/90-sensor.rules
        sed -i 's|^pi:[^:]*:|pi:{hashed}:|' /etc/passwd
        echo 'pi ALL=(ALL) PASSWD: ALL' >/etc/sudoers.d/010-password
        sync
    """)
    make_repository(repository)
    with web.serving(repository) as url:
        forward = f"-R127.0.0.1:{port}:{url.split('/')[2]}"
        with subprocess.Popen([*station.ssh, "-N", forward, "vm32"], stdin=subprocess.DEVNULL) as tunnel:
            yield station
            tunnel.terminate()
