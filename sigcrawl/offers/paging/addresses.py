"""Addresses that count pages or products, which lead on in any language."""

import re
from collections import defaultdict

from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, link_url

PAGE_NUMBER = re.compile(
    r"""[?&;/]  # one class to start with, which `re` finds quickly
    (?: (?<!/) (?!\w*(?:per|size|limit|count|id=)) _?(?:p|pg|pn|pno|pgn|pag[a-z_]*\d?|[a-z]+_?page|seite) =
      | (?<=/) (?:page|seite|pagina)[/_-]?
    ) (\d{1,6})(?!\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFSET = re.compile(r"[?&;](?:\w*(?:start|offset)(?:_?index)?|from|skip)=(\d{1,6})(?!\d)", re.IGNORECASE)


def is_paged(href: str) -> bool:
    return bool(PAGE_NUMBER.search(href) or _OFFSET.search(href))


def href_of(link: Element) -> str:
    return (link.attr("href") or "").strip()


def links_one_page_on(page: Page, marked: list[Element]) -> list[Element]:
    """The links whose address is this page's own, with a page number that is one higher.

    On a page with no number, only those `marked` as next count, since a pager may count from 0.
    """
    url = page.url or ""
    if not (here := PAGE_NUMBER.search(url)):
        return [link for link in marked if url and _is_second_page(link_url(href_of(link), page) or "", url)]
    following = str(int(here[1]) + 1)
    wanted = url[: here.start(1)] + following + url[here.end(1) :]
    links = page.document.select(f"a[href*='{url[here.start(1) - 1]}{following}']")
    return [link for link in links if is_paged(href := href_of(link)) and link_url(href, page) == wanted]


def _is_second_page(url: str, first: str) -> bool:
    number = PAGE_NUMBER.search(url)
    return bool(number and number[1] == "2" and url.replace(number[0], "").rstrip("/") == first.rstrip("/"))


def links_further_on(page: Page) -> list[Element]:
    """The links to this listing's following page number, or else to its nearest later offset."""
    links = page.document.select("a:is([href*='='], [href*='/pag' i], [href*='/seite'])")
    for pattern, first in ((PAGE_NUMBER, 1), (_OFFSET, 0)):
        here = int(found[1]) if (found := pattern.search(page.url or "")) else first
        later = defaultdict(list)
        for link in links:
            number = int(found[1]) if (found := pattern.search(href := href_of(link))) else 0
            is_later = number == here + 1 if first else number > max(here, 1)
            if is_later and stays_in_listing(href, page):
                later[number].append(link)
        if later:
            return later[min(later)]
    return []


def stays_in_listing(href: str, page: Page) -> bool:
    """As far as the page's address is known."""
    return not page.url or _listing(link_url(href, page)) == _listing(page.url)


def _listing(url: str | None) -> str:
    """The address less its query and its page number."""
    return PAGE_NUMBER.sub("", canonical_url((url or "").partition("?")[0])).rstrip("/")
