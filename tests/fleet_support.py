"""Small distributions whose checks are shell scripts, for tests of the fleet half."""

import dataclasses
import gzip
import hashlib
import io
import json
import re
import shlex
import tarfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ansible_collections.crossfleet.arm.plugins.module_utils.files import file_sha256, value_sha256
from ansible_collections.crossfleet.arm.plugins.plugin_utils.manifest import (
    Check,
    Entry,
    Manifest,
    ModelRun,
    Needs,
    ReleaseArchive,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from support import playbooks

ARMHF = Needs("arm", 32, "hard", 7, ["neon", "vfpv3"], "3.2.0", 65536, {}, 16)
GREET = Check("greet", '"$CROSSFLEET_RELEASE/bin/greet"', judge="output", stdin="345\n", expect="Your number was 345")
GREETER = '#!/bin/sh\nread -r number\necho "Your number was $number"\n'


@dataclass(frozen=True)
class Link:
    target: str


class Folder:
    pass


def make_distribution(output_dir, stack="demo", files=None, checks=None, target="armhf", **needs):
    """Write a distribution as the build half would, and return its manifest.

    A value in `files` is text, bytes, a Link or a Folder. What starts with "#!" is executable.
    With no `checks`, there is one, `greet`, and its program is added to the files.
    """
    files = ({"bin/greet": GREETER} if checks is None else {}) | (files or {})
    checks = [GREET] if checks is None else checks
    files = {str(parent): Folder() for name in files for parent in PurePosixPath(name).parents[:-1]} | files
    path = OutputFolder(Path(output_dir)).manifest(stack, target)
    path.parent.mkdir(parents=True, exist_ok=True)
    archive, folder = path.with_suffix(".tar.gz"), f"{stack}-dist"
    with gzip.GzipFile(archive, "wb", 1, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        _add(tar, folder, Folder())
        entries = {name: _add(tar, f"{folder}/{name}", files[name]) for name in sorted(files)}
    release = value_sha256(
        [{name: vars(entry) for name, entry in entries.items()}, list(map(dataclasses.asdict, checks))]
    )[:16]
    packed = ReleaseArchive(archive.name, folder, file_sha256(archive), archive.stat().st_size)
    manifest = Manifest(stack, target, release, release, packed, dataclasses.replace(ARMHF, **needs), checks, entries)
    manifest.write(path)
    return manifest


def _add(tar, name, content):
    member = tarfile.TarInfo(name)
    member.mode = 0o755
    if isinstance(content, Folder):
        member.type = tarfile.DIRTYPE
        tar.addfile(member)
        return Entry("dir")
    if isinstance(content, Link):
        member.type, member.linkname = tarfile.SYMTYPE, content.target
        tar.addfile(member)
        return Entry("link", target=content.target)
    data = content.encode() if isinstance(content, str) else content
    executable = data.startswith(b"#!")
    member.size, member.mode = len(data), 0o755 if executable else 0o644
    tar.addfile(member, io.BytesIO(data))
    return Entry("file", hashlib.sha256(data).hexdigest(), len(data), executable)


def says(**changes):
    """A command that prints a runner's line: that of a good run of three on neon, but for the changes."""
    good = {"backend": "neon", "largest_error": 1e-5, "wrong": 0, "not_finite": 0, "peak_kb": 20480}
    return prints({**good, "microseconds": [3000, 1000, 2000], **changes})


def prints(value):
    return f"printf 'noise\\ncrossfleet-model: %s\\nmore noise\\n' {shlex.quote(json.dumps(value))}"


def model_release(models, optional=(), **options):
    """The files and checks of a release in which each model is a shell command, which the runner runs."""
    runner = '#!/bin/sh\necho "$@" >>"$HOME/ran"\n. "$CROSSFLEET_RELEASE/$2/model"\n'
    tolerances = ["float32:0.001:0", "uint8:1:0"]
    runs = [ModelRun(n, "neon", f"models/{n}", 3, tolerances, optional=n in optional, **options) for n in models]
    check = Check("models", '"$CROSSFLEET_RELEASE/bin/runner" "$@"', "models", uses=["bin"], models=runs)
    return {"bin/runner": runner} | {f"models/{name}/model": model for name, model in models.items()}, [check]


def split_input(command, data):
    """A command's standard input, as its script and the chunks that follow it."""
    length = int(re.search(r"head -c ([0-9]+)", command)[1])
    return data[:length], data[length:]


def live(board, stack="hello"):
    """The release that a sandbox's `current` leads to, or None."""
    current = board.home / "crossfleet" / stack / "current"
    return current.readlink().name if current.exists() else None


def play(playbook, inventory, *arguments, cwd, **variables):
    """Run a playbook for the stack `hello`. The result also has the report's `boards`, and their `statuses`."""
    done = playbooks.run(playbook, inventory, *arguments, cwd=cwd, **{"crossfleet_stacks": ["hello"], **variables})
    print(done.stdout)
    report = cwd / "out/report.json"
    done.boards = json.loads(report.read_text())["boards"] if report.exists() else {}
    done.statuses = [board["status"] for board in done.boards.values()]
    return done
