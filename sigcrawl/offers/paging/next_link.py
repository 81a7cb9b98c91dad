"""The link to a listing's next page."""

import re
from collections import defaultdict
from itertools import compress, islice
from operator import attrgetter
from unicodedata import normalize
from weakref import WeakKeyDictionary

from sigcrawl.offers.links import is_action
from sigcrawl.offers.paging.load_more import has_more_control, more_addresses
from sigcrawl.offers.paging.page_numbers import PAGE_NUMBER, href_of, is_paged, names_of, pagers
from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, web_url

_NEXT_WORDS = re.compile(
    r"\W*(?:次(?:へ|頁|ページ|の?ページ|の\s?\d+\s?[件点品]|の結果|を表示)?(?:へ|に|"
    r"を)?(?:\W*\d+ページ\W*に?)?(?:進む|移動|表示|見る)?|つぎへ?|下一?[页頁]|다음(?: 페이지)?|"
    r"more results|(?:go to |show |view )?(?:the )?next(?:\W?page(?:, page \d+)?| \d+(?: \w+)?| results|"
    r" products| items)?|(?:page )?suivante?|weiter|vor|nächste(?: seite)?|"
    r"(?:p[áa]gina )?(?:siguiente|seguinte|successiva)|pr[óo]xim[ao](?: p[áa]gina)?|successivo|avanti|"
    r"volgende(?: pagina)?|następn[ay](?: strona)?|další|nästa|neste|næste|seuraava|sonraki|далее|вперед|"
    r"следующая)\W*",
    re.IGNORECASE,
)
_NEXT_SOMETHING = re.compile(
    r"\W*(?:次(?![回世元期号男女郎])|next\b(?!.?(?:day|gen|month|week|year|post|step)))", re.IGNORECASE
)
_MORE_WORDS = re.compile(
    r"\W*(?:(?:もっと|さらに)(?:見る|みる|表示)|(?:load|show|view) more\b)", re.IGNORECASE
)
_LABEL_HINT = re.compile(
    r"\W*(?:$(?<!^)|\d|[次つ下다もさ]|ne|nä|go |sho|view|load|more|pa|pá|pr[óo]|s[iuoe]|we|vo|av|da|[двс])",
    re.IGNORECASE,
)
_ARROWS = {">": 2, "›": 2, "→": 2, "▶": 2, "▸": 2, "❯": 2, "〉": 2, "»": 1, ">>": 1, "≫": 1}
_NEXT_NAME = re.compile(r"(?<![a-z])next(?!-?(?:day|month|year|post|item|prod))|[a-z]Next|(?<![a-z])Next")
_ELSEWHERE = re.compile(r"(?<![a-z])(?:last|prev(?!\w*-?next))|最後|前", re.IGNORECASE)
_BACK = re.compile(r"pr[eé][vc]|back|zurück|anterior|vorige|前|戻|[<‹«←]", re.IGNORECASE)
_PAGER_NAME = re.compile(r"pag(?:er|ing|inat|e[-_]?(?:nav|num|link|list)|es\b)", re.IGNORECASE)
_OTHER_NAME = re.compile(r"carousel|slide|slick|swiper|calendar|banner|gallery", re.IGNORECASE)

_COUNTED = re.compile(r"(?<![\w%])\d{1,4}(?![\w%])|[a-z_]\d{1,2}\.\w{3,4}$")


_NAMED_NEXT = (
    "[class*=next i], [id*=next i], a[rel~=next i], a[title*=next i], a[title*=次], a[aria-label*=next i], "
    "a[aria-label*=次], img[alt*=次], img[alt*=next i], img[src*=next i], i[class*=-right]"
)
_LONGEST_LABEL = 40
_ENOUGH = 3
_FOUND: WeakKeyDictionary[Page, str | None] = WeakKeyDictionary()  # the spider and the normaliser both ask


def next_page(page: Page) -> str | None:
    """The next page's address, resolved. None on the last page, even if its "next" leads back."""
    if page not in _FOUND:
        loaded = (_onward(address, page, None) for address in more_addresses(page))
        _FOUND[page] = _next_page(page) or next(filter(None, loaded), None)
    return _FOUND[page]


def needs_script_for_more(page: Page) -> bool:
    """Whether the listing goes on behind a "load more" control whose address is not in the markup."""
    return not next_page(page) and has_more_control(page)


