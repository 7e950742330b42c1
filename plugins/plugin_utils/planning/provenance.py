"""Where a build comes from, for its record."""

from __future__ import annotations

from pathlib import Path

from ...module_utils.commands import capture
from ...module_utils.errors import CrossfleetError
from ..run.builds import Provenance
from ..schema.apps import App
from .git_replica import top_of
from .projects import checkout


def of_app(name: str, app: App, output_dir: Path) -> Provenance:
    """Raise if the project is in a repository that git cannot read."""
    folder = app.path or checkout(name, output_dir)
    if not top_of(folder):
        return Provenance(app.declared_version)
    commit = _git(folder, "rev-parse", "--verify", "HEAD")
    is_inside = output_dir.resolve().is_relative_to(folder)
    outside_the_output = [f":(exclude,literal){output_dir.resolve()}"] if is_inside else []
    dirty = bool(_git(folder, "status", "--porcelain", "--", ".", *outside_the_output))
    described = _git(folder, "describe", "--tags", "--always")[:90] + "-dirty" * dirty
    if app.git and _is_branch(folder, app.declared_version):  # which is no name for one build
        return Provenance(described, commit, dirty, branch=app.declared_version)
    return Provenance(app.declared_version or described, commit, dirty)


def _is_branch(folder: Path, name: str) -> bool:
    try:
        return bool(name and _git(folder, "show-ref", "--verify", f"refs/remotes/origin/{name}"))
    except CrossfleetError:
        return False


def _git(folder: Path, *arguments: str) -> str:
    printed = capture(["git", "--no-optional-locks", *arguments], cwd=folder)
    return "\n".join(line for line in printed.splitlines() if not line.startswith(("warning:", "hint:"))).strip()
