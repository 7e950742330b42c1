"""The six faults. Each strikes while the board stands still, and lasts until its `with` block ends."""

import contextlib
import errno
import os
import signal
from pathlib import Path

from .rig import Controller


@contextlib.contextmanager
def controller_killed(trial):
    """Half the time its workers and their ssh die too. Otherwise they go on alone, as after `kill -9 PID`."""
    controller = trial.controllers[0]
    for pid in _family(controller.pid) if trial.random.random() < 0.5 else [controller.pid]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    yield


@contextlib.contextmanager
def connection_cut(trial):
    trial.rig.board.cut_connections()
    yield


@contextlib.contextmanager
def processes_killed(trial):
    trial.rig.board.kill_processes()
    yield


@contextlib.contextmanager
def disk_full(trial):
    filler = trial.rig.board.home / "filler"
    with filler.open("wb", buffering=0) as stream:
        try:
            while True:
                stream.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    yield
    filler.unlink()


@contextlib.contextmanager
def corrupt_chunk(trial):
    with trial.random.choice(trial.rig.chunks()).open("r+b", buffering=0) as stream:
        offset = trial.random.randrange(stream.seek(0, os.SEEK_END))
        byte = os.pread(stream.fileno(), 1, offset)
        os.pwrite(stream.fileno(), bytes([byte[0] ^ 1 << trial.random.randrange(8)]), offset)
    yield


@contextlib.contextmanager
def second_controller(trial):
    """Another controller brings another release. The first stands still until the second is at the board's lock."""
    rival = trial.rig.release(f"{trial.name}-rival")
    trial.releases.append(rival)
    controller = Controller(trial.rig, rival)
    trial.controllers.append(controller)
    for point in trial.rig.gate.points(controller.ended):
        point.release()
        if point.command.startswith("flock") and point.command.endswith(" 9"):
            break
    yield


def _family(pid):
    children = (int(n) for path in Path(f"/proc/{pid}/task").glob("*/children") for n in path.read_text().split())
    return [pid, *(member for child in children for member in _family(child))]


FAULTS = [controller_killed, connection_cut, processes_killed, disk_full, corrupt_chunk, second_controller]
