"""Records whose closing tag is missing, so that each lies inside the one before it."""

from collections.abc import Iterator

from sigcrawl.miner.regions import Anchors, Region, shape_of
from sigcrawl.page import Element

_FEWEST = 3
_STEPS = 4  # from one record down to the next, as through a table's body, row and cell
_ALIKE_START = 3


def nested_records(regions: list[Region], anchors: Anchors) -> Iterator[Region]:
    """Each chain as a region, whose rows end where the next begins."""
    taken: set[Element] = set()
    for region in regions:
        if len(region.rows) > 1 or region.rows[0] in taken:
            continue
        chain = region.rows[:]
        while following := _next_inside(chain[-1], anchors):
            chain.append(following)
        if len(chain) >= _FEWEST:
            taken.update(anchors.branches_under(chain[0]))
            yield Region({next(iter(region.blocks)): chain}, region, region.depth)


def _next_inside(record: Element, anchors: Anchors) -> Element | None:
    """The element of the same build that comes after an anchor of the record's own."""
    inner, has_own = record, False
    for _ in range(_STEPS):
        branches = anchors.branches[inner]
        if not 0 < len(branches) <= _STEPS:
            return None
        has_own = has_own or len(branches) > 1 or inner in anchors.held
        inner = branches[-1]
        if has_own and (inner.tag, inner.attr("class")) == (record.tag, record.attr("class")):
            start = shape_of(inner)[:_ALIKE_START]
            if len(start) > 1 and start == shape_of(record)[: len(start)]:
                return inner
    return None
