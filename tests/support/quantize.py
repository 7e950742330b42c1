"""quantize.py RECIPE MODEL SAMPLES RESULT. Google's quantizer wants another LiteRT, so this runs apart."""

import sys

import numpy as np
from ai_edge_quantizer import quantizer, recipe

name, model, samples, result = sys.argv[1:]
tool = quantizer.Quantizer(model, getattr(recipe, name)())
ranges = None
if tool.need_calibration:
    ranges = tool.calibrate({"serving_default": [{"image": each} for each in np.load(samples)]}, num_threads=1)
with open(result, "wb") as stream:
    stream.write(tool.quantize(ranges).quantized_model)
