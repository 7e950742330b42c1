import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from support import plans

SOURCE = {"version": "1.0", "origins": [{"url": "u", "sha256": "ab" * 32}]}
LIBRARIES = {
    "zip": {"source": SOURCE, "steps": [{"run": "make install"}]},
    "tool": {"source": SOURCE, "host": True},
    "png": {"source": SOURCE, "needs": "Zip, tool"},
}


def planned(folder, recipes=LIBRARIES, **app):
    (folder / "CMakeLists.txt").touch()
    apps = {"mine": {"path": ".", "libraries": "png", **app}}
    return plans.by_name(plans.planned("mine", libraries=recipes, apps=apps))


def test_an_app_sees_its_libraries_and_theirs_but_searches_no_tool(tmp_path):
    found = planned(tmp_path)
    assert list(found)[-2:] == ["png", "mine_app"]
    assert found["mine_app"].library.searched == ["png", "zip"]
    assert set(found["png"].library.needs) == {"zip", "tool"}
    assert [name for name, each in found.items() if not each.is_own] == ["runtime"]


def test_a_changed_command_rebuilds_that_library_and_its_dependants(tmp_path):
    before = planned(tmp_path)
    after = planned(tmp_path, LIBRARIES | {"zip": {"source": SOURCE, "steps": {"run": "make V=1 install"}}})
    assert {name for name in after if after[name].entry != before[name].entry} == {"zip", "png", "mine_app"}


def test_an_app_may_name_one_of_ours(tmp_path):
    assert planned(tmp_path, libraries="boost")["mine_app"].library.searched == ["boost"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"boost": {"source": SOURCE}}, "crossfleet_libraries.boost: crossfleet uses that name"),
        ({"mine_app": {"source": SOURCE}}, "crossfleet uses that name"),
        ({"zip": {}}, "crossfleet_libraries.zip: it has no source"),
        (
            {"zip": {"source": SOURCE, "needs": "pgn"}},
            "zip.needs: Unknown library 'pgn'. The nearest known one is 'png'",
        ),
        ({"zip": {"source": SOURCE, "needs": "png"}}, "(zip|png) needs (zip|png) needs"),
        ({"zip": {"source": "nothing"}}, "zip.source: Unknown library"),
        ({"zip": {"source": SOURCE, "steps": [{"gradle": "all"}]}}, r"zip.steps\[0\]: Unknown key 'gradle'"),
        ({"zip": {"source": SOURCE, "steps": ["make"], "host": True}}, "a tool for the builder cannot have a step of"),
        ({"zip": {"source": SOURCE, "steps": [{"script": "go.sh"}]}}, "go.sh is not in its files"),
        ({"zip": {"source": SOURCE, "steps": [{"cmake": {"options": {"A": "$NOPE"}}}]}}, "NOPE names no variable"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_place(tmp_path, changes, message):
    with pytest.raises(CrossfleetError, match=message):
        planned(tmp_path, LIBRARIES | changes)


def test_bazel_cannot_have_them(tmp_path):
    (tmp_path / "WORKSPACE").touch()
    with pytest.raises(CrossfleetError, match="libraries are not for Bazel projects"):
        planned(tmp_path, build="bazel")
