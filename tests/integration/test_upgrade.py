"""A user of the first release upgrades, and keeps their inventory, cache, output folder and boards."""

import json
import shutil

import pytest
from support import lab, playbooks
from support.builds import warm_builder
from support.released import collections_of

pytestmark = pytest.mark.long

# With the loose spellings that the release took.
INVENTORY = """\
[all:vars]
crossfleet_stacks="Hello, say"
crossfleet_apps={{" Say": {{"path": "{folder}/say", "stack": "Hello", "checks": "say"}}}}
crossfleet_keep_releases=" 3"
crossfleet_tuning=yes
"""


class User:
    def __init__(self, folder, sources):
        self.folder = folder
        self.cache = lab.make_cache(folder / "cache")
        shutil.copytree(sources, self.cache / "sources")
        self.inventory = folder / "inventory"
        self.inventory.mkdir()
        lab.write_inventory(self.inventory / "lab.json", ["pi4"], crossfleet_cache_dir=self.cache)
        (self.inventory / "mine").write_text(INVENTORY.format(folder=folder))
        (folder / "say").mkdir()
        (folder / "say/CMakeLists.txt").write_text("project(say C)\nadd_executable(say say.c)\n")

    def write_app(self, text):
        (self.folder / "say/say.c").write_text(f'#include <stdio.h>\nint main(void) {{ puts("{text}"); }}\n')

    def play(self, playbook, collections=playbooks.ROOT / ".collections", **variables):
        env = {"ANSIBLE_COLLECTIONS_PATH": str(collections)}
        done = playbooks.run(playbook, self.inventory, cwd=self.folder, env=env, **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def live(self):
        stacks = json.loads((self.folder / "out/report.json").read_text())["boards"]["pi4"]["stacks"]
        return {name: stack["live"] for name, stack in stacks.items()}

    def entries(self):
        return {path.name for path in self.cache.glob("store/[!.]*")}


@pytest.fixture
def user(tmp_path, tmp_path_factory):
    user = User(tmp_path, warm_builder(tmp_path_factory).cache / "sources")
    yield user
    user.play("lab_down")


def test_all_that_the_release_made_works_and_a_rollback_reaches_it(user, tmp_path):
    user.write_app("made by the release")
    user.play("site", collections=collections_of("1.0.0", tmp_path / "released"))
    old, old_entries = user.live(), user.entries()

    assert "changed=0" in user.play("report")
    user.play("deploy")
    assert user.live() == old, "the old output folder is deployed as it is"
    user.play("verify")

    user.write_app("made after the upgrade")
    user.play("site")
    assert all(release != old[stack] for stack, release in user.live().items())
    assert "made after the upgrade" in user.play("run", crossfleet_command="say")

    user.play("rollback")
    assert user.live() == old
    assert "made by the release" in user.play("run", crossfleet_command="say")

    listed = user.play("store", crossfleet_store_max_size=0)
    assert all(entry in listed for entry in old_entries)
    assert user.entries() == set()
