import pytest

testinfra_hosts = ["ansible://boards"]


@pytest.fixture(scope="module")
def broken(scenario):
    scenario.publish("broken")
    done = scenario.play("deploy")
    assert done.returncode != 0, done.stdout


def test_canary_fails_and_the_rest_are_not_reached(scenario, broken):
    assert scenario.statuses() == {"one": "not_reached", "two": "failed", "three": "not_reached"}


def test_first_release_stays_live(host, broken):
    assert host.file("crossfleet/hello/current/version").content_string == "first"


def test_nothing_was_sent_to_the_rest(scenario, broken):
    homes = scenario.work.glob("fleet/board[02]/home")
    assert [len(list(home.glob("crossfleet/hello/releases/*"))) for home in homes] == [1, 1]
