"""What a search asks for, read the same way from options, an address or a saved search."""

import calendar
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, ClassVar, Literal, Self

from sigcrawl import limits
from sigcrawl.errors import BackwardRangeError, FilterError
from sigcrawl.records import Kind
from sigcrawl.text import clean

Searched = Literal["talks", "meetings", "offers"]

MEETING_STATUSES = ("scheduled", "postponed", "cancelled")
TALK_STATUSES = ("listed", "withdrawn")
OFFER_STATUSES = ("listed", "gone")
OFFER_ORDERS = ("newest", "cheapest", "dearest", "dropped")

_DATE = re.compile(r"(\d{4})(?:[-/.年 ]+(\d{1,2})(?:[-/.月 ]+(\d{1,2})日?|月)?|年)?", re.ASCII)
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_NUMBER = re.compile(r"(?:第|#|no\.?)? ?(\d{1,9}) ?回?", re.ASCII | re.IGNORECASE)
_PRICE = re.compile(
    r"""[¥$€£]? \ ?
        ( (?: \d{1,3} (?:,\d{3}){1,4} | \d{1,15} ) (?:\.\d{1,6})? ) \ ?
        (万?) [円€]?""",
    re.ASCII | re.VERBOSE,
)
# The currencies that a sign may stand for. It means the first, unless the search names another of them.
_SIGNS = {
    "円": ("JPY",),
    "¥": ("JPY", "CNY"),
    "$": ("USD", "AUD", "CAD", "HKD", "MXN", "NZD", "SGD", "TWD"),
    "€": ("EUR",),
    "£": ("GBP",),
}
_CURRENCY_NAMES = {"yen": "JPY", "円": "JPY", "euro": "EUR", "€": "EUR", "£": "GBP"}
_SURROGATE = re.compile(r"[\ud800-\udfff]")

_Parsers = Mapping[str, Callable[[str], Any]]


class OtherCurrencyError(FilterError):
    """A price whose sign is not that of the search's currency."""


def _day(text: str, last: bool) -> date:
    """The first or the last day of a year, a month or a day."""
    if match := _DATE.fullmatch(text) or _COMPACT_DATE.fullmatch(text):
        year, month, day = match.groups()
        try:
            first = date(int(year), int(month or (12 if last else 1)), int(day or 1))
        except ValueError:
            pass
        else:
            if day or not last:
                return first
            return first.replace(day=calendar.monthrange(first.year, first.month)[1])
    raise ValueError("a date such as 2024, 2024-03 or 2024-03-15")


def _number(text: str) -> int:
    if match := _NUMBER.fullmatch(text):
        return int(match[1])
    raise ValueError("a whole number")


def _price(text: str) -> Decimal:
    if match := _PRICE.fullmatch(text):
        return Decimal(match[1].replace(",", "")) * (10_000 if match[2] else 1)
    raise ValueError("a price such as 1980 or 19.99")


def _currency(text: str) -> str:
    code = _CURRENCY_NAMES.get(text.lower(), text)
    if re.fullmatch("[A-Za-z]{3}", code):
        return code.upper()
    raise ValueError("a currency's code, such as JPY or USD")


def _choice(text: str, choices: tuple[str, ...]) -> str:
    if text.lower() in choices:
        return text.lower()
    raise ValueError(f"one of {', '.join(choices)}")


