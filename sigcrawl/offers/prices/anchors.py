"""The text that says it is a price: an amount with a sign, or a number that a heading or a class explains."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from sigcrawl.miner.regions import Anchors, in_page_order
from sigcrawl.offers.prices import cues, signs
from sigcrawl.offers.prices.columns import column_headings
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.page import Element, Page, Run

_SIGNS = signs.any_of(signs.CURRENCIES)
_SYMBOLS = {sign for sign in signs.CURRENCIES if len(sign) == 1} | set("￥＄￡＼")
# One class of characters is far quicker to search for than the many signs that are written in letters.
_SYMBOL_HINT = re.compile(f"[{re.escape(''.join(sorted(_SYMBOLS)))}税価体額段料代价價格]")
_LETTER_HINT = re.compile(f"{_SYMBOL_HINT.pattern}|{_SIGNS}|Pri[cjx]|pri[cjx]|PRI[CX]|Pre[icçz]|Cena")
_WESTERN_HEADING = "th, tr:first-child > td, tr:first-child + tr > td"
_LONE_SIGN = re.compile(rf"(?:^|[\s:：])(?:{_SIGNS}|[￥＄￡＼])$|^万?(?:{_SIGNS})(?:$|[\W税]|から|より)")
_PRICE_HEADING = re.compile(
    rf"{cues.PRICE_WORD}|税込|税抜|本体|"
    rf"^\W*(?:円|cost|each|(?:inc|ex)\w*\W+(?:vat|tax|gst)|(?-i:{_SIGNS}))\W*$",
    re.IGNORECASE,
)
_MONEY_HEADING = re.compile(rf"{_PRICE_HEADING.pattern}|^(?:送料|手数料|配送料|運賃)$", re.IGNORECASE)
_NUMBER = re.compile(
    rf"(?:\w{{0,4}}(?:{cues.PRICE_WORD}|"
    rf"税込)[^\d]{{0,8}}|from ?)?[@＠]?\d[\d,，. ]{{0,12}}[-－~〜～]?(?:\W?税\w{{1,2}}\W?)?",
    re.IGNORECASE,
)
_CELL = re.compile(r"[@＠]?\d[\d,，. ]{0,12}(?:[^\w%％]\D{0,2}.{0,12}|税\w{1,2})?")
_CODE = re.compile("[A-Z]{3}")
_DIGIT = re.compile(r"\d")
_NAMED_PRICE = "[class*=rice], [itemprop=price]"
_SHORT = 20


@dataclass(frozen=True, slots=True)
class Prices:
    anchors: Anchors
    texts: dict[Element, list[str]]  # each holder's anchors
    unsigned: set[Element]  # hold a price that has no sign
    headings: dict[Element, str]  # of table cells, where a table has a price column
    sold_out: frozenset[Element] = frozenset()  # hold a note that stands for a price
    lettered: bool | None = None  # whether `find_prices` looked for signs in letters; None for other anchors

    def heading_over(self, element: Element) -> str | None:
        return self.headings.get(element.closest("td, th") or element) if self.headings else None


def find_prices(page: Page, lettered: bool) -> Prices:
    """With `lettered`, also the amounts whose sign is written in letters, which take longer to look for."""
    holders: list[Element] = []
    texts: dict[Element, list[str]] = {}
    captions = [] if lettered else _western_headings(page.root)
    for text, element in page.texts.where(_may_be_lettered if lettered else _SYMBOL_HINT.search):
        if count := _count_prices(text):
            holders += [element] * count
            texts.setdefault(element, []).append(text)
        elif len(text) < _SHORT and _is_a_money_heading(text):
            captions.append(element)
    headings = column_headings(captions, _MONEY_HEADING)
    anchors = _anchors(page, holders, texts)
    if unsigned := _unsigned(anchors, headings, captions):
        anchors = _anchors(page, in_page_order(page.root, [*holders, *unsigned]), texts)
    return Prices(anchors, texts, unsigned, headings, lettered=lettered)


def with_notes(page: Page, prices: Prices, notes: list[tuple[str, Element]]) -> Prices:
    """The same prices, and sold-out notes as anchors beside them."""
    holders = [holder for holder, count in prices.anchors.held.items() for _ in range(count)]
    texts = dict(prices.texts)
    for text, holder in notes:
        holders.append(holder)
        texts[holder] = [*texts.get(holder, ()), text]
    anchors = _anchors(page, in_page_order(page.root, holders), texts)
    return Prices(anchors, texts, prices.unsigned, prices.headings, frozenset(holder for _, holder in notes))


def _anchors(page: Page, holders: list[Element], texts: dict[Element, list[str]]) -> Anchors:
    def shows(run: Run) -> bool:
        """A run is a whole text node, or one of the lines that a `<pre>` makes of it."""
        if run.element not in texts:
            return True
        if run.element not in shown:
            parts = (part for text in texts[run.element] for part in (text, *text.splitlines()))
            shown[run.element] = set(map(_spaced, parts))
        return _spaced(run.text) in shown[run.element]

    shown: dict[Element, set[str]] = {}
    return Anchors(page.root, holders, shows)


def _may_be_lettered(text: str) -> object:
    return (len(text) < _SHORT or _DIGIT.search(text)) and _LETTER_HINT.search(text)


@lru_cache(maxsize=4096)
def _count_prices(text: str) -> int:
    spots = spots_in(text) if _DIGIT.search(text) else ()
    if not spots:
        lone = _LONE_SIGN.search(text) if len(text) < _SHORT else None
        # A currency's code beside other words is one of them, as PHP is in a book's title.
        return bool(lone and not (_CODE.search(lone[0]) and cues.says_more(text.replace(lone[0], ""))))
    if "\n" in text:
        return sum(any(spot.kind for spot in spots_in(line)) for line in text.splitlines()) or 1
    return any(spot.kind for spot in spots)


@lru_cache(maxsize=4096)
def _is_a_money_heading(text: str) -> bool:
    return bool(_MONEY_HEADING.search(_spaced(text)))


def _western_headings(root: Element) -> list[Element]:
    cells = (cell for cell in root.iter_elements(("th", "td")) if cell.matches(_WESTERN_HEADING))
    texts = ((cell, cell.text.strip()) for cell in cells if not cell.select_one("td"))
    return [
        cell for cell, text in texts if len(text) < _SHORT and text.isascii() and _is_a_money_heading(text)
    ]


def _unsigned(signed: Anchors, headings: dict[Element, str], captions: list[Element]) -> set[Element]:
    """The elements with a plain number in a price column, in a price class, or by a caption."""
    priced = {heading for heading in set(headings.values()) if _PRICE_HEADING.search(heading)}
    in_columns = {cell for cell, heading in headings.items() if heading in priced}
    captioned = [parent for caption in captions if type(parent := caption.parent) is Element]
    captioned += (caption for caption in captions if len(caption) > 1)  # it may hold the number too
    others = {*in_columns, *signed.root.select(_NAMED_PRICE), *captioned}.difference(signed.branches)
    parents = {holder.parent for holder in signed.held} if others else set()
    near_a_sign = {
        *signed.held,
        *parents,
        *(parent.parent for parent in parents if isinstance(parent, Element) and parent.tag != "tr"),
    }
    found = set()
    for element in others:
        if element.tag == "td" or element.parent not in near_a_sign:
            texts = list(islice(element.stripped_strings, 6))
            if (_CELL if element in in_columns else _NUMBER).fullmatch("".join(texts)):
                found.add(_holder_of_digits(element, texts))
    return found


def _holder_of_digits(element: Element, texts: list[str]) -> Element:
    digits = next(text for text in texts if _DIGIT.search(text))
    return [element, *(inner for inner in element.select("*") if digits in inner.text)][-1]


def _spaced(text: str) -> str:
    return " ".join(text.split())
