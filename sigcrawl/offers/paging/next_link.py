"""The link to a listing's next page."""

import re
from collections import defaultdict
from itertools import compress, islice
from unicodedata import normalize
from weakref import WeakKeyDictionary

from sigcrawl.offers.actions import is_action
from sigcrawl.offers.paging.addresses import (
    PAGE_NUMBER,
    href_of,
    is_paged,
    links_further_on,
    links_one_page_on,
)
from sigcrawl.offers.paging.load_more import more_addresses, more_controls
from sigcrawl.offers.paging.page_numbers import names_of, pagers
from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, web_url

# These two are for labels in lower case, since a pattern that ignores case is several times slower.
_NEXT_WORDS = re.compile(
    r"""\W*+(?:
        次(?:へ|頁|の?ページ|の\s?\d+\s?[件点品]|の結果)?[へにを]?(?:\W*\d+ページ\W*に?)?
        (?:進む|移動|表示|見る)?
      | つぎへ? | 下一?[页頁] | 다음(?:\ 페이지)? | more\ results
      | (?:go\ to\ |show\ |view\ )?(?:the\ )?next
        (?:\W?page(?:,\ page\ \d+)? | \ \d+(?:\ \w+)? | \ (?:results|products|items))?
      | (?:page\ )?suivante? | weiter | vor | nächste(?:\ seite)? | volgende(?:\ pagina)?
      | (?:p[áa]gina\ )?(?:siguiente|seguinte|successiv[ao]) | pr[óo]xim[ao](?:\ p[áa]gina)? | avanti
      | następn[ay](?:\ strona)? | další | nästa | neste | næste | seuraava | sonraki
      | далее | вперед | следующая
    )\W*""",
    re.VERBOSE,
)
_NEXT_SOMETHING = re.compile(
    r"\W*+(?:次(?![回世元期号男女郎])|next\b(?!.?(?:day|gen|month|week|year|post|step)))"
)
_ARROWS = {">": 2, "›": 2, "→": 2, "▶": 2, "▸": 2, "❯": 2, "〉": 2, "»": 1, ">>": 1, "≫": 1}
_PAGER_LABEL = re.compile(
    rf"""(?P<number> \W*+ (?:(?:go\ to\ )?page\s*)? \d[\d\W]*+ (?:ページ目?|件)? \W*$ )
    | (?:{"|".join(_ARROWS)}|＞+)$ | {_NEXT_SOMETHING.pattern} | {_NEXT_WORDS.pattern}$""",
    re.VERBOSE,
)
_NEXT_NAME = re.compile(r"(?<![a-z])next(?!-?(?:day|month|year|post|item|prod))|[a-z]Next|(?<![a-z])Next")
_ELSEWHERE = re.compile(r"(?<![a-z])(?:last|prev(?!\w*-?next))|最後|前", re.IGNORECASE)
_BACK = re.compile(r"pr[eé][vc]|back|zurück|anterior|vorige|前|戻|[<‹«←]", re.IGNORECASE)
_PAGER_NAME = re.compile(r"pag(?:er|ing|inat|e[-_]?(?:nav|num|link|list)|es\b)", re.IGNORECASE)
_OTHER_NAME = re.compile(r"carousel|slide|slick|swiper|calendar|banner|gallery", re.IGNORECASE)

_COUNTER = re.compile(r"(?<=[?&])\w+=\d{1,6}(?=&|$)")
_COUNTED = re.compile(r"(?<![\w%])\d{1,4}(?![\w%])|[a-z_]\d{1,2}\.\w{3,4}$")


# A selector that begins with one tag is looked up in an index; any other walks the page.
_NAMED_NEXT_LINK = """a:is([class*=next i], [rel~=next i], [title*=next i], [title*=次],
    [aria-label*=next i], [aria-label*=次])"""
_NAMED_NEXT_PICTURE = "img:is([alt*=次], [alt*=next i], [src*=next i])"
_NAMED_NEXT_PART = "[class*=next i], [id*=next i]"
_MAY_BE_PAGED = "a:is([href*='='], [href*='/pag' i], [href*='/seite'])"
_LONGEST_LABEL = 40
_MOST_PAGERS = 3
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
    return next_page(page) in (web_url(address, page) for address in more_addresses(page))


def needs_script_for_more(page: Page) -> bool:
    """Whether the listing goes on behind a "load more" control whose address is not in the markup."""
    return not next_page(page) and bool(more_controls(page))


