import random
import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from ai_edge_litert.interpreter import OpResolverType
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import (
    cases,
    description,
    document,
    interpreter_process,
    reference,
)

SUM = """\
inputs:
  x: {shape: [1, 2]}
constants:
  no: {values: [[1e-3, 2]]}
operations:
  y: {op: add, inputs: [x, no]}
outputs: [y]
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(10))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(20))


@pytest.fixture
def build(tmp_path):
    def build(text, encoding="utf-8"):
        (tmp_path / "model.yml").write_bytes(text.encode(encoding))
        return description.build(document.read(tmp_path / "model.yml"))

    return build


def test_literal_values_and_names_that_yaml_would_misread(build):
    (answer,) = reference.run(build(SUM).compilation.graph, [np.ones((1, 2))])
    assert answer.tolist() == [pytest.approx([1.001, 3])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_crlf_and_a_bom_change_nothing(build, encoding):
    assert build(SUM.replace("\n", "\r\n"), encoding).compilation.tflite == build(SUM).compilation.tflite


def test_aliases_and_merge_keys_work(build):
    built = build(SUM.replace("x: {shape: [1, 2]}", "x: &x {shape: [1, 2]}\n  z: {<<: *x, range: [5, 6]}"))
    assert built.inputs[1].shape == (1, 2)
    assert built.inputs[1].min() >= 5


def test_values_that_uint8_would_clip_are_refused(build):
    with pytest.raises(CrossfleetError, match=r"constants\.no: some of its values lie outside its range"):
        build("type: uint8\n" + SUM.replace("2]]}", "2]], range: [0, 1]}"))


def test_the_seed_chooses_the_random_values(build):
    first, again, other = (build(f"seed: {seed}\n{SUM}").inputs[0].tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_the_manuals_description_builds(build):
    manual = (Path(cases.KNOWN_ANSWERS).parents[1] / "docs/model-builder.md").read_text()
    built = build(re.search(r"```yaml\n(type:.*?)```", manual, re.DOTALL)[1])
    assert built.compilation.graph.outputs[0].shape == (1, 10)


def test_the_manuals_python_builds_a_model():
    manual, names = (Path(cases.KNOWN_ANSWERS).parents[1] / "docs/model-builder.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert names["compilation"].tflite[4:8] == b"TFL3"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[x, no]}", "[x, z]}\n  z: {op: relu, inputs: y}", r"cycle: (y -> z -> y|z -> y -> z)\. Feed"),
        ("[x, no]", "[x, w]", "nothing produces 'w'"),
        ("[y]", "[w]", "nothing produces 'w'"),
        ("[y]", "[no]", "outputs: 'no' is a constant"),
        ("[y]", "[]", "needs inputs and outputs"),
        ("[x, no]", "[x]", "operations.y: inputs must name 2 for add, but names 1"),
        ("op: add", "op: conv2d", "operations.y: Unknown op 'conv2d'. The nearest known one is 'conv_2d'"),
        ("op: add", "op: add, stride: 2", "operations.y: Unknown key 'stride'"),
        ("op: add", "op: add, activation: gelu", "Choose from none, relu, relu1, relu6"),
        ("op: add", "op: conv_2d", "must have 4 dimensions"),
        (
            "op: add, inputs: [x, no]",
            "op: reshape, inputs: x, shape: [3]",
            r"2 values, which do not fill the shape \[3\]",
        ),
        ("op: add, inputs: [x, no]", "op: tanh, inputs: x, range: [0, 1]", "Remove range"),
        ("[1, 2]", "[1, 3]", r"operations.y: 'x' \[1, 3\] and 'no' \[1, 2\] must match"),
        ("[1, 2]", "[1, 2.5]", "inputs.x: each size in shape must be a whole number"),
        ("[1, 2]", "[99999, 99999]", "limit of 33,554,432 random values"),
        ("[1, 2]", "[1, 2], range: [1, 0]", r"range must be \[lowest, highest\]"),
        ("1e-3", "much", "constants.no: each of values must be a plain number, but is 'much'"),
        ("{values", "{shape: [3], values", r"2 values do not fill the shape \[3\]"),
        ("  y:", "  x:", "operations: the name 'x' is taken"),
        ("outputs", "type: uint8\noutputs", "operations.y: in a uint8 model this result needs a range"),
        ("outputs", "type: int8\noutputs", "must be float32 or uint8"),
        ("outputs", "inputs", "line 7 repeats the key 'inputs'"),
        ("[y]", "[y", "not valid YAML.*line 7"),
        ("[y]", "!!int y", "has the YAML tag"),
        (SUM, "", "it must be a mapping"),
        ("[y]", "&loop [*loop]", "limit of 200,000 items"),
        pytest.param(SUM, BOMB, "limit of 200,000 items", id="aliases multiply"),
        pytest.param(SUM, CHAIN, "limit of 16 levels", id="aliases nest"),
        pytest.param("[y]", "[" * 100_000, "nest", id="brackets nest"),
        ("[y]", "[" * 16 + "]" * 16, "limit of 16 levels"),
        pytest.param("[y]", "#" * 2**20, "limit of 1 MiB", id="large file"),
    ],
)
def test_a_mistake_is_named_with_its_place(build, old, new, message):
    with pytest.raises(CrossfleetError, match=message):
        build(SUM.replace(old, new))


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from slots(node[key])


def test_any_value_in_any_place_gives_a_model_or_a_message():
    chance, text, refused = random.Random(0), yaml.safe_dump(document.read(cases.KNOWN_ANSWERS)), 0
    odd = ["", "0", "-1", "1e99", "1e-60", "nan", "image", "bias", [], {}, [[]], [["1"], "2"], {"a": "b"}, ["1"] * 5]
    for _ in range(400):
        described = chance.choice(list(yaml.load(text, yaml.CSafeLoader).values()))
        described["type"] = chance.choice(["float32", "uint8"])
        node, key = chance.choice(list(slots(described)))
        node[key] = chance.choice(odd)
        try:
            description.build(described)
        except CrossfleetError:
            refused += 1
    assert 200 < refused < 400


def random_operation(op, chance):
    def pair():
        return [chance.randint(1, 3), chance.randint(1, 3)]

    activation = {"activation": chance.choice(["none", "relu", "relu1", "relu6"])}
    sliding = {"padding": chance.choice(["same", "valid"]), "stride": pair(), **activation}
    weighted = {"inputs": ["x", "w", "b"][: chance.randint(2, 3)], "range": [-8, 8]}
    binary = {"inputs": ["x", "w"], "range": [-2, 2], **activation}
    return {
        "conv_2d": ({**weighted, **sliding}, [6, *pair(), 3]),
        "depthwise_conv_2d": ({**weighted, **sliding, "multiplier": 2}, [1, *pair(), 6]),
        "fully_connected": ({**weighted, **activation}, [6, 18]),
        "average_pool_2d": ({**sliding, "filter": pair()}, [1]),
        "max_pool_2d": ({**sliding, "filter": pair()}, [1]),
        "add": (binary, chance.choice([[3], [6, 1], [2, 1, 6, 3]])),
        "mul": (binary, chance.choice([[1], [5, 1, 3]])),
        "concatenation": ({"inputs": ["x", "w"], "axis": chance.randint(-4, 3), "range": [-1, 1]}, [2, 5, 6, 3]),
        "reshape": ({"shape": [-1, 9]}, [1]),
        "softmax": ({"beta": chance.uniform(0.5, 2)}, [1]),
    }.get(op, ({}, [1]))


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize("op", [kind.name.lower() for kind in description.Op])
def test_the_reference_and_the_official_interpreter_agree_on_any_options(op, dtype):
    for seed in range(8):
        options, weights = random_operation(op, random.Random(seed))
        built = description.build(
            {
                "type": dtype,
                "seed": seed,
                "inputs": {"x": {"shape": [2, 5, 6, 3]}},
                "constants": {"w": {"shape": weights, "range": [-0.7, 0.9]}, "b": {"shape": [6]}},
                "operations": {"y": {"op": op, "inputs": ["x"], **options}},
                "outputs": ["y"],
            }
        )
        (ours,) = reference.run(built.compilation.graph, built.inputs)
        (theirs,) = interpreter_process.run_litert(built.compilation.tflite, built.inputs, OpResolverType.BUILTIN_REF)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        assert np.abs(ours.astype(float) - theirs).max() <= (1 if dtype == "uint8" else 1e-5), options
