"""Keeping secrets out of what is shown and saved. A board may print one as it is, escaped, encoded or in part."""

from __future__ import annotations

import base64
import functools
import json
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

HIDDEN = "[secret]"
SHORTEST = 4  # anything shorter is found all over a log
PIECE = 12  # a long secret is also looked for in pieces of this length, since a message may cut it short

_BASE64_LETTERS = frozenset(string.ascii_letters + string.digits + "+/_-")
_KEY_AND_VALUE = re.compile(r"[^=:\s]*\s*[=:\s]\s*(.*)")
_QUOTED = re.compile(r""""[^"]*"\s*:|"([^"]*)"|'([^']*)'|>([^<>]*)<""")
_FIELD = re.compile(r"""[=:,;|\t] *([^\s=:,;|@/&"'<>{}\[\]]+)""")  # as in a URL, a table or a list of pairs
_WORD = re.compile(r"""[^\s=:"',;<>{}\[\]()@/&]+""")


def secrets_of(plaintexts: Iterable[str]) -> list[str]:
    """What to hide of decrypted texts: each line and, where the text looks like a config file, the values in it."""
    found = set()
    for text in set(plaintexts):
        lines = [line.strip() for line in text.strip().splitlines()]
        found.update(lines)
        if len(lines) > 1 or re.search(r"""[=:,"'<]""", text):
            found.update(value for line in lines for value in _values_in(line))
    return sorted(secret for secret in found if len(secret) >= SHORTEST)


def hide(text: str, secrets: Sequence[str]) -> str:
    if not (text and secrets):
        return text
    parts: list[str] = []
    shown_from = 0
    for start, end in sorted(_Haystack(text).spans(_needles_with_pieces(tuple(secrets)))):
        if start > shown_from or not parts:
            parts += [text[shown_from:start], HIDDEN]
        shown_from = max(shown_from, end)
    return "".join([*parts, text[shown_from:]])


def secrets_in(text: str, secrets: Sequence[str]) -> list[str]:
    """The secrets that the text holds whole, in any of their forms."""
    haystack = _Haystack(text)
    return [secret for secret in secrets if secret in text or any(haystack.spans(_needles(secret)))]


def _as_bytes(text: str) -> bytes:
    """Ansible holds the bytes of a file that is not UTF-8 as surrogates."""
    return text.encode(errors="surrogateescape")


def _values_in(line: str) -> Iterator[str]:
    if line.startswith(("#", ";", "//")):
        return
    if pair := _KEY_AND_VALUE.fullmatch(line):
        yield pair[1].strip("\"',; ")
    for quoted in _QUOTED.findall(line):
        yield "".join(quoted).strip()
    yield from _FIELD.findall(line)
    yield from (word for word in _WORD.findall(line) if len(word) >= PIECE or re.search("[0-9]", word))


@dataclass(frozen=True)
class _Needle:
    """One form of a secret."""

    text: str
    encoding: str  # "plain", "base64" or "hex"

    @functools.cached_property
    def anchor(self) -> str:
        """Its longest part that no escaping changes. Looking for that first is much quicker."""
        return max(re.split("[^A-Za-z0-9]", self.text), key=len)

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        if self.encoding == "hex":
            return re.compile(r"[\s:]*".join(self.text), re.IGNORECASE)
        if self.encoding == "base64":  # which tools break into lines
            return re.compile(r"[\r\n]*".join(map(_escaped_in_any_way, self.text)) + "[A-Za-z0-9+/_=-]*")
        return re.compile("".join(map(_escaped_in_any_way, self.text)))


def _escaped_in_any_way(letter: str) -> str:
    """The pattern of a character as a URL, JSON, XML, a shell or a systemd unit may spell it."""
    if letter.isascii() and letter.isalnum():
        return letter
    utf8 = _as_bytes(letter)
    codes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in utf8),
        "".join(rf"\\+x{byte:02x}" for byte in utf8),
        "".join(rf"\\+u{unit}" for unit in re.findall("....", letter.encode("utf-16-be", "surrogatepass").hex())),
        r"&#?\w{2,8};",
    ]
    others = {" ": [r"\+"], "\t": [r"\\+t"], "'": ["'\"'\"'", r"'\\''"], "$": [r"\$\$"], "%": ["%%"]}
    return "(?:" + "|".join([*others.get(letter, []), f"(?i:{'|'.join(codes)})", r"\\{0,3}" + re.escape(letter)]) + ")"


def _needles(secret: str) -> Iterator[_Needle]:
    yield _Needle(secret, "plain")
    yield _Needle(_as_bytes(secret).hex(), "hex")
    for data in dict.fromkeys([_as_bytes(secret), json.dumps(secret)[1:-1].encode()]):
        # Within a longer text, a secret starts at any of three offsets. These letters depend on the secret alone.
        for offset, first in enumerate((0, 2, 3)):
            last = (offset + len(data)) * 8 // 6
            for encode in (base64.b64encode, base64.urlsafe_b64encode):
                yield _Needle(encode(bytes(offset) + data).decode()[first:last], "base64")


@functools.lru_cache(maxsize=4)
def _needles_with_pieces(secrets: tuple[str, ...]) -> list[_Needle]:
    texts = set(secrets)
    for secret in secrets:
        if len(secret) > PIECE + SHORTEST:
            texts.update(secret[start : start + PIECE] for start in range(0, len(secret) - PIECE, PIECE))
            texts.add(secret[-PIECE:])
    return list({needle for text in texts for needle in _needles(text)})


class _Haystack:
    """A text to search. For each encoding, it has a copy without the breaks that the encoding allows."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._unbroken = {
            "plain": text,
            "base64": re.sub(r"[\r\n]", "", text),
            "hex": re.sub(r"[\s:]", "", text).lower(),
        }

    def spans(self, needles: Iterable[_Needle]) -> Iterator[tuple[int, int]]:
        for needle in needles:
            if needle.anchor not in self._unbroken[needle.encoding]:
                continue
            for found in needle.pattern.finditer(self._text):
                start = found.start()
                while needle.encoding == "base64" and start and self._text[start - 1] in _BASE64_LETTERS:
                    start -= 1
                yield start, found.end()
