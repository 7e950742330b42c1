import pytest
from support import plans
from support.plans import CATALOG


def own(stack, **variables):
    return {each.name for each in plans.planned(stack, "arm64", **variables).libraries if each.is_own}


@pytest.mark.parametrize("stack", CATALOG.stacks)
def test_a_built_in_stack_is_shared_whole_but_for_its_models(stack):
    has_the_pack = CATALOG.stacks[stack].models and CATALOG.stacks[stack].models.format == "tflite"
    assert own(stack) == ({f"{stack}_models"} if has_the_pack else set())


def test_a_changed_source_and_all_that_is_built_on_it_are_the_users(tmp_path):
    (tmp_path / "x.patch").write_text("x")
    fork = {"git": "private", "commit": "ab" * 20}
    for override in ({"patches": [tmp_path / "x.patch"]}, {"path": tmp_path}, {"origins": [fork]}):
        found = own("armnn_classic", sources={"protobuf": override})
        assert found == {"protobuf", "protobuf_host", "tensorflow_protos", "armnn_classic"}


def test_a_mirror_of_our_pin_or_a_change_for_another_target_is_not(tmp_path):
    mirror = {"url": "mine", "sha256": CATALOG.builds["doctest"].source.origins[0].sha256}
    sources = {"doctest": {"origins": [mirror]}, "hello": {"path": tmp_path, "only_for": "armhf"}}
    assert own("hello", sources=sources) == set()


def test_an_app_is_the_users_but_its_stack_is_not(tmp_path):
    (tmp_path / "CMakeLists.txt").touch()
    apps = {"mine": {"path": str(tmp_path), "stack": "hello", "packages": ["zlib1g-dev"]}}
    assert own("mine", apps=apps) == {"mine_app", "mine_packages"}
