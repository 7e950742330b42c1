"""Uses each part of Python that needs more than the interpreter."""

import ctypes
import ctypes.util
import io
import multiprocessing
import sqlite3
import ssl
import subprocess
import sys

import paho.mqtt.client
import readings
from PIL import Image


def main():
    stream = io.BytesIO()
    Image.new("L", (8, 8), 21).save(stream, "JPEG")
    zlib = ctypes.CDLL(ctypes.util.find_library("z"))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        facts = {
            "mean": pool.apply(readings.mean, [[1, 2, 6]]),
            "pixel": Image.open(stream).getpixel((0, 0)),
            "crc": zlib.crc32(0, b"123456789", 9) & 0xFFFF,
            "child": subprocess.check_output([sys.executable, "-c", "print(6 * 7)"], text=True).strip(),
            "sql": sqlite3.connect(":memory:").execute("select 2 + 3").fetchone()[0],
            "trusts": ssl.create_default_context().cert_store_stats()["x509_ca"] > 100,
            "mqtt": paho.mqtt.client.MQTTv5.real,
        }
    print(" ".join(f"{name}={value}" for name, value in facts.items()))


if __name__ == "__main__":
    main()
