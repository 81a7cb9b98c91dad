"""Whether a changed page still tells of the same meeting, and whether that meeting has moved."""

from sigcrawl.records.programs import Basis
from sigcrawl.store.meetings.accounts import Description
from sigcrawl.store.meetings.comparing import (
    NEIGHBOURING_DAYS,
    POSTPONED_DAYS,
    days_apart,
    have_other_talks,
    share_titles,
)
from sigcrawl.store.meetings.names import clash


def continues(old: Description, new: Description, today: str) -> bool:
    apart = days_apart(old, new)
    if apart != 0 and have_other_talks(old, new):
        return False  # the next program, even under a number that was left standing
    is_later = (apart or 0) > NEIGHBOURING_DAYS and _is_to_come(new, today)
    if is_later and _was_held(old, today) and new.meeting.dates_basis != Basis.CHANGED:
        return False  # the next meeting's date, with the rest still to follow
    if old.numbers and new.numbers:
        return _continues_count(old, new, today)
    if share_titles(old, new):
        return (apart or 0) <= POSTPONED_DAYS
    if not (old.titles or new.titles or old.yearless or new.yearless):
        return old.meeting.edition == new.meeting.edition
    return apart == 0 or (not old.titles and _is_to_come(old, today) and bool(new.titles or new.announced))


def _continues_count(old: Description, new: Description, today: str) -> bool:
    apart = days_apart(old, new)
    if old.numbers.isdisjoint(new.numbers):  # the number was corrected, or changed after the date
        return apart == 0 and (share_titles(old, new) or not (old.titles or clash(old.names, new.names)))
    if share_titles(old, new):
        return True
    is_other_series = clash(old.names, new.names) and apart != 0
    is_put_off = _is_to_come(old, today) or old.meeting.status != "scheduled"
    is_put_off |= new.meeting.dates_basis == Basis.CHANGED
    return not is_other_series and ((apart or 0) <= POSTPONED_DAYS or is_put_off)


def has_moved(old: Description, new: Description, today: str) -> bool:
    """Now or on an earlier night. Another date for a meeting that was held is only a correction."""
    if not (old.days and new.days) or min(old.meeting.dates_basis, new.meeting.dates_basis) <= Basis.PROSE:
        return False
    if days_apart(old, new):
        return not _was_held(old, today)
    return old.meeting.dates_basis == Basis.CHANGED


def _was_held(description: Description, today: str) -> bool:
    return description.meeting.status == "scheduled" and (description.meeting.end_date or today) < today


def _is_to_come(description: Description, today: str) -> bool:
    return (description.meeting.start_date or "") > today


def has_new_venue(old: Description, new: Description) -> bool:
    """Now or at an earlier edit. It then outranks what a post once announced."""
    before, now = old.meeting, new.meeting
    is_stated = bool(before.venue and now.venue) and now.venue_basis >= Basis.LABELLED
    return is_stated and (before.venue != now.venue or before.venue_basis == Basis.CHANGED)
