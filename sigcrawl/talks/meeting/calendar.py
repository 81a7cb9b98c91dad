"""A meeting's days, and the day of each of its talks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property

from sigcrawl.records.programs import YearlessDay
from sigcrawl.talks.meeting import dates
from sigcrawl.talks.meeting.dates import Day, Year
from sigcrawl.talks.meeting.moves import current_days

_LONGEST_MEETING = timedelta(days=14)
_SPILL = timedelta(days=4)
_ANY_YEAR = (Year(2000),)  # a leap year, in which to order days whose own is unknown
_LONGEST_LINE_WITH_YEAR = 120  # a year in a longer one is likelier an abstract's
_LATE_IN_YEAR = re.compile(r"(\d{4})[年/.-] ?1[0-2]\D")
_MARKUP = re.compile(
    r"""(?:©|&copy;|copyright|\(c\))[^<]{0,60}|<!--.{0,2000}?-->|<(?:script|style)\b[^<]*|<[^<>]*>
    |https?://\S+""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def years_on_page(source: str, side_boxes: str) -> list[Year]:
    """Less those that only its side boxes give."""
    texts = (text for text in _MARKUP.split(source) if len(text) < _LONGEST_LINE_WITH_YEAR or "\n" in text)
    lines = (line for text in texts for line in text.split("\n") if len(line) < _LONGEST_LINE_WITH_YEAR)
    text = "\n".join(lines)
    years = list(Counter(dates.written_years(text)) - Counter(dates.written_years(side_boxes)))[:20]
    # A post of December may announce March, if the weekday rules out its own year.
    late = {Year(int(year)) for year in _LATE_IN_YEAR.findall(text)}
    return years + [Year(year.number, fiscal=True) for year in years if year in late]


class Calendar:
    """A day with no year takes the one in the meeting's name. One from elsewhere on the page is a guess."""

    def __init__(
        self, stated: str, headings: Iterable[str], named: list[Year], guesses: Callable[[], list[Year]]
    ) -> None:
        self._named = named
        self._guesses = guesses
        self._placed: dict[str, tuple[str | None, YearlessDay | int | None]] = {}
        written, self.has_moved = current_days(stated)
        headed = [day for text in dict.fromkeys(headings) for day in dates.written_days(text)[:1]]
        self._first = next(iter(written or headed), None)
        self._year, self.is_certain = self._year_of(self._first) if self._first else (None, False)
        own, held = self._in_year(written), self._in_year(headed)
        # The talks of a series lie months apart, and it has no dates of its own.
        self._is_series = len(set(held)) > 2 and max(held) - min(held) > 2 * _LONGEST_MEETING
        span = _span(own or held[:1])
        if not self.has_moved:  # a meeting ends no earlier than its last talk
            span = _widened(span, self._in_year([day for day in headed if not self._is_mistyped(day)]))
        self._span = [] if self._is_series else span

    @property
    def days(self) -> list[date]:
        """Empty if the page gives no year."""
        return self._span if self._year else []

    @property
    def yearless(self) -> tuple[YearlessDay, ...]:
        if self.is_certain or not self._span or not self._first:
            return ()
        first, last = self._span[0], self._span[-1]
        weekday, (anchor,) = self._first.weekday, self._in_year([self._first])
        if weekday is not None:
            weekday = (weekday + (first - anchor).days) % 7
        return YearlessDay(first.month, first.day, weekday), YearlessDay(last.month, last.day)

    def _year_of(self, day: Day) -> tuple[int | None, bool]:
        """And whether it is certain. One that the weekday contradicts may be last year's, left standing."""
        if day.year:
            whole = day.in_year(day.year)
            return (day.year, day.weekday in (None, whole.weekday())) if whole else (None, False)
        if whole := dates.dated(day, self._named):
            return whole.year, True
        whole = dates.dated(day, self._guesses())
        return whole.year if whole else None, False

    def _is_mistyped(self, day: Day) -> bool:
        """Its weekday does not follow from the first day's."""
        first, both = self._first, self._in_year([self._first or day, day])
        if not first or first.weekday is None or day.weekday is None or len(both) < 2:
            return False
        return (first.weekday + (both[1] - both[0]).days) % 7 != day.weekday

    def _in_year(self, days: list[Day]) -> list[date]:
        if not self._first:
            return []
        year, month = self._year or _ANY_YEAR[0].number, self._first.month
        found = (
            day.in_year((self._year and day.year) or year + (day.month < month - 6) - (day.month > month + 9))
            for day in days
        )
        return list(filter(None, found))

    def place(self, written: str) -> tuple[str | None, YearlessDay | int | None]:
        """A talk's date or, failing that, what the rest of the site may turn into one."""
        if written not in self._placed:
            day = self._day(written)
            if day and self._year:
                self._placed[written] = day.isoformat(), None
            else:
                self._placed[written] = (
                    None,
                    YearlessDay(day.month, day.day) if day else dates.nth_day(written),
                )
        return self._placed[written]

    def _day(self, written: str) -> date | None:
        named, span = current_days(written)[0], self._span
        only = span[0] if len(span) == 1 else None
        if not named:
            return only or dates.day_of_meeting(written, span, knows_weekdays=bool(self._year))
        if self._is_series:
            return dates.dated(named[0], self._years) or next(iter(self._in_year(named)), None)
        # A day outside the meeting is a deadline's or a stamp's, or was left standing after a move.
        return next((day for day in span if (day.month, day.day) == named[0][1:3]), only)

    @cached_property
    def _years(self) -> list[Year]:
        return [*self._named, *self._guesses()]


def _span(days: list[date]) -> list[date]:
    near = [day for day in days if abs(day - days[0]) < _LONGEST_MEETING]
    return [min(near) + timedelta(days=n) for n in range((max(near) - min(near)).days + 1)] if near else []


def _widened(span: list[date], days: list[date]) -> list[date]:
    for day in sorted(days, key=lambda day: abs(day - span[0])) if span else ():
        if span[0] - _SPILL < day < span[-1] + _SPILL:
            span = _span([*span, day])
    return span
