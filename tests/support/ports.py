"""Ports for servers that start later.

The kernel may name a port again while nothing holds it, so two labs could get the same one. These are dealt in turn
to all of a user's processes, from below the range that the kernel takes its own from.
"""

import os
import tempfile
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.plugin_utils.lab.host import port_is_free

PORTS = range(20_000, 32_000)
COUNTER = Path(tempfile.gettempdir()) / f"crossfleet-test-ports-{os.getuid()}"


def free_port():
    for _ in PORTS:
        port = _next_port()
        if port_is_free(port):
            return port
    raise RuntimeError("No port of 127.0.0.1 is free.")


def _next_port():
    # Each append gets an offset of its own, so the file's length counts with no lock.
    with COUNTER.open("ab", buffering=0) as counter:
        counter.write(b".")
        return PORTS[counter.tell() % len(PORTS)]
