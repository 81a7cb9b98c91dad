"""Floors under the figures for the corpus's real shops. Each of the shared cases must be perfect."""

import pytest

from tests.miner.scoring import f1_by_layout

FLOORS = "f1=0.94 region=0.95 perfect=0.88 precision=0.94 price=0.97 currency=0.98 url=0.99 next=0.91"
CASE_FLOORS = "perfect=1"
UNSOLVED = ["instalment", "used-price"]


def test_the_real_shops(shared):
    layouts = f1_by_layout(shared, "offers", "corpus/tune/shops", FLOORS)
    assert sorted(layouts) == ["a", "b", "c", "d", "script"]
    assert min(layouts.values()) >= 0.5


@pytest.mark.parametrize("name", UNSOLVED)
@pytest.mark.xfail(strict=True)
def test_an_unsolved_case(shared, name):
    f1_by_layout(shared, "offers", "cases/shops", CASE_FLOORS, name)


def test_the_cases(shared):
    for case in (shared / "cases/shops").iterdir():
        if case.name not in UNSOLVED:
            f1_by_layout(shared, "offers", "cases/shops", CASE_FLOORS, case.name)
