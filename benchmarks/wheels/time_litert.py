"""Time a model's second run with LiteRT's wheel, and print it as the runner does. The argument is its folder."""

import sys
import time

import numpy as np
from ai_edge_litert.interpreter import Interpreter

folder = sys.argv[1]
interpreter = Interpreter(f"{folder}/model.tflite", num_threads=1)
interpreter.allocate_tensors()
[given] = interpreter.get_input_details()
interpreter.set_tensor(given["index"], np.fromfile(f"{folder}/input0", given["dtype"]).reshape(given["shape"]))
interpreter.invoke()
start = time.monotonic_ns()
interpreter.invoke()
print(f'crossfleet-model: {{"microseconds": [{(time.monotonic_ns() - start) // 1000}]}}')
