"""Points at which a board stands still: before each program that a deploy runs on it, and in mid-upload."""

import contextlib
import select
import socket
from pathlib import Path

TOOLS = "cat chmod cksum cp find flock head ln md5sum mkdir mv rm setsid sha256sum sync tar timeout xargs".split()  # noqa: SIM905


class Point:
    """A process of the board, waiting for leave to go on."""

    def __init__(self, connection):
        self.connection = connection
        with connection.makefile(errors="replace") as stream:
            self.command = stream.readline().strip()

    @property
    def is_upload(self):
        return self.command == "upload"

    def release(self, stop_after_bytes=""):
        with self.connection, contextlib.suppress(OSError):  # a fault may have killed the process
            self.connection.sendall(f"{stop_after_bytes}\n".encode())


class Gate:
    def __init__(self, server):
        self.server = server

    def files(self):
        """The files of a sandbox whose tools all stop here."""
        links = {f"usr/local/bin/{tool}": Path("gate") for tool in TOOLS}
        script = Path(__file__).with_name("gate.sh").read_text()
        return links | {"usr/local/bin/gate": script, "etc/gate-port": f"{self.server.getsockname()[1]}\n"}

    def points(self, finished):
        """Yield each point at which the board stops, until it is quiet and `finished()`."""
        while True:
            if select.select([self.server], [], [], 0.05)[0]:
                yield Point(self.server.accept()[0])
            elif finished():
                return


@contextlib.contextmanager
def open_gate():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield Gate(server)
