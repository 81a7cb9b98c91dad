"""The parts of a region that belong to no record that a format read.

A record takes up its whole card or row, with the list price or the abstract that no item reads. Finding a
card needs a parse with source positions, so that is done only beside text that may be a record.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import median_low

from sigcrawl.page.nesting import Nesting, Node
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.notation import EOF, SOF, Pattern
from sigcrawl.wrapper.source import Span, uncovered

_ONLY_MARKUP = re.compile(rb"(?:\s++|<[^<>]*+>)*+")
_TAGS_AND_TEXTS = re.compile(rb"</?\w+|>(?=\s*+[^<])")
_SAMPLE = 5


def unread_texts(
    application: Application, may_hold_record: Callable[[str], bool], also_read: Sequence[Span] = ()
) -> Iterator[tuple[Span, str]]:
    """The text of each stretch outside the records, their context, what is ignored and `also_read`."""
    source = application.source
    others = [*also_read, *(Span(match.start, match.end) for match in application.other_matches)]
    for span in uncovered(list(_outside_cards(application, may_hold_record)), others):
        if text := source.text(*span):
            yield span, text


def gaps_between_records(application: Application) -> list[Span]:
    """One before each record, and one after the last. Where records touch, it ends before it starts."""
    starts = [application.region.start, *(record.end for record in application.records)]
    ends = [*(record.start for record in application.records), application.region.end]
    return list(map(Span, starts, ends))


def _outside_cards(application: Application, may_hold_record: Callable[[str], bool]) -> Iterator[Span]:
    source, records, bounds = application.source, application.records, application.format.region
    if not records:
        yield application.region
        return
    cards = _Cards(application)
    inside_cards: set[object] = set()  # the shapes of gaps that only end one card and begin the next
    for at, gap in enumerate(gaps_between_records(application)):
        if gap.start >= gap.end or _ONLY_MARKUP.fullmatch(source.folded, *gap):
            continue
        is_first, is_last = at == 0, at == len(records)
        is_open = (is_first and bounds.head == SOF) or (is_last and bounds.tail == EOF)
        tags = () if is_first or is_last else _TAGS_AND_TEXTS.findall(source.folded, *gap)
        shape = tags and (records[at - 1].pattern.text, records[at].pattern.text, *tags)
        if (shape and shape in inside_cards) or not (is_open or may_hold_record(source.text(*gap))):
            continue
        # Where a format sets no bound, the element that holds the records does, and keeps side bars out.
        start = (cards.holder.inner_start if is_open else gap.start) if is_first else cards.span(at - 1).end
        end = (cards.holder.inner_end if is_open else gap.end) if is_last else cards.span(at).start
        if start < end and not _ONLY_MARKUP.fullmatch(source.folded, start, end):
            yield Span(start, end)
        elif shape:
            inside_cards.add(shape)


def own_elements(nesting: Nesting, span: Span, before: int, after: int) -> Iterator[Node]:
    """The elements around a stretch that hold neither of the two positions, innermost first."""
    for node in nesting.around(*span).lineage():
        if node.holds(before) or node.holds(after) or not node.parent:
            return
        yield node


class _Cards:
    """The card or row that each record takes up."""

    def __init__(self, application: Application) -> None:
        self._application = application
        self._records = application.records
        self._heights: dict[Pattern, int] = {}

    @cached_property
    def holder(self) -> Node:
        holder = self._nesting.around(self._records[0].first_value, self._records[-1].last_value_end)
        return (holder.parent or holder) if len(self._records) == 1 else holder

    def span(self, at: int) -> Span:
        record, application = self._records[at], self._application
        limit = self._records[at + 1].first_value if at + 1 < len(self._records) else application.region.end
        start, end = record.start, max(record.end, application.source.line_end(record.last_value_end, limit))
        if not record.pattern.element_tags:
            for element in self._elements(at)[: self._usual_height(record.pattern)]:
                start, end = min(start, element.start), max(end, element.end)
        return Span(start, end)

    def _usual_height(self, pattern: Pattern) -> int:
        """A record that is alone in its list must not claim the list, so none goes higher than most do."""
        if pattern not in self._heights:
            alike = self._by_pattern[pattern]
            heights = [len(self._elements(at)) for at in alike[:: len(alike) // _SAMPLE or 1]]
            self._heights[pattern] = median_low(heights) if len(heights) > 1 else 1
        return self._heights[pattern]

    def _elements(self, at: int) -> list[Node]:
        records = self._records
        before, after = (records[n].first_value if 0 <= n < len(records) else -1 for n in (at - 1, at + 1))
        values = Span(records[at].first_value, records[at].last_value_end)
        return list(own_elements(self._nesting, values, before, after))

    @cached_property
    def _by_pattern(self) -> dict[Pattern, list[int]]:
        numbers = defaultdict(list)
        for at, record in enumerate(self._records):
            numbers[record.pattern].append(at)
        return numbers

    @property
    def _nesting(self) -> Nesting:
        return self._application.source.containers
