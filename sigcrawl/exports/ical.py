"""Talks and meetings as iCalendar events (RFC 5545)."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta

from sigcrawl.exports.links import record_uuid, web_link
from sigcrawl.store.search.events import TalkEvent
from sigcrawl.store.search.records import MeetingEntry
from sigcrawl.store.sql import Row
from sigcrawl.text import clean

_Event = dict[str, str | None]

_LINE_BYTES = 75
_ESCAPES = str.maketrans({"\\": "\\\\", ";": r"\;", ",": r"\,"})
_STATUSES = {"withdrawn": "CANCELLED", "cancelled": "CANCELLED", "postponed": "TENTATIVE"}
# A talk lasts until the next in its session, unless that is so late that a break must lie between.
_LONGEST_TALK, _USUAL_TALK = timedelta(minutes=90), timedelta(minutes=30)
# A calendar must have a component, and this one shows nothing.
_UTC_ZONE = (
    "BEGIN:VTIMEZONE\r\nTZID:UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n"
    "TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"
)


def talks_as_calendar(events: Iterable[TalkEvent], note: str | None) -> Iterator[str]:
    """A talk with no time lasts its day, one with no day its meeting; one with neither is left out."""
    dated = (event for event in events if event.talk.row["date"] or event.talk.row["meeting_start"])
    return _calendar(map(_talk, dated), note)


def meetings_as_calendar(meetings: Iterable[MeetingEntry], note: str | None = None) -> Iterator[str]:
    return _calendar((_meeting(meeting) for meeting in meetings if meeting.row["start_date"]), note)


def _calendar(events: Iterable[_Event], note: str | None) -> Iterator[str]:
    yield "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//sigcrawl//sigcrawl//EN\r\n"
    yield _lines({"X-WR-CALDESC": _text(note)})
    is_empty = True
    for event in events:
        is_empty = False
        yield f"BEGIN:VEVENT\r\n{_lines(event)}END:VEVENT\r\n"
    yield f"{_UTC_ZONE if is_empty else ''}END:VCALENDAR\r\n"


def _lines(properties: _Event) -> str:
    return "".join(_folded(f"{name}:{value}") for name, value in properties.items() if value)


def _meeting(meeting: MeetingEntry) -> _Event:
    row = meeting.row
    return {
        **_shared("meeting", row, meeting.revision, meeting.revised_at),
        **_whole_days(row["start_date"], row["end_date"]),
        **_headline(meeting.name or row["url"], row["status"]),
        "DESCRIPTION": meeting.moved_from and f"Moved from {meeting.moved_from}.",
    }


def _talk(event: TalkEvent) -> _Event:
    talk, row = event.talk, event.talk.row
    when: _Event
    if row["date"] and row["start"] and row["start"] < "24":
        when = _times(row["date"], row["start"], event.next_start)
    elif row["date"]:
        when = _whole_days(row["date"], None)
    else:
        when = _whole_days(row["meeting_start"], talk.meeting.row["end_date"])
    people = ", ".join(
        f"{author.name} ({author.affiliation})" if author.affiliation else author.name
        for author in talk.authors
    )
    return {
        **_shared("talk", row, event.revision, event.revised_at),
        **when,
        **_headline(row["title"], talk.setback),
        "DESCRIPTION": r"\n".join(map(_text, filter(None, (people, talk.meeting.name, row["abstract"])))),
    }


def _shared(record: str, row: Row, revision: int, revised_at: str) -> _Event:
    """A reader replaces its event of this UID when SEQUENCE and DTSTAMP have grown."""
    stamp = _digits(revised_at)
    return {
        "UID": str(record_uuid(record, row[f"{record}_id"], row["first_seen"])),
        "SEQUENCE": str(revision),
        "DTSTAMP": f"{stamp[:8]}T{stamp[8:14]}Z",
        "LOCATION": _text(row["venue"]),
        "URL": web_link(row["url"]),
    }


def _headline(title: str, status: str | None) -> _Event:
    """iCalendar has no status for what is postponed, so the summary says that."""
    summary = f"[Postponed] {title}" if status == "postponed" else title
    return {"SUMMARY": _text(summary), "STATUS": _STATUSES.get(status or "", "CONFIRMED")}


def _times(day: str, start: str, next_start: str | None) -> _Event:
    """Pages name no time zone, so these are the floating times that iCalendar has for the case."""
    begins = datetime.fromisoformat(f"{day}T{start}")
    ends = begins + _USUAL_TALK
    if next_start and next_start < "24":
        following = datetime.fromisoformat(f"{day}T{next_start}")
        ends = following if following - begins <= _LONGEST_TALK else ends
    return {"DTSTART": f"{begins:%Y%m%dT%H%M%S}", "DTEND": f"{ends:%Y%m%dT%H%M%S}"}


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
