"""Run pip as if on the board: for_board.py pip ARGUMENT... Or check what is installed: for_board.py unmet FOLDER...

The variable CROSSFLEET_BOARD has the board's environment markers and platform tags. Without it, pip is the builder's.
"""

# mypy: disable-error-code="import-not-found, import-untyped, attr-defined, method-assign, assignment, unused-ignore"
# mypy: disable-error-code="no-untyped-call"

from __future__ import annotations

import email.parser
import importlib.metadata
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from pip._vendor.packaging import markers, tags
from pip._vendor.packaging.requirements import Requirement
from pip._vendor.packaging.utils import canonicalize_name


def become_the_board(board: dict[str, Any]) -> None:
    environment = {**markers.default_environment(), **board["markers"]}
    markers.default_environment = environment.copy
    # Debian 11's packaging has the second name.
    tags.platform_tags = tags._platform_tags = lambda: iter(board["platforms"])
    # The last tag has the lowest rank, so that of one version a real wheel comes before Debian's package.
    usual_tags, debians = tags.compatible_tags, tags.parse_tag(board["debians_tag"])
    tags.compatible_tags = lambda **keywords: iter([*usual_tags(**keywords), *debians])


def reach_loopback_directly() -> None:
    """The index of Debian's packages is there. pip would send even that to the proxy of its settings."""
    from pip._vendor.requests import adapters

    select = adapters.select_proxy
    adapters.select_proxy = lambda url, proxies: None if url.startswith("http://127.0.0.1:") else select(url, proxies)


def trust_static_metadata() -> None:
    """pip would compile all of numpy for the builder, only to learn what the source's PKG-INFO says."""
    from pip._internal.distributions.sdist import SourceDistribution

    build_metadata = SourceDistribution.prepare_distribution_metadata

    def prepare(self: Any, *arguments: Any, **keywords: Any) -> None:
        source = Path(self.req.unpacked_source_directory)
        if self.req.link.is_existing_dir() or not has_static_requirements(source):
            build_metadata(self, *arguments, **keywords)
            return
        folder = source / "static" / "source.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_bytes((source / "PKG-INFO").read_bytes())
        self.req.metadata_directory = str(folder)

    SourceDistribution.prepare_distribution_metadata = prepare


def has_static_requirements(source: Path) -> bool:
    from pip._vendor import tomli

    if not (source / "PKG-INFO").exists():
        return False
    fields = email.parser.BytesHeaderParser().parsebytes((source / "PKG-INFO").read_bytes())
    if [int(number) for number in re.findall(r"\d+", fields.get("Metadata-Version", ""))] >= [2, 2]:
        return "requires-dist" not in [name.lower() for name in fields.get_all("Dynamic", [])]
    pyproject = source / "pyproject.toml"
    project = tomli.loads(pyproject.read_text(encoding="utf-8")).get("project") if pyproject.exists() else None
    if not project or "dependencies" in project.get("dynamic", []):
        return False
    return bool(fields.get("Requires-Dist")) or not project.get("dependencies")


def print_unmet(folders: list[str], of_the_board: dict[str, str]) -> None:
    """Debian's own metadata may be out of step with its packages, so only what pip has installed is asked."""
    installed = list(importlib.metadata.distributions(path=folders))
    versions = dict(of_the_board)
    versions.update({str(canonicalize_name(each.metadata["Name"])): each.version for each in installed})
    for each in installed:
        for line in each.requires or [] if (each.read_text("INSTALLER") or "").strip() == "pip" else []:
            wanted = Requirement(line)
            version = versions.get(canonicalize_name(wanted.name))
            is_met = version is not None and wanted.specifier.contains(version, prereleases=True)
            if not is_met and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
                print(f"{each.metadata['Name']} needs {wanted.name}{wanted.specifier}")


def main() -> int:
    if "CROSSFLEET_BOARD" in os.environ:
        become_the_board(json.loads(os.environ.pop("CROSSFLEET_BOARD")))
    command, *arguments = sys.argv[1:]
    if command == "unmet":
        print_unmet(arguments[1:], json.loads(arguments[0]))
        return 0
    from pip._internal.cli.main import main as pip

    reach_loopback_directly()
    if "--dry-run" in arguments:
        trust_static_metadata()
    return int(pip(arguments))


if __name__ == "__main__":
    sys.exit(main())
