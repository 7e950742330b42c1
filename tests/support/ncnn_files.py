"""Writing small ncnn models by hand."""

import numpy as np

FLOATS, INT8 = np.uint32(0).tobytes(), np.uint32(0x000D4B38).tobytes()  # one comes before each layer's weights


def written(path, layers, weights=b""):
    blobs = sum(int(line.split()[3]) for line in layers)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["7767517", f"{len(layers)} {blobs}", *layers, ""]))
    path.with_suffix(".bin").write_bytes(weights)
    return path


def linear(path, weights, bias):
    classes, size = weights.shape
    layers = [f"Input x 0 1 x 0={size}", f"InnerProduct scores 1 1 x scores 0={classes} 1=1 2={weights.size}"]
    return written(path, layers, FLOATS + np.float32(weights).tobytes() + np.float32(bias).tobytes())


def int8_convolutions(path, zeroed=None):
    """Two layers of seeded weights, of which the one with this number may be zeroed."""
    random, layers, weights = np.random.default_rng(3), ["Input x 0 1 b0 0=16 1=16 2=16"], b""
    for number in range(2):
        layers.append(f"Convolution c{number} 1 1 b{number} b{number + 1} 0=16 1=3 4=1 5=1 6={16 * 16 * 9} 8=2")
        steps = random.integers(-127, 128, 16 * 16 * 9, np.int8) * np.int8(number != zeroed)
        bias, scales, input_scale = np.full(16, 0.1), np.full(16, 1000), [60]
        weights += INT8 + steps.tobytes() + np.float32([*bias, *scales, *input_scale]).tobytes()
    return written(path, layers, weights)
