"""How many products a listing says that it has, over all its pages."""

import re
from bisect import bisect
from itertools import accumulate
from unicodedata import normalize

from sigcrawl.offers.paging.next_marks import around, is_in_other_widget, names_of
from sigcrawl.page import Element, Page

_COUNT = r"(?<![\d,.])(\d{1,3}(?:[,.]\d{3})+|\d{1,7})(?![,.]?\d|\+|\s?(?:pages?|seiten))"
_THINGS = r"""(?:results?|products?|items?|articles?|artikeln?|ergebnissen?|produkten?|produits?|résultats?
    |resultados?|productos?|produtos?|artículos?|prodotti|risultati|producten|resultaten)\b"""
_COUNTER = r"(?:件|点|商品|品|アイテム|個)"
_OF = r"(?:of|von|sur|de|di|van|av|af|z|из)"
_TOTAL = re.compile(
    rf"""(?<![^\W\d])(?:全|共)\s?{_COUNT}\s?(?:件|商品|アイテム)
    | {_COUNT}\s?{_COUNTER}\s?(?:中|のうち)\W*\d
    | \d\s?{_COUNTER}\s?(?:を?表示中?)?\s?/\s?全?\s?{_COUNT}\s?{_COUNTER}
    | {_COUNT}\s?{_COUNTER}\s?(?:の商品)?\s?が?(?:見つかり|みつかり|ヒット|あります|ございます)
    | (?:検索結果|該当(?:件数|商品)|対象商品|商品数)\W{{0,3}}{_COUNT}\s?{_COUNTER}
    | \d\s?(?:[-–~〜]|to|bis|à|a)\s?\d+\s(?:{_THINGS}\s)?\(?{_OF}\s{_COUNT}
    | \d\s(?:out\s)?{_OF}\s{_COUNT}\s{_THINGS}
    | (?:showing|viewed|viewing|seen)\s(?:all|\d+\s(?:out\s)?of)\s{_COUNT}
    | ^{_COUNT}\s{_THINGS}\W+showing\b
    | {_COUNT}\s{_THINGS}\s(?:found|gefunden|trouvés|encontrados)""",
    re.IGNORECASE | re.VERBOSE,
)
# A line that is only a count may also be a basket's or a set's, so it gives way to the others.
_BARE_COUNT = re.compile(
    rf"""\W*(?:(?:total|there\sare|found)\W+)?{_COUNT}\s?(?:{_THINGS}|(?:[件点]の)?(?:商品|アイテム))\W*
    | \W*(?:全|商品数\W*|\d+\s?[-–~〜]\s?\d+\s/)\s?{_COUNT}\s?{_COUNTER}?\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING_COUNT = re.compile(
    rf"\((?!(?:19|20)\d\d\)){_COUNT}\s?(?:{_COUNTER}|{_THINGS})?\)$", re.IGNORECASE | re.VERBOSE
)
# A number and the word after it. One search of all the page's texts for this spares most a closer look.
_HINT = re.compile(
    rf"\d(?: (?<=all\s\d|商品数[:：]\d) | \s/\s\d | \W{{0,4}}+(?:{_COUNTER}|(?:out\s)?{_OF}\b|{_THINGS}) )",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_COUNTS = re.compile(
    r"review|rating|comment|question|cart|basket|bag|レビュー|口コミ|クチコミ|評価|コメント|お知らせ|カート|記事|約|以上",
    re.IGNORECASE,
)
_LONGEST_LINE = 120


def stated_total(page: Page) -> int | None:
    """None where the page gives no total, or two that differ."""
    totals, bare_counts = set(), set()
    texts = page.texts.texts
    ends = list(accumulate(len(text) + 1 for text in texts))
    hinted = {
        bisect(ends, at) for hint in _HINT.finditer("\n".join(texts)) for at in (hint.start(), hint.end() - 1)
    }
    for _, text, element in page.texts.at(hinted):
        if len(text) > _LONGEST_LINE or element.closest("a, label, button, aside, footer"):
            continue
        holders = around(element)
        for line in filter(None, map(_line, holders[:2])):
            if found := _TOTAL.search(line):
                if not _OTHER_COUNTS.search(f"{line} {names_of(holders[:2])}"):
                    totals.add(_number(found))
                break
            if (found := _BARE_COUNT.fullmatch(line)) and not _is_of_another_box(holders):
                bare_counts.add(_number(found))
                break
    headings = (_HEADING_COUNT.search(_line(each)) for each in page.document.iter_elements("h1"))
    totals = totals or bare_counts - {0} or {_number(found) for found in headings if found}
    return totals.pop() if len(totals) == 1 else None


def _is_of_another_box(holders: list[Element]) -> bool:
    """A basket's, a slide show's, or that of a short part with a heading of its own."""
    element = holders[0]
    if element.closest("body > header, nav, li, article") or is_in_other_widget(element):
        return True
    is_headed = any(_line(box) and box.select_one("h3, h4") for box in holders[1:3])
    return is_headed or bool(_OTHER_COUNTS.search(names_of(holders)))


def _number(found: re.Match[str]) -> int:
    return int(re.sub(r"\D", "", found[found.lastindex or 0]))


def _line(element: Element) -> str:
    """Its text, if that is short."""
    line = ""
    for text in element.stripped_strings:
        line += f" {text}"
        if len(line) > 2 * _LONGEST_LINE:
            return ""
    return " ".join(normalize("NFKC", line).replace("[", "").replace("]", "").split())
