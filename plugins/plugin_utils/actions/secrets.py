"""Values from Ansible Vault, and keeping them out of what is shown and saved. A board may print them."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

# Ansible has no public way to ask which file a value came from.
from ansible._internal._datatag._tags import Origin
from ansible.errors import AnsibleError
from ansible.parsing.vault import EncryptedString, is_encrypted_file

HIDDEN = "[secret]"
SHORTEST = 4  # anything shorter is found all over a log
_NOT_THE_HOSTS_OWN = ("hostvars", "groups", "vars", "ansible_facts")


def secrets_in(texts: Iterable[str], variables: Mapping[str, object]) -> list[str]:
    """The lines of a host's vaulted variables that the texts hold, the longest first."""
    text = "\n".join(texts).replace("\\", "")  # whichever way they are escaped
    if not text:
        return []
    own = [value for name, value in variables.items() if name not in _NOT_THE_HOSTS_OWN]
    lines = {line.strip() for value in _vaulted(own) for line in value.splitlines()}
    found = (line for line in lines if len(line) >= SHORTEST and line.replace("\\", "") in text)
    return sorted(found, key=len, reverse=True)


def hide(text: str, secrets: Sequence[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


def _vaulted(value: object) -> Iterator[str]:
    if isinstance(value, EncryptedString):
        with contextlib.suppress(AnsibleError):  # one that cannot be decrypted has reached no board
            yield str(value)
    elif isinstance(value, (Mapping, list)):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _vaulted(item)
    elif (origin := Origin.get_tag(value)) and origin.path and _is_a_vault(origin.path):
        yield str(value)


@functools.cache
def _is_a_vault(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as stream:
        return bool(is_encrypted_file(stream))