def _next_page(page: Page) -> str | None:
    stated = page.document.select_one("link[rel~=next i][href]")
    declared = href_of(stated) if stated else ""
    if is_paged(declared) and (url := _onward(declared, page, None)):
        return url
    labelled = _short_links(page)
    votes: dict[str, float] = defaultdict(float, {declared: _ENOUGH} if declared else {})
    for link in {*page.root.select(_NAMED_NEXT), *(link for link, label in labelled if _may_say_next(label))}:
        anchor = link.closest("a") or link.select_one(":scope > a")
        if anchor and (href := href_of(anchor)):
            votes[href] = max(votes[href], _next_evidence(anchor, href))
    rows = list(pagers(labelled, page))
    for href in {pager.following for pager in rows if pager.following}:
        votes[href] += _ENOUGH + 0.5
    current = next((pager.current for pager in rows if pager.current), None)
    ranked = sorted((href for href in votes if votes[href] >= _ENOUGH), key=lambda href: (-votes[href], href))
    hrefs = ranked if ranked or rows else _by_number_alone(page)
    return next(filter(None, (_onward(href, page, current) for href in hrefs)), None)


def _by_number_alone(page: Page) -> list[str]:
    """Whatever its words or language, a link to this listing's following page number leads there."""
    here = PAGE_NUMBER.search(page.url or "")
    following = int(here[1]) + 1 if here else 2
    links = page.root.select(f"a[href*='page={following}' i], a[href*='page/{following}']")
    path = _listing_path(page.url or "")
    return [
        href
        for link in links
        if (there := PAGE_NUMBER.search(href := href_of(link)))
        and int(there[1]) == following
        and (not page.url or _listing_path(web_url(href, page) or "") == path)
        and (
            page.url
            or (
                href.startswith("?")
                and not _BACK.search(f"{link.text} {link.attr('rel')} {names_of([link])}")
            )
        )
    ]


def _listing_path(url: str) -> str:
    return PAGE_NUMBER.sub("", url.partition("?")[0]).rstrip("/")


def _short_links(page: Page) -> list[tuple[Element, str]]:
    """The links whose words could be a page's number or "next"."""
    links = page.document.select("a[href]")
    labels = list(map(str.strip, map(attrgetter("text"), links)))
    hinted = compress(zip(links, labels, strict=True), map(_LABEL_HINT.match, labels))
    return [(link, label) for link, label in hinted if len(label) <= _LONGEST_LABEL]


def _may_say_next(label: str) -> bool:
    label = normalize("NFKC", label)
    return bool(
        label in _ARROWS
        or _NEXT_WORDS.fullmatch(label)
        or _NEXT_SOMETHING.match(label)
        or _MORE_WORDS.match(label)
    )


def _next_evidence(link: Element, href: str) -> float:
    text = normalize("NFKC", " ".join(link.text.split()))
    inside = link.select("*")[:3]
    labels = [text, link.attr("title"), link.attr("aria-label"), *(part.attr("alt") for part in inside)]
    around = [node for node in islice(link.ancestors, 4) if isinstance(node, Element)]
    own = names_of([link, *around[:1], *inside]) + " ".join(part.attr("src") or "" for part in inside)
    names = names_of([link, *around])
    worded = any(label and _NEXT_WORDS.fullmatch(normalize("NFKC", label)) for label in labels)
    return (
        4 * worded
        + 4 * ("next" in (link.attr("rel") or "").lower().split())
        + (3 if worded or not any(map(str.isalpha, text)) else 1) * bool(_NEXT_NAME.search(own))
        + 2.2 * bool(not worded and _NEXT_SOMETHING.match(text))
        + _ARROWS.get(text, 0)
        + (not text and "-right" in own)
        + 1.5 * bool(_MORE_WORDS.match(text) and is_paged(href))
        + 0.9 * bool(_PAGER_NAME.search(names))
        + (2 if is_paged(href) else 0.9 * bool(_COUNTED.search(href)))
        - 6 * bool(_OTHER_NAME.search(names) and not is_paged(href))
        - 6 * ("disabled" in names_of([link, *around[:1]]))
        - 6 * bool(not worded and _ELSEWHERE.search(f"{names_of([link])} {labels}"))
    )


def _onward(href: str, page: Page, current: int | None) -> str | None:
    """The link resolved, unless it leads nowhere, to this page or back."""
    url = web_url(href, page)
    if not url or (is_action(url) and not is_paged(url)):
        return None
    there = PAGE_NUMBER.search(url)
    if there and current and int(there[1]) <= current:
        return None
    if page.url:
        here = PAGE_NUMBER.search(page.url)
        if canonical_url(url) == canonical_url(page.url) or (here and there and int(there[1]) < int(here[1])):
            return None
    return url
