import subprocess
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.bootstrap.host_key import HostKey, known_hosts_files
from support.sandbox import make_key


def host_key(path):
    return HostKey("[pi]:2222", *make_key(path).split())


def test_fingerprint_is_that_of_ssh_keygen(tmp_path):
    key = host_key(tmp_path / "key")
    assert key.fingerprint == subprocess.check_output(["ssh-keygen", "-lf", tmp_path / "key"], text=True).split()[1]


def test_hashed_records_are_recognised(tmp_path):
    key, other = host_key(tmp_path / "key"), host_key(tmp_path / "other")
    files = [tmp_path / "absent", tmp_path / "new/known_hosts"]
    assert not key.is_known(files)
    key.record(files[1])
    subprocess.run(["ssh-keygen", "-Hf", files[1]], check=True, capture_output=True)
    assert key.is_known(files)
    with pytest.raises(CrossfleetError, match="has changed"):
        other.is_known(files)


def test_file_names_may_hold_spaces():
    settings = {"userknownhostsfile": "/my keys/hosts /second", "globalknownhostsfile": "/etc/hosts2"}
    assert known_hosts_files(settings) == [Path("/my keys/hosts"), Path("/second"), Path("/etc/hosts2")]


def test_discarding_host_keys_is_refused():
    with pytest.raises(CrossfleetError, match="Remove that option"):
        known_hosts_files({"userknownhostsfile": "/dev/null", "globalknownhostsfile": "/etc/hosts2"})
