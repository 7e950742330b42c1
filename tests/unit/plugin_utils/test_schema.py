import json
import re

import jsonschema
import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.built_in import read_yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import COLLECTION
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import GROUP_OF

EDITORS = jsonschema.Draft202012Validator(json.loads((COLLECTION / "docs/variables.schema.json").read_text()))
EXAMPLES = [
    block
    for page in sorted(COLLECTION.glob("docs/*.md"))
    for block in re.findall(r"```yaml\n(crossfleet_.*?)```", page.read_text(), re.DOTALL)
]


def test_an_editor_accepts_the_manuals_examples():
    assert len(EXAMPLES) > 5
    assert [error.message for text in EXAMPLES for error in EDITORS.iter_errors(yaml.safe_load(text))] == []


@pytest.mark.parametrize("variables", [{"crossfleet_stack": []}, {"crossfleet_apps": {"a": {"paht": "."}}}])
def test_an_editor_refuses_a_misspelt_name(variables):
    assert not EDITORS.is_valid(variables)


def test_a_roles_default_is_the_schemas():
    texts = [str(value) for path in COLLECTION.glob("roles/*/defaults/main.yml") for value in read_yaml(path).values()]
    found = [pair for text in texts for pair in re.findall(r"\b(crossfleet_\w+) \| default\(([^(),]*)\)", text)]
    assert len(found) > 20
    # The toolchain needs some target, and the other default depends on the board.
    for name, default in found:
        if name not in ("crossfleet_target", "crossfleet_allow_volatile_home", "crossfleet_stacks"):
            group = GROUP_OF[name]
            assert group.read({name: yaml.safe_load(default)}) == group.read({}), name
