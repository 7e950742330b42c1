import socket

import pytest

testinfra_hosts = ["ansible://boards"]


@pytest.fixture(scope="module")
def reports(scenario):
    """Those of a deploy while the first board's address takes no connection, and of the rerun."""
    scenario.publish("second")
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        outage = scenario.work / "outage.ini"
        outage.write_text(f"one ansible_port={dead.getsockname()[1]}\n")
        done = scenario.play("deploy", f"--inventory={outage}")
    assert done.returncode != 0, done.stdout
    first = scenario.report()

    done = scenario.play("deploy")
    assert done.returncode == 0, done.stdout
    return first, scenario.report()


def test_board_is_reported_and_the_others_pass(reports):
    statuses = {name: board["status"] for name, board in reports[0].items()}
    assert statuses == {"one": "unreachable", "two": "passed", "three": "passed"}


def test_rerun_uploads_only_to_the_board_that_was_down(reports):
    assert [name for name, board in reports[1].items() if board["stacks"]["hello"]["bytes_sent"]] == ["one"]


def test_every_board_ends_with_the_new_release(host, reports):
    assert host.file("crossfleet/hello/current/version").content_string == "second"
