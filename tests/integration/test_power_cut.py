"""Two services on a whole machine: two power cuts as `make power-cuts` makes them, and the rest of their life."""

import pytest
from support.power_cuts.machine import TWO_APPS, open_machine
from support.power_cuts.trials import AFTERWARDS, CONFIRMATIONS, Series


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    with open_machine(tmp_path_factory.mktemp("power"), TWO_APPS) as machine:
        yield Series(machine, rehearse=False)


def test_a_cut_before_the_confirmation_takes_both_services_back(series):
    outcome = series.cut_at(0, stop=CONFIRMATIONS[0], seconds=0)
    assert (outcome.error, outcome.phase, outcome.left, outcome.went_back) == ("", "unconfirmed", "old", True)


def test_both_services_survive_a_cut_just_after_their_deploy(series):
    outcome = series.cut_at(1, stop=0, seconds=0)
    assert (outcome.error, outcome.phase, outcome.left) == ("", AFTERWARDS, "new")


def test_a_service_is_repaired_stopped_rolled_back_and_removed(series):
    machine, live = series.machine, series.old

    def services(report):
        return [stack["service"] for stack in report["stacks"].values()]

    machine.run("systemctl --user stop crossfleet-beacon")
    repaired = machine.passes("deploy", live)
    assert (services(repaired), repaired["notes"]) == (
        ["running", "running"],
        ["The service of beacon was restarted, because it was stopped."],
    )
    assert services(machine.passes("service", live, crossfleet_service_state="stopped")) == ["stopped", "stopped"]
    assert services(machine.passes("rollback", live)) == ["running", "running"]
    assert machine.run("cat /dev/shm/beacon /dev/shm/mate").split() == ["v0"] * 6

    machine.passes("remove", live, crossfleet_remove="beacon,mate")
    assert machine.run("ls crossfleet/beacon; find .config/systemd -name 'crossfleet-*'") == "data\n"
