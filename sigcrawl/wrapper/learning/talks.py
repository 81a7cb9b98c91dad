"""What the format learner needs to know about talks."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from typing import Any

from sigcrawl.page import Page
from sigcrawl.records import Fields
from sigcrawl.talks import checks
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.layout.affixes import find_affixes
from sigcrawl.talks.meeting import dates
from sigcrawl.talks.meeting.hosts import ORDINAL, hosts_in
from sigcrawl.talks.normalising import normalise
from sigcrawl.talks.titles.cleaning import clean_title
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.text import fold
from sigcrawl.wrapper.notation import Row

EXTRA_ITEMS = ("affiliation", "time", "abstract", "date", "session")
CONTEXT_ITEMS = ("date", "session")
STRUCTURE_VARIES = True

_LONGEST_DATES = 120
_LONGEST_TRIMMINGS = 700
_NO_PAGE = Page(b"<p>")


def example(talk: dict[str, Any]) -> Row:
    authors = talk.get("authors") or []
    people = [
        person for entry in ([authors] if isinstance(authors, str) else authors) for person in _people(entry)
    ]
    places = dict.fromkeys(person.get("affiliation") for person in people)
    row = {
        "title": talk.get("title"),
        "authors": "\n".join(person["name"] for person in people),
        "affiliation": "\n".join(filter(None, places)),
        "time": talk.get("start"),
        "date": talk.get("date"),
        "session": talk.get("session"),
        "abstract": talk.get("abstract"),
    }
    return {item: str(value) for item, value in row.items() if value}


def _people(entry: dict[str, Any] | str) -> list[dict[str, Any]]:
    """An author as `extract` prints one, or a line of authors copied from the page."""
    if not isinstance(entry, str):
        return [entry]
    return list(map(asdict, read_people(entry).authors)) or [{"name": entry}]


def common_example(page: dict[str, Any]) -> Row:
    meeting = page.get("meeting") or {}
    number = meeting.get("number")
    row = {
        "meeting": f"第{number}回" if number else meeting.get("title"),
        "dates": " ".join(filter(None, map(meeting.get, ("start_date", "end_date")))),
        "venue": meeting.get("venue"),
        "society": meeting.get("society"),
        "sig": meeting.get("sig"),
    }
    return {item: str(value) for item, value in row.items() if value}


def find(item: str, wanted: str, line: str) -> list[tuple[int, int]] | None:
    if item == "time":
        found = dates.find_time(line)
        return [found.span()] if found and dates.start_time(found[0]) == wanted else []
    if item in ("date", "dates"):
        days = dates.written_days(line)
        return [(days[0].start, days[-1].end)] if _days(wanted)[:1] == _days(line)[:1] != [] else []
    if item == "meeting" and ORDINAL.fullmatch(wanted):
        named = _numbers(wanted) == _numbers(line) and len(line) < 160
        return [(len(line) - len(line.lstrip()), len(line.rstrip()))] if named else []
    return None


def agreement(item: str, wanted: Row, row: Row) -> float:
    raw, value = row.get(item, ""), wanted[item]
    if len(raw) > 4 * len(value) + _LONGEST_TRIMMINGS:
        return 0.0
    if item == "title":
        return _text_agreement(value, clean_title(raw), raw)
    if item in ("authors", "affiliation"):
        return _people_agreement(item, wanted, row)
    if item == "time":
        raw = raw or find_affixes(row.get("title", "")).time
        return float(dates.start_time(raw) == value and len(raw) < 40)
    if item in ("date", "dates"):
        days, stated = _days(raw), _days(value)
        if days[:1] != stated[:1] or len(raw) > _LONGEST_DATES:
            return 0.0
        # One day's heading is no statement of the meeting's dates, though a one-day meeting makes it seem so.
        is_whole = days[-1:] == stated[-1:] and (
            len(days) > 1 or any(d.year for d in dates.written_days(raw))
        )
        return float(item == "date" or is_whole)
    if item == "meeting" and ORDINAL.fullmatch(value):
        sig = (
            fold(hosts_in(raw)[0].sig or "") if _numbers(raw) == _numbers(value) and len(raw) < 160 else None
        )
        return 0.0 if sig is None else 0.7 + 0.1 * bool(sig) + 0.2 * (sig == fold(wanted.get("sig", sig)))
    if item == "venue":
        return _text_agreement(value, normalise(Fields({item: raw}), _NO_PAGE).meeting.venue or "", raw)
    return _text_agreement(value, raw, raw)


def is_implied(common: Row, item: str, wanted: Row) -> bool:
    meeting = normalise(Fields(common), _NO_PAGE).meeting
    derived = {"society": meeting.society, "sig": meeting.hosts[0].sig if meeting.hosts else None}
    return fold(derived.get(item) or "") == fold(wanted[item])


def plausibility(row: Row) -> float:
    people, title = checks.people_evidence(row["authors"]), title_score(clean_title(row["title"]))
    if people < 0 or checks.people_evidence(row["title"]) > people or title < -4:
        return -1.0
    lines = row["title"].count("\n") + row["authors"].count("\n")
    return (1.0 if people > 1.5 and title > -1.5 else 0.3) - 0.05 * min(lines, 5)


def guesses(lines: list[str], rows: list[Row]) -> Iterator[list[Row]]:
    for people, titles in checks.unread_talks(lines, rows):
        talks = normalise(
            Fields(rows=[{"title": title, "authors": people} for title in titles]), _NO_PAGE
        ).talks
        yield [{"title": talk.title, "authors": "\n".join(a.name for a in talk.authors)} for talk in talks]


def _text_agreement(wanted: str, read: str, raw: str) -> float:
    short, long = fold(wanted), fold(read)
    if short == long:
        return 1.0
    return 0.4 * len(short) / len(long) if short in long else 0.1 * (short in fold(raw))


def _people_agreement(item: str, wanted: Row, row: Row) -> float:
    people: Row = {name: row[name] for name in ("authors", "affiliation") if name in row}
    talks = normalise(Fields(rows=[{"title": "title text", **people}]), _NO_PAGE).talks
    authors = talks[0].authors if talks else ()
    places = fold("".join(dict.fromkeys(author.affiliation or "" for author in authors)))
    placed = places == fold(wanted.get("affiliation", ""))
    if item == "affiliation":
        return float(placed)
    names, read = fold(wanted["authors"]), fold("".join(author.name for author in authors))
    if names == read:
        marked = any(author.speaker for author in authors)
        return 0.85 + 0.1 * (placed if "affiliation" in wanted else bool(places)) + 0.05 * marked
    written = fold(row.get("authors", ""))
    return (
        0.3 * len(names) / len(written)
        if all(fold(n) in written for n in wanted["authors"].split("\n"))
        else 0.0
    )


def _days(text: str) -> list[tuple[int, int]]:
    try:
        return [(day.month, day.day) for day in map(date.fromisoformat, text.split())]
    except ValueError:
        return [(day.month, day.day) for day in dates.written_days(text)]


def _numbers(text: str) -> list[int | None]:
    return [host.number for host in hosts_in(text)[:1]] if ORDINAL.search(text) else []
