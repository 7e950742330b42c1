"""Downloads from Debian through a private apt configuration, which leaves the host's untouched."""

from __future__ import annotations

import base64
import contextlib
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import ContextManager, Iterable, Iterator, List, Sequence

from . import debian_keys, debian_mirrors, web
from .commands import capture
from .errors import CrossfleetError
from .files import locked, replacing, unnamed_file, value_sha256

_NOT_FOUND = re.compile(r"\s404\s|File not found|(does not have|no longer has) a Release file")
# Left to itself, an update takes seconds to make apt's cache again, though no list has changed.
_UPDATE = ("update", "-opkgCacheFile::Generate=false")
# From Debian 13 on, apt refuses a key that has signed itself with SHA-1, as Raspberry Pi's long-published one has. The
# user has named that very key, so its signature on itself proves nothing. An index must still have a stronger one.
_SIGNATURE_POLICY = '[hash_algorithms]\nsha1.second_preimage_resistance = "always"\n'


@dataclass(frozen=True)
class AptRepository:
    """An apt repository other than Debian's."""

    url: str
    suite: str  # if empty, Debian's
    components: List[str]
    key: str  # the file of its public key, in Base64


@dataclass(frozen=True)
class DebianArchive:
    """One of Debian's suites, where it was found."""

    url: str
    suite: str


class _SuiteNotFound(CrossfleetError):
    """The mirror answers, and lacks the suite."""


def debian_mirror(override: str | None = "") -> str:
    """The user's mirror, or several with spaces between them, else the host's default."""
    named = [debian_mirrors.tidy(url) for url in (override or "").split()]
    mirror = " ".join(named) or debian_mirrors.default()
    if not mirror:
        raise CrossfleetError(
            "This host knows no Debian mirror. Install debootstrap, or set crossfleet_debian_mirror to the URL of one."
        )
    return mirror


def locate(state: Path, mirror: str, suite: str, architecture: str) -> str:
    """The URL that has the suite: the mirror's, or that of Debian's archive once the suite has moved there."""
    with _unverified_apt(state, debian_mirrors.candidates(mirror, suite), suite, architecture) as (url, _):
        return url


def locate_with_fixes(state: Path, mirror: str, suite: str, architecture: str) -> list[DebianArchive]:
    """The suite, and then its archives of updates and of security updates, where those have the architecture."""
    url = locate(state, mirror, suite, architecture)
    found = [DebianArchive(url, suite)]
    others = {f"{suite}-updates": [url], f"{suite}-security": debian_mirrors.security_candidates(mirror, suite)}
    for other, urls in others.items():
        with contextlib.suppress(_SuiteNotFound), _unverified_apt(state, urls, other, architecture) as (own_url, _):
            found.append(DebianArchive(own_url, other))
    return found


def download(state: Path, mirror: str, suite: str, architecture: str, names: Sequence[str], into: Path) -> None:
    """Download binary packages or, if `architecture` is "source", the tarballs of source packages.

    The index's signature is not checked, since an Ubuntu host may lack the suite's key, and nor is
    its date, since a mirror may be frozen. The caller must compare each file with a pinned checksum.
    """
    verb = ["source", "--download-only", "--tar-only", "--only-source"] if architecture == "source" else ["download"]
    with _unverified_apt(state, debian_mirrors.candidates(mirror, suite), suite, architecture) as (_, apt):
        capture([*apt, *verb, "--", *names], cwd=into)


def download_file(url: str, file: Path) -> None:
    """Download through apt, so that its proxy holds, and so do its own kinds of URL, such as mirror+file."""
    capture(["/usr/lib/apt/apt-helper", "-oAPT::Sandbox::User=root", "download-file", url, file], shown=_error_lines)
    if file.is_symlink():  # to a mirror in a folder
        content = file.read_bytes()
        file.unlink()
        file.write_bytes(content)


@contextlib.contextmanager
def signed(
    state: Path, mirror: str, suite: str, architecture: str, others: Sequence[AptRepository] = ()
) -> Iterator[list[str]]:
    """apt's options for Debian, its fixes and the other repositories. Each is checked by its own key alone."""
    archives = locate_with_fixes(state, mirror, suite, architecture)
    folder = state / "-".join([suite, architecture, "signed", *(value_sha256(each.url)[:8] for each in others)])
    with _signed(folder, mirror, suite, architecture, archives, others) as options:
        yield options


def signed_security(state: Path, mirror: str, suite: str, architecture: str) -> ContextManager[list[str]]:
    """apt's options for a suite's security archive alone."""
    name, urls = f"{suite}-security", debian_mirrors.security_candidates(mirror, suite)
    with _unverified_apt(state, urls, name, architecture) as (url, _):
        archives = [DebianArchive(url, name)]
    return _signed(state / f"{name}-{architecture}-signed", mirror, suite, architecture, archives, [])


@contextlib.contextmanager
def _signed(
    folder: Path,
    mirror: str,
    suite: str,
    architecture: str,
    archives: Sequence[DebianArchive],
    others: Sequence[AptRepository],
) -> Iterator[list[str]]:
    other_lines = [_source_line(each, suite, folder) for each in others]
    with contextlib.ExitStack() as stack:

        def enter(keyring: Path) -> list[str]:
            lines = [*other_lines, *source_lines(archives, f"signed-by={keyring}")]
            apt = stack.enter_context(_private_apt(folder, lines, architecture))
            (folder / "sequoia.toml").write_text(_SIGNATURE_POLICY)
            policy = {"APT_SEQUOIA_CRYPTO_POLICY": str(folder / "sequoia.toml")} if others else {}
            capture([*apt, *_UPDATE], env=policy, shown=_error_lines)
            return apt

        try:
            apt = enter(debian_keys.HOST_KEYRING)
        except CrossfleetError as error:
            _raise_if_a_repository_is_named(others, str(error))
            if not debian_keys.is_missing_key(str(error)):
                raise
            stack.close()
            apt = enter(stack.enter_context(pinned_keyring(folder.parent, mirror, suite, architecture)))
        yield apt[1:]


