"""An app's `repositories`, which are apt's, and its `python_indexes`."""

from __future__ import annotations

import base64
import urllib.parse
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from ...module_utils import apt, web
from .base import Model
from .values import AS_WORDS, Trimmed, existing_file, rule

MOST_KEY_BYTES = 1 << 20
_ARMOUR = b"-----BEGIN PGP PUBLIC KEY BLOCK-----"


def _key(typed: object, info: ValidationInfo) -> str:
    """Read a public key, and return it in Base64, since it may be binary."""
    content = str(typed).encode()
    if _ARMOUR not in content:
        with existing_file(typed, info).open("rb") as stream:
            content = stream.read(MOST_KEY_BYTES)
    if _ARMOUR in content:
        lines = content[content.index(_ARMOUR) :].splitlines()
        content = b"".join(line.strip() + b"\n" for line in lines)
    elif content[:1] not in (b"\x98", b"\x99", b"\x9a", b"\xc6"):  # the tags of a public key's packet
        raise ValueError("it is no OpenPGP public key. Give the file that the repository's owner publishes.")
    return base64.b64encode(content).decode()


def _url(text: str) -> str:
    """The message does not repeat it, since it may hold a password."""
    if not text.startswith(("http://", "https://", "file:/")) or len(text.split()) > 1:
        raise ValueError("give only the address, starting with http://, https:// or file:/.")
    return text.rstrip("/")


def _index_url(text: str) -> str:
    url = _url(text)
    if not (url.startswith("file:") or web.is_protected(url)):
        raise ValueError("over plain HTTP anyone on the network could replace a package. Use https, or an SSH tunnel.")
    if "@" in urllib.parse.urlsplit(url).path or set(url) & set("?#"):
        raise ValueError("it has a ?, a #, or an @ after a /. In a password, write / ? and # as %2F, %3F and %23.")
    return url


IndexUrl = Annotated[Trimmed, AfterValidator(_index_url)]


class Repository(Model):
    EXAMPLE = "{url: https://example.org/debian, key: keys/example.asc}"

    url: Annotated[Trimmed, AfterValidator(_url)] = Field(description="Its address, as in `sources.list`.")
    key: Annotated[str, BeforeValidator(_key)] = Field(
        description="Its public key: a file on the controller, or the key's own text."
    )
    suite: Annotated[Trimmed, rule(r"[\w./+-]*", "Give one name, such as bookworm.")] = Field(
        "", description="Its suite, if that is not named as Debian's is. `./` is for a flat repository."
    )
    components: Annotated[list[Annotated[str, rule(r"[\w./+-]+", "Give a name, such as main.")]], AS_WORDS] = Field(
        ["main"], description="Its components."
    )

    def for_apt(self) -> apt.AptRepository:
        return apt.AptRepository(self.url, self.suite, self.components, self.key)
