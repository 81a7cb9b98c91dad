"""The text that says it is a price: an amount with a sign, or a number that a heading or a class explains."""

import re
from dataclasses import dataclass
from itertools import islice

from sigcrawl.miner.regions import Anchors, in_page_order
from sigcrawl.offers import cues, money, signs
from sigcrawl.offers.columns import column_headings
from sigcrawl.page import Element, Page, Run
from sigcrawl.page.search import find_text

_SIGNS = signs.any_of(signs.CURRENCIES)
_HINT = re.compile(f"{_SIGNS}|￥|＄|￡|＼|税|価|本体|{cues.PRICE_WORD}|Pri[cx]|PRICE|Pre[icç]|Cena")
_LONE_SIGN = re.compile(rf"(?:^|[\s:：])(?:{_SIGNS}|[￥＄￡＼])$|^(?:{_SIGNS})(?:$|[\W税]|から|より)")
_PRICE_HEADING = re.compile(rf"{cues.PRICE_WORD}|税込|税抜|本体|^\W*円\W*$", re.IGNORECASE)
_NUMBER = re.compile(
    rf"(?:\w{{0,4}}(?:{cues.PRICE_WORD}|税込)[^\d]{{0,8}})?[@＠]?(\d{{1,9}})[\d,，. ]{{0,12}}[-－~〜～]?(?:\W?税\w{{1,2}}\W?)?",
    re.IGNORECASE,
)
_NAMED_PRICE = "[class*=price i], [itemprop=price], [class*=kakaku i]"
_SHORT = 20
# At the end of its line, but for codes that follow it: a round number, or one grouped or with cents.
_LIKE_MONEY = re.compile(
    r"(?<![^\s…・:：@])(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d\d)?|[1-9]\d{1,3}0|\d{1,4}\.\d\d)(?:[-－/][-\d,/]{0,16})?\s*$",
    re.MULTILINE,
)
_SPEAKS_OF_PRICES = re.compile(
    rf"{cues.PRICE_WORD}|税込|税別|税抜|単位\W?円|カートに|add to (?:cart|basket)", re.IGNORECASE
)
_LONGEST_LINE = 100
_FEWEST_IN_A_LIST = 4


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
            texts.update(map(_spaced, (text, *text.splitlines())))
        elif len(text) < _SHORT and _PRICE_HEADING.search(_spaced(text)):
            captions.append(element)
    headings = column_headings(captions, _PRICE_HEADING)
    unsigned = _unsigned(page.root, headings, captions, holders)
    if unsigned:
        holders = in_page_order(page.root, holders + list(unsigned))

    def shows(run: Run) -> bool:
        return run.element in unsigned or _spaced(run.text) in texts

    return Prices(Anchors(page.root, holders, shows), unsigned, headings)


def find_unsigned_prices(page: Page) -> Prices:
    """The last resort, for a page that speaks of prices and writes them as plain numbers."""
    found = list(find_text(page.root, _LIKE_MONEY)) if _SPEAKS_OF_PRICES.search(page.root.text) else []
    lines = [
        (line, element)
        for text, element in found
        for line in text.splitlines()
        if len(line) < _LONGEST_LINE and _LIKE_MONEY.search(line.strip())
    ]
    if sum("," in line or "." in line for line, _ in lines) < _FEWEST_IN_A_LIST:
        lines = []
    texts = {_spaced(line) for line, _ in lines} | {_spaced(text) for text, _ in found}
    anchors = Anchors(page.root, [element for _, element in lines], lambda run: _spaced(run.text) in texts)
    return Prices(anchors, set(anchors.held), {})


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _count_prices(text: str) -> int:
    spots = money.spots(text)
    if not spots:
        return len(text) < _SHORT and bool(_LONE_SIGN.search(text))
    if "\n" in text:
        return sum(any(spot.kind for spot in money.spots(line)) for line in text.splitlines()) or 1
    return any(spot.kind for spot in spots)


def _unsigned(
    root: Element, headings: dict[Element, str], captions: list[Element], signed: list[Element]
) -> set[Element]:
    """The elements that hold a plain number in a price column, in a class named for prices, or by a caption."""
    parents = {holder.parent for holder in signed}
    near_a_sign = {*signed, *parents, *(parent.parent for parent in parents if parent and parent.tag != "tr")}
    cells = [cell for cell, heading in headings.items() if _PRICE_HEADING.search(heading)]
    captioned = [
        around for caption in captions for around in (caption, caption.parent) if type(around) is Element
    ]
    found = set()
    for element in {*cells, *root.select(_NAMED_PRICE), *captioned} - near_a_sign:
        if element.tag != "td" and element.parent in near_a_sign:
            continue
        if number := _NUMBER.fullmatch("".join(islice(element.stripped_strings, 6))):
            found.add(
                next((inner for inner in reversed(element.select("*")) if number[1] in inner.text), element)
            )
    return found
