"""From an app of the inventory, with its files rendered, to what one board is to have of it."""

from __future__ import annotations

from collections.abc import Mapping

from ...module_utils.errors import CrossfleetError
from ..schema.apps import App
from ..schema.services import Service
from . import system, units
from .profile import DeclaredApp
from .settings import EMPTY_SETTINGS, SYSTEM_FILE, Settings, make_settings, variable_for


def declare(
    name: str, apps: Mapping[str, App], config: Mapping[str, str], system_files: Mapping[str, str], secrets: list[str]
) -> DeclaredApp:
    app = apps[name]
    services = {own: _after_units(service, name, apps) for own, service in app.services_of(name).items()}
    wishes = system.wishes_of(name, app.system, system_files, services, secrets)
    settings = make_settings(name, services, config, app.commands)
    if wishes or app.uses:
        settings = settings or EMPTY_SETTINGS
    if settings and wishes:
        settings = Settings(settings.files | {SYSTEM_FILE: system.listing(wishes)})
    if len(set(map(variable_for, app.uses))) < len(app.uses):
        raise CrossfleetError(f"crossfleet_apps.{name}.uses has two names that differ only by - and _. Rename one.")
    access = [*app.groups, *app.devices, *(need for each in services.values() for need in units.needs_of(each))]
    launchers = [units.launcher_of(own, each) for own, each in services.items() if each.program or own != name]
    commands = {own: [units.launcher_of(own, each), *each.arguments] for own, each in services.items()}
    return DeclaredApp(settings, app.declared_version, access, app.path, app.uses, launchers, wishes, commands)


def require_one_owner(apps: Mapping[str, DeclaredApp]) -> None:
    owners: dict[str, str] = {}
    for name, app in apps.items():
        for path in (wish.name for wish in app.wishes if wish.kind in ("file", "grant")):
            if path in owners:
                raise CrossfleetError(
                    f"Both {owners[path]} and {name} would write {path}. Name it in one system.files."
                )
            owners[path] = name


def _after_units(service: Service, app: str, apps: Mapping[str, App]) -> Service:
    """In `after`, a name stands for the unit of a service of the same app, or else for those of another app."""
    known = {
        name: [units.unit_name(name, own) for own in it.services_of(name) or [name]]
        for name, it in apps.items()
        if name != app
    }
    known |= {f"{name}.{own}": [units.unit_name(name, own)] for name, it in apps.items() for own in it.services}
    known |= {own: [units.unit_name(app, own)] for own in apps[app].services_of(app)}
    after = [unit for typed in service.after for unit in known.get(typed.removesuffix(".service"), [typed])]
    return service.model_copy(update={"after": after})
