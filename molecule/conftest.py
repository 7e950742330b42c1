import pytest
from support.scenario import Scenario


@pytest.fixture(scope="session")
def scenario():
    return Scenario()


@pytest.fixture
def result(scenario, host):
    """This board's part of the latest report.json."""
    return scenario.report()[host.backend.get_hostname()]
