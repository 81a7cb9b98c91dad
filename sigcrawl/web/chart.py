"""Where an offer's prices lie on its chart, in hundredths of the chart's width and height."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from sigcrawl.store.sql import Row

_TOP, _BOTTOM = 12, 88
# Short of the edge, so that a price first seen today still has a step.
_TODAY = 96


@dataclass(frozen=True, slots=True)
class Step:
    """A price, for as long as it held without a break."""

    left: float
    right: float
    y: float
    row: Row  # of `price_history`
    is_joined: bool = False  # to the step before


@dataclass(frozen=True, slots=True)
class AbsenceBand:
    left: float
    right: float
    row: Row  # of `offer_absences`


@dataclass(frozen=True, slots=True)
class Chart:
    steps: list[Step]
    gaps: list[AbsenceBand]
    levels: list[Step]  # the top and the bottom of the scale
    lowest: Step  # of those that can be compared with the latest, as `highest` is
    highest: Step
    since: str
    until: str


def are_comparable(one: Row, other: Row) -> bool:
    return all(one[name] == other[name] for name in ("currency", "tax_included"))


def price_chart(offer: Row, history: list[Row], absences: list[Row]) -> Chart | None:
    """Prices in another currency than today's do not share its scale, and are left out."""
    rows = [row for row in history if row["currency"] in (offer["currency"], None)]
    if not rows:
        return None
    since = rows[0]["seen_at"]
    until = max(offer["last_seen"], history[-1]["seen_at"], *(row["started_at"] for row in absences))
    low, high = min(row["price"] for row in rows), max(row["price"] for row in rows)

    def x(moment: str | None) -> float:
        """None is the right edge."""
        if moment is None:
            return 100
        return round(_TODAY * max(_seconds(since, moment), 0) / (_seconds(since, until) or 1), 2)

    def y(price: float) -> float:
        height = (price - low) / (high - low) if high > low else 0.5
        return round(_BOTTOM - height * (_BOTTOM - _TOP), 2)

    ends = [*(row["seen_at"] for row in history[1:]), None]
    prices = [
        Step(x(row["seen_at"]), x(end), y(row["price"]), row)
        for row, end in zip(history, ends, strict=True)
        if row["currency"] in (offer["currency"], None)
    ]
    gaps = [AbsenceBand(x(row["started_at"]), x(row["ended_at"]), row) for row in absences]
    steps = [part for step in prices for part in _outside(gaps, step)]
    steps[1:] = [
        replace(step, is_joined=last.right == step.left and are_comparable(last.row, step.row))
        for last, step in pairwise(steps)
    ]
    by_price = sorted(prices, key=lambda step: step.row["price"])
    alike = [step for step in by_price if are_comparable(step.row, rows[-1])]
    return Chart(steps, gaps, [by_price[-1], by_price[0]], alike[0], alike[-1], since, until)


def _outside(gaps: list[AbsenceBand], step: Step) -> Iterator[Step]:
    """The parts of a step that no gap covers. The gaps are in order, and may overlap."""
    left = step.left
    for gap in gaps:
        if gap.left < step.right and gap.right > left:
            if gap.left > left:
                yield replace(step, left=left, right=gap.left)
            left = gap.right
    if left < step.right:
        yield replace(step, left=left)


def _seconds(first: str, last: str) -> float:
    return (datetime.fromisoformat(last) - datetime.fromisoformat(first)).total_seconds()
