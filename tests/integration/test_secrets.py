"""What came from a vault is shown and saved nowhere, by real playbook runs over SSH."""

import base64
import json
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from fleet_support import make_distribution, play
from support import playbooks
from support.builds import warm_builder
from support.sandbox import sandboxes

TOKEN = 'Zq7kLm3a "tok/en"+é&Xw9pRt5b'
KEY_LINE = "MC4CAQAwBQYDK2VwBCIEIKq3n5Vv"
IN_TEMPLATE = "Tmpl-pw-Hh4"
IN_HOOK = "Hook-key-Jj5"
OF_ANOTHER_HOST = "Other-key-Pp6"
TEMPLATE = """\
b64={{ ('user:' ~ token) | b64encode }}
json={{ {'token': token} | to_json }}
url=https://example.org/?t={{ token | urlencode }}
plain={{ token }}
other={{ hostvars.localhost.own }}
"""
SHOW = 'cd "$CROSSFLEET_CONFIG"; cat *; sed -n s/^password=//p vaulted; sed -n s/^plain=//p plain | od -An -tx1 -w99'
NEVER_SEEN = [
    *("Zq7kLm3a", "Xw9pRt5b", KEY_LINE, IN_TEMPLATE, IN_HOOK, OF_ANOTHER_HOST),
    base64.b64encode(f"user:{TOKEN}".encode()).decode()[8:20],
    urllib.parse.quote(TOKEN)[4:],
    TOKEN.encode().hex(" ")[:20],
]
WITH_THE_PASSWORD = ["--vault-password-file", "password", "-e", "@vault.yml"]


