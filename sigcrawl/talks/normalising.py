"""Raw fields, the miner's or a wrapper's, as a meeting and its talks."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import cast

from sigcrawl.page import Page
from sigcrawl.records import MEETING_ITEMS, Author, Fields, Host, Meeting, Program, Talk
from sigcrawl.records.programs import Basis, Mention, Status
from sigcrawl.talks.authors.people import people_score, read_people, with_affiliations
from sigcrawl.talks.characters import SPEAKER_MARKS, plain
from sigcrawl.talks.layout.affixes import find_affixes, without_affixes
from sigcrawl.talks.links import program_links
from sigcrawl.talks.meeting import dates
from sigcrawl.talks.meeting.calendar import Calendar, years_on_page
from sigcrawl.talks.meeting.dates import Year, start_time
from sigcrawl.talks.meeting.hosts import edition_in, hosts_in, is_sig_name, number_in, society_in
from sigcrawl.talks.meeting.moves import status_in, without_status
from sigcrawl.talks.meeting.venues import current_venue, is_vague
from sigcrawl.talks.titles.cleaning import goes_on, is_unfinished, read_title
from sigcrawl.text import clean

Row = dict[str, str]
Guesses = Callable[[], list[Year]]  # the years that the page mentions, read only if needed

_ORNAMENTS = " \u3000\n-=*#■□●○◆◇★☆━─＝"
_SHARED_ITEMS = ("society", "sig")
_BASES = ("meeting_basis", "dates_basis", "venue_basis")
_MEETING_FIELDS = frozenset((*MEETING_ITEMS, *_BASES, "status"))
_MOST_GUESTS = 2  # whose talks an announcement gives
_MOST_PROGRAM_PAGES = 3
_DITTOS = frozenset(("〃", "同", "同上", "同左", "ditto"))


def normalise(fields: Fields, page: Page) -> Program:
    """Rows that name a meeting of their own, as on an archive page, are read with its fields."""
    groups: dict[tuple[str | None, ...], list[Row]] = {}
    for row in fields.rows:
        name = row.get("meeting")
        groups.setdefault((name, row.get("number"), name and row.get("dates")), []).append(row)
    guesses = cache(lambda: years_on_page(page.source, fields.common.get("side boxes", "")))
    programs: list[Program] = []
    for key, rows in groups.items() if groups else [((), [])]:
        own = {name: value for name, value in rows[0].items() if name in _MEETING_FIELDS} if any(key) else {}
        shared = {
            name: value for name, value in fields.common.items() if not programs or name in _SHARED_ITEMS
        }
        programs.append(_program(shared | own, rows, guesses))
    first, *later = programs
    others = (replace(talk, meeting=program.meeting) for program in later for talk in program.talks)
    mentions = tuple(dict.fromkeys(filter(None, (_mention(said, page) for said in fields.mentions))))
    if not later and len(first.talks) <= _MOST_GUESTS:
        mentions += _own_mention(first.meeting, mentions, page)
    return Program(first.meeting, (*first.talks, *others), mentions, "unread" in fields.common)


def _program(common: Row, rows: list[Row], guesses: Guesses) -> Program:
    meeting, calendar = _meeting(common, (row["date"] for row in rows if "date" in row), guesses)
    return Program(meeting, _talks((common | row for row in rows), calendar))


def _meeting(said: Row, headings: Iterable[str], guesses: Guesses) -> tuple[Meeting, Calendar]:
    name = plain(without_status(said.get("meeting", "")).strip(_ORNAMENTS)) or ""
    edition = edition_in(name) or _edition_in_title(said)
    named = dates.written_years(name) or ([Year(int(edition[-4:]))] if edition else [])
    is_dated_name = any(day.year for day in dates.written_days(name))  # that year is the date's alone
    name_basis, dates_basis, venue_basis = (Basis[said.get(key, "LABELLED")] for key in _BASES)
    stated = said.get("dates", "")
    if dates_basis == Basis.DAY_HEADINGS or not stated:
        dates_basis, stated, headings = Basis.DAY_HEADINGS, "", [*stated.split("\n"), *headings]
    context = dates.written_years(" ".join(said.get(key, "") for key in ("dates", "years", "edition")))
    calendar = Calendar(stated, headings, [*named, *context], guesses)
    days = calendar.days
    meeting = Meeting(
        society=plain(said.get("society")) or society_in(name),
        hosts=_hosts(said, name),
        title=name or None,
        start_date=days[0].isoformat() if days else None,
        end_date=days[-1].isoformat() if days else None,
        venue=plain(current_venue(without_affixes(said.get("venue", "").strip()))),
        status=cast(Status, said.get("status") or _status(said, calendar)),
        year=named[0].number if named and not is_dated_name else None,
        edition=edition,
        yearless=calendar.yearless,
        name_basis=name_basis,
        dates_basis=Basis.CHANGED if calendar.has_moved else dates_basis,
        venue_basis=venue_basis,
    )
    return meeting, calendar


def _edition_in_title(said: Row) -> str | None:
    """A site may keep one title for years."""
    edition = edition_in(said.get("edition", ""))
    years = {day.year for day in dates.written_days(said.get("dates", "")) if day.year} if edition else ()
    return edition if edition and (not years or int(edition[-4:]) in years) else None


def _status(said: Row, calendar: Calendar) -> Status:
    """From a tag in the name or the dates, which is all that a format finds."""
    status = status_in(said.get("meeting", "")) or status_in(said.get("dates", ""))
    return "scheduled" if status is None or (status == "postponed" and calendar.has_moved) else status


def _mention(said: Row, page: Page) -> Mention | None:
    """None if it has no more than a name."""
    links = _on_same_host(said.get("links", "").split("\n"), page)
    if not (links or "dates" in said or "venue" in said):
        return None
    return Mention(_listed_meeting(tuple(item for item in said.items() if item[0] != "links")), links)


def _own_mention(meeting: Meeting, others: Iterable[Mention], page: Page) -> tuple[Mention, ...]:
    """A meeting's page may link to its program, which need not name the meeting."""
    is_numbered = any(host.number for host in meeting.hosts)
    if meeting.name_basis <= Basis.PROSE or not (is_numbered or meeting.edition):
        return ()
    claimed = {link for other in others for link in other.links}
    links = dict.fromkeys(link for link in _on_same_host(program_links(page), page) if link not in claimed)
    named = Meeting(hosts=meeting.hosts, year=meeting.year, edition=meeting.edition, name_basis=Basis.PROSE)
    return (Mention(named, tuple(links)),) if 0 < len(links) <= _MOST_PROGRAM_PAGES else ()


