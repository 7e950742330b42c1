"""Trained models and real data. They are downloaded or made when first wanted, and kept outside the checkout.

MediaPipe's models are Google's, MobileNetV2's weights are timm's, and MiniLM is Sentence Transformers' in Xenova's
conversion, all under the Apache 2.0 licence. The photographs and the digits come with scikit-learn.
"""

import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from ansible_collections.crossfleet.arm.plugins.module_utils.files import replacing
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.upstream import Wheel

from . import tflite_files

KEPT = Path("~/.cache/crossfleet-tests/models").expanduser()
MEDIAPIPE = Wheel(
    wheel="mediapipe==0.10.14",
    platform="cp311-manylinux2014_x86_64",
    sha256="a807328339e7356fda0bb14df12fedbf1d33bdf81649c5f8666b0026b1cc30b4",
)
QUANTIZER = "ai-edge-quantizer==0.10.0"
RECIPES = {"int8": "static_wi8_ai8", "dynamic": "dynamic_wi8_afp32"}
DEQUANTIZE, RELU6, VALID = 6, 3, 1
MOBILENET_STRIDES = [1, 2, 2, 2, 1, 2, 1]


def _kept(name, make):
    if not (KEPT / name).exists():
        with replacing(KEPT / name) as scratch:
            scratch.write_bytes(make())
    return KEPT / name


def from_hub(repository, name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(repository, name))


def mediapipe(name):
    def make():
        [wheel] = Fetcher(Path("~/.cache/crossfleet").expanduser()).fetch("mediapipe", [MEDIAPIPE])
        with zipfile.ZipFile(wheel) as archive:
            return archive.read(next(path for path in archive.namelist() if path.endswith(f"/{name}.tflite")))

    return _kept(f"{name}.tflite", make)


def photographs(size, count=16):
    """Squares from two photographs, each as a batch of one, with values from -2 to 2."""
    from PIL import Image
    from sklearn.datasets import load_sample_images

    whole, random = load_sample_images().images, np.random.default_rng(1)
    squares = []
    for number in range(count):
        top, left = random.integers(100), random.integers(300)
        squares.append(Image.fromarray(whole[number % 2][top : top + 320, left : left + 320]).resize((size, size)))
    return (np.array(squares, np.float32)[:, None] / 64 - 2).astype(np.float32)


def quantized(path, kind="int8"):
    """`dynamic` has only its weights stored as int8."""

    def make():
        model = tflite_files.unpacked(path.read_bytes())
        graph = model.subgraphs[0]
        _widen_weights(model)
        inputs = [tflite_files.table("TensorMap", name="image", tensorIndex=graph.inputs[0])]
        outputs = [tflite_files.table("TensorMap", name=f"output_{i}", tensorIndex=i) for i in graph.outputs]
        signature = tflite_files.table("SignatureDef", signatureKey="serving_default", inputs=inputs, outputs=outputs)
        model.signatureDefs = [signature]
        with tempfile.TemporaryDirectory() as name:
            given, samples, result = (Path(name, each) for each in ("given.tflite", "samples.npy", "result.tflite"))
            given.write_bytes(tflite_files.packed(model))
            np.save(samples, photographs(graph.tensors[graph.inputs[0]].shape[1]))
            python = ["uv", "run", "--quiet", "--isolated", "--no-project", "--with", QUANTIZER, "python", "-I"]
            script = Path(__file__).with_name("quantize.py")
            subprocess.run([*python, script, RECIPES[kind], given, samples, result], check=True)
            return result.read_bytes()

    return _kept(f"{path.stem}_{kind}.tflite", make)


def _widen_weights(model):
    """MediaPipe keeps them as float16, which the quantizer does not take."""
    graph = model.subgraphs[0]
    widening = [each for each in graph.operators if model.operatorCodes[each.opcodeIndex].builtinCode == DEQUANTIZE]
    for operator in widening:
        narrow, wide = graph.tensors[operator.inputs[0]], graph.tensors[operator.outputs[0]]
        values = model.buffers[narrow.buffer].data.view(np.float16).astype(np.float32)
        model.buffers.append(tflite_files.table("Buffer", data=values.view(np.uint8)))
        wide.buffer = len(model.buffers) - 1
        graph.operators.remove(operator)


