"""What a crawl hands the store, and what it gets back."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from sigcrawl.records import Drift, Kind, Reading
from sigcrawl.store.hashes import hash_bytes

if TYPE_CHECKING:
    from sigcrawl.page import Page

Status = Literal["ok", "attention", "failed"]
COUNTS = ("pages", "unchanged", "records", "added", "changed", "lost")

# The site that holds saved pages of unknown origin. They have nothing in common.
IMPORTED = "imported"


@dataclass(frozen=True, slots=True)
class SiteKey:
    """A site's identity, and what its entry in the site list adds to its pages."""

    kind: Kind
    id: str
    name: str | None = None
    society: str | None = None
    within: tuple[str, ...] = ()  # the selectors of the part to read
    aliases: tuple[str, ...] = ()  # other spellings of `id`, under which it may be stored already
    deny: tuple[str, ...] = ()  # the patterns of pages that do not count


@dataclass(frozen=True, slots=True)
class Fetched:
    page: "Page"
    reading: Reading
    reader: str = ""  # stands for whatever read the page: when it differs, the page is read again
    links: str = ""  # kept as given, to be followed after a 304
    etag: str | None = None
    last_modified: str | None = None

    @property
    def url(self) -> str:
        assert self.page.url, "a stored page needs an address"
        return self.page.url


@dataclass(frozen=True, slots=True)
class KnownPage:
    """A page as it was last stored."""

    page_id: int
    url: str
    source_id: int
    body_hash: int
    is_whole: bool
    etag: str | None
    last_modified: str | None
    distrusted_since: str | None
    reader: str
    records: int
    links: str
    drift_json: str | None
    currency: str | None  # what the site list said when the page was read

    @property
    def drift(self) -> Drift | None:
        if not self.drift_json:
            return None
        name, path, doubts = json.loads(self.drift_json).values()
        return Drift(name, path, tuple(doubts))

    def has_body(self, body: bytes) -> bool:
        return hash_bytes(body) == self.body_hash


@dataclass(frozen=True, slots=True)
class Saved:
    records: int
    distrusted: str | None = None  # why what the page said before still stands


@dataclass(frozen=True, slots=True)
class Problem:
    cause: str
    url: str | None = None
    message: str = ""

    def __str__(self) -> str:
        return ": ".join(part for part in (self.url, self.message or self.cause) if part)


@dataclass(frozen=True, slots=True)
class ListingRead:
    """How far a crawl read one of a shop's listings: a first page, and those that its next links lead to."""

    start: str  # the first page's address as it is stored, whether or not it could be read
    pages: Sequence[str]  # the addresses that were saved or kept
    # unsure: it was read to its end, but may have left products out.
    # not_found: its first or next page answered 404 or 410. cut: anything else kept a part of it unread.
    end: Literal["whole", "unsure", "not_found", "cut"]


@dataclass(frozen=True, slots=True)
class Ending:
    """How a site's crawl went.

    `complete` says that no page which may hold or lead to records was missed; one that answered 404 or 410
    was not missed. It decides for the stored pages that belong to none of `listings`.
    """

    complete: bool
    failed: bool = False
    attention: bool = False
    problems: Sequence[Problem] = ()
    notes: Sequence[Problem] = ()  # what needs no attention
    listings: Sequence[ListingRead] = ()
    live_links: Collection[str] = ()  # of missing offers whose own pages are not dead


@dataclass(frozen=True, slots=True)
class SiteReport:
    status: Status
    pages: int
    unchanged: int
    records: int
    added: int
    changed: int
    lost: int
    doubts: tuple[Problem, ...]  # the store's own: a collapsed yield, a page gone empty
    gaps: int = 0  # what a SIG's site seems to have and the database lacks


def total(reports: Iterable[SiteReport]) -> SiteReport:
    """Several sites' reports as one, with the worst status."""
    listed = list(reports)
    statuses: list[Status] = ["ok", *(report.status for report in listed)]
    status = max(statuses, key=get_args(Status).index)
    sums = {name: sum(getattr(report, name) for report in listed) for name in (*COUNTS, "gaps")}
    return SiteReport(status, doubts=tuple(doubt for report in listed for doubt in report.doubts), **sums)
