"""The JSON files in the output folder that later runs read. Each carries its format."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import read_json, value_sha256, write_json

FORMAT = 1


def write_stored(path: Path, value: dict[str, Any]) -> None:
    write_json(path, {"format": FORMAT, **value})


def read_stored(path: Path) -> dict[str, Any]:
    try:
        value: dict[str, Any] = read_json(path)
        found = value.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CrossfleetError(f"The saved result {path} is damaged ({error!r}). Delete it and run again.") from None
    if found != FORMAT:
        raise CrossfleetError(f"{path} has format {found}, and this crossfleet reads {FORMAT}. Upgrade crossfleet.")
    return value


def file_name(board: str) -> str:
    """A plain name for a board's file, whatever the board is called."""
    readable = re.sub(r"[^A-Za-z0-9_-]", "_", board)[:64]
    return f"{readable}-{value_sha256(board)[:12]}"


def folder_name(board: str) -> str:
    """A folder's name for people to find: the board's own name, if that is plain."""
    return board if re.fullmatch(r"\w[\w.-]{0,99}", board) else file_name(board)
