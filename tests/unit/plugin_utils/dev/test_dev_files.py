import io
import os
import random
import shutil
import subprocess
import tarfile

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils import trees
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.builds import Bundle
from ansible_collections.crossfleet.arm.plugins.plugin_utils.dev import release_files, saves
from support.apps import write

PLACEHOLDER = b"/usr/prefix____"


def state(folder):
    def of(path):
        if path.is_symlink():
            return os.readlink(path)
        return path.is_dir() or (path.read_bytes(), path.stat().st_mode & 0o100)

    return {name: of(path) for name, path in trees.listing(folder).items()}


def fill(folder, chance, depth=2):
    folder.mkdir()
    for path in (folder / name for name in ("a", "-b c", "d\n")):
        kind = chance.choice(["none", "file", "program", "link", *["folder"] * depth])
        if kind == "folder":
            fill(path, chance, depth - 1)
        elif kind == "link":
            path.symlink_to(chance.choice(["a", "..", "nowhere"]))
        elif kind != "none":
            path.write_text(chance.choice(["", "one", "two"]))
            path.chmod(0o755 if kind == "program" else 0o644)


@pytest.mark.parametrize("seed", range(5))
def test_after_any_change_the_board_has_just_the_builds_files(tmp_path, seed):
    chance, built, board = random.Random(seed), tmp_path / "built", tmp_path / "board"
    (board / "release").mkdir(parents=True)
    copy = release_files.BoardCopy({}, b"/home", PLACEHOLDER)
    for _ in range(12):
        shutil.rmtree(built, ignore_errors=True)
        fill(built, chance)
        update = copy.update(trees.listing(built), None, {})
        subprocess.run(["rm", "-rf", "--", *update.dropped], cwd=board / "release", check=True)
        subprocess.run(["tar", "-x"], input=update.archive, cwd=board, check=True)
        assert state(board / "release") == state(built)
        assert not any(copy.update(trees.listing(built), None, {}).archive)


def test_the_boards_path_takes_the_placeholders_place_but_not_in_the_users_own_files():
    files = dict.fromkeys(["libexec/app", "files/data"], PLACEHOLDER + b"/share")
    update = release_files.BoardCopy({}, b"/home/pi", PLACEHOLDER).update(files, None, {"environment": b"A=secret"})
    with tarfile.open(fileobj=io.BytesIO(update.archive)) as tar:
        assert {each.name: (tar.extractfile(each).read(), each.mode) for each in tar} == {
            "session/settings/environment": (b"A=secret", 0o600),
            "release/libexec/app": (b"/home/pi////////share", 0o644),
            "release/files/data": (PLACEHOLDER + b"/share", 0o644),
        }


def test_a_source_has_copies_only_if_they_can_be_no_other_files(tmp_path):
    sources = {"main.py": "main", "a/__init__.py": "", "a/twin.py": "same", "b/twin.py": "same", "made.sh": "before"}
    sources["example.conf"] = "setting"
    write(tmp_path / "source", sources)
    shipped = sources | {"made.sh": "after", "renamed.conf": "setting"}
    write(tmp_path / "built", {f"app/{name}": text for name, text in shipped.items()})
    found = release_files.unchanged_copies({name: tmp_path / "source" / name for name in sources}, tmp_path / "built")
    assert found == {"main.py": ["app/main.py"]}


def test_only_new_contents_are_an_edit_and_a_file_that_comes_or_goes_is_more(tmp_path):
    app, outside = tmp_path / "app", tmp_path / "model.bin"
    write(tmp_path, {"app/main.c": "1", "app/other.c": "1", "model.bin": "1"})
    sources = saves.Sources(Bundle(source=app, files=(outside,)), [app])

    write(app, {"main.c": "1", "other.c": "2", ".main.c.swp": "", "build/CMakeCache.txt": ""})
    written = {app / name for name in ("main.c", "other.c", "4913", "build")}
    assert sources.edited(written) == {"source/other.c": app / "other.c"}
    write(tmp_path, {"new": "2"})
    (tmp_path / "new").replace(outside)
    assert (sources.edited(set()), sources.edited(set())) == ({"files/model.bin": outside}, {})

    (app / "other.c").chmod(0o755)
    assert sources.edited({app / "other.c"}) is None
    write(app, {"new.c": ""})
    assert sources.edited({app / "new.c"}) is None
    write(app, {"new.c": None, "main.c": None})
    assert sources.edited({app / "main.c"}) is None
