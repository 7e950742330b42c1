"""Several services, timers, apps that use each other, and sets. molecule/product has the real systemd."""

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import lifecycle
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.rollback import named_revisions, rollback
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.sets import BoardSets
from hypothesis import given
from hypothesis import strategies as st

PROGRAMS = {f"bin/{name}": "#!/bin/sh\n" for name in ("demo", "uplink", "nightly")}
SERVICES = {"uplink": {"after": "demo", "watch": 0}, "demo": {"watch": 0}, "nightly": {"schedule": "daily"}}
READS_THE_MODEL = 'cat "$CROSSFLEET_USES_MODEL/version" >>"$HOME/seen"; ! grep worse "$CROSSFLEET_USES_MODEL/version"'


def ship(bench, status="passed", **versions):
    for stack, version in versions.items():
        bench.build({"version": version, **PROGRAMS}, [], stack=stack)
    result = bench.deploy()
    assert result.status == status, result
    return result


def live(bench):
    return {path.parents[1].name: path.read_text() for path in bench.home.glob("crossfleet/*/current/version")}


def installed(bench):
    return sorted(path.name for path in bench.home.glob(".config/systemd/user/**/crossfleet-*"))


@pytest.fixture
def product(bench):
    bench.with_systemd()
    bench.declare(demo={"services": SERVICES})
    ship(bench, demo="1")
    bench.events()
    return bench


@pytest.fixture
def pair(bench):
    bench.with_systemd()
    bench.declare(demo={"service": {"watch": 0}, "uses": "model", "checks": READS_THE_MODEL}, model={})
    ship(bench, demo="1", model="1")
    bench.events()
    return bench


def test_all_services_stop_before_the_switch_and_start_in_order(product):
    result = ship(product, demo="2")
    events = product.events()
    assert sorted(events[:3]) == ["stop demo.nightly.timer 1", "stop demo.service 1", "stop demo.uplink.service 1"]
    assert events[3:] == ["start demo.service 2", "start demo.uplink.service 2", "start demo.nightly.timer 2"]
    assert result.stacks["demo"].services == {"demo": "running", "uplink": "running", "nightly": "scheduled"}


def test_all_go_back_if_one_fails(product):
    (product.home / "failing").write_text("crossfleet-demo.uplink.service 2\n")
    assert "The service uplink of demo" in ship(product, "rolled_back", demo="2").reason
    assert [event.split()[::2] for event in product.events()[-5:]] == [["stop", "2"]] * 2 + [["start", "1"]] * 3
    assert product.status().status == "passed"


def test_a_service_that_is_dropped_goes_and_comes_back_with_a_rollback(product):
    every = installed(product)
    product.declare(demo={"service": {"watch": 0}})
    ship(product)
    assert installed(product) == ["crossfleet-demo.service"] * 2
    assert (product.rollback().status, installed(product)) == ("passed", every)
    assert (product.remove().status, installed(product)) == ("passed", [])
    assert not list(product.home.glob("running/crossfleet-*"))


def test_only_the_dead_or_the_named_service_is_touched(product):
    (product.home / "running/crossfleet-demo.uplink.service").unlink()
    assert "The service uplink of demo is dead" in product.status().reason
    ship(product)
    assert product.events() == ["start demo.uplink.service 1"]
    result = product.visit(lambda visit: lifecycle.set_services(visit, "stopped", "nightly"))
    assert (result.stacks["demo"].services["nightly"], product.events()) == ("stopped", ["stop demo.nightly.timer 1"])
    assert "nightly" in product.visit(lambda visit: lifecycle.set_services(visit, "stopped", "nighty")).reason


def test_a_failed_run_fails_status_and_is_told_by_a_deploy(product):
    (product.stack / "logs").mkdir()
    (product.stack / "logs/failed.nightly").write_text("exit-code:exited:3\n")
    assert "nightly of demo ended with exit code 3 in its last run" in product.status().reason
    assert "exit code 3" in ship(product).notes[0]
    ship(product, demo="2")
    assert product.status().status == "passed"


def test_a_service_must_have_its_program(product):
    product.declare(demo={"services": {"uplnk": {}}})
    assert "runs uplnk, and the release has only demo, nightly" in ship(product, "refused").reason


def test_an_app_that_requires_a_moving_one_runs_again_afterwards(bench):
    bench.with_systemd(demo={"after": "more", "settings": {"Requires": "crossfleet-more.service"}}, more={})
    ship(bench, demo="1", more="1")
    ship(bench, more="2")
    assert bench.rollback().status == "passed"


