"""Packages come with Debian's fixes, and a run and the playbook audit say when one has come since."""

import dataclasses
import json
import re

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import apt, debian_roots, security_updates
from ansible_collections.crossfleet.arm.plugins.module_utils.security_updates import DebianPackage
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import OutputFolder
from fleet_support import make_distribution
from support import playbooks
from support.apps import PRINT
from support.builds import warm_builder
from support.sandbox import sandboxes

OLD_SSL = DebianPackage("libssl3", "3.0.9-1", "bookworm", "armhf")


def listed(app):
    components = json.loads((app.output / "dist/mine-armhf.cdx.json").read_text())["components"]
    return {each["name"]: each["version"] for each in components if each["type"] == "library"}


def test_a_release_has_the_fixed_packages_and_lists_only_what_it_ships(app):
    rules = "mine: mine.c ; $(CC) -o $@ $< -lexpat -l:libz.a\n"
    main = "#include <expat.h>\n#include <zlib.h>\n" + PRINT.format("*zlibVersion() ? XML_ExpatVersion() : 0")
    built = app.build({"Makefile": rules, "mine.c": main}, packages="libexpat1-dev zlib1g-dev libssl-dev")
    assert built.prints().startswith("expat_")
    versions = listed(app)
    assert set(versions) == {"libexpat1", "zlib1g-dev", "libc6", "libstdc++6", "libgcc-s1", "libatomic1"}

    manifest = json.loads((app.output / "dist/mine-armhf.json").read_text())
    carried = [DebianPackage(**each) for each in manifest["packages"]]
    assert {each.name: each.version for each in carried} == versions
    updates = security_updates.find(app.cache / "apt", "", [*carried, OLD_SSL], 0)
    assert ([each.package for each in updates.found], updates.unknown) == ([OLD_SSL], [])
    assert f"(Debian GLIBC {versions['libc6']})".encode() in (built.folder / "runtime/libc.so.6").read_bytes()


def test_a_run_says_when_its_lock_file_holds_a_package_with_an_update(tmp_path, tmp_path_factory):
    builder = warm_builder(tmp_path_factory).copy(tmp_path)
    assert "security updates" not in builder.build().stdout
    lock_file = tmp_path / "crossfleet.lock"
    fixed = lock_file.read_text()
    lock_file.write_text(re.sub(r'("name": "libc6",\s+"version": "[\d.]+)-[^"]+', r"\1-1", fixed))
    assert "security updates for packages in" in " ".join(builder.build().stdout.split())
    assert "security updates" not in builder.build(crossfleet_update_packages=True).stdout
    assert lock_file.read_text() == fixed


def test_audit_lists_the_releases_that_lack_an_update_and_changes_nothing(tmp_path, tmp_path_factory):
    def deploy(board, stack, packages):
        manifest = make_distribution(tmp_path / "out", stack, {"packages": repr(packages)})
        dataclasses.replace(manifest, packages=packages).write(OutputFolder(tmp_path / "out").manifest(stack, "armhf"))
        done = playbooks.run("deploy", inventory, "--limit", board, cwd=tmp_path, crossfleet_stacks=stack)
        assert done.returncode == 0, done.stdout
        return manifest.release

    def audit(*arguments):
        (tmp_path / "elsewhere").mkdir(exist_ok=True)
        done = playbooks.run("audit", inventory, *arguments, cwd=tmp_path / "elsewhere")
        return done.returncode, done.stdout

    def written():
        return {path: path.lstat().st_ctime_ns for board in fleet for path in board.home.rglob("*")}

    with sandboxes(tmp_path / "fleet", 3) as fleet:
        inventory = fleet.inventory(
            crossfleet_stacks="hello", crossfleet_cache_dir=tmp_path_factory.getbasetemp() / "apps"
        )
        deploy("board0", "hello", [dataclasses.replace(OLD_SSL, version="1:99")])
        old = deploy("board1,board2", "tflite", [OLD_SSL])  # which the inventory no longer has
        earlier = deploy("board2", "hello", None)
        before = written()

        status, said = audit("--limit=board0")
        assert (status, "No security update is due, in 1 live release." in said) == (0, True), said
        status, said = audit()
        assert status == 2
        assert f"tflite ({old}) on board1, board2\n  libssl3 3.0.9-1 is fixed in 3." in said
        assert f"hello ({earlier}) on board2\n  An earlier crossfleet built it" in said
        assert f"crossfleet.arm.site -e crossfleet_update_packages=true -i {inventory}" in said
        assert (written(), list((tmp_path / "elsewhere").iterdir())) == (before, [])

        fleet[0].stop()
        status, said = audit("--limit=board0")
        assert (status, "board0 is not audited" in said) == (2, True)


@pytest.mark.long
def test_a_sysroot_has_the_fixes_too(tmp_path):
    debian_roots.extract(tmp_path / "root", "bookworm", "armhf", ["libc6"], apt.debian_mirror(), tmp_path / "log", True)
    libc = next((tmp_path / "root").glob("**/libc.so.6")).read_bytes()
    package = DebianPackage("libc6", re.search(rb"Debian GLIBC ([^)]+)", libc)[1].decode(), "bookworm", "armhf")
    assert security_updates.find(tmp_path / "apt", "", [package], 0) == security_updates.Updates()
