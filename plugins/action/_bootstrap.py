"""The controller's steps of a bootstrap. Private to the bootstrap role."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.bootstrap import host_key, user_key
from ..plugin_utils.bootstrap.ssh import Ssh

ARGUMENTS = {
    "step": {"type": "str", "required": True, "choices": ["read_user_key", "record_host_key", "check_login"]},
    "file": {"type": "str", "default": ""},
    "fingerprint": {"type": "str", "default": ""},
}


class ActionModule(ActionBase):
    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, args = self.validate_argument_spec(ARGUMENTS)
        try:
            ssh = Ssh.like(self._connection)
            match args["step"]:
                case "read_user_key":
                    path = user_key.find(args["file"], self._connection.get_option("private_key_file"))
                    return {"key": user_key.read(path)}
                case "record_host_key":
                    return self._record_host_key(ssh, args["fingerprint"])
                case _:
                    user_key.check_login(ssh)
                    return {}
        except (CrossfleetError, OSError) as error:
            raise AnsibleActionFail(str(error)) from None

    def _record_host_key(self, ssh: Ssh, fingerprint: str) -> dict[str, Any]:
        files = host_key.known_hosts_files(ssh.settings())
        key = host_key.scan(ssh)
        key.check(fingerprint)
        new = not key.is_known(files)
        if new:
            self._display.display(f"New host key for {files[0]}: {key.name} {key.kind} {key.fingerprint}")
            if not self._task.check_mode:
                key.record(files[0])
        return {"changed": new, "fingerprint": key.fingerprint}