def mobilenet_v2():
    return _kept("mobilenet_v2.tflite", lambda: _MobileNet().file())


class _MobileNet:
    """timm's weights as a .tflite file, with each batch norm folded into its convolution."""

    def __init__(self):
        from safetensors.numpy import load_file

        self.weights = load_file(from_hub("timm/mobilenetv2_100.ra_in1k", "model.safetensors"))
        self.model = tflite_files.Model()

    def file(self):
        model = self.model
        image = model.tensor("image", [1, 224, 224, 3])
        x = self._convolution(image, "conv_stem", "bn1", stride=2)
        for stage, stride in enumerate(MOBILENET_STRIDES):
            blocks = {name.split(".")[2] for name in self.weights if name.startswith(f"blocks.{stage}.")}
            for number in range(len(blocks)):
                x = self._block(x, f"blocks.{stage}.{number}.", stride if number == 0 else 1)
        x = self._convolution(x, "conv_head", "bn2")
        axes = model.constant([1, 2], "int32")
        x = model.operator("MEAN", [x, axes], model.tensor("pooled", [1, 1280]), "ReducerOptions")
        last = [model.constant(self.weights[f"classifier.{name}"]) for name in ("weight", "bias")]
        x = model.operator("FULLY_CONNECTED", [x, *last], model.tensor("logits", [1, 1000]), "FullyConnectedOptions")
        return model.finish({"image": image}, {"logits": x})

    def _block(self, given, prefix, stride):
        names = (
            ["conv_pw", "conv_dw", "conv_pwl"] if f"{prefix}conv_pwl.weight" in self.weights else ["conv_dw", "conv_pw"]
        )
        x = given
        for number, name in enumerate(names, 1):
            own_stride, activation = stride if name == "conv_dw" else 1, RELU6 if number < len(names) else 0
            x = self._convolution(x, prefix + name, f"{prefix}bn{number}", own_stride, activation)
        shape = self.model.tensors[x].shape
        if shape != self.model.tensors[given].shape:
            return x
        return self.model.operator("ADD", [given, x], self.model.tensor(f"{prefix}sum", shape), "AddOptions")

    def _convolution(self, x, name, norm, stride=1, activation=RELU6):
        model, weights = self.model, self.weights
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        kernel = weights[f"{name}.weight"] * scale[:, None, None, None]
        bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
        _, size, _, channels = model.tensors[x].shape
        fields = {"strideW": stride, "strideH": stride, "fusedActivationFunction": activation}
        if stride == 2:  # PyTorch pads both sides, and TF Lite only the far one
            edges = model.constant([[0, 0], [1, 1], [1, 1], [0, 0]], "int32")
            x = model.operator("PAD", [x, edges], model.tensor(f"{name}.padded", [1, size + 2, size + 2, channels]))
            fields["padding"] = VALID
        y = model.tensor(name, [1, size // stride, size // stride, len(bias)])
        if name.endswith("conv_dw"):
            inputs = [x, model.constant(kernel.transpose(1, 2, 3, 0)), model.constant(bias)]
            return model.operator("DEPTHWISE_CONV_2D", inputs, y, "DepthwiseConv2DOptions", depthMultiplier=1, **fields)
        inputs = [x, model.constant(kernel.transpose(0, 2, 3, 1)), model.constant(bias)]
        return model.operator("CONV_2D", inputs, y, "Conv2DOptions", **fields)


def digits(trained_on):
    """A classifier that has seen this many of the digits, and 200 others with their labels."""
    from sklearn.datasets import load_digits
    from sklearn.linear_model import RidgeClassifier

    images, labels = load_digits(return_X_y=True)
    fitted = RidgeClassifier().fit(images[:trained_on], labels[:trained_on])
    return tflite_files.linear(fitted.coef_, fitted.intercept_), images[-200:].astype(np.float32), labels[-200:]
