import os
import shutil
import subprocess
import time

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import archives, trees
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import downloads, housekeeping
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.shared_store import KEY_VARIABLES, SharedStore
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.store import RECORD, Store, seal
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.signatures import read_keys
from support import plans
from support.ports import free_port
from support.web import answering, serving


def add(store, entry, content=b"library", idle_days=0):
    with store.scratch() as scratch:
        (scratch / "new/files").mkdir(parents=True)
        (scratch / "new/files/lib").write_bytes(content)
        seal(scratch / "new", entry, {})
        store.publish(scratch / "new", entry)
    os.utime(store.path(entry) / RECORD, (time.time() - idle_days * 86400,) * 2)
    return store


def test_the_first_of_two_publishers_stands(tmp_path):
    store = add(add(Store(tmp_path), "a-1", b"first"), "a-1", b"second")
    assert (store.use("a-1") / "files/lib").read_bytes() == b"first"


def test_a_damaged_local_entry_is_thrown_away(tmp_path):
    store, warnings = add(Store(tmp_path), "a-1"), []
    assert downloads.has_intact_entry(store, "a-1", warnings.append)
    (store.path("a-1") / "files/lib").write_bytes(b"changed")
    assert not downloads.has_intact_entry(store, "a-1", warnings.append)
    assert not store.has("a-1")
    assert len(warnings) == 1


@pytest.fixture(params=["folder", "http"])
def location(request, tmp_path):
    with serving(tmp_path / "shared") as url:
        yield url if request.param == "http" else str(tmp_path / "shared")


def test_an_entry_travels_between_builders(tmp_path, location):
    warnings, other = [], Store(tmp_path / "two")
    assert not SharedStore(location, other, warnings.append).pull("a-1")
    assert SharedStore(location, add(Store(tmp_path / "one"), "a-1"), warnings.append).push("a-1")
    assert SharedStore(location, other, warnings.append).pull("a-1")
    assert (other.use("a-1") / "files/lib").read_bytes() == b"library"
    assert warnings == []


@pytest.mark.parametrize("damage", ["truncated", "page", "altered", "another entry"])
def test_a_bad_shared_entry_gets_a_warning_and_is_not_used(tmp_path, location, damage):
    warnings, store = [], add(add(Store(tmp_path / "one"), "a-1"), "b-1")
    for entry in ("a-1", "b-1"):
        SharedStore(location, store, warnings.append).push(entry)
    file = tmp_path / "shared/a-1.tar.gz"
    if damage == "altered":
        (store.path("a-1") / "files/lib").write_bytes(b"changed")
        archives.pack(trees.listing(store.path("a-1")), file)
    elif damage == "another entry":
        shutil.copy(tmp_path / "shared/b-1.tar.gz", file)
    else:
        file.write_bytes(file.read_bytes()[:-20] if damage == "truncated" else b"<html>")
    other = Store(tmp_path / "two")
    assert not SharedStore(location, other, warnings.append).pull("a-1")
    assert not other.has("a-1")
    assert ["a-1.tar.gz is not used" in warning for warning in warnings] == [True]


def test_an_unreachable_store_is_told_once_and_without_its_password(tmp_path):
    warnings = []
    shared = SharedStore(f"http://me:secret@127.0.0.1:{free_port()}", Store(tmp_path), warnings.append)
    assert [shared.pull("a-1"), shared.pull("b-1")] == [False, False]
    assert ["cannot be read" in warning and "secret" not in warning for warning in warnings] == [True]


def test_a_store_that_stays_busy_is_given_up_after_one_entry(tmp_path):
    warnings = []
    with answering((503, {"Retry-After": "0"})) as (url, seen):
        shared = SharedStore(url, Store(tmp_path), warnings.append)
        assert [shared.pull("a-1"), shared.pull("b-1")] == [False, False]
    assert (len(seen), len(warnings)) == (4, 1)


