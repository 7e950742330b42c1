"""The instructions that one inference takes, on our backends and on the official LiteRT wheel.

With `-icount shift=0` a VM's clock gains one nanosecond for each instruction, so the runner's own timing counts them.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils import apt, debian_roots
from ansible_collections.crossfleet.arm.plugins.module_utils.commands import capture
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import read_manifest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from support import playbooks, real_models

CORES = {"armhf": "cortex-a72", "arm64": "cortex-a76"}  # of a Pi 4 and a Pi 5
WHEEL = "ai-edge-litert==2.4.1"
TIME_THE_WHEEL = """
import sys, time, numpy
from ai_edge_litert.interpreter import Interpreter
interpreter = Interpreter(sys.argv[1] + "/model.tflite", num_threads=1)
interpreter.allocate_tensors()
[given] = interpreter.get_input_details()
interpreter.set_tensor(given["index"], numpy.fromfile(sys.argv[1] + "/input0", given["dtype"]).reshape(given["shape"]))
interpreter.invoke()
start = time.monotonic_ns()
interpreter.invoke()
print('crossfleet-model: {"microseconds": [%d]}' % ((time.monotonic_ns() - start) // 1000))
"""
START = """#!/bin/busybox sh
/bin/busybox mkdir -p /applets /proc /sys
/bin/busybox --install -s /applets
export PATH=/applets:/usr/bin PYTHONPATH=/wheel
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
cd /release
"""


def models() -> dict[str, Path]:
    mobilenet, hands = real_models.mobilenet_v2(), real_models.mediapipe("hand_landmark_lite")
    return {
        "face_detection": real_models.mediapipe("face_detection_short_range"),
        "hand_landmark": hands,
        "mobilenet_v2": mobilenet,
        "hand_landmark_int8": real_models.quantized(hands),
        "mobilenet_v2_int8": real_models.quantized(mobilenet),
    }


def make_system(folder: Path) -> None:
    """A kernel, and a small Debian 12 that can run the wheel."""
    packages = {"kernel": ["linux-image-cloud-arm64"], "root": ["busybox-static", "python3.11", "libstdc++6"]}
    for name, wanted in packages.items():
        if not (folder / name).exists():
            debian_roots.extract(folder / name, "bookworm", "arm64", wanted, apt.debian_mirror(), folder / "debian.log")
    if not (folder / "root/wheel").exists():
        platform = ["--python-version=3.11", "--only-binary=:all:", "--platform=manylinux_2_27_aarch64"]
        install = [sys.executable, "-m", "pip", "install", "--no-deps", f"--target={folder}/root/wheel"]
        capture([*install, *platform, WHEEL, "numpy"])
    (folder / "root/time_the_wheel.py").write_text(TIME_THE_WHEEL)


def commands(folder: Path, target: str) -> dict[tuple[str, str], str]:
    """Build the release, and put it in the system. Return the command for each model and backend."""
    given = {name: {"file": path} for name, path in models().items()}
    variables = {"crossfleet_stacks": "tflite", "crossfleet_target": target, "crossfleet_models": given}
    done = playbooks.run("build", ",", cwd=folder, **variables)
    if done.returncode:
        raise SystemExit(done.stdout)
    path, release = OutputFolder(folder / "out").manifest("tflite", target), folder / "root/release"
    shutil.rmtree(release, ignore_errors=True)
    release.mkdir()
    capture(["tar", "-xf", path.with_suffix(".tar.gz"), "--strip-components=1", "-C", release])

    found = {}
    for run in (run for check in read_manifest(path).checks for run in check.models if not run.optional):
        arguments = f"{run.backend} {run.folder} 1 {' '.join(run.tolerances)} --threads=1"
        loader = next(release.glob("runtime/ld-linux*")).relative_to(release)
        found[run.name, run.backend] = f"{loader} --library-path runtime:lib bin/crossfleet-model {arguments}"
        if target == "arm64":
            found[run.name, "wheel"] = f"python3.11 /time_the_wheel.py {run.folder}"
    return found


def count(folder: Path, target: str) -> dict[tuple[str, str], float]:
    """In millions."""
    wanted = commands(folder, target)
    (folder / "root/init").write_text(START + "\n".join([*wanted.values(), "poweroff -f\n"]))
    (folder / "root/init").chmod(0o755)
    capture(["sh", "-c", "find . | cpio --quiet --create --format=newc >../initrd"], cwd=folder / "root")
    machine = ["-machine", "virt", "-cpu", CORES[target], "-m", "2G", "-icount", "shift=0", "-nic", "none"]
    boot = ["-kernel", str(next(folder.glob("kernel/boot/vmlinuz*"))), "-initrd", f"{folder}/initrd"]
    console = ["-nographic", "-no-reboot", "-append", "quiet panic=-1 mitigations=off"]
    said = subprocess.check_output(["qemu-system-aarch64", *machine, *boot, *console], stdin=subprocess.DEVNULL)
    (folder / f"{target}.log").write_bytes(said)

    results = [json.loads(line) for line in re.findall(rb"crossfleet-model: (.*)", said)]
    if len(results) != len(wanted) or any(each.get("wrong") or "microseconds" not in each for each in results):
        raise SystemExit(f"A run failed or was wrong. See {folder}/{target}.log")
    return {key: result["microseconds"][0] / 1000 for key, result in zip(wanted, results, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the system, the releases and the logs")
    parser.add_argument("--target", choices=CORES, action="append")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    make_system(folder)
    print("| model | target | `cpu` | `xnnpack` | ratio | LiteRT's wheel | `xnnpack` over it |\n" + "|---" * 7 + "|")
    for target in arguments.target or CORES:
        millions = count(folder, target)
        for name in models():
            plain, ours, theirs = (millions.get((name, backend), 0) for backend in ("cpu", "xnnpack", "wheel"))
            wheel = f"{theirs:,.1f} | {ours / theirs:.2f}" if theirs else " | "
            print(f"| {name} | {target} | {plain:,.1f} | {ours:,.1f} | {ours / plain:.2f} | {wheel} |", flush=True)


if __name__ == "__main__":
    main()
