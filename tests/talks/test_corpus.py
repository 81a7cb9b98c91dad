"""Floors under the figures for the corpus's real programs. Each of the shared cases must be perfect."""

from tests.miner.scoring import f1_by_layout

FLOORS = (
    "f1=0.985 success=0.96 perfect=0.84 precision=0.985 affiliation=0.99 speaker=0.99 when=0.93 meeting=0.97"
)


def test_the_real_programs(shared):
    layouts = f1_by_layout(shared, "talks", "corpus/tune/programs", FLOORS)

    assert "pre" in layouts
    assert min(layouts.values()) >= 0.93


def test_the_cases(shared):
    layouts = f1_by_layout(shared, "talks", "cases/programs", "perfect=1 when=1 meeting=1")

    assert set(layouts.values()) == {1}
