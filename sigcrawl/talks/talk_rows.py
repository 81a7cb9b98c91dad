"""Rows of raw fields, the miner's or a wrapper's, as talks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sigcrawl.records import Author, Talk
from sigcrawl.talks.authors.people import people_score, read_people, with_affiliations
from sigcrawl.talks.characters import SPEAKER_MARKS, plain
from sigcrawl.talks.layout.affixes import find_affixes, without_affixes
from sigcrawl.talks.meeting.calendar import Calendar
from sigcrawl.talks.meeting.dates import start_time
from sigcrawl.talks.titles.cleaning import goes_on, is_unfinished, read_title
from sigcrawl.text import clean

_DITTOS = frozenset(("〃", "同", "同上", "ditto"))


def talks_of(rows: Iterable[dict[str, str]], calendar: Calendar) -> tuple[Talk, ...]:
    """A row with no title or no people is dropped."""
    return tuple(_without_dittos(talk for row in rows if (talk := _talk(row, calendar))))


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


def _talk(row: dict[str, str], calendar: Calendar) -> Talk | None:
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
