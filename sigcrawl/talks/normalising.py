"""Raw fields, the miner's or a wrapper's, as a meeting and its talks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property

from sigcrawl.page import Page
from sigcrawl.records import MEETING_ITEMS, Author, Fields, Host, Meeting, Program, Talk
from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.characters import SPEAKER_MARKS, unmarked, unwrap
from sigcrawl.talks.layout.affixes import find_affixes, without_affixes
from sigcrawl.talks.meeting import dates
from sigcrawl.talks.meeting.hosts import hosts_in, number_in, society_in
from sigcrawl.talks.meeting.venues import without_address
from sigcrawl.talks.rows import with_affiliations
from sigcrawl.talks.titles.scoring import clean_title, goes_on, is_unfinished
from sigcrawl.text import clean

_LONGEST_MEETING = timedelta(days=14)
_SPILL = timedelta(days=4)
_DITTOS = frozenset(("〃", "同", "同上", "ditto"))
_ORNAMENTS = " \u3000\n-=*#■□●○◆◇★☆━─＝"
_SHARED_ITEMS = ("society", "sig")
_STAMP = re.compile(
    r"(?:©|&copy;|copyright|\(c\))[^<]{0,60}|<!--.{0,2000}?-->|<(?:script|style)\b[^<]*|<[^<>]*>"
    r"|https?://\S+",
    re.IGNORECASE | re.DOTALL,
)


def normalise(fields: Fields, page: Page) -> Program:
    """Rows that name a meeting of their own, as on an archive page, are read with its fields."""
    groups: dict[tuple[str | None, str | None], list[dict[str, str]]] = {}
    for row in fields.rows:
        groups.setdefault((row.get("meeting"), row.get("number")), []).append(row)
    programs: list[Program] = []
    for key, rows in groups.items() if groups else [((None, None), [])]:
        own = {name: value for name, value in rows[0].items() if name in MEETING_ITEMS} if any(key) else {}
        shared = {
            name: value for name, value in fields.common.items() if not programs or name in _SHARED_ITEMS
        }
        programs.append(_program(Fields(shared | own, rows), page))
    first, *later = programs
    others = (replace(talk, meeting=program.meeting) for program in later for talk in program.talks)
    return Program(first.meeting, (*first.talks, *others))


def _program(fields: Fields, page: Page) -> Program:
    common = fields.common
    calendar = _Calendar(fields, page)
    talks = tuple(_without_dittos(talk for row in fields.rows if (talk := _talk(common | row, calendar))))
    name = _text(common.get("meeting", "").strip(_ORNAMENTS))
    days = calendar.days
    meeting = Meeting(
        society=_text(common.get("society")) or society_in(name or ""),
        hosts=_hosts(common, name or ""),
        title=name,
        start_date=days[0].isoformat() if days else None,
        end_date=days[-1].isoformat() if days else None,
        venue=_text(without_address(without_affixes(common.get("venue", "").strip()))),
    )
    return Program(meeting, talks)


def _without_dittos(talks: Iterable[Talk]) -> Iterator[Talk]:
    """〃 stands for the affiliation before it."""
    last = None
    for talk in talks:
        if any(author.affiliation in _DITTOS for author in talk.authors):
            authors = []
            for author in talk.authors:
                last = last if author.affiliation in _DITTOS else author.affiliation
                authors.append(replace(author, affiliation=last))
            talk = replace(talk, authors=tuple(authors))
        last = talk.authors[-1].affiliation
        yield talk


def _text(written: str | None) -> str | None:
    return (clean(unwrap(unmarked(written))) or None) if written else None


def _hosts(common: dict[str, str], name: str) -> tuple[Host, ...]:
    hosts = hosts_in(name)
    if "sig" not in common and "number" not in common:
        return hosts
    first = hosts[0] if hosts else Host(None, None)
    own = Host(_text(common.get("sig")) or first.sig, number_in(common.get("number", "")) or first.number)
    return (own, *hosts[1:])


def _talk(row: dict[str, str], calendar: "_Calendar") -> Talk | None:
    title, people = row.get("title", ""), row.get("authors", "").strip()
    first, _, rest = people.partition("\n")
    if rest and people_score(first) < 0 and (goes_on(first) or is_unfinished(title)):
        title, people = f"{title}\n{first}", rest  # a format cut a wrapped title at its line break
    title = clean_title(title)
    authors = _authors(people, row.get("affiliation", ""))
    if not title or not authors:
        return None
    time = row.get("time") or find_affixes(row["title"].strip()).time
    return Talk(
        title,
        authors,
        calendar.day(row.get("date", "")),
        dates.start_time(time) if time else None,
        _text(row.get("session")),
        _text(row.get("abstract")),
    )


def _authors(written: str, affiliation: str) -> tuple[Author, ...]:
    lines = [body for line in written.split("\n") if (body := line.strip())]
    if not lines:
        return ()
    lines[0] = without_affixes(lines[0])
    places = [line.strip() for line in affiliation.split("\n") if line.strip()]
    authors = read_people(with_affiliations(lines, places)).authors
    if authors:
        return authors
    # The layout says that these are people, though no name looks like one.
    name, _, place = (part.strip(" )）") for part in lines[0].replace("（", "(").partition("("))
    return tuple(
        Author(bare, _text(place or affiliation), part.lstrip()[0] in SPEAKER_MARKS)
        for part in re.split("[,，、]", name)
        if (bare := clean(part).lstrip(SPEAKER_MARKS + " "))
    )


class _Calendar:
    """The meeting's days. A day with no year takes one from the meeting's name, or else from the page."""

    def __init__(self, fields: Fields, page: Page) -> None:
        self._common = fields.common
        self._page = page
        self._placed: dict[str, str | None] = {}
        stated = self._span(self._dated(self._common.get("dates", "")))
        headings = dict.fromkeys(row["date"] for row in fields.rows if "date" in row)
        headed = [day for text in headings for day in self._dated(text)[:1]]
        # The talks of a series lie months apart, and it has no dates of its own.
        self._is_series = len(set(headed)) > 2 and max(headed) - min(headed) > 2 * _LONGEST_MEETING
        self.days = [] if self._is_series else stated or self._span(headed)

    def day(self, written: str) -> str | None:
        if written not in self._placed:
            day = self._place(written)
            self._placed[written] = day.isoformat() if day else None
        return self._placed[written]

    def _place(self, written: str) -> date | None:
        named = dates.written_days(written)
        if not named:
            return self.days[0] if len(self.days) == 1 else dates.day_of_meeting(written, self.days)
        held = next((day for day in self.days if (day.month, day.day) == named[0][1:3]), None)
        own = held or next(iter(self._dated(written)), None)
        if held or self._is_series or (own and self.days and abs(own - self.days[0]) < _SPILL):
            return own
        return self.days[0] if len(self.days) == 1 else None  # the day written is a deadline or a stamp

    def _dated(self, written: str) -> list[date]:
        days = dates.written_days(written)
        first = dates.dated(days[0], () if days[0].year else self._years) if days else None
        if first is None:
            return []
        later = (day.in_year(day.year or first.year + (day.month < first.month - 6)) for day in days[1:])
        return [first, *filter(None, later)]

    @staticmethod
    def _span(days: list[date]) -> list[date]:
        near = [day for day in days if abs(day - days[0]) < _LONGEST_MEETING]
        return (
            [min(near) + timedelta(days=n) for n in range((max(near) - min(near)).days + 1)] if near else []
        )

    @cached_property
    def _years(self) -> list[dates.Year]:
        stated = dates.written_years(" ".join(self._common.get(key, "") for key in ("dates", "meeting")))
        return [*stated, *dates.written_years(_STAMP.sub(" ", self._page.source))[:20]]