def test_a_new_model_is_checked_with_its_user_and_restarts_that(pair):
    ship(pair, model="2")
    assert pair.events() == ["stop demo.service 1", "start demo.service 1"]
    ship(pair, "failed", model="worse")
    assert ((pair.home / "seen").read_text(), live(pair), pair.events()) == ("12worse", {"demo": "1", "model": "2"}, [])


def test_a_model_goes_back_if_its_user_fails(pair):
    pair.build({"version": "2"}, [], stack="model")
    result = pair.deploy(health_check='[ "$CROSSFLEET_STACK" = model ] || grep 1 "$CROSSFLEET_USES_MODEL/version"')
    assert (result.status, live(pair)) == ("rolled_back", {"demo": "1", "model": "1"})


def test_the_user_of_a_model_that_was_put_back_is_restarted(pair):
    (pair.home / "crossfleet/model/current/version").write_text("damaged")
    ship(pair)
    assert pair.events() == ["stop demo.service 1", "start demo.service 1"]


def test_a_rollback_of_one_app_says_if_that_set_has_never_run(bench):
    bench.stacks = ["a", "b"]
    for version in "12":
        ship(bench, a=version, b=version)
    bench.stacks = ["a"]
    assert "not run together" in " ".join(bench.rollback().notes)


def test_a_used_app_neither_moves_nor_goes_alone(pair):
    ship(pair, model="2")
    pair.stacks = ["model"]
    assert "Add demo to crossfleet_stacks" in ship(pair, "refused", model="3").reason
    assert "Add demo to crossfleet_stacks" in pair.rollback().reason
    assert "demo uses model, so that must stay" in pair.remove().reason
    pair.stacks = ["demo"]
    ship(pair, demo="2")
    assert live(pair) == {"demo": "2", "model": "2"}
    pair.stacks = ["model", "demo"]
    assert (pair.remove().status, live(pair)) == ("passed", {})


def test_a_rollback_by_name_takes_along_what_ran_with_that(pair):
    pair.pins = {"model": (pair.home / "crossfleet/model/current").resolve().name}
    pins, pair.pins = pair.pins, {}
    ship(pair, model="2")
    pair.pins = pins

    def work(visit):
        named = named_revisions(visit.profile, pair.out)
        rollback(visit, visit.profile.probe().sets.with_companions(named, pair.stacks))

    assert (pair.visit(work).status, live(pair)) == ("passed", {"demo": "1", "model": "1"})
    assert pair.events()[-1] == "start demo.service 1"


def test_a_rollback_goes_only_to_sets_that_ran(bench):
    bench.stacks = ["a"]
    ship(bench, a="1")
    bench.stacks = ["a", "b"]
    for change in ({"b": "1"}, {"b": "2"}, {"a": "2"}):
        ship(bench, **change)
    for earlier in ({"a": "1", "b": "2"}, {"a": "1", "b": "1"}, {"a": "1"}):
        assert (bench.rollback().status, live(bench)) == ("passed", earlier)
    assert "no earlier release" in bench.rollback().reason


def test_a_set_that_was_rolled_back_from_or_that_failed_is_not_returned_to(bench):
    bench.stacks = ["a", "b"]
    ship(bench, a="1", b="1")
    ship(bench, a="bad")
    bench.rollback()
    assert bench.deploy(health_check="false").status == "rolled_back"
    ship(bench, a="1", b="2")
    assert (bench.rollback().status, live(bench)) == ("passed", {"a": "1", "b": "1"})
    assert "no earlier release" in bench.rollback().reason


@given(st.lists(st.fixed_dictionaries({"a": st.sampled_from("123"), "b": st.sampled_from("123")}), min_size=1))
def test_rollbacks_visit_each_earlier_set_once_and_in_order(history):
    visited = [history[0]]
    while earlier := BoardSets(visited[-1], history).before(["a", "b"]):
        visited.append(earlier)
    assert visited == [each for place, each in enumerate(history) if each not in history[:place]]


def test_a_release_answers_to_each_version_that_it_has_had(bench):
    for version, content in (("v1", "same"), ("v2", "same"), ("v3", "other")):
        bench.build_version(version, content)
        bench.deploy()
    bench.pins = {"demo": "v1"}
    result = bench.visit(lambda visit: rollback(visit, named_revisions(visit.profile, bench.home / "no builds")))
    assert (result.status, live(bench)) == ("passed", {"demo": "same"})
