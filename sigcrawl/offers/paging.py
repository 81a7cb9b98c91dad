"""The link to a listing's next page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from unicodedata import normalize

from sigcrawl.offers.links import is_action
from sigcrawl.offers.urls import canonical_url, leads_to_a_page, web_url
from sigcrawl.page import Element, Page

_NEXT_WORDS = re.compile(
    r"\W*(?:次(?:へ|頁|ページ|の?ページ|の\s?\d+\s?[件点品]|の結果|を表示)?(?:へ|に|を)?(?:\W*\d+ページ\W*に?)?"
    r"(?:進む|移動|表示|見る)?|つぎへ?|下一?[页頁]|다음(?: 페이지)?|"
    r"(?:go to )?(?:the )?next(?:\W?page(?:, page \d+)?| \d+(?: \w+)?| results| products| items)?|"
    r"(?:page )?suivante?|weiter|vor|nächste(?: seite)?|(?:p[áa]gina )?(?:siguiente|seguinte|successiva)|"
    r"pr[óo]xim[ao](?: p[áa]gina)?|successivo|avanti|volgende(?: pagina)?|następn[ay](?: strona)?|další|nästa|"
    r"neste|næste|seuraava|sonraki|далее|вперед|следующая)\W*",
    re.IGNORECASE,
)
_MORE_WORDS = re.compile(
    r"\W*(?:(?:もっと|さらに)(?:見る|みる|表示)|(?:load|show|view) more\b)", re.IGNORECASE
)
_ARROWS = {">": 2, "›": 2, "→": 2, "▶": 2, "▸": 2, "❯": 2, "〉": 2, "»": 1, ">>": 1, "≫": 1}
_NEXT_NAME = re.compile(r"(?<![a-z])next(?!-?(?:day|month|year|post|item|prod))|[a-z]Next|(?<![a-z])Next")
_PAGER_NAME = re.compile(r"pag(?:er|ing|inat|e[-_]?(?:nav|num|link|list)|es\b)", re.IGNORECASE)
_OTHER_NAME = re.compile(r"carousel|slide|slick|swiper|calendar|banner|gallery|disabled", re.IGNORECASE)
_PAGE_NUMBER = re.compile(
    r"(?:[?&;](?:p|pg|pn|pno|pgn|pag[a-z_]*|[a-z]+_?page)=|/(?:page|p)[/_-]?)(\d{1,6})(?!\d)", re.IGNORECASE
)
_OFFSET = re.compile(r"[?&;](?:start|offset|from|skip)=\d", re.IGNORECASE)
_NUMERAL = re.compile(r"[\[(|]?\s*(?:page\s*)?(\d{1,5})\s*[\])|]?", re.IGNORECASE)
_NAMED_NEXT = (
    "a[rel~=next i], a[class*=next i], a[id*=next i], [class*=next i] > a, [id*=next i] > a, "
    "a[title*=next i], a[title*=次], a[aria-label*=next i], a[aria-label*=次], a > img[alt*=次], "
    "a > img[alt*=next i], a > img[src*=next i], a > [class*=next i], a > [class*=-right]"
)
_LONGEST_LABEL = 24
_ENOUGH = 3


def next_page(page: Page) -> str | None:
    """The next page's address, resolved. None on the last page, even if its "next" leads back."""
    stated = page.document.select_one("link[rel~=next i][href]")
    votes: dict[str, float] = defaultdict(float)
    if stated and (href := stated.attr("href")) and _is_paged(href) and (url := _onward(href, page)):
        return url
    labelled = _short_links(page)
    for link in {
        *page.document.select(_NAMED_NEXT),
        *(link for link, label in labelled if _may_say_next(label)),
    }:
        anchor = link.closest("a")
        if anchor and (href := (anchor.attr("href") or "").strip()):
            votes[href] = max(votes[href], _next_evidence(anchor, href))
    for href in set(_following_numerals(labelled)):
        votes[href] += _ENOUGH + 0.5
    ranked = sorted((href for href in votes if votes[href] >= _ENOUGH), key=lambda href: (-votes[href], href))
    return next(filter(None, (_onward(href, page) for href in ranked)), None)


def _short_links(page: Page) -> list[tuple[Element, str]]:
    links = page.document.select("a[href]")
    return [(link, label) for link in links if 0 < len(label := link.text.strip()) <= _LONGEST_LABEL]


def _may_say_next(label: str) -> bool:
    label = normalize("NFKC", label)
    return bool(label in _ARROWS or _NEXT_WORDS.fullmatch(label) or _MORE_WORDS.match(label))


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
        + _ARROWS.get(text, 0)
        + (not text and "-right" in own)
        + 2 * bool(_MORE_WORDS.match(text) and _is_paged(href))
        + 0.9 * bool(_PAGER_NAME.search(names))
        + 1.2 * _is_paged(href)
        - 6 * bool(_OTHER_NAME.search(names))
        - 6
        * bool(re.search(r"(?<![a-z])(?:last|prev)|最後|前", f"{link.attr('class')} {labels}") and not worded)
    )


def _names(elements: list[Element]) -> str:
    return " ".join(f"{element.attr('class') or ''} {element.attr('id') or ''}" for element in elements)


def _following_numerals(labelled: list[tuple[Element, str]]) -> Iterator[str]:
    """In each row of page numbers, the link whose number follows the current one."""
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in labelled:
        if (numeral := _NUMERAL.fullmatch(label)) and (row := _row_around(link, label)):
            rows[row].setdefault(int(numeral[1]), link)
    for row, links in rows.items():
        if len(row.text) > 3_000:
            continue
        shown = [int(number) for number in re.findall(r"(?<![\d,.])\d{1,5}(?![\d,.])", " ".join(row.strings))]
        for current, number in zip(shown, shown[1:], strict=False):
            if number == current + 1 and number in links and _is_current(links.get(current)):
                if not _OTHER_NAME.search(_names([row])) and not row.closest("[class*=calendar i]"):
                    yield (links[number].attr("href") or "").strip()
                break


def _row_around(link: Element, label: str) -> Element | None:
    for node in islice(link.ancestors, 4):
        if isinstance(node, Element) and len("".join(islice(node.stripped_strings, 4))) > len(label):
            return node
    return None


def _is_current(link: Element | None) -> bool:
    if link is None or link.attr("aria-current") or not leads_to_a_page(link.attr("href") or ""):
        return True
    marked = [link, link.parent] if isinstance(link.parent, Element) else [link]
    return bool(re.search(r"current|active|selected|\b(?:on|now|here)\b", _names(marked), re.IGNORECASE))


def _onward(href: str, page: Page) -> str | None:
    """The link resolved, unless it leads nowhere, to this page or back."""
    url = web_url(href, page)
    if not url or is_action(url):
        return None
    if page.url:
        here, there = _PAGE_NUMBER.search(page.url), _PAGE_NUMBER.search(url)
        if canonical_url(url) == canonical_url(page.url) or (here and there and int(there[1]) < int(here[1])):
            return None
    return url
