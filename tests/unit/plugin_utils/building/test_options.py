import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from support import plans
from support.plans import CATALOG

ON_ARMNN = {"armnn", "armnn_sdk", "armnn_runner"}
DEFAULTS = {"arch": "armv7a", "neon": "1", "opencl": "0", "debug": "0", "asserts": "0", "examples": "0"}


def planned(given, stack="armnn", target="armhf", sources=None):
    return plans.planned(stack, target, options=given, sources=sources)


def libraries(*arguments, **keywords):
    return {each.name: each.library for each in planned(*arguments, **keywords).libraries}


def rebuilt(given, **keywords):
    before = libraries({}, **keywords)
    return {name for name, each in libraries(given, **keywords).items() if each.entry != before[name].entry}


def test_the_defaults_suit_each_target():
    assert libraries({})["compute_library"].options == DEFAULTS
    assert libraries({}, target="arm64")["compute_library"].options == DEFAULTS | {"arch": "arm64-v8a"}


def test_an_option_rebuilds_its_library_and_the_dependants():
    assert rebuilt({"compute_library": {"asserts": True}}) == {"compute_library", *ON_ARMNN}
    assert rebuilt({"armnn": {"serializer": False}}) == ON_ARMNN


def test_a_default_however_it_is_typed_rebuilds_nothing():
    given = {"compute_library": {" NEON ": "Yes", "OpenCL": 0, "debug": " no", "asserts": "0", "arch": " ARMv7a"}}
    assert rebuilt(given | {"armnn": {"tf_parser": False}}) == set()


def test_a_value_may_be_for_one_target():
    given = {"compute_library": {"arch": {"ARM64": "arm64-v8.2-a"}}}
    assert rebuilt(given) == set()
    assert libraries(given, target="arm64")["compute_library"].options["arch"] == "arm64-v8.2-a"


def test_programs_do_not_link_what_is_left_out():
    assert (
        planned({"armnn": {"serializer": False}})
        .layout.texts["pkgconfig/armnn.pc"]
        .endswith(" -larmnn -larmnnTfLiteParser\n")
    )


@pytest.mark.parametrize("source", [{"path": "."}, {"origins": {"git": "u", "commit": "a" * 40}}])
def test_the_classic_stack_builds_a_supplied_compute_library_by_scons(source):
    given, sources = {"compute_library_classic": {"debug": True}}, {"compute_library_classic": source}
    library = libraries(given, "armnn_classic", sources=sources)["compute_library_classic"]
    assert library.steps == CATALOG.builds["compute_library"].steps
    assert library.options == DEFAULTS | {"debug": "1"}
    assert "LICENSE" in library.license_files


@pytest.mark.parametrize(
    ("given", "stack", "message"),
    [
        ({"armnn": {"tf_parser": True}}, "armnn", "parser in 21.05. Use the stack armnn_classic"),
        ({"armnn": {"tf_parser": {"armhf": True}}}, "armnn", "dropped its TensorFlow parser"),
        ({"armn": {}}, "armnn", "Unknown library 'armn'. The nearest known one is 'armnn'"),
        ({"armnn": "serializer"}, "armnn", "should be a valid mapping"),
        ({"boost": {"debug": True}}, "armnn", "has no options"),
        ({"compute_library": {"assert": True}}, "armnn", "nearest known one is 'asserts'"),
        ({"compute_library": {"debug": "maybe"}}, "armnn", "debug: it must be true or false"),
        ({"compute_library": {"debug": None}}, "armnn", "debug: it must be true or false"),
        ({"compute_library": {"debug": [True]}}, "armnn", "debug: it must be true or false"),
        ({"compute_library": {"arch": "armv7; id"}}, "armnn", "nearest known one is 'armv7a'"),
        ({"compute_library": {"arch": "arm64-v8a"}}, "armnn", "does not suit the target armhf, which can have armv7a"),
        ({"compute_library": {"arch": {"arm46": "arm64-v8a"}}}, "armnn", "Unknown target 'arm46'"),
        ({"compute_library": {"neon": False, "opencl": True}}, "armnn", "armnn needs compute_library with neon"),
        ({"compute_library": {"neon": False}}, "compute_library", "Turn on neon or opencl"),
        ({"compute_library_classic": {"debug": True}}, "armnn_classic", "Debian's binary.*Give its source"),
    ],
)
def test_bad_options_are_refused_with_the_cause(given, stack, message):
    with pytest.raises(CrossfleetError, match=message):
        planned(given, stack)
