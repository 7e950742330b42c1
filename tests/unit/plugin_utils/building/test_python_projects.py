"""What is read from a Python project's files, on the controller."""

import contextlib

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import python_locks, python_projects
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.apps import App
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.base import parse
from hypothesis import given, settings
from hypothesis import strategies as st

PROJECT = '[project]\nname = "mine"\nversion = "1"\ndependencies = ["flask"]\n'


@pytest.fixture
def read(tmp_path):
    def run(files, **keys):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        app = parse(App, {"path": str(tmp_path), **keys}, "app")
        return python_projects.read(app, {name: tmp_path / name for name in files})

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_counts_as_a_clean_one(read, encoding):
    text = "-i https://example.org/simple\n-r more/base.txt\n"
    clean = read({"requirements.txt": text, "more/base.txt": "numpy"})
    assert read({"requirements.txt": text.replace("\n", "\r\n").encode(encoding), "more/base.txt": "numpy"}) == clean
    assert read({"requirements.txt": text, "more/base.txt": "scipy"}).digest != clean.digest


def test_neither_a_password_nor_the_projects_version_moves_the_lock(read):
    first = read({"pyproject.toml": PROJECT}, python_indexes="https://ci:one@example.org")
    second = read({"pyproject.toml": PROJECT.replace('"1"', '"2"')}, python_indexes="https://ci:two@example.org")
    assert first.digest == second.digest != read({"pyproject.toml": PROJECT}).digest


def test_tests_get_pytests_plugins_and_never_a_stranger_of_the_projects_name(read):
    groups = '[dependency-groups]\ndev = ["ruff", "pytest-mock"]\ntest = ["hypothesis", "Mine[gui]"]\n'
    assert read({"pyproject.toml": PROJECT + groups}, checks="pytest").wish.for_tests == [
        "pytest",
        "pytest-mock",
        "hypothesis",
    ]


@pytest.mark.parametrize(
    ("files", "keys", "cause"),
    [
        ({"requirements.txt": "-r ../base.txt"}, {}, "name the file ../base.txt"),
        ({"requirements.txt": "-i https://ci:${NO_SUCH_TOKEN}@example.org"}, {}, "NO_SUCH_TOKEN"),
        ({"requirements.txt": "--extra-index-url http://ci:secret@example.org"}, {}, "http://example.org has plain"),
        ({}, {"python_indexes": "http://ci:secret@example.org"}, "plain HTTP"),
        ({"pyproject.toml": "[project"}, {}, "no valid TOML"),
        ({"pyproject.toml": PROJECT + '[tool.uv.sources]\nflask = {path = "x"}'}, {}, "uv lock"),
    ],
)
def test_a_fault_is_named_without_the_password(read, files, keys, cause):
    with pytest.raises(CrossfleetError) as caught:
        read(files, **keys)
    assert (cause in str(caught.value), "secret" in str(caught.value)) == (True, False), caught.value


@pytest.mark.parametrize(
    ("package", "constraint"),
    [
        ({"resolution-markers": ["a", "b"]}, "my-part==1 ; (a) or (b)"),
        ({"source": {"git": "https://example.org/x?tag=v1#abc"}}, "my-part @ git+https://example.org/x@abc"),
        ({"source": {"editable": "parts/my part"}}, "my-part @ @PROJECT@/parts/my%20part"),
        ({"source": {"type": "legacy", "url": "https://example.org"}}, "my-part==1"),
    ],
)
def test_a_locked_package_becomes_a_constraint(package, constraint):
    content = {"package": [{"name": "My_Part", "version": "1", **package}]}
    assert python_locks.read("uv.lock", content).constraints == [constraint]


KEYS = st.sampled_from(["name", "version", "source", "git", "wheels", "hash", "hashes", "url", "vcs", "marker", "path"])
VALUES = st.recursive(
    st.text("ab", max_size=2) | st.integers(),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200)
@given(st.dictionaries(KEYS, VALUES))
def test_any_lock_is_read_or_refused_in_words(package):
    with contextlib.suppress(CrossfleetError):
        lock = python_locks.read("pylock.toml", {"packages": [{"name": "a", "version": "1", **package}]})
        assert len(lock.constraints) == len(lock.hashes) == 1


POETRY = """[tool.poetry]
package-mode = false
[tool.poetry.dependencies]
python = "^3.9"
six = "^1.16"
gpio = {version = "*", extras = ["pi"], platform = "linux"}
gui = {version = "*", optional = true}
"""
SIX = '[[package]]\nname = "six"\nversion = "1.16.0"\n'


def test_poetrys_own_list_of_dependencies_counts(read):
    wish = read({"pyproject.toml": POETRY, "poetry.lock": SIX}).wish
    assert wish.requirements == ["six", 'gpio[pi] ; (sys_platform == "linux")']


def test_a_locked_commit_takes_the_place_of_a_branch(read):
    lock = '[[package]]\nname = "dep"\nversion = "1"\ngit = "https://example.org/d"\nrevision = "abc"\n'
    project = PROJECT.replace("flask", "Dep[fast] @ git+https://example.org/d@main ; os_name == 'posix'")
    wish = read({"pyproject.toml": project, "pdm.lock": lock}).wish
    assert wish.requirements == ["Dep[fast] @ git+https://example.org/d@abc ; os_name == 'posix'"]


def test_a_comment_is_no_hash(read):
    wish = read({"pyproject.toml": PROJECT, "requirements.txt": "# TODO: --hash\nidna\n"}).wish
    assert wish.requirements == ["flask", "-r requirements.txt"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"pyproject.toml": POETRY}, "poetry lock"),
        ({"pyproject.toml": PROJECT, "uv.lock": SIX, "requirements.txt": "six\ngpiozero"}, "gpiozero"),
        ({"pyproject.toml": PROJECT, "requirements.txt": "six==1 --hash=sha256:00"}, "flask"),
        ({"pyproject.toml": '[project]\nname = "m"\ndynamic = ["dependencies"]'}, "build-system"),
        ({"Pipfile": ""}, "pipenv requirements"),
    ],
)
def test_no_dependency_is_dropped_in_silence(read, files, words):
    with pytest.raises(CrossfleetError, match=words):
        read(files)


@pytest.mark.parametrize(
    ("files", "name", "text"),
    [
        ({"requirements.txt": "-e .[pi]"}, "pyproject.toml", PROJECT + '[project.optional-dependencies]\npi = ["{}"]'),
        ({"setup.py": "setup(install_requires=open('deps/base.txt'))"}, "deps/base.txt", "{}"),
        ({"requirements.txt": "./libs/dep"}, "libs/dep/setup.py", "setup(install_requires=['{}'])"),
    ],
)
def test_each_file_that_lists_dependencies_moves_the_lock(read, tmp_path, files, name, text):
    (tmp_path / "libs").mkdir()
    assert read(files | {name: text.format("six")}).digest != read(files | {name: text.format("idna")}).digest


def test_tests_get_what_their_lists_include(read):
    lists = '[project.optional-dependencies]\ncam = ["pillow"]\ntest = ["mine[cam]"]\n'
    lists += (
        '[dependency-groups]\nx = ["a"]\ntest = [{include-group = "x"}]\n[tool.poetry.group.test.dependencies]\nb = "*"'
    )
    files = {"pyproject.toml": PROJECT + lists, "requirements-test.txt": "-r other.txt", "other.txt": "c"}
    assert sorted(read(files, checks="pytest").wish.for_tests) == ["a", "b", "c", "pillow", "pytest"]
