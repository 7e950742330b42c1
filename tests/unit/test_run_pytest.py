import subprocess
import sys

from support.apps import write
from support.playbooks import ROOT


def test_the_tests_take_a_package_from_the_release_and_not_from_the_folder_beside_them(tmp_path):
    test = "def test_it():\n    import flat.drivers\n"
    write(
        tmp_path / "project",
        {"flat/__init__.py": "", "flat/drivers.py": "", "tests/__init__.py": "", "tests/test_it.py": test},
    )
    write(tmp_path / "release", {"flat/__init__.py": ""})
    command = [sys.executable, "-B", ROOT / "recipes/project/files/run_pytest.py", "flat"]
    env = {"PYTHONPATH": str(tmp_path / "release"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path / "project", env=env, capture_output=True, text=True)
    assert (done.returncode, "No module named 'flat.drivers'" in done.stdout) == (1, True)
