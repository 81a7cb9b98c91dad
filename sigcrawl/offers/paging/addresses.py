"""Addresses that count pages or products, which lead on in any language."""

import re
from typing import NamedTuple

from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, web_url

PAGE_NUMBER = re.compile(
    r"""(?: [?&;] (?!\w*(?:per|size|limit|count|id=)) _?(?:p|pg|pn|pno|pgn|pag[a-z_]*|[a-z]+_?page|seite) =
          | /(?:page|seite|pagina)[/_-]?
        ) (\d{1,6})(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFSET = re.compile(r"[?&;](?:\w*(?:start|offset)(?:_?index)?|from|skip)=(\d{1,6})(?!\d)", re.IGNORECASE)


class _Place(NamedTuple):
    listing: str  # the address less its number
    number: int


def is_paged(href: str) -> bool:
    return bool(PAGE_NUMBER.search(href) or _OFFSET.search(href))


def href_of(link: Element) -> str:
    return (link.attr("href") or "").strip()


def links_one_page_on(page: Page) -> list[Element]:
    """The links whose address is this page's own, with a page number that is one higher."""
    url = page.url or ""
    if not (here := PAGE_NUMBER.search(url)):
        return []
    following = str(int(here[1]) + 1)
    wanted = url[: here.start(1)] + following + url[here.end(1) :]
    links = page.root.select(f"a[href*='{url[here.start(1) - 1]}{following}']")
    return [link for link in links if is_paged(href := href_of(link)) and web_url(href, page) == wanted]


def links_further_on(page: Page) -> list[Element]:
    """The links to this listing's following page number, or to its nearest later offset."""
    for pattern, first in ((PAGE_NUMBER, 1), (_OFFSET, 0)):
        here = _place(pattern, page.url or "", first)
        later = {
            link: there.number
            for link in page.root.select("a[href*='='], a[href*='/pag' i], a[href*='/seite']")
            if pattern.search(href := href_of(link))
            and (there := _place(pattern, web_url(href, page) or "", first)).number > max(here.number, 1)
            and (not page.url or there.listing == here.listing)
        }
        nearest = here.number + 1 if first else min(later.values(), default=0)
        if links := [link for link, number in later.items() if number == nearest]:
            return links
    return []


def _place(pattern: re.Pattern[str], url: str, first: int) -> _Place:
    found = pattern.search(url)
    path = PAGE_NUMBER.sub("", canonical_url(url).partition("?")[0]).rstrip("/")
    return _Place(path, int(found[1]) if found else first)
