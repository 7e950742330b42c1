"""That a build has passed on a board which a controller could reach. Only then may it go to boards that pull.

Such a board judges the plain checks itself. The others need a controller, so their passes must come from elsewhere.
"""

from __future__ import annotations

from ....module_utils.files import value_sha256
from ..checks import CheckOptions, judged_checks
from ..distribution import Distribution
from ..model_choices import narrowed
from ..revisions import release_of


def proofs_of(passed: list[Distribution], options: CheckOptions) -> list[str]:
    """A board that has shared its suites with others has run only a part of each."""
    whole = [each for each in passed if not (options.split_tests and judged_checks(each.manifest.checks))]
    return [proof_of(each, options) for each in whole] if options.run_checks else []


def proof_of(distribution: Distribution, options: CheckOptions) -> str:
    """A hash of the release, of those that it uses, and of each check that a controller judges. No config counts."""
    settings = distribution.settings
    files, uses = (settings.files, settings.uses) if settings else ({}, {})
    checks = [narrowed(options.model_choices, distribution.stack, each) for each in distribution.manifest.checks]
    judged = [
        [check.hashed, files.get(f"checks/{check.name}.sh"), files.get(f"checks/{check.name}.stdin")]
        for check in judged_checks(checks)
    ]
    used = {app: release_of(revision) for app, revision in uses.items()}
    return value_sha256([distribution.stack, distribution.manifest.target, distribution.release, used, judged])[:16]
