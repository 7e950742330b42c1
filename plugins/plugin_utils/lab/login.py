"""The keys and the ssh configuration by which one logs in to the lab."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from ...module_utils.files import locked, replacing


def public_key(private: Path) -> str:
    """Return the public half of a key, which is made on first use."""
    public = private.with_suffix(".pub")
    with locked(private.with_suffix(".lock")):
        if not (private.exists() and public.exists()):
            private.unlink(missing_ok=True)
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", private], check=True)
        return public.read_text()


def add_ssh_host(lab: Path, name: str, user: str, port: int, host_key: str) -> None:
    """Let `ssh -F LAB/ssh_config` reach a board, by its name or by its port, and know its host key."""
    _write(lab / "known_hosts" / str(port), f"[127.0.0.1]:{port} {host_key}")
    _write(lab / "boards" / name / "ssh_config", f"Host {name}\n  HostName 127.0.0.1\n  Port {port}\n  User {user}\n")
    expanded = str(lab).replace("%", "%%")
    _write(
        lab / "ssh_config",
        f"IdentityFile {_quoted(f'{expanded}/id_ed25519')}\n"
        "IdentitiesOnly yes\n"
        f"UserKnownHostsFile {_quoted(f'{expanded}/known_hosts/%p')}\n"
        "StrictHostKeyChecking yes\n"
        f"Include {_quoted(f'{lab}/boards/*/ssh_config')}\n",
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text)
        scratch.chmod(0o644)  # ssh refuses a configuration that the group may write
