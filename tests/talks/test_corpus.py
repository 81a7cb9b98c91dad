"""Floors under the figures for the corpus's real programs. Each of the shared cases must be perfect."""

import pytest

from tests.miner.scoring import f1_by_layout

FLOORS = (
    "f1=0.97 success=0.9 perfect=0.74 precision=0.96 affiliation=0.97 speaker=0.91 when=0.93 meeting=0.93"
)
CASE_FLOORS = "perfect=1 when=1 meeting=1"
UNSOLVED = ["rescheduled"]


def test_the_real_programs(shared):
    layouts = f1_by_layout(shared, "talks", "corpus/tune/programs", FLOORS)

    assert "pre" in layouts
    assert min(layouts.values()) >= 0.93


@pytest.mark.parametrize("name", UNSOLVED)
@pytest.mark.xfail(strict=True)
def test_an_unsolved_case(shared, name):
    f1_by_layout(shared, "talks", "cases/programs", CASE_FLOORS, name)


def test_the_cases(shared):
    for case in (shared / "cases/programs").iterdir():
        if case.name not in UNSOLVED:
            f1_by_layout(shared, "talks", "cases/programs", CASE_FLOORS, case.name)
