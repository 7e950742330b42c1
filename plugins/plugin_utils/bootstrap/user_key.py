"""The user's public key."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..output.ssh import Ssh

PUBLIC_KEY = re.compile(r"(ssh|ecdsa|sk)-\S+\s+AAAA[\w+/]+=*([ \t].*)?")
# ssh tries RSA first, which it then cannot use with the sshd of an older board.
USUAL_KEYS = ["~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa"]


def find(chosen: str, private_key: str | None) -> Path:
    """The file that the user chose, else the public half of Ansible's key, else the best of the usual ones."""
    names = [chosen] if chosen else [f"{key}.pub" for key in ([private_key] if private_key else USUAL_KEYS)]
    for name in names:
        if (path := Path(os.path.expanduser(name))).is_file():
            return path
    raise CrossfleetError(
        f"There is no public key at {' or '.join(names)}. "
        "Make one with `ssh-keygen -t ed25519`, or name yours in crossfleet_bootstrap_key."
    )


def read(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not PUBLIC_KEY.fullmatch(text):
        raise CrossfleetError(
            f"{path} is not one OpenSSH public key. Point crossfleet_bootstrap_key at a file that ends in .pub."
        )
    return " ".join(text.split())


def check_login(ssh: Ssh) -> None:
    attempt = ssh.run("-oPreferredAuthentications=publickey")
    if attempt.returncode:
        raise CrossfleetError(
            f"The key is on the board, but a login with no password fails: {attempt.stderr.strip()}\n"
            "Name its private half in ansible_ssh_private_key_file, or load it with ssh-add. An sshd before 7.2 "
            "needs an ed25519 key, and no sshd takes a key from a home folder that others may write to."
        )
