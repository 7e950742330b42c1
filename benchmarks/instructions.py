"""The instructions that one inference takes, on each of our runtimes and on their makers' wheels.

With `-icount shift=0` a VM's clock gains one nanosecond for each instruction, so the runner's own timing counts them.
Each count is kept until its release changes, so the benchmark goes on where it was interrupted.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import runtime_table
from ansible_collections.crossfleet.arm.plugins.module_utils import apt, debian_roots
from ansible_collections.crossfleet.arm.plugins.module_utils.commands import capture
from ansible_collections.crossfleet.arm.plugins.module_utils.files import read_json, value_sha256, write_json
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import ModelRun, read_manifest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from support import playbooks

CORES = {"armhf": "cortex-a72", "arm64": "cortex-a76"}  # of a Pi 4 and a Pi 5
STACKS = {
    "armhf": ["ncnn", "tflite", "onnxruntime", "armnn"],
    "arm64": ["ncnn", "tflite", "onnxruntime", "armnn", "onert"],
}
TOO_SLOW = ["reference"]
# On arm64, the stack onnxruntime is its wheel's library.
WHEELS = {
    "armhf": (["manylinux_2_31_armv7l"], ["ncnn==1.0.20261020"]),
    "arm64": (
        ["manylinux_2_27_aarch64", "manylinux_2_28_aarch64"],
        ["ncnn==1.0.20261020", "ai-edge-litert==2.4.1", "numpy"],
    ),
}
FAULTS = ("error", "wrong", "not_finite")
END = "end-of-run"
START = """#!/bin/busybox sh
/bin/busybox mkdir -p /applets /proc /sys
/bin/busybox --install -s /applets
export PATH=/applets:/usr/bin PYTHONPATH=/wheel
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
cd /release
"""


@dataclass(frozen=True)
class Count:
    runtime: str  # as the table names it
    backend: str
    model: str
    command: str
    depends_on: str  # the release, or the wheels

    @property
    def key(self) -> str:
        return value_sha256([self.command, self.depends_on])


def make_system(folder: Path, target: str) -> None:
    """A kernel, and a small Debian 12 that can run the wheels."""
    systems = {
        "kernel": ("arm64", ["linux-image-cloud-arm64"]),
        target: (target, ["busybox-static", "python3.11", "libstdc++6"]),
    }
    for name, (architecture, packages) in systems.items():
        if not (folder / name).exists():
            mirror = apt.debian_mirror()
            debian_roots.extract(folder / name, "bookworm", architecture, packages, mirror, folder / "debian.log")
    if not (folder / target / "wheel").exists():
        platforms, wheels = WHEELS[target]
        choice = ["--python-version=3.11", "--only-binary=:all:", *(f"--platform={each}" for each in platforms)]
        install = [sys.executable, "-m", "pip", "install", "--no-deps", f"--target={folder / target}/wheel"]
        capture([*install, *choice, *wheels])
    shutil.copytree(Path(__file__).with_name("wheels"), folder / target, dirs_exist_ok=True)


def build(folder: Path, target: str, stack: str) -> Path:
    """Return the manifest."""
    support = built_in.catalog().stacks[stack].models
    assert support
    backends = [backend for backend in support.backends if backend not in TOO_SLOW]
    files = {name: path for name, path in runtime_table.models().items() if support.takes(path.suffix[1:])}
    given = {name: {"file": path, "backends": backends} for name, path in files.items()}
    variables = {"crossfleet_stacks": stack, "crossfleet_target": target, "crossfleet_models": given}
    done = playbooks.run("build", ",", cwd=folder, **variables)
    if done.returncode:
        raise SystemExit(done.stdout)
    return OutputFolder(folder / "out").manifest(stack, target)


def counts_of(manifest_path: Path, target: str, stack: str) -> list[Count]:
    manifest = read_manifest(manifest_path)
    loader = next(name for name in manifest.files if name.startswith("runtime/ld-linux"))
    libraries = built_in.catalog().stacks[stack].library_dir
    ours, theirs = [], []
    for run in (run for check in manifest.checks for run in check.models if not run.optional):
        arguments = f"{run.backend} {run.folder} 1 {' '.join(run.tolerances)} --threads=1"
        command = f"{loader} --library-path runtime:{libraries} bin/crossfleet-model {arguments}"
        ours.append(Count(f"`{stack}`", run.backend, run.name, command, manifest.release))
        theirs += counts_of_wheel(run, target, stack)
    return ours + theirs


def counts_of_wheel(run: ModelRun, target: str, stack: str) -> list[Count]:
    wheels = str(WHEELS[target])
    if stack == "ncnn":
        command = f"python3.11 /time_ncnn.py {run.folder} {run.backend}"
        return [Count("ncnn's wheel", run.backend, run.name, command, wheels)]
    if (stack, run.backend, target) == ("tflite", "xnnpack", "arm64"):
        return [Count("LiteRT's wheel", run.backend, run.name, f"python3.11 /time_litert.py {run.folder}", wheels)]
    return []


def run_in_vm(folder: Path, target: str, archive: Path, commands: list[str]) -> list[str]:
    """Return each command's cell: its count in millions, or why it has none."""
    root, log = folder / target, folder / f"{archive.name}.log"
    shutil.rmtree(root / "release", ignore_errors=True)
    (root / "release").mkdir()
    capture(["tar", "-xf", archive, "--strip-components=1", "-C", root / "release"])
    (root / "init").write_text(START + "".join(f"{each}\necho {END}\n" for each in commands) + "poweroff -f\n")
    (root / "init").chmod(0o755)
    capture(["sh", "-c", f"find . | cpio --quiet --create --format=newc >../{target}.cpio"], cwd=root)
    machine = ["-machine", "virt", "-cpu", CORES[target], "-m", "3G", "-icount", "shift=0", "-nic", "none"]
    boot = ["-kernel", str(next(folder.glob("kernel/boot/vmlinuz*"))), "-initrd", f"{root}.cpio"]
    console = ["-nographic", "-no-reboot", "-append", "quiet panic=-1 mitigations=off"]
    with log.open("wb") as stream:
        command = ["qemu-system-aarch64", *machine, *boot, *console]
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stream, check=True)

    *outputs, _ = log.read_text(errors="replace").split(END)
    if len(outputs) != len(commands):
        raise SystemExit(f"The VM did not finish. See {log}")
    return [cell(output) for output in outputs]


