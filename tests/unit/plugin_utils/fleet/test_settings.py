"""An app's unit, environment and config, which lie beside its release."""

import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.board_apps import render_apps
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import DeclaredApp
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.settings import make_settings
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Check
from hypothesis import given
from hypothesis import strategies as st

UNIT = "crossfleet-demo.service"


def settings(**app):
    apps = {"demo": {"path": ".", **app}, "broker": {"path": "."}}
    return render_apps(apps, ["demo"], None, {})["demo"].settings


def configure(bench, **files):
    bench.apps["demo"] = DeclaredApp(make_settings("demo", None, files))


def config(bench):
    return {path.name: path.read_text() for path in (bench.stack / "config").iterdir()}


def test_systemd_reads_the_unit_as_it_was_meant(tmp_path):
    service = {
        "arguments": ['50% of "$HOME"\\', ";"],
        "after": "broker, network",
        "settings": {"MemoryMax": "64M", "StartLimitBurst": 9, "Nice": [3]},
    }
    (tmp_path / UNIT).write_text(settings(service=service).files[UNIT])
    program = tmp_path / "crossfleet/demo/current/bin/demo"
    program.parent.mkdir(parents=True)
    program.touch(0o755)

    env = {"HOME": tmp_path, "XDG_RUNTIME_DIR": tmp_path, "PATH": "/usr/bin:/bin"}
    verify = ["systemd-analyze", "--user", "verify", tmp_path / UNIT]
    done = subprocess.run(verify, env=env, capture_output=True, text=True)
    assert (done.returncode, UNIT in done.stderr) == (0, False), done.stderr
    dump = subprocess.run(verify, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True).stdout
    assert r'/bin/demo "50% of \"\$\$HOME\"\\" ";"' in dump
    for line in ("After: crossfleet-broker.service", "After: network-online.target", "MemoryMax: 67108864", "Nice: 3"):
        assert line in dump


def test_a_service_may_be_typed_loosely():
    clean = {"watch": 5, "environment": {"A": "1", "B": "true"}, "after": ["ssh.service"]}
    loose = {"watch": " 5", "environment": ["B=true", " A=1"], "after": " ssh,"}
    assert settings(service=loose) == settings(service=clean)
    assert settings(service=False) is None


@pytest.mark.parametrize(
    ("app", "message"),
    [
        ({"service": {"watch": 4000}}, "watch"),
        ({"service": {"environment": {"A B": 1}}}, "letters, digits"),
        ({"service": {"environment": {"A": ["s3cret"]}}}, "text or a number"),
        ({"service": {"settings": {"ExecStart": "sh"}}}, "service.arguments"),
        ({"service": {"settings": {"Nice": "1\nExecStart=s3cret"}}}, "one line"),
        ({"config": {"../up": {"content": "s3cret"}}}, "plain path"),
        ({"config": {"a": "x=1", "a/b": "x=1"}}, "both a file and a folder"),
        ({"config": {"token": "s3cret"}}, "there is no template"),
    ],
)
def test_bad_settings_are_refused_without_showing_a_value(app, message):
    with pytest.raises(CrossfleetError, match=message) as caught:
        settings(**app)
    assert "s3cret" not in str(caught.value)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text("\"'\\$`\n a"))
def test_a_shell_reads_any_variable_as_it_was_given(value):
    text = settings(service={"environment": {"A": value}}).files["environment"]
    assert subprocess.check_output(["sh"], input=f'{text}printf %s "$A"'.encode()).decode() == value


def test_a_change_of_config_sends_no_release_and_can_be_rolled_back(bench):
    configure(bench, a="1", b="1")
    release = bench.release("1")
    configure(bench, a="2")
    assert (bench.deploy().stacks["demo"].bytes_sent, config(bench)) == (0, {"a": "2"})
    assert (bench.stack / "config/a").stat().st_mode & 0o777 == 0o600
    assert (bench.rollback().status, bench.live, config(bench)) == ("passed", release, {"a": "1", "b": "1"})


