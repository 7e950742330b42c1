import hashlib
import os

import pytest
from ansible import constants
from ansible_collections.crossfleet.arm.plugins.plugin_utils.run import digests

OLD, NEW = (letter * digests.SMALLEST_BYTES for letter in (b"a", b"b"))


@pytest.fixture
def reads(tmp_path, monkeypatch):
    found, real = [], digests.file_sha256
    monkeypatch.setattr(constants, "ANSIBLE_HOME", str(tmp_path))
    monkeypatch.setattr(digests, "file_sha256", lambda path: found.append(path) or real(path))
    (tmp_path / "file").write_bytes(OLD)
    return found


def test_a_file_is_read_again_only_after_a_change_even_one_that_hides_its_time(tmp_path, reads, monkeypatch):
    monkeypatch.setattr(digests, "TICK_SECONDS", -1)
    path = tmp_path / "file"
    assert (digests.sha256(path), digests.sha256(path), len(reads)) == (*[hashlib.sha256(OLD).hexdigest()] * 2, 1)
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(NEW)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert digests.sha256(path) == hashlib.sha256(NEW).hexdigest()


def test_a_file_that_has_just_been_written_is_not_remembered(tmp_path, reads, monkeypatch):
    monkeypatch.setattr(digests, "TICK_SECONDS", 3600)
    digests.sha256(tmp_path / "file")
    digests.sha256(tmp_path / "file")
    assert len(reads) == 2
