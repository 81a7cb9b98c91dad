"""Floors under the figures for the corpus's real shops. Each of the shared cases must be perfect."""

from tests.miner.scoring import f1_by_layout

FLOORS = "f1=0.99 region=1 perfect=0.95 precision=0.99 price=0.99 currency=0.99 url=0.99 next=0.99"


def test_the_real_shops(shared):
    layouts = f1_by_layout(shared, "offers", "corpus/tune/shops", FLOORS)
    assert sorted(layouts) == ["a", "b", "c", "d"]
    assert min(layouts.values()) >= 0.95


def test_the_cases(shared):
    assert set(
        f1_by_layout(shared, "offers", "cases/shops", "perfect=1 currency=1 url=1 next=1").values()
    ) == {1}
