"""The controller's steps in taking a board from a password to a key."""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError
from ..bootstrap import host_key, user_key
from ..schema.base import Model
from ..schema.values import Text
from .task import NoArguments, Task, TaskResult


class UserKeyArguments(Model):
    file: Text = ""


class HostKeyArguments(Model):
    fingerprint: Text = ""


def read_user_key(task: Task, args: UserKeyArguments) -> TaskResult:
    task.connection.ssh()  # which refuses any other kind of connection
    return {"key": user_key.read(user_key.find(args.file, task.connection.private_key_file()))}


def record_host_key(task: Task, args: HostKeyArguments) -> TaskResult:
    ssh = task.connection.ssh()
    settings = ssh.settings()
    files = host_key.known_hosts_files(settings)
    key = host_key.scan(ssh)
    key.check(args.fingerprint)
    is_new = not key.is_known(files)
    if is_new:
        task.show(f"New host key for {files[0]}: {key.name} {key.kind} {key.fingerprint}")
    if is_new and not task.check_mode:
        if not (args.fingerprint.strip() or host_key.may_trust_unasked(settings)):
            _ask_about(task, key)
        key.record(files[0])
    return {"changed": is_new, "fingerprint": key.fingerprint}


def check_login(task: Task, args: NoArguments) -> TaskResult:
    user_key.check_login(task.connection.ssh())
    return {}


def _ask_about(task: Task, key: host_key.HostKey) -> None:
    question = f"Is {key.fingerprint} the host key of {task.host}? Type yes to trust it, and to send the password:"
    if task.display.prompt(question).strip().lower() != "yes":
        raise CrossfleetError(
            f"Nobody has vouched for the host key of {key.name}, so no password was sent. Run this on a terminal "
            f"and answer yes, or give the board `crossfleet_bootstrap_fingerprint: {key.fingerprint}` if that is "
            "its key. On a network that you trust, add --ssh-extra-args '-o StrictHostKeyChecking=accept-new'."
        )
