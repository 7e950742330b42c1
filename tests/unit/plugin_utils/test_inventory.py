import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils import inventory
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.names import split_names
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import is_ours
from hypothesis import given, settings
from hypothesis import strategies as st
from support.plans import CATALOG


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        (
            "crossfleet_stack",
            ["hello"],
            "Unknown variable 'crossfleet_stack'. The nearest known one is 'crossfleet_stacks'",
        ),
        ("Crossfleet-Target", "armhf", "nearest known one is 'crossfleet_target'"),
        ("crosfleet_stacks", ["hello"], "nearest known one is 'crossfleet_stacks'"),
        ("crossfleet_stacks", ["helo"], "Unknown stack 'helo'. The nearest known one is 'hello'"),
        ("crossfleet_stacks", [], "crossfleet_stacks: it is empty"),
        ("crossfleet_stacks", {"hello": 1}, "not a list of names"),
        ("crossfleet_stacks", None, "has no value"),
        ("crossfleet_target", "armfh", "Unknown target 'armfh'. The nearest known one is 'armhf'"),
        ("crossfleet_tuning", "maybe", "must be true or false"),
        ("crossfleet_keep_releases", 0, "greater than or equal to 1"),
        ("crossfleet_jobs", "-2", "greater than or equal to 0"),
        ("crossfleet_cache_dir", "/my cache", "'/my cache' has ' ' in its path"),
        ("crossfleet_sources", {"bost": {}}, "nearest known one is 'boost'"),
    ],
)
def test_a_fault_is_told_once_with_its_host(name, value, message):
    assert is_ours(name)
    [fault] = inventory.faults({"pi3": {name: value}, "pi4": {name: value}}, CATALOG)
    assert fault.startswith("pi3: ")
    assert message in fault


def test_values_as_an_ini_file_gives_them_pass():
    values = {"crossfleet_stacks": "Hello, armnn_classic", "crossfleet_target": " ARMHF", "crossfleet_tuning": "no"}
    assert inventory.faults({"pi": values}, CATALOG) == []


@pytest.mark.parametrize("name", ["_crossfleet_target", "fleet_size", "cross_compile", "ansible_host"])
def test_other_variables_are_left_alone(name):
    assert not is_ours(name)


def test_settings_made_on_the_boards_reach_the_driver_unless_the_builder_has_its_own():
    values = {"crossfleet_canaries": 1, "crossfleet_jobs": 2, "crossfleet_tuning": False}
    boards = {"pi3": values | {"crossfleet_stacks": "hello"}, "pi4": values}
    found = inventory.run_wide(boards, {"localhost": {"crossfleet_jobs": 8}})
    assert found == {"crossfleet_canaries": 1, "crossfleet_tuning": False}


@pytest.mark.parametrize(("setter", "name"), [("pi4", "crossfleet_canaries"), ("localhost", "crossfleet_output_dir")])
def test_a_setting_of_the_run_that_only_some_hosts_have_is_refused(setter, name):
    hosts = {"pi3": {}, "pi4": {}, "localhost": {}} | {setter: {name: "1"}}
    with pytest.raises(
        CrossfleetError, match=f"{name} holds for the whole run, but is 'not set' for pi., and '1' for {setter}"
    ):
        inventory.run_wide({"pi3": hosts.pop("pi3"), "pi4": hosts.pop("pi4")}, hosts)


@settings(derandomize=True)
@given(
    st.lists(st.from_regex("[a-z_0-9]{1,8}", fullmatch=True), unique=True),
    st.sampled_from([",", ", ", " ", ";", " ,\r\n", "', '"]),
    st.sampled_from(["%s", "[%s]", "['%s']", " %s, "]),
)
def test_a_list_of_names_survives_being_typed(names, separator, frame):
    assert split_names(frame % separator.join(names).upper()) == names


def test_boards_may_differ_in_their_checks_but_not_in_the_projects_own_tests():
    def boards(*checks):
        return {str(each): {"crossfleet_apps": {"cam": {"path": ".", "checks": each}}} for each in checks}

    assert inventory.run_wide(boards(["ctest", "cam --left"], ["ctest", "cam --right"]), {"localhost": {}}) == {}
    with pytest.raises(CrossfleetError, match="holds for the whole run"):
        inventory.run_wide(boards("ctest", "cam --right"), {"localhost": {}})
