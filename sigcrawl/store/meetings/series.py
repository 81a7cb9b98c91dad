"""What a meeting's neighbours and its address say of its year and its number."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from sigcrawl.records import Host, Meeting
from sigcrawl.store.meetings.accounts import days_in_year
from sigcrawl.store.meetings.facts import with_dates

_YEAR = re.compile(r"(?<!\d)(?:19[5-9]|20[0-9])\d(?=(?:[01]\d){0,1}(?:[0-3]\d)?(?!\d))")
_MOST_YEARS_A_NUMBER = 2


def with_years(meetings: Sequence[Meeting], addresses: Sequence[str]) -> list[Meeting]:
    """Dates for the meetings whose year is in doubt. Their SIGs must have their usual spellings."""
    dated: dict[str | None, list[tuple[int, int]]] = defaultdict(list)
    for meeting in meetings:
        if meeting.start_date and not meeting.yearless and (host := _numbered_host(meeting)):
            dated[host.sig].append((host.number or 0, date.fromisoformat(meeting.start_date).toordinal()))
    for series in dated.values():
        series.sort()
    return [
        _with_year(meeting, address, dated) if meeting.yearless else meeting
        for meeting, address in zip(meetings, addresses, strict=True)
    ]


def _numbered_host(meeting: Meeting) -> Host | None:
    return next((host for host in meeting.hosts if host.number is not None), None)


def _with_year(meeting: Meeting, address: str, dated: dict[str | None, list[tuple[int, int]]]) -> Meeting:
    """A year in a name or an address may be a fiscal year, whose last months are in the next."""
    host = _numbered_host(meeting)
    between = _between_neighbours(meeting, host.number or 0, dated[host.sig]) if host else []
    named = [meeting.year] if meeting.year else []
    in_address = [int(year) for year in _YEAR.findall(address.partition("/")[2])[-1:]]
    stated = named or in_address
    likely = [*stated, *(year + 1 for year in stated if meeting.yearless[0].month <= 3)]
    guessed = [int(meeting.start_date[:4])] if meeting.start_date else []
    fitting = _on_their_weekdays(meeting, between)
    choices = [
        *(year for year in likely if year in fitting),
        *(fitting if len(fitting) == 1 else ()),
        *_on_their_weekdays(meeting, likely),
        *guessed,
        *(between if len(between) == 1 else ()),
    ]
    return with_dates(meeting, days_in_year(meeting.yearless, choices[0])) if choices else meeting


def _on_their_weekdays(meeting: Meeting, years: Iterable[int]) -> list[int]:
    weekday = meeting.yearless[0].weekday
    return [
        year
        for year in years
        if (days := days_in_year(meeting.yearless, year))
        and weekday in (None, date.fromordinal(days[0]).weekday())
    ]


def _between_neighbours(meeting: Meeting, number: int, series: list[tuple[int, int]]) -> list[int]:
    """The years that put the meeting after the one before it, and before the one after it."""
    at = bisect_left(series, (number, 0))
    before, after = series[max(at - 1, 0) : at], series[at : at + 1]
    if not series or (after and after[0][0] == number):  # a count that restarts has no order
        return []
    other, day = (before or after)[0]
    reach = min(abs(number - other), 20) * _MOST_YEARS_A_NUMBER * 366
    first, last = before[0][1] if before else day - reach, after[0][1] if after else day + reach
    years = range(date.fromordinal(first).year, date.fromordinal(last).year + 1)
    return [
        year for year in years if (days := days_in_year(meeting.yearless, year)) and first < days[0] < last
    ]


def with_numbers(meetings: Sequence[Meeting]) -> list[Meeting]:
    """ABC 2019 is the 4th, if ABC 2018 is the 3rd and ABC 2020 the 5th. The one before the 2nd is the 1st."""
    numbered: dict[str, dict[int, Host]] = defaultdict(dict)
    for meeting in meetings:
        if meeting.edition and meeting.year and (host := _numbered_host(meeting)):
            numbered[meeting.edition[:-4]][meeting.year] = host
    return [_with_number(meeting, numbered.get((meeting.edition or "")[:-4], {})) for meeting in meetings]


def _with_number(meeting: Meeting, hosts: dict[int, Host]) -> Meeting:
    year = meeting.year
    if not year or _numbered_host(meeting) or year in hosts or year + 1 not in hosts:
        return meeting
    following = hosts[year + 1]
    number = (following.number or 0) - 1
    is_enclosed = number == 1 or (year - 1 in hosts and hosts[year - 1].number == number - 1)
    return replace(meeting, hosts=(Host(following.sig, number),)) if is_enclosed and number else meeting
