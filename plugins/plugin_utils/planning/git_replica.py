"""What a project's build learns of its git repository: enough for `git describe`, `git log` and their like."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256

_COMMITS_WITH_TREES = 200  # `git log -- PATH` needs them, and all of them might be a gigabyte
_SETTINGS = {"submodule.active": "none", "status.showUntrackedFiles": "no", "diff.ignoreSubmodules": "all"}


def top_of(folder: Path) -> Path | None:
    found = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    return found if shutil.which("git") else None


def state(folder: Path) -> str:
    """A hash of the commit, the tags, the branch and whether there are changes. Empty if git cannot tell."""
    try:
        facts = [_head(folder), _branch(folder), _tags(folder), _has_changes(folder)] if top_of(folder) else None
    except CrossfleetError:
        return ""
    return value_sha256(repr(facts)) if facts else ""


def write_replica(folder: Path, replica: Path) -> None:
    """A .git folder with no file's content, no remote and no hook. To it, every file is as it was committed."""
    _git(folder, "init", "--quiet", "--bare", "--template=", str(replica))
    for name, value in {**_SETTINGS, "core.bare": "false"}.items():
        _git(folder, "config", "--file", str(replica / "config"), name, value)
    listed = _git(folder, "rev-list", "--objects", "--filter=tree:0", "HEAD", "--tags")
    listed += _git(folder, "rev-list", "--objects", "--filter=blob:none", f"-{_COMMITS_WITH_TREES}", "HEAD")
    packed = _git(folder, "pack-objects", "--stdout", "--window=0", given=listed)
    (replica / "objects/pack/pack.pack").write_bytes(packed)
    _git(replica, "index-pack", "objects/pack/pack.pack")

    head, branch = _head(folder), _branch(folder)
    (replica / "packed-refs").write_bytes(_tags(folder) + (b"%s %s\n" % (head, branch) if branch else b""))
    (replica / "HEAD").write_bytes(b"ref: %s\n" % branch if branch else head + b"\n")
    shallow = folder / _git(folder, "rev-parse", "--git-path", "shallow").decode().strip()
    if shallow.exists():
        shutil.copyfile(shallow, replica / "shallow")
    _write_index(replica, _has_changes(folder))


def _write_index(replica: Path, has_changes: bool) -> None:
    own = ("--git-dir=.", "--work-tree=.")
    _git(replica, *own, "read-tree", "HEAD")
    _git(replica, *own, "update-index", "-z", "--skip-worktree", "--stdin", given=_git(replica, *own, "ls-files", "-z"))
    if has_changes:
        content = _git(replica, *own, "hash-object", "-w", "--stdin", given=b"changed\n").decode().strip()
        _git(replica, *own, "update-index", "--add", "--cacheinfo", f"100644,{content},uncommitted-changes")


def _head(folder: Path) -> bytes:
    return _git(folder, "rev-parse", "--verify", "HEAD").strip()


def _branch(folder: Path) -> bytes:
    name = _git(folder, "rev-parse", "--symbolic-full-name", "HEAD").strip()
    return name if name.startswith(b"refs/") else b""


def _tags(folder: Path) -> bytes:
    return _git(folder, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")


def _has_changes(folder: Path) -> bool:
    return bool(_git(folder, "status", "--porcelain", "--untracked-files=no"))


def _git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--no-optional-locks", *arguments]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, check=False)
    if done.returncode:
        raise CrossfleetError(f"git cannot read {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
