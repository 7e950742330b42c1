"""Files over HTTP, through Ansible's client, which knows proxies, netrc and passwords in URLs.

Redirects are followed here: that client would send the password along to any host, and cannot upload a file twice.
"""

from __future__ import annotations

import email.utils
import http.client
import re
import time
import urllib.request
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urljoin, urlsplit

from .archives import MAX_BYTES
from .errors import CrossfleetError

# All that a transfer can raise.
FAULTS = (CrossfleetError, OSError, ValueError, http.client.HTTPException)

TIMEOUT = 30
MAX_REDIRECTS = 10
PAUSES = (1, 2, 4)  # seconds before each new try, where a busy server names no time
MAX_PAUSE = 30
BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

_REDIRECTS = (301, 302, 303, 307, 308)
_REDIRECTS_OF_AN_UPLOAD = (307, 308)  # only these ask for the same request again
_DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}


@dataclass(frozen=True)
class Address:
    url: str
    may_log_in: bool = True

    def redirected(self, location: str) -> Address:
        """The password stays behind for good once a redirect leaves the server that it is for."""
        target = urljoin(without_password(self.url), location.replace(" ", "%20"))
        parts = urlsplit(target)
        if parts.scheme not in _DEFAULT_PORTS:
            raise CrossfleetError(f"the server redirects to {target!r}, which is no web address")
        if not self.may_log_in or not _is_same_server(self.url, target):
            return Address(target, may_log_in=False)
        login, at, _ = urlsplit(self.url).netloc.rpartition("@")
        host = parts.netloc.rpartition("@")[2]
        return Address(parts._replace(netloc=login + at + host).geturl())


def without_password(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or bool(re.fullmatch(r"127(\.\d+){3}", host))


def is_protected(url: str) -> bool:
    """Whether nobody on a network can read what goes there, or change what comes back."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    is_proxied = "http" in urllib.request.getproxies() and not urllib.request.proxy_bypass(host)
    return parts.scheme == "https" or (is_loopback(host) and not is_proxied)


def get(url: str, path: Path, only_protected: bool = False) -> None:
    """`only_protected` is for a file that no hash or signature vouches for."""
    with _request("GET", url, only_protected=only_protected) as response, path.open("wb") as stream:
        for block in iter(lambda: response.read(1 << 20), b""):
            stream.write(block)
            if stream.tell() > MAX_BYTES:
                raise CrossfleetError(f"the download is past the limit of {MAX_BYTES >> 30} GiB")


def put(url: str, path: Path) -> None:
    _request("PUT", url, upload=path).close()


def exists(url: str) -> bool:
    try:
        _request("HEAD", url).close()
    except HTTPError as error:
        if error.code == HTTPStatus.NOT_FOUND:
            return False
        raise
    return True


def pause(retry_after: str, default: float) -> float:
    """The seconds to wait for a Retry-After header, which holds seconds or a date."""
    try:
        if retry_after.strip().isdecimal():
            seconds = float(retry_after)
        else:
            seconds = email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (TypeError, ValueError, IndexError, OverflowError):  # which one depends on Python's version
        seconds = default
    return min(max(seconds, 0), MAX_PAUSE)


def _request(method: str, url: str, upload: Path | None = None, only_protected: bool = False) -> Any:
    address = Address(url)
    followed = _REDIRECTS_OF_AN_UPLOAD if upload else _REDIRECTS
    for _ in range(MAX_REDIRECTS + 1):
        if only_protected and not is_protected(address.url):
            raise CrossfleetError(f"it would come from {without_password(address.url)}, over plain HTTP")
        try:
            return _send_with_retries(method, address, upload)
        except HTTPError as error:
            if error.code == HTTPStatus.UNAUTHORIZED and not is_protected(address.url):
                raise CrossfleetError(
                    "the server asks for a password, and none is sent over plain HTTP, where anyone on the network "
                    "could read it. Use https, or an SSH tunnel to the server"
                ) from None
            if error.code not in followed or "Location" not in error.headers:
                raise
            address = address.redirected(error.headers["Location"])
            error.close()
    raise CrossfleetError(f"the server redirects more than {MAX_REDIRECTS} times")


def _send_with_retries(method: str, address: Address, upload: Path | None) -> Any:
    for default in PAUSES:
        try:
            return _send(method, address, upload)
        except HTTPError as error:
            if error.code not in BUSY:
                raise
            error.close()
            time.sleep(pause(error.headers.get("Retry-After", ""), default))
    return _send(method, address, upload)


def _send(method: str, address: Address, upload: Path | None) -> Any:
    if upload is None:
        return _open(method, address)
    kind = "application/gzip" if upload.suffix == ".gz" else "application/octet-stream"
    headers = {"Content-Length": str(upload.stat().st_size), "Content-Type": kind}
    try:
        with upload.open("rb") as body:
            # The password goes at once, since the client cannot send a body again after a challenge.
            return _open(method, address, data=body, headers=headers, force_basic_auth=True)
    except URLError as error:
        if isinstance(error.reason, (BrokenPipeError, ConnectionResetError)):
            _raise_lost_answer(address)
        raise


def _raise_lost_answer(address: Address) -> None:
    """A server may answer and hang up without reading the body. The client then loses that answer, so ask again."""
    try:
        _open("HEAD", address).close()
    except HTTPError as answer:
        if answer.code in (*_REDIRECTS_OF_AN_UPLOAD, *BUSY):
            raise


def _open(method: str, address: Address, **options: Any) -> Any:
    from ansible.module_utils.urls import open_url  # slow to load, and most runs download nothing

    may_log_in = address.may_log_in and is_protected(address.url)
    return open_url(
        address.url if may_log_in else without_password(address.url),
        method=method,
        timeout=TIMEOUT,
        decompress=False,
        follow_redirects="none",
        use_netrc=may_log_in,
        **options,
    )


def _is_same_server(before: str, after: str) -> bool:
    """Whether a redirect keeps the scheme, host and port, or is the usual step up from http to https."""
    old, new = urlsplit(before), urlsplit(after)
    old_service = (old.scheme, old.port or _DEFAULT_PORTS[old.scheme])
    new_service = (new.scheme, new.port or _DEFAULT_PORTS[new.scheme])
    steps_up = old_service == ("http", 80) and new_service == ("https", 443)
    return old.hostname == new.hostname and (old_service == new_service or steps_up)
