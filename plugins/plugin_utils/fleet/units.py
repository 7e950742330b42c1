"""The systemd units of an app's services, and the files that go with them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from ..board.program import part, without_comments
from ..schema.services import Service

START_SECONDS = 180  # more than wait_for_units.sh takes
LOGIN = "@LOGIN@"  # board/root.sh puts the login's name in its place
_SYSTEMCTL = "/bin/systemctl"
_AT_EVERY_BOOT = {"Install": [("WantedBy", "default.target")]}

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


def identifier(app: str, name: str) -> str:
    """By which the journal knows a service."""
    return app + _suffix(app, name)


def unit_name(app: str, name: str, kind: str = "service") -> str:
    return f"crossfleet-{identifier(app, name)}.{kind}"


def service_files(app: str, services: Mapping[str, Service]) -> dict[str, str]:
    """The files of an app's settings that its services need, but for their environments."""
    files = {"keep_log": f"{part('journal')}\n{_script('keep_log')}"}
    if list(services) != [app]:
        files["services"] = " ".join(services) + "\n"
    for name, service in services.items():
        suffix = _suffix(app, name)
        files[unit_name(app, name)] = _service_unit(app, name, service, environment_file(name, services))
        is_watched = not service.schedule or "watch" in service.model_fields_set
        files[f"watch{suffix}"] = f"{service.watch if is_watched else 0}\n"
        if service.schedule:
            files[unit_name(app, name, "timer")] = _timer_unit(app, name, service)
        if service.capabilities:
            files[f"start{suffix}"] = _start_script(app, name, service, environment_file(name, services))
            files["follow_system_unit"] = _script("follow_system_unit")
        if _foreign(service.after):
            files["wait_for_units"] = _script("wait_for_units")
        if service.settings or service.schedule:
            files["review"] = ""  # its presence has the board ask systemd whether it understands the units
    return files


def environment_file(name: str, services: Mapping[str, Service]) -> str:
    """An only service has the very environment that the checks have."""
    return f"environment.{name}" if len(services) > 1 else "environment"


def launcher_of(name: str, service: Service) -> str:
    """The path in the release of what a service runs."""
    return f"bin/{PurePosixPath(service.program or name).name}"


def files_for_capabilities(app: str, name: str, service: Service) -> dict[str, str]:
    """By their paths on the board: a system unit, and the rule by which the login may start and stop just that.

    Neither names a release or an argument, so a new one of those needs no root.
    """
    unit = unit_name(app, name)
    lines = [
        ("User", LOGIN),
        ("AmbientCapabilities", " ".join(service.capabilities)),
        ("WorkingDirectory", "~"),
        ("ExecStart", f"/bin/sh ${{HOME}}/crossfleet/{app}/applied/start{_suffix(app, name)}"),
        ("SyslogIdentifier", identifier(app, name)),
        ("RemainAfterExit", "yes"),  # by which follow_system_unit.sh tells an exit from a stop
        *(line for line in _settings(service) if not _stays_with_the_login(line[0])),
    ]
    commands = ", ".join(f"{_SYSTEMCTL} {verb} {unit}" for verb in ("restart", "stop", "reset-failed"))
    return {
        f"/etc/systemd/system/{unit}": _text({"Unit": [("Description", _title(app, name))], "Service": lines}),
        # sudo passes over a file with a dot in its name.
        f"/etc/sudoers.d/crossfleet-{app}+{name}": f"{LOGIN} ALL=(root) NOPASSWD: {commands}\n",
    }


def needs_of(service: Service) -> list[str]:
    """What the board's systemd must have for a service, by the names that facts.sh answers to."""
    limits = (name for pattern, name in _CONTROLLERS.items() if any(map(pattern.fullmatch, service.settings)))
    return [*(f"controller:{name}" for name in limits), *(f"unit:{name}" for name in _foreign(service.after))]


def _suffix(app: str, name: str) -> str:
    return "" if name == app else f".{name}"


def _title(app: str, name: str) -> str:
    return f"The app {app}" if name == app else f"The service {name} of the app {app}"


def _script(name: str) -> str:
    return without_comments(Path(__file__).with_name(f"{name}.sh")) + "\n"


