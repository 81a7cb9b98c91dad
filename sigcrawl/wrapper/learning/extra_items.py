"""Adding further items, such as a link or a time, to the patterns that find the records."""

from collections.abc import Iterator
from functools import partial

from sigcrawl.wrapper.applying import can_be
from sigcrawl.wrapper.learning.choices import Mark
from sigcrawl.wrapper.learning.drafts import Draft, Slot, long_skips
from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.patterns import PatternSet, from_the_middle
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.learning.search import PatternSearch, choices_for, starts_for
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.notation import Pattern
from sigcrawl.wrapper.source import Span

_MOST_PATTERNS = 12
_EXAMPLES_TRIED = 3
_MOST_NEW_LONG_SKIPS = 3
_NEARBY = 8_000  # characters on either side of a match
_PATTERN_COST = 0.8  # beyond the usual: one record's extra item is not worth a pattern of its own
_SKIP_COST = 0.3
_EFFORT_OF_A_ROW = 3_000


class ItemAdder:
    def __init__(self, pattern_set: PatternSet, items: list[str]) -> None:
        self.pattern_set = pattern_set
        self.items = items
        self._worths: dict[tuple[Scorer, str, Span | None, Place | None], float] = {}

    def extend(self) -> None:
        scorer = self.pattern_set.scorers[0]
        for item in self.items:
            tried: set[Place] = set()
            for _ in range(_EXAMPLES_TRIED):
                seed = next((seed for seed in self._lacking(scorer, item) if seed[0] not in tried), None)
                if not seed or scorer.is_over_budget or len(self.pattern_set.patterns) >= _MOST_PATTERNS:
                    break
                tried.add(seed[0])
                self._add(scorer, item, *seed)

    def _lacking(self, scorer: Scorer, item: str) -> Iterator[tuple[Place, Match, Span]]:
        """The examples whose item is unread, each with its match and the room between its neighbours."""
        matches = scorer.evaluate(self.pattern_set.patterns).matches
        for at, (match, _, place) in from_the_middle(list(enumerate(matches))):
            if place and item in place.example and item not in match.pattern.items:
                start = max(matches[at - 1][0].last_value_end if at else 0, match.start - _NEARBY)
                end = matches[at + 1][0].first_value if at + 1 < len(matches) else scorer.page.end
                if self._item_worth(scorer, item, match, place) < 1:
                    yield place, match, Span(start, min(end, match.end + _NEARBY))

    def _add(self, scorer: Scorer, item: str, place: Place, match: Match, room: Span) -> None:
        patterns = self.pattern_set.patterns
        at = patterns.index(match.pattern)
        draft = _draft_of(match, place)
        values = [
            span
            for span in scorer.locator.find(item, place.example, room)
            if all(span.end <= slot.value.start or slot.value.end <= span.start for slot in draft.slots)
        ]
        key = place.spans[scorer.key_item]
        alternatives = [patterns]
        for value in sorted(values, key=lambda span: abs(span.start - key.start))[:2]:
            choices = choices_for(scorer, place.example, item, value, _free_around(value, draft, room))
            search = PatternSearch(scorer, choices, partial(self._worth_at, at))
            pattern = search.best_from(starts_for(draft, item, value, choices))
            if pattern and long_skips(pattern) <= long_skips(match.pattern) + _MOST_NEW_LONG_SKIPS:
                alternatives += [[*patterns[:at], pattern, *patterns[rest:]] for rest in (at + 1, at)]
        self.pattern_set.patterns = max(alternatives, key=self._score)

    def _worth_at(self, at: int, pattern: Pattern) -> float:
        return self._score([*self.pattern_set.patterns[:at], pattern, *self.pattern_set.patterns[at:]])

    def _score(self, patterns: list[Pattern]) -> float:
        score = self.pattern_set.score(patterns)
        score -= sum(_PATTERN_COST + _SKIP_COST * long_skips(pattern) for pattern in patterns)
        for scorer in self.pattern_set.scorers:
            for match, worth, place in scorer.evaluate(patterns).matches:
                scorer.effort += _EFFORT_OF_A_ROW
                score += sum(self._item_worth(scorer, item, match, place) for item in self.items if worth > 0)
        return score

    def _item_worth(self, scorer: Scorer, item: str, match: Match, place: Place | None) -> float:
        span = match.span(item) if item in match.pattern.items else None
        key = scorer, item, span, place
        if key not in self._worths:
            value = scorer.source.value(item, *span) if span else ""
            if place and not place.guessed and item in place.example:
                right = scorer.rules.agreement(item, place.example, match.row(scorer.source)) > 0.75
                self._worths[key] = 1.0 if right else -1.5 * bool(value)
            elif place and scorer.examples_are_all:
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
