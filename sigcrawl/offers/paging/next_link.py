"""The link to a listing's next page. Marked links and rows of page numbers vote for it."""

import re
from collections import defaultdict
from itertools import compress
from weakref import WeakKeyDictionary

from sigcrawl.offers.actions import is_action
from sigcrawl.offers.paging.addresses import (
    PAGE_NUMBER,
    href_of,
    is_paged,
    links_further_on,
    links_one_page_on,
    stays_in_listing,
)
from sigcrawl.offers.paging.load_more import more_addresses, more_controls
from sigcrawl.offers.paging.next_marks import MAY_SAY_NEXT, is_disabled, names_of, next_evidence
from sigcrawl.offers.paging.page_numbers import MAY_BE_NUMBER, pagers
from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, link_url

_PAGER_LABEL = re.compile(rf"(?P<number>{MAY_BE_NUMBER}) | {MAY_SAY_NEXT}", re.VERBOSE)
_BACK = re.compile(r"pr[eé][vc]|back|zurück|anterior|vorige|前|戻|[<‹«←]", re.IGNORECASE)
_COUNTER = re.compile(r"(?<=[?&])\w+=\d{1,6}(?=&|$)")
# A selector that begins with one tag is looked up in an index; any other walks the page.
_NAMED_LINKS = (
    "a:is([class*=next i], [rel~=next i], [title*=next i], [aria-label*=next i], [data-testid*=next])"
)
_NAMED_PICTURES = "img:is([alt*=次], [alt*=next i], [src*=next i], [src*=right i])"
_NAMED_PARTS = "[class*=next i], [id*=next i], [class*=pagin i], [class*=pager i]"
_LONGEST_LABEL = 40
_MOST_PAGERS = 3
_MOST_LINKS_IN_PAGER = 20
_ENOUGH = 3
_ROW_VOTE = 3.5  # for the number after the current one
_FOUND: WeakKeyDictionary[Page, str | None] = WeakKeyDictionary()  # the spider and the normaliser both ask


def next_page(page: Page) -> str | None:
    """The next page's address, resolved. None on the last page, even if its "next" leads back."""
    if page not in _FOUND:
        loaded = (_onward(address, page, None) for address in more_addresses(page))
        _FOUND[page] = _next_page(page) or next(filter(None, loaded), None)
    return _FOUND[page]


def is_loaded_by_button(page: Page) -> bool:
    """Whether the next page is what a "load more" control loads."""
    return next_page(page) in (link_url(address, page) for address in more_addresses(page))


def needs_script_for_more(page: Page) -> bool:
    """Whether the listing goes on behind a "load more" control whose address is not in the markup."""
    return not next_page(page) and bool(more_controls(page))


def _next_page(page: Page) -> str | None:
    stated = page.document.select("link[rel~=next i][href]")[:1]
    named = page.document.select(_NAMED_LINKS)
    for link in links_one_page_on(page, named + stated):
        if not is_disabled(link):
            return link_url(href_of(link), page)
    numbers, worded = _labelled_links(page)
    rows = list(pagers(numbers, page))
    following = {row.following for row in rows if row.following}
    votes = _votes([*named, *worded])
    if not following and max(votes.values(), default=0) < _ENOUGH:
        votes = _votes(_links_in_named_parts(page, {link for link, _ in numbers}))
    for link in stated:  # only just enough, as it often leaves out the search's words
        votes[href_of(link)] = max(votes[href_of(link)], _ENOUGH)
    for href in following:
        votes[href] += _ROW_VOTE
    # "Next" may lead round to the first page, or on to the last.
    wrong = {href for row in rows for href in row.others} - following
    hrefs = sorted(
        (href for href in votes.keys() - wrong if votes[href] >= _ENOUGH),
        key=lambda href: (not (is_paged(href) and stays_in_listing(href, page)), -votes[href], href),
    )
    if not hrefs and not rows:
        further = (link for link in links_further_on(page) if page.url or not _is_back(link))
        hrefs = [href_of(link) for link in further if not is_disabled(link)]
    current = next((row.current for row in rows if row.current), None)
    if current and wrong:  # or on to the next ten pages
        hrefs.sort(key=lambda href: bool((there := PAGE_NUMBER.search(href)) and int(there[1]) > current + 1))
    return next(filter(None, (_onward(href, page, current) for href in hrefs)), None)


def _labelled_links(page: Page) -> tuple[list[tuple[Element, str]], list[Element]]:
    """The links whose words may be a page's number, each with those words; and those that may say "next"."""
    links = page.document.select("a[href]")
    texts = [link.text.strip() or link.attr("aria-label") or link.attr("title") or "" for link in links]
    labels = list(map(_PAGER_LABEL.match, map(str.lower, texts)))
    numbers, worded = [], []
    for link, label in compress(zip(links, labels, strict=True), labels):
        if label and label["number"]:
            numbers.append((link, label.string))
        elif label and len(" ".join(label.string.split())) <= _LONGEST_LABEL:
            worded.append(link)
    return numbers, worded


def _links_in_named_parts(page: Page, numbers: set[Element]) -> list[Element]:
    """Those around a picture or an icon that is named "next", and those in a pager."""
    links: list[Element] = []
    for part in page.document.select(_NAMED_PICTURES) + page.document.select(_NAMED_PARTS):
        inside = [link] if (link := part.closest("a")) else part.select("a[href]")
        links += inside if len(inside) <= _MOST_LINKS_IN_PAGER else ()
    return [link for link in links if link not in numbers]


def _votes(links: list[Element]) -> dict[str, float]:
    alike: dict[object, dict[str, Element]] = defaultdict(dict)
    for link in dict.fromkeys(links):
        if href := href_of(link):
            alike[link.inner_html, link.attr("class")][href] = link
    votes: dict[str, float] = defaultdict(float)
    # A mark that leads to many places is an ornament of the products.
    for marked in (marked for marked in alike.values() if len(marked) <= _MOST_PAGERS):
        for href, link in marked.items():
            votes[href] = max(votes[href], next_evidence(link))
    return votes


def _is_back(link: Element) -> bool:
    return bool(_BACK.search(f"{link.text} {link.attr('rel')} {names_of([link, *link.select('*')])}"))


def _onward(href: str, page: Page, current: int | None) -> str | None:
    """The link resolved, unless it leads nowhere, to another site, to this page or back."""
    url = link_url(href, page)
    # On a page that sells baskets, the next page is named like the shop's basket too.
    if not url or (is_action(url) and not is_paged(url) and not is_action(page.url or "")):
        return None
    there = PAGE_NUMBER.search(url)
    if there and current and int(there[1]) <= current:
        return None
    if page.url:
        if _domain(url) != _domain(page.url) and not is_paged(url):
            return None
        here = PAGE_NUMBER.search(page.url)
        if _place(url) == _place(page.url) or (here and there and int(there[1]) < int(here[1])):
            return None
    return url


def _place(url: str) -> tuple[str, set[str]]:
    """A pager may count in a parameter that is named like a tracking code."""
    return canonical_url(url), set(_COUNTER.findall(url))


def _domain(url: str) -> list[str]:
    return "".join(url.lower().split("/")[2:3]).split(".")[-2:]
