"""Debian's signing keys, for a host whose own keyring is too old for a suite, as Ubuntu's often is."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from .commands import capture
from .errors import CrossfleetError

HOST_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")

# The fingerprints of the archive's automatic key, the release key and the security archive's key. A suite
# is signed with its own keys and with those of the release before it, so these also serve Debian 14.
FINGERPRINTS = (
    "1F89983E0081FDE018F3CC9673A4F27B8DD47936",  # Debian 11
    "A4285295FC7B1A81600062A9605C66F00D6C9793",
    "AC530D520F2F3269F5E98313A48449044AAD5C5D",
    "B8B80B5B623EAB6AD8775C45B7C5D7D6350947F8",  # Debian 12
    "4D64FEC119C2029067D6E791F8D2585B8783D481",
    "05AB90340C0C5E797F44A8C8254CF3B5AEC0A8F0",
    "04B54C3CDCA79751B16BC6B5225629DF75B188BD",  # Debian 13
    "41587F7DB8C774BCCF131416762F67A0B2C39DE4",
    "5E04A1E3223A19A20706E20F9904613D4CCE68C6",
)

UNKNOWN_KEY = (
    "Neither this host nor crossfleet knows the key that signs the suite. Check crossfleet_debian_mirror. "
    "If the suite is newer than crossfleet, install a current debian-archive-keyring package from Debian."
)


def is_missing_key(apt_output: str) -> bool:
    """Whether apt lacks a signing key. gpgv and sqv, which apt 3 uses, word that differently."""
    return re.search(r"NO_PUBKEY|Missing key", apt_output) is not None


def export_pinned(package: Path, keyring: Path) -> None:
    """Write a keyring with the pinned keys of a debian-archive-keyring package. Nothing else in it is trusted."""
    with tempfile.TemporaryDirectory() as home:
        unpacked = Path(home) / "package"
        capture(["dpkg-deb", "--extract", package, unpacked])
        gpg = ["gpg", "--homedir", home, "--batch", "--no-autostart"]
        capture([*gpg, "--import", unpacked / "usr/share/keyrings/debian-archive-keyring.gpg"])
        capture([*gpg, "--yes", "--output", str(keyring), "--export", *FINGERPRINTS])
    if not keyring.exists() or keyring.stat().st_size == 0:
        raise CrossfleetError(UNKNOWN_KEY)
    keyring.chmod(0o644)
