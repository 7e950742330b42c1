"""An app's packages from a signed repository on loopback, and their lock file."""

import json
import subprocess
import tarfile

import pytest
from support.builds import warm_builder
from support.web import serving

CONTROL = "Package: libword-dev\nSource: word\nVersion: {}\nArchitecture: armhf\nMaintainer: t\nDescription: t\n"
INDEX = """
dpkg-deb --build --root-owner-group ../package .
apt-ftparchive packages . >Packages
apt-ftparchive release . >../Release
gpg --batch --yes --local-user owner --clearsign --output InRelease ../Release
"""


class Repository:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        (folder / "keys").mkdir(0o700)
        for name in ("owner", "stranger"):
            self.run(f"gpg --batch --passphrase '' --quick-generate-key {name} ed25519")
            self.run(f"gpg --armor --export --output ../{name}.asc {name}")

    def run(self, script):
        env = {"PATH": "/usr/bin", "GNUPGHOME": str(self.folder / "keys")}
        subprocess.run(["sh", "-ec", script], cwd=self.folder / "served", env=env, check=True, capture_output=True)

    def publish(self, version):
        files = {"DEBIAN/control": CONTROL.format(version), "usr/include/word.h": f'#define WORD "word {version}"\n'}
        for name, text in files.items():
            (self.folder / "package" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "package" / name).write_text(text)
        self.run(INDEX)


@pytest.fixture
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("apt")  # short, for gpg's socket
    with serving(folder / "served") as url:
        made = Repository(folder, url)
        yield made
        made.run("gpgconf --kill all")


def test_packages_are_locked_until_an_update_is_asked_for(repository, tmp_path_factory, tmp_path):
    def build(key="owner", **more):
        source = {"url": repository.url, "suite": "./", "key": repository.folder / f"{key}.asc"}
        app = {"path": project, "packages": "libword-dev", "repositories": [source]}
        return builder.build(crossfleet_stacks="mine", crossfleet_apps={"mine": app}, **more)

    def program():
        with tarfile.open(builder.dist / "mine-armhf.tar.gz") as tar:
            return tar.extractfile("mine-dist/libexec/mine").read()

    builder = warm_builder(tmp_path_factory).copy(tmp_path)
    project = tmp_path / "project"
    project.mkdir()
    (project / "Makefile").write_text("mine:\n")
    (project / "mine.c").write_text("#include <stdio.h>\n#include <word.h>\nint main() { puts(WORD); }\n")
    repository.publish("1.0")
    assert "Check its url, its suite and its key" in " ".join(build("stranger", fails=True).stdout.split())
    assert "libword" not in (tmp_path / "crossfleet.lock").read_text()

    build()
    locked = (tmp_path / "crossfleet.lock").read_bytes()
    repository.publish("1:2.0")
    for folder in ("cache/sources", "cache/store", "out"):  # as on a colleague's machine
        subprocess.run(["rm", "-rf", tmp_path / folder], check=True)
    build()
    assert (b"word 1.0" in program(), (tmp_path / "crossfleet.lock").read_bytes()) == (True, locked)

    build(crossfleet_update_packages=True)
    assert b"word 1:2.0" in program()
    components = json.loads((builder.dist / "mine-armhf.cdx.json").read_text())["components"]
    purls = [each.get("purl", "") for each in components]
    [purl] = [each for each in purls if "libword-dev" in each]
    assert purl.startswith("pkg:deb/debian/libword-dev@1:2.0?arch=armhf&distro=debian-1")
    assert purl.endswith("&upstream=word")
