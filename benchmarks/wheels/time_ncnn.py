"""Time a model's second run with ncnn's wheel, and print it as the runner does.

The arguments are the model's folder, and our name for the backend. NumPy has no wheel for armhf, and is not used.
"""

import sys
import time
from pathlib import Path

import ncnn

folder, backend = Path(sys.argv[1]), sys.argv[2]
net = ncnn.Net()
net.opt.num_threads = 1
if backend == "cpu":
    net.opt.use_fp16_packed = net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = False
if net.load_param(str(folder / "model.param")) or net.load_model(str(folder / "model.bin")):
    sys.exit("ncnn cannot load the model")
_, _, _, *sizes = (folder / "tensors").read_text().splitlines()[0].split()
values = bytearray((folder / "input0").read_bytes())  # the Mat only points to them
image = ncnn.Mat(memoryview(values).cast("f", [int(size) for size in sizes]))
outputs = net.output_names()


def run() -> None:
    extractor = net.create_extractor()
    extractor.input("in0", image.clone())
    if any(extractor.extract(name)[0] for name in outputs):
        sys.exit("ncnn cannot run the model")


run()
start = time.monotonic_ns()
run()
print(f'crossfleet-model: {{"microseconds": [{(time.monotonic_ns() - start) // 1000}]}}')
