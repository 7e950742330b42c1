"""Files over HTTP, through Ansible's client, which knows proxies, netrc and passwords in URLs."""

from __future__ import annotations

import re
import urllib.error
from pathlib import Path

from ansible.module_utils.urls import open_url

from ..errors import CrossfleetError
from .archives import MAX_BYTES

TIMEOUT = 30


def without_password(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)


def get(url: str, path: Path) -> None:
    with open_url(url, timeout=TIMEOUT, decompress=False) as response, path.open("wb") as stream:
        for block in iter(lambda: response.read(1 << 20), b""):
            stream.write(block)
            if stream.tell() > MAX_BYTES:
                raise CrossfleetError(f"the download is past the limit of {MAX_BYTES >> 30} GiB")


def put(url: str, path: Path) -> None:
    with path.open("rb") as stream:
        headers = {"Content-Length": str(path.stat().st_size), "Content-Type": "application/gzip"}
        open_url(url, data=stream, method="PUT", headers=headers, timeout=TIMEOUT, force_basic_auth=True).close()


def exists(url: str) -> bool:
    try:
        open_url(url, method="HEAD", timeout=TIMEOUT).close()
    except urllib.error.HTTPError as error:
        if error.code == 404:
            return False
        raise
    return True
