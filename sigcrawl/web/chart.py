"""Where an offer's prices lie on its chart, in hundredths of the chart's width and height."""

from dataclasses import dataclass
from datetime import datetime

from sigcrawl.store.sql import Row

_TOP, _BOTTOM = 12, 88
# Short of the edge, so that a price first seen today still has a step.
_TODAY = 96


@dataclass(frozen=True, slots=True)
class Step:
    """A price, from when it was seen until the next."""

    left: float
    right: float
    y: float
    row: Row  # of `price_history`


@dataclass(frozen=True, slots=True)
class Chart:
    steps: list[Step]
    lowest: Step
    highest: Step
    until: str


def price_chart(offer: Row, history: list[Row]) -> Chart | None:
    """Prices in another currency than today's do not share its scale, and are left out."""
    rows = [row for row in history if row["currency"] in (offer["currency"], None)]
    if not rows:
        return None
    until = max(offer["last_seen"], rows[-1]["seen_at"])
    times = [datetime.fromisoformat(time).timestamp() for time in (*(row["seen_at"] for row in rows), until)]
    duration = times[-1] - times[0]
    edges = [
        round(_TODAY * ((time - times[0]) / duration if duration else index / len(rows)), 2)
        for index, time in enumerate(times[:-1])
    ] + [100]
    low, high = min(row["price"] for row in rows), max(row["price"] for row in rows)
    heights = [(row["price"] - low) / (high - low) if high > low else 0.5 for row in rows]
    steps = [
        Step(edges[index], edges[index + 1], round(_BOTTOM - height * (_BOTTOM - _TOP), 2), rows[index])
        for index, height in enumerate(heights)
    ]
    by_price = sorted(steps, key=lambda step: step.row["price"])
    return Chart(steps, by_price[0], by_price[-1], until)
