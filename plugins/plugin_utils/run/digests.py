"""The hashes of large files on the controller, kept between runs as git keeps them."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from ansible import constants

from ...module_utils.files import file_sha256, read_json, write_json

SMALLEST_BYTES = 1 << 20  # a smaller file is hashed sooner than it is looked up
MOST_FILES = 500
# A file system's clock may tick this coarsely, and a second change within one tick would not show.
TICK_SECONDS = 2


def sha256(path: Path) -> str:
    """A file is read again if its size, its inode or either of its times has changed."""
    status = path.stat()
    if status.st_size < SMALLEST_BYTES:
        return file_sha256(path)
    key = f"1 {status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    known = _known()
    if key in known:
        return known[key]
    is_settled = time.time() - max(status.st_mtime, status.st_ctime) > TICK_SECONDS
    digest = file_sha256(path)
    if is_settled:
        with contextlib.suppress(OSError):  # it is only hashed again
            write_json(_file(), dict([*known.items(), (key, digest)][-MOST_FILES:]))
    return digest


def _file() -> Path:
    return Path(constants.ANSIBLE_HOME, "crossfleet/hashes.json").expanduser()


def _known() -> dict[str, str]:
    try:
        return dict(read_json(_file()))
    except (OSError, ValueError, TypeError):
        return {}
