"""Filling a target's folder on the builder: its toolchain files and, for a user's own target, its tools."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List

from ..errors import CrossfleetError
from ..files import replacing
from .own import OwnToolchain
from .target import Archive, Target

# The parts of the C library that projects look for.
_LOOKED_FOR = ("libdl.a", "libm.so", "libpthread.a", "librt.a")


@dataclass(frozen=True)
class SetupPlan:
    target: Target
    cache: Path
    files: Dict[str, str]  # the text of each
    is_native: bool  # whether the builder has the target's architecture
    debian_mirror: str = ""
    sent: Dict[str, Path] = field(default_factory=dict)  # the archive of each part that was asked for


@dataclass(frozen=True)
class SetupResult:
    changed: bool = False
    send: List[str] = field(default_factory=list)  # the parts whose archives the builder needs first


def dry_run(plan: SetupPlan) -> SetupResult:
    own = OwnToolchain(plan.target, plan.cache)
    is_due = plan.target.is_own and (bool(own.stale_parts()) or not own.facts())
    return SetupResult(changed=is_due or bool(_stale_files(plan)))


def apply(plan: SetupPlan) -> SetupResult:
    outcome = _install_own(plan) if plan.target.is_own else SetupResult()
    if outcome.send:
        return outcome
    stale = _stale_files(plan)
    for path, text in stale.items():
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
            scratch.chmod(0o644)
    if plan.is_native:
        _make_root(plan)
    return SetupResult(changed=outcome.changed or bool(stale))


def _stale_files(plan: SetupPlan) -> dict[Path, str]:
    texts = {plan.target.folder(plan.cache) / name: text for name, text in plan.files.items()}
    return {path: text for path, text in texts.items() if not path.exists() or path.read_bytes() != text.encode()}


def _install_own(plan: SetupPlan) -> SetupResult:
    own = OwnToolchain(plan.target, plan.cache)
    try:
        archives = [kind for kind, part in own.parts.items() if isinstance(part.given, Archive)]
        wanted = [kind for kind in archives if kind not in plan.sent and not own.parts[kind].is_current()]
        if wanted:
            return SetupResult(send=wanted)
        return SetupResult(changed=own.install(plan.debian_mirror, plan.sent))
    except CrossfleetError as error:
        raise CrossfleetError(f"The target {plan.target.name} cannot be used: {str(error).rstrip('.')}.") from None


def _make_root(plan: SetupPlan) -> None:
    """Make a root for CMake to search, so that the builder's other libraries stay out of its sight."""
    folder = plan.target.folder(plan.cache) / "root/lib"
    folder.mkdir(parents=True, exist_ok=True)
    for name in _LOOKED_FOR:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"/usr/lib/{plan.target.triplet}/{name}")
