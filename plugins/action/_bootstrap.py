"""The controller's steps of a bootstrap. Private to the bootstrap role."""

from __future__ import annotations

from typing import Literal

from ansible.errors import AnsiblePromptInterrupt, AnsiblePromptNoninteractive

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.bootstrap import host_key, user_key
from ..plugin_utils.output.ssh import Ssh
from ..plugin_utils.schema.base import Model
from ..plugin_utils.schema.values import Text


class Arguments(Model):
    step: Literal["read_user_key", "record_host_key", "check_login"]
    file: Text = ""
    fingerprint: Text = ""


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        ssh = Ssh.like(self._connection)
        if args.step == "read_user_key":
            path = user_key.find(args.file, self._connection.get_option("private_key_file"))
            return {"key": user_key.read(path)}
        if args.step == "record_host_key":
            return self._record_host_key(ssh, args.fingerprint)
        user_key.check_login(ssh)
        return {}

    def _record_host_key(self, ssh: Ssh, fingerprint: str) -> TaskResult:
        settings = ssh.settings()
        files = host_key.known_hosts_files(settings)
        key = host_key.scan(ssh)
        key.check(fingerprint)
        new = not key.is_known(files)
        if new:
            self.show(f"New host key for {files[0]}: {key.name} {key.kind} {key.fingerprint}")
            if not self.check_mode:
                if not (fingerprint.strip() or host_key.may_trust_unasked(settings)):
                    self._ask_about(key)
                key.record(files[0])
        return {"changed": new, "fingerprint": key.fingerprint}

    def _ask_about(self, key: host_key.HostKey) -> None:
        question = f"Is {key.fingerprint} the host key of {self.host}? Type yes to trust it, and to send the password:"
        try:
            answer = self._display.prompt_until(question)
        except (AnsiblePromptNoninteractive, AnsiblePromptInterrupt):
            answer = b""
        if answer.strip().lower() != b"yes":
            raise CrossfleetError(
                f"Nobody has vouched for the host key of {key.name}, so no password was sent. Run this on a terminal "
                f"and answer yes, or give the board `crossfleet_bootstrap_fingerprint: {key.fingerprint}` if that is "
                "its key. On a network that you trust, add --ssh-extra-args '-o StrictHostKeyChecking=accept-new'."
            )