def new_key(path, passphrase=""):
    """Write the private key, and return the public one."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", path], check=True)
    return path.with_suffix(".pub").read_text()


@pytest.fixture
def keys(tmp_path):
    return read_keys(KEY_VARIABLES, [new_key(tmp_path / "key")], str(tmp_path / "key"))


def test_a_signed_entry_is_taken_with_any_of_the_keys_or_with_none(tmp_path, location, keys):
    assert SharedStore(location, add(Store(tmp_path / "one"), "a-1"), pytest.fail, keys).push("a-1")
    for name, public in {"two": new_key(tmp_path / "old") + keys.public[0], "three": ""}.items():
        assert SharedStore(location, Store(tmp_path / name), pytest.fail, read_keys(KEY_VARIABLES, [public], "")).pull(
            "a-1"
        )
        assert (Store(tmp_path / name).use("a-1") / "files/lib").read_bytes() == b"library"


@pytest.mark.parametrize("fault", ["unsigned", "other key", "other content", "other name", "empty signature"])
def test_an_entry_without_its_signature_is_not_even_unpacked(tmp_path, location, keys, fault, monkeypatch):
    store, folder = add(add(Store(tmp_path / "one"), "a-1"), "b-1"), tmp_path / "shared"
    for entry in ("a-1", "b-1"):
        assert SharedStore(location, store, pytest.fail, keys).push(entry)
    if fault == "unsigned":
        (folder / "a-1.tar.gz.sig").unlink()
    elif fault == "other key":
        other_keys = read_keys(KEY_VARIABLES, [new_key(tmp_path / "other")], str(tmp_path / "other"))
        SharedStore(location, store, pytest.fail, other_keys).push("a-1")
    elif fault == "other content":
        SharedStore(location, add(Store(tmp_path / "three"), "a-1", b"changed"), pytest.fail).push("a-1")
    elif fault == "other name":
        for ending in (".tar.gz", ".tar.gz.sig"):
            shutil.copy(folder / f"b-1{ending}", folder / f"a-1{ending}")
    else:
        (folder / "a-1.tar.gz.sig").write_text("")
    monkeypatch.setattr(archives, "unpack", lambda *_: pytest.fail("it was unpacked"))
    warnings, reader = [], Store(tmp_path / "two")
    assert not SharedStore(location, reader, warnings.append, read_keys(KEY_VARIABLES, [keys.public[0]], "")).pull(
        "a-1"
    )
    assert not reader.has("a-1")
    assert ["signature" in warning.partition("instead:")[2] for warning in warnings] == [True]


def test_a_signing_builder_completes_an_unsigned_store(tmp_path, location, keys):
    store = add(Store(tmp_path / "one"), "a-1")
    plain, signing = SharedStore(location, store, pytest.fail), SharedStore(location, store, pytest.fail, keys)
    plain.push("a-1")
    assert (plain.lacks("a-1"), signing.lacks("a-1"), signing.offers("a-1")) == (False, True, False)
    signing.push("a-1")
    assert (signing.lacks("a-1"), signing.offers("a-1")) == (False, True)


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "cannot be signed"), ("locked", "no passphrase"), ("other", "lacks the public")]
)
def test_an_entry_that_cannot_be_signed_is_not_shared(tmp_path, location, keys, name, message):
    new_key(tmp_path / "locked", "a passphrase")
    new_key(tmp_path / "other")
    warnings, wrong = [], read_keys(KEY_VARIABLES, [keys.public[0]], str(tmp_path / name))
    assert not SharedStore(location, add(Store(tmp_path / "one"), "a-1"), warnings.append, wrong).push("a-1")
    assert [message in warning for warning in warnings] == [True]
    assert list((tmp_path / "shared").iterdir()) == []


def test_keys_that_cannot_work_are_refused(tmp_path, keys):
    for public in (f"{keys.signing}.pub", keys.signing.read_text(), "ssh-ed25519 AAAA"):
        with pytest.raises(CrossfleetError, match=r"Key 1 .* is no public key"):
            read_keys(KEY_VARIABLES, [public], "")
    with pytest.raises(CrossfleetError, match="public_keys is not"):
        read_keys(KEY_VARIABLES, [""], str(keys.signing))


@pytest.mark.parametrize(
    ("days", "size", "kept"),
    [("", "", "new mid old"), ("10", "", "new mid"), ("", "1.5 mb", "new"), ("0.5", "1G", "new"), ("", "0", "")],
)
def test_pruning_removes_what_was_used_longest_ago(tmp_path, days, size, kept):
    for entry, idle in (("mid", 5), ("old", 50), ("new", 0)):
        add(Store(tmp_path), entry, bytes(1 << 20), idle)
    limits = plans.variables(store_max_days=days, store_max_size=size)
    doomed = housekeeping.past_limits(housekeeping.entries(tmp_path), limits.store_max_days, limits.store_max_size)
    housekeeping.prune(tmp_path, doomed)
    assert [usage.entry for usage in housekeeping.entries(tmp_path)] == kept.split()


@pytest.mark.parametrize(("days", "size"), [("a week", ""), ("-1", ""), ("nan", ""), ("", "big")])
def test_a_limit_that_cannot_be_read_removes_nothing(days, size):
    with pytest.raises(CrossfleetError, match=f"crossfleet_store_max_{'days' if days else 'size'}: "):
        plans.variables(store_max_days=days, store_max_size=size)


def test_nothing_is_pruned_under_a_build(tmp_path):
    store = add(Store(tmp_path), "a-1")
    with store.in_use(), pytest.raises(CrossfleetError, match="A build is using the store"):
        housekeeping.prune(tmp_path, ["a-1"])
    assert store.has("a-1")


@pytest.mark.parametrize("url", ["http://me:secret@store.example/a", "HTTP://192.0.2.7", "http://127.0.0.1.example"])
def test_plain_http_beyond_loopback_needs_keys(tmp_path, url):
    with pytest.raises(CrossfleetError, match=r"plain HTTP.*crossfleet_shared_store_public_keys") as refusal:
        SharedStore(url, Store(tmp_path), print)
    assert "secret" not in str(refusal.value)


def test_an_unsigned_entry_is_not_followed_to_plain_http(tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")  # so that no request could leave this machine
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    warnings = []
    with answering((200, {}), (302, {"Location": "http://store.example/a-1.tar.gz"})) as (url, _):
        assert not SharedStore(url, Store(tmp_path), warnings.append).pull("a-1")
    assert "it would come from http://store.example/a-1.tar.gz, over plain HTTP" in warnings[0]
