"""Talks and meetings as iCalendar events (RFC 5545)."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from sigcrawl.exports.links import record_uuid, web_link
from sigcrawl.store.search.records import MeetingEntry, TalkEntry
from sigcrawl.store.sql import Row
from sigcrawl.text import clean

_Event = dict[str, str | None]

_LINE_BYTES = 75
_ESCAPES = str.maketrans({"\\": "\\\\", ";": r"\;", ",": r"\,"})


def talks_as_calendar(talks: Iterable[TalkEntry]) -> Iterator[str]:
    """A talk with no time lasts its day, one with no day its meeting; one with neither is left out."""
    return _calendar(_talk(talk) for talk in talks if talk.row["date"] or talk.meeting.row["start_date"])


def meetings_as_calendar(meetings: Iterable[MeetingEntry]) -> Iterator[str]:
    return _calendar(
        {
            **_shared("meeting", meeting.row),
            **_whole_days(meeting.row["start_date"], meeting.row["end_date"]),
            "SUMMARY": _text(meeting.name or meeting.row["url"]),
        }
        for meeting in meetings
    )


def _calendar(events: Iterable[_Event]) -> Iterator[str]:
    yield "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//sigcrawl//sigcrawl//EN\r\n"
    for event in events:
        lines = "".join(_folded(f"{name}:{value}") for name, value in event.items() if value)
        yield f"BEGIN:VEVENT\r\n{lines}END:VEVENT\r\n"
    yield "END:VCALENDAR\r\n"


def _talk(talk: TalkEntry) -> _Event:
    row, meeting = talk.row, talk.meeting.row
    when: _Event
    if row["date"] and row["start"] and row["start"] < "24":
        # Pages name no time zone, so this is the floating time that iCalendar has for the case.
        when = {"DTSTART": f"{_digits(row['date'])}T{_digits(row['start'])}00"}
    elif row["date"]:
        when = _whole_days(row["date"], None)
    else:
        when = _whole_days(meeting["start_date"], meeting["end_date"])
    people = ", ".join(
        f"{author.name} ({author.affiliation})" if author.affiliation else author.name
        for author in talk.authors
    )
    return {
        **_shared("talk", row),
        **when,
        "SUMMARY": _text(row["title"]),
        "DESCRIPTION": r"\n".join(map(_text, filter(None, (people, talk.meeting.name, row["abstract"])))),
        "STATUS": "CANCELLED" if row["status"] == "withdrawn" else None,
    }


def _shared(record: str, row: Row) -> _Event:
    found = _digits(row["first_seen"])
    return {
        "UID": str(record_uuid(record, row[f"{record}_id"], row["first_seen"])),
        "DTSTAMP": f"{found[:8]}T{found[8:14]}Z",
        "LOCATION": _text(row["venue"]),
        "URL": web_link(row["url"]),
    }


def _whole_days(first: str, last: str | None) -> _Event:
    day_after = date.fromisoformat(max(first, last or first)) + timedelta(days=1)
    return {"DTSTART;VALUE=DATE": _digits(first), "DTEND;VALUE=DATE": _digits(day_after.isoformat())}


def _digits(time: str) -> str:
    return "".join(filter(str.isdigit, time))


def _text(value: str | None) -> str:
    return clean(value or "").translate(_ESCAPES)


def _folded(line: str) -> str:
    """Broken into lines of at most 75 bytes, never within a character."""
    encoded, pieces, start = line.encode(), [], 0
    while start < len(encoded):
        pieces.append(encoded[start : start + _LINE_BYTES - 1].decode(errors="ignore"))
        start += len(pieces[-1].encode())
    return "\r\n ".join(pieces) + "\r\n"
