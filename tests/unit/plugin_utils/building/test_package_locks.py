import dataclasses

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import debian_control
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian_libraries import (
    DebianLibraries,
    LockedPackage,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.package_locks import LockFile
from hypothesis import given, settings
from hypothesis import strategies as st

WANTED = DebianLibraries(["liba-dev"], "bookworm", "armhf")


def package(name, version, source="a"):
    return LockedPackage(name, version, "armhf", source, f"pool/{name}_{version}.deb", version * 64, version * 40)


@pytest.fixture
def path(tmp_path):
    lock_file = LockFile(tmp_path / "crossfleet.lock")
    lock_file.lock("mine", WANTED, [package("liba-dev", "1")], update=False)
    lock_file.write()
    return lock_file.path


def versions(lock_file, wanted):
    return {each.name: each.version for each in lock_file.find("mine", wanted).locked_packages}


def test_a_file_as_windows_saves_it_reads_the_same(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert versions(LockFile(path), WANTED) == {"liba-dev": "1"}


@pytest.mark.parametrize(("source", "kept"), [("b", "1"), ("a", "2")])
def test_a_new_package_moves_only_those_of_its_own_source(path, source, kept):
    more = dataclasses.replace(WANTED, debian_libraries=["liba-dev", "new"])
    lock_file = LockFile(path)
    assert lock_file.find("mine", more) is None
    lock_file.lock("mine", more, [package("liba-dev", "2"), package("new", "2", source)], update=False)
    assert versions(lock_file, more) == {"liba-dev": kept, "new": "2"}


@pytest.mark.parametrize(
    ("old", "new"), [('"apps"', '<<<<<<< HEAD\n"apps"'), ('"format": 1', '"format": 3'), ('"name": "', '"name": "../')]
)
def test_a_damaged_file_is_refused_with_the_remedy(path, old, new):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CrossfleetError, match=r"(?s)crossfleet.lock is damaged.*Restore it, or delete it"):
        LockFile(path)


NAMES = st.from_regex(r"[a-z0-9][a-z0-9+.-]{1,8}", fullmatch=True)
RELATIONS = st.tuples(NAMES, st.sampled_from(["", ":any", " (>= 1:2.0~b)", "(<< 3)"]))


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.lists(RELATIONS, max_size=5), st.sampled_from([", ", " | ", ",\n "]))
def test_every_name_of_a_relation_is_read(relations, separator):
    depends = separator.join(name + rest for name, rest in relations)
    [read] = debian_control.parse(f"Package: p\nVersion: 1\nArchitecture: all\nDepends: {depends}\nSource: s (2)\n")
    assert (read.depends, read.source) == ([name for name, _ in relations], "s")


def test_a_tool_that_the_builder_answers_for_still_brings_its_headers():
    depends = {"dh-thing": ["debhelper", "thing-dev"], "debhelper": ["dpkg-dev"], "dpkg-dev": [], "thing-dev": []}
    packages = [debian_control.Package(name, "1", "all", name, needs, []) for name, needs in depends.items()]
    assert [each.name for each in debian_control.for_building(packages, ["dh-thing"])] == ["thing-dev"]
