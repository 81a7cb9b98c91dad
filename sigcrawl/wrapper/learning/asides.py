"""Learning the patterns for what stands between the records: context, and text to ignore."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable
from functools import partial

from sigcrawl.wrapper.applying import can_be
from sigcrawl.wrapper.learning.drafting import Draft, leaps
from sigcrawl.wrapper.learning.judging import Judge
from sigcrawl.wrapper.learning.lesson import Row
from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.searching import Search, choices_for, starts_for
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.notation import SKIP, Pattern
from sigcrawl.wrapper.source import Span

_SEEDS = 3
_MOST_IGNORED = 6
_LEAST_SHARE = 0.6
_STRAY_MATCH_COST = 0.4
_IGNORED_LINE_COST = 0.08
_HEADING_PATTERN_COST = 0.1
_LONGEST_HEADING = 80


def learn_context(judge: Judge, item: str, stated_once: list[Span]) -> tuple[list[Pattern], int]:
    """Patterns for an item's headings, and where the first that the examples need begins."""
    places = [place for place in judge.places if item in place.example]
    worth = partial(_context_worth, judge, item, places)
    patterns: list[Pattern] = []
    first = judge.page.end
    seeds = {place.example[item]: place for place in reversed(places)}
    for place in list(seeds.values())[::-1][:_SEEDS]:
        found = list(judge.locator.find(item, place.example, Span(0, place.whole.start)))
        headings = [span for span in found if len(judge.outline.lines_in(span)[0].text) <= _LONGEST_HEADING]
        values = [span for span in headings[-1:] if not any(other.covers(span) for other in stated_once)]
        for value in values:
            pattern = _around(judge, place.example, item, value, lambda new: worth([*patterns, new]))
            if pattern and worth([*patterns, pattern]) > worth(patterns) + 0.5:
                patterns.append(pattern)
            first = min(
                [first, *(m.start for p in patterns for m in judge.matches(p) if m.span(item).covers(value))]
            )
    return (patterns, first) if worth(patterns) >= _LEAST_SHARE * len(places) else ([], judge.page.end)


def _context_worth(judge: Judge, item: str, places: list[Place], patterns: list[Pattern]) -> float:
    spans = sorted(match.span(item) for pattern in patterns for match in judge.matches(pattern))
    values = [(span.start, judge.source.value(item, *span)) for span in spans]
    headings = [(at, value) for at, value in values if value and can_be(item, value)]
    starts = [at for at, _ in headings]
    held = [(place, bisect(starts, place.whole.start) - 1) for place in places]
    pairs = Counter((place.example[item], headings[at][1]) for place, at in held if at >= 0)
    right = (
        count * judge.teaching.agreement(item, {item: want}, {item: got})
        for (want, got), count in pairs.items()
    )
    return sum(right) - _HEADING_PATTERN_COST * sum(1 + leaps(pattern) for pattern in patterns)


def learn_ignored(judge: Judge, unwanted: list[Span], records: list[Match]) -> list[Pattern]:
    """Patterns that cover text which only looks like a record, and as little else as they can."""
    values = [record.first_value for record in records]
    patterns = []
    for _ in range(_MOST_IGNORED):
        if not unwanted:
            break
        worth = partial(_ignoring_worth, judge, unwanted, values)
        pattern = _around(judge, {}, SKIP, unwanted[0], worth)
        if pattern and worth(pattern) > 0:
            patterns.append(pattern)
            unwanted = _uncovered(unwanted, judge.matches(pattern))
        else:
            unwanted = unwanted[1:]
    return patterns


def _ignoring_worth(judge: Judge, unwanted: list[Span], values: list[int], pattern: Pattern) -> float:
    matches = judge.matches(pattern)
    if any(bisect(values, match.last_value_end) > bisect(values, match.start - 1) for match in matches):
        return -len(values)
    covered = len(unwanted) - len(_uncovered(unwanted, matches))
    lines = sum(len(judge.outline.lines_in(Span(match.start, match.end))) for match in matches)
    return covered - _IGNORED_LINE_COST * lines - _STRAY_MATCH_COST * max(len(matches) - covered, 0)


def _uncovered(spans: list[Span], matches: list[Match]) -> list[Span]:
    edges = [edge for match in matches for edge in (match.start, match.last_value_end)]
    return [span for span in spans if bisect(edges, span.start) % 2 == 0]


def _around(
    judge: Judge, example: Row, item: str, value: Span, worth: Callable[[Pattern], float]
) -> Pattern | None:
    choices = choices_for(judge, example, item, value, judge.page)
    return Search(judge, choices, worth).best_from(starts_for(Draft(()), item, value, choices))
