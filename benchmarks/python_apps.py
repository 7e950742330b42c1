"""Python apps: which much-used distributions work on both targets, and what a cold build, an edit and a source cost."""

from __future__ import annotations

import argparse
import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from ansible_collections.crossfleet.arm.plugins.module_utils import apt, debian_roots
from support import lab, playbooks, tflite_files
from support.apps import write

BOARDS = ["pi3", "pi5"]  # armhf with Debian 11, and arm64 with Debian 12
# Each one's requirements, and a program that uses it.
USES = {
    "numpy": "import numpy as n; assert n.linalg.solve([[2.0]], [6.0])[0] == 3",
    "pillow": "import io; from PIL import Image; s = io.BytesIO(); Image.new('L', (8, 8), 9).save(s, 'JPEG')\n"
    "assert Image.open(s).getpixel((0, 0)) == 9",
    "opencv-python-headless": "import cv2, numpy; data = cv2.imencode('.png', numpy.ones((4, 4), 'uint8'))[1]\n"
    "assert cv2.resize(cv2.imdecode(data, 0), (2, 2)).sum() == 4",
    "scipy": "from scipy import linalg, optimize; assert round(optimize.brentq(lambda x: x - 2, 0, 5)) == 2\n"
    "assert linalg.det([[2, 0], [0, 3]]) == 6",
    "PyYAML": "import yaml; assert yaml.load('a: 1', yaml.CSafeLoader) == {'a': 1}",
    "cryptography": "from cryptography.fernet import Fernet; f = Fernet(Fernet.generate_key())\n"
    "assert f.decrypt(f.encrypt(b'a')) == b'a'",
    "cffi": "import cffi; f = cffi.FFI(); f.cdef('int abs(int);'); assert f.dlopen(None).abs(-2) == 2",
    "psutil": "import os, psutil; assert psutil.Process().ppid() == os.getppid() and psutil.net_if_addrs()",
    "aiohttp": "import asyncio; from aiohttp import test_utils as t, web\nasync def main():\n"
    " async with t.TestClient(t.TestServer(web.Application())) as c: assert (await c.get('/')).status == 404\n"
    "asyncio.run(main())",
    "fastapi": "import fastapi; app = fastapi.FastAPI()\n@app.get('/a')\ndef a(n: int): pass\n"
    "assert app.openapi()['paths']['/a']['get']['parameters'][0]['schema']['type'] == 'integer'",
    "flask": "import flask; app = flask.Flask('a'); app.get('/')(lambda: flask.render_template_string('{{ \"<\" }}'))\n"
    "assert app.test_client().get('/').text == '&lt;'",
    "requests": "import http.server as h, threading, requests\n"
    "s = h.HTTPServer(('127.0.0.1', 0), h.BaseHTTPRequestHandler)\n"
    "threading.Thread(target=s.handle_request).start()\n"
    "assert requests.get(f'http://127.0.0.1:{s.server_port}').status_code == 501",
    "paho-mqtt": "from paho.mqtt import client; assert client.topic_matches_sub('a/+', 'a/b')",
    "pyserial": "import os, serial; a, b = os.openpty(); serial.Serial(os.ttyname(b)).write(b'x')\n"
    "assert os.read(a, 1) == b'x'",
    "gpiozero": "from gpiozero import LED; from gpiozero.pins.mock import MockFactory\n"
    "led = LED(17, pin_factory=MockFactory()); led.on(); assert led.pin.state",
    "spidev": "import contextlib, spidev\n"
    "with contextlib.suppress(FileNotFoundError): spidev.SpiDev().open(9, 9); 1 / 0",
    "tflite-runtime\nnumpy<2": "import os, numpy; from tflite_runtime.interpreter import Interpreter\n"
    "m = Interpreter(os.path.dirname(__file__) + '/model.tflite'); m.allocate_tensors()\n"
    "m.set_tensor(m.get_input_details()[0]['index'], numpy.float32([[3, 4]])); m.invoke()\n"
    "assert m.get_tensor(m.get_output_details()[0]['index'])[0, 0] == 12",
    "ncnn": "import ncnn, numpy; n = ncnn.Net()\n"
    "n.load_param_mem('7767517\\n2 2\\nInput i 0 1 a\\nReLU r 1 1 a b\\n')\n"
    "n.load_model(ncnn.DataReaderFromEmpty()); e = n.create_extractor(); x = numpy.float32([-1, 2])\n"
    "e.input('a', ncnn.Mat(x).clone()); assert list(numpy.array(e.extract('b')[1])) == [0, 2]",
}
SOURCE = "cffi==1.17.1"
# All that pip does on a board, under QEMU. The namespace has a binfmt_misc of its own, from Linux 6.7 on.
BY_PIP = rf"""mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
printf %s ":arm:M:18:\x28\x00::$(command -v qemu-arm-static):F" >/proc/sys/fs/binfmt_misc/register
mount --rbind /dev "$1/dev"
cp --parents -L /etc/hosts /etc/resolv.conf /etc/ssl/certs/ca-certificates.crt "$1"
PATH=/usr/bin:/bin:/usr/sbin
chroot "$1" python3 -m venv /venv
date +%s.%N >"$1/times"
chroot "$1" /venv/bin/pip install --no-cache-dir --no-binary=cffi {SOURCE}
date +%s.%N >>"$1/times"
"""


