"""What the inventory wants for a board that pulls, and whether it may have that. Its last report stands for a probe."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection
from dataclasses import dataclass

from ....module_utils.files import value_sha256
from ....module_utils.signatures import Keys
from ...output.builds import Build, kept_manifest
from ...output.history import Move
from ...output.results import BoardResult
from .. import root
from ..admission import guards_for_questions, hardware_refusals
from ..deploy import admit_builds, system_changes
from ..distribution import Distribution
from ..errors import Refused
from ..lineage import Lineage
from ..order import Order, OrderedStack
from ..orders import deploy_order
from ..prune import early_pruning
from ..revisions import release_of
from ..state import StackState
from .board import PullingBoard
from .bundles import OrderBundle, Terms
from .offers import Offers
from .proofs import proof_of
from .topics import PublishedCheck, PublishedStack


@dataclass(frozen=True)
class WantedOrder:
    board: PullingBoard
    distributions: list[Distribution]
    order: Order
    terms: Terms
    digest: str  # differs if any of this does

    @property
    def goal(self) -> str:
        return value_sha256({each.stack: each.revision for each in self.distributions})[:16]

    @property
    def is_live(self) -> bool:
        """Whether the board runs all of it already."""
        states = self.board.profile.probe().stacks
        return all(states[each.stack].is_at(each.revision) for each in self.distributions)

    def stacks(self) -> list[PublishedStack]:
        return [self._published(each) for each in self.order.stacks]

    def _published(self, ordered: OrderedStack) -> PublishedStack:
        board, earlier = self.board, self.board.standing_order
        checks = [PublishedCheck(it.check.name, it.is_plain, it.check.expect) for it in ordered.checks]
        if earlier and earlier.part.goal == self.goal:  # it is given again, and going back leads to the same place
            [same] = [each for each in earlier.stacks if each.stack == ordered.stack]
            return dataclasses.replace(same, version=ordered.version, checks=checks)
        move = Move(board.profile.probe().stacks[ordered.stack].last_good, ordered.revision)
        may_have_moved = earlier and not board.has_ended_its_order and not board.reports_by_itself
        return PublishedStack(ordered.stack, move, ordered.version, checks, is_start_known=not may_have_moved)

    def bundle(self, offers: Offers) -> OrderBundle:
        states = self.board.profile.probe().stacks
        keep = self.order.stacks[0].keep
        plain = [
            dataclasses.replace(each, checks=[it for it in each.checks if it.is_plain]) for each in self.order.stacks
        ]
        return OrderBundle(
            dataclasses.replace(self.order, stacks=plain),
            self.terms,
            {each.stack: offers.offer(each, likely_releases(self.board, each.stack)) for each in self.distributions},
            {each.stack: each.settings for each in self.distributions if each.settings},
            early_pruning(states, self.distributions, keep),
        )


def wanted_for(
    board: PullingBoard,
    keys: Keys,
    proofs: Collection[str],
    result: BoardResult,
    *,
    may_be_undone: bool,
) -> WantedOrder:
    """Raise if the board is refused."""
    profile = board.profile
    probe = profile.probe()
    terms = terms_for(board, keys)
    distributions = profile.distributions(profile.output_dir)
    admit_builds(profile, distributions, result)
    _require_no_newer_order(board, distributions)
    if reasons := [reason for each in distributions for reason in hardware_refusals(each.manifest.needs, probe)]:
        raise Refused(" ".join(dict.fromkeys(reasons)))
    profile.require_lasting_home()
    if changes := [change for change in system_changes(profile, distributions) if change]:
        raise Refused(f"A board that pulls has no root, so deploy this over SSH. {root.what_root_must_do(changes)}")
    # The histories keep only the latest proofs, and what has been published for this board had one then.
    published = {each.move.after for each in board.order.stacks} if board.order and board.order.part.goal else set()
    for each in distributions:
        if proof_of(each, profile.checks) not in proofs and each.revision not in published:
            raise Refused(
                f"{each.stack} {each.version or each.release} has not passed its checks on a board of the target "
                f"{profile.target} that a controller could reach. Deploy it to one, as in the lab, with all its checks "
                "and no split tests, and publish again."
            )

    keep = max(profile.keep_releases, 2) if may_be_undone else profile.keep_releases
    # A pass of an earlier crossfleet is known only from the controller's view of the board, which may be out of date.
    states = {stack: dataclasses.replace(state, passes=[]) for stack, state in probe.stacks.items()}
    order = deploy_order(profile, distributions, states, profile.checks, keep)
    guards = [guard for each in distributions for guard in guards_for_questions(each.manifest.needs)]
    order = dataclasses.replace(order, guards=list(dict.fromkeys([*order.guards, *guards])))
    return WantedOrder(board, distributions, order, terms, _digest(board, order, terms))


def terms_for(board: PullingBoard, keys: Keys) -> Terms:
    """Raise if the board would not take an order from this controller."""
    board.profile.probe()
    if board.report and keys.public[0] not in board.report.signers:
        raise Refused(
            "The board does not know this controller's key yet. Add it to crossfleet_registry_public_keys, publish "
            "with a key that the board knows, and wait for its report. Or enroll the board again."
        )
    return Terms(sorted(keys.public), board.window, board.profile.upload_limit)


def likely_releases(board: PullingBoard, stack: str) -> list[str]:
    """Those that the board has reported, and those of an order that it may have taken since."""
    state = board.profile.probe().stacks.get(stack, StackState())
    history = [release_of(revision) for revision in state.history]
    ordered = [release_of(each.move.after) for each in board.order.stacks if each.stack == stack] if board.order else []
    tried = [release for release in state.releases if release not in history]
    return [*history[:1], *ordered, *tried[:1]]


def _require_no_newer_order(board: PullingBoard, distributions: list[Distribution]) -> None:
    """An order that the board has yet to end counts as if it were live."""
    order = board.standing_order
    published = {each.stack: each for each in order.stacks} if order and not board.has_ended_its_order else {}
    for each in distributions:
        if each.stack in published and board.profile.is_ahead(_state_after(published[each.stack], each), each):
            newer = published[each.stack].version or release_of(published[each.stack].move.after)
            raise Refused(
                f"The board has an order for {each.stack} {newer}, and {each.version or each.release} is older. "
                "Update the project and build it. "
                f"To go back on purpose, add: -e crossfleet_release={each.stack}={each.release}"
            )


def _state_after(published: PublishedStack, wanted: Distribution) -> StackState:
    release = release_of(published.move.after)
    kept = wanted.latest and kept_manifest(wanted.latest, release)
    lineages = {release: Lineage.of(Build.at(kept, release))} if kept and kept.exists() else {}
    return StackState(revision=published.move.after, lineages=lineages, all_versions={release: [published.version]})


def _digest(board: PullingBoard, order: Order, terms: Terms) -> str:
    stacks = [dataclasses.replace(each, lineage="") for each in order.stacks]  # which depends on the board's state
    key = board.enrollment.key if board.enrollment else ""
    return value_sha256([dataclasses.replace(order, stacks=stacks).text(), repr(terms), key])[:16]
