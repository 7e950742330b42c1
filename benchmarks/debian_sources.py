"""Debian 12's small programs in C and C++: drawing some, fetching them, and building them for this machine."""

from __future__ import annotations

import email.parser
import gzip
import hashlib
import re
import shutil
import subprocess
from dataclasses import dataclass
from email.message import Message
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils import apt
from ansible_collections.crossfleet.arm.plugins.module_utils.commands import capture
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError

SUITE = "bookworm"
MOST_BYTES = 1_000_000  # of upstream's tarball
OTHER_BUILD_SYSTEMS = re.compile(r"scons|qmake|qtbase\d-dev|xutils-dev|jam|waf|bmake|gnustep|dh-python|dh-ocaml|jdk")
TOOLS = "cmake,meson,autoconf,automake,libtool,pkg-config"
FIRST_ALTERNATIVES = """
    my $all = deps_parse($ARGV[1], reduce_restrictions => 1, host_arch => $ARGV[0], build_dep => 1);
    print map { ($_->get_deps)[0]{package} . "\\n" } $all->get_deps;
"""


@dataclass(frozen=True)
class Source:
    name: str
    version: str
    tarball: str
    sha256: str
    build_depends: str

    def packages(self, architecture: str) -> list[str]:
        return capture(["perl", "-MDpkg::Deps", "-e", FIRST_ALTERNATIVES, architecture, self.build_depends]).split()


def population(state: Path) -> list[Source]:
    """Only the indexes decide, so that a source which the mirror lacks is drawn like any other."""
    with_programs = _with_programs(state)
    programs = {
        package.get("Source", package["Package"]).split()[0]
        for package in _index(state, "armhf")
        if _is_in_c(package) and package["Package"] in with_programs
    }
    sources = {}
    for source in _index(state, "source"):
        depends = " ".join(", ".join(filter(None, [source["Build-Depends"], source["Build-Depends-Arch"]])).split())
        tarballs = re.findall(r"(\w{64}) (\d+) (\S+\.orig(?:-\S+)?\.tar\.\w+)(?:\s|$)", source["Checksums-Sha256"])
        is_small = len(tarballs) == 1 and int(tarballs[0][1]) <= MOST_BYTES
        if source["Package"] in programs and is_small and not OTHER_BUILD_SYSTEMS.search(depends):
            sha256, _, tarball = tarballs[0]
            sources[source["Package"]] = Source(source["Package"], source["Version"], tarball, sha256, depends)
    return list(sources.values())


def _is_in_c(package: Message) -> bool:
    return bool(re.search(r"implemented-in::c(\+\+)?(,|$)", package.get("Tag", "")))


def _with_programs(state: Path) -> set[str]:
    """The packages for armhf that put a file on the PATH. Their tags would let libraries and plugins in too."""
    contents = state / "Contents-armhf.gz"
    if not contents.exists():
        mirror = apt.locate(state, apt.debian_mirror(), SUITE, "armhf")
        apt.download_file(f"{mirror}/dists/{SUITE}/main/{contents.name}", contents)
    with gzip.open(contents, "rt", errors="replace") as lines:
        owners = [line.split()[-1] for line in lines if re.match(r"(usr/)?(s?bin|games)/", line)]
    return {owner.rpartition("/")[2] for each in owners for owner in each.split(",")}


def draw(sources: list[Source], seed: str, count: int) -> list[Source]:
    """By a hash of each name, so that a change to the index moves few."""
    return sorted(sources, key=lambda source: hashlib.sha256(f"{seed} {source.name}".encode()).digest())[:count]


def _index(state: Path, architecture: str) -> list[Message]:
    apt.locate(state, apt.debian_mirror(), SUITE, architecture)
    kind = "Sources" if architecture == "source" else "Packages"
    [path] = state.glob(f"{SUITE}-{architecture}/lists/*_{kind}*")
    paragraphs = capture(["/usr/lib/apt/apt-helper", "cat-file", path]).strip().split("\n\n")
    return [email.parser.HeaderParser().parsestr(each) for each in paragraphs]


def fetch(source: Source, state: Path, folder: Path) -> Path | None:
    """Upstream's files, or None if the mirror does not serve them."""
    tarball, unpacked = folder / source.tarball, folder / "upstream"
    if not tarball.exists():
        try:
            apt.download(state, apt.debian_mirror(), SUITE, "source", [f"{source.name}={source.version}"], folder)
        except CrossfleetError as error:
            if "404" not in str(error):
                raise
            return None
    if hashlib.sha256(tarball.read_bytes()).hexdigest() != source.sha256:
        raise SystemExit(f"{tarball} is not the file that the index names.")
    shutil.rmtree(unpacked, ignore_errors=True)
    unpacked.mkdir()
    capture(["tar", "--extract", "--no-same-owner", "--no-same-permissions", "--file", tarball], cwd=unpacked)
    tops = list(unpacked.iterdir())
    return tops[0] if len(tops) == 1 and tops[0].is_dir() else unpacked


def builds_natively(source: Source, project: Path, root: Path, log: Path) -> bool:
    """In a throwaway copy of a plain Debian 12 that has its Build-Depends."""
    if not root.exists():
        made = root.with_suffix(".part")
        hook = '--customize-hook=chroot "$1" apt-get update'
        options = ["--variant=buildd", f"--include={TOOLS}", "--skip=cleanup/apt/lists", hook]
        capture(["mmdebstrap", *options, SUITE, made, apt.debian_mirror()])
        made.rename(root)
    script = Path(__file__).with_name("native_build.sh")
    packages = source.packages(capture(["dpkg", "--print-architecture"]).strip())
    with log.open("wb") as output:
        command = ["unshare", "--mount", "--pid", "--fork", "sh", str(script), str(root), str(project), *packages]
        status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False).returncode
    if status not in (0, 1):
        raise SystemExit(f"The Build-Depends of {source.name} could not be installed. See {log}")
    return not status
