"""Debian 13's apt, and a repository whose key has signed itself with SHA-1, as Raspberry Pi's has."""

import subprocess

import pytest
from support.apps import PRINT, write
from support.web import serving

CONTROL = "Package: libword-dev\nVersion: 1\nArchitecture: armhf\nMaintainer: t\nDescription: t\n"
PUBLISH = """
trap 'gpgconf --kill all' EXIT
gpg --batch --passphrase '' --cert-digest-algo SHA1 --allow-weak-key-signatures --quick-generate-key owner rsa2048
gpg --armor --export --output ../owner.asc owner
dpkg-deb --build --root-owner-group ../package .
apt-ftparchive packages . >Packages
apt-ftparchive release . >../Release
gpg --batch --digest-algo "$0" --clearsign --output InRelease ../Release
"""


@pytest.mark.parametrize(("index_digest", "is_taken"), [("SHA256", True), ("SHA1", False)])
def test_the_key_is_taken_and_a_weak_signature_on_the_index_is_not(scenario, tmp_path_factory, index_digest, is_taken):
    folder = tmp_path_factory.mktemp("apt")  # short, for gpg's socket
    write(folder / "package", {"DEBIAN/control": CONTROL, "usr/include/word.h": '#define WORD "word"\n'})
    write(folder / "project", {"Makefile": "mine:\n", "mine.c": "#include <word.h>\n" + PRINT.format("WORD")})
    (folder / "keys").mkdir(0o700)
    with serving(folder / "served") as url:
        env = {"PATH": "/usr/bin", "GNUPGHOME": str(folder / "keys")}
        subprocess.run(["sh", "-ec", PUBLISH, index_digest], cwd=folder / "served", env=env, check=True)
        source = {"url": url, "suite": "./", "key": folder / "owner.asc"}
        app = {"path": folder / "project", "packages": "libword-dev", "repositories": [source], "imitate_board": False}
        places = {"crossfleet_output_dir": folder / "out", "crossfleet_lock_file": folder / "crossfleet.lock"}
        done = scenario.play("build", crossfleet_apps={"mine": app}, crossfleet_stacks="mine", **places)
    assert (done.returncode == 0, "cannot be used" in " ".join(done.stdout.split())) == (is_taken, not is_taken), (
        done.stdout
    )
