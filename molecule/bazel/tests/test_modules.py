"""A project with a MODULE.bazel. Debian's Bazel is too old for modules, so this takes Bazel 7 from conda-forge."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import playbooks

testinfra_hosts = ["ansible://pi3"]

BAZEL = Path("~/.cache/crossfleet-tests/bazel7").expanduser()
# Bazel's own tools depend on these. A C++ build takes next to nothing from them.
EMPTY_MODULES = ["rules_license", "rules_proto", "rules_python", "buildozer", "protobuf", "zlib", "apple_support"]
FILES = {
    "greeting/BUILD": 'cc_library(name="greeting", hdrs=["word.h"], includes=["."], visibility=["@@//:__pkg__"])',
    "greeting/word.h": '#define WORD "from a module"',
    "app/MODULE.bazel": 'bazel_dep(name="greeting")\nlocal_path_override(module_name="greeting", path="../greeting")',
    "app/BUILD": 'cc_binary(name="modular", srcs=["main.c"], deps=["@greeting"])',
    "app/main.c": '#include <stdio.h>\n#include "word.h"\nint main() { puts(WORD); }',
}


@pytest.fixture
def path(monkeypatch):
    if not (BAZEL / "bin/bazel").exists():
        if not shutil.which("micromamba"):
            pytest.skip("Bazel 7 is installed with micromamba, which this machine lacks")
        subprocess.run(["micromamba", "create", "-qy", "-p", BAZEL, "-c", "conda-forge", "bazel=7"], check=True)
    monkeypatch.setenv("PATH", f"{os.environ['PATH'].split(':')[0]}:{BAZEL}/bin:{os.environ['PATH']}")


def registry(folder):
    """Return the overrides that stand for Bazel's central registry."""
    (folder / "WORKSPACE").touch()
    subprocess.run(["bazel", "--batch", f"--output_user_root={folder}/root", "version"], cwd=folder, check=True)
    (folder / "WORKSPACE").unlink()
    shutil.copytree(next(folder.glob("root/install/*/platforms")), folder / "platforms")
    shutil.copytree(playbooks.ROOT / "molecule/bazel/rules_cc", folder / "rules_cc")
    names = ["platforms", "rules_cc", "rules_java", *EMPTY_MODULES]
    for name in (*names, "greeting"):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "MODULE.bazel").write_text(f'module(name="{name}")\n')
    with (folder / "platforms/MODULE.bazel").open("a") as stream:
        stream.write('use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")\n')
    return [f"{name}=../{name}" for name in names]


@pytest.mark.usefixtures("path")
def test_a_project_of_modules_goes_live_and_follows_an_edit_beside_it(scenario, host, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    options = {"override_module": registry(tmp_path), "lockfile_mode": "off", "registry": (tmp_path / "none").as_uri()}
    options |= {"enable_workspace": False, "repository_disable_download": True}
    options["action_env"] = f"LD_LIBRARY_PATH={BAZEL}/lib"  # for the helpers of conda-forge's build, which are dynamic
    inputs = ["../greeting", *(each.partition("=")[2] for each in options["override_module"])]
    apps = {"modular": {"path": tmp_path / "app", "options": options, "inputs": inputs}}
    for word in ("from a module", "edited"):
        (tmp_path / "greeting/word.h").write_text(f'#define WORD "{word}"\n')
        assert scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_apps=apps)["pi3"]["status"] == "passed"
        assert host.check_output("crossfleet/modular/current/bin/modular") == word
