import hashlib
import os

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import apt, debian_mirrors
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from support.web import answering, serving


@pytest.fixture
def host(tmp_path, monkeypatch):
    """Makes a host whose apt has no sources, and whose debootstrap names these two URLs."""

    def make(mirror, archive):
        (tmp_path / "apt.conf").write_text('Dir::Etc::sourcelist "/dev/null"; Dir::Etc::sourceparts "/dev/null";')
        monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
        (tmp_path / "debootstrap").write_text(f'#!/bin/sh\nDEF_MIRROR="{mirror}"\n')
        (tmp_path / "etch").write_text(f"default_mirror {archive}\n")
        (tmp_path / "bullseye").touch()
        monkeypatch.setattr(debian_mirrors, "DEBOOTSTRAP", tmp_path / "debootstrap")
        monkeypatch.setattr(debian_mirrors, "SUITE_SCRIPTS", tmp_path)

    return make


def publish(folder, architecture):
    index = f"main/binary-{architecture}/Packages"
    text = f"Package: dash\nVersion: 1\nArchitecture: {architecture}\n"
    (folder / "dists/bullseye" / index).parent.mkdir(parents=True)
    (folder / "dists/bullseye" / index).write_text(text)
    listed = f"{hashlib.sha256(text.encode()).hexdigest()} {len(text)} {index}"
    release = f"Codename: bullseye\nArchitectures: {architecture}\nComponents: main\nSHA256:\n {listed}\n"
    (folder / "dists/bullseye/Release").write_text(release)


def test_a_host_with_no_debian_in_apt_takes_debootstraps_mirror(host):
    host("http://127.0.0.1:9/debian/", "")
    assert apt.debian_mirror() == "http://127.0.0.1:9/debian"


def test_the_installed_debootstrap_names_a_mirror_and_an_archive(tmp_path, monkeypatch, with_fallbacks):
    (tmp_path / "apt-get").write_text("#!/bin/sh\n")
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert len(set(debian_mirrors.candidates(apt.debian_mirror(), "bullseye"))) == 2


def test_a_host_that_knows_no_mirror_is_told_the_remedy(host):
    host("", "")
    with pytest.raises(CrossfleetError, match="set crossfleet_debian_mirror"):
        apt.debian_mirror()


def test_a_cloud_images_list_of_mirrors_serves(tmp_path):
    publish(tmp_path / "site", "armhf")
    with serving(tmp_path / "site") as url:
        (tmp_path / "mirrors.list").write_text(f"{url}\n")
        mirror = apt.debian_mirror(f"mirror+file:{tmp_path}/mirrors.list/")
        assert apt.locate(tmp_path / "state", mirror, "bullseye", "armhf") == f"mirror+file://{tmp_path}/mirrors.list"


@pytest.mark.parametrize("left_on_the_mirror", [None, "amd64"])
def test_a_suite_that_has_moved_is_found_in_the_archive(tmp_path, host, with_fallbacks, left_on_the_mirror):
    publish(tmp_path / "archive", "armhf")
    if left_on_the_mirror:
        publish(tmp_path / "mirror", left_on_the_mirror)
    with serving(tmp_path / "mirror") as mirror, serving(tmp_path / "archive") as archive:
        host(mirror, archive)
        assert apt.locate(tmp_path / "state", apt.debian_mirror(), "bullseye", "armhf") == archive


@pytest.mark.parametrize("cause", ["the mirror has it", "the mirror is down", "the user named one", "mirror only"])
def test_the_archive_is_otherwise_left_alone(tmp_path, host, monkeypatch, cause):
    monkeypatch.setenv("CROSSFLEET_MIRROR_ONLY", "1" if cause == "mirror only" else "")
    publish(tmp_path / "site/full", "armhf")
    with (
        serving(tmp_path / "site") as site,
        answering((403, {})) as (down, _),
        answering((404, {})) as (archive, asked),
    ):
        host({"the mirror has it": f"{site}/full", "the mirror is down": down}.get(cause, site), archive)
        mirror = apt.debian_mirror(f"{site}/mine" if cause == "the user named one" else "")
        if cause == "the mirror has it":
            assert apt.locate(tmp_path / "state", mirror, "bullseye", "armhf") == mirror
        else:
            with pytest.raises(CrossfleetError):
                apt.locate(tmp_path / "state", mirror, "bullseye", "armhf")
    assert asked == []


@pytest.mark.parametrize("lacks_memfd", [False, True])
def test_a_password_in_a_mirrors_url_is_not_left_on_disk(tmp_path, monkeypatch, lacks_memfd):
    if lacks_memfd:
        monkeypatch.delattr(os, "memfd_create", raising=False)
    publish(tmp_path / "site", "armhf")
    with serving(tmp_path / "site") as url:
        apt.locate(tmp_path / "apt", url.replace("//", "//me:s3cret@"), "bullseye", "armhf")
    assert [path for path in (tmp_path / "apt").rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()] == []
