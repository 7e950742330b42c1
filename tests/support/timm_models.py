"""timm's weights as .tflite files, with each batch norm folded into its convolution."""

import numpy as np

from . import tflite_files

NONE, RELU, RELU6 = 0, 1, 3
VALID = 1


class Classifier:
    def __init__(self, weights):
        self.weights = weights
        self.model = tflite_files.Model()

    def file(self):
        model = self.model
        image = model.tensor("image", [1, 224, 224, 3])
        x = self.features(image)
        axes, channels = model.constant([1, 2], "int32"), model.tensors[x].shape[3]
        x = model.operator("MEAN", [x, axes], model.tensor("pooled", [1, channels]), "ReducerOptions")
        last = [model.constant(self.weights[f"{self.HEAD}.{name}"]) for name in ("weight", "bias")]
        x = model.operator("FULLY_CONNECTED", [x, *last], model.tensor("logits", [1, 1000]), "FullyConnectedOptions")
        return model.finish({"image": image}, {"logits": x})

    def convolution(self, x, name, norm, stride, activation):
        model, weights = self.model, self.weights
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + 1e-5)
        kernel = weights[f"{name}.weight"] * scale[:, None, None, None]
        bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
        size = model.tensors[x].shape[1] // stride
        fields = {"strideW": stride, "strideH": stride, "fusedActivationFunction": activation}
        if stride == 2:
            x = self.padded(x, name, kernel.shape[2] // 2)
            fields["padding"] = VALID
        y = model.tensor(name, [1, size, size, len(bias)])
        if name.endswith("conv_dw"):
            inputs = [x, model.constant(kernel.transpose(1, 2, 3, 0)), model.constant(bias)]
            return model.operator("DEPTHWISE_CONV_2D", inputs, y, "DepthwiseConv2DOptions", depthMultiplier=1, **fields)
        inputs = [x, model.constant(kernel.transpose(0, 2, 3, 1)), model.constant(bias)]
        return model.operator("CONV_2D", inputs, y, "Conv2DOptions", **fields)

    def padded(self, x, name, edge):
        """With a stride of 2, PyTorch pads both sides, and TF Lite only the far one."""
        if not edge:
            return x
        _, size, _, channels = self.model.tensors[x].shape
        edges = self.model.constant([[0, 0], [edge, edge], [edge, edge], [0, 0]], "int32")
        y = self.model.tensor(f"{name}.padded", [1, size + 2 * edge, size + 2 * edge, channels])
        return self.model.operator("PAD", [x, edges], y)

    def sum(self, one, other, prefix, activation):
        y = self.model.tensor(f"{prefix}sum", self.model.tensors[one].shape)
        return self.model.operator("ADD", [one, other], y, "AddOptions", fusedActivationFunction=activation)


class MobileNet(Classifier):
    HEAD = "classifier"
    STRIDES = (1, 2, 2, 2, 1, 2, 1)

    def features(self, image):
        x = self.convolution(image, "conv_stem", "bn1", 2, RELU6)
        for stage, stride in enumerate(self.STRIDES):
            blocks = {name.split(".")[2] for name in self.weights if name.startswith(f"blocks.{stage}.")}
            for number in range(len(blocks)):
                x = self.block(x, f"blocks.{stage}.{number}.", stride if number == 0 else 1)
        return self.convolution(x, "conv_head", "bn2", 1, RELU6)

    def block(self, given, prefix, stride):
        expands = f"{prefix}conv_pwl.weight" in self.weights
        names = ["conv_pw", "conv_dw", "conv_pwl"] if expands else ["conv_dw", "conv_pw"]
        x = given
        for number, name in enumerate(names, 1):
            own_stride, activation = stride if name == "conv_dw" else 1, RELU6 if number < len(names) else NONE
            x = self.convolution(x, prefix + name, f"{prefix}bn{number}", own_stride, activation)
        if self.model.tensors[x].shape != self.model.tensors[given].shape:
            return x
        return self.sum(given, x, prefix, NONE)


class ResNet(Classifier):
    HEAD = "fc"

    def features(self, image):
        x = self.convolution(image, "conv1", "bn1", 2, RELU)
        x = self.padded(x, "pool", 1)  # nothing is below 0 here
        window = {"filterWidth": 3, "filterHeight": 3, "strideW": 2, "strideH": 2, "padding": VALID}
        x = self.model.operator(
            "MAX_POOL_2D", [x], self.model.tensor("pool", [1, 56, 56, 64]), "Pool2DOptions", **window
        )
        for stage in range(1, 5):
            x = self.block(x, f"layer{stage}.0.", 1 if stage == 1 else 2)
            x = self.block(x, f"layer{stage}.1.", 1)
        return x

    def block(self, given, prefix, stride):
        x = self.convolution(given, f"{prefix}conv1", f"{prefix}bn1", stride, RELU)
        x = self.convolution(x, f"{prefix}conv2", f"{prefix}bn2", 1, NONE)
        if stride == 2:
            given = self.convolution(given, f"{prefix}downsample.0", f"{prefix}downsample.1", 2, NONE)
        return self.sum(given, x, prefix, RELU)
