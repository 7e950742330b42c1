"""A board as a whole machine under qemu-system, with a kernel, systemd and disks."""

from __future__ import annotations

import contextlib
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked
from . import images, memory, processes
from .board import LabBoard, Launcher
from .roots import Root

BOOT_SECONDS = 900
STOP_SECONDS = 120
# QEMU translates a program again for each address at which it is loaded, so random addresses make every start slow.
# The kernel's tests of its own ciphers would be a quarter of a boot. A stock Pi has no memory cgroup.
KERNEL_OPTIONS = "console=ttyAMA0 quiet panic=10 norandmaps mitigations=off cryptomgr.notests cgroup_disable=memory"
_BOOT_ID = "cat /proc/sys/kernel/random/boot_id"


@dataclass(frozen=True)
class VirtualBoard(LabBoard):
    kernel: Root  # has the kernel, its modules and a static busybox
    qemu: list[str]  # the program, with the options that choose the machine
    memory_mb: int

    @property
    def roots(self) -> list[Root]:
        return [self.root, self.kernel]

    @property
    def home(self) -> Path:
        """A disk of its own, so that it outlives a change of the suite, as a light board's home does."""
        return self.folder / "home.img"

    @property
    def _system_disk(self) -> Path:
        return self.folder / f"system-{self.root.path.name}.img"

    def needs_sudo(self) -> bool:
        return False

    def reboot(self, launch: Launcher) -> None:
        before = self._ask(_BOOT_ID)
        self._ask("sudo systemctl reboot")
        self._wait_for_boot(other_than=before)

    def stop(self) -> None:
        if self._running() and self._ask("sync && echo synced && sudo systemctl --no-block poweroff"):
            deadline = time.monotonic() + STOP_SECONDS
            while self._running() and time.monotonic() < deadline:
                time.sleep(0.2)
        self.cut_power()

    def _boot_settings(self) -> list[object]:
        return [(self.scripts / "init").read_text(), self.kernel.path.name, self.qemu, self.memory_mb, KERNEL_OPTIONS]

    def _boot(self, launch: Launcher) -> None:
        with locked(self.root.lab / "memory.lock"):  # or two machines would each count on the same memory
            memory.require_free_memory(self.name, self.memory_mb)
            self._make_disks()
            self._start_qemu()
        self._wait_for_boot()

    def _make_disks(self) -> None:
        for disk in self.folder.glob("system-*.img"):
            if disk != self._system_disk:
                disk.unlink()
        images.make_disk(self._system_disk, self.root.path)
        images.make_disk(self.home)
        images.make_initramfs(self.folder / "initramfs", self.kernel.path, self.scripts / "init", self.folder / "files")

    def _start_qemu(self) -> None:
        with (self.folder / "log").open("a") as log:
            # It outlives this task, and is found again by its name.
            qemu = subprocess.Popen(
                self._command(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while qemu.poll() is None and not self._running():
            time.sleep(0.02)

    def _command(self) -> list[str]:
        kernel = next(self.kernel.path.glob("boot/vmlinuz-*"))
        return [
            *self.qemu,
            *("-m", f"{self.memory_mb}M", "-nodefaults", "-no-user-config", "-display", "none", "-serial", "stdio"),
            *("-kernel", str(kernel), "-initrd", "initramfs", "-append", KERNEL_OPTIONS),
            # The kernel finds these devices in reverse, so the system is vda.
            *("-drive", f"if=none,id=home,format=raw,file={self.home.name}", "-device", "virtio-blk-device,drive=home"),
            *("-drive", f"if=none,id=system,format=raw,file={self._system_disk.name}"),
            *("-device", "virtio-blk-device,drive=system", "-device", "virtio-rng-device"),
            # With `restrict`, the board reaches neither the host nor anything beyond it.
            *("-netdev", f"user,id=net,restrict=on,ipv6=off,hostfwd=tcp:127.0.0.1:{self.port}-:22"),
            *("-device", "virtio-net-device,netdev=net"),
            *("-name", processes.qemu_name(self.folder, self.port, self._fingerprint())),
        ]

    def _wait_for_boot(self, other_than: str = "") -> None:
        log = self.folder / "log"
        deadline = time.monotonic() + BOOT_SECONDS
        while self._ask(f"systemctl is-system-running --wait >/dev/null; {_BOOT_ID}") in ("", other_than):
            if not self._running() or time.monotonic() > deadline:
                self.cut_power()
                last_lines = "\n".join(log.read_text(errors="replace").strip().splitlines()[-10:])
                raise CrossfleetError(f"The emulated board {self.name} did not boot. {log} ends with:\n{last_lines}")
            time.sleep(1)

    def _ask(self, command: str) -> str:
        """What a command prints on the board, or nothing if the board does not answer."""
        options = ["-F", str(self.root.lab / "ssh_config"), "-oBatchMode=yes", "-oConnectTimeout=20"]
        with contextlib.suppress(subprocess.TimeoutExpired):
            done = subprocess.run(
                ["ssh", "-n", *options, self.name, command], capture_output=True, timeout=STOP_SECONDS, check=False
            )
            return done.stdout.decode(errors="replace").strip()
        return ""
