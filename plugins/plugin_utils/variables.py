"""The public `crossfleet_*` variables. Each exists by being read in a role's defaults."""

from __future__ import annotations

import re
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..module_utils.errors import CrossfleetError
from .build.catalog import ROOT, read_yaml

PREFIX = "crossfleet_"


def specs() -> dict[str, dict[str, Any]]:
    """For each variable, the argument spec of a role input that it feeds, with the `roles` that read it."""
    found: dict[str, dict[str, Any]] = {}
    for defaults in sorted(ROOT.glob("roles/*/defaults/main.yml")):
        options = read_yaml(defaults.parents[1] / "meta/argument_specs.yml")["argument_specs"]["main"]["options"]
        for option, value in read_yaml(defaults).items():
            for name in re.findall(rf"\b{PREFIX}\w+", str(value))[:1]:
                found.setdefault(name, {**options[option], "roles": []})["roles"].append(defaults.parents[1].name)
    return dict(sorted(found.items()))


def convert(name: str, value: object, spec: dict[str, Any]) -> Any:
    """The value in its declared type, as text from an INI file or `-e` is meant."""
    rule = {key: spec[key] for key in ("type", "elements") if key in spec}
    result = ArgumentSpecValidator({name: rule}).validate({name: value})
    if result.error_messages:
        raise CrossfleetError(f"{name} must be of type {spec['type']}, but is {value!r}.")
    return result.validated_parameters[name]
