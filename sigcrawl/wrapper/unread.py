"""The parts of a region that belong to no record that a format read."""

import re
from collections import defaultdict
from statistics import median_low

from sigcrawl.page.nesting import CONTAINERS, Nesting, Node
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.notation import EOF, SOF
from sigcrawl.wrapper.source import Span

_ONLY_MARKUP = re.compile(rb"(?:\s++|<[^<>]*+>)*+")


def unread_stretches(application: Application) -> list[Span]:
    """A record takes up its whole card or row, with the list price or the abstract that no item reads."""
    if not application.records:
        return [application.region]
    asides = [Span(match.start, match.end) for match in application.asides]
    unmatched = _between([*(Span(m.start, m.end) for m in application.records), *asides], application.region)
    if all(_ONLY_MARKUP.fullmatch(application.source.data, *span) for span in unmatched):
        return []
    nesting = Nesting(application.source.folded, CONTAINERS)
    return _between([*_territories(application, nesting), *asides], _scope(application, nesting))


def _between(read: list[Span], scope: Span) -> list[Span]:
    at, end = scope
    stretches = []
    for span in (*sorted(read), Span(end, end)):
        if at < min(span.start, end):
            stretches.append(Span(at, min(span.start, end)))
        at = max(at, span.end)
    return stretches


def _scope(application: Application, nesting: Nesting) -> Span:
    """Where a format sets no bound, the element that holds the records does, and keeps side bars out."""
    records, bounds, region = application.records, application.format.region, application.region
    holder = nesting.around(records[0].first_value, records[-1].gaps[-1][1])
    if len(records) == 1:
        holder = holder.parent or holder
    return Span(
        holder.inner_start if bounds.head == SOF else region.start,
        holder.inner_end if bounds.tail == EOF else region.end,
    )


def _territories(application: Application, nesting: Nesting) -> list[Span]:
    records = application.records
    marks = [-1, *(record.first_value for record in records), -1]
    own = [_own_elements(record, marks[at], marks[at + 2], nesting) for at, record in enumerate(records)]
    # A record that is alone in its list must not claim the list, so none goes higher than most do.
    heights = defaultdict(list)
    for record, elements in zip(records, own, strict=True):
        heights[record.pattern].append(len(elements))
    usual = {pattern: median_low(seen) if len(seen) > 1 else 1 for pattern, seen in heights.items()}
    territories = []
    for record, elements, following in zip(records, own, marks[2:], strict=True):
        last = record.gaps[-1][1]
        limit = following if following >= 0 else application.region.end
        start, end = record.start, max(record.end, application.source.line_end(last, limit))
        for element in [] if record.pattern.element_tags else elements[: usual[record.pattern]]:
            start, end = min(start, element.start), max(end, element.end)
        territories.append(Span(start, end))
    return territories


def _own_elements(record: Match, before: int, after: int, nesting: Nesting) -> list[Node]:
    """The elements around a record that hold neither neighbour, innermost first."""
    elements = []
    for node in nesting.around(record.first_value, record.gaps[-1][1]).lineage():
        if node.holds(before) or node.holds(after) or not node.parent:
            break
        elements.append(node)
    return elements
