"""The search among landmarks for the draft whose pattern is worth the most."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from sigcrawl.wrapper.learning import landmarks
from sigcrawl.wrapper.learning.drafting import NO_LANDMARK, Draft, Part, Slot
from sigcrawl.wrapper.learning.judging import Judge
from sigcrawl.wrapper.learning.landmarks import Landmark
from sigcrawl.wrapper.learning.lesson import Row
from sigcrawl.wrapper.notation import SKIP, Pattern
from sigcrawl.wrapper.source import Span

Choices = dict[tuple[str, Part], list[Landmark]]

_UNUSABLE = float("-inf")
_COST_WEIGHT = 0.04
_MOST_CHOICES = 14
_ROUNDS = 3
_EFFORT_OF_A_DRAFT = 60_000


class Search:
    def __init__(self, judge: Judge, choices: Choices, worth: Callable[[Pattern], float]) -> None:
        self.judge = judge
        self.choices = choices
        self.worth = worth
        self._worths: dict[Pattern, float] = {}

    def best_from(self, starts: Iterable[Draft]) -> Pattern | None:
        """Take the first usable draft, and change one landmark at a time for as long as that gains."""
        draft = next((start for start in starts if self._score(start) > _UNUSABLE), None)
        if not draft:
            return None
        best = self._score(draft)
        for _ in range(_ROUNDS):
            before = best
            for item, part in self.choices:
                for rival in list(self._rivals(draft, item, part)):
                    if not self.judge.is_spent and (score := self._score(rival)) > best:
                        draft, best = rival, score
            if best == before:
                break
        spellings = filter(None, (draft.written(self.judge.source, tight) for tight in (True, False)))
        return max((pattern for pattern, _ in spellings), key=lambda pattern: self._worth(pattern, draft))

    def _rivals(self, draft: Draft, item: str, part: Part) -> Iterator[Draft]:
        for landmark in self.choices[item, part]:
            yield (rival := draft.changed(item, part, landmark))
            if part == "opener":
                yield rival.changed(item, "signpost", NO_LANDMARK)

    def _score(self, draft: Draft) -> float:
        self.judge.effort += _EFFORT_OF_A_DRAFT
        written = draft.written(self.judge.source)
        return self._worth(written[0], draft) - _COST_WEIGHT * written[1] if written else _UNUSABLE

    def _worth(self, pattern: Pattern, draft: Draft) -> float:
        if pattern not in self._worths:
            usable = draft.is_read_by(pattern, self.judge.source)
            self._worths[pattern] = self.worth(pattern) if usable else _UNUSABLE
        return self._worths[pattern]


def choices_for(judge: Judge, example: Row, item: str, value: Span, room: Span) -> Choices:
    """The landmarks within `room` between which an item reads as the example has it, the best first."""
    outline = judge.outline
    signposts = [NO_LANDMARK, *landmarks.signposts(outline, value, room.start)][: 2 * _MOST_CHOICES]
    if item != SKIP and outline.is_in_tag(value):
        opener, closer = landmarks.attribute_edges(outline, value)
        return {(item, "opener"): [opener], (item, "signpost"): signposts, (item, "closer"): [closer]}

    def agreement(span: tuple[int, int]) -> float:
        if item == SKIP:
            return 1.0
        return judge.teaching.agreement(item, example, {**example, item: judge.source.value(item, *span)})

    def fitting(spans: dict[Landmark, tuple[int, int]]) -> list[Landmark]:
        known = {span: agreement(span) for span in set(spans.values())}
        fit = [landmark for landmark, span in spans.items() if known[span] > 0]
        return sorted(fit, key=lambda landmark: landmark.cost - 5 * known[spans[landmark]])[:_MOST_CHOICES]

    openers, closers = (
        landmarks.openers(outline, item, value, room.start),
        landmarks.closers(outline, item, value, room.end),
    )
    return {
        (item, "opener"): fitting({opener: (opener.end, value.end) for opener in openers}),
        (item, "signpost"): signposts,
        (item, "closer"): fitting({closer: (value.start, closer.start) for closer in closers}),
    }


def starts_for(draft: Draft, item: str, value: Span, choices: Choices) -> Iterator[Draft]:
    """The draft with one more item, between its likeliest landmarks."""
    combinations = product(
        choices[item, "signpost"][:12], choices[item, "opener"][:3], choices[item, "closer"][:2]
    )
    return (
        draft.plus(Slot(item, value, opener, closer, signpost)) for signpost, opener, closer in combinations
    )
