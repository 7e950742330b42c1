"""freeze_graphs.py FOLDER: write frozen networks, an image and their outputs. It needs the official wheel."""

import sys
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

SHAPE = (64, 64, 3)
layers = tf.keras.layers


def branching(activation):
    """With the kinds of layer that ResNet and Inception have."""
    image = layers.Input(SHAPE)
    stem = layers.MaxPool2D()(layers.Activation(activation)(layers.BatchNormalization()(layers.Conv2D(8, 5)(image))))
    residual = layers.Add()([stem, layers.Conv2D(8, 3, padding="same")(stem)])
    joined = layers.Concatenate()([residual, layers.AvgPool2D(3, 1, "same")(stem)])
    return tf.keras.Model(image, layers.Dense(10, "softmax")(layers.Flatten()(joined)))


def freeze(model, path, images):
    # One pass in training gives the normalizations real statistics. Without them, every score would be the same.
    for layer in model.layers:
        layer.momentum = 0.0
    model(images, training=True)
    function = tf.function(model).get_concrete_function(tf.TensorSpec((1, *SHAPE)))
    frozen = convert_variables_to_constants_v2(function)
    path.write_bytes(frozen.graph.as_graph_def().SerializeToString())
    np.savetxt(path.with_suffix(".txt"), frozen(tf.constant(images[:1]))[0].numpy())


def main(folder):
    tf.keras.utils.set_random_seed(1)
    images = np.random.default_rng(1).uniform(-1, 1, (16, *SHAPE)).astype("float32")
    images[0].tofile(folder / "image.raw")
    freeze(tf.keras.applications.MobileNet(SHAPE, 0.25, weights=None, classes=10), folder / "mobilenet.pb", images)
    freeze(branching("relu"), folder / "branching.pb", images)
    freeze(branching("tanh"), folder / "tanh.pb", images)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
