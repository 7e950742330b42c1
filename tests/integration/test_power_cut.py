"""Two power cuts of those that `make power-cuts` makes."""

import pytest
from support.power_cuts.machine import open_machine
from support.power_cuts.trials import AFTERWARDS, PHASES, Series


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    with open_machine(tmp_path_factory.mktemp("power")) as machine:
        yield Series(machine, rehearse=False)


def test_a_cut_before_the_confirmation_takes_the_service_back(series):
    outcome = series.cut_at(0, stop=PHASES["confirmed"], seconds=0)
    assert (outcome.error, outcome.phase, outcome.left, outcome.went_back) == ("", "unconfirmed", "old", True)


def test_a_service_survives_a_cut_just_after_its_deploy(series):
    outcome = series.cut_at(1, stop=0, seconds=0)
    assert (outcome.error, outcome.phase, outcome.left) == ("", AFTERWARDS, "new")
