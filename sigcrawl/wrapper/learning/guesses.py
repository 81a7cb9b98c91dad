"""Records of a shape that no example has, guessed from what the patterns leave unread."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.markup import SourceLine
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.source import Span

_MOST_GUESSES = 200
_LINES_OF_A_CARD = 30
_ALIKE = 0.9


def guess_places(scorer: Scorer, read: list[Match], key_first: bool) -> list[Place]:
    """`key_first` says whether the item that names a record stands before the other."""
    guess = _by_wording if scorer.rules.STRUCTURE_VARIES else _by_markup
    places = (
        place for lines in _unread_lines(scorer, read) for place in guess(scorer, lines, read, key_first)
    )
    fresh = {place.spans[scorer.key_item]: place for place in islice(places, _MOST_GUESSES)}
    return [replace(place, guessed=True) for key, place in fresh.items() if not scorer.is_in_example(key)]


def _unread_lines(scorer: Scorer, read: list[Match]) -> Iterator[list[SourceLine]]:
    edges = [edge for match in read for edge in (match.first_value, match.last_value_end)]
    for between, lines in groupby(scorer.markup.lines, key=lambda line: bisect(edges, line.whole.end - 1)):
        if between % 2 == 0:
            yield list(lines)


def _by_wording(
    scorer: Scorer, lines: list[SourceLine], read: list[Match], key_first: bool
) -> Iterator[Place]:
    rows = [match.row(scorer.source) for match in read[:_MOST_GUESSES]]
    texts = [scorer.source.text(*line.whole) for line in lines]
    within = Span(lines[0].whole.start, lines[-1].whole.end)
    for alternatives in scorer.rules.guesses(texts, rows):
        if place := scorer.locator.place(alternatives, within, key_first):
            yield place


def _by_markup(
    scorer: Scorer, lines: list[SourceLine], read: list[Match], key_first: bool
) -> Iterator[Place]:
    """A line that stands where the examples' names do is a name; the lines up to the next are its card."""
    lines = lines if key_first else lines[::-1]
    names = [at for at, line in enumerate(lines) if scorer.likeness(scorer.key_item, line.whole) >= _ALIKE]
    for at, following in zip(names, [*names[1:], len(lines)], strict=False):
        card = lines[at + 1 : min(following, at + _LINES_OF_A_CARD)]
        texts = [scorer.source.value(scorer.second_item, *line.whole) for line in card]
        for alternatives in scorer.rules.guesses(texts, []):
            spans = sorted(line.whole for line in (lines[at], *card))
            named = [
                {**alternative, scorer.key_item: scorer.source.text(*lines[at].whole)}
                for alternative in alternatives
            ]
            if place := scorer.locator.place(named, Span(spans[0].start, spans[-1].end), key_first):
                yield place
