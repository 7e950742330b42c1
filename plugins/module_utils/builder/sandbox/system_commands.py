"""The commands by which a build asks what machine it is on, or changes that machine."""

from __future__ import annotations

import re
import shlex
import shutil
from pathlib import Path

from ..supervisor import AccessKind
from . import tools
from .folders import Folders

# An install may call these to tell the running system, which is not the one that will have the files.
_DO_NOTHING = (
    *("bin/mandb", "bin/systemctl", "bin/udevadm", "bin/install-info"),
    *("bin/update-desktop-database", "bin/update-mime-database", "bin/gtk-update-icon-cache"),
)
_INSTALL_SCRIPT = re.compile(r".*\.(sh|py|mk)|Makefile|cmake_install\.cmake|.*install[\w-]*")
_SETCAP = re.compile(r"""(?m)^(?:(?!echo|printf|message)[^#\n])*?\bsetcap["',]*\s+(["']?cap_[^;&|\n]{1,200})""")


def write(folders: Folders) -> None:
    """Write those of the imitated board."""
    target, usr = folders.directory.library.target, tools.bare(folders).parent
    for name in _DO_NOTHING:
        tools.write_script(usr / name, "")
    tools.fill_in(folders, "sudo.sh", usr / "bin/sudo", {})
    libraries = [*folders.installed_library_folders, "/usr/lib"]
    tools.fill_in(folders, "ldconfig.sh", usr / "sbin/ldconfig", {"folders": libraries})
    tools.forward(usr / "sbin/setcap", str(tools.prefixed(folders) / "setcap"))
    tools.forward(usr / "bin/ldd", f"/lib/{target.loader} --list")
    answers = {
        "dpkg": ("--print-architecture", target.architecture),
        "getconf": ("LONG_BIT", "64" if target.machine == "aarch64" else "32"),
    }
    for name, (question, answer) in answers.items():
        copy = shutil.copy(f"/usr/bin/{name}", folders.work / "tools")
        tools.write_script(usr / "bin" / name, f'[ "$*" != {question} ] || exec echo {answer}\nexec {copy} "$@"')


def write_setcap(folders: Folders) -> None:
    """A release's files cannot have capabilities, so each call is only noted."""
    tools.write_script(tools.prefixed(folders) / "setcap", f'echo "$*" >>{shlex.quote(str(_setcap_log(folders)))}')


def notes(folders: Folders) -> list[str]:
    """What the user should know of the calls that were noted."""
    log = _setcap_log(folders)
    calls = log.read_text(errors="replace").replace(str(folders.stage), "").splitlines() if log.exists() else []
    calls = calls or _skipped_calls(folders)
    return [
        f"It runs `setcap {folders.with_users_paths(call.replace(folders.prefix, 'PREFIX'))}`, and a release's files "
        "cannot have capabilities. Name those in its service's capabilities, or start its launcher with sudo."
        for call in dict.fromkeys(calls)
    ]


def _skipped_calls(folders: Folders) -> list[str]:
    """An install script often leaves setcap out if it has a DESTDIR."""
    accesses = folders.directory.supervisor.accesses()
    read = {each.path for each in accesses if each.use == AccessKind.READ and folders.tree in each.path.parents}
    scripts = sorted(path for path in read if path.is_file() and _INSTALL_SCRIPT.fullmatch(path.name))
    texts = (path.read_text(errors="replace") for path in scripts)
    return [call.strip() for text in texts if "DESTDIR" in text for call in _SETCAP.findall(text)]


def _setcap_log(folders: Folders) -> Path:
    return folders.work / "tools/setcap.log"
