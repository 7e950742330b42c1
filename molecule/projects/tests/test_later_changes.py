"""What happens to an app later: edits, crashes and drift, and a builder that cannot imitate a board."""

import shutil
import subprocess
from pathlib import Path

import pytest

testinfra_hosts = ["ansible://pi3"]

PROJECTS = Path(__file__).parents[1] / "projects"


@pytest.fixture
def deploy(scenario, tmp_path):
    return lambda **apps: scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_apps=apps)["pi3"]


def test_a_crash_has_its_files_and_lines_in_the_report(deploy):
    board = deploy(
        broken={"path": PROJECTS / "tested", "options": {"BROKEN": True}, "checks": ["tested crash", "ctest"]}
    )
    checks = board["stacks"]["broken"]["checks"]
    assert "The crash was in look_at (main.c:12)" in board["reason"]
    assert "SIGSEGV:\n  at look_at (main.c:12)\n  at main (main.c:17)" in checks["check_1"]["log"]
    failures = {test["name"]: test["message"] for test in checks["ctest"]["failures"]}
    assert failures.keys() == {"crashes", "fails"}
    assert "at look_at (main.c:12)" in failures["crashes"]
    assert not board["stacks"]["broken"]["live"]


def test_a_relocated_release_has_not_drifted_until_it_is_changed(scenario, host):
    def drift(playbook):
        scenario.play(playbook, "--limit=pi3", crossfleet_stacks="configured")
        return scenario.report()["pi3"]["stacks"]["configured"]["drift"]

    assert drift("status") == []
    host.run_expect([0], "echo >>crossfleet/configured/current/libexec/configured")
    assert drift("deploy") == ["libexec/configured"]
    assert drift("verify") == []
    assert host.check_output("crossfleet/configured/current/bin/configured").endswith("installed, installed")


def test_an_input_beside_the_project_or_a_commit_makes_it_build_again(deploy, host, tmp_path):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], cwd=top, check=True)

    def said():
        assert deploy(reader={"path": top / "app", "inputs": "../common.h"})["status"] == "passed"
        return host.check_output("crossfleet/reader/current/bin/reader")

    top = tmp_path / "work"
    (top / "app").mkdir(parents=True)
    (top / "common.h").write_text('#define WORD "old"\n')
    (top / "app/reader.c").write_text('#include <stdio.h>\n#include "../common.h"\nint main() { puts(WORD TAG); }')
    (top / "app/Makefile").write_text("CFLAGS = -DTAG='\" $(shell git describe --tags --dirty)\"'\nreader:\n")
    for words in (["init", "-q"], ["add", "app"], ["commit", "-qm."], ["tag", "v1"]):
        git(*words)
    assert said() == "old v1"
    (top / "common.h").write_text('#define WORD "new"\n')
    assert said() == "new v1"
    git("commit", "--allow-empty", "-qm.")
    git("tag", "v2")
    assert said() == "new v2"


def test_ready_programs_and_odd_files_arrive_as_they_are(deploy, host, tmp_path):
    project = tmp_path / "ready"
    (project / "things/env/bin").mkdir(parents=True)
    (project / "things/env/pyvenv.cfg").touch()
    (project / "things/env/bin/python3").symlink_to("/usr/bin/python3")
    (project / "things/socket").symlink_to("/run/not/there")
    (project / "things/token").touch(0o600)
    (project / "ready").write_text('#!/bin/sh\nexec "$CROSSFLEET_RELEASE/bin/answer"\n')
    compile_ = ["arm-linux-gnueabihf-gcc", "-no-pie", "-xc", "-", "-o", project / "answer"]
    subprocess.run(compile_, input=b'int puts(const char *); int main() { puts("42"); }', check=True)
    app = {"path": project, "build": "none", "files": "things", "checks": {"run": "ready", "expect": "42"}}

    assert deploy(ready=app | {"exclude": "things"})["status"] == "passed"
    listed = host.check_output("cd crossfleet/ready/current/files/things && find ! -type d -printf '%P %m %l\\n'")
    assert sorted(map(str.strip, listed.splitlines())) == [
        *("env/bin/python3 777 /usr/bin/python3", "env/pyvenv.cfg 644", "socket 777 /run/not/there", "token 600")
    ]


def test_a_plain_cross_build_serves_a_project_that_does_not_ask_the_machine(deploy, tmp_path):
    project = shutil.copytree(PROJECTS / "installed_packages", tmp_path / "project")
    (project / "CMakeLists.txt").write_text((project / "CMakeLists.txt").read_text().replace("${pcre}", "pcre2-8"))
    packages = ["libbsd-dev", "libblas-dev", "libmagic-dev", "libpcre2-dev"]
    apps = {
        "plain_cmake": {"path": project, "packages": packages, "checks": {"run": "plain_cmake", "expect": "image/gif"}},
        "plain_make": {"path": PROJECTS / "own_flags", "packages": "zlib1g-dev", "suite": "bullseye"},
        "plain_meson": {"path": PROJECTS / "layered", "checks": "meson"},
    }
    apps["plain_make"]["checks"] = {"run": "plain_make", "expect": "Arm, off_t 8, zlib 1.2.11 and 1.2.11"}
    board = deploy(**{name: app | {"imitate_board": False} for name, app in apps.items()})
    assert (board["status"], board["reason"]) == ("passed", "")


def test_a_project_with_a_manual_an_x86_flag_and_a_configure_that_takes_no_prefix(deploy, tmp_path):
    style = "http://docbook.sourceforge.net/release/xsl/current/html/docbook.xsl"
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual/manual.c").write_text("int main() { return 0; }")
    (tmp_path / "manual/page.xml").write_text("<para>Hello</para>")
    rules = f"CFLAGS = -m64\nall: manual\n\txsltproc --nonet {style} page.xml | grep Hello\n"
    (tmp_path / "manual/Makefile.in").write_text(rules)
    configure = '[ $# = 0 ] || { echo "unknown option $1"; exit 1; }\ncp Makefile.in Makefile\n'
    (tmp_path / "manual/configure").write_text(configure)
    packages = "xsltproc docbook-xsl iproute2"  # the last has a plugin whose library it only suggests
    assert deploy(manual={"path": tmp_path / "manual", "packages": packages})["status"] == "passed"


def test_an_abort_has_its_line_on_a_32_bit_board(deploy, tmp_path):
    (tmp_path / "ends").mkdir()
    (tmp_path / "ends/Makefile").write_text("ends:\n")
    lines = ["#include <cassert>", "int main(int count, char **) {", "assert(count == 1);", "throw 1; }"]
    (tmp_path / "ends/ends.cpp").write_text("\n".join(lines))
    checks = deploy(ends={"path": tmp_path / "ends", "checks": ["ends a", "ends"]})["stacks"]["ends"]["checks"]
    assert "at main (ends.cpp:3)" in checks["check_1"]["log"]
    assert "at main (ends.cpp:4)" in checks["check_2"]["log"]
