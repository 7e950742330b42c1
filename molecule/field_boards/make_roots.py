"""Fill a scenario's lab with root file systems: make_roots.py LAB

The lab takes a root that it finds under a suite's name. The stand-ins are changed copies of Debian's roots.
"""

import dataclasses
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from ansible_collections.crossfleet.arm.plugins.module_utils import apt
from ansible_collections.crossfleet.arm.plugins.plugin_utils.lab.roots import Root
from support.playbooks import ROOT

TRIPLET = "arm-linux-gnueabihf"
PI_OS = {"pios11": "bullseye", "pios12": "bookworm", "pios13": "trixie"}
HARD_FLOAT_FLAGS = (0x5000400).to_bytes(4, "little")


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def debian_root(lab, suite, architecture):
    settings = yaml.safe_load((ROOT / "roles/lab/vars/main/packages.yml").read_text())
    root = Root(lab, suite, architecture, settings["__lab_board_packages"], settings["__lab_board_links"])
    root.make(apt.debian_mirror())
    return root


def copy_as(root, lab, suite):
    copy = dataclasses.replace(root, lab=lab, suite=suite).path
    run("cp", "-a", root.path, copy)
    return copy


def merge_usr(root):
    for name in ("bin", "lib", "sbin"):
        if not (root / name).is_symlink():
            run("cp", "-a", "--link", "--remove-destination", root / name, root / "usr")
            run("rm", "-r", root / name)
            (root / name).symlink_to(f"usr/{name}")


def armel_library(suite):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apt.download(folder / "apt", apt.debian_mirror(), suite, "armel", ["libstdc++6"], folder)
        run("dpkg-deb", "--extract", *folder.glob("*.deb"), folder)
        return (folder / "usr/lib/arm-linux-gnueabi/libstdc++.so.6").read_bytes()


def use_mutex_policy(root, armel):
    """Pi OS builds libstdc++ for ARMv6, which gives shared_ptr a mutex. Debian's armel one has that too.

    Relabelled, it loads in a hard-float system, and is right for every call that passes no float.
    """
    library = (root / "usr/lib" / TRIPLET / "libstdc++.so.6").resolve()
    data = bytearray(armel)
    data[36:40] = HARD_FLOAT_FLAGS
    library.write_bytes(data)
    run(f"{TRIPLET}-objcopy", "--remove-section=.ARM.attributes", library)
    run("patchelf", "--replace-needed", "ld-linux.so.3", "ld-linux-armhf.so.3", library)

    [config] = root.glob(f"usr/include/{TRIPLET}/c++/*/bits/c++config.h")
    text, count = re.subn(r"#define _GLIBCXX_HAVE_ATOMIC_LOCK_POLICY 1\n", "", config.read_text())
    assert count == 1
    config.write_text(text)


def compile_for_armv6(root):
    compiler = root / "usr/bin/g++"
    compiler.unlink()
    compiler.write_text(f'#!/bin/sh\nexec {TRIPLET}-g++ -march=armv6+fp -marm "$@"\n')
    compiler.chmod(0o755)


def add_cuda(root):
    """A library of our own where a TK1 has CUDA's, a folder that its loader is not told of."""
    folder = root / "usr/local/cuda-6.5/lib"
    folder.mkdir(parents=True)
    (root / "usr/local/cuda").symlink_to("cuda-6.5")
    source = Path(__file__).with_name("projects") / "cuda/cudart.c"
    name = "libcudart.so.6.5"
    run(f"{TRIPLET}-gcc", "-shared", "-nostdlib", "-fPIC", f"-Wl,-soname,{name}", source, "-o", folder / name)


def add_preloaded_library(root):
    """Pi OS has every program load a hard-float library of quicker memcpy and its like."""
    library = Path("usr/lib", TRIPLET, "libarmmem.so")
    run(f"{TRIPLET}-gcc", "-shared", "-nostdlib", "-xc", "-", "-o", root / library, input=b"int armmem;")
    (root / "etc/ld.so.preload").write_text(f"/{library}\n")


def add_camera_library(root):
    """A stand-in for Raspberry Pi's libcamera, compiled as that is: for ARMv6, with the system's own headers."""
    source = Path(__file__).with_name("projects") / "camera/library"
    libraries = root / "usr/lib" / TRIPLET
    [config] = root.glob(f"usr/include/{TRIPLET}/c++/*/bits/c++config.h")
    flags = ["-shared", "-nostdlib", "-fPIC", "-marm", "-march=armv6+fp", f"-isystem{config.parents[1]}"]
    run(f"{TRIPLET}-g++", *flags, "-Wl,-soname,libcam.so", source / "cam.cpp", "-o", libraries / "libcam.so")
    shutil.copy(source / "cam.h", root / "usr/include")
    (libraries / "pkgconfig").mkdir(exist_ok=True)
    shutil.copy(source / "cam.pc", libraries / "pkgconfig")


def add_library_with_a_runpath(root):
    """As Debian 11's libpulse is: it has a RUNPATH, and needs that system's own libpthread and librt."""
    libraries = root / "lib" / TRIPLET
    flags = ["-shared", "-nostdlib", "-fPIC", "-Wl,-soname,libsound.so.0,--enable-new-dtags,-rpath,/usr/lib/sound"]
    needed = ["-Wl,--no-as-needed", libraries / "libpthread.so.0", libraries / "librt.so.1"]
    source = b"int volume(void) { return 11; }"
    run(f"{TRIPLET}-gcc", *flags, *needed, "-xc", "-", "-o", libraries / "libsound.so.0", input=source)


def main(lab):
    shared = (lab / "roots").resolve().parent
    (lab / "roots").unlink()
    (lab / "roots").mkdir()

    for root in (
        debian_root(shared, "trixie", "armhf"),
        *(debian_root(shared, "bookworm", each) for each in ("armel", "arm64")),
    ):
        dataclasses.replace(root, lab=lab).path.symlink_to(root.path)

    for name, suite in PI_OS.items():
        root = copy_as(debian_root(shared, suite, "armhf"), lab, name)
        merge_usr(root)
        # Debian 11's armel has left the mirrors. There our runtime is carried, so that library is only linked against.
        use_mutex_policy(root, armel_library("bookworm" if suite == "bullseye" else suite))
        compile_for_armv6(root)
        add_preloaded_library(root)
        if name == "pios12":
            add_camera_library(root)

    jetson = copy_as(debian_root(shared, "bullseye", "armhf"), lab, "jetson")
    add_cuda(jetson)
    add_library_with_a_runpath(jetson)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
