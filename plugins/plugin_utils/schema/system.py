"""An app's `system`: what it needs of a board that only root can give."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from .base import Model
from .config import ConfigFile, config_file, secret_text
from .values import AS_WORDS, DebianName, Trimmed, as_list, rule

GroupName = Annotated[str, rule(r"\w[\w.-]{0,31}", "Give a group's name, such as video.")]
_NOT_OURS = {
    r"/boot/(firmware/)?config\.txt": "Use system.boot_config, which adds lines to it.",
    r"/etc/(passwd|shadow|group|gshadow|sudoers)": "A fault in it would lock you out. Use system.groups, or sudoers.d.",
    r"/(dev|proc|run|sys|tmp|var/run|var/tmp)/.*": "A boot empties that folder. Use udev, sysctl.d or tmpfiles.d.",
    r"/etc/(sudoers\.d|cron\.\w+)/.*\..*": "A file there is passed over if its name has a dot. Rename it.",
    r".*/udev/rules\.d/.*(?<!\.rules)": "udev reads only names that end with .rules. Rename it.",
    r"/(home|var/lib/crossfleet)/.*": "That is no place of the system's. Use the app's config or files.",
}


def _system_path(path: str) -> str:
    for pattern, remedy in _NOT_OURS.items():
        if re.fullmatch(pattern, path):
            raise ValueError(f"{path} cannot stand here. {remedy}")
    return path


def _mode(typed: object) -> str:
    if not isinstance(typed, str) or not re.fullmatch(r"0?[4-7][0145][0145]", typed.strip()):
        raise ValueError('it must be three octal digits in quotes, such as "600", by which only root can write.')
    return typed.strip()[-3:]


class SystemFile(ConfigFile):
    mode: Annotated[str, BeforeValidator(_mode)] = Field(
        "", description="Its mode, in quotes. By default 644, or 600 if it holds a secret. A script is executable too."
    )


def _system_file(typed: object) -> object:
    if not isinstance(typed, Mapping):
        return config_file(typed)
    config_file({key: value for key, value in typed.items() if key != "mode"})
    return typed


def _boot_lines(typed: object) -> list[str]:
    if any(isinstance(each, Mapping) for each in as_list(typed)):
        raise ValueError("it must be lines of config.txt, such as [dtparam=i2c_arm=on].")
    lines = [line.strip() for each in as_list(typed) for line in secret_text(each).splitlines()]
    for line in lines:
        if len(line) > 98:
            raise ValueError("a line has more than 98 characters, and the firmware would drop the rest. Split it.")
        if not re.fullmatch(r"|#(?! crossfleet ).*|\[.+\]|[\w:.]+[= ].*", line):
            raise ValueError(f"{line!r} is no line of config.txt. Write NAME=VALUE, and quote a line with a comma.")
    return [line for line in lines if line]


SystemPath = Annotated[
    Trimmed,
    rule(
        r"(/\.?\w[\w.+@:=,-]{0,199}){2,16}", "Give a file's full path with no space, such as /etc/udev/rules.d/9.rules."
    ),
    AfterValidator(_system_path),
]


class System(Model):
    EXAMPLE = "{groups: [dialout], packages: [i2c-tools]}"

    files: dict[
        SystemPath, Annotated[SystemFile, BeforeValidator(_system_file, json_schema_input_type=SystemFile | str)]
    ] = Field({}, description="For each absolute path, the `template` or the `content` of a file that root owns.")
    groups: Annotated[list[GroupName], AS_WORDS] = Field(
        [], description="The groups to put the login in. One that the board lacks is made."
    )
    packages: Annotated[list[DebianName], AS_WORDS] = Field(
        [], description="The packages for the board's apt to install."
    )
    boot_config: Annotated[list[str], BeforeValidator(_boot_lines, json_schema_input_type=str | list[str])] = Field(
        [], description="The lines to add to a Pi's `config.txt`."
    )
