"""Whether this builder can imitate a board, and what stands in the way if not."""

from __future__ import annotations

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from ..commands import capture
from ..errors import CrossfleetError
from ..toolchain.target import Target
from . import facts

# Ubuntu's policy, which leaves a user namespace powerless. allow-namespaces.sh exempts one copy of unshare.
_APPARMOR_POLICY = Path("/etc/apparmor.d/unprivileged_userns")
_EXEMPTED = "/usr/local/libexec/crossfleet/unshare-{user}"
_TRY_NAMESPACE = """
mkdir marks changes && mknod marks/include c 0 0
mount -t tmpfs tmpfs changes && mkdir changes/new changes/work
mount -t overlay -o lowerdir=marks:/usr,upperdir=changes/new,workdir=changes/work overlay /usr
! mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc || echo own
"""


@dataclass(frozen=True)
class Obstacle:
    cause: str
    remedy: str  # what to allow
    user_to_exempt: Optional[int] = None  # from AppArmor's policy, if that would mend it

    @property
    def message(self) -> str:
        return (
            f"The builder cannot imitate a board, since {self.cause}. {self.remedy} Or set imitate_board: false, "
            "for a plain cross build on every builder."
        )


def unshare() -> list[str]:
    """The words that run a command in new namespaces."""
    exempted = _EXEMPTED.format(user=os.getuid())
    return [exempted if os.access(exempted, os.X_OK) else "unshare", "--map-root-user", "--mount"]


def is_native(target: Target) -> bool:
    """Whether the builder can run the board's programs with no emulator."""
    return target.architecture == facts.architecture()


def obstacle(cache: Path, targets: Sequence[Target]) -> Obstacle | None:
    if not Path("/lib").is_symlink():
        return Obstacle("its /lib is not a link into /usr", "Install the package usrmerge.")
    try:
        capture([*unshare(), "true"])
    except CrossfleetError as error:
        return _no_namespace(str(error))
    with tempfile.TemporaryDirectory(prefix=".namespace-", dir=cache if cache.exists() else None) as scratch:
        try:
            has_own_binfmt = "own" in capture([*unshare(), "sh", "-ec", _TRY_NAMESPACE], cwd=Path(scratch)).split()
        except CrossfleetError as error:
            return Obstacle(
                f"it cannot mount an overlay in a user namespace ({error})",
                "That needs Linux 5.11, a cache on a local disk and, in a container, --privileged.",
            )
    for target in targets:
        is_registered = Path(f"/proc/sys/fs/binfmt_misc/qemu-{target.machine}").exists()
        if not (is_native(target) or has_own_binfmt or is_registered):
            return Obstacle(
                f"its kernel does not start {target.architecture} programs through QEMU",
                "Install the package qemu-user-binfmt, or use Linux 6.7 or later.",
            )
    return None


def _no_namespace(said: str) -> Obstacle:
    if _APPARMOR_POLICY.exists() and unshare()[0] == "unshare" and os.getuid():
        remedy = "A run with sudo, as with --ask-become-pass, adds a profile that allows it for good."
        return Obstacle("AppArmor forbids it a user namespace", remedy, user_to_exempt=os.getuid())
    return Obstacle(
        f"it may not make a user namespace ({said})",
        "Allow those: run a container with --privileged, and elsewhere see the sysctl user.max_user_namespaces.",
    )
