import shutil

import pytest

testinfra_hosts = ["ansible://boards"]


@pytest.fixture(scope="module")
def rolled_back(scenario):
    second = scenario.publish("second").release
    done = scenario.play("deploy")
    assert done.returncode == 0, done.stdout
    assert {board["stacks"]["hello"]["release"] for board in scenario.report().values()} == {second}

    shutil.rmtree(scenario.output / "dist")
    done = scenario.play("rollback")
    assert done.returncode == 0, done.stdout


def test_first_release_is_live_again(host, rolled_back):
    assert host.file("crossfleet/hello/current/version").content_string == "first"


def test_nothing_was_uploaded(rolled_back, result):
    assert result["status"] == "passed"
    assert result["stacks"]["hello"]["bytes_sent"] == 0
