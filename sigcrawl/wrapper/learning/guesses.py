"""Records of a shape that no example has, guessed from what the patterns leave unread."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice, pairwise

from sigcrawl.wrapper.learning.locating import Place
from sigcrawl.wrapper.learning.markup import SourceLine
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.matching import Match
from sigcrawl.wrapper.notation import Row
from sigcrawl.wrapper.source import Span

Guess = tuple[list[Row], Span]  # the ways to read one record, and where to look for it

_MOST_GUESSES = 200
_LINES_OF_A_CARD = 30
_ALIKE = 0.9


def guess_places(scorer: Scorer, read: list[Match], key_first: bool) -> list[Place]:
    """`key_first` says whether the item that names a record stands before the other."""
    guess = _by_wording if scorer.rules.STRUCTURE_VARIES else _by_markup
    unread = _unread_lines(scorer, read)
    places = (
        scorer.locator.place(*each, key_first)
        for lines in unread
        for each in guess(scorer, lines, read, key_first)
    )
    fresh = {place.spans[scorer.key_item]: place for place in islice(filter(None, places), _MOST_GUESSES)}
    return [replace(place, guessed=True) for key, place in fresh.items() if not scorer.is_in_example(key)]


def _unread_lines(scorer: Scorer, read: list[Match]) -> Iterator[list[SourceLine]]:
    edges = [edge for match in read for edge in (match.first_value, match.last_value_end)]
    for between, lines in groupby(scorer.markup.lines, key=lambda line: bisect(edges, line.whole.end - 1)):
        if between % 2 == 0:
            yield list(lines)


def _by_wording(
    scorer: Scorer, lines: list[SourceLine], read: list[Match], key_first: bool
) -> Iterator[Guess]:
    rows = [match.row(scorer.source) for match in read[:_MOST_GUESSES]]
    texts = [scorer.source.text(*line.whole) for line in lines]
    for alternatives in scorer.rules.guesses(texts, rows):
        yield alternatives, Span(lines[0].whole.start, lines[-1].whole.end)


def _by_markup(
    scorer: Scorer, lines: list[SourceLine], read: list[Match], key_first: bool
) -> Iterator[Guess]:
    """A line that stands where the examples' names do is a name; the lines up to the next are its card."""
    lines = lines if key_first else lines[::-1]
    names = [at for at, line in enumerate(lines) if scorer.likeness(scorer.key_item, line.whole) >= _ALIKE]
    for at, following in pairwise([*names, len(lines)]):
        name, *card = (line.whole for line in lines[at : min(following, at + _LINES_OF_A_CARD)])
        texts = [scorer.source.value(scorer.second_item, *span) for span in card]
        for alternatives in scorer.rules.guesses(texts, []):
            named = [row | {scorer.key_item: scorer.source.text(*name)} for row in alternatives]
            yield named, Span(min(name, *card).start, max(name, *card).end)
