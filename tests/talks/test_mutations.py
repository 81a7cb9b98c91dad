import pytest

from tests.talks.mutations import survive


@pytest.mark.parametrize("first", range(0, 900, 300))
def test_damaged_pages_are_read_with_no_crash(first):
    counts = [survive(seed) for seed in range(first, first + 300)]

    assert sum(map(bool, counts)) > 150  # so the damage leaves something to read
