"""The search among delimiters for the draft whose pattern is worth the most."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from sigcrawl.wrapper.learning.choices import DelimiterChoice, attribute_edges, closers, openers, skips_to
from sigcrawl.wrapper.learning.drafts import NO_CHOICE, Draft, Part, Slot
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.notation import SKIP, Pattern, Row
from sigcrawl.wrapper.source import Span

Choices = dict[tuple[str, Part], list[DelimiterChoice]]

_UNUSABLE = float("-inf")
_COST_WEIGHT = 0.04
_MOST_CHOICES = 14
_ROUNDS = 3
_EFFORT_OF_A_DRAFT = 60_000


class PatternSearch:
    def __init__(self, scorer: Scorer, choices: Choices, worth: Callable[[Pattern], float]) -> None:
        self.scorer = scorer
        self.choices = choices
        self.worth = worth
        self._worths: dict[Pattern, float] = {}

    def best_from(self, starts: Iterable[Draft]) -> Pattern | None:
        """Take the first usable draft, and change one choice at a time for as long as that gains."""
        draft = next((start for start in starts if self._score(start) > _UNUSABLE), None)
        if not draft:
            return None
        best = self._score(draft)
        for _ in range(_ROUNDS):
            before = best
            for item, part in self.choices:
                for alternative in list(self._alternatives(draft, item, part)):
                    if not self.scorer.is_over_budget and (score := self._score(alternative)) > best:
                        draft, best = alternative, score
            if best == before:
                break
        spellings = filter(None, (draft.written(self.scorer.source, tight) for tight in (True, False)))
        return max((pattern for pattern, _ in spellings), key=lambda pattern: self._worth(pattern, draft))

    def _alternatives(self, draft: Draft, item: str, part: Part) -> Iterator[Draft]:
        for choice in self.choices[item, part]:
            yield (alternative := draft.changed(item, part, choice))
            if part == "opener":
                yield alternative.changed(item, "skip_to", NO_CHOICE)

    def _score(self, draft: Draft) -> float:
        self.scorer.effort += _EFFORT_OF_A_DRAFT
        written = draft.written(self.scorer.source)
        return self._worth(written[0], draft) - _COST_WEIGHT * written[1] if written else _UNUSABLE

    def _worth(self, pattern: Pattern, draft: Draft) -> float:
        if pattern not in self._worths:
            usable = draft.is_read_by(pattern, self.scorer.source)
            self._worths[pattern] = self.worth(pattern) if usable else _UNUSABLE
        return self._worths[pattern]


def choices_for(scorer: Scorer, example: Row, item: str, value: Span, room: Span) -> Choices:
    """The delimiters within `room` between which an item reads as the example has it, the best first."""
    markup = scorer.markup
    skips = [NO_CHOICE, *skips_to(markup, value, room.start)][: 2 * _MOST_CHOICES]
    if item != SKIP and markup.is_in_tag(value):
        opener, closer = attribute_edges(markup, value)
        return {(item, "opener"): [opener], (item, "skip_to"): skips, (item, "closer"): [closer]}

    def agreement(span: tuple[int, int]) -> float:
        if item == SKIP:
            return 1.0
        return scorer.rules.agreement(item, example, {**example, item: scorer.source.value(item, *span)})

    def fitting(spans: dict[DelimiterChoice, tuple[int, int]]) -> list[DelimiterChoice]:
        known = {span: agreement(span) for span in set(spans.values())}
        fit = [choice for choice, span in spans.items() if known[span] > 0]
        return sorted(fit, key=lambda choice: choice.cost - 5 * known[spans[choice]])[:_MOST_CHOICES]

    before, after = openers(markup, item, value, room.start), closers(markup, item, value, room.end)
    return {
        (item, "opener"): fitting({opener: (opener.end, value.end) for opener in before}),
        (item, "skip_to"): skips,
        (item, "closer"): fitting({closer: (value.start, closer.start) for closer in after}),
    }


def starts_for(draft: Draft, item: str, value: Span, choices: Choices) -> Iterator[Draft]:
    """The draft with one more item, between its likeliest delimiters."""
    combinations = product(
        choices[item, "skip_to"][:12], choices[item, "opener"][:3], choices[item, "closer"][:2]
    )
    return (
        draft.plus(Slot(item, value, opener, closer, skip_to)) for skip_to, opener, closer in combinations
    )
