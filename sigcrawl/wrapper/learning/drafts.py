"""From delimiters around one record's values to a pattern that reads that record."""

from dataclasses import dataclass, replace
from itertools import islice, pairwise
from string import whitespace
from typing import Any, Literal

from sigcrawl.wrapper.delimiters import compile_delimiters
from sigcrawl.wrapper.learning.choices import DelimiterChoice, Mark
from sigcrawl.wrapper.matching import find_pattern
from sigcrawl.wrapper.notation import SKIP, Pattern
from sigcrawl.wrapper.source import Source, Span

Part = Literal["skip_to", "opener", "closer"]
NO_CHOICE = DelimiterChoice(0.0, ())

_MOST_REPEATS = 9
_REPEAT_COST = 0.7
_WHOLE_ELEMENT_BONUS = 0.5


@dataclass(frozen=True, slots=True)
class Slot:
    """One item of a draft, and the delimiters chosen for it."""

    item: str
    value: Span
    opener: DelimiterChoice = NO_CHOICE
    closer: DelimiterChoice = NO_CHOICE
    skip_to: DelimiterChoice = NO_CHOICE


@dataclass(frozen=True, slots=True)
class Draft:
    slots: tuple[Slot, ...]  # in page order
    settled: tuple[Mark, ...] = ()  # the delimiters of a pattern that is being extended

    @property
    def choices(self) -> set[DelimiterChoice]:
        return {choice for slot in self.slots for choice in (slot.skip_to, slot.opener, slot.closer)}

    @property
    def marks(self) -> list[Mark]:
        chosen = {mark for choice in self.choices for mark in choice.marks}
        return _apart(sorted(chosen.union(self.settled), key=lambda mark: (mark.start, -mark.end)))

    def changed(self, item: str, part: Part, choice: DelimiterChoice) -> "Draft":
        change: dict[str, Any] = {part: choice}
        return Draft(tuple(replace(s, **change) if s.item == item else s for s in self.slots), self.settled)

    def plus(self, slot: Slot) -> "Draft":
        return Draft(tuple(sorted((*self.slots, slot), key=lambda slot: slot.value)), self.settled)

    def written(self, source: Source, tight: bool = False) -> tuple[Pattern, float] | None:
        """The pattern and its cost. With `tight`, delimiters that touch have no skip between them."""
        marks = self.marks
        passed = _with_repeats(marks, source)
        if passed is None:
            return None
        text, waiting = passed[0].literal, list(self.slots)
        for before, mark in pairwise(passed):
            between = source.markup[before.end : mark.start]
            if waiting and before.end <= waiting[0].value.start and waiting[0].value.end <= mark.start:
                text += f"{{{waiting.pop(0).item}}}"
            elif not _touch(before, between, mark, tight):
                text += f"{{{SKIP}}}"
            text += mark.literal
        # A line break that closes one item and opens the next is one assumption about the page, not two.
        costs = {
            choice.marks if _is_line_break(choice) else choice: choice.cost
            for choice in sorted(self.choices, reverse=True)
        }
        cost = sum(costs.values()) + _REPEAT_COST * (len(passed) - len(marks))
        pattern = Pattern(text)
        is_whole = bool(pattern.element_tags) and not long_skips(pattern)
        return None if waiting else (pattern, cost - _WHOLE_ELEMENT_BONUS * is_whole)

    def is_read_by(self, pattern: Pattern, source: Source) -> bool:
        marks = self.marks
        return any(
            all(match.span(slot.item).covers(slot.value) for slot in self.slots)
            for match in find_pattern(pattern, source, Span(marks[0].start, marks[-1].end))[:1]
        )


def long_skips(pattern: Pattern) -> int:
    """How many of a pattern's skips pass more than a tag's attributes."""
    return pattern.items.count(SKIP) - pattern.text.count(f"{{{SKIP}}}>")


def _is_line_break(choice: DelimiterChoice) -> bool:
    return [mark.literal for mark in choice.marks] in (["<br>"], ["\n"])


def _touch(before: Mark, between: str, mark: Mark, tight: bool) -> bool:
    if mark.literal == ">":  # other records may have more attributes
        return False
    return tight and (not between or (not between.strip(whitespace) and before.literal.endswith(">")))


def _apart(marks: list[Mark]) -> list[Mark]:
    kept = marks[:1]
    for mark in marks[1:]:
        if mark.start >= kept[-1].end:
            kept.append(mark)
    return kept


def _with_repeats(marks: list[Mark], source: Source) -> list[Mark] | None:
    """A search stops at the first of its kind, so those before the one that is meant must be passed too."""
    passed = marks[:1]
    for mark in marks[1:]:
        (delimiter,) = compile_delimiters([mark.literal])
        earlier = list(
            islice(delimiter.finditer(source.folded, passed[-1].end, mark.start), _MOST_REPEATS + 1)
        )
        if len(earlier) > _MOST_REPEATS:
            return None
        passed += [*(Mark(*found.span(), mark.literal) for found in earlier), mark]
    return passed
