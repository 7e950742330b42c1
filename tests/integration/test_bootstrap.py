"""Bootstrap against real sshds. The Molecule scenario of that name adds the jump host."""

import subprocess
from pathlib import Path

import pytest
from support import playbooks, terminal
from support.sandbox import Fleet, make_key

PASSWORD = "rasp 'berry' $HOME"
# A sandbox has no root and no apt, so these two stand in for them.
NO_COMPILER = {
    "usr/bin/g++": Path("/home/board/g++"),
    "usr/bin/pkg-config": Path("/usr/bin/true"),
    "usr/bin/sudo": '#!/bin/sh\nwhile [ "$1" != /bin/sh ]; do shift; done\nAS=root exec "$@"\n',
    "usr/bin/apt-get": '#!/bin/sh\necho "$AS $*" >>~/apt.log\n[ "$1" = update ] || ln -s /usr/bin/true ~/g++\n',
}


@pytest.fixture
def fleet(tmp_path):
    with Fleet(tmp_path / "my fleet") as boards:
        yield boards


def bootstrap(fleet, *arguments, host_vars=None, **variables):
    inventory = fleet.inventory(host_vars, ansible_ssh_private_key_file=fleet.key, ansible_password=PASSWORD)
    done = playbooks.run("bootstrap", inventory, *arguments, cwd=fleet.folder, **variables)
    done.stdout = " ".join(done.stdout.split())
    return done


def fingerprint(board):
    command = ["ssh-keygen", "-lf", "-"]
    return subprocess.run(command, input=board.host_key, capture_output=True, text=True, check=True).stdout


def test_new_boards_become_managed_once(fleet):
    plain = fleet.add("plain", known=False, password=PASSWORD)
    used = fleet.add("used", known=False, password=PASSWORD, files=NO_COMPILER, sshd="Banner /etc/debian_version")
    (used.home / ".ssh").mkdir()
    (used.home / ".ssh/authorized_keys").write_text(f"# {fleet.public_key}\nssh-ed25519 AAAA no newline")
    fleet.known_hosts.write_text("# no newline")
    settings = {"used": {"crossfleet_bootstrap_compiler": "yes", "crossfleet_bootstrap_fingerprint": fingerprint(used)}}

    done = bootstrap(fleet, host_vars=settings)
    assert done.returncode == 0, done.stdout
    assert plain.run("stat -c %a .ssh .ssh/authorized_keys").stdout == "700\n600\n"
    assert used.run("cat .ssh/authorized_keys").stdout.endswith(f"no newline\n{fleet.public_key}\n")
    assert (used.home / "apt.log").read_text().splitlines()[-1].startswith("root install")

    again = bootstrap(fleet, host_vars=settings)
    assert again.returncode == 0, again.stdout
    assert "changed:" not in again.stdout


def test_no_password_goes_to_a_board_with_the_wrong_host_key(fleet):
    pinned = fleet.add("pinned", known=False, password=PASSWORD)
    changed = fleet.add("changed", known=False, password=PASSWORD)
    fleet.add("off", known=False, password=PASSWORD).stop()
    record = f"[127.0.0.1]:{changed.port} {pinned.host_key}\n"
    fleet.known_hosts.write_text(record)

    done = bootstrap(fleet, host_vars={"pinned": {"crossfleet_bootstrap_fingerprint": fingerprint(changed)}})
    assert done.returncode != 0
    assert "and crossfleet_bootstrap_fingerprint is" in done.stdout
    assert "has changed to" in done.stdout
    assert "Check that the board is on" in done.stdout
    assert "password" not in pinned.log + changed.log
    assert fleet.known_hosts.read_text() == record


def far_away(fleet, options=""):
    """The variables of a board that seems to lie on a network."""
    relay = "bash -c 'exec 3<>/dev/tcp/127.0.0.1/%p 2>/dev/null; cat <&3 & cat >&3'"
    arguments = f"""{options} -F '{fleet.ssh_config}' -o "ProxyCommand={relay}" """
    return {"ansible_host": "shed.invalid", "ansible_ssh_common_args": arguments}


def test_a_new_host_key_on_a_network_is_not_trusted_unasked(fleet):
    unasked = fleet.add("unasked", known=False, password=PASSWORD)
    allowed = fleet.add("allowed", known=False, password=PASSWORD)
    settings = {"unasked": far_away(fleet), "allowed": far_away(fleet, "-o StrictHostKeyChecking=accept-new")}
    done = bootstrap(fleet, host_vars=settings)
    assert done.returncode != 0
    assert f"crossfleet_bootstrap_fingerprint: {fingerprint(unasked).split()[1]}" in done.stdout
    assert "password" not in unasked.log
    assert fleet.known_hosts.read_text().split()[1:] == allowed.host_key.split()[:2]


@pytest.mark.parametrize(("answer", "is_trusted"), [("yes", True), ("", False)])
def test_on_a_terminal_the_user_is_asked_about_a_new_host_key(fleet, answer, is_trusted):
    board = fleet.add("shed", known=False, password=PASSWORD)
    login = {"ansible_ssh_private_key_file": fleet.key, "ansible_password": PASSWORD}
    command = playbooks.command("bootstrap", fleet.inventory({"shed": far_away(fleet)}, **login))
    code, _ = terminal.screens(command, fleet.folder, playbooks.environment(), answers={"Type yes": answer})
    assert (code == 0, "password" in board.log) == (is_trusted, is_trusted)


def test_check_changes_nothing(fleet):
    fleet.add("new", known=False, password=PASSWORD)
    known = fleet.add("known", password=PASSWORD, files=NO_COMPILER)
    record = fleet.known_hosts.read_text()

    done = bootstrap(fleet, "--check", crossfleet_bootstrap_compiler=True)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("changed: [new]") == 1
    assert done.stdout.count("changed: [known]") == 2
    assert fleet.known_hosts.read_text() == record
    assert list(known.home.iterdir()) == []


def test_key_that_ssh_would_not_offer_is_reported(fleet):
    fleet.add(password=PASSWORD)
    make_key(fleet.folder / "stray")
    done = bootstrap(fleet, crossfleet_bootstrap_key=fleet.folder / "stray.pub")
    assert done.returncode != 0
    assert "a login with no password fails" in done.stdout
