"""A user's own plays that could ship the wrong thing, and what `doctor` must find."""

import json

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import live, make_distribution
from support import playbooks
from support.apps import write
from support.builds import warm_builder
from support.ports import free_port
from support.sandbox import sandboxes

WELL = Check("well", 'test ! -e "$HOME/sick"')
FACTS = {"crossfleet.arm.board_facts": {}}
BUILD = {"crossfleet.arm.distribution": {}, "delegate_to": "localhost"}
BUILD_FOR_ALL = BUILD | {"crossfleet.arm.distribution": {"boards": "{{ ansible_play_batch }}"}, "run_once": True}


@pytest.fixture
def fleet(tmp_path):
    with sandboxes(tmp_path / "fleet", 2) as boards:
        yield boards


@pytest.fixture
def cache(tmp_path, tmp_path_factory):
    return warm_builder(tmp_path_factory).copy(tmp_path).cache


def release(**options):
    return {"crossfleet.arm.release": options}


def play(*tasks, hosts="board0", **variables):
    return {"hosts": hosts, "gather_facts": False, "vars": variables, "tasks": tasks}


def run(fleet, *plays, arguments=(), **variables):
    folder = fleet.folder.parent
    (folder / "own.yml").write_text(json.dumps(plays, default=str))
    done = playbooks.run(folder / "own.yml", fleet.inventory(**variables), *arguments, cwd=folder)
    print(done.stdout)
    return done


def made_up(fleet, stack, version, folder="out"):
    return make_distribution(fleet.folder.parent / folder, stack, {"version": version}, [WELL]).release


def project(folder, words):
    write(folder, {"say": f"#!/bin/sh\necho {words}\n"})
    return {"say": {"path": folder, "build": "none"}}


def said(board):
    texts = [path.read_text() for path in (board.home / "crossfleet/say/current").rglob("say") if path.is_file()]
    [words] = [text.split()[-1] for text in texts if text.startswith("#!/bin/sh\necho ")]
    return words


def test_boards_whose_apps_differ_do_not_get_the_same_build(fleet, tmp_path, cache):
    own = {board.name: {"crossfleet_apps": project(tmp_path / board.name, board.name)} for board in fleet}
    done = run(fleet, play(FACTS, BUILD, release(), hosts="boards"), host_vars=own, crossfleet_cache_dir=cache)
    assert (done.returncode, [said(board) for board in fleet]) == (0, ["board0", "board1"])


def test_a_build_for_boards_takes_the_apps_of_the_play(fleet, tmp_path, cache):
    own = play(FACTS, BUILD_FOR_ALL, release(), crossfleet_apps=project(tmp_path / "new", "play"))
    done = run(fleet, own, crossfleet_apps=project(tmp_path / "old", "inventory"), crossfleet_cache_dir=cache)
    assert (done.returncode, said(fleet[0])) == (0, "play")


def test_a_board_that_got_no_build_is_not_given_an_old_one(fleet, tmp_path, cache):
    variables = {"crossfleet_apps": project(tmp_path / "say", "old"), "crossfleet_cache_dir": cache}
    assert run(fleet, play(BUILD, crossfleet_target="armhf"), **variables).returncode == 0
    project(tmp_path / "say", "new")
    while_it_boots = {"crossfleet.arm.board_facts": {"fail_on_error": False}, "vars": {"ansible_port": free_port()}}
    done = run(fleet, play(while_it_boots, BUILD_FOR_ALL, release()), **variables)
    assert (done.returncode, "but not for this board's target" in " ".join(done.stdout.split())) == (2, True)


def test_a_build_in_one_output_folder_does_not_decide_what_another_ships(fleet, tmp_path, cache):
    def build_in(folder, words):
        options = {"crossfleet.arm.distribution": {"output_dir": folder, "target": "armhf"}}
        return BUILD | options | {"vars": {"crossfleet_apps": project(tmp_path / words, words)}}

    tasks = build_in("stable", "one"), build_in("beta", "two"), release(name="say", output_dir="stable")
    done = run(fleet, play(*tasks), crossfleet_cache_dir=cache)
    assert done.returncode == 0
    assert said(fleet[0]) == "one"


def test_a_misspelt_name_in_version_is_refused(fleet):
    old = made_up(fleet, "hello", "1")
    made_up(fleet, "hello", "2")
    done = run(fleet, play(release(name="hello", version={"helo": old})))
    assert (done.returncode, live(fleet[0])) == (2, None)


