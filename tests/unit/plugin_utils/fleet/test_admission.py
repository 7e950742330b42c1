import dataclasses
import struct

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet import admission
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.board import Reply
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.errors import Refused
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.probe import parse_probe
from ansible_collections.crossfleet.arm.plugins.plugin_utils.fleet.profile import Profile
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import Needs
from fleet_support import ARMHF
from hypothesis import given, settings
from hypothesis import strategies as st

ARM64 = Needs("aarch64", 64, "hard", 8, ["neon"], "3.7.0", 65536, {}, 16)
ARMV6 = Needs("arm", 32, "soft", 6, ["vfp"], "3.2.0", 4096, {}, 64, lock_policy="mutex")
USERLANDS = {"armhf": (1, 40, 0x5000400), "armel": (1, 40, 0x5000200), "arm64": (2, 183, 0), "amd64": (2, 62, 0)}
V6 = (
    "model name\t: ARMv6-compatible processor rev 7 (v6l)\n"
    "Features\t: half thumb fastmult vfp edsp java tls\nCPU architecture: 7"
)
V7 = "Features\t: half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt\nCPU architecture: 7"
V8 = "Features\t: fp asimd evtstrm crc32 cpuid\nCPU architecture: 8"


def board(userland="armhf", cpu=V7, kernel="6.1.21-v7+", page_size=4096, memory_kb=944000, **more):
    word, machine, flags = USERLANDS[userland]
    header = struct.pack("<4sBB12xH16xI24x", b"\x7fELF", word, 1, machine, flags)
    sections = {
        "elf": header.hex(" "),
        "system": f"{cpu}\n{cpu}\nMemTotal:   {memory_kb} kB",
        "kernel": kernel,
        "page_size": str(page_size),
        "disk": "Filesystem 1024-blocks Used Available Capacity Mounted on\n/dev/root 7000000 6900000 10240 99% /",
    }
    return parse_probe(Reply({name: text.encode() for name, text in (sections | more).items()}), ["demo"])


def refusals(needs, probe):
    return " ".join(admission.hardware_refusals(needs, probe))


@pytest.mark.parametrize(
    ("probe", "target"),
    [
        pytest.param(board(kernel="3.10.40-ga7da876"), "armhf", id="TK1 with L4T 21"),
        pytest.param(board(kernel="4.9.35-v7+"), "armhf", id="Pi 2 or 3 with Raspbian 8"),
        pytest.param(board(cpu=V8, kernel="6.1.0-rpi7-rpi-v8"), "armhf", id="32-bit Pi OS on a 64-bit kernel"),
        pytest.param(board(cpu=V8, page_size=16384), "armhf", id="32-bit Pi OS on a Pi 5"),
        pytest.param(board("arm64", V8, page_size=16384), "arm64", id="64-bit Pi OS on a Pi 5"),
    ],
)
def test_a_board_takes_its_own_target_and_no_other(probe, target):
    own, other = (ARMHF, ARM64) if target == "armhf" else (ARM64, ARMHF)
    assert probe.target == target
    assert refusals(own, probe) == ""
    assert f"Set crossfleet_target to {target}" in refusals(other, probe)


@pytest.mark.parametrize(
    ("probe", "needs", "need", "has"),
    [
        (board(cpu=V6), {}, "needs ARMv7 with neon and vfpv3", "has ARMv6 without neon and vfpv3"),
        (board(cpu=V6), {"cpu_features": []}, "needs ARMv7", "has ARMv6"),
        (board(cpu=V7.replace("neon", "")), {}, "with neon", "ARMv7 without neon."),
        (board(cpu=f"{V7}\n{V7.replace('neon', '')}"), {}, "with neon", "without neon"),
        (board(), {"cpu_architecture": 8}, "needs ARMv8", "has ARMv7"),
        (board("armel"), {}, "hard-float ABI", "is soft-float"),
        (board(kernel="3.10.40-ga7da876"), {"kernel": "4.4.0"}, "Linux 4.4.0", "has 3.10.40"),
        (board(cpu=V8, page_size=16384), {"page_alignment": 4096}, "at most 4096", "have 16384"),
        (board(memory_kb=240000), {"memory_mb": 512}, "512 MB of memory", "has 234 MB"),
    ],
)
def test_a_refusal_says_what_is_needed_and_what_is_there(probe, needs, need, has):
    reason = refusals(dataclasses.replace(ARMHF, **needs), probe)
    assert need in reason
    assert has in reason


