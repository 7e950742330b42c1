"""The controller's steps of a bootstrap. Private to the bootstrap role."""

from __future__ import annotations

from typing import Literal

from ..plugin_utils.actions.base import TaskResult
from ..plugin_utils.actions.fleet import FleetAction
from ..plugin_utils.bootstrap import host_key, user_key
from ..plugin_utils.run.ssh import Ssh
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
        files = host_key.known_hosts_files(ssh.settings())
        key = host_key.scan(ssh)
        key.check(fingerprint)
        new = not key.is_known(files)
        if new:
            self.show(f"New host key for {files[0]}: {key.name} {key.kind} {key.fingerprint}")
            if not self.check_mode:
                key.record(files[0])
        return {"changed": new, "fingerprint": key.fingerprint}
