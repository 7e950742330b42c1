import pytest


@pytest.fixture
def site(scenario, tmp_path):
    def run(boards, given, stack="tflite", **more):
        return scenario.site(
            tmp_path / "out", f"--limit={boards}", crossfleet_models=given, crossfleet_stacks=stack, **more
        )

    return run
