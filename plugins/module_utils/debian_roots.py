"""Debian packages, with all that they depend on, unpacked into a folder."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Sequence

from . import apt, debian_keys
from .errors import CrossfleetError

_OTHER_MIRROR = (
    "Check the network and the suite's name, or set crossfleet_debian_mirror to a mirror that has this suite."
)


def extract(
    folder: Path,
    suite: str,
    architecture: str,
    packages: Sequence[str],
    mirror: str,
    log: Path,
    with_fixes: bool = False,
) -> None:
    """`with_fixes` takes the suite's updates and security updates too."""
    failed = f"Could not make a Debian {suite} root for {architecture}"
    with tempfile.TemporaryDirectory(prefix=".apt-", dir=log.parent) as name:
        state = Path(name).resolve()
        try:
            if with_fixes:
                archives = apt.locate_with_fixes(state, mirror, suite, architecture)
            else:
                archives = [apt.DebianArchive(apt.locate(state, mirror, suite, architecture), suite)]
        except CrossfleetError as error:
            log.write_text(f"{error}\n")
            raise CrossfleetError(f"{failed}. {error} {_OTHER_MIRROR}") from None

        url = archives[0].url
        # For a bare URL, mmdebstrap finds a key by itself.
        sources = apt.source_lines(archives, f"signed-by={debian_keys.HOST_KEYRING}") if archives[1:] else [url]
        made = _mmdebstrap(folder, suite, architecture, packages, sources, log)
        if not made and debian_keys.is_missing_key(log.read_text(errors="replace")):
            with apt.pinned_keyring(state, url, suite, architecture) as keyring:
                sources = apt.source_lines(archives, f"signed-by={keyring}")
                made = _mmdebstrap(folder, suite, architecture, packages, sources, log)

    if not made:
        said = log.read_text(errors="replace")
        errors = [line for line in said.splitlines() if line.startswith("E: ")]
        remedy = debian_keys.UNKNOWN_KEY if debian_keys.is_missing_key(said) else _OTHER_MIRROR
        raise CrossfleetError(f"{failed} from {url}. {' '.join(errors[:2])} {remedy} The full log is {log}.")


def _mmdebstrap(
    folder: Path, suite: str, architecture: str, packages: Sequence[str], sources: list[str], log: Path
) -> bool:
    """Say whether it worked. If it did not, nothing is left in `folder`."""
    # Extracting runs no package's scripts, so it needs neither root nor an emulator.
    command = [
        *("sh", "-c", 'umask 022 && exec mmdebstrap "$@"', "sh"),
        "--variant=extract",
        "--mode=chrootless",
        "--skip=check/chrootless",
        "--aptopt=Acquire::Retries 1",
        "--aptopt=Acquire::Check-Valid-Until false",  # an archived suite is not signed again
        f"--architectures={architecture}",
        f"--include={','.join(packages)}",
        *(suite, str(folder), *sources),
    ]
    with log.open("w") as stream:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, check=False)
    if done.returncode:
        shutil.rmtree(folder, ignore_errors=True)
    return done.returncode == 0
