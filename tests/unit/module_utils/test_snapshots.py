"""Debian's security archive drops old files, so locked packages come from a snapshot service that is often busy."""

import hashlib

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian_libraries import (
    LockedPackage,
    LockedPackages,
)
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from support.apps import write
from support.web import answering, serving


def package(name, pool="pool/updates/main"):
    hashes = (hashlib.new(kind, name.encode()).hexdigest() for kind in ("sha256", "sha1"))
    return LockedPackage(name, "1", "armhf", name, f"{pool}/{name}.deb", *hashes)


def fetch(tmp_path, url, snapshots, *packages):
    origin = LockedPackages(list(packages), "bookworm", "armhf")
    return [path.read_text() for path in Fetcher(tmp_path / "cache", f"{url}/debian", snapshots).fetch("app", [origin])]


def test_a_fixed_package_comes_from_the_security_archive_beside_the_mirror(tmp_path):
    write(tmp_path / "site", {"debian-security/pool/updates/main/a.deb": "a", "debian/pool/main/b.deb": "b"})
    with serving(tmp_path / "site") as url:
        assert fetch(tmp_path, url, "", package("a"), package("b", "pool/main")) == ["a", "b"]


def test_a_failed_download_keeps_what_has_arrived(tmp_path, with_fallbacks):
    first, second = package("first"), package("second")
    with serving(tmp_path / "site") as url:
        write(tmp_path / "site", {f"file/{first.sha1}": "first"})
        with pytest.raises(CrossfleetError, match="second 1 cannot be had"):
            fetch(tmp_path, url, url, first, second)
        write(tmp_path / "site", {f"file/{first.sha1}": None, f"file/{second.sha1}": "second"})
        assert fetch(tmp_path, url, url, first, second) == ["first", "second"]


def test_a_busy_service_is_asked_again(tmp_path, with_fallbacks):
    write(tmp_path / "site", {"moved": "a"})
    with serving(tmp_path / "site") as url:
        answers = [(429, {"Retry-After": "0"})] * 2 + [(302, {"Location": f"{url}/moved"})]
        with answering(*answers) as (snapshots, _):
            assert fetch(tmp_path, url, snapshots, package("a")) == ["a"]
