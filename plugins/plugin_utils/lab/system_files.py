"""The files that are laid over an emulated board's root, as text by path."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass

# By QEMU's name: the first bytes of a program, for binfmt_misc.
_ELF_MAGIC = {
    "arm": r"\x7fELF\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x28\x00",
    "aarch64": r"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00",
}
_ELF_MASK = r"\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff"
_SSHD_CONFIG = """\
HostKey /etc/ssh/ssh_host_ed25519_key
AuthenticationMethods publickey
AuthorizedKeysFile /etc/ssh/authorized_keys .ssh/authorized_keys
PidFile none
Subsystem sftp /usr/lib/openssh/sftp-server
{own_line}

# The default exchange of newer releases takes seconds under emulation.
KexAlgorithms curve25519-sha256
"""


@dataclass(frozen=True)
class LabHardware:
    """One of the models in roles/lab/vars/main/models.yml."""

    architecture: str
    qemu_cpu: str
    cpuinfo: dict[str, object]  # the lines of each core
    cores: int = 4


def of_a_light_board(name: str, user: str, port: int, hardware: LabHardware) -> dict[str, str]:
    qemu = "aarch64" if hardware.architecture == "arm64" else "arm"
    emulator = {"PORT": str(port), "QEMU": qemu, "ELF_MAGIC": _ELF_MAGIC[qemu], "ELF_MASK": _ELF_MASK}
    return _of_any_board(name, hardware, f"SetEnv QEMU_CPU={hardware.qemu_cpu}") | {
        "etc/default/emulator": "".join(f"{key}={shlex.quote(value)}\n" for key, value in emulator.items()),
        "etc/group": f"{user}:x:1000:\n",
        "etc/passwd": f"root:*:0:0::/root:/bin/bash\n{user}:*:1000:1000::/home/{user}:/bin/bash\n",
        "sys/devices/system/cpu/online": f"0-{hardware.cores - 1}\n",
        "sys/devices/system/cpu/present": f"0-{hardware.cores - 1}\n",
    }


def of_a_vm(name: str, hardware: LabHardware) -> dict[str, str]:
    """roles/lab/vars/main/vm.yml adds those of systemd, PAM and sudo."""
    return _of_any_board(name, hardware, "UsePAM yes")


def _of_any_board(name: str, hardware: LabHardware, sshd_line: str) -> dict[str, str]:
    hostname = re.sub(r"[^A-Za-z0-9]+", "-", name)[:63].strip("-")  # an inventory allows more, such as pi_5
    return {
        "etc/hostname": f"{hostname}\n",
        "etc/hosts": f"127.0.0.1 localhost\n127.0.1.1 {hostname}\n::1 localhost\n",
        "etc/resolv.conf": "nameserver 127.0.0.1\n",  # in place of the host's, which mmdebstrap copies
        "etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\nprotocols: files\nservices: files\n",
        "etc/ssh/sshd_config": _SSHD_CONFIG.format(own_line=sshd_line),
        "proc/cpuinfo": "".join(_lines_of_core(core, hardware) for core in range(hardware.cores)),
    }


def _lines_of_core(core: int, hardware: LabHardware) -> str:
    """The kernel puts a tab after each name that is shorter than its column."""
    fields = {"processor": core, **hardware.cpuinfo}
    names = {name: f"{name}\t" if len(name) < 16 else name for name in fields}
    return "".join(f"{names[name]}: {value}\n" for name, value in fields.items()) + "\n"