def _on_same_host(hrefs: Iterable[str], page: Page) -> tuple[str, ...]:
    host = (page.url or "").split("/")[2:3]
    urls = map(page.resolve, filter(None, hrefs))
    return tuple(url for url in urls if url and url != page.url and url.split("/")[2:3] == host)


@lru_cache(maxsize=4096)  # a site's menus are on every page
def _listed_meeting(said: tuple[tuple[str, str], ...]) -> Meeting:
    meeting, _ = _meeting(dict(said) | dict.fromkeys(_BASES, Basis.LISTED.name), (), list)
    # A row runs on into dates and places, so only what ends like a SIG's name is one.
    hosts = (Host(h.sig if h.sig and is_sig_name(h.sig) else None, h.number) for h in meeting.hosts)
    venue_basis = Basis.VAGUE if is_vague(meeting.venue or "") else Basis.LISTED
    return replace(meeting, hosts=tuple(h for h in hosts if h.sig or h.number), venue_basis=venue_basis)


def _hosts(common: Row, name: str) -> tuple[Host, ...]:
    hosts = hosts_in(name)
    if "sig" not in common and "number" not in common:
        return hosts
    first = hosts[0] if hosts else Host(None, None)
    own = Host(plain(common.get("sig")) or first.sig, number_in(common.get("number", "")) or first.number)
    return (own, *hosts[1:])


def _talks(rows: Iterable[Row], calendar: Calendar) -> tuple[Talk, ...]:
    """A row with no title or no people is dropped."""
    return tuple(_without_dittos(talk for row in rows if (talk := _talk(row, calendar))))


def _without_dittos(talks: Iterable[Talk]) -> Iterator[Talk]:
    """〃 stands for the affiliation, or the people, before it."""
    last, people = None, tuple[Author, ...]()
    for talk in talks:
        if people and talk.authors[0].name in _DITTOS:
            talk = replace(talk, authors=people)
        elif any(author.affiliation in _DITTOS for author in talk.authors):
            authors = []
            for author in talk.authors:
                last = last if author.affiliation in _DITTOS else author.affiliation
                authors.append(replace(author, affiliation=last))
            talk = replace(talk, authors=tuple(authors))
        last, people = talk.authors[-1].affiliation, talk.authors
        yield talk


def _talk(row: Row, calendar: Calendar) -> Talk | None:
    written, people = row.get("title", ""), row.get("authors", "").strip()
    first, _, rest = people.partition("\n")
    if rest and (goes_on(first) or is_unfinished(written)) and people_score(first) < 0:
        written, people = f"{written}\n{first}", rest  # a format cut a wrapped title at its line break
    title = read_title(written)
    authors = _authors(people, row.get("affiliation", ""))
    if not title.text or not authors:
        return None
    time = row.get("time") or find_affixes(row["title"].strip()).time
    date, day = calendar.place(row.get("date", ""))
    return Talk(
        title.text,
        authors,
        date,
        start_time(time) if time else None,
        plain(row.get("session")),
        plain(row.get("abstract")),
        other_title=title.other,
        day=day,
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
        Author(bare, plain(place or affiliation), part.lstrip()[0] in SPEAKER_MARKS)
        for part in re.split("[,，、]", name)
        if (bare := clean(part).lstrip(SPEAKER_MARKS + " "))
    )