@pytest.mark.parametrize(
    ("system", "glibc", "glibcxx"),
    [
        ("L4T 21", 19, 19),
        ("Raspbian 8", 19, 20),
        ("Raspbian 9", 24, 22),
        ("Raspbian 10", 28, 25),
        ("Pi OS 11", 31, 28),
        ("Pi OS 12", 36, 30),
        ("Pi OS 13", 41, 33),
    ],
)
def test_symbol_versions_of_each_system(system, glibc, glibcxx):
    found = {
        "libc.so.6": [f"GLIBC_2.{n}" for n in range(4, glibc + 1)],
        "libstdc++.so.6": ["CXXABI_1.3.99", "GLIBCXX_3.4", *(f"GLIBCXX_3.4.{n}" for n in range(1, glibcxx + 1))],
    }
    libraries = {"libc.so.6": ["GLIBC_2.4", "GLIBC_2.34"], "libstdc++.so.6": ["GLIBCXX_3.4", "GLIBCXX_3.4.21"]}
    reason = " ".join(admission.library_refusals(dataclasses.replace(ARMHF, libraries=libraries), found))
    assert (f"needs GLIBC_2.34 in libc.so.6, and the board's newest is GLIBC_2.{glibc}." in reason) == (glibc < 34)
    assert (f"libstdc++.so.6, and the board's newest is GLIBCXX_3.4.{glibcxx}." in reason) == (glibcxx < 21)
    assert bool(reason) == (system not in ("Pi OS 12", "Pi OS 13"))


def test_disk_counts_what_an_unfinished_upload_holds():
    assert "needs 14 MB of disk, and the board has 10 MB free" in next(admission.storage_refusals(10240, board()))
    assert not list(admission.storage_refusals(10240, board(**{"leftovers": "2048\t/home/pi/a\n2048\t/home/pi/b"})))


@pytest.mark.parametrize(("probe", "word"), [(board("amd64"), "x86-64"), (board(missing="flock\n"), "needs flock")])
def test_a_system_that_no_release_suits(probe, word):
    with pytest.raises(Refused, match=word):
        admission.admit_system(probe)


def test_models():
    assert board(model="Raspberry Pi 4 Model B\0raspberrypi,4-model-b\0").model == "Raspberry Pi 4 Model B"
    assert board(model="NVIDIA Tegra124 PM375\0nvidia,jetson-tk1\0nvidia,tegra124\0").model == "NVIDIA Jetson TK1"


SECTIONS = ["elf", "system", "kernel", "page_size", "disk", "model", "demo links", "demo notes", "demo fingerprint"]
PIECES = ["current ../../etc\n", "releases/..\n", "/passed.json:", '{"format":1,"passed":{"k":', "[", "9" * 5000]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dictionaries(
        st.sampled_from(SECTIONS),
        st.lists(st.binary(max_size=20) | st.sampled_from(PIECES).map(str.encode), max_size=5).map(b"".join),
    )
)
def test_a_garbled_probe_is_refused_and_names_no_release(sections):
    probe = parse_probe(Reply(sections), ["demo"])
    assert refusals(ARMHF, probe)
    assert (probe.stacks["demo"].releases, probe.stacks["demo"].live) == ([], "")


def test_a_real_zero_is_hard_float_and_takes_armv6_with_its_whole_runtime():
    zero = board("armhf", V6, kernel="6.6.51+rpt-rpi-v6", memory_kb=437000)
    assert (zero.target, refusals(ARMV6, zero)) == ("armv6", "")
    assert "such as armv6" in refusals(ARMHF, zero)
    assert "cannot use libz.so.1" in refusals(dataclasses.replace(ARMV6, libraries={"libz.so.1": []}), zero)


