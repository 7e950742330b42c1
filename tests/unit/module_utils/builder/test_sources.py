import hashlib
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import archives
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import downloads
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.planned import Library
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian import DebianPackages, DebianSource
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.upstream import Git, Url
from support.ports import free_port
from support.web import answering, serving

PIN = hashlib.sha256(b"source").hexdigest()
SHA1 = hashlib.sha1(b"source").hexdigest()
IN_DEBIAN = DebianSource("lib", "old", PIN, SHA1)


@pytest.fixture
def site(tmp_path):
    with serving(tmp_path / "site") as url:
        for name, content in {"good": b"source", "other": b"other", "page": b"<html>Sign in"}.items():
            (tmp_path / "site" / name).write_bytes(content)
        yield url


def origins(*urls):
    return [Url(url, PIN) for url in urls]


def test_the_first_origin_that_works_is_used_and_kept(tmp_path, site):
    fetcher = Fetcher(tmp_path / "cache")
    [path] = fetcher.fetch("lib", origins(f"{site}/gone", f"{site}/other", f"{site}/good"))
    assert path.read_bytes() == b"source"
    assert fetcher.fetch("lib", origins(f"{site}/gone")) == [path]
    path.write_bytes(b"rot")
    assert fetcher.fetch("lib", origins(f"{site}/good"))[0].read_bytes() == b"source"


def test_every_dead_origin_is_listed_with_its_cause(tmp_path, site):
    closed = f"http://me:secret@127.0.0.1:{free_port()}/x"
    mirror = DebianSource("lib", "stable", PIN)
    with pytest.raises(CrossfleetError) as caught:
        Fetcher(tmp_path / "cache", site).fetch(
            "lib", [*origins(f"{site}/gone", f"{site}/other", f"{site}/page", closed), mirror]
        )
    lines = str(caught.value).splitlines()
    causes = [
        "404",
        f"wrong checksum: the pin is {PIN}",
        "a web page",
        "refused",
        "Debian stable: lib",
        "crossfleet_sources.lib",
    ]
    assert [cause in line for cause, line in zip(causes, lines[1:], strict=True)] == [True] * 6
    assert "secret" not in str(caught.value)
    assert list((tmp_path / "cache/sources").iterdir()) == []


@pytest.mark.parametrize(
    "dates",
    [
        "Date: Sat, 01 Jan 2000 00:00:00 UTC\nValid-Until: Sat, 08 Jan 2000 00:00:00 UTC",
        "Date: Fri, 01 Jan 2100 00:00:00 UTC",
    ],
    ids=["frozen mirror", "slow clock"],
)
def test_a_debian_index_of_any_date_gives_the_pinned_source(tmp_path, site, monkeypatch, dates):
    # The host's own settings could hide the fault.
    (tmp_path / "apt.conf").write_text('Dir::Etc::parts "/dev/null";')
    monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
    (tmp_path / "site/lib_1.orig.tar.gz").write_bytes(b"source")
    index = f"Package: lib\nBinary: lib\nVersion: 1-1\nDirectory: .\nChecksums-Sha256:\n {PIN} 6 lib_1.orig.tar.gz\n"
    suite = tmp_path / "site/dists/old"
    (suite / "main/source").mkdir(parents=True)
    (suite / "main/source/Sources").write_text(index)
    listed = f"{hashlib.sha256(index.encode()).hexdigest()} {len(index)} main/source/Sources"
    (suite / "Release").write_text(f"Suite: old\n{dates}\nSHA256:\n {listed}\n")
    with answering((404, {})) as (snapshot, asked):
        [path] = Fetcher(tmp_path / "cache", site, snapshot).fetch("lib", [IN_DEBIAN])
    assert path.read_bytes() == b"source"
    assert asked == [], "the snapshot service is spared while the mirror has the file"


def in_snapshots(tmp_path, content, sha1=None):
    sha1 = sha1 or hashlib.sha1(content).hexdigest()
    (tmp_path / "site/file").mkdir(exist_ok=True)
    (tmp_path / "site/file" / sha1).write_bytes(content)
    return sha1


@pytest.mark.usefixtures("with_fallbacks")
def test_a_pin_whose_suite_has_gone_comes_from_the_snapshots_before_any_other_file(tmp_path, site):
    in_snapshots(tmp_path, b"source")
    other = Url(f"{site}/other", hashlib.sha256(b"other").hexdigest())
    [path] = Fetcher(tmp_path / "cache", site, f"{site}/").fetch("lib", [IN_DEBIAN, other])
    assert path.read_bytes() == b"source"


@pytest.mark.usefixtures("with_fallbacks")
def test_packages_whose_suite_has_gone_come_in_their_order(tmp_path, site):
    contents = {"lib": b"binary", "lib-dev": b"headers"}
    origin = {
        "debian_packages": {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()},
        "sha1": {name: in_snapshots(tmp_path, contents[name]) for name in reversed(contents)},
        "suite": "old",
        "architecture": "armhf",
    }
    paths = Fetcher(tmp_path / "cache", site, site).fetch("lib", [DebianPackages(**origin)])
    assert [path.read_bytes() for path in paths] == [b"binary", b"headers"]


@pytest.mark.usefixtures("with_fallbacks")
def test_a_snapshot_is_checked_by_sha256_and_the_next_origin_follows(tmp_path, site):
    in_snapshots(tmp_path, b"changed", SHA1)
    with pytest.raises(CrossfleetError) as caught:
        Fetcher(tmp_path / "cache", site, site).fetch("lib", [IN_DEBIAN, *origins(f"{site}/gone")])
    mirror, snapshot, upstream = str(caught.value).splitlines()[1:-1]
    assert mirror.startswith("  Debian old: lib")
    assert snapshot.startswith(f"  Debian's snapshots at {site}: lib: wrong checksum")
    assert upstream.startswith(f"  {site}/gone")


def test_git_gives_the_pinned_commit_and_not_the_newest(tmp_path):
    def git(*words):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    for text in ("old", "new"):
        (tmp_path / "file").write_text(text)
        git("add", "file")
        git("commit", "-m", text)
    [path] = Fetcher(tmp_path / "cache").fetch("lib", [Git(tmp_path.as_uri(), git("rev-parse", "HEAD~"))])
    archives.unpack(path, tmp_path / "out", "it")
    assert (tmp_path / "out/source/file").read_text() == "old"


def test_offline_names_all_that_is_lacking_and_fetches_nothing(tmp_path, site):
    wanted = [Library(n, "1", None, [], n, source_name=n, origins=origins(f"{site}/good")) for n in ("one", "two")]
    with pytest.raises(CrossfleetError, match="lacks the source of one 1, two 1"):
        downloads.find_offline(wanted, tmp_path / "offline")
    assert not (tmp_path / "cache").exists()


def test_too_little_disk_is_told_with_both_figures(tmp_path):
    downloads.check_disk_space(tmp_path / "new/cache", [Library("lib", "1", None, [], disk_mb=1)])
    with pytest.raises(CrossfleetError, match=r"needs 2000000000 MB in .*, which has \d+ MB free"):
        downloads.check_disk_space(tmp_path / "new/cache", [Library("lib", "1", None, [], disk_mb=10**9)] * 2)


def test_a_download_is_described_without_its_token():
    assert Url("https://me:a@example.org/k.tar.gz?private_token=b", "").describe() == "https://example.org/k.tar.gz"
