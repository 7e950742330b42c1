"""The base of every mapping in the schema, and the wording of what is wrong with one."""

from __future__ import annotations

import functools
import re
import reprlib
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ...module_utils.errors import CrossfleetError
from .names import unknown

# Field is for action plugins, which must import this package before pydantic.
__all__ = ["MAX_FAULTS", "PREFIX", "Field", "Model", "parse"]

T = TypeVar("T")

PREFIX = "crossfleet_"
MAX_FAULTS = 20


class Model(BaseModel):
    """A mapping with known keys. A key with no value counts as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, regex_engine="python-re")

    EXAMPLE: ClassVar[str] = "{KEY: VALUE}"

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, typed: object) -> object:
        if isinstance(typed, cls):
            return typed
        if not isinstance(typed, Mapping):
            raise ValueError(f"it must be a mapping, such as {cls.EXAMPLE}, but is {reprlib.repr(typed)}.")
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        for key in typed:
            if key not in fields:
                raise ValueError(f"{unknown('key', str(key), fields)} The keys are {', '.join(fields)}.")
        given = {key: value for key, value in typed.items() if value is not None}
        for key, field in fields.items():
            if field.is_required() and key not in given:
                raise ValueError(f"it has no {key}. Add one. {field.description or ''}".strip())
        return given


def parse(kind: type[T], value: object, place: str, context: object = None) -> T:
    """Read a value as it was typed. `place` is where the user finds it: a variable's name, a file's, or PREFIX."""
    try:
        return cast("T", _adapter(cast("Any", kind)).validate_python(value, context=context))
    except ValidationError as error:
        faults = dict.fromkeys(_describe(detail, place) for detail in error.errors())
        raise CrossfleetError("\n".join(list(faults)[:MAX_FAULTS])) from None


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _describe(detail: ErrorDetails, place: str) -> str:
    """Word one fault, as in "crossfleet_apps.camera.checks[0].timeout: it should be ..."."""
    what = "value"
    for step in detail["loc"]:
        if isinstance(step, int):
            place += f"[{step}]"
        elif not step.startswith(("[", "<")):  # pydantic's mark of a key, and ours of a union's member
            place += step if place in ("", PREFIX) else f".{step}"
            what = step
    fault = _fault(detail, what)
    return fault if place in ("", PREFIX) else f"{place}: {fault}"


def _fault(detail: ErrorDetails, what: str) -> str:
    context = detail.get("ctx", {})
    if detail["type"] == "value_error":
        return str(context["error"])
    if detail["type"] in ("enum", "literal_error"):
        choices = re.findall(r"'([^']*)'", context["expected"]) or re.findall(r"\d+", context["expected"])
        return unknown(what, str(detail["input"]), choices)
    if detail["type"] == "too_short":
        return "it is empty. Give at least one."
    rule = re.sub(r"^\w+ should", "it should", detail["msg"]).replace("dictionary", "mapping")
    return f"{rule}, but is {reprlib.repr(detail['input'])}."
