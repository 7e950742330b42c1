"""Reading values in the spellings that Ansible's modules take. Each function raises ValueError for any other."""

from __future__ import annotations

import ast
import decimal
import json
import re
from typing import Any

_TRUE = ("y", "yes", "on", "1", "true", "t", 1)
_FALSE = ("n", "no", "off", "0", "false", "f", 0)
_SIZE_PREFIXES = ("", "K", "M", "G", "T", "P", "E", "Z", "Y")
_LONG_SIZE_PREFIXES = ("", "KILO", "MEGA", "GIGA", "TERA", "PETA", "EXA", "ZETTA", "YOTTA")


def to_bool(typed: object) -> bool:
    word = typed.strip().lower() if isinstance(typed, str) else typed
    if word not in (*_TRUE, *_FALSE):
        raise ValueError("it is neither true nor false")
    return word in _TRUE


def to_int(typed: Any) -> int:
    if isinstance(typed, int):
        return typed
    try:
        number = decimal.Decimal(typed)
        whole = int(number)
    except (ArithmeticError, TypeError):
        raise ValueError("it is no number") from None
    if whole != number:
        raise ValueError("it has a fraction")
    return whole


def to_list(typed: object) -> list[object]:
    """Text is split at its commas, and a number is a list of one."""
    if isinstance(typed, list):
        return typed
    if isinstance(typed, (str, int, float)):
        return list(str(typed).split(","))
    raise ValueError("it is no list")


def to_mapping(typed: object) -> dict[Any, Any]:
    """Text may be JSON, a Python literal, or pairs such as `a=1, b="x y"`."""
    if isinstance(typed, dict):
        return typed
    if isinstance(typed, str) and typed.startswith("{"):
        return _literal(typed)
    if isinstance(typed, str) and "=" in typed:
        return dict(word.split("=", 1) for word in _words(typed.strip()))
    raise ValueError("it is no mapping")


def to_bytes(typed: str) -> int:
    """A size such as `5GB`, `5 G` or `5 gigabyte`, in any case. A kilobyte has 1024 bytes."""
    found = re.fullmatch(r"([0-9]*\.?[0-9]+)\s*([A-Z]*)", typed.strip().upper())
    if not found:
        raise ValueError("it is no size")
    number, unit = found.groups()
    for power, (prefix, long_prefix) in enumerate(zip(_SIZE_PREFIXES, _LONG_SIZE_PREFIXES, strict=True)):
        if unit in (prefix, f"{prefix}B", f"{long_prefix}BYTE"):
            return round(float(number) * (1 << 10 * power))
    raise ValueError("it has an unknown unit")


def _literal(text: str) -> dict[Any, Any]:
    for read in (json.loads, ast.literal_eval):
        try:
            value = read(text)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            continue
        if isinstance(value, dict):
            return value
    raise ValueError("it is no mapping")


def _words(text: str) -> list[str]:
    """Split at the commas and spaces that are neither in quotes nor after a backslash."""
    words = [""]
    quote = ""
    letters = iter(text)
    for letter in letters:
        if letter == "\\":
            words[-1] += next(letters, "")
        elif letter == quote:
            quote = ""
        elif not quote and letter in "'\"":
            quote = letter
        elif not quote and letter in ", ":
            words.append("")
        else:
            words[-1] += letter
    return [word for word in words if word]
