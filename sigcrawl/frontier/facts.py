"""What the crawl needs to know of a page. It is stored with the page, so that a 304 serves as well."""

import json
from dataclasses import dataclass, field, fields
from datetime import timedelta
from hashlib import blake2b

from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import KnownPage
from sigcrawl.store.times import stamp, utc_now

_DISPLACED_FOR = timedelta(days=30)
_RELEASED_FIELDS = ("read_by", "links", "digest", "needs_browser", "awaits_program")


@dataclass(slots=True)
class PageFacts:
    read_by: str = ""  # the code and the site's settings; with others, the page is read again
    links: dict[str, int] = field(default_factory=dict)  # address: rank
    digest: str = ""  # of its records, or else of its text and links
    has_records: bool = False
    is_bare: bool = False  # no records, next to no links, and a few words that do not say why
    mentions_error: bool = False  # as a shop's every page may, in a hidden message
    lacks_ending: bool = False
    # A SIG's page
    awaits_program: bool = False  # it held talks once, and now announces a meeting that has none yet
    # A shop's page
    products: list[int] = field(default_factory=list)  # a hash of each one's name and price
    product_urls: list[int] = field(default_factory=list)  # a hash of each one's address
    product_family: str = ""  # what their addresses have in common
    rows: int = 0  # products that it links to, those with no price included
    total: int | None = None  # of the whole listing, as the page states it
    headings: list[str] = field(default_factory=list)
    is_product: bool = False
    has_unlinked_pages: bool = False  # its pager goes on, but with no address
    lost_next_url: str = ""  # its next link has vanished, and that page may still be there
    full_size: int = 0  # how many products it showed while it had that link
    slipped: list[int] = field(default_factory=list)  # `product_urls` that have left over its top or bottom
    loads_more: bool = False  # its next page is what a button loads
    is_in_pager: bool = False  # it links to other pages by their numbers, or back
    is_dead_end: bool = False  # bare, with no link into the shop, and no picture or table
    is_interstitial: bool = False  # bare, with no such link; and no title, or a script or form to get past it
    says_empty: bool = False
    needs_browser: bool = False  # to show its products, or the rest of them
    replaces_listing: bool = False  # `headings` are still those of the listing that was here
    displaced: list[int] = field(default_factory=list)  # `product_urls` that it had under another heading
    displaced_at: str = ""

    @property
    def next_url(self) -> str | None:
        return next((url for url, rank in self.links.items() if rank == Rank.NEXT), None)

    @property
    def lately_displaced(self) -> list[int]:
        """A page that was only renamed must not be held to its old products for ever."""
        return self.displaced if self.displaced_at > stamp(utc_now() - _DISPLACED_FOR) else []

    def as_text(self) -> str:
        stated = {each.name: value for each in fields(self) if (value := getattr(self, each.name))}
        return json.dumps(stated, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def of(cls, known: KnownPage | None) -> "PageFacts":
        """A page that was imported has none, and the first release wrote a list."""
        stated = json.loads((known and known.links) or "{}")
        is_list = isinstance(stated, list)
        return cls(**(dict(zip(_RELEASED_FIELDS, stated, strict=True)) if is_list else stated))


def short_hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def product_hash(text: str) -> int:
    """A crawl keeps two for each product, and a number takes half the memory of its digits."""
    return int(short_hash(text), 16)
