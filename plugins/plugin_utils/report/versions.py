"""A fleet, summed up by the versions that are live on it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..output.history import History
from ..output.results import BoardResult
from . import text

NO_RELEASE = "none"


def count_versions(results: Iterable[BoardResult]) -> dict[str, dict[str, int]]:
    """For each stack, the number of boards on each version. A release with no version stands for itself."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        for name, stack in result.stacks.items():
            counts[name][stack.live_version or stack.live or NO_RELEASE] += 1
    return {name: dict(count.most_common()) for name, count in counts.items()}


def summary(counts: Mapping[str, int]) -> str:
    return text.some([f"{text.plural(number, 'board')} on {version}" for version, number in counts.items()], 10)


def mixed(histories: Iterable[History]) -> Iterator[str]:
    """A sentence for each stack whose boards differ. One version has a release for each target."""
    versions: dict[str, Counter[str]] = defaultdict(Counter)
    labels: dict[str, set[str]] = defaultdict(set)
    releases: dict[tuple[str, str], set[str]] = defaultdict(set)
    for history in histories:
        for stack, live in history.live.items():
            versions[stack][live.version or live.release] += 1
            labels[stack] |= {live.version} - {""}
            releases[stack, history.target].add(live.release)
    differing = {stack for (stack, _), found in releases.items() if len(found) > 1}
    for stack, counts in versions.items():
        if stack in differing or len(labels[stack]) > 1:
            yield text.printable(f"The fleet is on mixed versions of {stack}: {summary(dict(counts.most_common()))}.")
