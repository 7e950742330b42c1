"""Writing .onnx files: small ones from text, and real ones that have a .tflite file's layers and weights."""

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from onnx import helper, numpy_helper

from . import tflite_files

OPSET, IR_VERSION = 13, 8
CHANNELS_FIRST = [0, 3, 1, 2]


def written(path, graph, **weights):
    """`graph` is in ONNX's own syntax, from its inputs on."""
    model = onnx.parser.parse_model(f'<ir_version: {IR_VERSION}, opset_import: ["" : {OPSET}]> g {graph}')
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(each), name) for name, each in weights.items())
    onnx.save(model, path)
    return path


def misread_by_pnnx(path):
    """pnnx translates it as if its pixels were sampled at their middles, and reports success."""
    resize = 'Resize<mode="linear", coordinate_transformation_mode="asymmetric">(x, roi, scales)'
    graph = f"(float[1,2,5,5] x) => (float[1,2,10,10] y) {{ y = {resize} }}"
    return written(path, graph, roi=np.zeros(0, "f"), scales=np.array([1, 1, 2, 2], "f"))


def translated(model):
    """Images get their channels first, as PyTorch has them."""
    return _Translation(model).result()


class _Translation:
    def __init__(self, model):
        self.model, self.graph = model, model.subgraphs[0]
        self.nodes, self.weights, self.names = [], [], {}

    def result(self):
        self.names = {index: self.graph.tensors[index].name.decode() for index in self.graph.inputs}
        for operator in self.graph.operators:
            kind = tflite_files.kind_of(self.model, operator).lower()
            made = getattr(self, kind)(operator.builtinOptions, operator.outputs[0], *operator.inputs)
            self.names[operator.outputs[0]] = self.activated(made, operator.builtinOptions)
        ends = [list(map(self.end, indexes)) for indexes in (self.graph.inputs, self.graph.outputs)]
        graph = helper.make_graph(self.nodes, "graph", *ends, self.weights)
        return helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])

    def end(self, index):
        shape = self.shape(index)
        sizes = [shape[axis] for axis in CHANNELS_FIRST] if len(shape) == 4 else shape
        return helper.make_tensor_value_info(self.names[index], onnx.TensorProto.FLOAT, sizes)

    def shape(self, index):
        return list(map(int, self.graph.tensors[index].shape))

    def values(self, index, dtype=np.float32):
        return self.model.buffers[self.graph.tensors[index].buffer].data.view(dtype).reshape(self.shape(index))

    def node(self, kind, *inputs, **attributes):
        """Each input is a name, or a constant's values."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"{kind}_{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, values):
        self.weights.append(numpy_helper.from_array(np.array(values, order="C"), f"weights_{len(self.weights)}"))
        return self.weights[-1].name

    def activated(self, x, options):
        activation = getattr(options, "fusedActivationFunction", 0)
        if activation == schema.ActivationFunctionType.RELU6:
            return self.node("Clip", x, np.float32(0), np.float32(6))
        return self.node("Relu", x) if activation else x

    def window(self, options, y, x, size):
        stride = options.strideH
        lacking = max((self.shape(y)[1] - 1) * stride + size - self.shape(x)[1], 0)
        before, after = lacking // 2, lacking - lacking // 2
        return {"kernel_shape": [size, size], "strides": [stride, stride], "pads": [before, before, after, after]}

    def conv_2d(self, options, y, x, kernel, bias):
        weights = self.values(kernel).transpose(CHANNELS_FIRST)
        window = self.window(options, y, x, weights.shape[2])
        return self.node("Conv", self.names[x], weights, self.values(bias), **window)

    def depthwise_conv_2d(self, options, y, x, kernel, bias):
        weights = self.values(kernel).transpose(3, 0, 1, 2)
        window = self.window(options, y, x, weights.shape[2])
        return self.node("Conv", self.names[x], weights, self.values(bias), group=len(weights), **window)

    def max_pool_2d(self, options, y, x):
        return self.node("MaxPool", self.names[x], **self.window(options, y, x, options.filterWidth))

    def pad(self, options, y, x, edges):
        sizes = self.values(edges, np.int32)[CHANNELS_FIRST].T.ravel()
        return self.node("Pad", self.names[x], sizes.astype(np.int64))

    def add(self, options, y, one, other):
        return self.node("Add", self.names[one], self.names[other])

    def relu(self, options, y, x):
        return self.node("Relu", self.names[x])

    def mean(self, options, y, x, axes):
        return self.node("Flatten", self.node("GlobalAveragePool", self.names[x]))

    def fully_connected(self, options, y, x, weights, bias):
        return self.node("Gemm", self.names[x], self.values(weights), self.values(bias), transB=1)

    def reshape(self, options, y, x, shape=None):
        channels_last = self.node("Transpose", self.names[x], perm=[0, 2, 3, 1])
        return self.node("Reshape", channels_last, np.array(self.shape(y), np.int64))

    def concatenation(self, options, y, *parts):
        return self.node("Concat", *(self.names[each] for each in parts), axis=options.axis)
