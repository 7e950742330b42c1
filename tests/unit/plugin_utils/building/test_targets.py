import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.toolchain.target import Abi, OwnFacts
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import (
    built_in,
    targets,
)
from support import plans
from support.plans import by_name

PRESETS = built_in.presets()


def parsed(own):
    return targets.with_own(PRESETS, plans.variables(targets=own).targets)


def test_a_target_as_typed_is_the_clean_one():
    clean = {"pi": {"base": "armhf", "flags": ["-O2", "-g"], "sysroot": {"suite": "sid", "packages": ["a", "b"]}}}
    typed = {" Pi": {"base": "ARMHF ", "flags": " -O2  -g", "sysroot": {"suite": " Sid", "packages": "b, a"}}}
    assert parsed(typed) == parsed(clean)
    assert parsed(clean)["pi"].flags == f"{PRESETS['armhf'].flags} -O2 -g"


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("armhf", {"base": "armhf"}, "exists already"),
        ("../up", {"base": "armhf"}, "letters, digits"),
        ("mine", None, "such as {base"),
        ("mine", {"base": "armfh"}, "armhf"),
        ("mine", {"base": "armhf", "sysrot": {}}, "Unknown key 'sysrot'"),
        ("mine", {"base": "armhf", "flags": "-D$(id)"}, "shell character"),
        ("mine", {"base": "armhf", "toolchain": "/opt/gcc"}, "must be a mapping"),
        ("mine", {"base": "armhf", "toolchain": {"url": "u"}}, "it has no sha256"),
        ("mine", {"base": "armhf", "toolchain": {"url": "u", "sha256": "ab"}}, "64 hex digits"),
        ("mine", {"base": "armhf", "toolchain": {"archive": "none.tar"}}, "no file 'none.tar'"),
        ("mine", {"base": "armhf", "sysroot": {"folder": "card"}}, "must start with /"),
        ("mine", {"base": "armhf", "sysroot": {"suite": "--help"}}, "Debian suite"),
    ],
)
def test_a_bad_target_is_named(name, settings, cause):
    with pytest.raises(CrossfleetError, match=f"crossfleet_targets.{name}.*{cause}"):
        parsed({name: settings})


def planned(glibc, gcc):
    own = {"old": {"base": "armhf", "sysroot": {"suite": "bullseye"}}}
    toolchain = {"own": OwnFacts("digest", glibc, gcc, Abi(32, "atomic"))}
    return by_name(plans.planned("armnn_classic", "old", toolchain, targets=own))


def test_a_users_target_shadows_a_later_preset():
    assert parsed({"armv6": {"base": "armhf"}})["armv6"].triplet == "arm-linux-gnueabihf"


def test_a_sysroot_gets_no_runtime_and_only_binaries_that_link_with_it():
    libraries = planned("2.31", "10")
    assert "runtime" not in libraries
    assert [origin.suite for origin in libraries["compute_library_classic"].library.origins] == ["bullseye"]


def test_a_stack_that_the_target_cannot_have_is_refused():
    with pytest.raises(CrossfleetError, match=r"cannot have compute_library.* has 2\.19 and 4"):
        planned("2.19", "4")
