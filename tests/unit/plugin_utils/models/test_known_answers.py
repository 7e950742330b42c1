import hashlib

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import OpResolverType
from ansible_collections.crossfleet.arm.plugins.plugin_utils.models import cases, interpreter_process, reader

PACK = cases.known_answers()
each_case = pytest.mark.parametrize("case", PACK, ids=lambda case: case.name)


def passes(case, model, kernels=OpResolverType.BUILTIN_REF):
    tensors = zip(case.inputs, reader.read(model).inputs, strict=True)
    inputs = [np.frombuffer(raw, tensor.dtype).reshape(tensor.shape) for raw, tensor in tensors]
    answers = zip(interpreter_process.run_litert(model, inputs, kernels), case.expected, case.outputs, strict=True)
    return all(
        np.allclose(got.ravel().astype(float), np.frombuffer(raw, output.dtype), output.relative, output.absolute)
        for got, raw, output in answers
    )


def test_the_pack_covers_each_operation_in_both_types():
    wanted = "CONV_2D DEPTHWISE_CONV_2D AVERAGE_POOL_2D MAX_POOL_2D FULLY_CONNECTED SOFTMAX ADD CONCATENATION RESHAPE"
    for dtype in ("float32", "uint8"):
        typed = [case for case in PACK if case.outputs[0].dtype == dtype]
        models = [schema.ModelT.InitFromPackedBuf(case.model) for case in typed]
        codes = {code.builtinCode for model in models for code in model.operatorCodes}
        assert codes >= {getattr(schema.BuiltinOperator, name) for name in wanted.split()}
        assert any(len(case.inputs) > 1 and len(case.expected) > 1 for case in typed)


def test_the_pack_is_the_same_bytes_everywhere():
    everything = b"".join(part for case in PACK for part in [case.model, *case.inputs, *case.expected])
    assert hashlib.sha256(everything).hexdigest() == "ef373a67a09bd1277dadc3564a8ae87f1a14bd54d3f7eedbcbc7da8df14c4bf4"


@each_case
@pytest.mark.parametrize("kernels", [OpResolverType.BUILTIN_REF, OpResolverType.BUILTIN], ids=lambda kind: kind.name)
def test_the_official_interpreter_agrees(case, kernels):
    assert passes(case, case.model, kernels)


@each_case
def test_the_answers_are_not_trivial(case):
    for raw, output in zip(case.expected, case.outputs, strict=True):
        values = np.frombuffer(raw, output.dtype).astype(float)
        assert len(set(values)) >= min(len(values), 16)
        assert values.std() > 10 * output.absolute
        assert np.isin(values, [0, 255]).mean() < 0.15


@each_case
def test_the_files_suit_strict_parsers(case):
    model = schema.ModelT.InitFromPackedBuf(case.model)
    start = np.frombuffer(case.model, np.uint8).ctypes.data
    assert model.buffers[0].data is None
    assert all((buffer.data.ctypes.data - start) % 16 == 0 for buffer in model.buffers[1:])
    assert all(code.builtinCode == code.deprecatedBuiltinCode for code in model.operatorCodes)
    (graph,) = model.subgraphs
    for operator in graph.operators:
        code = model.operatorCodes[operator.opcodeIndex].builtinCode
        assert operator.builtinOptions or code == schema.BuiltinOperator.LOGISTIC
        if code == schema.BuiltinOperator.RESHAPE:
            operand = model.buffers[graph.tensors[operator.inputs[1]].buffer].data.view("<i4")
            assert operand.tolist() == operator.builtinOptions.newShape.tolist()


@pytest.mark.parametrize(
    "case",
    [case for case in PACK if case.name.startswith(("conv", "depthwise", "fully", "add", "branches"))],
    ids=lambda case: case.name,
)
def test_damage_to_any_weights_exceeds_the_tolerance(case):
    tensors = schema.ModelT.InitFromPackedBuf(case.model).subgraphs[0].tensors
    weights = [tensor for tensor in tensors if tensor.name in (b"filter", b"weights", b"bias", b"offsets")]
    assert weights
    for tensor in weights:
        model = schema.ModelT.InitFromPackedBuf(case.model)
        buffer = model.buffers[tensor.buffer]
        buffer.data = np.roll(buffer.data, len(buffer.data) // tensor.shape.prod())  # by one value
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        assert not passes(case, bytes(builder.Output())), tensor.name
