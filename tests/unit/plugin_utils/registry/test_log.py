"""The log: every reader comes to the same values, and only what a known key has written counts."""

import gzip
import hashlib
import json
import random
import shutil
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.remotes import FolderRemote
from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.record import Topic
from ansible_collections.crossfleet.arm.plugins.plugin_utils.registry import seals
from ansible_collections.crossfleet.arm.plugins.plugin_utils.registry.storage import RegistryError
from support.sandbox import make_key
from support.team import Controller, snapshot

NOTES = Topic("notes", str)


@pytest.fixture
def person(tmp_path):
    return lambda name, *keys: Controller(tmp_path / name, tmp_path / "registry", *keys)


def write(controller, **notes):
    log = controller.registry().log
    for key, value in notes.items():
        log.put(NOTES, key, value)
    log.commit()


def read(controller):
    return controller.registry().log.items(NOTES)


def plant(tmp_path, content, name=None):
    path = tmp_path / "registry/log" / (name or hashlib.sha256(content).hexdigest())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("seed", range(20))
def test_writers_that_do_not_see_each_other_lose_nothing_through_compactions(person, seed):
    dice, expected = random.Random(seed), {}
    writers = [person(name).registry() for name in "abc"]
    for stamp in dice.sample(range(1, 1000), 40):
        writer = dice.choice(writers)
        key, value = dice.choice("uvwxyz"), dice.choice([None, str(stamp)])
        writer.log.put(NOTES, key, value, stamp)
        expected[key] = max(expected.get(key, (0, None)), (stamp, value))
        writer.log.commit()
        if dice.random() < 0.3:
            writer.log.refresh()
        if dice.random() < 0.3:
            needless = writer.log.compact()
            for name in dice.sample(needless, dice.randint(0, len(needless))):  # it may be killed at any point
                writer.storage.delete(name)
    values = {key: value for key, (_, value) in expected.items() if value}
    assert [read(person(name)) for name in ("a", "b", "new")] == [values] * 3


def test_a_value_beats_the_one_that_its_writer_knew_whatever_the_clocks_say(person):
    ahead = person("ann").registry().log
    ahead.put(NOTES, "key", "from the future", 10**15)
    ahead.commit()
    write(person("bob"), key="later")
    assert read(person("ann")) == {"key": "later"}


def test_what_is_forgotten_stays_away_though_the_old_entries_cannot_be_deleted(person):
    write(person("ann"), old="1", new="2")
    log = person("ann").registry().log
    log.forget(NOTES, ["old"])
    log.compact()
    assert read(person("bob")) == {"new": "2"}


def test_an_upload_that_is_still_going_on_is_not_compacted_away(person, tmp_path):
    write(person("ann"), slow="1")
    [(path, whole)] = snapshot(tmp_path / "registry").items()
    path.write_bytes(whole[:10])
    bob = person("bob")
    assert bob.registry().log.compact() == []
    assert "does not match its name" in bob.warnings[0]
    path.write_bytes(whole)
    assert read(person("new")) == {"slow": "1"}


def test_a_listing_that_a_compaction_has_spoilt_is_not_taken_for_the_log(person, monkeypatch):
    write(person("ann"), key="1")
    listings, real = [set()], FolderRemote.hashes_in
    monkeypatch.setattr(FolderRemote, "hashes_in", lambda *args: listings.pop() if listings else real(*args))
    assert read(person("bob")) == {"key": "1"}


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ([], "is damaged"),
        ({"values": {}}, "is damaged"),
        ({"format": 1, "values": {"notes": {"key": "no stamp"}}}, "is damaged"),
        ({"format": 2}, "Upgrade crossfleet"),
    ],
)
def test_an_entry_of_another_form_is_refused(person, tmp_path, entry, said):
    plant(tmp_path, gzip.compress(json.dumps(entry).encode()))
    with pytest.raises(RegistryError, match=said):
        read(person("ann"))


def test_with_keys_nobody_else_reads_or_writes(person, tmp_path):
    ann, other = tmp_path / "ann.key", tmp_path / "other.key"
    public = [make_key(ann), make_key(other)]
    write(person("ann", ann), key="1")
    [document] = snapshot(tmp_path / "registry").values()
    for controller, said in [
        (person("keyless"), "crossfleet_registry_key is not set"),
        (person("stranger", other), "is not signed by a known key"),
        (person("newcomer", other, public), "is not encrypted for"),
    ]:
        with pytest.raises(RegistryError, match=said):
            read(controller)
    for forged in (gzip.compress(b'{"format": 1, "values": {}}'), document[:-1] + bytes([document[-1] ^ 1])):
        path = plant(tmp_path, forged)
        with pytest.raises(RegistryError, match="is not signed by a known key"):
            read(person("ann", ann))
        path.unlink()


def test_a_key_is_added_and_the_old_one_removed_as_the_manual_says(person, tmp_path):
    old, new = tmp_path / "old.key", tmp_path / "new.key"
    both = [make_key(old), make_key(new)]
    person("ann", old).build(1)
    person("ann", old, both).sync()
    assert person("bob", new, both).sync().versions == ["v1"]
    person("bob", new, both).prune()
    assert person("job", new, both[1:]).sync().versions == ["v1"]


def test_a_registry_comes_to_have_keys_as_the_manual_says(person, tmp_path):
    person("ann").build(1)
    bob = person("bob").sync()  # who has never fetched the archive
    shutil.rmtree(tmp_path / "registry/log")
    shutil.rmtree(bob.output.path / ".registry")
    make_key(tmp_path / "key")
    person("bob", tmp_path / "key").sync()
    assert person("job", tmp_path / "key").sync().versions == ["v1"]


def test_keys_that_cannot_serve_are_refused_with_a_remedy(tmp_path):
    own, other = make_key(tmp_path / "own"), make_key(tmp_path / "other")
    subprocess.run(["ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", tmp_path / "ecdsa"], check=True)
    for public, signing, said in [
        ([own], "", "must be too"),
        ([other], tmp_path / "own", "lacks the public half"),
        ([], tmp_path / "own.pub", "path of a private SSH key"),
        ([], tmp_path / "ecdsa", "must be Ed25519 or RSA"),
    ]:
        with pytest.raises(CrossfleetError, match=said):
            seals.registry_keys(public, str(signing))


def test_a_signature_counts_only_for_its_own_use(tmp_path):
    make_key(tmp_path / "key")
    keys = seals.registry_keys([], str(tmp_path / "key"))
    [document] = seals.sign(keys, "one", [b"body"])
    assert seals.signed_body(document, "one", keys.public) == b"body"
    with pytest.raises(seals.BrokenSeal):
        seals.signed_body(document, "another", keys.public)


@pytest.mark.parametrize(
    "content", [gzip.compress(bytes(2000), mtime=0), gzip.compress(b"text", mtime=0)[:-4], b"no gzip"]
)
def test_what_is_too_large_cut_or_not_gzip_is_not_unzipped(content):
    with pytest.raises(seals.BrokenSeal):
        seals.gunzip(content, 1000)
