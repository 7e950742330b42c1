"""What projects for the Pi take for granted on a board."""

import re
import shutil
from pathlib import Path

import pytest
import yaml
from support.apps import PRINT, write

testinfra_hosts = ["ansible://pi3", "ansible://pi4"]

PROJECTS = Path(__file__).parents[1] / "projects"
METER = "crossfleet/meter/current/bin/meter"


@pytest.fixture
def deploy(scenario, tmp_path):
    """Deploy a project of its own, to one board."""

    def run(board, files, variables=None, **settings):
        write(tmp_path / "project", files)
        apps = {"crossfleet_apps": {"mine": {"path": tmp_path / "project", **settings}}, "crossfleet_stacks": "mine"}
        return scenario.site(tmp_path / "out", f"--limit={board}", **apps, **(variables or {}))[board]

    return run


def test_every_check_has_passed(scenario):
    stacks = [stack for board in scenario.report().values() for stack in board["stacks"].values()]
    assert [check["verdict"] for stack in stacks for check in stack["checks"].values()] == 19 * ["passed"]


def test_the_board_names_its_model_as_a_pi_does(host):
    assert re.search(r"(?m)^Model\t\t: Raspberry Pi [34] Model B", host.check_output("cat /proc/cpuinfo"))


def test_state_is_not_the_checks_and_outlives_a_release_and_is_no_drift(scenario, host):
    only = (f"--limit={host.backend.get_hostname()}", "-e", "crossfleet_stacks=meter")
    assert host.check_output(f"{METER} && crossfleet/meter/current/bin/note-down first") == "run 1 in watts\nfirst"
    assert scenario.play("site", *only, unit="joules").returncode == 0
    # The seed that the app has changed stays, and the other is the new release's.
    assert (
        host.check_output(f"{METER} && crossfleet/meter/current/bin/note-down next") == "run 2 in joules\nfirst\nnext"
    )
    assert scenario.play("status", *only).returncode == 0
    assert host.check_output("cat crossfleet/meter/data/var/lib/meter/count") == "2"
    assert (
        host.check_output("crossfleet/diary/current/bin/diary; ls crossfleet/diary/data/var/diary")
        == "1 entries\nentries"
    )


@pytest.mark.parametrize("start", ["env -i", "env -i HOME=/root", "env CROSSFLEET_APP=diary CROSSFLEET_CONFIG=/tmp"])
def test_the_launcher_finds_its_config_whoever_starts_it(host, start):
    assert host.check_output(f"{start} {METER} room") == "cellar"


def test_make_is_judged_by_the_board(scenario, host):
    board = host.backend.get_hostname()
    host.run_expect([0], "touch fail")
    done = scenario.play("verify", f"--limit={board}", crossfleet_stacks="meter")
    host.run_expect([0], "rm fail")
    checks = scenario.report()[board]["stacks"]["meter"]["checks"]
    assert {name for name, check in checks.items() if check["verdict"] != "passed"} == {"make"}, done.stdout


def test_make_takes_along_only_the_sources_that_a_test_reads(scenario, tmp_path):
    shutil.unpack_archive(next(scenario.output.glob("dist/diary-armhf*tests*")), tmp_path, "gztar")
    sizes = {path.name: bool(path.stat().st_size) for path in tmp_path.glob("tests/**/diary/*.c")}
    assert sizes == {"lines.c": True, "diary.c": False, "counts.c": False}


def test_a_release_whose_build_has_asked_for_the_model_is_refused_by_another_family(deploy):
    rules = "CFLAGS = -DPI=$(shell grep -c BCM2 /proc/cpuinfo)\nmine:\n"
    files = {"Makefile": rules, "mine.c": PRINT.format('PI ? "a Pi" : "another"')}
    refused = deploy("tk1", files)
    assert (refused["status"], refused["reason"].endswith("imitate_board: tk1")) == ("refused", True), refused
    assert deploy("tk1", files, imitate_board="tk1", checks={"run": "mine", "expect": "another"})["status"] == "passed"


