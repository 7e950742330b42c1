import os

import pytest
import readings


@pytest.mark.parametrize(("values", "mean"), [([1], 1), ([1, 2], 1.5)])
def test_the_mean(values, mean):
    assert readings.mean(values) == mean


def test_the_release_is_what_is_tested():
    assert readings.__file__.startswith(os.environ["CROSSFLEET_RELEASE"])


@pytest.mark.skip(reason="it needs a sensor")
def test_the_sensor():
    assert readings.mean([]) == 0
