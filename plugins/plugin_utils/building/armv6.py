"""What cannot be built for ARMv6, the CPU of a Pi Zero or Pi 1."""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError
from ...module_utils.toolchain.target import Target
from ..schema.apps import App
from . import abi
from .catalog import Catalog


def check_neon(name: str, needs_neon: bool, target: Target) -> None:
    if needs_neon and target.architecture == "armel":
        raise CrossfleetError(
            f"{name} needs a CPU with NEON, and the target {target.name} is for ARMv6, which has none. "
            "Use the stack tflite or ncnn there, or a Pi 2 or later."
        )


def check_wanted(name: str, app: App | None, target: Target, catalog: Catalog) -> None:
    """Refuse what one board wants ahead of the plan, where the same fault would stop the build for every board."""
    stack = catalog.stacks.get((app.stack or "") if app else name)
    check_neon(name, bool(stack and stack.needs_neon), target)
    if app and app.packages and target.architecture == "armel":
        abi.check_packages(f"{name}'s packages", app.suite or "", target, target.abi)
