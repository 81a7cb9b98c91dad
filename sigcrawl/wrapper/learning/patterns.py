"""Finding the patterns: each drafted from a record that is still unread, until all are read."""

import re
from collections.abc import Iterator
from itertools import product
from typing import TypeVar

from sigcrawl.wrapper.learning.drafts import NO_CHOICE, Draft, Slot, long_skips
from sigcrawl.wrapper.learning.guesses import guess_places
from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.learning.search import PatternSearch, choices_for
from sigcrawl.wrapper.notation import Pattern
from sigcrawl.wrapper.source import Span

Record = TypeVar("Record")

_MOST_PATTERNS = 10
_MOST_EXAMPLES_TRIED = 20  # a page
_SHARE_THAT_MEANS_ALL = 0.75
_PATTERN_COST = 0.3
_SKIP_COST = 0.2
_FREE_SKIPS = 2
# What changes between pages that are typed by hand: the level of a heading, and a tag's attributes.
_LOOSER = ((re.compile(r"<(/?)h\d>"), r"<\1h{_}>"), (re.compile(r"<(?!br>)(\w+)>"), r"<\1{_}>"))


def _cost(pattern: Pattern) -> float:
    """A long chain of skips that reads one record says nothing about the next page."""
    return _PATTERN_COST + _SKIP_COST * max(long_skips(pattern) - _FREE_SKIPS, 0)


def from_the_middle(records: list[Record]) -> list[Record]:
    """The first record of a list is often unlike the rest."""
    return records[len(records) // 2 :] + records[: len(records) // 2]


class PatternSet:
    def __init__(self, scorers: list[Scorer]) -> None:
        self.scorers = scorers
        self.patterns: list[Pattern] = []
        self._tried: set[tuple[Scorer, Span]] = set()

    def score(self, patterns: list[Pattern]) -> float:
        return sum(scorer.evaluate(patterns).score for scorer in self.scorers) - sum(map(_cost, patterns))

    def find(self) -> None:
        """Patterns for the examples and, unless they are all of a page's records, for likely others."""
        self._read_examples()
        for scorer in self.scorers:
            evaluation = scorer.evaluate(self.patterns)
            listed = len(evaluation.placed)
            scorer.examples_are_all = listed > max(2, _SHARE_THAT_MEANS_ALL * len(evaluation.good))
        if any(scorer.examples_are_all and scorer.evaluate(self.patterns).bad for scorer in self.scorers):
            afresh = PatternSet(self.scorers)  # what is not listed now counts against a pattern
            afresh._read_examples()
            self.patterns = max(self._pruned(self.patterns), afresh.patterns, key=self.score)
        for scorer in (scorer for scorer in self.scorers if not scorer.examples_are_all):
            key_first = self.scorers[0].places[0].key_first
            guesses = guess_places(scorer, scorer.evaluate(self.patterns).good, key_first)
            scorer.add_guesses(guesses)
            self._read(scorer, guesses)

    def _read_examples(self) -> None:
        for scorer in self.scorers:
            self._read(scorer, scorer.places)

    def _read(self, scorer: Scorer, places: list[Place]) -> None:
        """Add a pattern for each place that is still unread, where the reading as a whole gains by it."""
        evaluation = scorer.evaluate(self.patterns)
        for place in from_the_middle(places):
            has_tried_enough = len(self._tried) >= _MOST_EXAMPLES_TRIED * len(self.scorers)
            if (
                has_tried_enough
                or len(self.patterns) >= _MOST_PATTERNS
                or (scorer.is_over_budget and self.patterns)
            ):
                return
            if place not in evaluation.placed and (scorer, whole := place.whole) not in self._tried:
                self._tried.add((scorer, whole))
                is_misread = any(
                    m.start <= whole.end and whole.start <= m.end for m, _, _ in evaluation.matches
                )
                self._add(scorer, place, 0 if is_misread else len(self.patterns))
                evaluation = scorer.evaluate(self.patterns)

    def _add(self, scorer: Scorer, place: Place, position: int) -> None:
        before, after = self.patterns[:position], self.patterns[position:]
        (first_item, first), (second_item, second) = sorted(place.spans.items(), key=lambda pair: pair[1])
        choices = choices_for(scorer, place.example, first_item, first, Span(0, second.start))
        choices |= choices_for(scorer, place.example, second_item, second, Span(first.end, scorer.page.end))
        search = PatternSearch(scorer, choices, lambda pattern: self.score([*before, pattern, *after]))

        def starts(from_further_out: bool) -> Iterator[Draft]:
            combinations = product(
                choices[first_item, "skip_to"][1:9] if from_further_out else [NO_CHOICE],
                choices[first_item, "opener"][:4],
                choices[first_item, "closer"][:2],
                choices[second_item, "opener"][:3],
                choices[second_item, "closer"][:4],
            )
            for skip_to, opener, closer, *edges in combinations:
                leading = Slot(first_item, first, opener, closer, skip_to)
                yield Draft((leading, Slot(second_item, second, *edges)))

        found = filter(None, (search.best_from(starts(further)) for further in (False, True)))
        alternatives = [self._pruned([*before, pattern, *after]) for pattern in found]
        self.patterns = max([self.patterns, *alternatives], key=self.score)

    def loosen(self) -> None:
        """Let the patterns assume less, where the pages at hand are read as well."""
        for at, (strict, loose) in product(range(len(self.patterns)), _LOOSER):
            looser = Pattern(strict.sub(loose, self.patterns[at].text))
            patterns = [*self.patterns[:at], looser, *self.patterns[at + 1 :]]
            self.patterns = max(patterns, self.patterns, key=self.score)

    def _pruned(self, patterns: list[Pattern]) -> list[Pattern]:
        for pattern in patterns:
            others = [other for other in patterns if other is not pattern]
            if others and self.score(others) >= self.score(patterns):
                patterns = others
        return patterns
