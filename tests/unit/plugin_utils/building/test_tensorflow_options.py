import random

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import graph_def
from support import plans


def field(number, content):
    assert len(content) < 128
    return bytes([number << 3 | 2, len(content)]) + content


def node(operation, number=1):
    return field(number, field(1, b"its/name") + field(2, operation) + field(5, b"\xff weights"))


FUNCTION = field(2, field(1, field(1, field(1, b"my_function")) + node(b"Sin", number=3)))
GRAPH = node(b"Tanh") + node(b"my_function") + FUNCTION


def entries(target="armhf", **options):
    return {
        each.name: each.entry for each in plans.planned("tensorflow", target, options={"tensorflow": options}).libraries
    }


def test_more_operations_leave_the_runtime_alone_and_on_arm64_change_nothing():
    rebuilt = {name for name, _ in entries(operations="Tanh").items() - entries().items()}
    assert rebuilt == {"tensorflow", "tensorflow_sdk", "tensorflow_example"}
    assert entries(operations="Tanh, Sin") == entries(operations={"armhf": ["Sin", " Tanh "]})
    assert entries("arm64", operations="Tanh") == entries("arm64")


def test_a_graph_counts_by_its_operations(tmp_path):
    (tmp_path / "a.pb").write_bytes(GRAPH)
    text = '\ufeffnode {\r\n name: "x" op: "Sin" attr { key: "T" value { type: DT_FLOAT } } }\r\nnode { op: "Tanh" }'
    (tmp_path / "b.PBTXT").write_text(text)
    assert graph_def.operations(tmp_path / "a.pb") == ["Sin", "Tanh"]
    assert entries(graph=tmp_path / "a.pb") == entries(graph=[tmp_path / "b.PBTXT"]) != entries()


@pytest.mark.parametrize("content", [b"", GRAPH[:-3], b"<html>", b"\x08\x01" + field(2, node(b"a saved model"))])
def test_what_is_no_graph_is_refused(tmp_path, content):
    (tmp_path / "a.pb").write_bytes(content)
    with pytest.raises(CrossfleetError, match=r"crossfleet_options.tensorflow.graph: .* is no frozen graph"):
        entries(graph=tmp_path / "a.pb")


@pytest.mark.parametrize(
    ("options", "said"), [({"graph": "nowhere.pb"}, "no file"), ({"operations": "a$b"}, "letters")]
)
def test_a_bad_value_is_refused(options, said):
    with pytest.raises(CrossfleetError, match=said):
        entries(**options)


def test_a_damaged_graph_gives_names_or_our_error(tmp_path):
    rng = random.Random(1)
    for _ in range(200):
        damaged = bytearray(GRAPH)
        damaged[rng.randrange(len(GRAPH))] = rng.randrange(256)
        (tmp_path / "a.pb").write_bytes(damaged)
        try:
            names = graph_def.operations(tmp_path / "a.pb")
        except CrossfleetError as error:
            assert "is no frozen graph" in str(error)
        else:
            assert all(name.replace("_", "").isalnum() for name in names)
