"""Each fact of a meeting, from the statement with the most authority for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from sigcrawl.records import Host, Meeting
from sigcrawl.records.programs import Basis, Status, YearlessDay
from sigcrawl.store.meetings.accounts import Account, Description, days_in_year
from sigcrawl.store.meetings.comparing import (
    FULL_PROGRAM,
    NEIGHBOURING_DAYS,
    adds_talks,
    days_apart,
    share_titles,
)
from sigcrawl.store.meetings.names import aliases, are_alike, clash
from sigcrawl.store.meetings.statements import Statement

T = TypeVar("T")

NEAR_NUMBERS = 3  # a number that is off by no more than this is a slip, and not another SIG's count
_MOST_COPIES = 20


def first_stated(values: Iterable[T | None]) -> T | None:
    return next((value for value in values if value is not None), None)


def outdated_accounts(statements: Sequence[Statement]) -> set[Account]:
    """Programs whose page has moved on or not been seen, since another page with their talks last changed."""
    programs = [each.account for each in statements if each.account and each.description.titles]
    latest = sorted((each for each in programs if each.is_current), key=lambda each: -each.changed_run)
    return {
        old
        for old in programs
        for live in latest[:_MOST_COPIES]
        if (not old.is_current or max(old.seen_run, old.changed_run) < live.changed_run)
        and 2 * len(live.description.titles) > len(old.description.titles)
        and share_titles(old.description, live.description)
    }


def choose_facts(statements: Sequence[Statement]) -> Meeting:
    """`statements` come fullest first. The year of the dates may be left in doubt."""
    dated = _choose_dates(statements)
    named = sorted(statements, key=_name_rank, reverse=True)
    where = max(
        (each for each in statements if each.meeting.venue),
        key=lambda each: _venue_rank(each, dated),
        default=None,
    )
    return replace(
        dated.meeting,
        society=first_stated(each.meeting.society for each in named if each.account),
        hosts=_choose_hosts(named),
        title=first_stated(each.meeting.title for each in named),
        year=first_stated(each.meeting.year for each in named),
        edition=first_stated(each.meeting.edition for each in named),
        venue=where.meeting.venue if where else None,
        status=_choose_status(statements, dated),
    )


def _venue_rank(statement: Statement, dated: Description) -> tuple[object, ...]:
    """A page with other dates is out of date, and one with fewer days may give the room of one session."""
    said, basis = statement.description, statement.meeting.venue_basis
    is_part = 0 < len(said.days_of_year) < len(dated.days_of_year)
    return basis > Basis.VAGUE, not days_apart(said, dated), statement.rank(basis - is_part)


def _name_rank(statement: Statement) -> tuple[object, ...]:
    """A heading that numbers or names the meeting goes before one that only says "Program"."""
    meeting = statement.meeting
    is_own_heading = meeting.name_basis >= Basis.HEADING
    is_specific = bool(statement.description.numbers or meeting.edition or meeting.hosts)
    is_numbered = is_own_heading and bool(statement.description.numbers)
    return is_specific, is_numbered, statement.rank(min(meeting.name_basis, Basis.HEADING))


def _choose_dates(statements: Sequence[Statement]) -> Description:
    """The year comes from whichever statement of about the same days is surest of it."""
    dated = [each for each in statements if each.description.yearless]
    if not dated:
        return Description(Meeting())
    best, lead = _best_dates(dated), dated[0].description
    near = [each.description for each in dated]
    near = [each for each in near if (days_apart(each, best) or 0) < NEIGHBOURING_DAYS]
    span = _span([best, *(each for each in near if _widens(each, best, lead))])
    source = max([best, *near], key=lambda each: (each.has_certain_dates, bool(each.days)))
    meeting = Meeting(yearless=() if source.has_certain_dates else span, dates_basis=best.meeting.dates_basis)
    if source.days:
        first = date.fromordinal(source.days[0])
        year = first.year + round((first.month - span[0].month) / 12)
        meeting = with_dates(meeting, days_in_year(span, year))
    return Description(meeting)


def _best_dates(dated: Sequence[Statement]) -> Description:
    """Of those that agree with the program, or announce a change."""
    lead = dated[0].description
    if len(lead.titles) >= FULL_PROGRAM and lead.meeting.dates_basis > Basis.PROSE:
        dated = [
            each
            for each in dated
            if each.meeting.dates_basis == Basis.CHANGED or not days_apart(each.description, lead)
        ]
    return max(dated, key=lambda each: each.rank(each.meeting.dates_basis)).description


def _widens(other: Description, best: Description, lead: Description) -> bool:
    """A page with talks of its own adds its days. So does an archive, where a heading has only one."""
    ours, theirs = best.meeting.dates_basis, other.meeting.dates_basis
    if ours == Basis.CHANGED or theirs <= Basis.PROSE:
        return False
    if theirs == Basis.LISTED:
        return ours == Basis.HEADING and len(best.days_of_year) == 1 and not days_apart(other, best)
    has_taken_over = {*other.titles} <= {*lead.withdrawn}  # the program was split, a page for each day
    return bool(other.titles) and (other is lead or has_taken_over or adds_talks(other, lead))


def _span(parts: Sequence[Description]) -> tuple[YearlessDay, YearlessDay]:
    """The first and last of days that lie close together, perhaps around New Year."""
    days = [day for part in parts for day in part.yearless]
    month = days[0].month
    days.sort(key=lambda day: ((day.month - month + 6) % 12, day.day))
    return days[0], days[-1]


def with_dates(meeting: Meeting, days: range) -> Meeting:
    start, end = (date.fromordinal(days[at]).isoformat() if days else None for at in (0, -1))
    return replace(meeting, start_date=start, end_date=end)


def _choose_status(statements: Sequence[Statement], dated: Description) -> Status:
    """A notice counts if it is of the meeting's dates. One with no dates may be older than a move."""
    has_moved = dated.meeting.dates_basis == Basis.CHANGED or any(
        each.meeting.status == "postponed" and days_apart(each.description, dated) for each in statements
    )
    said = {
        each.meeting.status
        for each in statements
        if (apart := days_apart(each.description, dated)) == 0
        or (apart is None and not (has_moved and each.meeting.status == "postponed"))
    }
    return "cancelled" if "cancelled" in said else "postponed" if "postponed" in said else "scheduled"


