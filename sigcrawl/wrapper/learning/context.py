"""Learning the patterns for what stands between the records: context, and text to ignore."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable
from functools import partial

from sigcrawl.wrapper.applying import can_be
from sigcrawl.wrapper.learning.drafts import Draft, long_skips
from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.learning.search import PatternSearch, choices_for, starts_for
from sigcrawl.wrapper.matching import Match, find_bounds
from sigcrawl.wrapper.notation import SKIP, Bounds, Pattern, Row
from sigcrawl.wrapper.source import Span

_EXAMPLES_TRIED = 3
_MOST_IGNORED = 6
_LEAST_SHARE = 0.6
_STRAY_MATCH_COST = 0.4
_IGNORED_LINE_COST = 0.08
_HEADING_PATTERN_COST = 0.1
_LONGEST_HEADING = 80


def learn_context(scorer: Scorer, commondata: dict[str, Bounds]) -> tuple[list[Pattern], int]:
    """Patterns for headings, and where the first that the examples need begins."""
    found = (find_bounds(bounds, scorer.source) for bounds in commondata.values())
    stated_once = [span for span in found if isinstance(span, Span)]
    learned = [_headings(scorer, item, stated_once) for item in scorer.rules.CONTEXT_ITEMS]
    start = min((start for _, start in learned), default=scorer.page.end)
    return [pattern for patterns, _ in learned for pattern in patterns], start


def _headings(scorer: Scorer, item: str, stated_once: list[Span]) -> tuple[list[Pattern], int]:
    places = [place for place in scorer.places if item in place.example]
    worth = partial(_context_worth, scorer, item, places)
    patterns: list[Pattern] = []
    first = scorer.page.end
    seeds = {place.example[item]: place for place in reversed(places)}
    for place in list(seeds.values())[::-1][:_EXAMPLES_TRIED]:
        found = list(scorer.locator.find(item, place.example, Span(0, place.whole.start)))
        headings = [span for span in found if len(scorer.markup.lines_in(span)[0].text) <= _LONGEST_HEADING]
        values = [span for span in headings[-1:] if not any(other.covers(span) for other in stated_once)]
        for value in values:
            pattern = _around(scorer, place.example, item, value, lambda new: worth([*patterns, new]))
            if pattern and worth([*patterns, pattern]) > worth(patterns) + 0.5:
                patterns.append(pattern)
            first = min(
                [first, *(m.start for p in patterns for m in scorer.matches(p) if m.span(item).covers(value))]
            )
    return (patterns, first) if worth(patterns) >= _LEAST_SHARE * len(places) else ([], scorer.page.end)


def _context_worth(scorer: Scorer, item: str, places: list[Place], patterns: list[Pattern]) -> float:
    spans = sorted(match.span(item) for pattern in patterns for match in scorer.matches(pattern))
    values = [(span.start, scorer.source.value(item, *span)) for span in spans]
    headings = [(at, value) for at, value in values if value and can_be(item, value)]
    starts = [at for at, _ in headings]
    held = [(place, bisect(starts, place.whole.start) - 1) for place in places]
    pairs = Counter((place.example[item], headings[at][1]) for place, at in held if at >= 0)
    right = (
        count * scorer.rules.agreement(item, {item: want}, {item: got})
        for (want, got), count in pairs.items()
    )
    return sum(right) - _HEADING_PATTERN_COST * sum(1 + long_skips(pattern) for pattern in patterns)


def learn_ignored(scorer: Scorer, unwanted: list[Span], records: list[Match]) -> tuple[Pattern, ...]:
    """Patterns that cover text which only looks like a record, and as little else as they can."""
    values = [record.first_value for record in records]
    patterns = []
    for _ in range(_MOST_IGNORED):
        if not unwanted:
            break
        worth = partial(_ignoring_worth, scorer, unwanted, values)
        pattern = _around(scorer, {}, SKIP, unwanted[0], worth)
        if pattern and worth(pattern) > 0:
            patterns.append(pattern)
            unwanted = _uncovered(unwanted, scorer.matches(pattern))
        else:
            unwanted = unwanted[1:]
    return tuple(patterns)


def _ignoring_worth(scorer: Scorer, unwanted: list[Span], values: list[int], pattern: Pattern) -> float:
    matches = scorer.matches(pattern)
    if any(bisect(values, match.last_value_end) > bisect(values, match.start - 1) for match in matches):
        return -len(values)
    covered = len(unwanted) - len(_uncovered(unwanted, matches))
    lines = sum(len(scorer.markup.lines_in(Span(match.start, match.end))) for match in matches)
    return covered - _IGNORED_LINE_COST * lines - _STRAY_MATCH_COST * max(len(matches) - covered, 0)


def _uncovered(spans: list[Span], matches: list[Match]) -> list[Span]:
    edges = [edge for match in matches for edge in (match.start, match.last_value_end)]
    return [span for span in spans if bisect(edges, span.start) % 2 == 0]


def _around(
    scorer: Scorer, example: Row, item: str, value: Span, worth: Callable[[Pattern], float]
) -> Pattern | None:
    choices = choices_for(scorer, example, item, value, scorer.page)
    return PatternSearch(scorer, choices, worth).best_from(starts_for(Draft(()), item, value, choices))
