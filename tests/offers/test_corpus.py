"""Floors under the figures for the corpus's real shops. Each of the shared cases must be perfect."""

from tests.miner.scoring import f1_by_layout

FLOORS = "f1=0.99 region=0.99 perfect=0.94 precision=0.99 name=0.98 price=0.995"
FLOORS += " currency=0.99 url=0.99 next=0.98"


def test_the_real_shops(shared):
    layouts = f1_by_layout(shared, "offers", "corpus/tune/shops", FLOORS)
    assert sorted(layouts) == ["a", "b", "c", "d", "script"]
    assert min(layouts.values()) >= 0.98


def test_the_cases(shared):
    f1_by_layout(shared, "offers", "cases/shops", "perfect=1 name=1 stock=1 currency=1 url=1 next=1")
