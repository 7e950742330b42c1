import json
import re
import shutil
import subprocess
import sys

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import environment
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.steps import cmake
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.upstream import Url
from ansible_collections.crossfleet.arm.plugins.module_utils.plain import from_plain, to_plain
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import (
    built_in,
    keys,
    users,
)
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.plan import PlannedDistribution
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import COLLECTION
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.base import parse
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.checks import StackCheck
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.stacks import Stack
from support import plans
from support.plans import CATALOG

ONLY_64 = ("onert",)
SHA = "ab" * 32


def entries(target="armhf", **changes):
    return {each.name: each.entry for each in plans.planned("armnn_classic", target, **changes).libraries}


def rebuilt(**changes):
    return {name for name, _ in entries(**changes).items() - entries().items()}


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("armnn_classic", "armnn_classic"),
        ("boost", "boost armnn_classic"),
        ("tensorflow_protos", "tensorflow_protos armnn_classic"),
        ("protobuf", "protobuf protobuf_host tensorflow_protos armnn_classic"),
        ("hello", ""),
    ],
)
def test_a_change_rebuilds_that_library_and_its_dependants_only(tmp_path, library, expected):
    (tmp_path / "x.patch").write_text("x")
    for override in (
        {"patches": [tmp_path / "x.patch"]},
        {"path": tmp_path},
        {"origins": [{"url": "u", "sha256": SHA}]},
    ):
        assert rebuilt(sources={library: override}) == set(expected.split())


def test_compilers_targets_and_tuning_are_inputs():
    everything = set(entries())
    assert rebuilt(tuning=False) == everything
    assert rebuilt(target="arm64") == everything - {"protobuf_host"}
    assert rebuilt(toolchain={"cross": ["g++ 13"]}) == everything - {"protobuf_host"}
    assert rebuilt(toolchain={"host": ["g++ 13"]}) == {
        "protobuf_host",
        "tensorflow_protos",
        "armnn_classic",
    }


