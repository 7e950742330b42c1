import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.toolchain.target import Abi
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building import abi
from support.plans import CATALOG

TARGETS = CATALOG.targets


@pytest.mark.parametrize(
    ("target", "bits", "suite"), [("armhf", 32, "bookworm"), ("armhf", 64, "trixie"), ("arm64", 64, "bullseye")]
)
def test_packages_with_the_targets_width_of_time_are_taken(target, bits, suite):
    assert abi.time_bits_of_suite(suite, TARGETS[target]) == bits
    abi.check_packages("zlib", suite, TARGETS[target], Abi(bits, "atomic"))


@pytest.mark.parametrize(
    ("target", "bits", "suite", "message"),
    [
        ("armhf", 32, "trixie", "whose time_t has 64 bits"),
        ("armhf", 32, "sid", "whose time_t has 64 bits"),
        ("armhf", 64, "bookworm", "whose time_t has 32 bits"),
        ("armhf", 32, "oldstable", "Give its code name"),
        ("armv6", 32, "bookworm", "cannot run on the ARMv6"),
    ],
)
def test_other_packages_are_refused(target, bits, suite, message):
    with pytest.raises(CrossfleetError, match=message):
        abi.check_packages("zlib", suite, TARGETS[target], Abi(bits, "atomic"))
