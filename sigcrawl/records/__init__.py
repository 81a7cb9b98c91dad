"""What a page says: first as raw fields, then as normalised records."""

from dataclasses import dataclass, field
from typing import Literal

from sigcrawl.records.offers import Availability, Listing, Offer, Unpriced
from sigcrawl.records.programs import MEETING_ITEMS, Author, Host, Meeting, Program, Talk

__all__ = [
    "MEETING_ITEMS",
    "MINER",
    "Author",
    "Availability",
    "Drift",
    "Fields",
    "Host",
    "Kind",
    "Listing",
    "Meeting",
    "Offer",
    "Program",
    "Reading",
    "Talk",
    "Unpriced",
]

Kind = Literal["talks", "offers"]

MINER = "miner"


@dataclass(frozen=True, slots=True)
class Fields:
    """Text as the page wrote it, keyed by a format file's item names. The wrapper and the miner give this."""

    common: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)
    mentions: list[dict[str, str]] = field(default_factory=list)  # of other meetings, as in an archive's rows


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

    @property
    def record_count(self) -> int:
        if isinstance(self.content, Program):
            return len(self.content.talks)
        return len(self.content.offers) + len(self.content.sold_out)