class Bench:
    def __init__(self, top: Path) -> None:
        self.top, self.inventory = top, top / "hosts.yml"
        if not self.inventory.exists():
            lab.write_inventory(self.inventory, BOARDS, crossfleet_cache_dir=lab.make_cache(top / "cache"))

    def play(self, playbook: str, name: str, *arguments: str, **variables: object) -> tuple[float, dict[str, Any]]:
        """The seconds, and the report's boards."""
        app = {"path": self.top / name, "checks": [name]}
        started = time.monotonic()
        done = playbooks.run(
            playbook, self.inventory, *arguments, cwd=self.top, crossfleet_apps={name: app}, **variables
        )
        (self.top / f"{name}.log").write_text(done.stdout)
        return time.monotonic() - started, json.loads((self.top / "out/report.json").read_text())["boards"]

    def distributions(self, names: list[str]) -> None:
        print("| distribution | armhf | arm64 |\n|---|---|---|")
        for requirements, program in USES.items():
            title = requirements.split()[0]
            name = f"uses-{title.lower()}"
            if names and title not in names:
                continue
            write(self.top / name, {"requirements.txt": requirements, "main.py": program})
            (self.top / name / "model.tflite").write_bytes(tflite_files.linear(np.array([[1, 2]]), np.array([1])))
            _, boards = self.play("site", name)
            locked = json.loads((self.top / "crossfleet.lock").read_text())["python"].get(name, {})
            cells = []
            for board, section in zip(BOARDS, ("bookworm armhf", "bookworm arm64"), strict=True):
                own = [each for each in locked.get(section, {}).get("release", []) if each["name"] == title.lower()]
                cells.append(", ".join([boards[board]["status"], *(f"{it['version']} ({it['supply']})" for it in own)]))
            print(f"| {title} | {' | '.join(cells)} |", flush=True)

    def cold_build_and_edit(self) -> None:
        files = {"requirements.txt": "numpy\npillow\npaho-mqtt\n", "main.py": "import numpy, PIL.Image, paho.mqtt\n"}
        for board, target in zip(BOARDS, ("armhf", "arm64"), strict=True):
            name = f"cold{time.time_ns()}"
            write(self.top / name, files)
            cold = {
                "crossfleet_cache_dir": self.top / f"{name}-cache",
                "crossfleet_lock_file": self.top / f"{name}.lock",
                "lab_cache_dir": self.top / "cache",
                "ansible_ssh_common_args": f"-F {self.top}/cache/lab/ssh_config",
            }
            seconds, _ = self.play("build", name, f"--limit={board}", **cold)
            size = (self.top / f"out/dist/{name}-{target}.tar.gz").stat().st_size
            self.play("deploy", name, f"--limit={board}", **cold)
            write(self.top / name, {"main.py": files["main.py"] + "print('edited')\n"})
            edit, _ = self.play("build", name, f"--limit={board}", **cold)
            _, boards = self.play("deploy", name, f"--limit={board}", **cold)
            sent = f"{boards[board]['stacks'][name]['bytes_sent']} bytes sent, {boards[board]['status']}"
            print(f"{target}: cold {seconds:.0f} s, {size / 1e6:.1f} MB; an edit: {edit:.0f} s, {sent}", flush=True)

    def source(self) -> None:
        name = f"source{time.time_ns()}"
        write(self.top / name, {"requirements.txt": SOURCE, "main.py": "import cffi\n"})
        self.play(
            "build", name, "--limit=pi3", crossfleet_cache_dir=self.top / f"{name}-cache", crossfleet_target="armhf"
        )
        print(*(line for line in (self.top / f"{name}.log").read_text().splitlines() if "built in" in line), sep="\n")
        root = self.top / f"{name}-root"
        packages = ["dash", "coreutils", "python3-venv", "python3-dev", "gcc", "libffi-dev"]
        debian_roots.extract(root, "bookworm", "armhf", packages, apt.debian_mirror(), self.top / f"{name}-root.log")
        subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-ec", BY_PIP, "sh", root], check=True)
        start, end = map(float, (root / "times").read_text().split())
        print(f"pip install under QEMU: {end - start:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the projects, the caches and the logs")
    parser.add_argument("--parts", nargs="*", default=["distributions", "cold", "source"])
    parser.add_argument("--only", nargs="*", default=[], help="the distributions to try")
    arguments = parser.parse_args()
    bench = Bench(arguments.folder.resolve())
    playbooks.run("lab_up", bench.inventory, cwd=bench.top).check_returncode()
    try:
        if "distributions" in arguments.parts:
            bench.distributions(arguments.only)
        if "cold" in arguments.parts:
            bench.cold_build_and_edit()
        if "source" in arguments.parts:
            bench.source()
    finally:
        playbooks.run("lab_down", bench.inventory, cwd=bench.top)


if __name__ == "__main__":
    main()
