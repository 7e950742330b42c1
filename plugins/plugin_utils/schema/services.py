"""What an app has that may differ from board to board: its service, config and checks, and the access it needs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from .base import Model
from .checks import AppCheck, with_unique_names
from .values import AS_WORDS, ONE_OR_MANY, Scalar, Whole, as_list, rule

MOST_WATCH_SECONDS = 3600
_OURS = {
    "Environment": "Use service.environment, which the checks see too.",
    "ExecStart": "Use the app's programs, and service.arguments.",
    "WantedBy": "The service is always started at boot.",
}
_UNIT_TYPES = ("service", "target", "socket", "mount", "automount", "device", "path", "timer", "swap", "slice")


def _arguments(typed: object) -> list[str]:
    if not isinstance(typed, str):
        return [str(word) for word in as_list(typed)]
    try:
        return shlex.split(typed)
    except ValueError as error:
        raise ValueError(f"they cannot be read ({error}). Give them as a list.") from None


def _secret_text(typed: object) -> str:
    """No message repeats the value."""
    if isinstance(typed, (list, Mapping)) or "\0" in str(typed):
        raise ValueError("it must be text or a number, with no NUL character. Put it in quotes.")
    if isinstance(typed, bool):
        return str(typed).lower()
    return "" if typed is None else str(typed)


def _pairs(typed: object) -> object:
    """A mapping, which may also be written as a list of NAME=VALUE."""
    if isinstance(typed, Mapping):
        return typed
    items = [str(item) for item in as_list(typed)]
    if not all("=" in item for item in items):
        raise ValueError("it must map names to values, such as {NAME: value}.")
    return {name.strip(): value for name, _, value in (item.partition("=") for item in items)}


def _unit_name(name: str) -> str:
    if name in ("network", "network-online"):
        return "network-online.target"
    return name if name.rpartition(".")[2] in _UNIT_TYPES else f"{name}.service"


def _setting_name(name: str) -> str:
    if name in _OURS:
        raise ValueError(f"{name} cannot be set here. {_OURS[name]}")
    return name


def _setting_values(typed: object) -> list[str]:
    values = [_secret_text(each).strip() for each in (typed if isinstance(typed, list) else [typed])]
    if any(re.search(r"[\r\n]|\\$", value) for value in values):
        raise ValueError("a setting is one line that does not end with a backslash, or a list of such.")
    return values


SecretText = Annotated[str, BeforeValidator(_secret_text, json_schema_input_type=Scalar | None)]
VariableName = Annotated[
    str, rule(r"(?!CROSSFLEET_)[A-Za-z_]\w*", "A variable's name has letters, digits and _, and is not CROSSFLEET_*.")
]
UnitName = Annotated[str, rule(r"\w[\w:.@\\-]*", "Give a unit's name."), AfterValidator(_unit_name)]
SettingName = Annotated[
    str,
    rule(r"[A-Z][A-Za-z0-9]*", "Spell a setting as systemd does, such as MemoryMax."),
    AfterValidator(_setting_name),
]
SettingValues = Annotated[list[str], BeforeValidator(_setting_values, json_schema_input_type=Scalar | list[Scalar])]


class Service(Model):
    EXAMPLE = "{arguments: [--port, 80]}, or else true or false"

    arguments: Annotated[list[str], BeforeValidator(_arguments, json_schema_input_type=str | list[Scalar])] = Field(
        [], description="The main program's arguments."
    )
    watch: Annotated[Whole, Field(ge=0, le=MOST_WATCH_SECONDS)] = Field(
        15, description="For how many seconds a new release must run, with no crash or restart, before it is confirmed."
    )
    environment: Annotated[dict[VariableName, SecretText], BeforeValidator(_pairs)] = Field(
        {}, description="Variables for the service, its checks and the hooks."
    )
    after: Annotated[list[UnitName], AS_WORDS] = Field(
        [], description="The units, such as `network-online.target`, and the other apps that must start first."
    )
    settings: Annotated[dict[SettingName, SettingValues], BeforeValidator(_pairs)] = Field(
        {}, description="Any other settings of systemd, such as `MemoryMax`. A list repeats the setting."
    )


def _service(typed: object) -> object:
    if isinstance(typed, bool):
        return {} if typed else None
    return typed


class ConfigFile(Model):
    EXAMPLE = "{template: camera.conf.j2} or {content: TEXT}"

    template: SecretText = Field("", description="A Jinja template on the controller.")
    content: SecretText = Field("", description="In place of `template`: the file's text.")


def _config_file(typed: object) -> object:
    if isinstance(typed, Mapping):
        if len(typed) != 1:
            raise ValueError("it needs either a template or its content.")
        return typed
    text = _secret_text(typed)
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
    dict[ConfigName, Annotated[ConfigFile, BeforeValidator(_config_file, json_schema_input_type=ConfigFile | str)]],
    AfterValidator(_no_file_within_a_file),
]


def _check(typed: object) -> object:
    return typed if isinstance(typed, Mapping) else {"run": typed}


Checks = Annotated[
    list[Annotated[AppCheck, BeforeValidator(_check, json_schema_input_type=AppCheck | str)]],
    ONE_OR_MANY,
    AfterValidator(with_unique_names),
]
GroupName = Annotated[str, rule(r"\w[\w.-]{0,31}", "Give a group's name, such as video.")]
DevicePath = Annotated[str, rule(r"/[\w./:@+-]{1,200}", "Give a device's full path, such as /dev/gpiochip0.")]


class BoardApp(Model):
    """The keys of an app that a deploy reads, with each board's own variables."""

    service: Annotated[Service | None, BeforeValidator(_service, json_schema_input_type=Service | bool)] = Field(
        None, description="`true`, or the service's settings, to run the main program as a systemd service."
    )
    config: Config = Field({}, description="For each file in `$CROSSFLEET_CONFIG`, the Jinja template that makes it.")
    checks: Checks = Field([], description="Commands that a release must pass.")
    groups: Annotated[list[GroupName], AS_WORDS] = Field([], description="The groups that the login must be in.")
    devices: Annotated[list[DevicePath], AS_WORDS] = Field(
        [], description="The devices that the login must be able to read and write."
    )

    @property
    def commands(self) -> list[AppCheck]:
        """The app's checks without the project's own tests, which are built with it."""
        return [check for check in self.checks if not check.test_command]

    @property
    def has_settings(self) -> bool:
        """Whether it has any but a plain service, which is all that a manifest can tell."""
        has_service_keys = self.service and self.service.model_fields_set
        return bool(self.config or self.commands or self.groups or self.devices or has_service_keys)
