"""An app's `service` and `services`."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .base import Model
from .config import SecretText, secret_text
from .values import AS_WORDS, BY_NAME, Name, Scalar, Trimmed, Whole, as_list, rule

MOST_WATCH_SECONDS = 3600
MOST_SERVICES = 100
_OURS = {
    "Environment": "Use service.environment, which the checks see too.",
    "ExecStart": "Use service.program and service.arguments.",
    "OnCalendar": "Use service.schedule.",
    "AmbientCapabilities": "Use service.capabilities.",
    "WantedBy": "The service is always started at boot.",
}
_CAPABILITIES = """
    AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF CHECKPOINT_RESTORE CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER
    FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN NET_BIND_SERVICE
    NET_BROADCAST NET_RAW PERFMON SETFCAP SETGID SETPCAP SETUID SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT SYS_MODULE SYS_NICE
    SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG WAKE_ALARM
"""
# In a system unit, each of these would have root run, read or write something of the login's.
_AS_ROOT = re.compile(r"(Dynamic)?User=.*|PermissionsStartOnly=.*|EnvironmentFile=.*|Exec\w+=[-@:|]*[+!].*")
_UNIT_TYPES = ("service", "target", "socket", "mount", "automount", "device", "path", "timer", "swap", "slice")


def _arguments(typed: object) -> list[str]:
    if not isinstance(typed, str):
        return [str(word) for word in as_list(typed)]
    try:
        return shlex.split(typed)
    except ValueError as error:
        raise ValueError(f"they cannot be read ({error}). Give them as a list.") from None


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
    values = [secret_text(each).strip() for each in (typed if isinstance(typed, list) else [typed])]
    if any(re.search(r"[\r\n]|\\$", value) for value in values):
        raise ValueError("a setting is one line that does not end with a backslash, or a list of such.")
    return values


def _capability(name: str) -> str:
    plain = name.upper().removeprefix("CAP_")
    if plain not in _CAPABILITIES.split():
        raise ValueError(f"Linux has no capability {name}. Give one such as NET_RAW or NET_BIND_SERVICE.")
    return f"CAP_{plain}"


Program = Annotated[
    Trimmed, rule(r"((\w[\w.+-]*/)*\w[\w.+-]*)?", "Give a program's name alone, and the rest in arguments.")
]
Calendar = Annotated[
    Trimmed,
    rule(r"([A-Za-z0-9*][\w *,./:~+-]*)?", "Give systemd's calendar form in quotes, such as 'daily' or '03:00'."),
]
TimeSpan = Annotated[Trimmed, rule(r"([0-9]{1,9} ?(s|sec|m|min|h|d)? ?)*", "Give a time such as 90s, 30min or 1h.")]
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

    program: Program = Field("", description="The program to run. By default, the one with the service's name.")
    arguments: Annotated[list[str], BeforeValidator(_arguments, json_schema_input_type=str | list[Scalar])] = Field(
        [], description="The program's arguments."
    )
    watch: Annotated[Whole, Field(ge=0, le=MOST_WATCH_SECONDS)] = Field(
        15, description="For how many seconds, up to 3,600, a new release is watched. A job is not, unless asked."
    )
    environment: Annotated[dict[VariableName, SecretText], BeforeValidator(_pairs)] = Field(
        {}, description="Variables for the service, its checks and the hooks."
    )
    after: Annotated[list[UnitName], AS_WORDS] = Field(
        [], description="The units, such as `network-online.target`, and the services and apps that must start first."
    )
    settings: Annotated[dict[SettingName, SettingValues], BeforeValidator(_pairs)] = Field(
        {}, description="Any other settings of systemd, such as `MemoryMax`. A list repeats the setting."
    )
    schedule: Calendar = Field(
        "", description="When to run it, in systemd's calendar form, such as `daily` or `03:00`."
    )
    random_delay: TimeSpan = Field("", description="The most by which each scheduled run is put off, such as `30min`.")
    capabilities: Annotated[list[Annotated[str, AfterValidator(_capability)]], AS_WORDS] = Field(
        [], description="The capabilities of Linux that it needs, such as `NET_RAW`. To set them up takes root once."
    )

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.schedule.isdecimal():
            raise ValueError(f"its schedule is the number {self.schedule}. YAML reads a time so: put it in quotes.")
        if re.fullmatch(r"([0-9*][0-9*,/-]* +){4}\S+", self.schedule):
            raise ValueError("its schedule has cron's form. Give systemd's, such as 'Mon 03:00' or '*:0/15'.")
        if self.random_delay and not self.schedule:
            raise ValueError("it has a random_delay and no schedule. Add one, such as schedule: daily.")
        for name, values in self.settings.items():
            if self.capabilities and any(_AS_ROOT.fullmatch(f"{name}={value}") for value in values):
                raise ValueError(f"with capabilities, this setting of {name} would act as root. Remove it.")
        return self


def _service(typed: object) -> object:
    if isinstance(typed, bool):
        return {} if typed else None
    return typed


def _named_service(typed: object) -> object:
    return {} if typed is None or typed is True else typed


def _service_name(name: str) -> str:
    if name == "recovery":
        raise ValueError("crossfleet has a unit of that name for each app. Choose another.")
    return name


def _in_starting_order(services: dict[str, Service]) -> dict[str, Service]:
    """Each comes after those that it names, and otherwise keeps its place."""
    waiting = {name: {unit.removesuffix(".service") for unit in each.after} for name, each in services.items()}
    ordered = {}
    while waiting:
        ready = next((name for name, earlier in waiting.items() if not earlier & waiting.keys()), None)
        if not ready:
            raise ValueError(f"{', '.join(waiting)} cannot start, since `after` goes in a circle. Take one name out.")
        ordered[ready] = services[ready]
        del waiting[ready]
    return ordered


OnlyService = Annotated[Service | None, BeforeValidator(_service, json_schema_input_type=Service | bool)]
ServiceName = Annotated[
    Name,
    rule(
        r"[a-z][a-z0-9_-]{0,39}", "A service's name starts with a letter, and has at most 40 letters, digits, _ and -."
    ),
    AfterValidator(_service_name),
]
Services = Annotated[
    dict[
        ServiceName, Annotated[Service, BeforeValidator(_named_service, json_schema_input_type=Service | bool | None)]
    ],
    BY_NAME,
    Field(max_length=MOST_SERVICES),
    AfterValidator(_in_starting_order),
]