def cell(output: str) -> str:
    line = re.search("crossfleet-model: (.*)", output)
    if not line:
        return "crashes"
    result = json.loads(line[1])
    if "unsupported" in result:
        return "unsupported"
    if any(result.get(fault) for fault in FAULTS):
        return "fails"
    return f"{result['microseconds'][0] / 1000:,.2f}"


def measure(folder: Path, target: str, stack: str) -> dict[Count, str]:
    manifest = build(folder, target, stack)
    counts = counts_of(manifest, target, stack)
    path = folder / f"{stack}-{target}.json"
    kept = read_json(path) if path.exists() else {}
    if lacking := [count for count in counts if count.key not in kept]:
        cells = run_in_vm(folder, target, manifest.with_suffix(".tar.gz"), [count.command for count in lacking])
        kept |= {count.key: each for count, each in zip(lacking, cells, strict=True)}
        write_json(path, kept)
    return {count: kept[count.key] for count in counts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the systems, the releases, the counts and the logs")
    parser.add_argument("--target", choices=CORES, action="append")
    parser.add_argument("--stack", choices=STACKS["arm64"], action="append")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    cells: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for target in arguments.target or CORES:
        make_system(folder, target)
        for stack in (stack for stack in STACKS[target] if stack in (arguments.stack or [stack])):
            for count, each in measure(folder, target, stack).items():
                cells[f"`{target}`", count.runtime, f"`{count.backend}`"][count.model] = each
    print(runtime_table.markdown(["target", "runtime", "backend"], cells))


if __name__ == "__main__":
    main()
