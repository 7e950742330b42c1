"""The systemd user unit of an app's service, and the files that go with it."""

from __future__ import annotations

import re
from pathlib import Path

from ..board.program import part, without_comments
from ..schema.services import Service

START_SECONDS = 180  # more than wait_for_units.sh takes

# The settings that belong under [Unit]. All others go under [Service].
_OF_THE_UNIT = re.compile(
    r"Description|Documentation|Wants|Requires|Requisite|BindsTo|PartOf|Upholds|Conflicts|Before|After|"
    r"OnFailure\w*|OnSuccess\w*|\w*Propagat\w+|JoinsNamespaceOf|\w+MountsFor|IgnoreOnIsolate|StopWhenUnneeded|"
    r"RefuseManual\w+|DefaultDependencies|CollectMode|(Failure|Success)Action\w*|Job\w+|StartLimit\w+|"
    r"RebootArgument|Condition\w+|Assert\w+"
)

# systemd passes over a limit for which a user's units have no controller.
_CONTROLLERS = {
    re.compile(r"(Startup)?Memory(Min|Low|High|Max|Limit|Z?SwapMax)"): "memory",
    re.compile(r"(Startup)?CPU(Quota|Weight|Shares)"): "cpu",
    re.compile(r"(Startup)?Allowed(CPUs|MemoryNodes)"): "cpuset",
    re.compile(r"(Startup)?IO(Device)?Weight|IO(Read|Write)\w+Max"): "io",
    re.compile("TasksMax"): "pids",
}

Lines = list[tuple[str, str]]


def service_files(app: str, service: Service) -> dict[str, str]:
    files = {f"crossfleet-{app}.service": _service_unit(app, service), "watch": f"{service.watch}\n"}
    files["keep_log"] = f"{part('journal')}\n{without_comments(Path(__file__).with_name('keep_log.sh'))}\n"
    if _foreign(service.after):
        files["wait_for_units"] = without_comments(Path(__file__).with_name("wait_for_units.sh")) + "\n"
    if service.settings:
        files["review"] = ""  # its presence has the board ask systemd whether it understands the unit
    return files


def needs_of(service: Service) -> list[str]:
    """What the board's systemd must have for a service, by the names that facts.sh answers to."""
    limits = (name for pattern, name in _CONTROLLERS.items() if any(map(pattern.fullmatch, service.settings)))
    return [*(f"controller:{name}" for name in limits), *(f"unit:{name}" for name in _foreign(service.after))]


def _service_unit(app: str, service: Service) -> str:
    folder = f"%h/crossfleet/{app}"
    unit = [("Description", f"The app {app}")]
    unit += [("After", other) for other in service.after]
    own = [
        ("EnvironmentFile", f"{folder}/applied/environment"),
        ("Environment", f"CROSSFLEET_CONFIG={folder}/config"),
        # Before systemd 233, a command cannot start with %h. The launcher is a script for sh.
        ("ExecStart", " ".join(["/bin/sh", f"{folder}/current/bin/{app}", *map(_quoted, service.arguments)])),
        # MAINPID is empty if the program has ended by itself. Nothing else tells that from a stop.
        ("ExecStop", "-/bin/sh -c 'echo StoppedPID=$$MAINPID >%t/%n.stopped'"),
        ("ExecStopPost", f"-/bin/sh {folder}/applied/keep_log {app} {folder} %n %t"),
        ("SyslogIdentifier", app),
        ("Restart", "on-failure"),
        ("RestartSec", "5"),
    ]
    if awaited := _foreign(service.after):
        own.append(("ExecStartPre", " ".join(["/bin/sh", f"{folder}/applied/wait_for_units", *map(_quoted, awaited)])))
        own.append(("TimeoutStartSec", str(START_SECONDS)))
    for name, values in service.settings.items():
        section = unit if _OF_THE_UNIT.fullmatch(name) else own
        section += [(name, value) for value in values]
    return _text(unit, own)


def _foreign(units: list[str]) -> list[str]:
    """Those that may be the system's, for which a user unit's After= does not wait."""
    return [unit for unit in units if not unit.startswith("crossfleet-")]


def _text(unit: Lines, service: Lines) -> str:
    sections = {"Unit": unit, "Service": service, "Install": [("WantedBy", "default.target")]}
    blocks = (
        f"[{title}]\n" + "".join(f"{name}={value}\n" for name, value in lines) for title, lines in sections.items()
    )
    return "\n".join(blocks)


def _quoted(word: str) -> str:
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\x{ord(match[0]):02x}", word)
    return '"' + re.sub(r"[%$]", r"\g<0>\g<0>", escaped) + '"'
