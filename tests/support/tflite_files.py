"""Writing .tflite files that the model builder cannot: of strings, with dynamic shapes, or with signatures."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

NUMBERS = ("float32", "int8", "int32", "int64", "bool")
TYPES = {np.dtype(name): getattr(schema.TensorType, name.upper()) for name in NUMBERS}
TYPES[np.dtype(str)] = schema.TensorType.STRING


def table(kind, **fields):
    made = getattr(schema, f"{kind}T")()
    assert fields.keys() <= vars(made).keys(), fields
    vars(made).update(fields)
    return made


def packed(model):
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def unpacked(data):
    return schema.ModelT.InitFromPackedBuf(data)


def kind_of(model, operator):
    code = model.operatorCodes[operator.opcodeIndex]
    number = max(code.builtinCode, code.deprecatedBuiltinCode)
    return next(name for name, each in vars(schema.BuiltinOperator).items() if each == number)


class Model:
    """Add tensors and operators, and end each graph with `finish`."""

    def __init__(self):
        self.model = table("Model", version=3, operatorCodes=[], subgraphs=[], signatureDefs=[])
        self.model.buffers = [table("Buffer")]
        self.tensors, self.operators = [], []

    def tensor(self, name, shape, dtype="float32", buffer=0):
        """A size of -1 is dynamic."""
        sizes = {"shape": [abs(size) for size in shape], "shapeSignature": list(shape) if -1 in shape else None}
        self.tensors.append(table("Tensor", name=name, type=TYPES[np.dtype(dtype)], buffer=buffer, **sizes))
        return len(self.tensors) - 1

    def constant(self, values, dtype="float32"):
        array = np.asarray(values, dtype)
        self.model.buffers.append(table("Buffer", data=np.frombuffer(array.tobytes(), np.uint8)))
        return self.tensor(f"constant_{len(self.model.buffers)}", array.shape, dtype, len(self.model.buffers) - 1)

    def quantized(self, steps, scales, axis=0):
        """Weights as int8, with a scale for each channel along `axis`."""
        index = self.constant(steps, "int8")
        fields = {"scale": list(scales), "zeroPoint": [0] * len(scales), "quantizedDimension": axis}
        self.tensors[index].quantization = table("QuantizationParameters", **fields)
        return index

    def operator(self, name, inputs, output, options=None, **fields):
        code = getattr(schema.BuiltinOperator, name)
        codes = self.model.operatorCodes
        if code not in [each.builtinCode for each in codes]:
            codes.append(table("OperatorCode", builtinCode=code, deprecatedBuiltinCode=min(code, 127)))
        index = [each.builtinCode for each in codes].index(code)
        made = table("Operator", opcodeIndex=index, inputs=inputs, outputs=[output])
        if options:
            made.builtinOptionsType = getattr(schema.BuiltinOptions, options)
            made.builtinOptions = table(options, **fields)
        self.operators.append(made)
        return output

    def finish(self, inputs, outputs, signature="serving_default"):
        """`inputs` and `outputs` give each tensor its name in the signature. Return the file so far."""
        ends = {"inputs": inputs, "outputs": outputs}
        maps = {end: [table("TensorMap", name=n, tensorIndex=i) for n, i in each.items()] for end, each in ends.items()}
        number = len(self.model.subgraphs)
        self.model.signatureDefs.append(table("SignatureDef", signatureKey=signature, subgraphIndex=number, **maps))
        indexes = {end: list(each.values()) for end, each in ends.items()}
        self.model.subgraphs.append(table("SubGraph", tensors=self.tensors, operators=self.operators, **indexes))
        self.tensors, self.operators = [], []
        return packed(self.model)


def labeller():
    """Picks from any number of words by any number of indexes, and says which of those are "cat"."""
    model = Model()
    words, picks = model.tensor("words", [-1], str), model.tensor("picks", [-1], "int64")
    sought = model.tensor("sought", [1], str)
    picked = model.operator("GATHER", [words, picks], model.tensor("picked", [-1], str), "GatherOptions")
    found = model.operator("EQUAL", [picked, sought], model.tensor("found", [-1], "bool"))
    return model.finish({"words": words, "picks": picks, "sought": sought}, {"picked": picked, "found": found})


def two_signatures():
    """`squash` takes images of any size, and `double` a pair of numbers."""
    model = Model()
    image = model.tensor("squash_x:0", [1, -1, -1, 3])
    squashed = model.operator("LOGISTIC", [image], model.tensor("Call:0", [1, -1, -1, 3]))
    model.finish({"image": image}, {"squashed": squashed}, "squash")
    pair = model.tensor("double_x:0", [2])
    doubled = model.operator("ADD", [pair, pair], model.tensor("Call_1:0", [2]), "AddOptions")
    return model.finish({"pair": pair}, {"doubled": doubled}, "double")


def linear(weights, bias):
    model = Model()
    x, y = model.tensor("x", [1, weights.shape[1]]), model.tensor("scores", [1, len(bias)])
    model.operator("FULLY_CONNECTED", [x, model.constant(weights), model.constant(bias)], y, "FullyConnectedOptions")
    return model.finish({"x": x}, {"scores": y})


def squeeze_and_excite(reduction):
    """Its MEAN or SUM keeps the axes that it reduces, and a convolution then needs them."""
    model, weights = Model(), np.random.default_rng(0).normal(size=(8, 1, 1, 8))
    x, axes = model.tensor("x", [1, 5, 6, 8]), model.constant([1, 2], "int32")
    pooled = model.operator(reduction, [x, axes], model.tensor("pooled", [1, 1, 1, 8]), "ReducerOptions", keepDims=True)
    inputs = [pooled, model.constant(weights), model.constant(np.ones(8))]
    gate = model.operator("CONV_2D", inputs, model.tensor("gate", [1, 1, 1, 8]), "Conv2DOptions", strideW=1, strideH=1)
    y = model.operator("MUL", [x, gate], model.tensor("y", [1, 5, 6, 8]), "MulOptions")
    return model.finish({"x": x}, {"y": y})