@dataclass(frozen=True, slots=True)
class _Filter:
    kind: ClassVar[Searched]
    _parsers: ClassVar[_Parsers]  # for the fields that are not plain text
    _range: ClassVar[tuple[str, str]]

    words: str = ""

    @classmethod
    def parse(cls, typed: Mapping[str, str | None]) -> Self:
        """The filter that these texts describe. Blank texts and names of no field are passed over."""
        values = {field.name: cls._value(field.name, typed.get(field.name) or "") for field in fields(cls)}
        low, high = cls._range
        if "" not in (values[low], values[high]) and values[low] > values[high]:
            raise BackwardRangeError(
                high, str(typed[high]), f"at least {values[low]}, where the range starts"
            )
        return cls(**{name: value for name, value in values.items() if value != ""})

    @classmethod
    def _value(cls, name: str, text: str) -> Any:
        if len(text) > limits.SEARCH_CHARACTERS:
            raise FilterError(name, f"{text[:20]}…", f"within {limits.SEARCH_CHARACTERS} characters")
        if _SURROGATE.search(text):
            raise FilterError(name, _SURROGATE.sub("?", text), "in the terminal's encoding")
        text = clean(text)
        if not text or name not in cls._parsers:
            return text
        try:
            return cls._parsers[name](unicodedata.normalize("NFKC", text))
        except ValueError as expected:
            raise FilterError(name, text, str(expected)) from None

    def as_texts(self) -> dict[str, str]:
        """The fields that are set, as `parse` reads them back: fit for an address or for JSON."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: str(value) for name, value in values.items() if value not in ("", None)}

    def describe(self) -> str:
        """One line, such as `並列, author: 森`."""
        parts = [
            text if name == "words" else f"{name.replace('_', ' ')}: {text}"
            for name, text in self.as_texts().items()
        ]
        return ", ".join(parts) or f"all {self.kind}"


@dataclass(frozen=True, slots=True)
class ProgramFilter(_Filter):
    """What talks and meetings are both searched by."""

    _range: ClassVar[tuple[str, str]] = "since", "until"
    _parsers: ClassVar[_Parsers] = {
        "number": _number,
        "meeting": _number,
        "since": partial(_day, last=False),
        "until": partial(_day, last=True),
    }

    title: str = ""
    society: str = ""
    sig: str = ""
    number: int | None = None
    venue: str = ""
    since: date | None = None
    until: date | None = None
    status: str = ""
    host: str = ""  # a SIG's whole name
    meeting: int | None = None


@dataclass(frozen=True, slots=True)
class TalkFilter(ProgramFilter):
    """Every field that is set must match. `words` lie in the title, the abstract or any author."""

    kind: ClassVar[Literal["talks"]] = "talks"
    _parsers: ClassVar[_Parsers] = {
        **ProgramFilter._parsers,
        **dict.fromkeys(("person_id", "coauthor_id", "institution_id"), _number),
        "status": partial(_choice, choices=TALK_STATUSES),
    }

    author: str = ""
    affiliation: str = ""
    person: str = ""  # an author's whole name
    person_id: int | None = None
    coauthor_id: int | None = None  # a second person
    institution_id: int | None = None  # with a person, that person's

    @property
    def names_a_person(self) -> bool:
        return bool(self.person) or self.person_id is not None


@dataclass(frozen=True, slots=True)
class MeetingFilter(ProgramFilter):
    """Every field that is set must match. `words` lie in the title, a SIG, the society or the venue."""

    kind: ClassVar[Literal["meetings"]] = "meetings"
    _parsers: ClassVar[_Parsers] = {
        **ProgramFilter._parsers,
        "status": partial(_choice, choices=MEETING_STATUSES),
    }


@dataclass(frozen=True, slots=True)
class OfferFilter(_Filter):
    """Every field that is set must match. `words` lie in the name."""

    kind: ClassVar[Literal["offers"]] = "offers"
    _range: ClassVar[tuple[str, str]] = "min_price", "max_price"
    _parsers: ClassVar[_Parsers] = {
        "offer": _number,
        "min_price": _price,
        "max_price": _price,
        "currency": _currency,
        "status": partial(_choice, choices=OFFER_STATUSES),
        "sort": partial(_choice, choices=OFFER_ORDERS),
    }

    shop: str = ""
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    currency: str = ""
    status: str = ""
    sort: str = ""  # `cheapest` keeps only what can be bought, and `dropped` what last went down
    offer: int | None = None

    @classmethod
    def parse(cls, typed: Mapping[str, str | None]) -> Self:
        """A sign beside a price sets the currency."""
        query = super(OfferFilter, cls).parse(typed)  # slots=True breaks the short form
        for name in cls._range:
            text = unicodedata.normalize("NFKC", typed.get(name) or "")
            for codes in (codes for sign, codes in _SIGNS.items() if sign in text):
                query = replace(query, currency=query.currency or codes[0])
                if query.currency not in codes:
                    raise OtherCurrencyError(name, text, f"in {query.currency}, as the rest of the search is")
        return query

    @property
    def limits_price(self) -> bool:
        return self.min_price is not None or self.max_price is not None

    @property
    def ranks_by_price(self) -> bool:
        return self.sort in ("cheapest", "dearest")


Filter = TalkFilter | OfferFilter  # those that can be watched
AnyFilter = Filter | MeetingFilter

FILTERS: dict[Searched, type[AnyFilter]] = {
    "talks": TalkFilter,
    "meetings": MeetingFilter,
    "offers": OfferFilter,
}


def parse_filter(kind: Kind, typed: Mapping[str, str | None]) -> Filter:
    return TalkFilter.parse(typed) if kind == "talks" else OfferFilter.parse(typed)
