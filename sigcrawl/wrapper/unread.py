"""The parts of a region that belong to no record that a format read.

A record takes up its whole card or row, with the list price or the abstract that no item reads. Finding a
card needs a parse with source positions, so that is done only beside text that may be a record.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from statistics import median_low

from sigcrawl.page.nesting import Nesting, Node
from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.notation import EOF, SOF, Pattern
from sigcrawl.wrapper.source import Span, uncovered

_ONLY_MARKUP = re.compile(rb"(?:\s++|<[^<>]*+>)*+")
_TAGS_AND_TEXTS = re.compile(rb"</?\w+|>(?=\s*+[^<])")
_BOX_TAG = re.compile(rb"<(/?)(?:div|[uod]l|table|section)[\s>]")  # these always have an end tag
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
    cards = RecordExtents(application)
    first, *inner, last = gaps_between_records(application)
    # Where a format sets no bound, the element that holds the records does, and keeps side bars out.
    box = _bounded_region(application)
    if may_hold_record(source.text(box.start, first.end)):
        yield Span(cards.holder.inner_start if bounds.head == SOF else first.start, cards.span(0).start)
    harmless: set[object] = set()  # the shapes of gaps that only end one card and begin the next
    for at, gap in enumerate(inner):
        if gap.start >= gap.end or _ONLY_MARKUP.fullmatch(source.folded, *gap):
            continue
        if (harmless and _shape(application, at) in harmless) or not may_hold_record(source.text(*gap)):
            continue
        between = Span(cards.span(at).end, cards.span(at + 1).start)
        if between.start < between.end and not _ONLY_MARKUP.fullmatch(source.folded, *between):
            yield between
        elif not source.is_preformatted(gap.start):
            harmless.add(_shape(application, at))
    if may_hold_record(source.text(last.start, box.end)):
        yield Span(cards.span(len(inner)).end, cards.holder.inner_end if bounds.tail == EOF else last.end)


def _shape(application: Application, at: int) -> object:
    """Of the gap after a record: its tags, and where it has text."""
    record, following = application.records[at : at + 2]
    tags = _TAGS_AND_TEXTS.findall(application.source.folded, record.end, following.start)
    return record.pattern.text, following.pattern.text, *tags


def _bounded_region(application: Application) -> Span:
    """With an open edge drawn in to the box around the records. Counting tags is quicker than a parse."""
    text, records, bounds = application.source.folded, application.records, application.format.region
    start, end = records[0].first_value, records[-1].last_value_end
    depths = [0, *accumulate(-1 if closing else 1 for closing in _BOX_TAG.findall(text, start, end))]
    lowest = min(depths) - (len(records) == 1)
    before = reversed([*_BOX_TAG.finditer(text, 0, start)]) if bounds.head == SOF else ()
    after = _BOX_TAG.finditer(text, end) if bounds.tail == EOF else ()
    return Span(
        _tag_that_leaves(before, -lowest, b"") or application.region.start,
        _tag_that_leaves(after, depths[-1] - lowest, b"/") or application.region.end,
    )


def _tag_that_leaves(tags: Iterable[re.Match[bytes]], depth: int, outwards: bytes) -> int | None:
    for tag in tags:
        depth += -1 if tag[1] == outwards else 1
        if depth < 0:
            return tag.start()
    return None


def own_elements(nesting: Nesting, span: Span, before: int, after: int) -> Iterator[Node]:
    """The elements around a stretch that hold neither of the two positions, innermost first."""
    for node in nesting.around(*span).lineage():
        if node.holds(before) or node.holds(after) or not node.parent:
            return
        yield node


class RecordExtents:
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
