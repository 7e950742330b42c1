"""Work that outlives the module that starts it, so that later calls can watch it."""

from __future__ import annotations

import fcntl
import os
import resource
import signal
import sys
import threading
import time
import traceback
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Callable, Sequence

from ..errors import CrossfleetError
from ..files import locked, read_json, write_json

# A job that nobody has asked about for this long has lost its controller, and ends.
ORPHAN_SECONDS = 90


@dataclass(frozen=True)
class JobResult:
    error: str
    seconds: float = 0
    cpu_seconds: float = 0
    peak_mb: int = 0


@dataclass(frozen=True)
class BackgroundJob:
    folder: Path

    @property
    def log(self) -> Path:
        return self.folder / "log"

    @property
    def _result(self) -> Path:
        return self.folder / "result.json"

    @property
    def _heartbeat(self) -> Path:
        return self.folder / "heartbeat"

    def start(self, work: Callable[[], None]) -> bool:
        """Run `work` detached, with its output in the log. False means that another run has started it."""
        with locked(self.folder / "door"):
            if self._running():
                return False
            with locked(self.folder / "lock") as lock:
                self._result.unlink(missing_ok=True)
                self._heartbeat.touch()
                self.log.write_bytes(b"")
                # The child shares the lock, and so keeps it after this block.
                if os.fork() == 0:
                    try:
                        self._detach(lock)
                        self._run(work)
                    finally:
                        os._exit(0)
        return True

    def keep_alive(self) -> None:
        self._heartbeat.touch()

    def result(self) -> JobResult | None:
        """The job's result, or None while it runs."""
        with locked(self.folder / "door"):
            if self._running():
                return None
            return JobResult(**read_json(self._result)) if self._result.exists() else JobResult("it was killed")

    def _running(self) -> bool:
        try:
            with locked(self.folder / "lock", fcntl.LOCK_EX | fcntl.LOCK_NB):
                return False
        except BlockingIOError:
            return True

    def _detach(self, lock: int) -> None:
        """The parent may be a worker of Ansible, whose pipes, streams and signal handlers must not stay with us."""
        os.setsid()
        os.umask(0o022)
        os.chdir("/")
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)
        inherited = {int(name) for name in os.listdir("/proc/self/fd")} - {lock}
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in inherited - {nothing}:
            os.dup2(nothing, descriptor, inheritable=descriptor == 0)
        log = os.open(self.log, os.O_WRONLY | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        sys.stdout = sys.stderr = os.fdopen(log, "w", encoding="utf-8", errors="replace", buffering=1)

    def _run(self, work: Callable[[], None]) -> None:
        threading.Thread(target=self._end_when_orphaned, daemon=True).start()
        began, error = time.monotonic(), ""
        try:
            work()
        except (CrossfleetError, OSError) as fault:
            error = str(fault)
        except Exception:
            error = traceback.format_exc()
        sys.stdout.flush()
        usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        result = JobResult(
            error=error,
            seconds=time.monotonic() - began,
            cpu_seconds=sum(part.ru_utime + part.ru_stime for part in usage),
            peak_mb=max(part.ru_maxrss for part in usage) // 1024,
        )
        write_json(self._result, asdict(result))

    def _end_when_orphaned(self) -> None:
        # Counting ticks, not comparing times, lets a suspended laptop carry on.
        last, quiet = 0, 0
        while quiet < ORPHAN_SECONDS:
            time.sleep(1)
            beat = self._heartbeat.stat().st_mtime_ns
            last, quiet = beat, quiet + 1 if beat == last else 0
        os.killpg(0, signal.SIGTERM)


def wait_for_any(jobs: Sequence[BackgroundJob], seconds: float) -> list[JobResult | None]:
    """Each job's result, as soon as one has ended or the time is up."""
    deadline = time.monotonic() + seconds
    for job in jobs:
        job.keep_alive()
    while not any(results := [job.result() for job in jobs]) and time.monotonic() < deadline:
        time.sleep(0.03)
    return results
