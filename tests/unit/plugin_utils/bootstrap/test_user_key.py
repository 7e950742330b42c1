import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.bootstrap import user_key
from support.sandbox import make_key


@pytest.mark.parametrize("saved", ["{} me\n", "\ufeff{} me\r\n", "  {}\tme  \n\n"])
def test_key_reads_alike_however_it_was_saved(tmp_path, saved):
    key = make_key(tmp_path / "key")
    (tmp_path / "saved").write_bytes(saved.format(key).encode())
    assert user_key.read(tmp_path / "saved") == f"{key} me"


def test_private_key_is_refused_and_not_shown(tmp_path):
    make_key(tmp_path / "key")
    with pytest.raises(CrossfleetError, match="not one OpenSSH public key") as error:
        user_key.read(tmp_path / "key")
    assert "PRIVATE" not in str(error.value)


def test_two_keys_are_refused(tmp_path):
    (tmp_path / "both").write_text(f"{make_key(tmp_path / 'a')}\n{make_key(tmp_path / 'b')}\n")
    with pytest.raises(CrossfleetError, match="not one OpenSSH public key"):
        user_key.read(tmp_path / "both")


def test_ed25519_is_preferred_and_no_key_has_a_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(CrossfleetError, match="ssh-keygen -t ed25519"):
        user_key.find("", None)
    (tmp_path / ".ssh").mkdir()
    (tmp_path / ".ssh/id_rsa.pub").touch()
    (tmp_path / ".ssh/id_ed25519.pub").touch()
    assert user_key.find("", None) == tmp_path / ".ssh/id_ed25519.pub"