def encrypt(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    program = Path(sys.executable).with_name("ansible-vault")
    subprocess.run([program, "encrypt", "--vault-password-file", "password", path], check=True, capture_output=True)


@pytest.fixture
def fleet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("password").write_text("password")
    Path("plain.j2").write_text(TEMPLATE)
    encrypt(Path("vault.yml"), json.dumps({"token": TOKEN}))
    encrypt(Path("vaulted.j2"), f"host={{{{ inventory_hostname }}}}\npassword={IN_TEMPLATE}\n")
    encrypt(Path("key.pem"), f"-----BEGIN KEY-----\n{KEY_LINE}\n-----END KEY-----\n")
    encrypt(Path("hook.key"), IN_HOOK)
    encrypt(Path("fleet/host_vars/localhost.yml"), f"own: {OF_ANOTHER_HOST}")
    with sandboxes(tmp_path / "fleet", 1) as boards:
        yield boards


def with_config(fleet, **variables):
    key = {"content": f"{{{{ lookup('file', '{Path.cwd()}/key.pem') }}}}\n"}
    app = {"path": Path.cwd(), "config": {"plain": "plain.j2", "vaulted": "vaulted.j2", "key": key}}
    return fleet.inventory(crossfleet_apps={"say": app}, **variables)


def run(playbook, inventory, *arguments, **variables):
    return play(playbook, inventory, *arguments, cwd=Path.cwd(), crossfleet_stacks="say", **variables)


def leaks(folder, shown=""):
    texts = {str(path): path.read_text(errors="replace") for path in Path(folder).rglob("*") if path.is_file()}
    return {
        (place, each) for place, text in (texts | {"console": shown}).items() for each in NEVER_SEEN if each in text
    }


@pytest.mark.parametrize("printer", ["check", "hook"])
def test_a_variable_a_template_and_a_file_are_hidden_in_every_encoding(fleet, printer):
    hook = f"{SHOW}; echo {{{{ lookup('file', '{Path.cwd()}/hook.key') }}}}; false"
    make_distribution("out", "say", {}, [Check("show", f"{SHOW}; false" if printer == "check" else "true")])
    done = run("deploy", with_config(fleet, crossfleet_health_check=hook), "-vvvv", *WITH_THE_PASSWORD)
    assert (done.statuses, leaks("out", done.stdout)) == (["failed"], set())
    assert "url=https://example.org/?t=[secret]\n" in Path("out/logs/board0.failed.log").read_text()


def test_a_run_without_the_vault_hides_what_is_in_the_boards_settings(fleet):
    make_distribution("out", "say", {}, [Check("show", f'{SHOW}; test ! -e "$HOME/sick"')])
    assert run("deploy", with_config(fleet), *WITH_THE_PASSWORD).returncode == 0
    (fleet[0].home / "sick").touch()
    Path("fleet/host_vars/localhost.yml").unlink()
    inventory = fleet.inventory(crossfleet_apps={"say": {"path": Path.cwd()}})
    for playbook in ("verify", "run"):
        done = run(playbook, inventory, "-vvv", crossfleet_command=SHOW)
        assert ("plain=[secret]" in done.stdout + json.dumps(done.boards), leaks("out", done.stdout)) == (True, set())


def test_a_board_is_sent_no_secret_that_its_settings_lack(fleet):
    make_distribution("out", "say")
    apps = {"say": {"path": Path.cwd(), "config": {"a": {"content": "nothing secret"}}}}
    assert run("deploy", fleet.inventory(crossfleet_apps=apps), *WITH_THE_PASSWORD).returncode == 0
    assert leaks(fleet[0].home) == set()


def test_doctor_shows_no_secret(fleet):
    inventory = fleet.inventory(crossfleet_health_check=["curl", f"{{{{ lookup('file', '{Path.cwd()}/hook.key') }}}}"])
    done = playbooks.run("doctor", inventory, *WITH_THE_PASSWORD, cwd=Path.cwd())
    assert ("crossfleet_health_check" in done.stdout, leaks("out", done.stdout)) == (True, set())


@pytest.mark.parametrize("variable", ["crossfleet_keep_releases", "crossfleet_merge_from"])
def test_the_check_of_the_inventory_shows_no_secret(fleet, variable):
    """The first is refused with its value, and the second is taken over for the whole run."""
    inventory = fleet.inventory(**{variable: f"http://user:{{{{ lookup('file', '{Path.cwd()}/hook.key') }}}}@x"})
    done = play("status", inventory, "-v", *WITH_THE_PASSWORD, cwd=Path.cwd())
    assert (variable in done.stdout, leaks("out", done.stdout)) == (True, set())


def test_a_killed_run_leaves_no_secret_in_the_clear(fleet):
    wait = Check("wait", 'touch "$HOME/waiting"; sleep 60')
    make_distribution("out", "say", {}, [Check("show", SHOW), wait])
    command = playbooks.command("deploy", with_config(fleet), *WITH_THE_PASSWORD, crossfleet_stacks="say")
    environment = playbooks.environment(ANSIBLE_LOCAL_TEMP=str(Path("scratch").resolve()))
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as controller:
        while not (fleet[0].home / "waiting").exists():
            assert controller.poll() is None
            time.sleep(0.1)
        playbooks.kill(controller)
    assert list(Path("scratch").glob("*/crossfleet/*")), "the run has left its files"
    assert leaks("scratch") | leaks("out") == set()


def test_checks_and_arguments_reach_the_board_and_not_the_distribution(fleet, tmp_path_factory):
    Path("say").mkdir()
    Path("say/say").write_text('#!/bin/sh\necho "$@"\n')
    Path("say/say").chmod(0o755)
    check = {"run": 'echo {{ token | quote }} >"$HOME/said"; cat >>"$HOME/said"', "stdin": "{{ token }}"}
    app = {"path": Path("say").resolve(), "build": "none", "checks": [check], "service": {"arguments": ["{{ token }}"]}}
    cache = warm_builder(tmp_path_factory).copy(Path("builder").resolve()).cache
    inventory = fleet.inventory(crossfleet_apps={"say": app}, crossfleet_cache_dir=cache)
    built = run("build", inventory, *WITH_THE_PASSWORD)
    assert (built.returncode, leaks("out", built.stdout)) == (0, set())

    Path("own.yml").write_text("- {hosts: boards, gather_facts: false, roles: [crossfleet.arm.device]}")
    undefined = run(Path("own.yml"), fleet.inventory(), *WITH_THE_PASSWORD)
    assert (undefined.returncode, "this play does not define it" in undefined.stdout) == (2, True)

    make_distribution("out", "say")  # a sandbox runs no Arm program, and has no systemd
    inventory = fleet.inventory(crossfleet_apps={"say": app | {"service": False}})
    done = run("deploy", inventory, "-vvv", *WITH_THE_PASSWORD)
    assert (done.returncode, leaks("out", done.stdout)) == (0, set())
    assert (fleet[0].home / "said").read_text() == f"{TOKEN}\n{TOKEN}"


@pytest.mark.parametrize("playbook", ["site", "role"])
def test_an_option_from_a_vault_is_refused(fleet, playbook):
    apps = {"say": {"path": Path.cwd(), "options": {"KEY": "{{ token | b64encode }}"}}}
    role = {"role": "crossfleet.arm.app", "app_projects": apps}
    Path("own.yml").write_text(json.dumps([{"hosts": "boards", "gather_facts": False, "roles": [role]}], default=str))
    if playbook == "site":
        done = run("site", fleet.inventory(crossfleet_apps=apps), *WITH_THE_PASSWORD)
    else:
        done = run(Path("own.yml"), fleet.inventory(), *WITH_THE_PASSWORD)
    assert (done.returncode, "options.KEY comes from a vault" in done.stdout) == (2, True)


@pytest.mark.parametrize("dry", [[], ["--check"]], ids=["real", "dry"])
def test_a_diff_shows_what_changes_and_neither_the_old_secret_nor_the_new(fleet, dry):
    make_distribution("out", "say", {"data": "1"})
    assert run("deploy", with_config(fleet), *WITH_THE_PASSWORD).returncode == 0
    make_distribution("out", "say", {"data": "22"})
    encrypt(Path("vault.yml"), json.dumps({"token": "Next-token-Qq8"}))
    Path("plain.j2").write_text(f"{TEMPLATE}fps=30\n")
    done = run("deploy", with_config(fleet), "--diff", "-vvvv", *dry, *WITH_THE_PASSWORD)
    assert (done.returncode, leaks("out", done.stdout), "Next-token" in done.stdout) == (0, set(), False)
    for line in ("+fps=30", " other=[secret]", "board0: say: config/plain: a secret in it changes.", "+data (file, 2 "):
        assert f"\n{line}" in done.stdout
