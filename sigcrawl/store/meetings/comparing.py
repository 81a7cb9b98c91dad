"""Whether two descriptions are of one meeting."""

import re
from collections.abc import Iterator
from itertools import product

from rapidfuzz.fuzz import partial_ratio

from sigcrawl.records.programs import Basis
from sigcrawl.store.meetings.accounts import Description, count_shared
from sigcrawl.store.meetings.names import Aliases, aliases, are_alike, clash
from sigcrawl.text import fold

# A meeting may be put off by this much. Beyond it, an equal number belongs to a count that restarts yearly.
POSTPONED_DAYS = 180
NEIGHBOURING_DAYS = 7
FULL_PROGRAM = 3  # talks; fewer may be a call for papers that names its invited speakers

_DISTINCTIVE_HEADING_LENGTH = 8
_ONE_VENUE_RATIO = 60
_KIND_OF_VENUE = re.compile("大学|キャンパス|会館|センター|ホテル|ホール|university|campus|hotel|hall")


def days_apart(one: Description, other: Description) -> int | None:
    """0 if the dates overlap, None if either has none. Where a year is in doubt, the least that it can be."""
    if one.has_certain_dates and other.has_certain_dates:
        return _gap(one.days, other.days)
    ours, theirs = one.days_of_year, other.days_of_year
    if not ours or not theirs:
        return None
    return min(_gap(ours, range(theirs.start + shift, theirs.stop + shift)) for shift in (0, -366, 366))


def _gap(ours: range, theirs: range) -> int:
    return max(ours[0] - theirs[-1], theirs[0] - ours[-1], 0)


def share_titles(one: Description, other: Description) -> bool:
    """At least half of the shorter program is in the longer."""
    shared = count_shared(one.titles, other.titles)
    return shared > 0 and 2 * shared >= min(len(one.titles), len(other.titles))


def are_copies(one: Description, other: Description) -> bool:
    """Two versions of one full program."""
    shared = count_shared(one.titles, other.titles)
    return shared >= FULL_PROGRAM and 2 * shared > max(len(one.titles), len(other.titles))


def adds_talks(one: Description, other: Description) -> bool:
    return count_shared(one.titles, other.titles) < len(one.titles)


def have_other_talks(one: Description, other: Description) -> bool:
    return bool(one.titles and other.titles) and not count_shared(one.titles, other.titles)


def contradict(one: Description, other: Description) -> bool:
    """Whatever else is known, these are two meetings."""
    apart = days_apart(one, other)
    is_certainly_together = apart == 0 and one.has_certain_dates and other.has_certain_dates
    if not is_certainly_together and _are_of_other_years(one, other):
        return True
    apart = apart or 0
    if one.numbers & other.numbers:
        most = NEIGHBOURING_DAYS if have_other_talks(one, other) else POSTPONED_DAYS
        return apart > most and not are_copies(one, other)
    if apart > (POSTPONED_DAYS if are_copies(one, other) else NEIGHBOURING_DAYS):
        return True
    return any(ours & theirs for (ours, _), (theirs, _) in product(counts(one), counts(other)))


def _are_of_other_years(one: Description, other: Description) -> bool:
    """A year in a name may be a fiscal year, which ends in the next."""
    if one.meeting.year and other.meeting.year:
        return one.meeting.year != other.meeting.year
    return any(
        int(dated.meeting.start_date[:4]) - named.meeting.year not in (0, 1)
        for named, dated in ((one, other), (other, one))
        if named.meeting.year and dated.meeting.start_date and dated.has_certain_dates
    )


def contradict_on_a_site(one: Description, other: Description) -> bool:
    """On one site, a number with no name beside it may be in any SIG's count."""
    is_renumbered = one.numbers and other.numbers and not one.numbers & other.numbers
    return bool(is_renumbered and _lack_a_name(one, other)) or contradict(one, other)


def counts(description: Description) -> Iterator[tuple[Aliases, int]]:
    """Each SIG that gives the meeting a number, and that number."""
    return ((aliases(h.sig), h.number) for h in description.meeting.hosts if h.number is not None)


def share_name_and_number(one: Description, other: Description) -> bool:
    return any(ours & theirs and m == n for (ours, m), (theirs, n) in product(counts(one), counts(other)))


def number_suffices(one: Description, other: Description) -> bool:
    """For an equal number on one site, where the SIG's name is missing, spelled otherwise, or another's."""
    apart = days_apart(one, other)
    if _lack_a_name(one, other):
        return True
    if clash(one.names, other.names):
        return apart == 0 and not (one.titles and other.titles)
    return apart == 0 or (apart is None and (are_alike(one.names, other.names) or not other.titles))


def dates_suffice(one: Description, other: Description, on_one_site: bool) -> bool:
    """For two that overlap in time, and have no number to tell them by."""
    if (one.numbers and other.numbers) or clash(one.names, other.names):
        return False
    has_one_heading = bool(_heading(one)) and _heading(one) == _heading(other)
    is_elsewhere = _are_held_apart(one, other)
    if has_one_heading or one.names & other.names:
        return has_one_heading or not (is_elsewhere and have_other_talks(one, other))
    return on_one_site and not is_elsewhere


def _lack_a_name(one: Description, other: Description) -> bool:
    return not (one.names and other.names)


def _heading(description: Description) -> str:
    heading = fold(description.meeting.title or "")
    return heading if len(heading) >= _DISTINCTIVE_HEADING_LENGTH else ""


def _are_held_apart(one: Description, other: Description) -> bool:
    here, there = (
        _KIND_OF_VENUE.sub("", fold(meeting.venue or "")) if meeting.venue_basis > Basis.PROSE else ""
        for meeting in (one.meeting, other.meeting)
    )
    is_one_script = here.isascii() == there.isascii()
    return bool(here and there) and is_one_script and partial_ratio(here, there) < _ONE_VENUE_RATIO
