"""Which of two builds is the older. A board keeps this for each release, since a controller may lack the build."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime

from ..output.builds import ANCESTOR_DIGITS, Build

MOST_BYTES = 4000


@dataclass(frozen=True)
class Lineage:
    """Times are in seconds since 1970."""

    built: float
    commit: str = ""
    committed: int = 0
    ancestors: str = ""  # the nearest commits before it, abbreviated, with spaces between them
    ancestors_since: int = 0  # the time of the oldest commit that is known

    @classmethod
    def of(cls, build: Build) -> Lineage:
        built = datetime.fromisoformat(build.built).timestamp()
        if not build.record:
            return cls(built)
        record = build.record
        return cls(built, record.commit, record.committed, " ".join(record.ancestors), record.ancestors_since)

    def is_older_than(self, other: Lineage) -> bool:
        if other.descends_from(self):
            return True
        if self.descends_from(other):
            return False
        return self.built < other.built

    def descends_from(self, other: Lineage) -> bool:
        """A commit from before all the known ones counts too, since the list is short and a clone may be shallow."""
        if not (self.commit and other.commit) or self.commit == other.commit:
            return False
        return other.commit[:ANCESTOR_DIGITS] in self.ancestors.split() or 0 < other.committed < self.ancestors_since

    def text(self) -> str:
        return json.dumps(list(vars(self).values()), separators=(",", ":"))


def parse_lineage(text: str) -> Lineage | None:
    try:
        built, commit, committed, ancestors, ancestors_since = json.loads(text[:MOST_BYTES])
        return Lineage(float(built), str(commit), int(committed), str(ancestors), int(ancestors_since))
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
