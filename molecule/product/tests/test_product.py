"""The guide's steps, in its order. Each test goes on from the one before."""

import subprocess

from support import playbooks

RULE = "/etc/udev/rules.d/90-sensor.rules"
CONFIG = "/boot/firmware/config.txt"
SEEN = {}


def test_without_root_the_board_is_refused_with_what_an_administrator_must_do(station):
    SEEN["files"] = station.files()
    reason = station.play("site", "refused")["reason"]
    assert (f"write {RULE}" in reason, "install i2c-tools" in reason, "-K" in reason) == (True, True, True)
    assert "password" in station.play("deploy", "refused", ansible_become_password="wrong")["reason"]
    assert (station.files(), station.run("ls")) == (SEEN["files"], "")

    station.play("deploy", "passed", "--check", "--diff")
    for line in ("-# the rule of an administrator", '+KERNEL=="hw_random"', "+dtparam=i2c_arm=on", "+installed"):
        assert line in station.said


def test_with_root_it_goes_live_and_says_that_it_needs_a_boot(station):
    assert station.play("deploy", root=True)["needs_boot"]
    SEEN["first"] = station.live()
    assert "config.txt" in station.said
    assert station.run("crossfleet/uplink/current/bin/uplink --once")
    assert station.run("ps -o user= -C sensor; grep CapEff /proc/$(pgrep -x sensor)/status").split() == [
        *("pi", "CapEff:", "0000000000000400")
    ]
    assert station.run("cd crossfleet/model/current && find .") == ".\n./calibration.txt"
    assert station.run(f"cat {CONFIG}.before-crossfleet") == "dtparam=audio=on\n[pi5]\narm_boost=1"


def test_reboot_waits_for_the_services(station):
    boot = station.run("cat /proc/sys/kernel/random/boot_id")
    report = station.play("reboot", root=True)
    assert (report["needs_boot"], report["stacks"]["sensor"]["service"]) == (False, "running")
    assert station.run("cat /proc/sys/kernel/random/boot_id") != boot
    assert "i2c" in station.run("id -Gn").split()


def test_an_upgrade_needs_no_root_and_runs_no_old_service_beside_a_new_one(station):
    station.edit("sensor/sensor.cpp", " degrees\\n", " degrees Celsius\\n")
    station.edit("uplink/uplink.py", "sleep(60)", "sleep(59)")
    cursor = station.run("journalctl --show-cursor -n 0 -q").removeprefix("-- cursor: ")
    station.play("site")
    events = station.run(
        f"journalctl --after-cursor='{cursor}' -o cat | grep -oE '^(Started|Stopped) The'"
    ).splitlines()
    assert events == ["Stopped The"] * 4 + ["Started The"] * 4  # the sensor has a unit of the system too
    SEEN["second"] = station.live()
    assert [name for name, release in SEEN["first"].items() if release == SEEN["second"][name]] == ["model"]


def test_a_failed_run_of_the_timer_shows_in_status_until_one_succeeds(station):
    run = "systemctl --user start crossfleet-uplink.nightly; while systemctl --user is-active crossfleet-uplink.nightly"
    wait = " | grep -qE '^(de)?activ'; do sleep 1; done"
    station.run(f"echo warm >>crossfleet/uplink/data/readings; {run}{wait}")
    report = station.play("status", "failed")
    assert "nightly of uplink ended with exit code 1 in its last run" in report["reason"]
    station.play("logs", crossfleet_service="nightly")
    assert "ValueError" in station.said
    station.run(f"sed -i /warm/d crossfleet/uplink/data/readings; {run}{wait}")
    assert station.live() == SEEN["second"]


def test_a_worse_model_is_stopped_by_its_users_check_or_else_taken_back(station):
    station.edit("model/calibration.txt", "0.5 -20", "0.5 0")
    assert "sensor" in station.play("site", "failed")["reason"]
    station.edit("model/calibration.txt", "0.5 0", "10000 -999970")  # which is right for that one reading alone
    station.play("site", "rolled_back")
    assert station.live() == SEEN["second"]


def test_a_power_cut_in_a_switch_takes_all_back(station):
    station.edit("model/calibration.txt", "10000 -999970", "0.4 -10")
    variables = station.variables | {"crossfleet_health_check": "touch /tmp/switched; sleep 300"}
    command = playbooks.command("site", station.scenario.inventory, **variables)
    with subprocess.Popen(command, cwd=station.scenario.work, env=playbooks.environment(), stdin=subprocess.DEVNULL):
        station.run("timeout 600 sh -c 'until [ -e /tmp/switched ]; do sleep 2; done'")
        station.play("lab_power_cut")
    station.play("lab_up")
    assert station.live() == SEEN["second"]
    assert "rolled back by itself" in station.said


def test_drift_is_found_and_mended_and_the_edit_is_kept(station):
    station.as_root(f"echo '# an edit' >>{RULE}")
    assert RULE in station.play("status", "failed")["reason"]
    station.edit("model/calibration.txt", "0.4 -10", "0.5 -20")
    report = station.play("site", root=True)
    assert "had been edited" in " ".join(report["notes"])
    assert "an edit" in station.as_root("cd /var/lib/crossfleet/pi/sensor; cat rescued/*; rm -r rescued")
    assert station.live() == SEEN["second"]


def test_a_failed_deploy_and_a_rollback_put_the_boards_settings_back(station):
    rule = station.run(f"cat {RULE}")
    sensor = station.apps["sensor"]
    sensor["system"]["files"][RULE]["content"] += "# the second"
    capabilities = sensor["service"].pop("capabilities")
    report = station.play("deploy", "rolled_back", root=True)
    assert "port: Permission denied" in report["log"]
    sensor["service"]["capabilities"] = capabilities
    assert (station.run(f"cat {RULE}"), station.live()) == (rule, SEEN["second"])

    station.play("deploy", root=True)
    assert "the second" in station.run(f"cat {RULE}")
    station.play("rollback", root=True)
    assert (station.run(f"cat {RULE}"), station.live()) == (rule, SEEN["second"])
    station.play("rollback")
    assert station.live() == SEEN["first"]


def test_remove_leaves_the_files_as_they_were(station):
    assert "sensor uses model" in station.play("remove", "refused", root=True, crossfleet_remove="model")["reason"]
    report = station.play("remove", root=True, crossfleet_remove=list(station.apps), crossfleet_remove_data=True)
    assert (report["needs_boot"], station.files()) == (True, SEEN["files"])
    assert (
        station.run("pgrep -x sensor; ls /dev/sensor; systemctl --user list-timers --no-legend; dpkg-query -W")
        == "i2c-tools\t1"
    )
    assert "No release" in station.play("status", "failed")["reason"]
