"""An app's settings for the play's host, rendered with that board's own variables."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.template import Templar, trust_as_template

from ...module_utils.errors import CrossfleetError
from ..fleet.profile import DeclaredApp
from ..fleet.settings import make_settings
from ..fleet.units import needs_of
from ..schema.apps import App
from ..schema.services import ConfigFile, Service
from ..schema.variables import BuildVariables
from .vault import native

MOST_CONFIG_BYTES = 16 << 20
_LOOKUP = trust_as_template("lookup('ansible.builtin.template', _crossfleet_template)")


def render_apps(
    typed: object, stacks: list[str], templar: Templar, variables: Mapping[str, Any]
) -> dict[str, DeclaredApp]:
    apps = BuildVariables.read({"crossfleet_apps": typed}).apps
    rendered = {}
    for name in filter(apps.__contains__, stacks):
        app = apps[name]
        folders = _folders(app, variables)
        config = {
            file: _text(source, f"crossfleet_apps.{name}.config: {file}", folders, templar)
            for file, source in app.config.items()
        }
        if sum(map(len, config.values())) > MOST_CONFIG_BYTES:
            raise CrossfleetError(
                f"crossfleet_apps.{name}.config is past the limit of {MOST_CONFIG_BYTES >> 20} MiB. "
                "Ship large files with the app's files."
            )
        service = _after_apps(app.service, list(apps))
        settings = make_settings(name, service, config, app.commands)
        access = [*app.groups, *app.devices, *(needs_of(service) if service else [])]
        rendered[name] = DeclaredApp(settings, app.declared_version, access, app.path)
    return rendered


def _after_apps(service: Service | None, apps: list[str]) -> Service | None:
    """In `after`, an app's name stands for its unit."""
    if not service:
        return None
    units = {f"{app}.service": f"crossfleet-{app}.service" for app in apps}
    return service.model_copy(update={"after": [units.get(unit, unit) for unit in service.after]})


def _folders(app: App, variables: Mapping[str, Any]) -> list[Path]:
    """Where a template is looked for. A checkout is not searched: a template can run commands on the controller."""
    roots = [app.path, Path.cwd(), variables.get("inventory_dir"), *variables.get("ansible_search_path", [])]
    return [folder for root in roots if root for folder in (Path(root), Path(root, "templates"))]


def _text(source: ConfigFile, place: str, folders: list[Path], templar: Templar) -> str:
    if "template" not in source.model_fields_set:
        return source.content
    found = (folder / os.path.expanduser(source.template) for folder in folders)
    path = next(filter(os.path.isfile, found), None)
    if path is None:
        # What does not look like a path may be a secret that was meant as the content.
        named = f" {source.template}" if source.template.endswith(".j2") else ""
        raise CrossfleetError(
            f"{place}: there is no template{named} in the project, the working directory or the inventory's folder, "
            "or in their templates/. For a file's own text, write {content: TEXT}."
        )
    try:
        text = templar.evaluate_expression(_LOOKUP, local_variables={"_crossfleet_template": str(path)})
    except AnsibleError as error:
        raise CrossfleetError(f"{place}: {path} cannot be rendered for this board. {error}") from None
    return str(native(text) or "").removeprefix("\ufeff")
