import random
import shutil

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.planned import placeholder_prefix
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.systems.table import SYSTEMS
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils import inventory
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import (
    bundles,
    checkouts,
    inputs,
    users,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.progress import Goal, Want
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.apps import App
from support import plans
from support.plans import CATALOG, by_name


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("CMakeLists.txt", "a/model", "b/model", "outer/inner/CMakeLists.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    return tmp_path


def planned(project, settings, target="armhf", **more):
    return plans.planned("mine", target, output_dir=project / "out", apps={"mine": settings}, **more)


def libraries(*arguments, **keywords):
    return by_name(planned(*arguments, **keywords))


def test_an_app_needs_its_stacks_libraries_but_not_their_examples(project):
    assert list(libraries(project, {"path": "."})) == ["runtime", "mine_app"]
    names = set(libraries(project, {"path": ".", "stack": "tflite"}))
    assert {"tflite", "tflite_sdk"} <= names
    assert "tflite_example" not in names


def test_what_tools_leave_in_the_project_changes_nothing(project):
    before = planned(project, {"path": "."}).inputs
    for name in ("out/report.json", ".venv/pyvenv.cfg", "build/CMakeCache.txt", "crossfleet.lock"):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).touch()
    (project / "bazel-bin").symlink_to("/")
    assert planned(project, {"path": "."}).inputs == before


def bundled(project, **settings):
    found = bundles.contents(libraries(project, {"path": "outer/inner", **settings})["mine_app"].bundle)
    return {name: path for name, path in found.items() if name.startswith(("source/", "files/"))}


def test_a_link_that_leaves_the_project_gives_way_to_what_it_leads_to(project):
    links = {"inside": "CMakeLists.txt", "absolute": project / "outer/inner/CMakeLists.txt", "shared": project / "a"}
    links |= {"out_and_in": "../inner/CMakeLists.txt", "dangling": "/nowhere/compile_commands.json"}
    for name, target in links.items():
        (project / "outer/inner" / name).symlink_to(target)
    (project / "a/further").symlink_to("../b/model")
    found = bundled(project)
    assert [name for name, path in found.items() if path.is_symlink()] == ["source/dangling", "source/inside"]
    assert {name: path.read_text() for name, path in found.items() if path.is_file()} == {
        **{
            f"source/{name}": "outer/inner/CMakeLists.txt"
            for name in ("CMakeLists.txt", "inside", "absolute", "out_and_in")
        },
        "source/shared/model": "a/model",
        "source/shared/further": "b/model",
    }


def test_a_file_that_is_a_link_is_shipped_under_its_own_name(project):
    (project / "outer/inner/labels.txt").symlink_to(project / "a/model")
    assert bundled(project, files="labels.txt")["files/labels.txt"] == project / "a/model"


@pytest.mark.parametrize("links", [{"outer/inner/up": ".."}, {"outer/inner/a": "../../a", "a/back": "../outer/inner"}])
def test_a_link_to_a_folder_that_holds_it_is_refused(project, links):
    for name, target in links.items():
        (project / name).symlink_to(target)
    with pytest.raises(CrossfleetError, match="leads to a folder that holds it"):
        bundled(project)


def test_a_checkout_cannot_take_files_of_the_controller(project):
    checkout = checkouts.folder_of("mine", App(git="u"), project / "out")
    checkout.mkdir(parents=True)
    (checkout / "CMakeLists.txt").touch()
    (checkout / "key").symlink_to("../../../a/model")
    for settings in ({}, {"exclude": "key", "files": "key"}):
        with pytest.raises(CrossfleetError, match="key leaves its checkout"):
            planned(project, {"git": "u", **settings})
    planned(project, {"git": "u", "exclude": "key", "files": str(project / "a/model")})


def test_what_is_excluded_is_left_out_and_can_still_be_shipped(project):
    (project / "outer/inner/data").symlink_to("../../a")
    (project / "outer/inner/shared").symlink_to(project / "b")
    found = bundled(project, exclude=[" data/", "./shared/model", "absent", None], files="data/model")
    assert list(found) == ["source/CMakeLists.txt", "source/shared", "files/model"]


def test_a_project_that_is_too_large_is_refused_with_its_largest_part(project):
    with (project / "a/model").open("wb") as sparse:
        sparse.truncate(5 << 30)
    with pytest.raises(CrossfleetError, match="past the limit of 4 GiB; its largest part is a\\."):
        planned(project, {"path": "."})


def users_arguments(step):
    ours = SYSTEMS[step.build.system].arguments({}, "")
    assert step.build.arguments[: len(ours)] == ours  # so that the user's own count
    return step.build.arguments[len(ours) :]


@pytest.mark.parametrize(
    ("build_file", "options", "arguments"),
    [
        ("CMakeLists.txt", {"A": True, "B": ["x", "$y"], "PREFIX": "/p"}, ["-DA=ON", "-DB=x;$y", "-DPREFIX=/p"]),
        ("meson.build", {"a": False, "b": ["x", "y"]}, ["-Da=false", "-Db=x,y"]),
        ("Makefile", {"DEBUG": True, "LIBS": ["-lm", "-lz"]}, ["DEBUG=1", "LIBS=-lm -lz"]),
        ("MODULE.bazel", {"copt": ["-O1", "-g"]}, ["--copt=-O1", "--copt=-g"]),
        (
            "configure.ac",
            {"--enable-a": True, "with-b": False, "disable-c": False, "datadir": "d", "CFLAGS": "-O1", "ac_cv_e": True},
            ["--enable-a", "--with-b=no", "--datadir=d", "CFLAGS=-O1", "ac_cv_e=yes"],
        ),
    ],
)
def test_options_are_given_in_the_words_of_the_build_system(project, build_file, options, arguments):
    for name in ("Makefile", build_file):  # a Makefile is often only a front
        (project / "a" / name).touch()
    [step] = planned(project, {"path": "a", "options": options}).app.steps
    assert (users_arguments(step), step.asked_prefix) == (arguments, "")


@pytest.mark.parametrize(
    ("build_file", "name"),
    [("CMakeLists.txt", "CMAKE_INSTALL_PREFIX:PATH"), ("configure", "prefix"), ("makefile", "PREFIX")],
)
def test_a_prefix_in_the_options_gives_way_to_the_placeholder(project, build_file, name):
    (project / "a" / build_file).touch()
    [step] = planned(project, {"path": "a", "options": {name: "/opt/mine"}}).app.steps
    assert step.asked_prefix == "/opt/mine"
    assert [argument.partition("=")[2] for argument in users_arguments(step)] == [placeholder_prefix("mine")]


def test_making_a_file_private_changes_the_build(project):
    before = planned(project, {"path": "outer/inner", "files": "../../a"}).inputs
    (project / "a/model").chmod(0o600)
    assert planned(project, {"path": "outer/inner", "files": "../../a"}).inputs != before


def test_the_key_is_the_hash_of_the_inputs_wherever_they_lie(project):
    def key(folder, inputs="../../a"):
        return planned(project, {"path": f"{folder}/outer/inner", "inputs": inputs}).app.entry

    for name in ("outer", "a", "b"):
        shutil.copytree(project / name, project / "elsewhere" / name)
    before = key(".")
    assert key("elsewhere") == key(".", [" ../../a/ ", "", "../../a"]) == before
    (project / "b/model").write_text("no input")
    assert key(".") == before
    (project / "a/model").write_text("retrained")
    assert key(".") != before == key("elsewhere")


def test_checks_and_arguments_are_no_part_of_a_distribution(project):
    apps = [{"path": ".", "checks": word, "service": {"arguments": word}} for word in ("one", "two")]
    one, two = (planned(project, app) for app in apps)
    assert (one.inputs, one.has_settings) == (two.inputs, True)


@pytest.mark.parametrize(("libc", "suite"), [("2.35-0ubuntu1cross3", "bullseye"), ("2.41-1cross1", "bookworm")])
def test_packages_come_from_a_suite_that_links_with_the_toolchain(project, libc, suite):
    found = libraries(project, {"path": ".", "packages": "b-dev"}, toolchain={"runtime": {"libc6": libc}})
    assert [origin.suite for origin in found["mine_packages"].library.origins] == [suite]


def test_settings_may_be_typed_loosely():
    clean = {"path": ".", "stack": "hello", "packages": ["a", "b"], "options": {"X": "1"}}
    clean |= {"checks": [{"run": "a\nb", "timeout": 5}], "service": {"arguments": ["-x", "a b"]}}
    loose = {"path": " . ", "stack": " Hello", "packages": "B, a,", "options": {"-DX": 1}}
    loose |= {"checks": {"run": "a\r\nb", "timeout": " 5"}, "service": {"arguments": "-x 'a b'"}}
    assert plans.variables(apps={" Mine": loose}) == plans.variables(apps={"mine": clean})


def test_apps_are_stacks():
    mine = {"crossfleet_apps": {"Mine": {"path": "."}}}
    assert inventory.faults({"pi": mine | {"crossfleet_stacks": "mine, hello"}}, CATALOG) == []


def test_tensorflow_on_32_bits_is_built_unless_the_user_has_libraries(project):
    app = {"path": ".", "stack": "tensorflow"}
    assert "tensorflow_runtime" in libraries(project, app)
    sources = {"tensorflow": {"path": "a", "only_for": "ARMHF"}}
    assert libraries(project, app, sources=sources)["tensorflow"].bundle.source == project / "a"
    assert libraries(project, app, "arm64", sources=sources)["tensorflow"].library.version == "2.18.1"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("folder", "must be a mapping, such as {path: ~/src/camera}, but is 'folder'"),
        ({}, "either a path"),
        ({"path": ".", "git": "u"}, "either a path"),
        ({"path": "missing"}, "no file or folder 'missing'"),
        ({"path": "a"}, "has no build file: none of CMakeLists.txt, MODULE.bazel.*Name a folder"),
        ({"path": "outer"}, "There is one in .*inner; set path to that"),
        ({"path": ".", "build": "bazel"}, "none of MODULE.bazel"),
        ({"path": "a", "build": "none", "targets": "x"}, "nothing takes options or targets"),
        ({"path": ".", "checks": "meson test"}, "for another build system than its own, which is cmake"),
        ({"path": ".", "checks": {"run": "ctest", "expect": "x"}}, "judges each test itself"),
        ({"path": ".", "packages": "a", "repositories": {"url": "http://h", "key": "a/model"}}, "no OpenPGP public"),
        ({"path": ".", "packages": "a", "repositories": {"url": "deb http://h x", "key": "k"}}, "only the address"),
        ({"git": "u", "version": 1.10}, "in quotes"),
        ({"path": ".", "stack": "tf_lite"}, "nearest known one is 'tflite'"),
        ({"path": ".", "package": []}, "Unknown key 'package'"),
        ({"path": ".", "packages": ["--purge"]}, r"packages\[0\]: '--purge' cannot stand here"),
        ({"path": ".", "programs": ["../x"]}, r"programs\[0\]: '../x' cannot stand here"),
        ({"path": ".", "options": ["-DX=1"]}, "must map names to values"),
        ({"path": ".", "options": {"X": "a\nb"}}, "one line"),
        ({"path": ".", "files": "model"}, "starts at the project"),
        ({"path": ".", "files": ["a/model", "b/model"]}, "two of its files are named model"),
        ({"path": ".", "exclude": "*.mp4"}, "cannot stand in exclude"),
        ({"path": ".", "exclude": "."}, "cannot stand in exclude"),
        ({"path": ".", "inputs": "../nothing"}, "there is no file or folder .*starts at the project"),
        ({"path": ".", "inputs": "a/*"}, r"with no \* or"),
        ({"path": ".", "inputs": "a", "exclude": "a"}, "is excluded too"),
        ({"path": "a", "build": "none", "inputs": "../b"}, "move it to files"),
        ({"path": ".", "checks": [{"name": "x"}]}, "it has no run"),
        ({"path": ".", "checks": [{"name": "loads", "run": "x"}]}, "a name of its own"),
        ({"path": ".", "checks": [{"run": "x", "expect": True}]}, "Put it in quotes"),
        ({"path": ".", "checks": [{"run": "x", "runner": "googletest"}]}, "nearest known one"),
        ({"path": ".", "checks": [{"run": "x", "timeout": "1m"}]}, "timeout: it should be a valid integer"),
        ({"path": ".", "service": "app --flag"}, "service: it must be a mapping.*or else true or false"),
        ({"path": ".", "service": {"arguments": "'open"}}, "Give them as a list"),
    ],
)
def test_a_bad_app_is_refused_with_the_cause(project, settings, message):
    with pytest.raises(CrossfleetError, match=f"crossfleet_apps.mine.*{message}"):
        planned(project, settings)


@pytest.mark.parametrize("name", ["hello", "../up", "a b", ""])
def test_a_bad_name_is_refused(name):
    with pytest.raises(CrossfleetError, match="name"):
        users.extended(CATALOG, plans.variables(apps={name: {"path": "."}}))


def test_any_settings_give_an_app_or_a_refusal(project):
    chance, accepted = random.Random(6), 0
    keys = list(App.model_fields)[2:]
    odd = [
        None,
        True,
        0,
        1.5,
        "",
        " ",
        "x",
        "hello",
        "'",
        "\0",
        "~none",
        [],
        ["x"],
        [["x"]],
        [None],
        {},
        {"run": "x"},
        {1: {}},
    ]
    for _ in range(1500):
        settings = {"path": ".", **{key: chance.choice(odd) for key in chance.sample(keys, 2)}}
        try:
            inputs.catalog(
                Goal.DISTRIBUTIONS, [Want("mine", "armhf")], plans.variables(apps={"mine": settings}), project
            )
            accepted += 1
        except CrossfleetError:
            pass
    assert 100 < accepted < 1400
