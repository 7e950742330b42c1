"""Files that are rendered for each board, and other text that may be secret."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from .base import Model
from .values import Scalar, rule


def secret_text(typed: object) -> str:
    """No message repeats the value."""
    if isinstance(typed, (list, Mapping)) or "\0" in str(typed):
        raise ValueError("it must be text or a number, with no NUL character. Put it in quotes.")
    if isinstance(typed, bool):
        return str(typed).lower()
    return "" if typed is None else str(typed)


SecretText = Annotated[str, BeforeValidator(secret_text, json_schema_input_type=Scalar | None)]


class ConfigFile(Model):
    EXAMPLE = "{template: camera.conf.j2} or {content: TEXT}"

    template: SecretText = Field("", description="A Jinja template on the controller.")
    content: SecretText = Field("", description="In place of `template`: the file's text.")


def config_file(typed: object) -> object:
    if isinstance(typed, Mapping):
        if len(typed) != 1:
            raise ValueError("it needs either a template or its content.")
        return typed
    text = secret_text(typed)
    is_path = text.strip().endswith(".j2") or not re.search(r"[\n=]", text)
    return {"template": text.strip()} if is_path else {"content": text}


def _no_file_within_a_file(files: dict[str, ConfigFile]) -> dict[str, ConfigFile]:
    for name in files:
        if any(other.startswith(f"{name}/") for other in files):
            raise ValueError(f"{name} is both a file and a folder. Rename one.")
    return files


ConfigName = Annotated[
    str, rule(r"(\.?\w[\w.+@-]*/){0,8}\.?\w[\w.+@-]*", "Give a plain path within the config folder, such as app.conf.")
]
Config = Annotated[
    dict[ConfigName, Annotated[ConfigFile, BeforeValidator(config_file, json_schema_input_type=ConfigFile | str)]],
    AfterValidator(_no_file_within_a_file),
]
