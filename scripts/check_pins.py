"""Download every built-in pin from each place that should have it, and print a table.

It fails if a place that should last does not give its files. A Debian suite is expected to lose them one day.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.base import Origin, Route
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import built_in
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import DEBIAN_SNAPSHOT

ROW = "{:<24} {:<12} {:<5} {:<7} {}"


@dataclass(frozen=True)
class Answer:
    library: str
    origin: Origin
    route: Route
    fault: str  # empty if the pinned files came

    def row(self) -> str:
        pin = self.origin.pins()[0][:12]
        lasts = "yes" if self.route.lasts else "no"
        if self.fault:
            return ROW.format(self.library, pin, lasts, "FAILED", f"{self.route.description}: {self.fault}")
        return ROW.format(self.library, pin, lasts, "ok", self.route.description)


def built_in_origins() -> dict[str, list[Origin]]:
    builds = built_in.catalog().builds
    return {name: list(build.source.origins) for name, build in builds.items() if build.source.origins}


def ask(library: str, origin: Origin, fetcher: Fetcher) -> Iterator[Answer]:
    for route in origin.routes(fetcher.network):
        try:
            for path in fetcher.download(origin, route):
                path.unlink()
        except CrossfleetError as error:
            yield Answer(library, origin, route, fault=str(error))
        else:
            yield Answer(library, origin, route, fault="")


def check(origins: Mapping[str, list[Origin]], fetcher: Fetcher) -> bool:
    """Print each row as its answer comes. Say whether all is well."""
    print(ROW.format("library", "pin", "lasts", "answer", "origin"))
    answers = []
    for library, its_origins in origins.items():
        for origin in its_origins:
            for answer in ask(library, origin, fetcher):
                print(answer.row(), flush=True)
                answers.append(answer)
    given = {pin for answer in answers if not answer.fault for pin in answer.origin.pins()}
    lost = {pin for answer in answers for pin in answer.origin.pins()} - given
    broken = [answer for answer in answers if answer.fault and answer.route.lasts]
    print(f"\nAsked: {len(answers)}. Lasting origins that failed: {len(broken)}. Files that none gave: {len(lost)}.")
    return not broken and not lost


def main() -> int:
    origins = built_in_origins()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY", help="default: all")
    parser.add_argument("--debian-mirror", default="", metavar="URL", help="default: this host's")
    parser.add_argument("--debian-snapshot", default=DEBIAN_SNAPSHOT, metavar="URL", help="default: %(default)s")
    arguments = parser.parse_args()
    for name in arguments.libraries:
        if name not in origins:
            parser.error(f"{name} has no pins. These have: {', '.join(origins)}")
    chosen = {name: origins[name] for name in arguments.libraries or origins}
    with tempfile.TemporaryDirectory() as cache:
        fetcher = Fetcher(Path(cache), arguments.debian_mirror, arguments.debian_snapshot)
        return 0 if check(chosen, fetcher) else 1


if __name__ == "__main__":
    sys.exit(main())
