"""Which changes to a meeting are news to those who meant to go."""

from collections.abc import Iterator

from sigcrawl.store.news import MeetingNews
from sigcrawl.store.search.folding import fold_letters
from sigcrawl.store.search.records import MeetingEntry
from sigcrawl.store.sql import Row


def schedule_changes(meeting: MeetingEntry, news: MeetingNews) -> Iterator[str]:
    """A fact that was unknown is only filled in, and a date that had passed is only corrected."""
    now, was = meeting.row, meeting.row | news.was
    last_day = was["end_date"] or was["start_date"] or f"{meeting.year or 9999}-12-31"
    if last_day < news.day and was["status"] != "postponed":
        return
    if now["status"] != was["status"]:
        yield "will be held after all" if now["status"] == "scheduled" else f"is {now['status']}"
    if _is_moved(was, now):
        yield f"has moved from {days_of(was)} to {days_of(now)}"
    if _is_elsewhere(was["venue"], now["venue"]):
        yield f"has moved from {was['venue']} to {now['venue']}"


def days_of(meeting: Row) -> str:
    return " – ".join(dict.fromkeys(filter(None, (meeting["start_date"], meeting["end_date"]))))


def _is_moved(was: Row, now: Row) -> bool:
    return any(was[name] and now[name] and was[name] != now[name] for name in ("start_date", "end_date"))


def _is_elsewhere(old: str | None, new: str | None) -> bool:
    """A venue that gains or loses a detail, such as its room, is the same place."""
    shorter, longer = sorted(("".join(fold_letters(venue or "").split()) for venue in (old, new)), key=len)
    return shorter not in longer
