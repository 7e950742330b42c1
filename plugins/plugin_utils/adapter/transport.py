"""Commands over Ansible's connection to a board, which needs no Python there."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator
from typing import Any

from ansible.errors import AnsibleError

from ..fleet.errors import Unreachable
from ..output.controller import controller_is_alive

ANSIBLE_SSH_ARGS = "-C -o ControlMaster=auto -o ControlPersist=60s"
ROOTS_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
KEEP_ALIVE = "-o ServerAliveInterval=10 -o ServerAliveCountMax=3"


class _TimeIsUp(BaseException):
    """Not an Exception, which the connection would take as a reason to try again."""


class AnsibleTransport:
    def __init__(self, connection: Any, *, as_root: bool = False) -> None:
        self._connection = connection
        self._as_root = as_root
        # Uploads are gzipped already, and a board that loses power must be noticed. A user's own ssh_args stand.
        if connection.transport == "ssh" and connection.get_option("ssh_args") == ANSIBLE_SSH_ARGS:
            connection.set_option("ssh_args", f"{ANSIBLE_SSH_ARGS.removeprefix('-C ')} {KEEP_ALIVE}")

    def __call__(self, command: str, data: bytes, seconds: int) -> tuple[int, bytes, bytes]:
        if not controller_is_alive():  # Ansible's workers outlive a killed ansible-playbook
            raise Unreachable("The controller was stopped. Run the playbook again.")
        if self._as_root:  # sudo may have kept the login's PATH
            command = self._connection.become.build_become_command(
                f"PATH={ROOTS_PATH} {command}", self._connection._shell
            )
        try:
            with _time_limit(seconds):
                status, output, errors = self._connection.exec_command(command, data or None, sudoable=self._as_root)
        except AnsibleError as error:
            log = error.message.strip()
            detail = log.rpartition("ssh: ")[2].strip().splitlines()
            cause = detail[-1] if detail and not log.endswith(":") else "the connection was cut"
            raise Unreachable(f"SSH failed: {cause[:300]}", log[-4000:]) from None
        except _TimeIsUp:
            raise Unreachable(f"The board did not finish a command in {seconds} s. Log in to see why.") from None
        return status, output, errors


@contextlib.contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    if signal.getitimer(signal.ITIMER_REAL)[0]:  # the task's own `timeout` is running
        yield
        return

    def give_up(*_: object) -> None:
        raise _TimeIsUp

    previous = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)
