"""The commands by which a build asks what machine it is on, or changes that machine."""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path

from . import tools
from .folders import Folders

# An install may call these to tell the running system, which is not the one that will have the files.
_DO_NOTHING = (
    *("bin/mandb", "bin/systemctl", "bin/udevadm", "bin/install-info"),
    *("bin/update-desktop-database", "bin/update-mime-database", "bin/gtk-update-icon-cache"),
)


def write(folders: Folders) -> None:
    """Write those of the imitated board."""
    target, usr = folders.directory.library.target, tools.bare(folders).parent
    for name in _DO_NOTHING:
        tools.write_script(usr / name, "")
    tools.fill_in(folders, "sudo.sh", usr / "bin/sudo", {})
    libraries = [*(f"{prefix}/lib" for prefix in folders.install_prefixes), "/usr/lib"]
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
    return [
        f"It runs `setcap {folders.with_users_paths(call.replace(folders.prefix, 'PREFIX'))}`, and a release's files "
        "cannot have capabilities. Start its launcher with sudo, or from a system unit with User= and "
        "AmbientCapabilities=."
        for call in dict.fromkeys(calls)
    ]


def _setcap_log(folders: Folders) -> Path:
    return folders.work / "tools/setcap.log"
