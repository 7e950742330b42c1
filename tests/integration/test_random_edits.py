"""A few of the edits that `make random-edits` makes by the hundred."""

import pytest
from support.random_edits import trials


@pytest.mark.parametrize(("system", "count"), [("cmake", 8), ("meson", 4), ("make", 6), ("autotools", 3), ("none", 3)])
def test_a_release_is_that_of_a_build_with_no_cache(system, count, tmp_path):
    outcomes = list(trials(system, 0, count, tmp_path))
    assert [each for each in outcomes if each.release != each.clean_release] == []
    assert len({each.release for each in outcomes}) > 1
    assert system != "cmake" or any(each.was_kept for each in outcomes)
