"""Gather the site's pages in a folder: the manual, the README, the plugins' documentation, and linked sources."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from antsibull_docs_parser.md import to_md
from antsibull_docs_parser.parser import Context, parse

ROOT = Path(__file__).resolve().parents[1]
TOP_PAGES = {"README.md": "first-commands.md", "CONTRIBUTING.md": "contributing.md"}
MODULES = ("board_facts", "distribution", "release", "test_results")
PLUGINS = {"progress": "callback", "diagnose": "filter"} | dict.fromkeys(MODULES, "module")
LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")


def main() -> None:
    site = Path(sys.argv[1])
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(ROOT / "docs", site)
    for page in (*map(ROOT.joinpath, TOP_PAGES), *ROOT.glob("docs/*.md")):
        write(site / place_of(page), with_links_for_the_site(page, site))
    for name, kind in PLUGINS.items():
        write(site / f"plugins/{name}.md", plugin_page(name, kind))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def with_links_for_the_site(page: Path, site: Path) -> str:
    """A link is written to work in the repository. The site gets a copy of each source file that one leads to."""

    def moved(link: re.Match[str]) -> str:
        target = (page.parent / link[0]).resolve()
        if not target.is_file():
            raise SystemExit(f"{page.name} links to {link[0]}, which does not exist.")
        if place_of(target).startswith("source/"):
            write(site / place_of(target), target.read_text())
        return place_of(target)

    return LINK.sub(moved, page.read_text())


def place_of(path: Path) -> str:
    name = str(path.relative_to(ROOT))
    if name.startswith("docs/"):
        return name.removeprefix("docs/")
    return TOP_PAGES.get(name, f"source/{name}.txt")


def plugin_page(name: str, kind: str) -> str:
    full_name = f"crossfleet.arm.{name}"
    command = ["ansible-doc", "--json", "--type", kind, full_name]
    about = json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))[full_name]
    doc = about["doc"]
    parts = [f"# The {kind} `{name}`", f"`{full_name}`: {doc['short_description']}.", marked_up(doc["description"])]
    parts += ["## Requirements", marked_up(doc["requirements"])] if doc.get("requirements") else []
    parts += ["## Examples", f"```yaml\n{about['examples'].strip()}\n```"] if about.get("examples") else []
    for title, entries in (("Options", doc.get("options")), ("Return values", about.get("return"))):
        parts += (
            [f"## {title}", "\n".join(["| name | type | meaning |", "|---|---|---|", *rows(entries)])]
            if entries
            else []
        )
    return "\n\n".join(parts)


def rows(entries: Mapping[str, Any], parent: str = "") -> Iterator[str]:
    for name, entry in entries.items():
        meaning = " ".join(marked_up(entry["description"]).split()).replace("|", "\\|")
        yield f"| `{parent}{name}` | {entry.get('type', '')} | {meaning} |"
        yield from rows(entry.get("contains") or entry.get("suboptions") or {}, f"{parent}{name}.")


def marked_up(text: str | list[str]) -> str:
    """Turn Ansible's own markup, such as C(code), into Markdown.

    The site's Markdown knows fewer escapes than that library writes.
    """
    return re.sub(r"\\([,:;/='\"<>?&%$@^~])", r"\1", to_md(parse(text, Context())))


if __name__ == "__main__":
    main()
