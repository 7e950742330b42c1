"""The small types of the schema. Each takes the spellings that YAML, INI files and `-e` give, and yields one."""

from __future__ import annotations

import contextlib
import os
import re
import reprlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, GetJsonSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, PydanticUndefined

from . import coercion
from .names import split_names

T = TypeVar("T")

Scalar = str | int | float | bool


class _OneOrMany(BeforeValidator):
    """Tells editors, too, that one item may stand for a list."""

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        many = handler(schema)
        return {"anyOf": [many["items"], many]}


def rule(pattern: str, remedy: str) -> AfterValidator:
    """Text that matches a pattern whole."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"{reprlib.repr(text)} cannot stand here. {remedy}")
        return text

    return AfterValidator(check)


def by_key(markers: tuple[str, ...], example: str) -> Discriminator:
    """Choose a union's member by the first of these keys that a mapping has. Tag that member `<KEY>`."""

    def choose(typed: Any) -> str | None:
        keys = typed if isinstance(typed, Mapping) else getattr(typed, "model_fields_set", ())
        return next((f"<{marker}>" for marker in markers if marker in keys), None)

    message = f"it must be a mapping with one of the keys {', '.join(markers)}, such as {example}"
    return Discriminator(choose, custom_error_type="unknown_form", custom_error_message=message)


def by_shape(typed: object) -> str:
    """Choose between a union's members tagged `<mapping>` and `<other>`."""
    return "<mapping>" if isinstance(typed, Mapping) or hasattr(typed, "model_fields_set") else "<other>"


def _as_ansible_does(convert: Callable[[Any], object], wanted: str, typed_as: Any) -> BeforeValidator:
    def read(typed: object) -> object:
        try:
            return convert(typed)
        except ValueError:
            raise ValueError(f"it must be {wanted}, but is {reprlib.repr(typed)}.") from None

    return BeforeValidator(read, json_schema_input_type=typed_as)


def _text(typed: object) -> str:
    if isinstance(typed, (list, Mapping)):
        raise ValueError(f"YAML read this text as {reprlib.repr(typed)}. Put it in quotes.")
    text = "" if typed is None else str(typed)
    if "\0" in text:
        raise ValueError("it holds a NUL character. Remove it.")
    return text


def _lines(typed: object) -> str:
    if isinstance(typed, bool):
        raise ValueError(f"YAML read this text as {typed}. Put it in quotes.")
    return _text(typed).replace("\r\n", "\n")


def _version(typed: object) -> str:
    if not isinstance(typed, str):
        raise ValueError(f"YAML read the version as {reprlib.repr(typed)}, and not as text. Put it in quotes.")
    return typed.strip()


def _number(typed: object) -> object:
    if isinstance(typed, bool):
        raise ValueError(f"it must be a number, but is {typed}.")
    return typed


def lower_case(typed: object) -> str:
    return _text(typed).strip().lower()


def optional_choice(typed: object) -> str | None:
    return lower_case(typed or "") or None


def as_list(typed: object) -> list[object]:
    """One item stands for a list of it, and nothing for an empty list."""
    if isinstance(typed, (list, tuple)):
        return list(typed)
    return [typed] if typed else []


def split_words(typed: object) -> list[str]:
    text = " ".join(str(item) for item in as_list(typed))
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", text)))


def lower_case_keys(typed: object) -> object:
    if not isinstance(typed, Mapping):
        return typed or {}
    found: dict[str, object] = {}
    for key, value in typed.items():
        name = lower_case(key)
        if name in found:
            raise ValueError(f"two are named {name}, as case and spaces do not count. Rename one.")
        found[name] = value
    return found


def _existing(typed: object, info: ValidationInfo, what: str, exists: Callable[[Path], bool]) -> Path:
    """In the collection's own files, the context is the folder at which a relative path starts."""
    text = _text(typed).strip()
    path = Path(info.context or Path.cwd(), os.path.expanduser(text))
    try:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, ValueError):
            path.lstat()  # since Python 3.14, `exists` hides why a path cannot be looked up
        found = bool(text) and exists(path)
    except OSError as error:
        raise ValueError(f"{reprlib.repr(text)} cannot be looked up: {error.strerror}. Check the path.") from None
    if not found:
        raise ValueError(
            f"there is no {what} {text!r} on the controller. "
            f"A relative path starts at the working directory, {Path.cwd()}."
        )
    return path


def existing_file(typed: object, info: ValidationInfo) -> Path:
    """The absolute path. A link stays a link."""
    return _existing(typed, info, "file", Path.is_file)


def _existing_folder(typed: object, info: ValidationInfo) -> Path:
    return _existing(typed, info, "folder", Path.is_dir).resolve()


def _existing_path(typed: object, info: ValidationInfo) -> Path:
    return _existing(typed, info, "file or folder", Path.exists).resolve()


def _hex(digits: int, command: str) -> BeforeValidator:
    def read(typed: object) -> str:
        text = lower_case(typed).rpartition(":")[2]  # as in sha256:...
        if not re.fullmatch(f"[0-9a-f]{{{digits}}}", text):
            raise ValueError(f"{typed!r} is not {digits} hex digits. `{command}` prints them.")
        return text

    return BeforeValidator(read)


IN_LOWER_CASE = BeforeValidator(lower_case)
ONE_OR_MANY = _OneOrMany(as_list)
AS_WORDS = BeforeValidator(split_words, json_schema_input_type=str | list[str])
BY_NAME = BeforeValidator(lower_case_keys)
AS_MAPPING = _as_ansible_does(coercion.to_mapping, "a mapping", PydanticUndefined)

Text = Annotated[str, BeforeValidator(_text, json_schema_input_type=Scalar)]
Lines = Annotated[str, BeforeValidator(_lines, json_schema_input_type=str | int | float)]
Trimmed = Annotated[Text, AfterValidator(str.strip)]
Name = Annotated[str, IN_LOWER_CASE]
Names = Annotated[list[str], BeforeValidator(split_names, json_schema_input_type=str | list[str])]
Version = Annotated[str, BeforeValidator(_version)]
Switch = Annotated[bool, _as_ansible_does(coercion.to_bool, "true or false", bool | str)]
Whole = Annotated[int, _as_ansible_does(coercion.to_int, "a whole number", int | str)]
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number, json_schema_input_type=float | str)]
Count = Annotated[int, BeforeValidator(_number, json_schema_input_type=int | str)]
CommaList = Annotated[list[Text], _as_ansible_does(coercion.to_list, "a list", str | list[str])]
Many = Annotated[list[T], ONE_OR_MANY]

ExistingFile = Annotated[Path, BeforeValidator(existing_file), AfterValidator(Path.resolve)]
ExistingFolder = Annotated[Path, BeforeValidator(_existing_folder)]
ExistingPath = Annotated[Path, BeforeValidator(_existing_path)]

Sha1 = Annotated[str, _hex(40, "sha1sum FILE")]
Sha256 = Annotated[str, _hex(64, "sha256sum FILE")]
Commit = Annotated[str, _hex(40, "git rev-parse TAG^{commit}")]
DebianName = Annotated[Name, rule(r"[a-z0-9][a-z0-9.+-]*", "Give the plain name of a Debian suite or package.")]
