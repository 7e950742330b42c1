"""Where Debian is to be had: the user's mirrors, the host's, debootstrap's default, and Debian's archive."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path
from typing import Iterator

from .commands import capture

# Ubuntu has debootstrap too. Its settings are lines of shell, which have kept their form from 1.0.123 to 1.0.145.
DEBOOTSTRAP = Path("/usr/sbin/debootstrap")
SUITE_SCRIPTS = Path("/usr/share/debootstrap/scripts")
_LONG_ARCHIVED_SUITE = "etch"


def is_mirror_only() -> bool:
    """Whether the builder's environment forbids asking Debian's archive and its snapshot service."""
    return bool(os.environ.get("CROSSFLEET_MIRROR_ONLY"))


def default() -> str | None:
    """The mirror that the host takes Debian from, else debootstrap's."""
    return _hosts_own("Debian") or _setting(DEBOOTSTRAP, "DEF_MIRROR=")


@functools.lru_cache(maxsize=None)  # each call takes apt a second
def _hosts_own(label: str) -> str | None:
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}", "Component: main"]
    return next(map(tidy, capture(query).split()), None)


def tidy(url: str) -> str:
    """apt writes mirror+file:/path with one slash, which mmdebstrap does not take for a URL."""
    return re.sub(r"^([\w+]+):/(?!/)", r"\1:///", url).rstrip("/")


def candidates(mirrors: str, suite: str) -> Iterator[str]:
    """The URLs at which to look for a suite, in order. A user who names mirrors is sent to no other."""
    yield from mirrors.split()
    is_debian_release = (SUITE_SCRIPTS / suite).is_file()
    if is_debian_release and not is_mirror_only() and mirrors == default():
        archive = _setting(SUITE_SCRIPTS / _LONG_ARCHIVED_SUITE, "default_mirror ")
        if archive:
            yield archive


def security_candidates(mirrors: str, suite: str) -> list[str]:
    """The URLs at which to look for a suite's security archive. By custom it lies beside the mirror."""
    urls = list(candidates(mirrors, suite))
    hosts_own = _hosts_own("Debian-Security") if mirrors == default() else None
    beside = [f"{url}-security" for url in urls if not url.startswith("mirror+")]
    named = mirrors.split()[1:]
    return list(dict.fromkeys(filter(None, [hosts_own, *reversed(named), *beside])))


def _setting(script: Path, start: str) -> str | None:
    if not script.exists():
        return None
    found = re.search(rf'^{start}"?(https?://[^\s"]+)', script.read_text(encoding="utf-8"), re.MULTILINE)
    return tidy(found[1]) if found else None
