"""The public modules' documentation describes the options that their commands take."""

import importlib
import typing

import pytest
import yaml


@pytest.mark.parametrize("module", ["board_facts", "distribution", "release"])
def test_the_documented_options_are_the_real_ones(module):
    plugins = "ansible_collections.crossfleet.arm.plugins"
    page = importlib.import_module(f"{plugins}.modules.{module}")
    [command] = importlib.import_module(f"{plugins}.action.{module}").ActionModule.COMMANDS.values()
    model = typing.get_type_hints(command)["args"]
    options = yaml.safe_load(page.DOCUMENTATION)["options"]

    defaults = {name: field.default for name, field in model.model_fields.items()}
    assert {name: about.get("default") for name, about in options.items()} == defaults
    for name, about in options.items():
        assert set(about.get("choices", [])) == literal_values(model.model_fields[name].annotation)
    for task in yaml.safe_load(page.EXAMPLES):
        model.model_validate(task.get(f"crossfleet.arm.{module}") or {})


def literal_values(annotation):
    return set(typing.get_args(annotation)) if typing.get_origin(annotation) is typing.Literal else set()
