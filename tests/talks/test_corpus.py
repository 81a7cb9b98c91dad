"""Floors under the figures for the corpus's real programs. Each of the shared cases must be perfect."""

from tests.miner.scoring import f1_by_layout

FLOORS = (
    "f1=0.995 success=0.99 perfect=0.9 precision=0.995 affiliation=0.995 speaker=0.99 when=0.96 meeting=0.96"
)
CASE_FLOORS = "perfect=1 when=1 meeting=1"


def test_the_real_programs(shared):
    layouts = f1_by_layout(shared, "talks", "corpus/tune/programs", FLOORS)

    assert "pre" in layouts
    assert min(layouts.values()) >= 0.98


def test_the_cases(shared):
    f1_by_layout(shared, "talks", "cases/programs", CASE_FLOORS)
