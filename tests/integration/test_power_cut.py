"""Two power cuts of those that `make power-cuts` makes."""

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
