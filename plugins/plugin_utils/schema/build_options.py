"""What an app, or a step of a library, tells its build system."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator

from ...module_utils.board_models import MODELS
from . import coercion
from .values import AS_WORDS, Scalar, rule

if TYPE_CHECKING:
    ModelName = str
else:
    ModelName = Literal[tuple(MODELS)]


def _option_name(typed: object) -> str:
    return str(typed).strip().removeprefix("-D").removeprefix("--")


def _option_values(typed: object) -> list[str | bool]:
    values: list[str | bool] = []
    for each in typed if isinstance(typed, list) else [typed]:
        if isinstance(each, (list, Mapping)) or "\n" in str(each):
            raise ValueError(f"an option's value is one line, or a list of such, and cannot be {typed!r}.")
        if isinstance(each, bool):
            values.append(each)
        else:
            values.append("" if each is None else str(each))
    return values


def _options(typed: object) -> object:
    if typed and not isinstance(typed, Mapping):
        raise ValueError("it must map names to values, such as {WITH_GUI: false}.")
    return typed or {}


def _imitation(typed: object) -> bool | str:
    if (name := str(typed).strip().lower()) in MODELS:
        return name
    try:
        return coercion.to_bool(typed)
    except ValueError:
        raise ValueError(
            f"it must be true, false or one of the models {', '.join(MODELS)}, but is {typed!r}."
        ) from None


def model_of(imitation: bool | str) -> str:
    """The model that a value of `imitate_board` names, if it names one."""
    return imitation if isinstance(imitation, str) else ""


Imitation = Annotated[bool | ModelName, BeforeValidator(_imitation, json_schema_input_type=bool | str)]
OptionName = Annotated[str, BeforeValidator(_option_name), rule(r"\w[\w.:+-]*", "It is no name of an option.")]
OptionValues = Annotated[
    list[str | bool], BeforeValidator(_option_values, json_schema_input_type=Scalar | list[Scalar] | None)
]
TargetNames = Annotated[list[Annotated[str, rule(r"[\w@/:.][\w@/:.+-]*", "Give a target's plain name.")]], AS_WORDS]
Options = Annotated[dict[OptionName, OptionValues], BeforeValidator(_options)]
