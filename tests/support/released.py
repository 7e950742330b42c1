"""What each release stored and what it made public, from tests/fixtures/released. Those files never change.

VERSION.tar.gz has a board's home with the releases "1" and "2" of the stack `demo`, an output folder, and a cache.
A release that changes a format adds an archive; one that adds names adds a VERSION.yml.
"""

import subprocess
from pathlib import Path

COMMITS = {"1.0.0": "c6489fd", "1.1.0": "a0fa6d0"}
FOLDER = Path(__file__).parents[1] / "fixtures/released"
ARCHIVES = sorted(FOLDER.glob("*.tar.gz"))
NAMES = sorted(FOLDER.glob("*.yml"))


def unpacked(archive, folder):
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "--no-same-owner", "-xf", archive, "-C", folder], check=True)
    return folder


def collections_of(version, folder):
    """Put a release's code there, for ANSIBLE_COLLECTIONS_PATH."""
    collection = folder / "ansible_collections/crossfleet/arm"
    collection.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", COMMITS[version]], cwd=Path(__file__).parents[2])
    subprocess.run(["tar", "-x", "--exclude=.collections", "-C", collection], input=archive, check=True)
    return folder
