"""The card or row that each record takes up, and the text of a region that is in none.

A card has more than the pattern reads, such as a list price or an abstract, and that is no unread record.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import median_low

from sigcrawl.wrapper.applying import Application
from sigcrawl.wrapper.nesting import Nesting, Node
from sigcrawl.wrapper.notation import EOF, SOF
from sigcrawl.wrapper.source import Span

_CONTAINERS = frozenset("div li td tr p ul ol dl dd dt table article section form figure".split())
_SAMPLE = 5


class RecordCards:
    def __init__(self, application: Application) -> None:
        self.application = application
        self._source, self._records = application.source, application.records

    @cached_property
    def spans(self) -> list[Span]:
        """Of each record's element, or else of the record with the rest of its line."""
        spans, element = [], None
        for at, record in enumerate(self._records):
            element = self._element(at, element)
            end = element.end if element else self._line_end(at)
            spans.append(
                Span(min(record.start, element.start) if element else record.start, max(record.end, end))
            )
        return spans

    def gap(self, at: int) -> Span:
        """From the record before this one, or the region's edge, up to this one, or the other edge."""
        records, region = self._records, self.application.region
        return Span(
            records[at - 1].end if at else region.start,
            records[at].start if at < len(records) else region.end,
        )

    @cached_property
    def between(self) -> dict[int, Span]:
        """What stands before each card and after the last, by the number of its gap, if it has any text."""
        count, region, bounds = len(self._records), self.application.region, self.application.format.region
        if not count:
            return {0: region}
        # Where a format sets no bound, the element that holds the records does, and keeps side bars out.
        holder = self._nesting.around(self._records[0].first_value, self._records[-1].last_value_end)
        holder = (holder.parent or holder) if count == 1 else holder
        cards = self.spans
        starts = [holder.inner_start if bounds.head == SOF else region.start, *(card.end for card in cards)]
        ends = [*(card.start for card in cards), holder.inner_end if bounds.tail == EOF else region.end]
        return {
            at: Span(start, end)
            for at, (start, end) in enumerate(zip(starts, ends, strict=True))
            if start < end
            and not self._source.markup[start:end].isspace()
            and self._source.text_nodes(start, end)
        }

    def unread_texts(self, also_read: Sequence[Span] = ()) -> list[tuple[Span, str]]:
        """Each stretch outside the cards, their context, what is ignored and `also_read`, with its text."""
        spans = self.uncovered(list(self.between.values()), also_read)
        return [(span, text) for span in spans if (text := self._source.text(*span))]

    def uncovered(self, spans: list[Span], also_read: Sequence[Span] = ()) -> Iterator[Span]:
        """The parts of `spans`, which are in page order, outside context, what is ignored and `also_read`."""
        others = (Span(match.start, match.end) for match in self.application.other_matches)
        waiting = sorted([*also_read, *others], reverse=True)
        covered_to = 0
        for start, end in spans:
            while waiting and waiting[-1].start < end:
                cover = waiting.pop()
                if (at := max(start, covered_to)) < cover.start:
                    yield Span(at, cover.start)
                covered_to = max(covered_to, cover.end)
            if (at := max(start, covered_to)) < end:
                yield Span(at, end)

    def own_elements(self, values: Span, before: int, after: int) -> Iterator[Node]:
        """The elements around a stretch that hold neither of two positions, innermost first."""
        for node in self._nesting.around(*values).lineage():
            if node.holds(before) or node.holds(after) or not node.parent:
                return
            yield node

    def _element(self, at: int, previous: Node | None) -> Node | None:
        """Mostly it follows the `previous` record's, which spares a search."""
        pattern = self._records[at].pattern
        if pattern.element_tags or not (height := self._usual_heights[pattern.text]):
            return None
        values, before, after = self._surroundings(at)
        guess = previous and self._nesting.next_like(previous)
        if guess and guess.holds(values.start) and guess.holds(values.end) and not guess.holds(after):
            return guess
        return [None, *self.own_elements(values, before, after)][: height + 1][-1]

    def _line_end(self, at: int) -> int:
        values, _, after = self._surroundings(at)
        return self._source.line_end(values.end, after if after > 0 else self.application.region.end)

    def _surroundings(self, at: int) -> tuple[Span, int, int]:
        """A record's values, and a position in each of its neighbours."""
        records = self._records
        before = records[at - 1].first_value if at else -1
        after = records[at + 1].first_value if at + 1 < len(records) else -1
        return Span(records[at].first_value, records[at].last_value_end), before, after

    @cached_property
    def _usual_heights(self) -> dict[str, int]:
        """By pattern. A record that is alone in its list must not claim the list, so none goes above most."""
        numbers = defaultdict(list)
        for at, record in enumerate(self._records):
            numbers[record.pattern.text].append(at)
        return {text: self._usual_height(alike) for text, alike in numbers.items()}

    def _usual_height(self, alike: list[int]) -> int:
        sample = alike[:: len(alike) // _SAMPLE or 1]
        heights = [len(list(self.own_elements(*self._surroundings(at)))) for at in sample]
        return median_low(heights) if len(heights) > 1 else 1

    @cached_property
    def _nesting(self) -> Nesting:
        return Nesting(self._source.page, len(self._source.markup), _CONTAINERS)
