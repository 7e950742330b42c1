"""The three reports in the output folder, and the list of boards to try again."""

from __future__ import annotations

import urllib.parse
from pathlib import Path

from ...module_utils.files import replacing, write_json
from .causes import failed_checks
from .html import write_html
from .junit import write_junit
from .model import Report

NAMES = ("report.html", "report.json", "junit.xml")


def write_reports(report: Report, output_dir: Path) -> None:
    page, data, junit = (output_dir / name for name in NAMES)
    write_json(data, report)
    with replacing(junit) as scratch:
        write_junit(report, scratch)
    with replacing(page) as scratch:
        write_html(report, scratch)
    with replacing(output_dir / "retry.txt") as scratch:
        unpassed = (name for name, board in report["boards"].items() if board["status"] != "passed")
        scratch.write_text("".join(f"{name}\n" for name in unpassed), encoding="utf-8")


def write_failure_logs(report: Report, output_dir: Path) -> dict[str, Path]:
    """What each board that did not pass has printed, as a text file. That of a board which now passes is removed."""
    written = {}
    for name, board in report["boards"].items():
        path = output_dir / "logs" / f"{urllib.parse.quote(name, safe='')[:200]}.failed.log"
        parts = [f"== {where}\n{check['log']}" for where, check in failed_checks(board) if check["log"]]
        parts = parts or list(filter(None, [board["log"]]))
        if board["status"] == "passed" or not parts:
            path.unlink(missing_ok=True)
            continue
        with replacing(path) as scratch:
            scratch.write_text("\n".join(parts) + "\n", encoding="utf-8")
        written[name] = path
    return written
