"""An app on the board's own Python, with Debian 13's libcamera."""

import json

import pytest
import yaml
from support import lab, playbooks
from support.apps import write

pytestmark = pytest.mark.long

MAIN = """import libcamera, numpy, paho.mqtt
print(len(libcamera.CameraManager.singleton().cameras), numpy.__file__, paho.mqtt.__file__.split("/releases/")[0])
"""


@pytest.fixture
def site(tmp_path):
    inventory = tmp_path / "hosts.yml"
    variables = {"crossfleet_cache_dir": lab.make_cache(tmp_path / "cache"), "crossfleet_lab_suite": "trixie"}
    lab.write_inventory(inventory, ["pi5"], **variables)
    written = json.loads(inventory.read_text())
    written["emulated"]["hosts"]["pi5"]["crossfleet_lab_suite"] = "trixie"
    inventory.write_text(json.dumps(written))
    texts = (path.read_text() for path in (playbooks.ROOT / "roles/lab/vars/main").glob("*.yml"))
    [usual] = [yaml.safe_load(text)["__lab_board_packages"] for text in texts if "\n__lab_board_packages:" in text]
    system = {"__lab_board_packages": [*usual, "python3-libcamera", "python3-numpy", "python3-six"]}

    def run(files, **settings):
        write(tmp_path / "project", files)
        app = {"path": tmp_path / "project", "board_python": True, **settings}
        done = playbooks.run("site", inventory, cwd=tmp_path, crossfleet_apps={"mine": app}, **system)
        report = json.loads((tmp_path / "out/report.json").read_text())
        assert not report["problems"], done.stdout
        return report["boards"]["pi5"]

    yield run
    playbooks.run("lab_down", inventory, cwd=tmp_path)


def test_it_uses_the_systems_packages_and_a_board_that_lacks_one_is_refused(site):
    # The lab runs no install script, which would have linked these where the loader finds them.
    run = "LD_LIBRARY_PATH=/usr/lib/aarch64-linux-gnu/blas:/usr/lib/aarch64-linux-gnu/lapack mine"
    check = {"run": run, "expect": "0 /usr/lib/python3/dist-packages/numpy/__init__.py /home/pi/crossfleet/mine"}
    board = site({"requirements.txt": "numpy\npaho-mqtt\n", "main.py": MAIN}, checks=check)
    assert board["status"] == "passed", board

    board = site(
        {"requirements.txt": "numpy\npaho-mqtt\nsix\n", "main.py": f"{MAIN}import gi\n"}, packages="python3-pil"
    )
    assert board["status"] == "refused", board
    assert "sudo apt install python3-gi python3-pil" in board["reason"]
    assert "in place of the board's six" in board["reason"]