def _choose_hosts(named: Sequence[Statement]) -> tuple[Host, ...]:
    """Lesser statements fill gaps, and add a SIG only with a number that is plainly of another count."""
    hosts = list(named[0].meeting.hosts)
    for said, basis in dict.fromkeys((each.meeting.hosts, each.meeting.name_basis) for each in named[1:]):
        numbers = [host.number for host in hosts if host.number is not None]
        may_add = basis > Basis.PROSE or not numbers
        for host, at in zip(said, match_hosts(hosts, said, on_one_site=True), strict=True):
            if at is not None:
                hosts[at] = completed(hosts[at], host)
            elif (
                may_add
                and host.number is not None
                and (len(said) > 1 or all(abs(host.number - number) > NEAR_NUMBERS for number in numbers))
            ):
                hosts.append(host)
    return tuple(hosts)


def completed(host: Host, other: Host) -> Host:
    return Host(host.sig or other.sig, first_stated((host.number, other.number)))


def match_hosts(ours: Sequence[Host], theirs: Sequence[Host], on_one_site: bool) -> list[int | None]:
    """For each of theirs, the place of the same SIG among ours."""
    free = list(range(len(ours)))
    places: list[int | None] = []
    for host in theirs:
        score, at = max(((_sameness(ours[at], host, on_one_site), -at) for at in free), default=(0, 0))
        places.append(-at if score else None)
        if score:
            free.remove(-at)
    return places


def _sameness(one: Host, other: Host, on_one_site: bool) -> int:
    """0 for two SIGs; higher where the evidence for one is better."""
    ours, theirs = aliases(one.sig), aliases(other.sig)
    if ours & theirs:
        return 4
    if one.number is not None and other.number is not None:
        return 3 if one.number == other.number else 0
    if are_alike(ours, theirs):
        return 2
    return int(not (ours and theirs) or (on_one_site and not clash(ours, theirs)))
