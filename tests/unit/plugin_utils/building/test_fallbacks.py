"""A recipe for a wheel names the recipe that builds its library for other architectures."""

import json
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.facts import Builder
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import inputs, plan
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.packaging import sbom
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.progress import Goal, Want
from fleet_support import make_distribution
from support import plans
from support.plans import CATALOG

LINKED = {"abseil", "eigen", "flatbuffers"} | {
    f"onnxruntime_{name}"
    for name in ("date", "gsl", "json", "mp11", "onnx", "protobuf", "re2", "re2_tables", "safeint")
}


def for_role(name, target):
    builder = Builder("amd64", Path("/cache"), 2, [], {target: plans.TOOLCHAIN})
    gathered = inputs.gather(Goal.LIBRARY, [Want(name, target)], plans.variables(), CATALOG, builder)
    return plan.library(gathered, name, CATALOG.targets[target])


def bill(target, folder):
    text = sbom.render(plans.planned("onnxruntime", target), make_distribution(folder), [])
    return {each["bom-ref"]: each for each in json.loads(text)["components"]}


@pytest.mark.parametrize(
    ("target", "version", "kind"), [("armhf", "1.21.0", "deb/debian"), ("arm64", "1.32.0", "pypi")]
)
def test_each_architecture_is_told_its_own_version(target, version, kind, tmp_path):
    planned = plans.planned("onnxruntime", target)
    assert planned.version == version
    assert plans.by_name(planned)["onnxruntime_sdk"].library.options["version"] == version
    assert bill(target, tmp_path)["onnxruntime"]["purl"].startswith(f"pkg:{kind}/onnxruntime@{version}")
    assert for_role("onnxruntime", target)[-1].entry == plans.by_name(planned)["onnxruntime"].entry


def test_what_is_linked_in_is_in_the_bill_and_has_its_licence_shipped(tmp_path):
    assert bill("armhf", tmp_path).keys() >= LINKED
    assert {copy.to for copy in plans.planned("onnxruntime").layout.copies} >= {f"licenses/{name}" for name in LINKED}


def test_the_wheel_needs_none_of_it():
    assert not plans.by_name(plans.planned("onnxruntime", "arm64")).keys() & LINKED


def test_a_wheel_of_the_user_for_every_target_is_told_the_remedy():
    wheel = {"wheel": "onnxruntime==1.31.0", "platform": "cp311-any", "architecture": "arm64", "sha256": "ab" * 32}
    with pytest.raises(CrossfleetError, match="to arm64 with its only_for"):
        plans.planned("onnxruntime", sources={"onnxruntime": {"origins": wheel}})
    kept = {"onnxruntime": {"origins": wheel, "only_for": "arm64"}}
    assert plans.planned("onnxruntime", sources=kept).version == "1.21.0"


@pytest.mark.parametrize("planner", [plans.planned, for_role])
@pytest.mark.parametrize("name", ["onnxruntime", "tensorflow"])
def test_armv6_is_refused_for_the_stack_and_the_role(planner, name):
    with pytest.raises(CrossfleetError, match=f"{name} needs a CPU with NEON"):
        planner(name, "armv6")
