"""An app's settings on one board: its units, environment, config and checks. They lie beside the release."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...module_utils.errors import CrossfleetError
from ..manifest import APP_CHECK_SETUP, Check, Judge
from ..schema.base import parse
from ..schema.checks import AppCheck
from ..schema.services import Service
from . import units
from .errors import BoardError
from .private_files import as_bytes

CHECKS_FILE = "checks.json"
SECRETS_FILE = "secrets.json"
SYSTEM_FILE = "system"
USES_FILE = "uses"


@dataclass(frozen=True)
class Settings:
    files: dict[str, str]  # text by path

    @property
    def name(self) -> str:
        sums = {path: hashlib.sha256(as_bytes(text)).hexdigest() for path, text in self.files.items()}
        return name_of_listing(f"{digest}  ./{path}" for path, digest in sums.items())

    @property
    def has_service(self) -> bool:
        return any(path.startswith("crossfleet-") for path in self.files)

    @property
    def watch(self) -> int | None:
        """The seconds for which its services must run before it is confirmed, if it has any."""
        return max((int(text) for path, text in self.files.items() if path.startswith("watch")), default=None)

    @property
    def earlier_apps(self) -> list[str]:
        """Those whose services are to start before its own."""
        units = [text for path, text in self.files.items() if path.startswith("crossfleet-")]
        return re.findall(r"(?m)^After=crossfleet-([^.]+)\.", "\n".join(units))

    @property
    def checks(self) -> list[Check]:
        return parse_checks(self.files.get(CHECKS_FILE, "[]"))

    def with_secrets(self, secrets: list[str]) -> Settings:
        """With a list of the secrets that they hold, so that any later run can hide those too."""
        return Settings(self.files | {SECRETS_FILE: json.dumps(secrets) + "\n"}) if secrets else self

    def with_uses(self, revisions: Mapping[str, str]) -> Settings:
        """With the revision of each app that it uses. So a change to one of those is a change to this one too."""
        lines = [f"{variable_for(app)} {app} {revision}\n" for app, revision in sorted(revisions.items())]
        return Settings(self.files | {USES_FILE: "".join(lines)}) if lines else self

    @property
    def uses(self) -> dict[str, str]:
        return {app: revision for _, app, revision in map(str.split, self.files.get(USES_FILE, "").splitlines())}


EMPTY_SETTINGS = Settings({"environment": ""})


def variable_for(app: str) -> str:
    """The one in which the users of an app find its release."""
    return f"CROSSFLEET_USES_{app.upper().replace('-', '_')}"


def parse_checks(text: str) -> list[Check]:
    """Each reads its command and its input from the settings, so that no command line shows them."""
    try:
        declared = parse(list[AppCheck], json.loads(text), CHECKS_FILE)
    except (ValueError, RecursionError, CrossfleetError):
        raise BoardError("The list of checks in the board's settings is damaged. Deploy again to restore it.") from None
    checks = []
    for check in declared:
        path = '"${CROSSFLEET_CONFIG%/*}"/checks/' + shlex.quote(check.name)
        run = f"{APP_CHECK_SETUP}. {path}.sh <{path}.stdin"
        checks.append(
            Check(
                check.name, run, check.judged_by, expect=check.expect, runner=check.runner or "", timeout=check.timeout
            )
        )
    return checks


def parse_secrets(lines: Iterable[str]) -> list[str]:
    """Each line is the list of one set of settings on a board. A damaged one shows as drift."""
    secrets = []
    for line in lines:
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            secrets += [each for each in json.loads(line) if isinstance(each, str)]
    return secrets


def name_of_listing(lines: Iterable[str]) -> str:
    """From what sha256sum prints. So a folder of settings is whole exactly if its listing gives its name."""
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:16]


def has_its_files(name: str, listing: list[str], own: list[str]) -> bool:
    """Whether a folder of settings is whole, but for added files. `own` has the paths that it came with.

    crossfleet 1.1.0 noted none. There an added file is known by its mode, which gives it no hash.
    """
    hashed = [line for line in listing if not line.startswith("./")]
    return name_of_listing(line for line in hashed if not own or line.partition("  ")[2] in own) == name


def make_settings(
    app: str, services: Mapping[str, Service] | None, config: Mapping[str, str], checks: Sequence[AppCheck] = ()
) -> Settings | None:
    """`config` has the rendered text of each file. An app with no service, config or check has no settings."""
    if not (services or config or checks):
        return None
    files = EMPTY_SETTINGS.files | {f"config/{name}": text for name, text in config.items()}
    if services:
        files["environment"] = _environment_file(_common_environment(services.values()))
        files |= {
            units.environment_file(name, services): _environment_file(it.environment) for name, it in services.items()
        }
        files |= units.service_files(app, services)
    if checks:
        files |= _check_files(checks)
    return Settings(files)


def _common_environment(services: Collection[Service]) -> dict[str, str]:
    """For the checks and hooks: each variable to which no two services give different values."""
    pairs = {pair for service in services for pair in service.environment.items()}
    counts = Counter(name for name, _ in pairs)
    return {name: value for name, value in pairs if counts[name] == 1}


def _check_files(checks: Sequence[AppCheck]) -> dict[str, str]:
    files = {CHECKS_FILE: json.dumps([check.model_dump(exclude_defaults=True) for check in checks]) + "\n"}
    for check in checks:
        command = check.run.strip()
        if check.judged_by == Judge.TESTS and "$@" not in command:
            command += ' "$@"'
        files[f"checks/{check.name}.sh"] = command + "\n"
        files[f"checks/{check.name}.stdin"] = check.stdin
    return files


def _environment_file(variables: Mapping[str, str]) -> str:
    """systemd and sh read this alike."""
    quoted = {name: re.sub(r'["\\$`]', r"\\\g<0>", value) for name, value in variables.items()}
    return "".join(f'{name}="{value}"\n' for name, value in sorted(quoted.items()))
