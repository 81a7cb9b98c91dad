"""Adding further items, such as a link or a time, to the patterns that find the records."""

from collections.abc import Iterator
from functools import partial

from sigcrawl.wrapper.applying import can_be
from sigcrawl.wrapper.learning.covering import Cover
from sigcrawl.wrapper.learning.drafting import Draft, Slot, leaps
from sigcrawl.wrapper.learning.judging import Judge
from sigcrawl.wrapper.learning.landmarks import Mark
from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.searching import Search, choices_for, starts_for
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.notation import Pattern
from sigcrawl.wrapper.source import Span

_MOST_PATTERNS = 12
_SEEDS = 3
_MOST_NEW_LEAPS = 3
_BYTES_AROUND = 8_000
_PATTERN_COST = 0.8  # beyond the cover's: one record's extra item is not worth a pattern of its own
_SKIP_COST = 0.3
_EFFORT_OF_A_ROW = 3_000


class Extender:
    def __init__(self, cover: Cover, items: list[str]) -> None:
        self.cover = cover
        self.items = items
        self._worths: dict[tuple[Judge, str, Span | None, Place | None], float] = {}

    def extend(self) -> None:
        judge = self.cover.judges[0]
        for item in self.items:
            tried: set[Place] = set()
            while len(tried) < _SEEDS and len(self.cover.patterns) < _MOST_PATTERNS and not judge.is_spent:
                seed = next((seed for seed in self._lacking(judge, item) if seed[0] not in tried), None)
                if not seed:
                    break
                tried.add(seed[0])
                self._add(judge, item, *seed)

    def _lacking(self, judge: Judge, item: str) -> Iterator[tuple[Place, Match, Span]]:
        """The examples whose item is unread, each with its match and the room between its neighbours."""
        marking = judge.mark(self.cover.patterns)
        matches = marking.matches
        middle = len(matches) // 2
        for at in (*range(middle, len(matches)), *range(middle)):
            match, place = matches[at], marking.verdicts[at].place
            if place and item in place.example and item not in match.pattern.items:
                start = max(matches[at - 1].last_value_end if at else 0, match.start - _BYTES_AROUND)
                end = matches[at + 1].first_value if at + 1 < len(matches) else judge.page.end
                if self._item_worth(judge, item, match, place) < 1:
                    yield place, match, Span(start, min(end, match.end + _BYTES_AROUND))

    def _add(self, judge: Judge, item: str, place: Place, match: Match, room: Span) -> None:
        patterns = self.cover.patterns
        at = patterns.index(match.pattern)
        draft = _draft_of(match, place)
        values = [
            span
            for span in judge.locator.find(item, place.example, room)
            if all(span.end <= slot.value.start or slot.value.end <= span.start for slot in draft.slots)
        ]
        key = place.spans[judge.key_item]
        rivals = [patterns]
        for value in sorted(values, key=lambda span: abs(span.start - key.start))[:2]:
            choices = choices_for(judge, place.example, item, value, _free_around(value, draft, room))
            search = Search(judge, choices, partial(self._worth_at, at))
            pattern = search.best_from(starts_for(draft, item, value, choices))
            if pattern and leaps(pattern) <= leaps(match.pattern) + _MOST_NEW_LEAPS:
                rivals += [[*patterns[:at], pattern, *patterns[rest:]] for rest in (at + 1, at)]
        self.cover.patterns = max(rivals, key=self._score)

    def _worth_at(self, at: int, pattern: Pattern) -> float:
        return self._score([*self.cover.patterns[:at], pattern, *self.cover.patterns[at:]])

    def _score(self, patterns: list[Pattern]) -> float:
        score = self.cover.score(patterns) - sum(_PATTERN_COST + _SKIP_COST * leaps(p) for p in patterns)
        for judge in self.cover.judges:
            marking = judge.mark(patterns)
            judge.effort += _EFFORT_OF_A_ROW * len(marking.matches)
            for match, verdict in zip(marking.matches, marking.verdicts, strict=True):
                if verdict.worth > 0:
                    score += sum(self._item_worth(judge, item, match, verdict.place) for item in self.items)
        return score

    def _item_worth(self, judge: Judge, item: str, match: Match, place: Place | None) -> float:
        span = match.span(item) if item in match.pattern.items else None
        key = judge, item, span, place
        if key not in self._worths:
            value = judge.source.value(item, *span) if span else ""
            if place and not place.guessed and item in place.example:
                right = judge.teaching.agreement(item, place.example, match.row(judge.source)) > 0.75
                self._worths[key] = 1.0 if right else -1.5 * bool(value)
            elif place and judge.examples_are_all:
                self._worths[key] = -1.0 * bool(value)
            else:
                self._worths[key] = (0.5 if can_be(item, value) else -1.0) * bool(value)
        return self._worths[key]


def _draft_of(match: Match, place: Place) -> Draft:
    pattern = match.pattern
    edges = [match.start, *(edge for gap in match.gaps for edge in gap), match.end]
    marks = map(Mark, edges[::2], edges[1::2], pattern.literals)
    slots = []
    for at in pattern.named:
        gap, item = Span(*match.gaps[at]), pattern.items[at]
        value = place.spans.get(item, gap)
        slots.append(Slot(item, value if gap.covers(value) else gap))
    return Draft(tuple(slots), tuple(marks))


def _free_around(value: Span, draft: Draft, room: Span) -> Span:
    taken = [slot.value for slot in draft.slots]
    return Span(
        max([room.start, *(span.end for span in taken if span.end <= value.start)]),
        min([room.end, *(span.start for span in taken if span.start >= value.end)]),
    )
