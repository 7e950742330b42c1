"""What the playbook `dev` starts on the board, and the settings that it gets."""

from __future__ import annotations

import shlex
from collections.abc import Mapping

from ...module_utils.errors import CrossfleetError
from ..fleet.private_files import as_bytes
from ..fleet.profile import DeclaredApp
from ..fleet.settings import USES_FILE, Settings


def service_of(name: str, app: DeclaredApp, typed: str) -> str:
    """The service whose command and environment the program gets, if any. `typed` is crossfleet_command."""
    if typed:
        return typed if typed in app.services else ""
    if len(app.services) < 2:
        return next(iter(app.services), "")
    raise CrossfleetError(
        f"{name} has the services {', '.join(app.services)}, and dev runs one. "
        f"Name it, as in: -e crossfleet_command={next(iter(app.services))}"
    )


def command(name: str, app: DeclaredApp, typed: str) -> str:
    """For sh, with the release's launchers on its PATH."""
    if service := service_of(name, app, typed):
        launcher, *arguments = app.services[service]
        return shlex.join([launcher.removeprefix("bin/"), *arguments])
    return typed or shlex.quote(name)


def settings_files(name: str, app: DeclaredApp, typed: str, settings: Settings | None) -> Mapping[str, bytes]:
    own = settings.files if settings else {}
    files = {path: text for path, text in own.items() if path.startswith("config/") or path == USES_FILE}
    files["environment"] = own.get(f"environment.{service_of(name, app, typed)}", own.get("environment", ""))
    # With the trap, its shell waits for the program to end.
    files["command"] = f"trap 'exit 143' TERM\n{command(name, app, typed)}\n"
    return {path: as_bytes(text) for path, text in files.items()}
