"""The toolchain files in a workspace that the user builds by hand."""

import shutil
import subprocess
from pathlib import Path

from support.apps import write
from support.random_edits import BAZEL_RULES

FILES = {
    "WORKSPACE": "",
    "BUILD": 'cc_binary(name = "say", srcs = ["main.cpp", "word.h"])',
    "main.cpp": '#include <cstdio>\n#include "word.h"\nint main() { puts(WORD); }\n',
}


def test_an_edited_header_is_compiled(tmp_path):
    folder = tmp_path / "project"
    write(folder, FILES)
    shutil.copytree(Path.home() / ".cache/crossfleet/toolchains/armhf/bazel", folder / "crossfleet_toolchain")
    command = ["bazel", "--batch", "--nohome_rc", f"--output_user_root={tmp_path}/bazel", "build", "//:say"]
    command += ["--incompatible_enable_cc_toolchain_resolution", "--platforms=//crossfleet_toolchain:platform"]
    command += ["--extra_toolchains=//crossfleet_toolchain:toolchain"]
    command += [f"--override_repository={rule}" for rule in BAZEL_RULES]
    for word in ("the first word", "the second word"):
        write(folder, {"word.h": f'#define WORD "{word}"\n'})
        subprocess.run(command, cwd=folder, check=True)
        assert word.encode() in (folder / "bazel-bin/say").read_bytes()
