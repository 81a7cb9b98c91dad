"""The link to a listing's next page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, islice, pairwise
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize
from weakref import WeakKeyDictionary

from sigcrawl.offers.links import is_action
from sigcrawl.offers.urls import canonical_url, leads_to_a_page, web_url
from sigcrawl.page import Element, Page

_NEXT_WORDS = re.compile(
    r"\W*(?:次(?:へ|頁|ページ|の?ページ|の\s?\d+\s?[件点品]|の結果|を表示)?(?:へ|に|を)?(?:\W*\d+ページ\W*に?)?"
    r"(?:進む|移動|表示|見る)?|つぎへ?|下一?[页頁]|다음(?: 페이지)?|"
    r"more results|(?:go to |show |view )?(?:the )?next(?:\W?page(?:, page \d+)?| \d+(?: \w+)?| results| products| items)?|"
    r"(?:page )?suivante?|weiter|vor|nächste(?: seite)?|(?:p[áa]gina )?(?:siguiente|seguinte|successiva)|"
    r"pr[óo]xim[ao](?: p[áa]gina)?|successivo|avanti|volgende(?: pagina)?|następn[ay](?: strona)?|další|nästa|"
    r"neste|næste|seuraava|sonraki|далее|вперед|следующая)\W*",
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
_PAGER_NAME = re.compile(r"pag(?:er|ing|inat|e[-_]?(?:nav|num|link|list)|es\b)", re.IGNORECASE)
_OTHER_NAME = re.compile(r"carousel|slide|slick|swiper|calendar|banner|gallery", re.IGNORECASE)
_PAGE_NUMBER = re.compile(
    r"(?:[?&;](?:p|pg|pn|pno|pgn|pag[a-z_]*|[a-z]+_?page)=|/(?:page|p)[/_-]?)(\d{1,6})(?!\d)", re.IGNORECASE
)
_COUNTED = re.compile(r"(?<![\w%])\d{1,4}(?![\w%])|[a-z_]\d{1,2}\.\w{3,4}$")
_OFFSET = re.compile(r"[?&;](?:start|offset|from|skip)=\d", re.IGNORECASE)
_NUMERAL = re.compile(r"[\[(|]?\s*(?:page\s*)?(\d{1,5})\s*(?:ページ目?|[\])|])?", re.IGNORECASE)
_OTHER_NUMBERS = re.compile(r"size|swatch|rating|star(?!t)|month|year|date|archive", re.IGNORECASE)
_LONE_NUMBER = re.compile(r"(?<![\d,.])\d{1,5}(?![\d,.])")
_NAMED_NEXT = (
    "[class*=next i], [id*=next i], a[rel~=next i], a[title*=next i], a[title*=次], a[aria-label*=next i], "
    "a[aria-label*=次], img[alt*=次], img[alt*=next i], img[src*=next i], i[class*=-right]"
)
_LONGEST_LABEL = 24
_ENOUGH = 3
_FOUND: WeakKeyDictionary[Page, str | None] = WeakKeyDictionary()  # the spider and the normaliser both ask


class _Pager(NamedTuple):
    """A row of page numbers."""

    current: int
    following: str | None
    counts_in_links: bool  # the link to page 2 says 2, so a link's number can be set against `current`


def next_page(page: Page) -> str | None:
    """The next page's address, resolved. None on the last page, even if its "next" leads back."""
    if page not in _FOUND:
        _FOUND[page] = _next_page(page)
    return _FOUND[page]


def _next_page(page: Page) -> str | None:
    stated = page.document.select_one("link[rel~=next i][href]")
    declared = (stated.attr("href") or "").strip() if stated else ""
    if _is_paged(declared) and (url := _onward(declared, page, None)):
        return url
    labelled = _short_links(page)
    votes: dict[str, float] = defaultdict(float, {declared: _ENOUGH} if declared else {})
    for link in {*page.root.select(_NAMED_NEXT), *(link for link, label in labelled if _may_say_next(label))}:
        anchor = link.closest("a") or link.select_one(":scope > a")
        if anchor and (href := (anchor.attr("href") or "").strip()):
            votes[href] = max(votes[href], _next_evidence(anchor, href))
    pagers = list(_pagers(labelled))
    for href in {pager.following for pager in pagers if pager.following}:
        votes[href] += _ENOUGH + 0.5
    current = next((pager.current for pager in pagers if pager.counts_in_links), None)
    ranked = sorted((href for href in votes if votes[href] >= _ENOUGH), key=lambda href: (-votes[href], href))
    return next(filter(None, (_onward(href, page, current) for href in ranked)), None)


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


def _is_paged(href: str) -> bool:
    return bool(_PAGE_NUMBER.search(href) or _OFFSET.search(href))


