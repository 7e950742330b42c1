"""What each operation takes, and the shape and quantization of what it gives."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...module_utils.errors import CrossfleetError
from .graph import Activation, Operand, OperandType, Operation, Options, Padding, Shape
from .graph import OperationType as Op

_SLIDING = ("padding", "stride_width", "stride_height")
_POOL = (*_SLIDING, "filter_width", "filter_height", "activation")
# The tensors (0 for any number), then the scalars, in NNAPI's order.
SIGNATURES: dict[Op, tuple[int, tuple[str, ...]]] = {
    Op.ADD: (2, ("activation",)),
    Op.AVERAGE_POOL_2D: (1, _POOL),
    Op.CONCATENATION: (0, ("axis",)),
    Op.CONV_2D: (3, (*_SLIDING, "activation")),
    Op.DEPTHWISE_CONV_2D: (3, (*_SLIDING, "multiplier", "activation")),
    Op.FULLY_CONNECTED: (3, ("activation",)),
    Op.LOGISTIC: (1, ()),
    Op.MAX_POOL_2D: (1, _POOL),
    Op.MUL: (2, ("activation",)),
    Op.RELU: (1, ()),
    Op.RESHAPE: (2, ()),
    Op.SOFTMAX: (1, ("beta",)),
    Op.TANH: (1, ()),
}
WEIGHTED = (Op.CONV_2D, Op.DEPTHWISE_CONV_2D, Op.FULLY_CONNECTED)
CHOICES = {"padding": Padding, "activation": Activation}


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise CrossfleetError(otherwise)


def _shown(operand: Operand) -> str:
    return f"'{operand.name}' {list(operand.shape)}"


def scalar_type(option: str) -> OperandType:
    return OperandType.FLOAT32 if option == "beta" else OperandType.INT32


def checked(kind: Op, operands: Sequence[Operand], outputs: Sequence[Operand]) -> Operation:
    """An operation from NNAPI's flat list of operands, if they fit together."""
    count, names = SIGNATURES[kind]
    count = count or max(len(operands) - len(names), 1)
    _require(
        len(operands) == count + len(names) and len(outputs) == 1,
        f"it takes {count + len(names)} operands and gives 1, but has {len(operands)} and {len(outputs)}.",
    )
    options = {name: _option(name, operand) for name, operand in zip(names, operands[count:], strict=True)}
    tensors, output = list(operands[:count]), outputs[0]
    if kind in WEIGHTED:
        data = tensors[:2]  # without the bias
    elif kind is Op.RESHAPE:
        data = tensors[:1]  # without the new shape
    else:
        data = tensors
    for tensor in [*data, output]:
        _require(tensor.value != b"", f"'{tensor.name}' has no value, but only a bias may be left out.")
        _require(
            tensor.type is output.type and tensor.type in (OperandType.TENSOR_FLOAT32, OperandType.TENSOR_QUANT8_ASYMM),
            f"'{tensor.name}' is {tensor.type.name}. Make all the tensors TENSOR_FLOAT32, or all TENSOR_QUANT8_ASYMM.",
        )
        _require(tensor.scale or tensor.type is OperandType.TENSOR_FLOAT32, f"'{tensor.name}' needs a scale above 0.")
    shape = result_shape(kind, tensors, options)
    _require(output.shape == shape, f"its result has the shape {list(shape)}, but is declared as {_shown(output)}.")
    if kind in WEIGHTED:
        tensors[2] = _bias(tensors[0], tensors[1], tensors[2], output)
    if output.scale and (fixed := fixed_quantization(kind, tensors[0])):
        _require(
            output.quantization == fixed, f"its result must have the scale {fixed[0]} and the zero point {fixed[1]}."
        )
    return Operation(kind, tensors, options, output)


def _option(name: str, operand: Operand) -> float:
    kind = scalar_type(name)
    _require(operand.type is kind and operand.value, f"{name} must be a constant {kind.name}.")
    value: float = operand.constant().item()
    if name in CHOICES:
        _require(value in list(CHOICES[name]), f"{name} is {value}, which is no {CHOICES[name].__name__}.")
    elif name != "axis":
        _require(0 < value < math.inf, f"{name} must be above 0, but is {value}.")
    return value


def bias_for(name: str, source: Operand, weights: Operand, shape: Shape) -> Operand:
    """A bias, still without its value, of the type and scale that suit an input and its weights."""
    kind = OperandType.TENSOR_INT32 if source.scale else OperandType.TENSOR_FLOAT32
    return Operand(name, kind, shape, float(np.float32(source.scale * weights.scale)))


