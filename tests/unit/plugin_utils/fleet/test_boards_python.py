"""A board is refused unless its own Python has what the release was resolved for."""

import subprocess
import sys

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.app_format import BoardsPython
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import boards_python
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.board import Reply

NEEDS = BoardsPython(
    "3.13", {"libcamera": "python3-libcamera"}, {"numpy": "2.2.4"}, {"numpy": "python3-numpy"}, ["six"]
)
FITS = "python 3.13\nmodule libcamera\ndistribution NumPy 2.2.4\n"


@pytest.mark.parametrize(
    ("said", "remedy"),
    [
        ("", "sudo apt install python3 python3-libcamera python3-numpy"),
        ("python 3.11\n", "suite: bookworm"),
        (FITS.replace("2.2.4", "2.0"), "Upgrade python3-numpy"),
        (f"{FITS}distribution six 1.16\n", "in place of the board's six 1.16"),
    ],
)
def test_a_refusal_has_its_remedy(said, remedy):
    [reason] = boards_python.refusals(NEEDS, Reply(python=said.encode()))
    assert remedy in reason


def test_a_real_python_that_has_all_is_admitted():
    version = ".".join(map(str, sys.version_info[:2]))
    needs = BoardsPython(version, {"yaml": "python3-yaml"}, {"pytest": pytest.__version__}, {"pytest": ""}, ["absent"])
    said = subprocess.check_output([sys.executable, "-c", *boards_python.call(needs).arguments])
    assert list(boards_python.refusals(needs, Reply(python=said))) == []