def test_checks_and_hooks_see_the_new_config(bench):
    bench.build({}, [Check("config", 'grep -v refused "$CROSSFLEET_CONFIG/a"')])
    health = 'grep -v unhealthy "$CROSSFLEET_CONFIG/a"'
    for text, status in [("good", "passed"), ("refused", "failed"), ("unhealthy", "rolled_back")]:
        configure(bench, a=text)
        assert (bench.deploy(health_check=health).status, config(bench)) == (status, {"a": "good"})


@pytest.mark.parametrize("damage", ["echo >a", "rm a", "touch b", "chmod 644 a", "rm a; mkdir a; touch a/b"])
def test_config_that_has_drifted_is_noticed_and_restored(bench, damage):
    configure(bench, a="1")
    bench.release("1")
    subprocess.run(damage, shell=True, cwd=bench.stack / "config", check=True)
    assert "have drifted" in bench.status().reason
    assert (bench.deploy().status, config(bench), bench.status().status) == ("passed", {"a": "1"}, "passed")


def test_changes_of_config_push_out_no_release(bench):
    old = bench.release("1", keep=2)
    for text in "abcd":
        configure(bench, a=text)
        new = bench.release("2", keep=2)
    assert bench.releases == {old, new}
    assert len(list((bench.stack / "settings").iterdir())) == 2


def test_a_service_is_refused_by_a_board_without_systemd(bench):
    old = bench.release("1")
    bench.env["XDG_RUNTIME_DIR"] = str(bench.home)
    bench.apps["demo"] = DeclaredApp(settings(service=True))
    bench.build({"version": "2"})
    result = bench.deploy()
    assert (result.status, bench.live) == ("failed", old)
    assert "runs no systemd" in result.stacks["demo"].checks["service"].log


def test_checks_travel_with_the_settings_and_any_controller_verifies_with_them(bench):
    check = {"name": "says", "run": 'cat; cat "$HOME/word"; echo s3cret', "stdin": "s3cret ", "expect": "s3cret one"}
    (bench.home / "word").write_text("one")
    bench.apps["demo"] = DeclaredApp(settings(checks=[check]))
    for tool in ("sh", "timeout", "setsid"):
        bench.add_tool(tool, f'echo "$@" >>"$HOME/command lines"; exec /usr/bin/{tool} "$@"')
    release = bench.release("1", health_check=": s3cret")
    assert bench.deploy().stacks["demo"].checks["says"].cached

    bench.apps["demo"] = DeclaredApp(settings(checks=[check | {"run": "true"}]))
    changed = bench.deploy()
    assert (changed.status, changed.stacks["demo"].bytes_sent, bench.live) == ("failed", 0, release)

    bench.apps.clear()
    assert bench.verify().stacks["demo"].checks["says"].verdict == "passed"
    (bench.home / "word").write_text("two")
    assert "says failed" in bench.verify().reason
    lines = (bench.home / "command lines").read_text()
    assert ("says" in lines, "health_check" in lines, "s3cret" in lines) == (True, True, False)


def test_a_check_of_the_settings_takes_the_place_of_an_old_manifests(bench):
    bench.apps["demo"] = DeclaredApp(settings(checks=[{"name": "own", "run": "false"}]))
    bench.build({}, [Check("own", "true"), Check("other", "true")])
    checks = bench.deploy().stacks["demo"].checks
    assert {name: check.verdict for name, check in checks.items()} == {"own": "failed", "other": "passed"}


def test_each_command_of_the_unit_starts_with_a_path_as_systemd_before_233_requires():
    lines = settings(service={"after": "network"}).files[UNIT].splitlines()
    commands = [line.partition("=")[2].lstrip("-") for line in lines if line.startswith("Exec")]
    assert [command[0] for command in commands] == 4 * ["/"]


def test_the_probe_asks_after_what_a_services_settings_need():
    service = {"after": "broker, ntp", "settings": {"MemoryHigh": "1M", "CPUQuota": "5%", "MemoryAccounting": "no"}}
    apps = {"demo": {"path": ".", "service": service}, "broker": {"path": "."}}
    assert render_apps(apps, ["demo"], None, {})["demo"].access == [
        "controller:memory",
        "controller:cpu",
        "unit:ntp.service",
    ]
