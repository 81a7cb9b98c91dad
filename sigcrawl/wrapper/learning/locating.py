"""Where in a page's source each example stands."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import sqrt

from sigcrawl.records import Kind
from sigcrawl.text import fold
from sigcrawl.wrapper.learning.examples import rules_for
from sigcrawl.wrapper.learning.markup import Markup
from sigcrawl.wrapper.notation import REQUIRED, Row
from sigcrawl.wrapper.source import Span

_MOST_PLACES = 40
_LINES_APART = 40
_CHARACTERS_BETWEEN_NAMES = 700
_LINK = re.compile(r"""\s[\w-]*+=(["'])([^"'<>]*+)\1""")
_LABEL = re.compile(r"""\s(?:alt|title|aria-label)=(["'])((?:(?!\1)[^<>])++)\1""")
_STRUCK = frozenset(("s", "del", "strike"))


@dataclass(frozen=True, eq=False)
class Place:
    """An example, and the tightest stretch of source that holds each item that a record needs."""

    example: Row
    spans: dict[str, Span]
    guessed: bool = False

    @property
    def key_first(self) -> bool:
        key, second = self.spans.values()
        return key < second

    @property
    def whole(self) -> Span:
        key, second = self.spans.values()
        return Span(min(key.start, second.start), max(key.end, second.end))


class Locator:
    def __init__(self, markup: Markup, kind: Kind) -> None:
        self.markup = markup
        self.rules = rules_for(kind)
        self.key_item, self.second_item = REQUIRED[kind]
        self.page = Span(0, len(markup.source.markup))

    def place_all(self, examples: list[Row]) -> list[Place]:
        """A text may stand in several places, so the examples settle on markup that most of them share."""
        options = [self.places(example, self.page) for example in examples]
        votes = Counter(shape for places in options for shape in set(map(self._shape, places)))
        taken: set[Span] = set()
        chosen = []
        for places in options:
            free = [place for place in places if taken.isdisjoint(place.spans.values())]
            if free:
                chosen.append(
                    max(free, key=lambda p: self._place_score(p) + 2 * votes[self._shape(p)] / len(options))
                )
                taken.update(chosen[-1].spans.values())
        return sorted(chosen, key=lambda place: place.whole)

    def place(self, alternatives: list[Row], within: Span, key_first: bool) -> Place | None:
        """The best place for any of several guesses at one record."""
        places = [place for example in alternatives for place in self.places(example, within)]
        return max(
            places, key=lambda p: self._place_score(p) + 0.3 * (p.key_first == key_first), default=None
        )

    def places(self, example: Row, within: Span) -> list[Place]:
        places = []
        for key in islice(self._keys(example[self.key_item], within), _MOST_PLACES):
            seconds = list(self.find(self.second_item, example, self._near(key, within)))
            before = [span for span in seconds if span.end <= key.start][-3:]
            after = [span for span in seconds if span.start >= key.end][:3]
            places += [
                Place(example, {self.key_item: key, self.second_item: span}) for span in after + before
            ]
        return places

    def find(self, item: str, example: Row, within: Span) -> Iterator[Span]:
        """The places of one item's value."""
        wanted = example[item]
        if item in ("url", "image"):
            yield from self._links(item, example, within)
        elif self.rules.find(item, wanted, "") is None:
            yield from self._sequences(wanted.split("\n"), within)
        else:
            for line in self.markup.lines_in(within):
                for start, end in self.rules.find(item, wanted, line.text) or ():
                    span = line.span(start, end)
                    if within.start <= span.start and span.end <= within.end:
                        yield span

    def _keys(self, text: str, within: Span) -> Iterator[Span]:
        """A name that the page cuts short, or puts together from parts, is found by its greater part."""
        folded = fold(text)
        half = len(folded) * 3 // 5
        for part in (folded, folded[:half], folded[-half:]) if half > 5 else (folded,):
            spans = self.markup.occurrences(part, within)
            if first := next(spans, None):
                yield first
                yield from spans
                return
        if self.key_item == "name":
            yield from (span for span in self._labels.get(folded, ()) if within.covers(span))

    @cached_property
    def _labels(self) -> dict[str, list[Span]]:
        """A card may show a picture alone, and name the product in an attribute. By folded text."""
        spans = defaultdict(list)
        for label in _LABEL.finditer(self.markup.source.folded):
            spans[fold(self.markup.source.value("name", *label.span(2)))].append(Span(*label.span(2)))
        return spans

    def _sequences(self, texts: list[str], within: Span) -> Iterator[Span]:
        for first in self.markup.occurrences(texts[0], within):
            last: Span | None = first
            for text in texts[1:]:
                if last:
                    rest = Span(last.end, min(within.end, last.end + _CHARACTERS_BETWEEN_NAMES))
                    last = next(self.markup.occurrences(text, rest), None)
            if last:
                yield Span(first.start, last.end)

    def _links(self, item: str, example: Row, within: Span) -> Iterator[Span]:
        for attribute in _LINK.finditer(self.markup.source.markup, *within):
            link = html.unescape(attribute[2]).strip()
            if re.search(r"[./?]", link) and self.rules.agreement(item, example, {item: link}):
                yield Span(*attribute.span(2))

    def _near(self, span: Span, within: Span) -> Span:
        lines, at = self.markup.lines, self.markup.line_index(span.start)
        first, last = lines[max(at - _LINES_APART, 0)], lines[min(at + _LINES_APART, len(lines) - 1)]
        return Span(max(first.whole.start, within.start), min(last.whole.end, within.end))

    def _shape(self, place: Place) -> tuple[object, ...]:
        key, second = place.spans.values()
        paths = ([tag for tag, _ in self.markup.path(span.start)] for span in (key, second))
        holder = self.markup.nesting.around(*place.whole)
        return key < second, *map(tuple, paths), len(self.markup.path(holder.inner_start))

    def _place_score(self, place: Place) -> float:
        """The two items should be close, fill their texts, and stand among many of their like."""
        markup = self.markup
        key, second = place.spans.values()
        holder = markup.nesting.around(*place.whole)
        apart = abs(markup.line_index(key.start) - markup.line_index(second.start))
        held = markup.line_index(holder.inner_end) - markup.line_index(holder.inner_start)
        texts = markup.source.markup[markup.token_at(key.start).start : markup.token_at(key.end - 1).end]
        filled = (key.end - key.start) / max(len(texts.strip()), 1)
        struck = any(node.name in _STRUCK for node in markup.nesting.around(*second).lineage())
        siblings = self._line_counts[markup.path(key.start)]
        return (
            filled
            - 0.4 * sqrt(apart)
            - 0.15 * sqrt(min(held, 100))
            + 0.15 * sqrt(min(siblings, 30))
            + 0.1 * (key < second)
            - 2 * struck
        )

    @cached_property
    def _line_counts(self) -> Counter[object]:
        return Counter(self.markup.path(line.whole.start) for line in self.markup.lines)
