"""An app's settings for the play's host, rendered with that board's own variables."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.template import Templar, trust_as_template

from ...module_utils.errors import CrossfleetError
from ..fleet.declared import declare, require_one_owner
from ..fleet.profile import DeclaredApp
from ..schema.apps import App
from ..schema.config import ConfigFile
from ..schema.variables import BuildVariables
from .vault import native

MOST_CONFIG_BYTES = 16 << 20
_LOOKUP = trust_as_template("lookup('ansible.builtin.template', _crossfleet_template)")


def render_apps(
    typed: object,
    stacks: list[str],
    templar: Templar,
    variables: Mapping[str, Any],
    read_secrets: Callable[[], list[str]] = list,
) -> dict[str, DeclaredApp]:
    """`read_secrets` gives what has come from a vault so far."""
    apps = BuildVariables.read({"crossfleet_apps": typed}).apps
    rendered = {}
    for name in filter(apps.__contains__, stacks):
        app = apps[name]
        folders = _folders(app, variables)
        config = _texts(app.config, f"crossfleet_apps.{name}.config", folders, templar)
        files = _texts(app.system.files, f"crossfleet_apps.{name}.system.files", folders, templar)
        rendered[name] = declare(name, apps, config, files, read_secrets() if files else [])
    require_one_owner(rendered)
    return rendered


def _texts(sources: Mapping[str, ConfigFile], place: str, folders: list[Path], templar: Templar) -> dict[str, str]:
    texts = {file: _text(source, f"{place}: {file}", folders, templar) for file, source in sources.items()}
    if sum(map(len, texts.values())) > MOST_CONFIG_BYTES:
        raise CrossfleetError(
            f"{place} is past the limit of {MOST_CONFIG_BYTES >> 20} MiB. Ship large files with the app's files."
        )
    return texts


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
