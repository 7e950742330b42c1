"""The payload of a deploy: what one board lacks of its releases and their settings."""

from __future__ import annotations

import shlex
from collections.abc import Mapping

from ..manifest import Entry
from .board import Call, Reply
from .distribution import Distribution
from .drift import MOST_DRIFT, Difference, find_difference, listing_call
from .order import Order, OrderedStack
from .parcels import ATTEMPTS, Parcel, bytes_lacking, chunks_of, corruption
from .private_files import private_archive
from .records import find_record, record_call
from .release_archive import release_chunks
from .revisions import release_of, settings_of
from .session import BoardSession
from .settings import name_of_listing
from .state import StackState


def questions_for(distributions: list[Distribution], states: Mapping[str, StackState]) -> list[Call]:
    """What a Payload will ask of a board that is in these states."""
    calls = []
    for each in distributions:
        state = states[each.stack]
        calls += [listing_call(each.stack, f"releases/{base}") for base in _bases(each, state)]
        if each.release in _bases(each, state):
            calls.append(record_call(each.stack, each.release))
        if each.settings and _may_have_drifted(each.settings.name, state):
            calls.append(settings_call(each.stack, each.settings.name))
    return calls


def settings_call(stack: str, settings: str) -> Call:
    return Call.of("describe_settings", stack, settings)


class Payload:
    """The parcels that are due, and the seals for releases that were found to be right as they are."""

    def __init__(self, session: BoardSession, order: Order, distributions: list[Distribution]) -> None:
        self._session = session
        self._releases = [_ReleaseUpload(session, each, order.of(each.stack)) for each in distributions]
        self._settings = [parcel for each in distributions if (parcel := self._settings_parcel(each))]
        self._settings_attempts = 1

    @property
    def parcels(self) -> list[Parcel]:
        return [*(each.parcel for each in self._releases if each.parcel), *self._settings]

    def text(self) -> str:
        """For sh, as the state `unpack` runs it."""
        lines = [["parcel", *parcel.words] for parcel in self.parcels]
        lines += [each.seal for each in self._releases if each.seal]
        return "\n".join(map(shlex.join, lines))

    def count_bytes(self) -> None:
        """Before the parcels are sent."""
        for parcel in filter(None, (each.parcel for each in self._releases)):
            self._session.result.stacks[parcel.stack].bytes_sent += bytes_lacking(self._session.lease, parcel)

    def revise(self, report: Reply) -> None:
        """Leave only what the board still lacks, now that it has unpacked what it could."""
        for each in self._releases:
            each.revise(report)
        self._settings = [parcel for parcel in self._settings if f"{parcel.label} corrupt" in report]
        self._settings_attempts += 1
        if self._settings and self._settings_attempts > ATTEMPTS:
            raise corruption()

    def _settings_parcel(self, distribution: Distribution) -> Parcel | None:
        """Settings are small, and so are sent whole unless the board has them intact."""
        stack, settings = distribution.stack, distribution.settings
        if not settings or self._has_intact(stack, settings.name):
            return None
        return Parcel(stack, "settings", [settings.name], chunks_of(private_archive(settings.files)))

    def _has_intact(self, stack: str, settings: str) -> bool:
        state = self._session.lease.states[stack]
        if _may_have_drifted(settings, state):
            listing = self._session.board.ask(settings_call(stack, settings)).lines("settings")
            return name_of_listing(listing) == settings
        return settings in state.settings and not state.settings_drifted


class _ReleaseUpload:
    """Leaves one release on the board exactly as its manifest says."""

    def __init__(self, session: BoardSession, distribution: Distribution, ordered: OrderedStack) -> None:
        self.parcel: Parcel | None = None
        self.seal: list[str] = []
        self._session, self._distribution, self._ordered = session, distribution, ordered
        self._stack, self._release = distribution.stack, distribution.release
        self._attempts = 0
        self._bad_patches: list[str] = []
        self._base = ""
        self._difference: Difference | None = None

        state = session.lease.states[self._stack]
        self._may_mend = self._release != state.live  # a live app would only write again
        if _is_sealed(distribution, state):
            return
        differences = {base: self._compare(base) for base in _bases(distribution, state)}
        if differences:
            files = distribution.manifest.files
            self._base, self._difference = min(differences.items(), key=lambda item: _bytes_to_send(files, item[1]))
        if self._base == self._release and self._difference:
            session.result.stacks[self._stack].drift = self._difference.paths[:MOST_DRIFT]
            if not self._difference.paths and find_record(session, self._stack, self._release):
                self._seal(self._difference)
                return
        self._pack()

    def revise(self, report: Reply) -> None:
        sent, self.parcel, self.seal = self.parcel, None, []
        if not sent:
            return
        bad_patches = report.text(f"{sent.label} bad_patches").split()
        if bad_patches or f"{sent.label} corrupt" in report:
            self._bad_patches += bad_patches
            self._pack()
        elif f"{sent.label} unsealed" in report:
            self._look_again()

    def _look_again(self) -> None:
        """An app may have written in the release, or in its base, during the upload."""
        self._base, self._difference = self._release, self._compare(self._release)
        if not self._difference.paths:
            self._seal(self._difference)
        elif self._may_mend:
            self._may_mend, self._attempts = False, 0
            self._pack()

    def _compare(self, base: str) -> Difference:
        return find_difference(self._session.board, self._stack, base, self._distribution.manifest.files)

    def _seal(self, difference: Difference) -> None:
        self.seal = ["seal", self._stack, self._release, difference.fingerprint]

    def _pack(self) -> None:
        self._attempts += 1
        if self._attempts > ATTEMPTS:
            raise corruption()
        distribution, difference = self._distribution, self._difference
        chunks = release_chunks(self._session.record, distribution, difference, self._base, self._bad_patches)
        labels = [self._ordered.version, self._ordered.lineage]
        start = [distribution.manifest.archive.folder, self._base, difference.fingerprint if difference else ""]
        self.parcel = Parcel(self._stack, "release", [self._release, *labels, *start], chunks)


def _is_sealed(distribution: Distribution, state: StackState) -> bool:
    return distribution.release == state.live and state.untouched


def _bases(distribution: Distribution, state: StackState) -> list[str]:
    """The releases on the board to start from: this very one, or the live one and one that was tried since."""
    if _is_sealed(distribution, state):
        return []
    if distribution.release in state.releases:
        return [distribution.release]
    history = [release_of(revision) for revision in state.history]
    return history[:1] + [release for release in state.releases if release not in history][:1]


def _may_have_drifted(settings: str, state: StackState) -> bool:
    """Whether the board has these settings, and its state does not say if they are intact."""
    return settings in state.settings and settings != settings_of(state.revision)


def _bytes_to_send(files: dict[str, Entry], difference: Difference) -> int:
    return sum(files[path].size for path in difference.lacking if path not in difference.moved)
