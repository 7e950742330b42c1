"""Signatures of the shared store's archives, by `ssh-keygen -Y`.

What is signed is the line `ENTRY SHA256`, so a signed archive cannot stand in for another entry.
"""

from __future__ import annotations

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from ..errors import CrossfleetError
from ..files import file_sha256

NAMESPACE = "crossfleet-store"  # so that nothing else which the key has signed counts
_SIGNER = "builder"


@dataclass(frozen=True)
class Keys:
    public: tuple[str, ...] = ()  # each as a .pub file holds it
    signing: Path | None = None

    def sign(self, entry: str, archive: Path, signature: Path) -> None:
        done = _ssh_keygen(["-Y", "sign", "-n", NAMESPACE, "-f", str(self.signing)], _statement(entry, archive))
        if done.returncode:
            raise CrossfleetError(
                f"it cannot be signed with {self.signing}: {_last_line(done.stderr)}. "
                "crossfleet_shared_store_signing_key must name a private key on the builder, with no passphrase"
            )
        signature.write_text(done.stdout, encoding="utf-8")
        if not self._accepts(entry, archive, signature):
            raise CrossfleetError(f"crossfleet_shared_store_public_keys lacks the public half of {self.signing}")

    def verify(self, entry: str, archive: Path, signature: Path) -> None:
        if not self._accepts(entry, archive, signature):
            raise CrossfleetError("its signature is not for this file and name, or not by a key that was given")

    def _accepts(self, entry: str, archive: Path, signature: Path) -> bool:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as signers:
            signers.writelines(f"{_SIGNER} {key}\n" for key in self.public)
            signers.flush()
            arguments = ["-Y", "verify", "-n", NAMESPACE, "-I", _SIGNER, "-f", signers.name, "-s", str(signature)]
            return _ssh_keygen(arguments, _statement(entry, archive)).returncode == 0


def read_keys(public: Sequence[str], signing: str) -> Keys:
    """Read the keys in the user's variables. An item of `public` may be a file's text, with a key on each line."""
    lines = [line.strip() for text in public for line in text.splitlines() if line.strip()]
    for number, line in enumerate(lines, start=1):
        if _ssh_keygen(["-l", "-f", "-"], line).returncode:
            # The line is not shown: it may be part of a private key.
            raise CrossfleetError(
                f"Key {number} of crossfleet_shared_store_public_keys is no public key. "
                "Give the text of a .pub file, such as 'ssh-ed25519 AAAA...', and not its path."
            )
    if signing and not lines:
        # Such a builder would take an unsigned entry, and then sign it.
        raise CrossfleetError(
            "crossfleet_shared_store_signing_key is set, but crossfleet_shared_store_public_keys is not. "
            "Set it to the text of the key's .pub file."
        )
    return Keys(tuple(lines), Path(signing).expanduser() if signing else None)


def _statement(entry: str, archive: Path) -> str:
    return f"{entry} {file_sha256(archive)}\n"


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _ssh_keygen(arguments: list[str], text: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["ssh-keygen", *arguments],
            input=text,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            # With no terminal and no dialog, it cannot wait for a passphrase.
            start_new_session=True,
            env={**os.environ, "SSH_ASKPASS_REQUIRE": "never"},
        )
    except FileNotFoundError:
        raise CrossfleetError("A signed store needs ssh-keygen. Install openssh-client on the builder.") from None
