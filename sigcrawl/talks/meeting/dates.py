"""Days and times of day as programs write them. A year is never taken from the clock."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from sigcrawl.talks.characters import COLON, DASH

_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = (*"月火水木金土日", *"mon tue wed thu fri sat sun".split())

MONTH = r"""(?x:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?
    |Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"""
_DAY_NAME = r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b\.?"
_YEAR = r"(?:19|20|１９|２０)\d\d"
_ERA_YEAR = r"(?:令和|平成|昭和|\b[RH](?!\d\d?\.\s))\s*(?:\d\d?|元)"
_SHORT_YEAR = r"(?<=['’])\d\d|(?<!\d)[789]\d"  # a bare 19年 may be of 平成
_ASIDE = r"(?:[(（][^()（）]{2,8}[)）])?"  # the same year in the other calendar
_NTH = r"(?:st|nd|rd|th)?"
_WEEKDAY = rf"""(?x:\s*[(（]\s*(?:[月火水木金土日][^()（）\d]{{0,4}}|{_DAY_NAME})\s*[)）]
    |\s*[月火水木金土日]曜日?
    |,?\s*{_DAY_NAME}(?!,?\ (?:{MONTH}|\d\d?\ )))?"""
ARROW = r"(?:[→⇒⇨➡]|[-=]+>)"
_TO = (
    rf"\s*(?:{ARROW}|[{DASH}ー]+|[?？]|から|より|to\b|[,，、・･&/]|and\b|と|および)?\s*"  # ? is a garbled ～
)
_DATE = re.compile(
    rf"""(?=[\d令平昭]|(?<![A-Z])[ADFHJMNORSTW])(?:
        # 2019年7月19日
        (?:(?P<year>{_YEAR}|{_ERA_YEAR}|{_SHORT_YEAR})\s*{_ASIDE}\s*年\s*{_ASIDE}\s*)?
        (?<!\d)(?P<month>\d\d?)\s*月\s*(?P<day>\d\d?)(?!\d)\s*日?
        # 2019/7/19
        |(?<![\d/.])(?P<year2>{_YEAR}|{_ERA_YEAR})\s?[/／.\-年]\s?
        (?P<month2>\d\d?)\s?[/／.\-]\s?(?P<day2>\d\d?)(?!\d)
        # 7/19/2019 and 19.07.2019
        |(?<![\d/.])(?P<first6>\d\d?)(?P<mark6>[/.])(?P<second6>\d\d?)(?P=mark6)(?P<year6>{_YEAR})(?!\d)
        # 7/19 and 7.19(金)
        |(?<![\w/.])(?P<month3>\d\d?)(?:[/／]|\.(?=\d\d?\s?(?:[(（][月火水木金土日]|[(（]?{_DAY_NAME})))
        (?P<day3>\d\d?)(?![\d/.])日?
        |(?:{_DAY_NAME},?\s*\(?)?(?:
            # July 19
            \b(?P<month4>{MONTH})\s*(?P<day4>\d\d?){_NTH}(?!\d|:\d)
            # 19 July and 19-21 July
            |(?<![\d:])(?:(?P<first5>\d\d?){_NTH}{_WEEKDAY}\s*(?:[{DASH}&]+|to|and)\s*
            (?:{_DAY_NAME},?\s*)?)?
            (?P<day5>\d\d?){_NTH}{_WEEKDAY}\s+(?:of\s+)?(?P<month5>{MONTH}))
    ){_WEEKDAY}(?:,?\s*(?P<year_after>{_YEAR})(?![\d年/.\-]\d|年))?""",
    re.IGNORECASE | re.VERBOSE,
)

_CLOCK = rf"\d\d?(?:\s?{COLON}\s?\d\d(?!\d)|時(?![間限点])(?:\s?\d\d?分|半)?|h[0-5][05]\b)"
_MERIDIEM = r"\s?[AaPp]\.?[Mm]\b\.?"
_MOMENT = rf"(?:午[前後]\s?|[AP]M\s?)?{_CLOCK}(?:{_MERIDIEM})?"
_UNTIL = rf"\s*[{DASH}]+\s*"
# A time with no colon must be a range, or it could be any number. These are 9.30-10.00, 9h-10h and 0930-1000.
_PLAIN_RANGE = "|".join(
    rf"{clock}(?:{_MERIDIEM})?{_UNTIL}{clock}(?:{_MERIDIEM})?(?!\d)"
    for clock in (r"\d\d?\.[0-5]\d", r"\d\d?h(?:\d\d)?", r"(?:0[89]|1[0-8])[0-5][05]")
)
TIME = (
    rf"(?:{_PLAIN_RANGE}|{_MOMENT}(?:\s*(?:[{DASH}ー]+|から|to\b)\s*(?:{_MOMENT})?)?"
    rf"|(?:[89]|1\d)\.[0-5][05](?=\s|$)(?:{_MERIDIEM})?|\d\d?(?:\.[0-5][05])?{_MERIDIEM})"
)
_TIME = re.compile(rf"(?=[\d午AP])(?<!\d)(?<!\d{COLON}){TIME}")
_HOUR_AND_MINUTE = re.compile(r"(\d\d?)(?:\s?[:：.時h]\s?(\d\d?|半)|(\d\d))?")
_MAY_HOLD_TIME = re.compile(r"[0-9０-９](?:\s?[:：時AaPp]|[.h]|\d\d\d)").search
_MONTH_STARTS = "Jan|Feb|Mar|May|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
# Each choice opens with a letter, which makes the search quick.
_BETWEEN_NUMBERS = "|".join(rf"\{mark}(?:(?<=\d.)|(?<=\d\s.)|(?<=\d\s\s.))\s*\d" for mark in "月/／.-")
DAY_SIGNS = f"{_BETWEEN_NUMBERS}|{_MONTH_STARTS}|{_MONTH_STARTS.upper()}"
has_day = re.compile(DAY_SIGNS).search
_DIGIT = re.compile(r"\d").search
_BEFORE_DIGIT = 24  # the most that a date has before its first digit
_OTHER_OCCASION = re.compile(
    r"""
    締め?切 | 〆 | 期限 | までに | 必着 | 更新 | 掲載 | 公開 | 改訂 | 現在 | 本日(?!の) | 時点 | 通知
    | 申し?込 | 提出 | 投稿 | 登録 | 作成 | 日版 | 次回 | 前回 | 懇親会 | 表彰式[:：] | 予備日
    | deadline | due | update | modified | notif | posted | submi | regist | today | © | copyright
    | :(?<=\d:)\d\d:\d\d
    """,
    re.VERBOSE,
)
_FURTHER_DAY = re.compile(
    rf"""(?:\s*(?:[(（][^()（）]{{0,12}}[)）]|午[前後]|{_MOMENT}(?:\s*[{DASH}]\s*{_MOMENT})?))*{_TO}
    (?:(?<=[{DASH}])(?P<month>\d\d?)\.(?=\d))?(?P<day>\d\d?){_NTH}
    (?:\s*日(?![間目])|(?![\d:：/／月時年.]\S|\s*[^\W\d]|[\d月時]))
    {_WEEKDAY}(?:,?\s*(?P<year>{_YEAR})(?![\d年]))?""",
    re.VERBOSE,
)
_LONE_DAY = re.compile(rf"(?<![\d第])(\d\d?)\s*日(?![間目]){_WEEKDAY}")
_LONE_WEEKDAY = re.compile(rf"{_DAY_NAME}(?:,? (?:the )?\d\d?{_NTH})?(?= ?(?:$|[,:(]|morning|afternoon))")
_DAY_COUNT = re.compile(r"から\s*(\d)\s*日間")
_NTH_DAY = re.compile(
    r"第?\s*([\d一二三四五])\s*日目|第\s*([\d一二三四五])\s*日|\bDay\s*(\d)\b|(初)日", re.IGNORECASE
)
_ANY_YEAR = re.compile(
    rf"(?=[12１２令平昭])(?:(?<!\d)({_YEAR})(?!\d)|((?:令和|平成|昭和)\s*(?:\d\d?|元)))(\s*年度)?"
)
_NAMED_WEEKDAY = re.compile(rf"[(（]\s*([月火水木金土日])|([月火水木金土日])曜|({_DAY_NAME})", re.IGNORECASE)


class Day(NamedTuple):
    """A day as written, which may lack its year."""

    year: int | None
    month: int
    day: int
    weekday: int | None
    start: int
    end: int

    def in_year(self, year: int) -> date | None:
        try:
            return date(year, self.month, self.day)
        except ValueError:
            return None


class Year(NamedTuple):
    number: int
    fiscal: bool = False  # 年度, which runs from April

    def of(self, day: Day) -> int:
        return self.number + (self.fiscal and day.month < 4)


def find_time(text: str) -> re.Match[str] | None:
    return _TIME.search(text) if _MAY_HOLD_TIME(text) else None


def other_occasion(text: str) -> re.Match[str] | None:
    """A word that makes a date a deadline's, a stamp's or a banquet's, and not the meeting's."""
    return _OTHER_OCCASION.search(text.lower())


@lru_cache(maxsize=1024)  # a statement is read when it is found, scored, searched for a venue and stored
def written_days(text: str) -> tuple[Day, ...]:
    """Every day that the text names. In a range or a list, a day borrows the month and year beside it."""
    days: list[Day] = []
    at = 0
    while (digit := _DIGIT(text, at)) and (
        found := _DATE.search(text, max(digit.start() - _BEFORE_DIGIT, at))
    ):
        at = found.end()
        new = _days_of(found)
        while new and not _DATE.match(text, at) and (further := _FURTHER_DAY.match(text, at)):
            if _DATE.match(text, further.start("day")):
                break
            at = further.end()
            new.append(_day_after(new[-1], further))
        if new and (count := _DAY_COUNT.match(text, at)):
            new.append(new[-1]._replace(day=new[-1].day + int(count[1]) - 1, weekday=None))
        days += [day for day in new if day.in_year(2000)]
    return tuple(_share_years(days))


def _days_of(found: re.Match[str]) -> list[Day]:
    if found["year6"]:  # 7/19/2019 or 19.07.2019
        month, day = int(found["first6"]), int(found["second6"])
        if month > 12 or (found["mark6"] == "." and day <= 12):
            month, day = day, month
        return [Day(int(found["year6"]), month, day, _weekday(found[0]), *found.span())]
    written_month = found["month"] or found["month2"] or found["month3"] or found["month4"] or found["month5"]
    month = int(written_month) if written_month.isdigit() else _MONTHS.index(written_month[:3].casefold()) + 1
    day = int(found["day"] or found["day2"] or found["day3"] or found["day4"] or found["day5"])
    year = _year(found["year"] or found["year2"] or found["year_after"])
    if found["first5"]:
        return [Day(year, month, number, None, *found.span()) for number in (int(found["first5"]), day)]
    if found["month3"] and month > 12:
        month, day = day, month
    return [Day(year, month, day, _weekday(found[0]), *found.span())]


def _day_after(last: Day, further: re.Match[str]) -> Day:
    day = int(further["day"])
    month = int(further["month"] or (last.month if day >= last.day else last.month % 12 + 1))
    weekday = _weekday(further.string[further.end("day") : further.end()])
    return Day(_year(further["year"]), month, day, weekday, *further.span())


def _share_years(days: list[Day]) -> list[Day]:
    for at in range(1, len(days)):
        before, day = days[at - 1], days[at]
        if day.year is None and before.year:
            days[at] = day._replace(year=before.year + (before.month - day.month > 6))
    for at in range(len(days) - 2, -1, -1):
        day, after = days[at], days[at + 1]
        if day.year is None and after.year:
            days[at] = day._replace(year=after.year - (day.month - after.month > 6))
    return days


def _year(written: str | None) -> int | None:
    if not written:
        return None
    if written.isdigit():
        year = int(written)
        return year if year > 99 else year + (1900 if year >= 70 else 2000)
    era = next(era for era in _ERAS if written.upper().startswith(era))
    count = written[len(era) :].strip()
    return _ERAS[era] + (1 if count == "元" else int(count))


def _weekday(text: str) -> int | None:
    named = _NAMED_WEEKDAY.search(text)
    if named is None:
        return None
    written = named[1] or named[2] or named[3][:3].casefold()
    return _WEEKDAYS.index(written) % 7


def written_years(text: str) -> list[Year]:
    years = ((_year(found[1] or found[2]), found[3]) for found in _ANY_YEAR.finditer(text))
    return [Year(year, bool(fiscal)) for year, fiscal in years if year]


def dated(day: Day, years: Iterable[Year]) -> date | None:
    """The day in its own year, or else in the first of `years` that its weekday does not contradict."""
    if day.year:
        return day.in_year(day.year)
    for year in years:
        whole = day.in_year(year.of(day))
        if whole and day.weekday in (None, whole.weekday()):
            return whole
    return None


def names_a_day_of_meeting(text: str, at: int = 0) -> re.Match[str] | None:
    """`2日目` or `19日(木)`: a day that only the meeting's dates can place."""
    return _NTH_DAY.search(text, at) or _LONE_DAY.search(text, at) or _LONE_WEEKDAY.match(text, at)


def nth_day(text: str) -> int | None:
    nth = _NTH_DAY.search(text)
    if nth is None:
        return None
    written = nth[nth.lastindex or 0]
    return (int(written) if written.isdigit() else max("初一二三四五".index(written), 1)) or None


def day_of_meeting(text: str, days: list[date], knows_weekdays: bool) -> date | None:
    if lone := _LONE_DAY.search(_NTH_DAY.sub(" ", text)):
        return next((day for day in days if day.day == int(lone[1])), None)
    if count := nth_day(text):
        return days[count - 1] if count <= len(days) else None
    return next((day for day in days[:7] if knows_weekdays and day.weekday() == _weekday(text)), None)


@lru_cache(maxsize=1024)
def start_time(text: str) -> str | None:
    """`13:30` for the first time of day in the text. Nobody presents before seven in the morning."""
    found = find_time(text)
    if found is None:
        return None
    clock = _HOUR_AND_MINUTE.search(found[0])
    assert clock is not None
    hour, minute = int(clock[1]), 30 if clock[2] == "半" else int(clock[2] or clock[3] or 0)
    around = found[0][: clock.end() + 5].lower().replace(".", "")
    if hour < 12 and ("pm" in around or around.startswith("午後") or (0 < hour < 7 and "am" not in around)):
        hour += 12
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None
