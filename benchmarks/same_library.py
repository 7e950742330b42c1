"""Compare the libraries that cold_build.py built both ways: their symbols, and inference on a board of the lab."""

from __future__ import annotations

import argparse
import shutil
import subprocess
from pathlib import Path

from build_support import ARCHIVE

TRIPLET = "arm-linux-gnueabihf"
ROUNDS = {"CpuAcc": 100, "CpuRef": 5}
REPEATS = 5


def symbols(library: Path) -> set[str]:
    """What a library exports. Weak symbols are copies of inline code, which every user has too."""
    table = subprocess.check_output([f"{TRIPLET}-nm", "--dynamic", "--defined-only", "--demangle", library], text=True)
    return {line[11:] for line in table.splitlines() if line[9] not in "WVu"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of cold_build.py")
    parser.add_argument("--ssh-config", default=Path("~/.cache/crossfleet/lab/ssh_config").expanduser())
    parser.add_argument("--board", default="pi4")
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    work = args.folder / "inference"
    shutil.rmtree(work, ignore_errors=True)
    shutil.unpack_archive(args.folder / "crossfleet" / ARCHIVE, work)
    dist, by_hand = work / "armnn-dist", work / "by_hand"
    ours = (dist / "armnn/lib").rename(work / "ours")
    shutil.copytree(ours, by_hand, symlinks=True)

    for library in sorted(path for path in ours.iterdir() if not path.is_symlink() and "arm_compute" not in path.name):
        original = next((args.folder / "by_hand").glob(f"*[dl]/**/{library.name}"))
        shutil.copyfile(original, by_hand / library.name)
        theirs, own = symbols(original), symbols(library)
        print(f"{library.name}: {len(theirs)} symbols, missing {sorted(theirs - own)}, {len(own - theirs)} more")

    source = Path(__file__).with_name("inference.cpp")
    link = [f"-L{ours}", f"-Wl,-rpath-link,{ours}", "-larmnn"]
    subprocess.run(
        [f"{TRIPLET}-g++", "-O2", source, f"-I{dist}/armnn/include", *link, "-o", work / "inference"], check=True
    )
    ssh = ["ssh", "-F", str(args.ssh_config), args.board]
    there = subprocess.check_output([*ssh, "mktemp -d"], text=True).strip()
    packed = subprocess.check_output(["tar", "-c", "ours", "by_hand", "inference"], cwd=work)
    subprocess.run([*ssh, f"tar -x -C {there}"], input=packed, check=True)
    for backend, rounds in ROUNDS.items():
        runs: dict[str, list[list[str]]] = {"by_hand": [], "ours": []}
        for side in list(runs) * REPEATS:
            command = f"LD_LIBRARY_PATH={there}/{side} {there}/inference {backend} {rounds}"
            runs[side].append(subprocess.check_output([*ssh, command], text=True).split())
        for side, results in runs.items():
            print(f"{backend}, {side}: {min(float(ms) for ms, _ in results):.2f} ms, output {results[0][1]}")
    subprocess.run([*ssh, f"rm -r {there}"], check=True)


if __name__ == "__main__":
    main()
