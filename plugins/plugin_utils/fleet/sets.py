"""Which revisions belong together on a board: those that have run as one set, and apps that use one another."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from .board import Reply
from .errors import Refused
from .revisions import HASH, REVISION, settings_of
from .state import StackState

Revisions = dict[str, str]  # by stack. An empty one stands for no release
_STACK = r"\w[\w.-]{0,63}"
_PAIR = re.compile(rf"({_STACK})=({REVISION})", re.ASCII)


@dataclass(frozen=True)
class BoardSets:
    live: Revisions = field(default_factory=dict)  # of every stack, whether the run is for it or not
    history: list[Revisions] = field(default_factory=list)  # the newest first, from the time that it had two stacks
    uses: dict[str, Revisions] = field(default_factory=dict)  # by STACK/SETTINGS

    def used_by(self, stack: str, revision: str) -> Revisions:
        """The revisions that this one has been checked with."""
        return self.uses.get(f"{stack}/{settings_of(revision)}", {})

    def before(self, stacks: Collection[str]) -> Revisions | None:
        """Of these stacks, what ran before what is live. None if the history does not tell."""
        live = {stack: self.live.get(stack, "") for stack in stacks}
        sets = [{stack: each.get(stack, "") for stack in stacks} for each in self.history]
        if live not in sets:
            return None
        place = sets.index(live)
        return next((each for each in sets[place:] if each not in sets[: place + 1]), None)

    def is_new(self, revisions: Revisions) -> bool:
        """Whether these moves would leave several stacks in a set that the history lacks."""
        after = {stack: revision for stack, revision in (self.live | revisions).items() if revision}
        return len(after) > 1 and bool(self.history) and after not in self.history

    def with_companions(self, revisions: Revisions, stacks: Collection[str]) -> Revisions:
        """These revisions, and those of `stacks` that must go with them, from the newest set that had them all."""
        ran = next((each for each in self.history if revisions.items() <= each.items()), {})
        found = dict(revisions)
        while pairs := self._mismatches(found, {}):
            lacking = {name for pair in pairs for name in pair if name in stacks and name not in found}
            if not (lacking and ran):
                break
            found |= {name: ran.get(name, "") for name in lacking}
        return found

    def require_together(self, revisions: Revisions, uses: Mapping[str, Revisions] | None = None) -> None:
        """Refuse moves that would leave an app beside another revision of what it uses than it was checked with.

        `uses` is for the revisions that the board does not have yet.
        """
        for user, used in self._mismatches(revisions, uses or {}):
            if revisions.get(used) == "":
                raise Refused(f"{user} uses {used}, so that must stay. Remove both, or first deploy {user} without it.")
            if user in revisions and used in revisions:
                raise Refused(f"That release of {user} has not run with that of {used}. Deploy the two together.")
            other = used if user in revisions else user
            raise Refused(f"{user} uses {used}, so the two change together. Add {other} to crossfleet_stacks.")

    def _mismatches(self, revisions: Revisions, uses: Mapping[str, Revisions]) -> list[tuple[str, str]]:
        after = self.live | revisions
        return [
            (user, used)
            for user, revision in after.items()
            for used, wanted in uses.get(user, self.used_by(user, revision)).items()
            if after.get(used) != wanted and (user in revisions or used in revisions)
        ]


def parse_sets(reply: Reply, states: Mapping[str, StackState]) -> BoardSets:
    uses: dict[str, Revisions] = defaultdict(dict)
    pattern = rf"(?am)/({_STACK})/settings/({HASH})/uses:\w+ ({_STACK}) ({REVISION})$"
    for stack, settings, used, revision in re.findall(pattern, reply.text("uses")):
        uses[f"{stack}/{settings}"][used] = revision
    live = dict(_PAIR.findall(reply.text("others")))
    live |= {stack: state.revision for stack, state in states.items() if state.revision}
    return BoardSets(live, [dict(_PAIR.findall(line)) for line in reply.lines("sets")], dict(uses))
