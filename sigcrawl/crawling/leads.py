"""Where a page leads. This is stored with the page, so that a 304 can be followed too."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import urljoin

from sigcrawl.crawling.addresses import lasting_url, origin_of, web_url
from sigcrawl.page import Page
from sigcrawl.records import Listing, Program

_BINARY = re.compile(
    r"[^?]*\.(?:pdf|ps|eps|dvi|tex|sty|cls|bib|docx?|xlsx?|pptx?|ppsx?|od[tsp]|rtf|key|csv|epub|zip|lzh|[tgx]z|tgz"
    r"|tar|bz2|7z|rar|jar|exe|msi|dmg|iso|apk|bin|jpe?g|png|gif|bmp|svg|webp|avif|ico|tiff?|mp[34g]|mpeg|m4[av]"
    r"|mov|avi|wm[av]|flv|swf|webm|wav|ogg|midi?|css|js|json|xml|rss|rdf|atom|ics|woff2?|ttf)(?:\?|$)",
    re.IGNORECASE,
)


class Rank(IntEnum):
    """The sooner the higher. The first four are also a SIG's links' `Promise`."""

    UNLIKELY = 0
    UNKNOWN = 1
    LIKELY = 2
    BEST = 3
    NEXT = 4
    START = 5


@dataclass(slots=True)
class Leads:
    found_by: str = ""  # the code and the site's settings; with others, the page is read again
    links: dict[str, int] = field(default_factory=dict)  # URL: rank
    digest: str = ""  # of its records, to tell a page that repeats another; empty if it has none
    scripted: bool = False
    awaits_program: bool = False  # it held talks once, and now announces a meeting that has none yet

    def as_text(self) -> str:
        return json.dumps([getattr(self, each.name) for each in fields(self)], separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> "Leads":
        """A page that was imported, not crawled, has no text."""
        return cls(*json.loads(text)) if text else cls()


def stand_ins(page: Page) -> list[str]:
    """The pages that a browser shows in this one's place: its frames, and where it refreshes to."""
    frames = [src for frame in page.document.iter_elements(("frame",)) if (src := frame.attr("src"))]
    refresh = page.document.meta_refresh(page.base_url)
    return [*frames, refresh[1]] if refresh else frames


def followable(page: Page, ranked: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Each address that may be a web page, once, at its best rank."""
    links: dict[str, int] = {}
    base = web_url(page.base_url) or page.url or ""
    origin = origin_of(base)
    for href, rank in ranked:
        # Menus repeat on every page, and what starts with a slash or a scheme means the same on each.
        url = _page_url(origin if href.startswith(("/", "http://", "https://")) else base, href)
        if url and url != page.url and links.get(url, -1) < rank:
            links[url] = int(rank)
    return links


@lru_cache(maxsize=4096)
def _page_url(base: str, href: str) -> str | None:
    try:
        url = web_url(urljoin(base, href.strip()))
    except ValueError:
        return None
    return None if url is None or _BINARY.match(url, len(origin_of(url))) else url


def digest_of(content: Program | Listing) -> str:
    if isinstance(content, Program):
        said = [talk.title for talk in content.talks]
        place = content.meeting.start_date
    else:
        said = [f"{offer.name}{offer.price}" for offer in content.offers]
        place = lasting_url(content.offers[0].url or "") if said else None
    return blake2b(ascii((place, said)).encode(), digest_size=8).hexdigest() if said else ""