def test_a_checkout_counts_by_its_sources_and_not_by_its_place(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.cpp").write_text("same")
    for clutter in (".git/HEAD", "build/CMakeCache.txt"):
        (tmp_path / "two" / clutter).parent.mkdir()
        (tmp_path / "two" / clutter).touch()
    one = entries(sources={"armnn_classic": {"path": tmp_path / "one"}})
    assert entries(sources={"armnn_classic": {"path": tmp_path / "two"}}) == one
    (tmp_path / "two/a.cpp").write_text("edited")
    assert entries(sources={"armnn_classic": {"path": tmp_path / "two"}}) != one


STACKS_OF = {
    "arm64": list(CATALOG.stacks),
    "armhf": [stack for stack in CATALOG.stacks if stack not in ONLY_64],
    "armv6": ["hello", "tflite"],
}


@pytest.mark.parametrize(("stack", "target"), [(s, t) for t in CATALOG.targets for s in STACKS_OF[t]])
def test_every_stack_is_whole(stack, target):
    planned = plans.planned(stack, target)
    built = []
    for each in planned.libraries:
        library = each.library
        assert set(library.needs) <= set(built)
        if not re.fullmatch(r"runtime|.*_(sdk|runner|models)", each.name):
            assert library.origins or each.bundle.source
            assert library.version and each.license and library.license_files
        built.append(each.name)
    assert {rule.library for rule in CATALOG.stacks[stack].files} <= set(built)
    checks = [check.name for check in planned.checks]
    assert checks
    if stack.startswith("armnn"):
        assert {"compile_sample", "run_sample", "unit_tests"} <= set(checks)


def test_a_failure_is_expected_only_on_its_architecture():
    armhf, arm64 = ({c.name: c for c in plans.planned("armnn", target).checks} for target in ("armhf", "arm64"))
    test = "NeonEndToEnd/NeonBatchMatMulEndToEndInt8Test"
    assert "only on 64-bit" in armhf["unit_tests"].expected_failures[test]
    assert test not in arm64["unit_tests"].expected_failures


def test_a_pin_may_be_typed_loosely():
    read = plans.variables(sources={"boost": {"origins": {"url": " u ", "sha256": f" SHA256:{SHA.upper()}\n"}}})
    assert [each.origin() for each in read.sources["boost"].origins] == [Url("u", SHA)]


def test_a_plan_crosses_to_another_process_whole():
    planned = plans.planned("armnn")
    assert from_plain(PlannedDistribution, json.loads(json.dumps(to_plain(planned)))) == planned


def test_what_every_build_sees_is_in_its_key(monkeypatch):
    before = entries()
    monkeypatch.setattr(environment, "EPOCH", 1)
    assert not entries().items() & before.items()


def test_what_we_add_to_cmake_is_in_the_key_but_its_comments_are_not(monkeypatch):
    before = entries()
    monkeypatch.setattr(cmake, "_HOOK", f"# A new comment.\n{cmake._HOOK}")
    assert entries() == before
    monkeypatch.setattr(cmake, "_HOOK", f"add_compile_options(-g)\n{cmake._HOOK}")
    assert entries()["protobuf"] != before["protobuf"]
    assert entries()["runtime"] == before["runtime"]


def test_the_key_can_be_raised_on_purpose(monkeypatch):
    before = entries()
    monkeypatch.setattr(keys, "KEY_VERSION", keys.KEY_VERSION + 1)
    assert not entries().items() & before.items()


def test_the_builders_cache_folder_is_in_no_key():
    assert entries(cache="/elsewhere") == entries()


def test_a_comment_in_our_code_changes_no_key(tmp_path):
    copy = tmp_path / "ansible_collections/crossfleet/arm"
    for name in ("plugins", "recipes", "roles", "stacks", "examples", "tests/support"):
        shutil.copytree(COLLECTION / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (*copy.glob("plugins/**/*.py"), *copy.glob("*/*/recipes.yml")):
        path.write_text(f"{path.read_text()}# A new comment.\n")
    code = "from support import plans; print(*(each.entry for each in plans.planned('armnn_classic').libraries))"
    printed = subprocess.check_output([sys.executable, "-c", code], env={"PYTHONPATH": f"{tmp_path}:{copy}/tests"})
    assert printed.decode().split() == list(entries().values())


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (
            {"judge": "outptu", "expect": "x"},
            r"checks\[0\].judge: Unknown judge 'outptu'. The nearest known one is 'output'",
        ),
        ({"judge": "output"}, "The judge output goes with expect"),
        ({"expcet": "x"}, "Unknown key 'expcet'. The nearest known one is 'expect'"),
    ],
)
def test_our_own_stacks_are_checked_too(check, message):
    written = built_in.read_yaml(COLLECTION / "stacks/hello.yml") | {"checks": [{"name": "a", "run": "b", **check}]}
    with pytest.raises(CrossfleetError, match=message):
        parse(Stack, written, "hello.yml")


def test_a_check_that_expects_text_is_judged_by_it_with_no_judge_given():
    assert StackCheck(name="a", run="b", expect="c").judged_by == "output"


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ({"armn": {}}, "Unknown library 'armn'. The nearest known one is 'armnn'"),
        ({"armnn": "~/armnn"}, "must be a mapping"),
        ({"armnn": {"patch": []}}, "Unknown key 'patch'. The nearest known one is 'path'. The keys are .* patches"),
        ({"armnn": {"version": "20.05"}}, "a version needs its source"),
        ({"armnn": {"version": 20.1, "path": "."}}, "Put it in quotes"),
        ({"armnn": {"path": "missing"}}, "no file or folder 'missing'"),
        ({"armnn": {"path": ""}}, "no file or folder ''"),
        ({"armnn": {"patches": "."}}, "no file '.'"),
        ({"armnn": {"origins": []}}, "origins: it is empty"),
        ({"armnn": {"origins": [{"url": "u"}]}}, "it has no sha256"),
        ({"armnn": {"origins": [{"git": "u", "commit": "v20.05"}]}}, "not 40 hex digits"),
    ],
)
def test_a_bad_override_names_its_fault(sources, message):
    with pytest.raises(CrossfleetError, match=message):
        users.extended(CATALOG, plans.variables(sources=sources))
