"""Finding bounds and patterns in a source, in time that grows with its length."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sigcrawl.wrapper.notation import EOF, SOF, Bounds, Pattern
from sigcrawl.wrapper.source import Source, Span

_NEARBY = 4_000  # characters between two starts of one record, or in a delimiter that ends a region
_VISIBLE = re.compile(r"\S", re.ASCII)


class Match(NamedTuple):
    start: int
    end: int
    gaps: tuple[tuple[int, int], ...]  # one for each item, skips included
    pattern: Pattern

    def span(self, item: str) -> Span:
        return Span(*self.gaps[self.pattern.items.index(item)])

    @property
    def first_value(self) -> int:
        return self.gaps[self.pattern.lead][0]

    @property
    def last_value_end(self) -> int:
        return self.gaps[-1][1]

    def row(self, source: Source) -> dict[str, str]:
        items = self.pattern.items
        return {
            items[at]: value
            for at in self.pattern.named
            if (value := source.value(items[at], *self.gaps[at]))
        }


@dataclass(frozen=True, slots=True)
class Miss:
    """A delimiter that was not there."""

    index: int  # among the delimiters of its pattern, or 0 for a head and 1 for a tail
    at: int  # where the search for it began


def find_bounds(bounds: Bounds, source: Source) -> Span | Miss:
    head, tail = bounds.delimiters
    start, end = 0, len(source.folded)
    if bounds.head != SOF:
        found = next(islice(head.finditer(source.folded), min(bounds.h_num - 1, end), None), None)
        if not found:
            return Miss(0, 0)
        start = found.end()
    if bounds.tail != EOF:
        found = next(islice(tail.finditer(source.folded, start), min(bounds.t_num - 1, end), None), None)
        if not found:
            return Miss(1, start)
        end = found.start()
    return Span(start, end)


def find_records(
    patterns: Sequence[Pattern], source: Source, region: Span, required: Collection[str] = ()
) -> list[Match]:
    """The matches of all patterns in page order, each stretch of source read once."""
    found = [find_pattern(pattern, source, region, required) for pattern in patterns]
    return found[0] if len(found) == 1 else without_overlaps(found, source)


def find_pattern(
    pattern: Pattern, source: Source, region: Span, required: Collection[str] = ()
) -> list[Match]:
    """The matches of one pattern in which no `required` item is blank."""
    return [found for found in Scan(pattern, source, region, required) if type(found) is Match]


def without_overlaps(found: Sequence[Sequence[Match]], source: Source) -> list[Match]:
    """Of two readings of one record, the one with more items stays, or else the earlier pattern's."""
    ranked = sorted(
        (match.start, rank, at) for rank, matches in enumerate(found) for at, match in enumerate(matches)
    )
    kept: list[Match] = []
    kept_rank = 0
    for _, rank, at in ranked:
        match = found[rank][at]
        if kept and match.start < (last := kept[-1]).last_value_end:
            if match.last_value_end < last.first_value:
                if len(kept) < 2 or kept[-2].last_value_end <= match.start:
                    kept.insert(-1, match)
                continue
            if not _displaces(match, last, rank < kept_rank, source):
                continue
            kept.pop()
        kept.append(match)
        kept_rank = rank
    return kept


def _displaces(match: Match, last: Match, listed_earlier: bool, source: Source) -> bool:
    lead = last.first_value
    if match.start <= lead or (match.start - lead < _NEARBY and not source.text(lead, match.start)):
        more_items = len(match.pattern.named) - len(last.pattern.named)
        return more_items > 0 or (more_items == 0 and listed_earlier)
    # A whole record that starts inside a gap of another is the neighbour which that one would swallow.
    is_inside = match.first_value < last.end and any(start <= match.start < end for start, end in last.gaps)
    return is_inside and len(match.pattern.named) > 1


class Scan:
    """Tries a pattern at each place where its first delimiter stands.

    No gap may hold that delimiter, so a record that lacks a field cannot take its neighbour's.
    """

    def __init__(
        self, pattern: Pattern, source: Source, region: Span, required: Collection[str] = ()
    ) -> None:
        self.pattern = pattern
        self.text = source.folded
        self.end = region.end
        opening, *self.closings = pattern.delimiters
        self.openings = [found.span() for found in opening.finditer(self.text, *region)]
        if not pattern.literals[0]:
            self.openings.insert(0, (region.start, region.start))
        self.starts = [*(start for start, end in self.openings if start < end), region.end]
        self.required = [at for at, item in enumerate(pattern.items) if item in required]
        # Where each delimiter was last found. Searches only move on, so none covers the same source twice.
        self.found = [(-1, -1)] * len(self.closings)
        last = pattern.literals[-1]
        self.ends_with_region = last.isspace() or last == pattern.literals[0]

    def __iter__(self) -> Iterator[Match | Miss]:
        read_to = 0
        for start, at in self.openings:
            if start >= read_to:
                outcome = self._attempt(start, at)
                if isinstance(outcome, Match):
                    read_to = outcome.last_value_end
                if outcome:
                    yield outcome

    def _attempt(self, start: int, at: int) -> Match | Miss | None:
        gaps = []
        starts, known = self.starts, self.found
        limit = -1  # where the first delimiter stands next
        for index, delimiter in enumerate(self.closings):
            if known[index][0] < at:
                found = delimiter.search(self.text, at, self.end + _NEARBY)
                known[index] = found.span() if found else (len(self.text) + 1, 0)
            gap_end, after = known[index]
            if gap_end > self.end and self.ends_with_region and index == len(known) - 1:
                gap_end = after = self.end
            if at > limit:
                limit = starts[bisect_left(starts, at, hi=len(starts) - 1)]
            if not at <= gap_end <= limit:
                return Miss(index + 1, at)
            gaps.append((at, gap_end))
            at = after
        for index in self.required:
            if not _VISIBLE.search(self.text, *gaps[index]):
                return None
        tags = self.pattern.element_tags
        if tags and self._closes(tags, start, gaps[-1][1]):
            return Miss(len(gaps), gaps[-1][0])
        return Match(start, at, tuple(gaps), self.pattern)

    def _closes(self, tags: re.Pattern[str], start: int, end: int) -> bool:
        """Whether the element that opens at `start` ends before `end`."""
        depth = 0
        for closing in tags.findall(self.text, start, end):
            depth += -1 if closing else 1
            if not depth:
                return True
        return False
