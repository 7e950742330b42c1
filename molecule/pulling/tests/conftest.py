"""Each board is in a network of its own, which has only loopback. The lab's SSH stands in for a keyboard at the board.

It also lends a board its way out, to the registry alone. The controllers get addresses that lead nowhere.
"""

import contextlib
import json
import shutil
import subprocess
import time

import pytest
from support import playbooks
from support.ports import free_port
from support.registry_servers import nginx
from support.sandbox import make_key

FIELD = ("pi3", "vm32", "tk1")
PATIENCE_SECONDS = 600


class Team:
    def __init__(self, scenario, server):
        self.scenario, self.server = scenario, server
        self.registry = scenario.work / "registry"
        self.ssh_config = scenario.work / "cache/lab/ssh_config"
        self.ssh = ["ssh", "-F", self.ssh_config, "-oControlPath=none"]
        self.project = shutil.copytree(playbooks.ROOT / "examples/starter/counter", scenario.work / "counter")
        self.keys = {name: make_key(scenario.work / f"{name}.key") for name in ("laptop", "ci")}
        self.addresses = {name: {"ansible_port": free_port()} for name in FIELD}
        self.said = ""

    def commit(self, version, old="", new=""):
        source = self.project / "counter.cpp"
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new, 1))
        git = f"git -c user.name=test -c user.email=test@example.com commit -qm {version}"
        subprocess.run(
            f"git init -q && git add . && {git} && git tag {version}", shell=True, cwd=self.project, check=True
        )

    def play(self, playbook, *arguments, by="laptop", on_the_bench=False, fails=False, **variables):
        """Return the report's boards. The controller `ci` starts each run with an empty output folder."""
        output = self.scenario.work / by
        if by == "ci":
            shutil.rmtree(output, ignore_errors=True)
        own = {name: {} if on_the_bench else address for name, address in self.addresses.items()}
        own["vm32"] = own["vm32"] | {"as_a_service": {"service": {"watch": 2}}}
        away = self.scenario.work / "away.json"
        away.write_text(json.dumps({"field": {"hosts": own}, "all": {"vars": {"crossfleet_apps": self._apps()}}}))
        variables = {
            "crossfleet_output_dir": output,
            "crossfleet_registry": self.server.url,
            "crossfleet_registry_key": self.scenario.work / f"{by}.key",
            "crossfleet_registry_public_keys": list(self.keys.values()),
            "crossfleet_canaries": ["pi3"],
        } | variables
        done = self.scenario.play(playbook, "-i", away, *arguments, **variables)
        self.said = done.stdout
        assert bool(done.returncode) == fails, done.stdout
        return self.scenario.report(output) if (output / "report.json").exists() else {}

    def statuses(self, playbook, **options):
        boards = self.play(playbook, **options)
        return [boards[name]["status"] for name in FIELD]

    def _apps(self):
        app = {"path": str(self.project), "checks": [{"name": "greets", "run": "counter", "expect": "Hello"}]}
        return {"counter": f"{{{{ {json.dumps(app)} | combine(as_a_service | default({{}})) }}}}"}

    def run(self, board, command, *options, check=True, data=b""):
        done = subprocess.run([*self.ssh, *options, board, command], input=data, capture_output=True)
        said = (done.stdout + done.stderr).decode(errors="replace").strip()
        assert not check or done.returncode == 0, f"{board}: {command}: {said}"
        return said

    def way_to(self, url):
        return "-R{0}:{0}".format(url.removeprefix("http://"))

    def pull(self, board, check=True):
        """A light board has no timer."""
        return self.run(board, "crossfleet/.bin/pull", self.way_to(self.server.url), check=check)

    @contextlib.contextmanager
    def online(self, *boards, url=""):
        command = [*self.ssh, "-N", self.way_to(url or self.server.url)]
        tunnels = [subprocess.Popen([*command, board], stdin=subprocess.DEVNULL) for board in boards]
        try:
            yield
        finally:
            for tunnel in tunnels:
                tunnel.terminate()
                tunnel.wait()

    def greeting(self, board):
        return self.run(board, "CROSSFLEET_DATA=/tmp crossfleet/counter/current/bin/counter").partition("!")[0]

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "It did not happen in time."
            time.sleep(5)

    def let_its_timer_work(self, board):
        """Until it has ended its newest order, and has reported that."""
        [pointer], [report] = (list((self.registry / kind).glob(f"{board}-*")) for kind in ("orders", "reports"))
        serial = pointer.read_text().split()[-2]
        has_ended = f"test -d crossfleet/.pull/{serial}/outcome && flock -n crossfleet/.pull/lock echo ended"
        with self.online(board):
            self.wait_for(lambda: self.run(board, has_ended, check=False) == "ended")
        assert report.stat().st_mtime > pointer.stat().st_mtime


@pytest.fixture(scope="session")
def team(scenario):
    with nginx(scenario.work / "registry") as server:
        yield Team(scenario, server)