def source_lines(archives: Sequence[DebianArchive], trust: str) -> list[str]:
    return [f"deb [{trust}] {archive.url} {archive.suite} main" for archive in archives]


def _source_line(repository: AptRepository, suite: str, folder: Path) -> str:
    key = base64.b64decode(repository.key)
    kind = "asc" if key.startswith(b"-----") else "gpg"  # apt goes by the file's name
    keyring = folder / "keys" / f"{value_sha256(repository.key)[:16]}.{kind}"
    with replacing(keyring) as scratch:
        scratch.write_bytes(key)
    own_suite = repository.suite or suite
    components = [] if own_suite.endswith("/") else repository.components
    return f"deb [signed-by={keyring}] {' '.join([repository.url, own_suite, *components])}"


def _raise_if_a_repository_is_named(others: Sequence[AptRepository], said: str) -> None:
    for repository in others:
        place = repository.url.rpartition("@")[2].partition("//")[2] or repository.url.rpartition("@")[2]
        if place in said:
            raise CrossfleetError(
                f"The repository {web.without_password(repository.url)} cannot be used: {said.rstrip('.')}. "
                "Check its url, its suite and its key."
            )


@contextlib.contextmanager
def pinned_keyring(state: Path, url: str, suite: str, architecture: str) -> Iterator[Path]:
    """A keyring with those keys from the suite's own keyring package whose fingerprints we know."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # root's apt checks signatures as another user
        try:
            download(state, url, suite, architecture, ["debian-archive-keyring"], folder)
        except CrossfleetError as error:
            raise CrossfleetError(f"{error}. {debian_keys.UNKNOWN_KEY}") from None
        [package] = folder.glob("*.deb")
        keyring = folder / "debian.gpg"
        debian_keys.export_pinned(package, keyring)
        yield keyring


@contextlib.contextmanager
def _unverified_apt(state: Path, urls: Iterable[str], suite: str, architecture: str) -> Iterator[tuple[str, list[str]]]:
    """The first URL that has the suite, and the apt command that reads from it."""
    kind = "deb-src" if architecture == "source" else "deb"
    faults = []
    for url in urls:
        with _private_apt(
            state / f"{suite}-{architecture}", [f"{kind} [trusted=yes] {url} {suite} main"], architecture
        ) as apt:
            try:
                _update(apt, url, suite, architecture)
            except _SuiteNotFound as error:
                faults.append(str(error))
                continue
            except CrossfleetError as error:
                raise CrossfleetError(" ".join([*faults, str(error)])) from None
            yield url, apt
            return
    raise _SuiteNotFound(" ".join(faults) or f"No mirror is known for {suite}. Add one to crossfleet_debian_mirror.")


@contextlib.contextmanager
def _private_apt(folder: Path, sources: Sequence[str], architecture: str) -> Iterator[list[str]]:
    source = architecture == "source"
    with locked(folder / "lock"), unnamed_file() as in_memory:  # since a URL may hold a password
        for name in ("lists/partial", "archives/partial", "empty"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        in_memory.writelines(f"{line}\n" for line in sources)
        in_memory.flush()
        os.utime(in_memory.fileno(), (0, 0))  # apt makes its cache again for a newer file, as it does for other lines
        # Read after the host's settings, so that its proxy holds but its hooks do not run.
        (folder / "apt.conf").write_text(
            f"""
            #clear APT::Update;
            #clear APT::Architectures;
            {"" if source else f'APT::Architecture "{architecture}";'}
            APT::Update::Error-Mode "any";
            APT::Sandbox::User "root";
            Acquire::Check-Date "false";
            Acquire::Check-Valid-Until "false";
            Acquire::Languages "none";
            Acquire::Retries "1";
            Dir::Etc::sourcelist "/proc/{os.getpid()}/fd/{in_memory.fileno()}";
            Dir::Etc::sourceparts "{folder}/empty";
            Dir::Etc::preferences "/dev/null";
            Dir::Etc::preferencesparts "{folder}/empty";
            Dir::State "{folder}";
            Dir::State::lists "{folder}/lists";
            Dir::State::status "/dev/null";
            Dir::Cache "{folder}";
            Dir::Cache::pkgcache "pkgcache.bin";
            """
        )
        yield ["apt-get", "-q", "-c", str(folder / "apt.conf")]


def _update(apt: list[str], mirror: str, suite: str, architecture: str) -> None:
    try:
        capture([*apt, *_UPDATE], shown=_error_lines)
    except CrossfleetError as error:
        if _NOT_FOUND.search(str(error)):
            raise _SuiteNotFound(f"{mirror} has no suite {suite} for {architecture}.") from None
        raise
    # An architecture can leave a mirror before the rest of its suite, and apt only skips its index.
    indexes = capture([*apt, "indextargets", "--format", "$(CREATED_BY) $(ARCHITECTURE)"]).split()
    if ("Sources" if architecture == "source" else architecture) not in indexes:
        raise _SuiteNotFound(f"{mirror} has the suite {suite}, but not for {architecture}.")


def _error_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if line.startswith(("E: ", "W: "))] or lines[-3:]
