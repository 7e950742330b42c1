import subprocess

import pytest

testinfra_hosts = ["ansible://boards"]


def test_key_is_installed_once_and_kept_private(host, scenario):
    keys = host.file("/home/board/.ssh/authorized_keys")
    assert keys.content_string.split() == (scenario.work / "fleet/key.pub").read_text().split()
    assert keys.mode == 0o600


def test_board_has_no_python(host):
    assert not host.exists("python3")


@pytest.mark.parametrize(("name", "folder"), [("first", "board1"), ("second", "board2")])
def test_password_was_used_once_and_the_boards_own_host_key_is_recorded(scenario, name, folder):
    fleet = scenario.work / "fleet"
    assert (fleet / folder / "sshd.log").read_text().count("Accepted password") == 1
    kind, key = (fleet / folder / "files/etc/sandbox/host_key.pub").read_text().split()
    records = subprocess.check_output(["grep", "-F", f"[{name}.invalid]:", fleet / "known_hosts"], text=True)
    assert records.split()[1:] == [kind, key]