def test_a_misspelt_variable_is_refused(fleet):
    made_up(fleet, "hello", "1")
    done = run(fleet, play(release(name="hello") | {"vars": {"crossfleet_healthcheck": "false"}}))
    assert (done.returncode, live(fleet[0])) == (2, None)


def test_use_facts_does_not_drop_the_variables_of_the_task(fleet, tmp_path):
    made_up(fleet, "say", "1")
    apps = {"say": {"path": tmp_path, "config": {"say.conf": {"content": "fps={{ fps }}"}}}}
    done = run(fleet, play(FACTS, release(use_facts=True) | {"vars": {"fps": 30}}), crossfleet_apps=apps, fps=10)
    assert (done.returncode, {path.read_text() for path in fleet[0].home.rglob("say.conf")}) == (0, {"fps=30"})


def test_a_halted_rollout_leaves_what_an_earlier_task_has_deployed(fleet):
    own = play(release(name="hello"), hosts="boards")
    made_up(fleet, "hello", "1")
    assert run(fleet, own).returncode == 0
    new = made_up(fleet, "hello", "2")
    rollout = {"crossfleet_canaries": 1, "crossfleet_rollback_on_halt": True, "crossfleet_stacks": "hello"}
    own["vars"] = {"crossfleet_health_check": "true"}
    checks = {"board0": {"crossfleet_health_check": "false"}, "board1": {"crossfleet_health_check": "test 1"}}
    done = run(fleet, own, {"import_playbook": "crossfleet.arm.deploy"}, host_vars=checks, **rollout)
    assert (done.returncode, live(fleet[1])) == (2, new)


def test_a_delegated_release_does_not_pass_on_the_facts_of_another_board(fleet):
    made_up(fleet, "hello", "1")
    delegated = release(use_facts=True) | {"delegate_to": "board1"}
    done = run(fleet, play(release(), FACTS, delegated), crossfleet_stacks="hello")
    assert (done.returncode, "cannot be delegated" in done.stdout, live(fleet[1])) == (2, True, None)


def test_a_delegated_release_is_not_noted_for_the_wrong_board(fleet, tmp_path):
    made_up(fleet, "hello", "1")
    run(fleet, play(release(name="hello") | {"delegate_to": "board1"}))
    assert [path.name for path in (tmp_path / "out").rglob("board0*")] == []


def test_check_mode_tells_of_data_that_would_be_deleted(fleet):
    made_up(fleet, "hello", "1")
    assert run(fleet, play(release(name="hello"))).returncode == 0
    write(fleet[0].home / "crossfleet/hello/data", {"photo": "precious"})
    assert run(fleet, play(release(name="hello", state="absent"))).returncode == 0
    purge = play(release(name="hello", state="absent", remove_data=True))
    dry, real = run(fleet, purge, arguments=["--check"]), run(fleet, purge)
    assert ("changed=1" in dry.stdout, "changed=1" in real.stdout) == (True, True)


@pytest.mark.parametrize("fault", ["flags", "offline_dir"])
def test_the_doctor_finds_what_site_refuses_before_it_builds(fleet, tmp_path, fault):
    variables = {
        "flags": {"crossfleet_targets": {"own": {"base": "armhf", "flags": "-mcpu=cortex-a777"}}},
        "offline_dir": {"crossfleet_offline_dir": tmp_path / "missing"},
    }[fault]
    target = "own" if fault == "flags" else "armhf"
    inventory = fleet.inventory(
        crossfleet_stacks="hello", crossfleet_target=target, crossfleet_cache_dir=tmp_path / "cache", **variables
    )
    doctor, site = (playbooks.run(name, inventory, "--limit=board0", cwd=tmp_path) for name in ("doctor", "site"))
    print(doctor.stdout[-1500:], site.stdout[-2500:])
    assert (doctor.returncode, site.returncode) == (2, 2)


def test_a_tag_of_the_users_own_playbook_does_not_skip_the_build_in_silence(fleet, tmp_path, cache):
    variables = {"crossfleet_apps": project(tmp_path / "say", "old"), "crossfleet_cache_dir": cache}
    assert run(fleet, play(BUILD, crossfleet_target="armhf"), **variables).returncode == 0
    project(tmp_path / "say", "new")
    plays = play({"debug": {"msg": "Build the web site"}, "tags": "build"}), {"import_playbook": "crossfleet.arm.site"}
    done = run(fleet, *plays, arguments=["--skip-tags=build"], **variables)
    assert (said(fleet[0]), "[WARNING]: The tag build" in done.stdout) == ("old", True)
