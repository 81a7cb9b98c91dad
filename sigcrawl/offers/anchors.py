"""The text that says it is a price: an amount with a sign, or a number that a heading or a class explains."""

import re
from dataclasses import dataclass

from sigcrawl.miner.regions import Anchors
from sigcrawl.offers import cues, money, signs
from sigcrawl.offers.columns import column_headings
from sigcrawl.page import Element, Page, Run
from sigcrawl.page.search import find_text

_SIGNS = signs.any_of(signs.CURRENCIES)
_HINT = re.compile(f"{_SIGNS}|￥|＄|￡|＼|税|{cues.PRICE_WORD}|Pri[cx]|PRICE|Pre[icç]|Cena")
_LONE_SIGN = re.compile(rf"(?:^|[\s:：])(?:{_SIGNS}|[￥＄￡＼])$|^(?:{_SIGNS})(?:$|[\s(（+＋~〜～/税])")
_PRICE_HEADING = re.compile(rf"{cues.PRICE_WORD}|税込|税抜|本体|^\W*円\W*$", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[@＠]?\d[\d,，. ]{0,14}(?:[-－~〜～]|[(（][^()（）]{1,12}[)）])?\s*")
_NAMED_PRICE = "[class*=price i], [itemprop=price], [class*=kakaku i]"
_SHORT = 20
_ROUND_NUMBER = re.compile(r"(?<![^\s…・.])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{1,4}0)(?![\d.,]|[^\W\d])")
_FEWEST_IN_A_LIST = 5


@dataclass(frozen=True, slots=True)
class Prices:
    anchors: Anchors
    unsigned: set[Element]  # hold a price that has no sign
    headings: dict[Element, str]  # of table cells, where a table has a price column


def find_prices(page: Page) -> Prices:
    holders: list[Element] = []
    texts: set[str] = set()
    captions: list[Element] = []
    for text, element in find_text(page.root, _HINT):
        if count := _count_prices(text):
            holders += [element] * count
            texts.update(map(" ".join, map(str.split, (text, *text.splitlines()))))
        elif len(text) < _SHORT and _PRICE_HEADING.search(text):
            captions.append(element)
    headings = column_headings(captions, _PRICE_HEADING)
    unsigned = _unsigned(page.root, headings, holders)
    if unsigned:
        holders = _in_page_order(page.root, holders + list(unsigned))

    def shows(run: Run) -> bool:
        return run.element in unsigned or " ".join(run.text.split()) in texts

    return Prices(Anchors(page.root, holders, shows), unsigned, headings)


def _count_prices(text: str) -> int:
    spots = money.spots(text)
    if not spots:
        return len(text) < _SHORT and bool(_LONE_SIGN.search(text))
    if "\n" in text:
        return sum(any(spot.kind for spot in money.spots(line)) for line in text.splitlines()) or 1
    return any(spot.kind for spot in spots)


def _unsigned(root: Element, headings: dict[Element, str], signed: list[Element]) -> set[Element]:
    cells = [cell for cell, heading in headings.items() if _PRICE_HEADING.search(heading)]
    near_a_sign = {*signed, *(holder.parent for holder in signed)}
    return {
        next(
            (inner for inner in reversed(element.select("*")) if inner.text.strip() == text.strip()), element
        )
        for element in (*cells, *root.select(_NAMED_PRICE))
        if element not in near_a_sign
        and _NUMBER.fullmatch(text := element.text)
        and (element.tag == "td" or element.parent not in near_a_sign)
    }


def _in_page_order(root: Element, elements: list[Element]) -> list[Element]:
    places = {element: at for at, element in enumerate(root.iter_elements(include_self=True))}
    return sorted(elements, key=places.__getitem__)