def test_a_pi_3_is_armv8_though_its_32_bit_kernel_says_7():
    pi3 = board(cpu=V7.replace("idivt", "idivt vfpd32 lpae evtstrm crc32"))
    assert refusals(dataclasses.replace(ARMHF, cpu_architecture=8), pi3) == ""


DISK = "/dev/mmcblk0p2 / ext4 rw,noatime 0 0"
OVERLAYROOT = (
    "/dev/mmcblk0p2 /media/root-ro ext4 ro 0 0\ntmpfs-root /media/root-rw tmpfs rw 0 0\n"
    "overlayroot / overlay rw,lowerdir=/media/root-ro,upperdir=/media/root-rw/overlay,workdir=/media/root-rw/w 0 0"
)


@pytest.mark.parametrize(
    ("mounts", "volatile"),
    [
        pytest.param(f"rootfs / rootfs rw 0 0\n{DISK}\ntmpfs /home/pi2 tmpfs rw 0 0", "", id="a disk"),
        pytest.param(OVERLAYROOT, "overlay", id="raspi-config from Bookworm on"),
        pytest.param("overlay / overlay rw,lowerdir=/lower,upperdir=/upper/data 0 0", "overlay", id="and before"),
        pytest.param(f"{OVERLAYROOT}\n/dev/sda1 /home ext4 rw 0 0", "", id="a disk for the homes"),
        pytest.param(OVERLAYROOT.replace("tmpfs rw", "ext4 rw"), "", id="an overlay that is kept"),
        pytest.param(f"{DISK}\ntmpfs /home tmpfs rw 0 0", "tmpfs", id="homes in memory"),
    ],
)
def test_a_home_that_a_reboot_empties_is_told(mounts, volatile):
    assert board(home="/home/pi", mounts=mounts).volatile_home == volatile


def test_a_home_that_will_not_last_is_refused_unless_that_is_meant():
    profile = Profile("pi", ["demo"], "armhf", found=board(home="/home/pi", mounts=OVERLAYROOT))
    with pytest.raises(Refused, match=r"next boot would forget.*crossfleet_allow_volatile_home"):
        profile.require_lasting_home()
    dataclasses.replace(profile, allow_volatile_home=True).require_lasting_home()


@pytest.mark.parametrize(
    ("library", "found", "reason"),
    [
        ("libcurl.so.4", {"time_bits": "32"}, ""),
        ("libcurl.so.4", {"time_bits": "64"}, "32-bit time_t and uses the board's libcurl.so.4"),
        ("libc.so.6", {"time_bits": "64"}, ""),
        ("libcamera.so.0", {"lock_policy": "_Lock_policyE1"}, ""),
        ("libcamera.so.0", {"lock_policy": "_Lock_policyE2", "shared_ptr libcamera.so.0": ""}, ""),
        ("libcamera.so.0", {"lock_policy": "_Lock_policyE1", "shared_ptr libcamera.so.0": ""}, "has the mutex one"),
    ],
)
def test_a_boards_library_must_lay_out_types_as_the_release_does(library, found, reason):
    needs = dataclasses.replace(ARMHF, libraries={library: []}, lock_policy="atomic")
    reply = Reply({name: text.encode() for name, text in {f"library {library}": "", **found}.items()})
    said = " ".join(admission.layout_refusals(needs, reply))
    assert (reason in said, bool(said)) == (True, bool(reason))


@pytest.mark.parametrize(
    ("family", "model", "line"),
    [
        ("Raspberry Pi", "Raspberry Pi Compute Module 4 Rev 1.0\0", ""),
        ("", "Xunlong Orange Pi PC\0", ""),
        ("Raspberry Pi", "Xunlong Orange Pi PC\0", "generic"),
        ("Raspberry Pi", "NVIDIA Tegra124 PM375\0nvidia,jetson-tk1\0", "tk1"),
        ("NVIDIA", "Raspberry Pi 3 Model B Rev 1.2\0", "true"),
    ],
)
def test_a_release_for_one_family_is_refused_by_another_with_the_line_to_set(family, model, line):
    said = refusals(dataclasses.replace(ARMHF, family=family), board(model=model))
    assert said.partition("imitate_board: ")[2] == line
