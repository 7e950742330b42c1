"""`crossfleet_model_choices`: the one backend, and number of threads, with which a board checks a model."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from ..manifest import Check, Manifest, with_floats
from .errors import Refused


@dataclass(frozen=True)
class BackendChoice:
    stack: str
    backend: str
    threads: int = 0  # 0 for the model's own


Choices = Mapping[str, BackendChoice]  # by the model's name


def choice_for(choices: Choices, stack: str, check: Check) -> BackendChoice | None:
    named = (choices.get(run.name) for run in check.models if not run.optional)
    return next((choice for choice in named if choice and choice.stack == stack), None)


def narrowed(choices: Choices, stack: str, check: Check) -> Check:
    """A backend that is chosen must run the model itself, so it has no fallback."""
    choice = choice_for(choices, stack, check)
    if not choice:
        return check
    runs = [
        dataclasses.replace(run, backend=choice.backend, fallback="", threads=choice.threads or run.threads)
        for run in check.models
    ]
    return dataclasses.replace(check, models=with_floats(list({run.threads: run for run in runs}.values())))


def require_models(choices: Choices, manifest: Manifest) -> None:
    has = {run.name for check in manifest.checks for run in check.models if not run.optional}
    for name, choice in choices.items():
        if choice.stack == manifest.stack and name not in has:
            raise Refused(
                f"crossfleet_model_choices names the model {name}, which this build of {choice.stack} lacks. "
                "Let the model's `stacks` and `backends` take in that choice, and build again."
            )
