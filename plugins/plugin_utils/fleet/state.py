"""What a board holds of one stack. It is read from the board, and never edited."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ..schema.services import MOST_SERVICES
from .board import Reply
from .check_cache import CheckCache, parse_check_cache
from .errors import BoardError
from .lineage import Lineage, parse_lineage
from .revisions import HASH, REVISION, release_of, revision_of, settings_of
from .services import ServiceState, parse_service
from .settings import name_of_listing
from .system import SUBJECT, Wish, listed


@dataclass(frozen=True)
class StackState:
    releases: list[str] = field(default_factory=list)
    arrived: dict[str, float] = field(default_factory=dict)  # when each release did, by the board's clock
    all_versions: dict[str, list[str]] = field(default_factory=dict)  # by release, each with its newest last
    lineages: dict[str, Lineage] = field(default_factory=dict)  # by release, of those that have one
    settings: list[str] = field(default_factory=list)  # the hashes of those that the board has
    with_secrets: list[str] = field(default_factory=list)  # those of the settings that list their secrets
    revision: str = ""  # the live one
    before: dict[str, str] = field(default_factory=dict)  # the revision that each one replaced
    pending: str | None = None  # while an activation is unconfirmed: the last good revision, or ""
    recovered: str = ""  # the revision that a boot took back
    healthy: str = ""  # REVISION:HASH, of the health check that has last passed
    untouched: bool = False  # no file of the live release has been written since it was last found right
    settings_drifted: bool = False
    is_restart_due: bool = False  # its service has not started since files of the live revision were put back
    services: dict[str, ServiceState] = field(default_factory=dict)  # by name, in starting order
    system: dict[str, dict[str, str]] = field(default_factory=dict)  # by settings: the wanted state of each subject
    has_folder: bool = False  # which a removed app keeps for its own files
    has_rescued: bool = False  # files, in the folder `rescued`
    passes: list[str] | None = None  # the keys of plain checks; None on a board that has had no order with any
    check_cache: CheckCache = field(default_factory=CheckCache)

    @property
    def live(self) -> str:
        """The live release."""
        return release_of(self.revision)

    @property
    def versions(self) -> dict[str, str]:
        """The one under which each release has last been deployed, of those that have any."""
        return {release: versions[-1] for release, versions in self.all_versions.items()}

    @property
    def last_good(self) -> str:
        return self.revision if self.pending is None else self.pending

    @property
    def needs_repair(self) -> bool:
        are_well = all(service.is_well for service in self.services.values())
        return self.settings_drifted or self.is_restart_due or not are_well

    @property
    def history(self) -> list[str]:
        """The live revision, and those that rollback after rollback would reach."""
        chain = dict.fromkeys([self.revision, *self._chain(self.last_good)])
        return [revision for revision in chain if self.holds(revision)]

    @property
    def previous(self) -> str:
        return next(iter(self.history[1:]), "")

    @property
    def contents(self) -> list[object]:
        """What a run counts as a change to the board."""
        return [self.releases, self.settings, self.versions, self.revision, self.pending, self.recovered]

    def is_at(self, revision: str) -> bool:
        """Whether that revision is live and confirmed."""
        return self.revision == revision and self.pending is None

    def holds(self, revision: str) -> bool:
        return release_of(revision) in self.releases and settings_of(revision) in ("", *self.settings)

    def wishes_at(self, revision: str) -> list[Wish]:
        """What a revision that the board has wants of the board's own settings."""
        return listed(self.system.get(settings_of(revision), {}))

    def has_passed(self, key: str) -> bool:
        """Of a plain check. Before it had orders, crossfleet kept those among the judged ones."""
        return key in (self.check_cache.results if self.passes is None else self.passes)

    def _chain(self, revision: str) -> list[str]:
        """It goes on through revisions whose settings have been pruned."""
        chain: dict[str, None] = {}
        while release_of(revision) in self.releases and revision not in chain:
            chain[revision] = None
            revision = self.before.get(revision, "")
        return list(chain)


def parse_state(reply: Reply, stack: str) -> StackState:
    links = reply.text(f"{stack} links")
    notes = reply.text(f"{stack} notes")
    releases = sorted(re.findall(rf"^releases/({HASH})$", links, re.MULTILINE))

    def target(link: str) -> str | None:
        """None if there is no such link, and empty if it leads to nothing of ours."""
        found = re.search(rf"^{link} (?:.*/({REVISION})/?|.*)$", links, re.MULTILINE)
        return found and (found[1] or "")

    def held(revision: str | None) -> str | None:
        return revision if revision is None or release_of(revision) in releases else ""

    live = held(target("current")) or ""
    applied = target("applied") or ""
    is_confirmed = "confirmed" in reply and f"\npending {reply.text('confirmed')}/" in f"\n{links}"
    fingerprint = reply.text(f"{stack} fingerprint")
    passed = re.search(r"/passed\.json:(.*)", notes)
    healthy = re.search(rf"^healthy ({REVISION}:{HASH})$", links, re.MULTILINE)
    arrivals = re.findall(rf"^records/({HASH})\.json arrived ([0-9]{{1,11}}\.[0-9]{{1,12}})$", links, re.MULTILINE)
    lineages = re.findall(rf"/({HASH})\.lineage:(.*)$", notes, re.MULTILINE)
    versions, system = defaultdict(list), defaultdict[str, dict[str, str]](dict)
    for release, version in re.findall(rf"/({HASH})\.version:(.{{1,100}})$", notes, re.MULTILINE):
        versions[release].append(version)
    for settings, subject, state in re.findall(rf"/settings/({HASH})/system:({SUBJECT}) (\S+)$", notes, re.MULTILINE):
        system[settings][subject] = state
    names = re.findall(rf"(?am)^{re.escape(stack)} service ([\w.-]{{1,64}})$", "\n".join(reply))
    return StackState(
        releases=releases,
        arrived={release: float(seconds) for release, seconds in arrivals},
        lineages={release: lineage for release, text in lineages if (lineage := parse_lineage(text))},
        all_versions=dict(versions),
        settings=re.findall(rf"^settings/({HASH})$", links, re.MULTILINE),
        with_secrets=re.findall(rf"^{HASH}$", reply.text(f"{stack} secrets"), re.MULTILINE),
        revision=revision_of(live, applied),
        before=dict(re.findall(rf"^records/({REVISION})\.before \S*/({REVISION})$", links, re.MULTILINE)),
        pending=None if is_confirmed else held(target("pending")),
        recovered=target("recovered") or "",
        healthy=healthy[1] if healthy else "",
        untouched=bool(live and fingerprint) and f"/{live}.seal:{fingerprint}\n" in f"{notes}\n",
        settings_drifted=bool(live and applied) and name_of_listing(reply.lines(f"{stack} settings")) != applied,
        services={name: parse_service(reply.text(f"{stack} service {name}")) for name in names[:MOST_SERVICES]},
        system=dict(system),
        passes=re.findall(r"(?m)^passed/([0-9a-f]{32})$", links) if "passed" in links.splitlines() else None,
        is_restart_due=bool(names) and "restart_due" in links.splitlines(),
        has_folder=f"{stack} links" in reply,
        has_rescued="rescued" in links.splitlines(),
        check_cache=parse_check_cache(passed[1]) if passed else CheckCache(),
    )


def require_live(state: StackState, stack: str) -> str:
    if not state.live:
        raise BoardError(f"No release of {stack} is live. Deploy it first.")
    return state.live