def _bias(source: Operand, weights: Operand, bias: Operand, output: Operand) -> Operand:
    right = bias_for(bias.name, source, weights, output.shape[-1:])
    if bias.value == b"":  # not every runtime can do without one
        right.value = bytes(right.size)
        return right
    _require(bias.shape == right.shape, f"the bias {_shown(bias)} must have the shape {list(right.shape)}.")
    _require(
        bias.type is right.type and not bias.zero_point and math.isclose(bias.scale, right.scale, rel_tol=1e-6),
        f"the bias '{bias.name}' must be {right.type.name} with the scale {right.scale} and the zero point 0.",
    )
    return bias


def fixed_quantization(kind: Op, source: Operand) -> tuple[float, int] | None:
    """The scale and zero point of a quantized result, where the operation leaves no choice."""
    if kind in (Op.AVERAGE_POOL_2D, Op.MAX_POOL_2D, Op.RESHAPE, Op.RELU):
        return source.quantization
    return {Op.SOFTMAX: (1 / 256, 0), Op.LOGISTIC: (1 / 256, 0), Op.TANH: (1 / 128, 128)}.get(kind)


def result_shape(kind: Op, tensors: Sequence[Operand], options: Options) -> Shape:
    source, shown = tensors[0].shape, " and ".join(map(_shown, tensors[:2]))
    match kind:
        case Op.ADD | Op.MUL:
            pairs = list(zip(*((1,) * (4 - len(each.shape)) + each.shape for each in tensors), strict=True))
            _require(all(a == b or 1 in (a, b) for a, b in pairs), f"{shown} must match in each dimension, or have 1.")
            return tuple(map(max, pairs))[-max(len(each.shape) for each in tensors) :]
        case Op.CONCATENATION:
            axis = options["axis"]
            _require(0 <= axis < len(source), f"axis is {axis}, but {_shown(tensors[0])} has 0 to {len(source) - 1}.")
            rests = {(len(each.shape), each.shape[:axis], each.shape[axis + 1 :]) for each in tensors}
            _require(len(rests) == 1, f"{', '.join(map(_shown, tensors))} may differ only along axis {axis}.")
            return (*source[:axis], sum(each.shape[axis] for each in tensors), *source[axis + 1 :])
        case Op.FULLY_CONNECTED:
            weights = tensors[1].shape
            _require(
                len(weights) == 2 and math.prod(source) % weights[1] == 0,
                f"{shown} do not fit. The weights must be [units, values in one row of the input].",
            )
            return math.prod(source) // weights[1], weights[0]
        case Op.RESHAPE:
            return _reshaped(*tensors)
        case Op.CONV_2D | Op.DEPTHWISE_CONV_2D | Op.AVERAGE_POOL_2D | Op.MAX_POOL_2D:
            _require(all(len(each.shape) == 4 for each in tensors[:2]), f"{shown} must have 4 dimensions.")
            return _windowed_shape(kind, tensors, options)
    return source


def _reshaped(source: Operand, shape: Operand) -> Shape:
    _require(
        shape.type is OperandType.TENSOR_INT32 and len(shape.shape) == 1 and shape.value,
        f"the shape '{shape.name}' must be a constant TENSOR_INT32 of one dimension.",
    )
    asked, count = shape.constant().tolist(), math.prod(source.shape)
    sizes = tuple(count // (abs(math.prod(asked)) or 1) if size == -1 else size for size in asked)
    _require(
        asked.count(-1) <= 1 and min(sizes) > 0 and math.prod(sizes) == count,
        f"{_shown(source)} has {count} values, which do not fill the shape {asked}. One size may be -1, for the rest.",
    )
    return sizes


def _windowed_shape(kind: Op, tensors: Sequence[Operand], options: Options) -> Shape:
    batch, height, width, depth = tensors[0].shape
    if kind in WEIGHTED:
        first, rows, columns, last = tensors[1].shape
        unfit = f"the filter {_shown(tensors[1])} does not fit {_shown(tensors[0])}. It must be"
        if kind is Op.CONV_2D:
            _require(last == depth, f"{unfit} [output channels, height, width, {depth}].")
            depth = first
        else:
            depth *= options["multiplier"]
            _require((first, last) == (1, depth), f"{unfit} [1, height, width, {depth}]: channels times multiplier.")
    else:
        rows, columns = options["filter_height"], options["filter_width"]
    if options["padding"] == Padding.VALID:
        _require(
            rows <= height and columns <= width,
            f"a filter of {rows} by {columns} is larger than {_shown(tensors[0])}. Shrink it, or use same padding.",
        )
        height, width = height - rows + 1, width - columns + 1
    return batch, math.ceil(height / options["stride_height"]), math.ceil(width / options["stride_width"]), depth
