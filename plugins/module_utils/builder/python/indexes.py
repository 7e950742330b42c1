"""The indexes that an app names. pip would pass over one that fails in silence, and take the public package."""

from __future__ import annotations

import contextlib
import os
import re
import urllib.parse
from http import HTTPStatus
from pathlib import Path
from typing import Iterator, Sequence
from urllib.error import HTTPError

from ... import web
from ...errors import CrossfleetError
from ...files import unnamed_file
from ...origins.python import PythonDistribution, Supply


@contextlib.contextmanager
def netrc(indexes: Sequence[str]) -> Iterator[dict[str, str]]:
    """The variable that gives pip the logins. It would put those of a URL on the command lines of its children."""
    logins = [parts for parts in map(urllib.parse.urlsplit, indexes) if parts.username]
    own = Path(os.environ.get("NETRC", "~/.netrc")).expanduser()
    with unnamed_file() as stream:
        stream.write(own.read_text() + "\n" if own.is_file() else "")
        for parts in logins:
            user, password = (_quoted(urllib.parse.unquote(each or "")) for each in (parts.username, parts.password))
            stream.write(f"machine {parts.hostname} login {user} password {password}\n")
        stream.flush()
        yield {"NETRC": f"/proc/{os.getpid()}/fd/{stream.fileno()}"} if logins else {}


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.+/=@-]+", word) else '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


def require_answers(indexes: Sequence[str], scratch: Path) -> None:
    for index in indexes:
        _page(index, "pip", scratch)


def require_private_ones_first(indexes: Sequence[str], chosen: Sequence[PythonDistribution], scratch: Path) -> None:
    """Anyone can publish a later version under a private package's name, and pip takes the latest of all indexes."""
    private = [index for index in indexes if urllib.parse.urlsplit(index).username]
    for each in chosen:
        if each.path or each.commit or each.supply == Supply.BOARD:
            continue
        pages = {index: page for index in private if (page := _page(index, each.name, scratch))}
        filename = each.filename or f"-{each.version}"
        if pages and not any(filename in page for page in pages.values()):
            raise CrossfleetError(
                f"{web.without_password(next(iter(pages)))} has {each.name}, and pip has chosen {each.pin} from "
                "elsewhere, which may be a stranger's. Pin a version that this index has, or add that file to it"
            )


def _page(index: str, name: str, scratch: Path) -> str:
    try:
        web.get(f"{index.rstrip('/')}/{name}/", scratch / "page")
    except web.FAULTS as error:
        if isinstance(error, HTTPError) and error.code == HTTPStatus.NOT_FOUND:
            return ""
        raise CrossfleetError(
            web.without_password(f"the index {index} cannot be used: {error}. Check its address and its login")
        ) from None
    return urllib.parse.unquote((scratch / "page").read_text(errors="replace"))
