"""What a release made public or stored works in every later one. fleet/test_released_boards.py has the boards."""

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import housekeeping, store
from ansible_collections.crossfleet.arm.plugins.module_utils.files import read_json
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output import saved
from ansible_collections.crossfleet.arm.plugins.plugin_utils.report import model
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import COLLECTION
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.apps import App
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.checks import AppCheck
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.models import ModelSettings
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.sources import SourceOverride
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.targets import OwnTarget
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import GROUP_OF
from support import released
from support.plans import CATALOG


def names_now():
    inputs = [name for path in COLLECTION.glob("roles/*/defaults/main.yml") for name in built_in.read_yaml(path)]
    return {
        "playbooks": [path.stem for path in COLLECTION.glob("playbooks/*.yml")],
        "variables": GROUP_OF,
        "role_inputs": inputs,
        "stacks": CATALOG.stacks,
        "targets": CATALOG.targets,
        "libraries": CATALOG.builds,
        "options": [f"{name}.{key}" for name, build in CATALOG.builds.items() for key in build.options],
        "keys_of_a_source": SourceOverride.model_fields,
        "keys_of_a_target": OwnTarget.model_fields,
        "keys_of_an_app": App.model_fields,
        "keys_of_a_check": AppCheck.model_fields,
        "keys_of_a_model": ModelSettings.model_fields,
    }


@pytest.mark.parametrize("listing", released.NAMES, ids=lambda path: path.name)
def test_no_public_name_has_gone(listing):
    now = names_now()
    assert [
        name for kind, names in built_in.read_yaml(listing).items() for name in names if name not in now[kind]
    ] == []


@pytest.fixture(params=released.ARCHIVES, ids=lambda path: path.name)
def stored(request, tmp_path):
    return released.unpacked(request.param, tmp_path)


def test_a_store_entry_is_still_listed_and_whole(stored):
    [entry] = (stored / "cache/store").iterdir()
    store.verify(entry, entry.name)
    assert [usage.entry for usage in housekeeping.entries(stored / "cache")] == [entry.name]


def like(new, old):
    """The new value without the keys that have been added since."""
    if isinstance(old, dict):
        return {key: like(new[key], value) for key, value in old.items()}
    return [like(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def test_saved_results_give_the_same_boards_in_a_report(stored):
    old = read_json(stored / "out/report.json")
    new = model.make_report(saved.saved_runs(stored / "out"))
    assert new.keys() >= old.keys()
    for key in ("format", "passed", "totals", "problems", "boards"):
        assert like(new[key], old[key]) == old[key]
