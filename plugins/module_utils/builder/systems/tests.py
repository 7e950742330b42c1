"""A project's own tests, as any build system lists them."""

from __future__ import annotations

from pathlib import Path


def for_a_board(command: list[str]) -> list[str]:
    """A test's command with no emulator. A tool of the builder gets its bare name, since the board has it elsewhere."""
    first, *rest = (command[1:] if command and command[0].endswith("crossfleet-emulate") else command) or [""]
    is_a_tool = Path(first).parent.name in ("bin", "shims") and "/_/" not in first
    return [Path(first).name if is_a_tool else first, *rest]
