"""What a page says: first as raw fields, then as normalised records."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

Kind = Literal["talks", "offers"]
Availability = Literal["in_stock", "out_of_stock", "preorder"]

MINER = "miner"
MEETING_ITEMS = ("society", "sig", "number", "meeting", "dates", "venue")


@dataclass(frozen=True, slots=True)
class Fields:
    """Text as the page wrote it, keyed by a format file's item names. The wrapper and the miner give this."""

    common: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    affiliation: str | None = None
    speaker: bool = False


@dataclass(frozen=True, slots=True)
class Host:
    """A SIG that holds a meeting, and the meeting's number in that SIG's own count."""

    sig: str | None
    number: int | None


@dataclass(frozen=True, slots=True)
class Meeting:
    society: str | None = None
    hosts: tuple[Host, ...] = ()  # several for a joint meeting
    title: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    venue: str | None = None


@dataclass(frozen=True, slots=True)
class Talk:
    title: str
    authors: tuple[Author, ...]
    date: str | None = None  # 2024-03-15
    start: str | None = None  # 09:30
    session: str | None = None
    abstract: str | None = None
    meeting: Meeting | None = None  # on a page of several meetings, its own, if that is not the first


@dataclass(frozen=True, slots=True)
class Program:
    meeting: Meeting
    talks: tuple[Talk, ...]


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    price: Decimal
    currency: str | None = None
    url: str | None = None
    image: str | None = None
    list_price: Decimal | None = None
    tax_included: bool | None = None
    availability: Availability | None = None


@dataclass(frozen=True, slots=True)
class Listing:
    offers: tuple[Offer, ...]
    next: str | None = None


@dataclass(frozen=True, slots=True)
class Drift:
    """Why a format seems not to fit a page any more."""

    format_name: str
    format_path: str
    doubts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    content: Program | Listing
    extracted_by: str = MINER
    drift: Drift | None = None
