"""Having pip resolve requirements for the board, and reading its report."""

from __future__ import annotations

import os
import re
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Sequence

from ... import web
from ...app_format import normal_name
from ...errors import CrossfleetError, some_of
from ...files import file_sha256, read_json
from ...origins.python import PythonDistribution, Supply, with_login
from ...toolchain.target import Target
from .builders_python import DEBIANS_TAG, BuildersPython
from .debian_index import DebianIndex
from .resolution import PROJECT_FOLDER, PythonWish

_CONSTRAINT = re.compile(r"The user requested \(constraint\) ([\w.-]+)")
_UNAVAILABLE = re.compile(r"(?:satisfies the requirement|The user requested \(constraint\)|depends on) ([\w.-]+)")
_NOISE = re.compile(r"\s*(Collecting|Downloading|Using cached|Processing|Looking in|INFO|WARNING: Location|[━╸╺]|$)")
_LAST_WORDS = re.compile(r"(?s)To fix this you could.*|ERROR: No matching distribution.*| \(from versions: [^)]*\)")
_MOST_VERSIONS = 8


@dataclass(frozen=True)
class Pip:
    python: BuildersPython
    wish: PythonWish
    target: Target
    debian: DebianIndex
    debians_url: str
    project: Path
    scratch: Path
    variables: Mapping[str, str]
    offers_debians: bool = True

    def run(self, arguments: Sequence[str | Path], for_the_board: bool) -> str:
        glibc = self.debian.packages["libc6"].version
        board = self.python.as_the_board(self.target, glibc) if for_the_board else {}
        command = [self.python.support / "for_board.py", "pip", "--no-color", *arguments]
        return self.python.run(command, cwd=self.project, env={**self.variables, **board})

    def install_for_the_builder(self, requirements: Sequence[str], folder: Path) -> None:
        try:
            self.run(["install", "--no-compile", f"--target={folder}", *self._files(requirements, [])], False)
        except CrossfleetError as error:
            raise CrossfleetError(self._explained(str(error), for_the_board=False)) from None

    def resolve(
        self, requirements: Sequence[str], constraints: Sequence[str], preferred: Mapping[str, str], for_the_board: bool
    ) -> list[PythonDistribution]:
        """`preferred` has versions to keep, each unless it stands in the way."""
        preferred, report = dict(preferred), self.scratch / "report.json"
        choice = "--prefer-binary" if for_the_board else "--only-binary=:all:"
        while requirements:
            files = self._files(requirements, [*constraints, *(f"{name}=={it}" for name, it in preferred.items())])
            command = ["install", "--dry-run", "--ignore-installed", choice, f"--report={report}", *files]
            try:
                said = self.run(command, for_the_board)
            except CrossfleetError as error:
                named = set(map(normal_name, _CONSTRAINT.findall(str(error)))) & set(preferred)
                if not preferred:
                    raise CrossfleetError(self._explained(str(error), for_the_board)) from None
                preferred = {name: it for name, it in preferred.items() if named and name not in named}
                continue
            chosen = [each for each in map(self._chosen, read_json(report)["install"]) if each.path != "."]
            unread = [each.name for each in chosen if each.package and not self.debian.offers[each.name].is_read]
            are_right = [self.debian.read(name) for name in unread]
            if all(are_right) and not (unread and "does not provide the extra" in said):
                return sorted(chosen, key=lambda each: each.name)
        return []

    def _files(self, requirements: Sequence[str], constraints: Sequence[str]) -> list[str]:
        """Our indexes come last, since a line with --index-url drops all before it."""
        indexes = [*self.wish.indexes, *([self.debians_url] if self.offers_debians else [])]
        ours = [f"--extra-index-url {web.without_password(url)}" for url in indexes]
        texts = {"constraint": constraints, "requirement": [*self.wish.index_lines, *requirements, *ours]}
        for name, lines in texts.items():  # in the project, where a relative path starts
            text = "\n".join(lines).replace(PROJECT_FOLDER, self.project.as_uri())
            (self.project / f".crossfleet-{name}s").write_text(f"{text}\n", encoding="utf-8")
        return [f"--{name}=.crossfleet-{name}s" for name in texts]

    def _chosen(self, item: dict[str, Any]) -> PythonDistribution:
        name, version = normal_name(item["metadata"]["name"]), item["metadata"]["version"]
        found = item["download_info"]
        url = web.without_password(found["url"]) if found["url"].startswith("http") else found["url"]
        path = Path(urllib.parse.unquote(urllib.parse.urlsplit(url).path))
        supply = Supply.WHEEL if path.suffix == ".whl" else Supply.SOURCE
        if path.name.endswith(f"-{DEBIANS_TAG}.whl"):
            return PythonDistribution(name, version, Supply.DEBIAN, package=self.debian.offers[name].package.name)
        if found.get("subdirectory") or found.get("vcs_info", {}).get("vcs", "git") != "git":
            raise CrossfleetError(f"{name} is not at the top of a git repository. Clone it, and name its folder")
        if "vcs_info" in found:
            return PythonDistribution(name, version, supply, url, commit=found["vcs_info"]["commit_id"])
        if url.startswith("file:") and self.scratch in path.parents:
            return PythonDistribution(name, version, supply, path=os.path.relpath(path, self.project))
        if "dir_info" in found:
            raise CrossfleetError(f"{name} lies in {path}. Give a path from the project, and add that to its inputs")
        kind, _, sha256 = found["archive_info"].get("hash", "").partition("=")
        if kind != "sha256":
            web.get(with_login(url, self.wish.indexes), self.scratch / "unhashed")
            sha256 = file_sha256(self.scratch / "unhashed")
        return PythonDistribution(name, version, supply, url, sha256)

    def _explained(self, said: str, for_the_board: bool) -> str:
        lines = [line for line in _LAST_WORDS.sub("", said).splitlines()[1:] if not _NOISE.match(line)]
        lines = [re.sub(r" \(from -[rc] \.crossfleet-.*\)", "", line)[:300] for line in lines[-20:]]
        for name in list(dict.fromkeys(map(normal_name, _UNAVAILABLE.findall(said))))[:3]:
            lines.append(f"{name}: {self._versions(name, for_the_board)}.")
        return web.without_password("\n".join(["pip cannot serve its requirements.", *lines]))

    def _versions(self, name: str, for_the_board: bool) -> str:
        indexes = [*self.wish.indexes, self.debians_url]
        options = [f"--extra-index-url={web.without_password(url)}" for url in indexes]
        where = f"for {self.target.name if for_the_board else 'the builder'} and {self.python.name}"
        try:
            said = self.run(["index", "versions", name, *options], for_the_board)
        except CrossfleetError:
            return f"no version can be had {where}"
        versions = re.findall(r"Available versions: (.*)", said)[0].split(", ")
        offer = self.debian.offers.get(name) if for_the_board else None
        debians = f". Debian has {offer.version} ready" if offer else ""
        return f"{where} it can be had in {some_of(versions, _MOST_VERSIONS)}{debians}"
