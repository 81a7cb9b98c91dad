"""How well a set of patterns reads a page: its examples first, then whatever is like them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sigcrawl.records import Kind
from sigcrawl.wrapper.drift import checks_for
from sigcrawl.wrapper.learning.examples import ExamplePage, rules_for
from sigcrawl.wrapper.learning.locating import Locator, Place
from sigcrawl.wrapper.learning.markup import Markup, Step
from sigcrawl.wrapper.matching import Match, find_pattern, without_overlaps
from sigcrawl.wrapper.notation import REQUIRED, Pattern, Row
from sigcrawl.wrapper.source import Source, Span

# Work is counted in characters searched, or their equal, and not timed, so that any machine learns the same.
_EFFORT = 500_000_000
_EXAMPLE = 3.0
_WRONG = -1.5
_NOT_LISTED = -0.8
_NO_RECORD = -0.05
_OUTSIDE_SHARE = 0.1  # of the penalty for a wrong match that a region can shut out
_READ_RIGHT = 0.45
_LONGEST_VALUE = 12_000
_OPENING, _CLOSING = re.compile("[(（]"), re.compile("[)）]")


MatchScore = tuple[float, Place | None]  # its worth, and the example that it reads right


@dataclass(frozen=True)
class Evaluation:
    score: float
    matches: list[tuple[Match, float, Place | None]]

    @property
    def good(self) -> list[Match]:
        return [match for match, worth, _ in self.matches if worth > 0]

    @property
    def bad(self) -> list[Match]:
        return [match for match, worth, _ in self.matches if worth < _NO_RECORD]

    @cached_property
    def placed(self) -> set[Place]:
        return {place for _, _, place in self.matches if place}


class Scorer:
    """Scores readings of one page. A page with no examples is scored by those of `model`."""

    def __init__(self, given: ExamplePage, kind: Kind, model: "Scorer | None" = None) -> None:
        self.given = given
        self.kind = kind
        self.rules, self.checks = rules_for(kind), checks_for(kind)
        self.source = Source(given.page)
        self.markup = Markup(self.source)
        self.locator = Locator(self.markup, kind)
        self.page = self.locator.page
        self.places = self.locator.place_all(given.examples)
        self.key_item, self.second_item = REQUIRED[kind]
        self.paths: dict[str, set[tuple[Step, ...]]] = defaultdict(set, model.paths if model else {})
        for place in self.places:
            for item, span in place.spans.items():
                self.paths[item].add(self.markup.path(span.start))
        self._by_key = sorted(self.places, key=self._key_end)
        self.examples_are_all = False
        self.effort = 0
        self._found: dict[Pattern, list[Match]] = {}
        self._match_scores: dict[tuple[Span, Span], MatchScore] = {}

    def _key_end(self, place: Place) -> int:
        return place.spans[self.key_item].end

    def add_guesses(self, guesses: list[Place]) -> None:
        """Count guessed records as ones to read, though for less than examples."""
        if guesses:
            self._by_key = sorted(self._by_key + guesses, key=self._key_end)
            self._match_scores.clear()

    def is_in_example(self, span: Span) -> bool:
        at = bisect(self.places, span.start, key=lambda place: place.whole.end)
        return at < len(self.places) and self.places[at].whole.start < span.end

    @property
    def is_over_budget(self) -> bool:
        return self.effort > _EFFORT

    def allow_more_effort(self) -> None:
        self.effort = min(self.effort, _EFFORT // 2)

    def matches(self, pattern: Pattern) -> list[Match]:
        if pattern not in self._found:
            self._found[pattern] = find_pattern(pattern, self.source, self.page, REQUIRED[self.kind])
            self.effort += len(self.source.markup)
        return self._found[pattern]

    def evaluate(self, patterns: Sequence[Pattern]) -> Evaluation:
        found = list(map(self.matches, patterns))
        matches = found[0] if len(found) == 1 else without_overlaps(found, self.source)
        scored = [(match, *self._match_score(match)) for match in matches]
        self.effort += 1_000 * len(matches)
        worths = [worth for _, worth, _ in scored]
        good = [at for at, worth in enumerate(worths) if worth > 0] or [0]
        inside = sum(worths[good[0] : good[-1] + 1])
        return Evaluation(inside + _OUTSIDE_SHARE * (sum(worths) - inside), scored)

    def _match_score(self, match: Match) -> MatchScore:
        spans = match.span(self.key_item), match.span(self.second_item)
        if spans not in self._match_scores:
            self._match_scores[spans] = self._score_values(*spans)
            self.effort += 30_000
        worth, place = self._match_scores[spans]
        return _NOT_LISTED if self.examples_are_all and not place and worth >= 0 else worth, place

    def _score_values(self, key: Span, second: Span) -> MatchScore:
        if max(key.end - key.start, second.end - second.start) > _LONGEST_VALUE:
            return _WRONG, None
        spans = {self.key_item: key, self.second_item: second}
        row = {item: value for item, span in spans.items() if (value := self.source.value(item, *span))}
        if not self.checks.is_record(row):
            return _NO_RECORD, None
        at = bisect(self._by_key, key.start, key=self._key_end)
        if at < len(self._by_key) and (place := self._by_key[at]).spans[self.key_item].start < key.end:
            worth, read = self._of_example(place, row)
            if read or not place.guessed:
                return worth / (_EXAMPLE if place.guessed else 1), read
        plausibility = self.rules.plausibility(row)
        alike = [self.likeness(item, span) for item, span in spans.items()]
        if self.rules.STRUCTURE_VARIES:
            worth = plausibility * (0.6 + 0.4 * min(alike)) - 0.35 * (min(alike) < 0.5)
        else:
            worth = plausibility * (0.5 + 0.25 * sum(alike)) if alike[0] >= 0.4 else _WRONG
        return worth if plausibility > 0 else _WRONG, None

    def _of_example(self, place: Place, row: Row) -> MatchScore:
        agreements = [self.rules.agreement(item, place.example, row) for item in REQUIRED[self.kind]]
        if min(agreements) < _READ_RIGHT:
            return _WRONG + sum(agreements) * all(agreements), None
        cut_brackets = sum(len(_OPENING.findall(v)) != len(_CLOSING.findall(v)) for v in row.values())
        return _EXAMPLE * agreements[0] * agreements[1] - 0.2 * cut_brackets, place

    def likeness(self, item: str, span: Span) -> float:
        """From 0 to 1: whether a value stands at the same place in the template as the examples' do."""
        path = self.markup.path(self.markup.first_text(*span))
        return (
            1.0
            if path in self.paths[item]
            else max((_likeness(path, other) for other in self.paths[item]), default=0.0)
        )


def _likeness(one: tuple[Step, ...], other: tuple[Step, ...]) -> float:
    faults = 2 * abs(len(one) - len(other))
    for (tag, classes), (other_tag, other_classes) in zip(one, other, strict=False):
        if tag != other_tag:
            return 0.0
        faults += bool(classes and other_classes and classes.isdisjoint(other_classes))
    return max(0.0, 0.95 - 0.25 * faults)
