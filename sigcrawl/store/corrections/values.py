"""The fields that can be corrected, and their values as people type them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from sigcrawl import limits
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.errors import ConfigError, FilterError
from sigcrawl.offers.gtin import gtin_of
from sigcrawl.offers.prices.money import read_price
from sigcrawl.offers.prices.signs import CURRENCIES
from sigcrawl.offers.stock import availability_of
from sigcrawl.store.money import MOST_MILLIONTHS, to_millionths
from sigcrawl.store.sql import Row
from sigcrawl.talks.meeting.dates import start_time, written_days
from sigcrawl.text import clean, fold

_NOT_IN_BRACKETS = r"(?![^(（]*[)）])"
_SEMICOLON = re.compile(f"[;；]{_NOT_IN_BRACKETS}")
_COMMA = re.compile(f"[,，、]{_NOT_IN_BRACKETS}")
_AND = re.compile(rf"(?:^| )(?:and|&) {_NOT_IN_BRACKETS}")
_AUTHOR = re.compile(r"(?P<mark>[○◯〇◎●*]?) ?(?P<name>[^(（]+?) ?(?:[(（](?P<affiliation>.*)[)）])?")
_NUMBER = re.compile(r"(?:第|no\.?|#)? ?(\d{1,9}) ?(?:回|st|nd|rd|th)?", re.IGNORECASE)
_PLAIN_AMOUNT = re.compile(r"\d{1,20}(?:\.\d+)?")  # as the views have it
_AMOUNT = re.compile(r"[^\d-]*\d[\d.,' 万千]*\D*")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-]\d\d")
_DIGIT = re.compile(r"\d")


class CorrectableField(NamedTuple):
    read: Callable[[str], object]  # gives None for what it cannot read
    expected: str = "text"
    is_required: bool = False


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _days(text: str) -> list[str]:
    """Empty unless each number in the text is part of a date that can mean only one day."""
    text = _narrow(text).replace("..", " - ")
    with suppress(ValueError):
        return [date.fromisoformat(text).isoformat()]
    if any(max(map(int, pair)) <= 12 and len(set(pair)) > 1 for pair in _YEAR_LAST.findall(text)):
        return []
    written = written_days(text)
    days = [day.in_year(day.year) if day.year else None for day in written]
    if not written or not all(days) or _DIGIT.search(text[: written[0].start] + text[written[-1].end :]):
        return []
    return [day.isoformat() for day in days if day]


def _day(text: str) -> str | None:
    return days[0] if len(days := _days(text)) == 1 else None


def _time(text: str) -> str | None:
    time = start_time(text)
    return time if time and time < "24" else None


def _number(text: str) -> int | None:
    return int(found[1]) if (found := _NUMBER.fullmatch(_narrow(text))) else None


def _amount(text: str) -> int | None:
    if _PLAIN_AMOUNT.fullmatch(text):
        amount = to_millionths(Decimal(text))
    else:
        choice = read_price(text) if _AMOUNT.fullmatch(_narrow(text)) else None
        amount = to_millionths(choice.price.value()) if choice else 0
    return amount if 0 < amount <= MOST_MILLIONTHS else None


def _currency(text: str) -> str | None:
    """A sign that several currencies share stands for the commonest."""
    if text in CURRENCIES:
        return CURRENCIES[text][0]
    from babel.numbers import list_currencies

    return code if (code := _narrow(text).upper()) in list_currencies() else None


def _address(text: str) -> str | None:
    return text if re.fullmatch(r"https?://\S.*", text) else None


def _list(text: str) -> list[str]:
    """Semicolons part the items if there are any, so that an item may hold a comma."""
    parts = (_SEMICOLON if _SEMICOLON.search(text) else _COMMA).split(text)
    return list(filter(None, map(str.strip, parts)))


def _authors(text: str) -> list[Row] | None:
    typed = [name.strip() for part in _list(text) for name in _AND.split(part) if name.strip()]
    found = list(filter(None, map(_AUTHOR.fullmatch, typed)))
    authors = [
        {"name": each["name"], "affiliation": each["affiliation"] or None, "speaker": bool(each["mark"])}
        for each in found
        if fold(each["name"])
    ]
    return authors if authors and len(authors) == len(typed) else None


def _one_of(**spellings: str) -> CorrectableField:
    """Each value has its other spellings."""
    values = {fold(word): value for value, words in spellings.items() for word in (value, *words.split())}
    return CorrectableField(
        lambda text: values.get(fold(text)), f"one of {', '.join(spellings)}", is_required=True
    )


_TEXT = CorrectableField(str)
_NAME = CorrectableField(str, is_required=True)
_DAY = CorrectableField(_day, "a date such as 2024-03-15")
_ADDRESS = CorrectableField(_address, "an address that starts with http:// or https://")
_PEOPLE = CorrectableField(_authors, "a list of names, such as Aya Mori (Kita University), Ken Ito")
_AMOUNT_FIELD = CorrectableField(_amount, "a price above zero, such as 1980 or 19.99")
_YES_OR_NO = _one_of(yes="1 true 税込", no="0 false 税抜 税別")
FLAG = CorrectableField(lambda text: {"yes": 1, "no": 0}.get(str(_YES_OR_NO.read(text))), "yes or no")
DATES = CorrectableField(
    lambda text: _days(text) or None, "a date or a range, such as 2024-03-15 to 2024-03-16"
)

FIELDS = {
    "talk": {
        "title": _NAME,
        "authors": _PEOPLE,
        "speaker": _PEOPLE,
        "affiliations": CorrectableField(lambda text: _list(text) or None, "a list of institutions"),
        "date": _DAY,
        "start": CorrectableField(_time, "a time such as 09:30"),
        "session": _TEXT,
        "status": _one_of(listed="", withdrawn="cancelled canceled 取り下げ 取消 中止"),
        "other_title": _TEXT,
        "abstract": _TEXT,
        "url": _ADDRESS._replace(is_required=True),
        "meeting_id": CorrectableField(_number, "a meeting's id", is_required=True),
    },
    "meeting": {
        "title": _TEXT,
        "society": _TEXT,
        "sig": _TEXT,
        "number": CorrectableField(_number, "a whole number"),
        "start_date": _DAY,
        "end_date": _DAY,
        "venue": _TEXT,
        "status": _one_of(scheduled="", postponed="延期", cancelled="canceled 中止"),
        "url": _ADDRESS._replace(is_required=True),
    },
    "offer": {
        "name": _NAME,
        "price": _AMOUNT_FIELD._replace(is_required=True),
        "currency": CorrectableField(_currency, "a currency's code, such as JPY or USD"),
        "tax_included": FLAG,
        "list_price": _AMOUNT_FIELD,
        "availability": CorrectableField(availability_of, "one of in_stock, out_of_stock, preorder"),
        "gtin": CorrectableField(gtin_of, "a JAN, EAN, UPC or ISBN with a right check digit"),
        "status": _one_of(listed="", gone=""),
        "url": _ADDRESS,
        "image": _ADDRESS,
    },
}
_OTHER_NAMES = {"author": "authors", "speakers": "speaker", "affiliation": "affiliations", "time": "start"}


def read_value(name: str, field: CorrectableField, typed: str) -> object:
    """Empty text clears a field."""
    if len(typed) > limits.CORRECTION_CHARACTERS:
        raise FilterError(name, f"{typed[:20]}…", f"within {limits.CORRECTION_CHARACTERS:,} characters")
    text = clean(typed)
    if not text and field.is_required:
        raise FilterError(name, text, "allowed: it cannot be empty")
    if text and (value := field.read(text)) is None:
        raise FilterError(name, text, field.expected)
    return value if text else None


def read_values(record: str, typed: Mapping[str, str]) -> Row:
    """The stored values for fields that are named as in the views."""
    fields = FIELDS[record]
    values: Row = {}
    for written, text in typed.items():
        name = _narrow(written).strip().lower().replace("-", "_")
        name = _OTHER_NAMES.get(name, name)
        if record == "meeting" and name in ("date", "dates"):
            days = read_value(name, DATES, text) or [None]
            assert isinstance(days, list)
            values |= {"start_date": days[0], "end_date": days[-1]}
        elif name in fields:
            values[name] = read_value(name, fields[name], text)
        elif record == "talk" and name in FIELDS["meeting"]:
            raise ConfigError(f"{name} belongs to the talk's meeting: use `sigcrawl fix set meeting`")
        else:
            raise ConfigError(f"{record}s have no field to set called {unknown_name(written, fields)}")
    return values
