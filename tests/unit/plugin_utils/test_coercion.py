"""The schema takes just the spellings that Ansible's modules take, and reads them alike."""

import pytest
from ansible.module_utils.common import validation
from ansible.module_utils.common.text.formatters import human_to_bytes
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import coercion
from hypothesis import given
from hypothesis import strategies as st

PAIRS = [
    (coercion.to_bool, validation.check_type_bool),
    (coercion.to_int, validation.check_type_int),
    (coercion.to_list, validation.check_type_list),
    (coercion.to_mapping, validation.check_type_dict),
]
VALUES = [
    *(None, True, False, 0, 1, 2, 1.0, 1.5, float("inf"), float("nan"), [], ["a"], {}, {"a": 1}),
    *("", " Yes ", "off", "T", "maybe", "1", " 12 ", "1.0", "1.5", "1e3", "1_000", "inf", "nan", "a,b", "a, b"),
    *('{"a": [1]}', "{'a': True}", "{1, 2}", "{a: 1}", "{[]: 1}", "a=1, b='x, y'", "a=1 b", "a==\\ b", "a='open"),
]


def reading(convert, typed, refusals=(ValueError,)):
    try:
        return convert(typed)
    except refusals:
        return "refused"


@pytest.mark.parametrize(("ours", "theirs"), PAIRS)
def test_values_of_each_kind(ours, theirs):
    expected = [reading(theirs, typed, (TypeError, OverflowError)) for typed in VALUES]
    assert [reading(ours, typed) for typed in VALUES] == expected


@given(st.text("ab=, '\"\\\t", max_size=12))
def test_pairs_with_quotes_and_backslashes(text):
    assert reading(coercion.to_mapping, text) == reading(validation.check_type_dict, text, (TypeError,))


@pytest.mark.parametrize("size", ["0", "1.5", "5GB", " 5 g", ".5kb", "2 Megabyte", "7B", "1byte", "5GiB", "-1", "GB"])
def test_sizes(size):
    assert reading(coercion.to_bytes, size) == reading(human_to_bytes, size.strip().upper())
