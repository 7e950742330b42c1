"""The tags of `site`, its check mode, the role `app`, and the builds that `doctor` plans. The apps are scripts."""

import json

import pytest
from fleet_support import live
from support import playbooks
from support.apps import commit, write
from support.builds import warm_builder
from support.sandbox import sandboxes

PROGRESS = {"ANSIBLE_STDOUT_CALLBACK": "crossfleet.arm.progress"}


class Site:
    """Two boards, and the apps `say` and `other`."""

    def __init__(self, folder, fleet, cache):
        self.folder, self.fleet, self.cache = folder, fleet, cache
        self.apps = {name: {"path": folder / name, "build": "none"} for name in ("say", "other")}
        for name in self.apps:
            self.edit(name, "1")

    def edit(self, name, words):
        write(self.folder / name, {name: f"#!/bin/sh\necho {words}\n"})

    def run(self, *arguments, playbook="site", fails=False, **variables):
        inventory = self.fleet.inventory(crossfleet_apps=self.apps, crossfleet_cache_dir=self.cache, **variables)
        done = playbooks.run(playbook, inventory, *arguments, cwd=self.folder, env=PROGRESS)
        assert (done.returncode != 0) == fails, done.stdout
        return done.stdout

    def built(self):
        return json.loads((self.folder / "out/dist/say-armhf.json").read_text())["release"]

    def live(self):
        return [live(board, "say") for board in self.fleet]


@pytest.fixture
def site(tmp_path, tmp_path_factory):
    cache = warm_builder(tmp_path_factory).copy(tmp_path).cache
    with sandboxes(tmp_path / "fleet", 2) as fleet:
        yield Site(tmp_path, fleet, cache)


@pytest.mark.parametrize(
    ("only_build", "only_deploy"), [("--tags=build", "--tags=deploy"), ("--skip-tags=deploy", "--skip-tags=build")]
)
def test_each_tag_is_one_half(site, only_build, only_deploy):
    site.run(only_build)
    first = site.built()
    assert (site.live(), (site.folder / "out/report.json").exists()) == ([None, None], False)

    site.edit("say", "2")
    assert "2 of 2 boards passed" in site.run(only_deploy)
    assert (site.built(), site.live()) == (first, [first, first])


def test_a_build_alone_fails_by_itself_and_needs_no_board_whose_target_is_set(site):
    site.fleet[1].stop()
    assert "board1: Its target is not known" in site.run("--tags=build", fails=True)
    assert "Failed" not in site.run("--tags=build", crossfleet_target="armhf")
    site.apps["say"]["build"] = "cmake"
    assert site.run("--tags=build", crossfleet_target="armhf", fails=True).count("has no build file") == 1


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--tags=build,delpoy", "Unknown tag 'delpoy'. The nearest known one is 'deploy'"),
        ("--tags=web", "Unknown tag 'web'"),
        ("--skip-tags=delpoy", "Unknown tag 'delpoy'"),
        ("--skip-tags=build,deploy", "nothing to do"),
        ("--tags=always", "nothing to do"),
    ],
)
def test_other_tags_are_refused(tmp_path, argument, message):
    with sandboxes(tmp_path / "fleet", 1) as fleet:
        done = playbooks.run("site", fleet.inventory(crossfleet_stacks="hello"), argument, cwd=tmp_path, env=PROGRESS)
        assert (done.returncode, message in done.stdout, fleet[0].commands()) == (2, True, 0), done.stdout


def test_check_mode_lists_only_what_would_change(site):
    site.run()
    assert site.run("--check").strip() == "Done. Nothing has changed."

    site.edit("say", "2")
    lines = site.run("--check").strip().splitlines()
    boards = [f"board{number}: Would get say, once built." for number in range(2)]
    assert lines[:4] == ["Would build: say_app", "Would pack: say-armhf", *boards]

    site.run("--limit=board0")
    said = site.run("--check")
    assert "board1: Would deploy say" in said
    assert [word for word in ("board0", "other", "Would build") if word in said] == []


def test_the_doctor_finds_what_would_stop_each_build_and_changes_nothing(site):
    write(site.folder / "cloned", {"README": ""})
    commit(site.folder / "cloned")
    site.apps["other"] = {"path": site.folder / "other"}
    site.apps["cloned"] = {"git": site.folder / "cloned", "version": "v9"}
    site.apps["lacking"] = {"path": site.folder / "say", "build": "none", "files": ["gone.txt"]}
    before = sorted((site.folder / "out").rglob("*"))
    said = " ".join(site.run(playbook="doctor", fails=True).split())
    for part in ("other has no build file", "has no branch, tag or commit v9", "there is no file or folder"):
        assert said.count(part) == 1, said
    assert (said.endswith("Found 3 problems."), sorted((site.folder / "out").rglob("*"))) == (True, before)


def test_a_dry_diff_shows_the_config_of_an_app_that_is_not_built_yet(site):
    site.apps["say"]["config"] = {"say.conf": {"content": "fps=10\n"}}
    site.run()
    before = site.live()
    site.apps["say"]["config"] = {"say.conf": {"content": "fps=30\n"}}
    site.edit("say", "2")
    site.fleet[1].stop()
    said = site.run("--check", "--diff", fails=True)
    assert "--- before: board0: say: config/say.conf\n" in said
    assert ("\n-fps=10\n+fps=30\n" in said, said.count("board0: Would get say, once built.")) == (True, 1)
    assert ("board1: Would not pass" in said, "TASK [" in said, site.live()) == (True, False, before)


def test_the_role_app_builds_and_deploys_its_own_projects(site):
    site.apps["say"]["config"] = {"say.conf": {"content": "of the role\n"}}
    role = {"role": "crossfleet.arm.app", "app_projects": {"say": site.apps.pop("say")}}
    own = site.folder / "own.yml"
    own.write_text(json.dumps([{"hosts": "boards", "gather_facts": False, "roles": [role]}], default=str))
    assert "board1: Would get say, once built." in site.run("--check", playbook=own)
    site.run(playbook=own)
    assert site.live() == [site.built()] * 2
    assert (site.fleet[0].home / "crossfleet/say/config/say.conf").read_text() == "of the role\n"
    assert live(site.fleet[0], "other") is None
