"""Write the reference, each role's README, and the JSON Schema for editors. With --check, only compare."""

from __future__ import annotations

import json
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.built_in import read_yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import (
    COLLECTION,
    apps,
    checks,
    models,
    recipes,
    repositories,
    services,
    sources,
    stacks,
    system,
    targets,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.base import PREFIX, Model
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import GROUPS
from pydantic.fields import FieldInfo
from pydantic.json_schema import models_json_schema

MARK = "<!-- scripts/render_reference.py writes the rest. -->\n"
LIBRARY_ROLES = sorted(path.parent.name for path in COLLECTION.glob("roles/*/recipes.yml"))
OTHER_PUBLIC_ROLES = ("toolchain", "app", "device")
ABOUT_LIBRARY_ROLES = (
    "Each installs the toolchain on the play's host, builds its library with all that it needs, and sets a variable to "
    "the folder with the result. Its target is by default `crossfleet_target`, or else the one that its README names. "
    "An input such as `compute_library_debug` overrides the option `debug` in `crossfleet_options`."
)
USERS_KEYS: dict[str, type[Model]] = {
    "An app, in `crossfleet_apps`": apps.App,
    "An app's repository": repositories.Repository,
    "An app's check": checks.AppCheck,
    "An app's service": services.Service,
    "An app's `system`": system.System,
    "A file of `system`": system.SystemFile,
    "A model, in `crossfleet_models`": models.ModelSettings,
    "A model's `dataset`": models.Dataset,
    "A choice, in `crossfleet_model_choices`": models.ModelChoice,
    "A target, in `crossfleet_targets`": targets.OwnTarget,
    "A source, in `crossfleet_sources`": sources.SourceOverride,
    "A recipe, in `crossfleet_libraries`": recipes.Recipe,
    "A recipe's `source`": sources.Source,
    "A recipe's step": recipes.Step,
    "A step's `cmake`": recipes.CMake,
    "A step's other build systems": recipes.SystemSettings,
    "A step's `scons`": recipes.SCons,
    "A recipe's option": recipes.Option,
}
OUR_KEYS: dict[str, type[Model]] = {
    "A stack": stacks.Stack,
    "A stack's `compile`": stacks.Compile,
    "A stack's check": checks.StackCheck,
}


def text(description: str | list[str]) -> str:
    joined = description if isinstance(description, str) else " ".join(description)
    return " ".join(re.sub(r"\b[CVO]\((.*?)\)", r"`\1`", joined).split())


def table(heading: list[str], rows: list[list[str]]) -> list[str]:
    lines = [f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |" for row in (heading, *rows)]
    return [lines[0], "|---" * len(heading) + "|", *lines[1:], ""]


def meaning(field: FieldInfo) -> str:
    """Its description, with its default. A switch is off unless this says otherwise."""
    if field.is_required():
        return f"{field.description} Required."
    if field.default_factory or not field.default:
        return field.description or ""
    value = field.default if isinstance(field.default, str) else json.dumps(field.default)
    return f"{field.description} Default: `{value}`."


def fields(title: str, model: type[Model], heading: str = "key", prefix: str = "") -> list[str]:
    rows = [[f"`{prefix}{field.alias or name}`", meaning(field)] for name, field in model.model_fields.items()]
    return [f"### {title}", "", *table([heading, "meaning"], rows)]


def argument_spec(role: str) -> Any:
    return read_yaml(COLLECTION / f"roles/{role}/meta/argument_specs.yml")["argument_specs"]["main"]


def role_inputs(role: str) -> list[str]:
    options = argument_spec(role)["options"]
    rows = [[f"`{name}`", about["type"], text(about["description"])] for name, about in options.items()]
    return table(["input", "type", "meaning"], rows)


def defaults_of(role: str) -> list[str]:
    """Which of the collection's variables each input stands for."""
    namesakes, others = [], []
    for name, expression in read_yaml(COLLECTION / f"roles/{role}/defaults/main.yml").items():
        variables = re.findall(rf"\b{PREFIX}\w+", expression)
        if variables == [PREFIX + name.removeprefix(f"{role}_")]:
            namesakes.append(f"`{name}`")
        else:
            others.append(f"`{name}` is by default {', or else '.join(f'`{each}`' for each in variables)}.")
    if namesakes:
        others.append(f"These are by default the `{PREFIX}*` variable of the same name: {', '.join(namesakes)}.")
    return [textwrap.fill(" ".join(others), 140), ""]


def library_roles() -> list[str]:
    """They differ only in their options."""
    specs = {role: argument_spec(role)["options"] for role in LIBRARY_ROLES}
    names = [[f"`crossfleet.arm.{role}`", f"`{role}_target`", f"`{role}_prefix`"] for role in specs]
    options = [
        [f"`{name}`", text(about["description"])]
        for role, own in specs.items()
        for name, about in own.items()
        if name != f"{role}_target"
    ]
    return [
        *("### The libraries' roles", "", textwrap.fill(ABOUT_LIBRARY_ROLES, 140), ""),
        *table(["role", "its target", "its result"], names),
        *table(["input", "meaning"], options),
    ]


def about_role(role: str) -> list[str]:
    return [textwrap.fill(text(argument_spec(role)["description"]), 140), ""]


def readme(role: str) -> str:
    lines = [f"# crossfleet.arm.{role}", ""]
    if role in LIBRARY_ROLES:
        example = [
            "- hosts: localhost",
            "  roles:",
            f"    - role: crossfleet.arm.{role}",
            f"      {role}_target: arm64",
        ]
        lines += ["```yaml", *example, "```", ""]
    lines += about_role(role)
    if role in LIBRARY_ROLES:
        lines += role_inputs(role)
    if role in OTHER_PUBLIC_ROLES:
        lines += defaults_of(role)
    lines.append("The collection's `docs/reference.md` lists the `crossfleet_*` variables, which hold here too.")
    return "\n".join(lines) + "\n"


def reference() -> list[str]:
    lines = [line for group in GROUPS for line in fields(group.TITLE, group, "variable", PREFIX)]
    lines += ["## Keys", ""]
    lines += [line for title, model in USERS_KEYS.items() for line in fields(title, model)]
    lines += ["## Roles", ""]
    for role in OTHER_PUBLIC_ROLES:
        lines += [f"### crossfleet.arm.{role}", "", *about_role(role), *defaults_of(role)]
    return lines + library_roles()


def json_schema() -> str:
    """For a file of variables, such as group_vars/all.yml. Other variables than ours may stand in it."""
    _, whole = models_json_schema([(group, "validation") for group in GROUPS])
    definitions = whole["$defs"]
    properties: dict[str, object] = {}
    for group in GROUPS:
        properties |= {PREFIX + name: about for name, about in definitions.pop(group.__name__)["properties"].items()}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "crossfleet's variables",
        "type": "object",
        "properties": properties,
        "propertyNames": {"anyOf": [{"enum": list(properties)}, {"not": {"pattern": f"^{PREFIX}"}}]},
        "$defs": definitions,
    }
    return json.dumps(schema, indent=1) + "\n"


def with_new_end(page: Path, lines: list[str]) -> str:
    return page.read_text().partition(MARK)[0] + MARK + "\n" + "\n".join(lines)


def render() -> dict[Path, str]:
    stack_keys = [line for title, model in OUR_KEYS.items() for line in fields(title, model)]
    ends = {COLLECTION / "docs/reference.md": reference(), COLLECTION / "CONTRIBUTING.md": stack_keys}
    return {
        **{page: with_new_end(page, lines) for page, lines in ends.items()},
        **{role / "README.md": readme(role.name) for role in COLLECTION.glob("roles/*")},
        COLLECTION / "docs/variables.schema.json": json_schema(),
    }


def main() -> None:
    for path, content in render().items():
        if sys.argv[1:] != ["--check"]:
            path.write_text(content)
        elif not path.exists() or path.read_text() != content:
            raise SystemExit(f"{path.relative_to(COLLECTION)} is out of date. Run `make reference`.")


if __name__ == "__main__":
    main()