def _service_unit(app: str, name: str, service: Service, environment: str) -> str:
    folder = f"%h/crossfleet/{app}"
    settings = [line for line in _settings(service) if not service.capabilities or _stays_with_the_login(line[0])]
    unit = [("Description", _title(app, name))]
    unit += [("After", other) for other in service.after]
    unit += [line for line in settings if _OF_THE_UNIT.fullmatch(line[0])]
    own = []
    if awaited := _foreign(service.after):
        own.append(("ExecStartPre", " ".join(["/bin/sh", f"{folder}/applied/wait_for_units", *map(_quoted, awaited)])))
    if awaited or service.capabilities:
        own.append(("TimeoutStartSec", str(START_SECONDS)))
    own += _by_a_system_unit(folder) if service.capabilities else _directly(folder, name, service, environment)
    own += [
        # MAINPID is empty if the program has ended by itself. Nothing else tells that from a stop.
        ("ExecStop", "-/bin/sh -c 'echo StoppedPID=$$MAINPID >%t/%n.stopped'"),
        ("ExecStopPost", f"-/bin/sh {folder}/applied/keep_log {identifier(app, name)} {folder} %n %t"),
        ("SyslogIdentifier", identifier(app, name)),
    ]
    if not service.schedule:
        own += [("Restart", "on-failure"), ("RestartSec", "5")]
    own += [line for line in settings if not _OF_THE_UNIT.fullmatch(line[0])]
    return _text({"Unit": unit, "Service": own} | ({} if service.schedule else _AT_EVERY_BOOT))


def _directly(folder: str, name: str, service: Service, environment: str) -> Lines:
    # Before systemd 233, a command cannot start with %h. The launcher is a script for sh.
    command = ["/bin/sh", f"{folder}/current/{launcher_of(name, service)}", *map(_quoted, service.arguments)]
    return [
        ("EnvironmentFile", f"{folder}/applied/{environment}"),
        ("Environment", f"CROSSFLEET_CONFIG={folder}/config"),
        ("ExecStart", " ".join(command)),
    ]


def _by_a_system_unit(folder: str) -> Lines:
    """The user unit stands for the system's of the same name. So it is enabled, ordered and watched like any other."""
    return [
        ("ExecStartPre", f"/bin/sh -c 'sudo -n {_SYSTEMCTL} restart %n'"),
        ("ExecStart", f"/bin/sh {folder}/applied/follow_system_unit %n"),
        ("ExecStopPost", f"-/bin/sh {folder}/applied/follow_system_unit %n end"),
    ]


def _start_script(app: str, name: str, service: Service, environment: str) -> str:
    """systemd would read an EnvironmentFile as root."""
    return (
        f'set -- "$HOME/crossfleet/{app}"\n'
        'export CROSSFLEET_CONFIG="$1/config"\n'
        f'set -a && . "$1/applied/{environment}" &&\n'
        f'exec /bin/sh "$1/current/{launcher_of(name, service)}" {shlex.join(service.arguments)}\n'
    )


def _timer_unit(app: str, name: str, service: Service) -> str:
    timer = [("OnCalendar", service.schedule), ("AccuracySec", "1"), ("Persistent", "true")]
    if service.random_delay:
        timer.append(("RandomizedDelaySec", service.random_delay))
    return _text({"Unit": [("Description", _title(app, name))], "Timer": timer} | _AT_EVERY_BOOT)


def _settings(service: Service) -> Lines:
    return [(name, value) for name, values in service.settings.items() for value in values]


def _stays_with_the_login(setting: str) -> bool:
    """Whether it tells when a service with capabilities runs, and not how."""
    return bool(_OF_THE_UNIT.fullmatch(setting)) or setting.startswith("Restart")


def _foreign(units: list[str]) -> list[str]:
    """Those that may be the system's, for which a user unit's After= does not wait."""
    return [unit for unit in units if not unit.startswith("crossfleet-")]


def _text(sections: Mapping[str, Lines]) -> str:
    blocks = (
        f"[{title}]\n" + "".join(f"{name}={value}\n" for name, value in lines) for title, lines in sections.items()
    )
    return "\n".join(blocks)


def _quoted(word: str) -> str:
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\x{ord(match[0]):02x}", word)
    return '"' + re.sub(r"[%$]", r"\g<0>\g<0>", escaped) + '"'
