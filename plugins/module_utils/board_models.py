"""What each model of board says of itself. A build and the lab both show this, in place of the machine's own."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import List

RASPBERRY_PI, NVIDIA = "Raspberry Pi", "NVIDIA"  # the families, each by the start of its models' titles


@dataclass(frozen=True)
class BoardModel:
    family: str = ""
    title: str = ""
    compatible: List[str] = field(default_factory=list)
    hardware: str = ""  # this and the next are lines of /proc/cpuinfo
    revision: str = ""
    soc_ranges: str = ""  # in hex: where its peripherals lie
    release_file: str = ""  # the name in /etc by which its system is known
    compiles_arm_mode: bool = False  # whether its 32-bit system's GCC makes Arm code by default, and not Thumb

    @property
    def cpuinfo(self) -> str:
        """The lines that end /proc/cpuinfo."""
        lines = {"Hardware\t": self.hardware, "Revision\t": self.revision}
        if self.family == RASPBERRY_PI:
            lines.update({"Serial\t\t": "0000000000000000", "Model\t\t": self.title})
        return "".join(f"{name}: {value}\n" for name, value in lines.items() if value)

    @property
    def device_tree(self) -> dict[str, bytes]:
        """Its files, by their paths in /proc/device-tree."""
        if not self.title:
            return {}
        files = {"model": f"{self.title}\0".encode(), "compatible": "\0".join([*self.compatible, ""]).encode()}
        if self.family == RASPBERRY_PI:
            files["system/linux,revision"] = bytes.fromhex(self.revision.zfill(8))
            files["soc/ranges"] = bytes.fromhex(self.soc_ranges)
        return files


_RANGES = {
    "bcm2835": "7e000000 20000000 02000000",
    "bcm2837": "7e000000 3f000000 01000000",
    "bcm2711": "7e000000 00000000 fe000000 01800000",
    "bcm2712": "7c000000 00000010 7c000000 04000000",
}


def _pi(title: str, board: str, chip: str, revision: str, hardware: str = "BCM2835") -> BoardModel:
    """Whatever its chip is, a Pi's kernel calls it BCM2835."""
    compatible = [f"raspberrypi,{board}", f"brcm,{chip}"]
    return BoardModel(
        RASPBERRY_PI,
        f"{RASPBERRY_PI} {title}",
        compatible,
        hardware,
        revision,
        _RANGES[chip],
        "rpi-issue",
        compiles_arm_mode=True,
    )


MODELS = {
    "pi0": _pi("Zero W Rev 1.1", "model-zero-w", "bcm2835", "9000c1"),
    "pi3": _pi("3 Model B Rev 1.2", "3-model-b", "bcm2837", "a02082"),
    "pi4": _pi("4 Model B Rev 1.4", "4-model-b", "bcm2711", "c03114"),
    "pi5": _pi("5 Model B Rev 1.0", "5-model-b", "bcm2712", "d04170", hardware=""),
    "tk1": BoardModel(
        family=NVIDIA,
        title="NVIDIA Tegra124 PM375",
        compatible=["nvidia,jetson-tk1", "nvidia,tegra124"],
        hardware="jetson-tk1",
        revision="0000",
        release_file="nv_tegra_release",
    ),
    "generic": BoardModel(),
}
# What a build is shown unless it names a model, by the Debian architecture of its target.
DEFAULT_MODELS = {"armel": "pi0", "armhf": "pi4", "arm64": "pi5"}