def _next_page(page: Page) -> str | None:
    stated = page.document.select("link[rel~=next i][href]")[:1]
    named = page.document.select(_NAMED_NEXT_LINK)
    for link in links_one_page_on(page, named + stated):
        if not _is_disabled(link):
            return web_url(href_of(link), page)
    numbers, worded = _labelled_links(page)
    parts = page.document.select(_NAMED_NEXT_PICTURE) + page.document.select(_NAMED_NEXT_PART)
    votes = _votes([*named, *worded, *parts], stated)
    rows = list(pagers(numbers, page))
    for href in {pager.following for pager in rows if pager.following}:
        votes[href] += _ROW_VOTE
    hrefs = sorted((href for href in votes if votes[href] >= _ENOUGH), key=lambda href: (-votes[href], href))
    if not hrefs and not rows:
        further = links_further_on(page, page.document.select(_MAY_BE_PAGED))
        hrefs = [
            href_of(link) for link in further if not _is_disabled(link) and (page.url or not _is_back(link))
        ]
    current = next((pager.current for pager in rows if pager.current), None)
    return next(filter(None, (_onward(href, page, current) for href in hrefs)), None)


def _votes(marks: list[Element], stated: list[Element]) -> dict[str, float]:
    """The head's own `<link rel="next">` is only just enough, as it often leaves out the search's words."""
    votes: dict[str, float] = defaultdict(float, {href_of(link): _ENOUGH for link in stated})
    alike: dict[object, dict[str, Element]] = defaultdict(dict)
    for mark in dict.fromkeys(marks):
        link = mark.closest("a") or mark.select_one(":scope > a")
        if link and (href := href_of(link)):
            alike[link.inner_html, link.attr("class")][href] = link
    # A mark that leads to many places is an ornament of the products.
    for links in (links for links in alike.values() if len(links) <= _MOST_PAGERS):
        for href, link in links.items():
            votes[href] = max(votes[href], _next_evidence(link))
    return votes


def _is_back(link: Element) -> bool:
    return bool(_BACK.search(f"{link.text} {link.attr('rel')} {names_of([link, *link.select('*')])}"))


def _is_disabled(link: Element) -> bool:
    return link.matches("[class*=disabled], [class*=disabled] > *, [aria-disabled=true]")


def _labelled_links(page: Page) -> tuple[list[tuple[Element, str]], list[Element]]:
    """The links whose words may be a page's number, each with those words; and those that may say "next"."""
    links = page.document.select("a[href]")
    labels = list(map(_PAGER_LABEL.match, [link.text.strip().lower() for link in links]))
    numbers, worded = [], []
    for link, label in compress(zip(links, labels, strict=True), labels):
        if label and label["number"]:
            numbers.append((link, label.string))
        elif label and len(label.string) <= _LONGEST_LABEL:
            worded.append(link)
    return numbers, worded


def _next_evidence(link: Element) -> float:
    href = href_of(link)
    text = normalize("NFKC", " ".join(link.text.split())).lower()
    inside = link.select("*")[:3]
    labels = [text, link.attr("title"), link.attr("aria-label"), *(part.attr("alt") for part in inside)]
    around = [node for node in islice(link.ancestors, 4) if isinstance(node, Element)]
    own = names_of([link, *around[:1], *inside]) + " ".join(part.attr("src") or "" for part in inside)
    names = names_of([link, *around])
    worded = any(label and _NEXT_WORDS.fullmatch(normalize("NFKC", label).lower()) for label in labels)
    return (
        4 * worded
        + 4 * ("next" in (link.attr("rel") or "").lower().split())
        + (3 if worded or not any(map(str.isalpha, text)) else 1) * bool(_NEXT_NAME.search(own))
        + 2.2 * bool(not worded and _NEXT_SOMETHING.match(text))
        + _ARROWS.get(text, 0)
        + 0.9 * bool(_PAGER_NAME.search(names))
        + (2 if is_paged(href) else 0.9 * bool(_COUNTED.search(href)))
        - 6 * bool(_OTHER_NAME.search(names) and not is_paged(href))
        - 6 * _is_disabled(link)
        - 6 * bool(not worded and _ELSEWHERE.search(f"{names_of([link])} {labels}"))
    )


def _onward(href: str, page: Page, current: int | None) -> str | None:
    """The link resolved, unless it leads nowhere, to another site, to this page or back."""
    url = web_url(href, page)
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
