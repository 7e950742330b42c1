"""The lock files of Python's own tools, as constraints for pip and as the hashes that its choices must have."""

from __future__ import annotations

import re
import urllib.parse
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.app_format import normal_name
from ...module_utils.builder.python.resolution import PROJECT_FOLDER
from ...module_utils.errors import CrossfleetError
from .python_lists import name_in

NAMES = ("pylock.toml", "uv.lock", "poetry.lock", "pdm.lock")  # of several, the first counts
_OF_A_GROUP = re.compile(r"\b(extras|dependency_groups)\b")


@dataclass(frozen=True)
class ProjectLock:
    constraints: list[str] = field(default_factory=list)
    hashes: dict[str, list[str]] = field(default_factory=dict)
    requirements: list[str] = field(default_factory=list)  # only pylock.toml says by itself what is to be installed
    index_lines: list[str] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)  # the URL of each that comes from no index

    def in_place(self, requirement: str) -> str:
        """With the locked commit or file, where it names a branch or another URL."""
        found = re.fullmatch(r"([^@;]+?)\s*@\s*\S+?(\s+;.*)?", requirement.strip())
        place = self.places.get(name_in(requirement))
        return f"{found[1]} @ {place}{found[2] or ''}" if found and place else requirement


NONE = ProjectLock()


def read(name: str, content: dict[str, Any]) -> ProjectLock:
    lock = ProjectLock()
    try:
        for package in content.get("packages" if name == "pylock.toml" else "package", []):
            _add(lock, package, is_installed=name == "pylock.toml")
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise CrossfleetError(f"its {name} cannot be read ({error!r}). Make it again.") from None
    return lock


def _add(lock: ProjectLock, package: dict[str, Any], *, is_installed: bool) -> None:
    name, source = normal_name(package["name"]), package.get("source", {})
    place = _place(package)
    if place == f"{PROJECT_FOLDER}/." or "virtual" in source:
        return
    marker = " or ".join(f"({each})" for each in package.get("resolution-markers", [])) or package.get("marker", "")
    if isinstance(package.get("markers"), str):
        marker = package["markers"]
    is_optional = bool(_OF_A_GROUP.search(marker)) or "extra ==" in marker
    line = f"{name} @ {place}" if place else f"{name}=={package['version']}"
    line += f" ; {marker}" if marker and not is_optional else ""
    lock.constraints.append(line)
    if place:
        lock.places[name] = place
    if is_installed and not is_optional:
        lock.requirements.append(line)

    files = [
        *package.get("wheels", []),
        *package.get("files", []),
        package.get("sdist", {}),
        package.get("archive", {}),
    ]
    hashes = [each.get("hashes", {}).get("sha256") or each.get("hash", "").partition("sha256:")[2] for each in files]
    lock.hashes.setdefault(name, []).extend(filter(None, hashes))
    index = (
        source.get("registry") or package.get("index") or (source.get("url") if source.get("type") == "legacy" else "")
    )
    option = f"--extra-index-url {index}" if "://" in str(index) else f"--find-links {index}"
    if index and option not in lock.index_lines:
        lock.index_lines.append(option)


def _place(package: dict[str, Any]) -> str:
    """The URL of a package that comes from no index."""
    source, archive = package.get("source", {}), package.get("archive", {})
    if "vcs" in package:
        return f"git+{package['vcs']['url']}@{package['vcs']['commit-id']}"
    if "git" in package:
        return f"git+{package['git']}@{package['revision']}"
    if "git" in source:
        return "git+{}@{}".format(re.split(r"[?#]", source["git"])[0], source["git"].rpartition("#")[2])
    if source.get("type") == "git":
        return f"git+{source['url']}@{source['resolved_reference']}"
    paths = [source.get(key) for key in ("path", "directory", "editable")]
    paths += [package.get("path"), archive.get("path"), package.get("directory", {}).get("path")]
    paths += [source["url"]] if source.get("type") in ("file", "directory") else []
    if path := next(filter(None, paths), ""):
        return f"{PROJECT_FOLDER}/{urllib.parse.quote(path)}"
    return str(
        package.get("url")
        or archive.get("url")
        or (source.get("url", "") if source.get("type", "url") == "url" else "")
    )
