"""Boxes that tell of another meeting than the page's own, as a side bar on every page may of the next one."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from itertools import accumulate, compress, pairwise, starmap, takewhile
from operator import eq
from typing import NamedTuple, Self

from sigcrawl.records.programs import Basis
from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.meeting.dates import has_day, other_occasion, written_days, written_years
from sigcrawl.talks.meeting.heading import LONGEST_NAME, OTHER_MEETING, find_name
from sigcrawl.talks.meeting.hosts import edition_in, find_ordinal, number_in
from sigcrawl.talks.meeting.stated_dates import find_dates
from sigcrawl.talks.meeting.surroundings import Found, Surroundings, is_in_margin, is_link

_CAPTION = re.compile(
    r"\W*(?:(?P<next>次回|今後(?=.*(?:予定|会|開催))|Next|Upcoming)|前回|過去|関連|Previous|Past|Related).{0,14}"
)


class _Identity(NamedTuple):
    """What tells one meeting from another."""

    numbers: set[int | None]
    years: set[int]
    days: set[tuple[int, int]]

    @classmethod
    def of(cls, lines: Iterable[str]) -> Self:
        lines = [line for line in lines if len(line) <= LONGEST_NAME]
        timely = [line for line in lines if not other_occasion(line)]
        years = [year for line in timely for year in written_years(line)]
        return cls(
            {number_in(line) for line in lines if find_ordinal(line)},
            {year.number + later for year in years for later in range(1 + year.fiscal)},
            {day[1:3] for line in timely for day in written_days(line)},
        )

    def joined(self, other: Self) -> Self:
        return type(self)(self.numbers | other.numbers, self.years | other.years, self.days | other.days)

    def agrees(self, other: Self) -> bool:
        is_other_year = _clash(self.years, other.years)
        return bool(self.numbers & other.numbers or (self.days & other.days and not is_other_year))

    def differs(self, other: Self) -> bool:
        pairs = (self.numbers, other.numbers), (self.years, other.years), (self.days, other.days)
        return any(starmap(_clash, pairs))


def _clash(ours: Set[object], theirs: Set[object]) -> bool:
    return bool(ours and theirs) and ours.isdisjoint(theirs)


class _Box(NamedTuple):
    places: range
    identity: _Identity
    caption: re.Match[str] | None


def side_boxes(page: Surroundings) -> frozenset[int]:
    """The pieces of each box that names a meeting which the rest of the page shows to be another."""
    if not (boxes := list(_boxes_naming_meetings(page))):
        return frozenset()
    boxed_days = {page.pieces[at].day for box in boxes for at in box.places}
    days = [day for day in page.days if day not in boxed_days]
    headed = _Identity.of([page.title, *page.main_headings, *days])
    if not (boxes := [box for box in boxes if box.caption or not box.identity.agrees(headed)]):
        return frozenset()
    rest = replace(page, listed=page.listed.union(*(box.places for box in boxes)), days=days, title="")
    name = find_name(rest)
    dates = find_dates(rest, name)[0]
    known = [*days, name.text if name.basis > Basis.PROSE else ""]
    is_sure = dates.basis > Basis.HEADING or (page.program and not _may_be_stamp(dates))
    known += [dates.text] if is_sure else []
    stated = _Identity.of(known)
    is_titled = (find_ordinal(page.title) or edition_in(page.title)) and not OTHER_MEETING.search(page.title)
    titled = _Identity.of([page.title] if is_titled else [])
    rank = min((piece.line.tag for piece in page.pieces if piece.line.tag in HEADINGS), default="")
    top = [at for at, piece in enumerate(page.pieces) if piece.line.tag == rank]
    others: set[int] = set()
    for box in boxes:
        # A title may have been left standing from last time, so it does not overrule the page's heading.
        own = stated if _may_be_heading(box, page, top) else stated.joined(titled)
        is_captioned_as_other = box.caption and (any(own) or not box.caption["next"])
        # A numbered meeting may be a numbered symposium too, whose box then holds the page's only dates.
        is_subtitle = not (dates.text or box.caption) and _follows_name(box, name, page)
        if not (is_subtitle or box.identity.agrees(own)) and (
            is_captioned_as_other or box.identity.differs(own)
        ):
            others.update(box.places)
        elif page.program:
            stated = stated.joined(box.identity)
    return frozenset(others)


def _may_be_stamp(dates: Found) -> bool:
    """A post's own date stands under its heading too, but is one day and seldom has a weekday."""
    days = written_days(dates.text)
    return dates.basis <= Basis.PROSE or (len(days) == 1 and days[0].weekday is None)


def _follows_name(box: _Box, name: Found, page: Surroundings) -> bool:
    is_between = name.at + 1 == box.places.start < page.program.start
    return is_between and bool(find_ordinal(name.text)) and not is_in_margin(page.pieces[box.places.start])


def _may_be_heading(box: _Box, page: Surroundings, top: list[int]) -> bool:
    """`top` are the page's headings of the highest rank."""
    return not (box.caption or is_in_margin(page.pieces[box.places[0]])) and all(
        at in box.places for at in top
    )


def _boxes_naming_meetings(page: Surroundings) -> Iterator[_Box]:
    for places in _boxes(page.pieces, page.program or _middle(page.pieces)):
        box = _box(page, places)
        if box and len(box.identity.numbers) > 1:  # a side bar of several parts
            starts = [at for at in places[1:] if page.pieces[at].line.tag in HEADINGS]
            parts = starmap(range, pairwise([places.start, *starts, places.stop]))
            yield from filter(None, (_box(page, part) for part in parts if len(part) > 1))
        elif box:
            yield box


def _box(page: Surroundings, places: range) -> _Box | None:
    """What names it stands above its date and venue. A theme, a co-host or a remark among them does not."""
    pieces = [page.pieces[at] for at in places if at not in page.listed]
    pieces = [piece for piece in pieces if len(piece.whole) <= LONGEST_NAME and not is_link(piece)]
    lines = [piece.whole for piece in pieces]
    head = list(takewhile(lambda piece: piece.field not in ("dates", "venue"), pieces))
    values = {piece for before, piece in pairwise(head) if before.line.tag in ("th", "dt")}
    names = [piece.whole for piece in head if not piece.field and piece not in values]
    caption = next(filter(None, map(_CAPTION.fullmatch, names)), None)
    is_named = any(map(find_ordinal, names)) or (any(map(has_day, lines)) and any(map(edition_in, names)))
    if caption or (is_named and all(piece.line.tag != "h1" for piece in pieces)):
        return _Box(places, _Identity.of(lines), caption)
    return None


def _boxes(pieces: list[Piece], main: range) -> list[range]:
    """The largest elements of several lines that hold nothing of `main`. The nearest before it is first."""

    def starts(places: range) -> list[int]:
        depths = [pieces[at].line.runs[0].shared_depth for at in places]
        return list(compress(places, map(eq, depths, accumulate(depths, min))))

    before = pairwise([*starts(range(main.start, 0, -1)), 0])
    after = pairwise([*starts(range(main.stop, len(pieces))), len(pieces)])
    spans = [*((start, end) for end, start in before), *after]
    return [range(start, end) for start, end in spans if end - start > 1]


def _middle(pieces: list[Piece]) -> range:
    """Of the text outside links: on a page with no talks, it stands for the main text."""
    lengths = list(accumulate(0 if is_link(piece) else len(piece.whole) for piece in pieces))
    at = next((at for at, length in enumerate(lengths) if 2 * length >= lengths[-1]), 0)
    return range(at, at + 1)
