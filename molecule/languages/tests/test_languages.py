"""What a user of Python, Rust or Go sees after a deploy, after an edit, and after a failure."""

import json
import shutil
from pathlib import Path

import pytest
from support import playbooks

PROJECTS = Path(__file__).parents[1] / "projects"


def package_urls(scenario, name):
    bill = json.loads(next(scenario.output.glob(f"dist/{name}.cdx.json")).read_text())
    return [component.get("purl", "").partition("@")[0] for component in bill["components"]]


def edited(project, folder, name, old, new):
    copy = shutil.copytree(project, folder / "project")
    assert old in (copy / name).read_text()
    (copy / name).write_text((copy / name).read_text().replace(old, new))
    return copy


def test_every_check_has_passed(scenario):
    stacks = [stack for board in scenario.report().values() for stack in board["stacks"].values()]
    assert [check["verdict"] for stack in stacks for check in stack["checks"].values()] == 37 * ["passed"]


def test_the_bills_of_materials_name_what_is_shipped_and_no_tool(scenario):
    assert {"pkg:deb/debian/python3-numpy", "pkg:pypi/paho-mqtt"} <= set(package_urls(scenario, "station-armhf"))
    assert {"pkg:pypi/numpy", "pkg:deb/debian/libpython3.11-stdlib"} <= set(package_urls(scenario, "station-arm64"))
    assert not {"pkg:pypi/pytest", "pkg:deb/debian/python3-pip"} & set(package_urls(scenario, "station-arm64"))
    assert {"pkg:cargo/libz-sys", "pkg:generic/rust"} <= set(package_urls(scenario, "squeeze-armhf"))
    assert "pkg:golang/stdlib" in package_urls(scenario, "checksum-armhf")


def test_an_edit_builds_and_sends_no_dependency_and_a_failed_test_has_its_traceback(scenario, tmp_path):
    project = edited(PROJECTS / "station", tmp_path, "readings.py", "np.mean(values)", "np.mean(values) + 0")
    only = ("--limit=pi3", "-e", "crossfleet_stacks=station")
    done = scenario.play("site", *only, station=project, crossfleet_run_checks=False)
    assert (done.returncode, "+python for" in done.stdout) == (0, False), done.stdout
    assert scenario.report()["pi3"]["stacks"]["station"]["bytes_sent"] < 20_000

    (project / "readings.py").write_text("def mean(values):\n    return 1 / (len(values) - 2)\n")
    assert scenario.play("site", *only, station=project).returncode
    failures = scenario.report()["pi3"]["stacks"]["station"]["checks"]["pytest"]["failures"]
    [message] = [each["message"] for each in failures if "ZeroDivisionError" in each["message"]]
    assert "readings.py:2" in message


@pytest.mark.parametrize(
    ("example", "name", "old", "new", "settings", "place"),
    [
        ("rust_squeeze", "src/main.rs", "< 30", "< 3", ("librust-libz-sys+default-dev", "cargo"), "src/main.rs:18"),
        ("go_checksum", "main.go", "CBytes(data)", "CBytes(data[99:])", ("zlib1g-dev", "go"), "main.go:16"),
    ],
)
def test_a_panic_shows_its_file_and_line(scenario, tmp_path, example, name, old, new, settings, place):
    project = edited(playbooks.ROOT / "examples" / example, tmp_path, name, old, new)
    app = {"path": project, "packages": settings[0], "checks": settings[1]}
    variables = {"crossfleet_apps": {"broken": app}, "crossfleet_stacks": "broken"}
    board = scenario.site(tmp_path / "out", "--limit=pi4", **variables)["pi4"]
    assert place in json.dumps(board["stacks"]["broken"]["checks"][settings[1]]["failures"])
    assert not board["stacks"]["broken"]["live"]
