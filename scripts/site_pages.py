"""A hook for MkDocs. It adds the README, the plugins' own documentation and the source files that pages link to."""

from __future__ import annotations

import json
import posixpath
import re
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from antsibull_docs_parser.md import to_md
from antsibull_docs_parser.parser import Context, parse
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
TOP_PAGES = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md"}
MODULES = ("board_facts", "distribution", "release", "test_results")
PLUGINS = {"progress": "callback", "diagnose": "filter"} | dict.fromkeys(MODULES, "module")
LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = {name: (ROOT / source).read_text() for source, name in TOP_PAGES.items()}
    pages |= {f"plugins/{name}.md": plugin_page(name, kind) for name, kind in PLUGINS.items()}
    for name, text in pages.items():
        files.append(File.generated(config, name, content=text))
    linked = {
        target(link, page.src_uri) for page in files.documentation_pages() for link in LINK.findall(page.content_string)
    }
    for path in sorted(linked):
        if place_of(path).startswith("source/") and (ROOT / path).is_file():
            files.append(File.generated(config, place_of(path), abs_src_path=str(ROOT / path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """A link is written to work in the repository, and is turned into one that works in the site."""
    return LINK.sub(lambda link: place_of(target(link[0], page.file.src_uri)), markdown)


def target(link: str, page: str) -> str:
    """Where a page's link leads, as a path from the repository's top."""
    return posixpath.normpath(posixpath.join("" if page in TOP_PAGES.values() else "docs", link))


def place_of(path: str) -> str:
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return TOP_PAGES.get(path, f"source/{path}.txt")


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

    MkDocs knows fewer escapes than that library writes.
    """
    return re.sub(r"\\([,:;/='\"<>?&%$@^~])", r"\1", to_md(parse(text, Context())))
