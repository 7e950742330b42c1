import dataclasses
import os
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import lifecycle, status
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.activation import Hooks
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.board import Board
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.checks import CheckOptions
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.deploy import assess, deploy
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.distribution import read_distribution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.probe import probe_board
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import Profile
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollback import rollback
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.session import BoardSession, recording
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import manifest_path
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import builds
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Record
from fleet_support import make_distribution

PI = {"machine": "arm", "bits": 32, "cpu_architecture": 7, "cpu_features": {"neon", "vfpv3"}, "page_size": 4096}

# Root could read and move any file, which a board's login cannot.
AS_A_LOGIN = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []


class Bench:
    """A board that is only a home folder, on which this machine's sh runs the real scripts."""

    def __init__(self, folder):
        self.home = folder / "a home's $name"
        self.home.mkdir()
        self.stack = self.home / "crossfleet/demo"
        self.out = folder / "out"
        self.shared = Record(folder / "shared")
        self.stacks = ["demo"]
        self.apps = {}
        self.pins = {}
        self.shell = "sh"
        self.hardware = dict(PI)
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        self.tamper = lambda data: data
        self.commands = 0

    def send(self, command, data, seconds):
        self.commands += 1
        data = data and self.tamper(data)
        done = subprocess.run([*AS_A_LOGIN, self.shell, "-c", command], input=data, env=self.env, capture_output=True)
        return done.returncode, done.stdout, done.stderr

    def board(self, controller="here"):
        return Board(self.send, controller)

    def build(self, files=None, checks=None, stack="demo", **needs):
        return make_distribution(self.out, stack, files, checks, **needs).release

    def build_version(self, version, content=None, **provenance):
        """Build, and keep the build with its record, as the build half does."""
        release = self.build({"version": content or version})
        path = manifest_path(self.out, "demo", "armhf")
        builds.keep(path, release, builds.Provenance(version, **provenance))
        return release

    def visit(self, work, options=None, **hooks):
        read_distribution.cache_clear()  # as a task has a process of its own
        probe = dataclasses.replace(probe_board(self.board(), self.stacks), **self.hardware)
        profile = Profile("pi", self.stacks, "armhf", checks=options or CheckOptions(), found=probe, apps=self.apps)
        profile.pins, profile.hooks = self.pins, Hooks(**hooks)
        profile.allow_volatile_home = True  # the host's temporary folder may be a tmpfs
        visit = BoardSession(self.board(), profile, self.shared, 0, lambda _: None, profile.new_result())
        with recording(visit.result):
            work(visit)
        return visit.result

    def deploy(self, keep=3, options=None, **hooks):
        def work(visit):
            if distributions := assess(visit.profile, self.out, visit.result):
                deploy(visit, distributions, visit.profile.checks, keep)

        return self.visit(work, options, **hooks)

    def release(self, version, **options):
        """Build and deploy a release that differs from others by one small file."""
        release = self.build({"version": version})
        result = self.deploy(**options)
        assert result.status == "passed", result
        return release

    def status(self):
        def work(visit):
            status.compare_with_inventory(visit, self.out)
            status.status(visit)

        return self.visit(work)

    def remove(self, with_data=False):
        return self.visit(lambda visit: lifecycle.remove(visit, with_data=with_data))

    def verify(self):
        return self.visit(lambda visit: status.verify(visit, CheckOptions()))

    def rollback(self, **hooks):
        return self.visit(rollback, **hooks)

    @property
    def live(self):
        return (self.stack / "current").resolve().name if (self.stack / "current").exists() else None

    @property
    def releases(self):
        return {path.name for path in (self.stack / "releases").iterdir()}


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