def test_a_library_for_the_boards_interpreter_is_refused_with_the_lines_that_make_it_pass(deploy):
    rules = """PREFIX = /usr/local
libdelay.so: delay.c
\t$(CC) -shared -fPIC -pthread -o $@ $<
libsensor.so: sensor.c libdelay.so
\t$(CC) -shared -fPIC -o $@ $< -L. -ldelay
install: libsensor.so
\tinstall *.so $(PREFIX)/lib
\tinstall mine $(PREFIX)/bin
"""
    files = {
        "Makefile": rules,
        "delay.c": "#include <pthread.h>\nint delay(pthread_t other) { return pthread_join(other, 0); }\n",
        "sensor.c": "#include <stdio.h>\nint delay();\nvoid *used = delay;\n"
        '[[gnu::constructor]] void start() { puts("loaded"); }\n',
        "mine": "#!/bin/sh\nLD_PRELOAD=libsensor.so exec cat /dev/null\n",
    }
    check = {"run": "mine", "expect": "loaded"}
    assert deploy("pi4", files, checks=check)["status"] == "passed"
    refused = deploy("pi3", files, checks=check)
    assert (refused["status"], "GLIBC_2.34" in refused["reason"]) == ("refused", True), refused
    lines = re.search(r"add (crossfleet_targets: .*?) for all.*(crossfleet_target: \w+)", refused["reason"])
    assert deploy("pi3", files, yaml.safe_load("\n".join(lines.groups())), checks=check)["status"] == "passed"


def test_scripts_that_were_saved_on_windows_run(deploy):
    files = {
        "mine": '\ufeff#!/bin/sh\r\n. "$CROSSFLEET_RELEASE/bin/words.sh"\r\necho "[$word]"\r\n',
        "words.sh": "word=saved\r\n",
    }
    assert deploy("pi3", files, build="none", checks={"run": "mine", "expect": "[saved]"})["status"] == "passed"


def test_openssl_finds_the_certificates_of_the_package_on_a_board_that_has_none(deploy):
    source = """#include <openssl/x509.h>
        int main(void) {
            X509_STORE *store = X509_STORE_new();
            X509_STORE_set_default_paths(store);
            int count = sk_X509_OBJECT_num(X509_STORE_get0_objects(store));
            return count < 100 || !fopen("/etc/ssl/certs/ca-certificates.crt", "r");
        }"""
    files = {"Makefile": "LDLIBS = -lcrypto\nmine:\n", "mine.c": source}
    assert deploy("pi3", files, packages="libssl-dev ca-certificates", checks="mine")["status"] == "passed"


def test_a_project_that_installs_all_over_its_pi_works_and_keeps_its_state(scenario, host, tmp_path):
    """pi3 has an old copy of its folder, from an install by hand."""
    board = host.backend.get_hostname()
    host.run_expect([0], "mkdir -p habits && printf '#!/bin/sh\\necho old\\n' >habits/step && chmod +x habits/step")
    checks = [
        {"run": "habits", "expect": "saved 1 sounds 1 new beep"},
        {"run": "report", "expect": "kitchen /var/www/html nas:/home/pi/habits/logs welcome new."},
        {"run": "pins", "expect": "40 pins"},
    ]
    app = {"path": PROJECTS / "habits", "programs": ["habits", "report", "pins"], "checks": checks}
    variables = {"crossfleet_apps": {"habits": app}, "crossfleet_stacks": "habits"}
    found = scenario.site(tmp_path / "out", f"--limit={board}", **variables)[board]
    assert found["status"] == "passed", found
    host.run_expect([0], "crossfleet/habits/current/bin/habits")
    kept = "cd crossfleet/habits/data && cat share/habits/var/count && ls home/pi/habits/logs"
    assert host.check_output(kept) == "1\ntoday"