def _next_evidence(link: Element, href: str) -> float:
    text = normalize("NFKC", " ".join(link.text.split()))
    inside = link.select("*")[:3]
    labels = [text, link.attr("title"), link.attr("aria-label"), *(part.attr("alt") for part in inside)]
    around = [node for node in islice(link.ancestors, 4) if isinstance(node, Element)]
    own = _names([link, *around[:1], *inside]) + " ".join(part.attr("src") or "" for part in inside)
    names = _names([link, *around])
    worded = any(label and _NEXT_WORDS.fullmatch(normalize("NFKC", label)) for label in labels)
    return (
        4 * worded
        + 4 * ("next" in (link.attr("rel") or "").lower().split())
        + (3 if worded or not any(map(str.isalpha, text)) else 1) * bool(_NEXT_NAME.search(own))
        + 2.2 * bool(not worded and _NEXT_SOMETHING.match(text))
        + _ARROWS.get(text, 0)
        + (not text and "-right" in own)
        + 1.5 * bool(_MORE_WORDS.match(text) and _is_paged(href))
        + 0.9 * bool(_PAGER_NAME.search(names))
        + (2 if _is_paged(href) else 0.9 * bool(_COUNTED.search(href)))
        - 6 * bool(_OTHER_NAME.search(names) and not _is_paged(href))
        - 6 * ("disabled" in _names([link, *around[:1]]))
        - 6
        * bool(re.search(r"(?<![a-z])(?:last|prev)|最後|前", f"{link.attr('class')} {labels}") and not worded)
    )


def _names(elements: list[Element]) -> str:
    return " ".join(f"{element.attr('class') or ''} {element.attr('id') or ''}" for element in elements)


def _pagers(labelled: list[tuple[Element, str]]) -> Iterator[_Pager]:
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in labelled:
        if (numeral := _NUMERAL.fullmatch(label)) and (row := _row_around(link, label)):
            rows[row].setdefault(int(numeral[1]), link)
    for row, links in rows.items():
        if pager := _pager(row, links):
            yield pager


def _pager(row: Element, links: dict[int, Element]) -> _Pager | None:
    shown = [int(number) for number in _LONE_NUMBER.findall(" ".join(islice(row.stripped_strings, 400)))]
    in_step = {
        number
        for one, other in pairwise(shown)
        if other == one + 1 and (one in links or other in links)
        for number in (one, other)
    }
    current = min((number for number in in_step if _is_current(links.get(number))), default=None)
    current = current or _odd_one_out(links)
    if current is None or row.closest("[class*=calendar i], [id*=calendar i]"):
        return None
    hrefs = {number: (link.attr("href") or "").strip() for number, link in links.items()}
    following = hrefs.get(current + 1)
    if following and not _is_paged(following) and _OTHER_NUMBERS.search(f"{following} {_names([row])}"):
        return None
    counted = [
        int(found[1]) == number for number, href in hrefs.items() if (found := _PAGE_NUMBER.search(href))
    ]
    return _Pager(current, following, bool(counted) and all(counted))


def _row_around(link: Element, label: str) -> Element | None:
    for node in islice(link.ancestors, 4):
        if isinstance(node, Element) and len("".join(islice(node.stripped_strings, 4))) > len(label):
            return node
    return None


def _odd_one_out(links: dict[int, Element]) -> int | None:
    """Where every number is a link, the current one is set differently."""
    looks = {
        number: (
            link.attr("class"),
            link.attr("style"),
            not (link.select_one("b, strong") or link.closest("b, strong")),
        )
        for number, link in links.items()
    }
    counts = Counter(looks.values())
    odd = [number for number, look in looks.items() if counts[look] == 1]
    return odd[0] if len(odd) == 1 and len(counts) == 2 and {odd[0] - 1, odd[0] + 1} & links.keys() else None


def _is_current(link: Element | None) -> bool:
    if link is None or link.attr("aria-current") or not leads_to_a_page(link.attr("href") or ""):
        return True
    marked = [link, link.parent] if isinstance(link.parent, Element) else [link]
    return bool(re.search(r"current|active|selected|\b(?:on|now|here)\b", _names(marked), re.IGNORECASE))


def _onward(href: str, page: Page, current: int | None) -> str | None:
    """The link resolved, unless it leads nowhere, to this page or back."""
    url = web_url(href, page)
    if not url or (is_action(url) and not _is_paged(url)):
        return None
    there = _PAGE_NUMBER.search(url)
    if there and current and int(there[1]) <= current:
        return None
    if page.url:
        here = _PAGE_NUMBER.search(page.url)
        if canonical_url(url) == canonical_url(page.url) or (here and there and int(there[1]) < int(here[1])):
            return None
    return url
