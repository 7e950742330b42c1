"""Note a reading every minute. With --once, print one, and fail unless it is a temperature on Earth."""

import os
import socket
import sys
import time


def read_degrees() -> int:
    for _ in range(10):  # the sensor may have only just started
        try:
            with socket.create_connection(("127.0.0.1", 80), timeout=10) as sensor:
                return int(sensor.makefile().readline().split()[0])
        except ConnectionRefusedError:
            time.sleep(1)
    sys.exit("The sensor does not answer.")


if "--once" in sys.argv:
    degrees = read_degrees()
    print(degrees)
    sys.exit(not -100 < degrees < 150)

while True:
    with open(os.environ["CROSSFLEET_DATA"] + "/readings", "a") as readings:
        print(read_degrees(), file=readings)
    time.sleep(60)
