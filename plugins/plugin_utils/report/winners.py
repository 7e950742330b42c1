"""The lines of inventory that give each kind of board the fastest way to run each model."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

import yaml

from ..output.trials import BoardTrials
from ..schema.models import ModelSettings
from .ranking_rows import Ranking, RankingRow

_WORD = "[A-Za-z0-9]+"

Winners = dict[str, RankingRow]  # by the model's name


def inventory(boards: list[BoardTrials], rankings: list[Ranking], models: Mapping[str, ModelSettings]) -> str:
    """YAML with a group for each kind of board. It is empty if nothing has won."""
    alike: dict[tuple[str, bool, tuple[str, ...]], list[str]] = defaultdict(list)
    for board in boards:
        if board.trials:
            alike[board.kind, board.emulated, tuple(board.other_stacks)].append(board.name)

    groups: dict[str, object] = {}
    for (kind, emulated, other_stacks), names in alike.items():
        own = (each for each in rankings if (each.kind, each.emulated) == (kind, emulated))
        if winners := {each.model: each.winner for each in own if each.winner}:
            # As the group's variables, they would lose to those of any group that is nested more deeply.
            groups[_group_name(kind, groups)] = {"hosts": dict.fromkeys(names, _vars(winners, other_stacks))}
    if not groups:
        return ""
    return _advice(rankings, models) + yaml.safe_dump(groups, default_flow_style=None, sort_keys=False)


def _group_name(kind: str, taken: Mapping[str, object]) -> str:
    """The kind is a board's own text."""
    name = "_".join(["fastest", *re.findall(_WORD, kind.lower())])
    return f"{name}_{len(taken) + 1}" if name in taken else name


def _vars(winners: Winners, other_stacks: tuple[str, ...]) -> dict[str, object]:
    return {
        "crossfleet_stacks": [*other_stacks, *sorted({row.stack for row in winners.values()})],
        "crossfleet_model_choices": {model: _choice(row) for model, row in winners.items()},
    }


def _choice(row: RankingRow) -> dict[str, object]:
    threads = {"threads": row.threads} if row.threads else {}
    return {"stack": row.stack, "backend": row.backend, **threads}


def _advice(rankings: list[Ranking], models: Mapping[str, ModelSettings]) -> str:
    """A model must reach the stacks on which it has won, and must not hold up those on which only others have."""
    won: dict[str, set[str]] = defaultdict(set)
    for each in rankings:
        if each.winner:
            won[each.model].add(each.winner.stack)
    runtimes = {row.stack for each in rankings for row in each.places}
    every_winner = set().union(*won.values())

    lines = [
        f"# {each.model} has passed nowhere on {' '.join(re.findall(_WORD, each.kind))}, and is left out there.\n"
        for each in rankings
        if not each.winner
    ]
    for name, model in models.items():
        if not won[name]:
            continue
        is_reached = won[name] == (every_winner.intersection(model.stacks) if model.stacks else every_winner)
        if not is_reached:
            stacks = [*(stack for stack in model.stacks if stack not in runtimes), *sorted(won[name])]
            lines.append(f"# In crossfleet_models.{name}, set stacks: [{', '.join(stacks)}]\n")
        if model.backends:
            lines.append(f"# In crossfleet_models.{name}, remove backends.\n")
    return "".join(lines)
