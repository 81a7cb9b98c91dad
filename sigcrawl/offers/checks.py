"""Whether what a format read is offers, and whether it left any unread."""

import html
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.spots import Spot, narrowed, spots_in
from sigcrawl.offers.stock import LONGEST_NOTE, availability_in

Row = dict[str, str]

ANCHOR = "a price"
SHARE_OF_ODD_ROWS = 0.5

_DIGIT = re.compile(r"\d")
_CAPTION_END = re.compile("[:：]")
_LETTER = re.compile(r"[^\W\d_]")
_ON_REQUEST = re.compile(
    r"売|切れ|在庫|入荷|終了|未定|問い?合|見積|オープン|時価|無料|sold|stock|call|ask|request|free|soon|availab",
    re.IGNORECASE,
)
_LONGEST_LINE = 150  # beyond which a line is prose, whatever sums it mentions
_TIMES_DEARER = 3
_MOST_TAX = Decimal("1.101")  # a sale price may be the same price before tax
_LONGEST_PRICE = 400
_LONGEST_NAME = 600
_LONGEST_CAPTIONED_PRICE = 40
_LONGEST_PAIR = 12


def is_record(row: Row) -> bool:
    price = row.get("price", "")
    if "name" not in row or not _LETTER.search(price):
        return "name" in row and bool(_DIGIT.search(price))
    return bool(_prices(price)) or not (_ON_REQUEST.search(price) or sold_out_note(price))


def sold_out_note(text: str) -> str | None:
    lines = (line for line in text.split("\n") if len(line) <= LONGEST_NOTE)
    return next((line for line in lines if availability_in(line) == "out_of_stock"), None)


def possible_notes(texts: list[str]) -> set[str]:
    """A quick test: those of some text nodes that say "sold out", alone or as the caption of the next."""
    said = {text: text for text in texts if len(text) <= 2 * LONGEST_NOTE}
    said |= {text + after: text for text, after in pairwise(texts) if len(text) + len(after) <= _LONGEST_PAIR}
    return {text for words, text in said.items() if availability_in(_plain(words)) == "out_of_stock"}


def _plain(written: str) -> str:
    return " ".join(html.unescape(written).split()) if "&" in written or "\n" in written else written


def fault(row: Row) -> tuple[str, str] | None:
    if len(row["price"]) > _LONGEST_PRICE or (_DIGIT.search(row["price"]) and not is_a_price(row["price"])):
        return "price", "is no price"
    if len(row["name"]) > _LONGEST_NAME:
        return "name", "holds other text"
    return ("name", "is a price") if _is_only_a_price(row["name"]) else None


def _is_only_a_price(name: str) -> bool:
    """A name may open with a price, as in "1円スタート 木の椀"."""
    if len(name) > _LONGEST_CAPTIONED_PRICE and "\n" not in name:
        return False
    return bool(_prices(name)) and not _has_words(name)


def oddity(row: Row) -> tuple[str, str] | None:
    paid = money.read_price(row["price"])
    if not paid:
        return "price", "is no price"
    listed = money.read_price(row["list_price"]) if "list_price" in row else None
    if listed and listed.price.value() < paid.price.value() and listed.price.tax == paid.price.tax is None:
        return "list_price", "is below the price"
    if not _LETTER.search(row["name"]):
        return "name", "is no name"
    return None


def may_have_likelier_price(row: Row, texts: list[str]) -> bool:
    """A quick test of the text nodes around a price."""
    text = "\t".join(text for text in texts if text not in row.get("name", ""))
    if not (spots := _prices(html.unescape(text))):
        return False
    return any(spot.kind == AmountKind.SALE for spot in spots) or not _prices(row["price"])


def likelier_price(row: Row, text_around: str) -> str | None:
    """A new column may hold a sale price, or a count of stock may have taken the price's place."""
    own = {*row.get("name", "").split("\n"), *row.get("price", "").split("\n"), row.get("list_price")}
    lines = [
        line for line in text_around.split("\n") if line not in own and row.get("name", "\n") not in line
    ]
    others = [amount for line in lines if _DIGIT.search(line) for amount in money.amounts(line)]
    read = money.read_price(row.get("price", "")) if others else None
    if not read:
        return None
    paid = read.price.value()
    if any(amount.kind == AmountKind.SALE and amount.value() * _MOST_TAX < paid for amount in others):
        return "has a lower sale price beside it"
    selling = [amount.value() for amount in others if amount.kind >= AmountKind.PLAIN]
    if not _prices(row["price"]) and selling and min(selling) > _TIMES_DEARER * paid:
        return "is a bare number, and the record has a price elsewhere"
    return None


def anchors(text: str, rows: Sequence[Row]) -> list[str]:
    """Selling prices that have something to name them."""
    priced = selling_prices(text)
    return priced if priced and any(map(_has_words, _short_lines(text))) else []


def selling_prices(text: str) -> list[str]:
    """The lines that state one."""
    lines = _short_lines(text) if _DIGIT.search(text) else ()
    return [line for line in lines if any(spot.kind >= AmountKind.PLAIN for spot in _prices(line))]


def _short_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if len(line) <= _LONGEST_LINE]


def _prices(text: str) -> tuple[Spot, ...]:
    return spots_in(text.replace("\n", " ")) if _DIGIT.search(text) else ()


def is_a_price(text: str) -> bool:
    """An amount with a sign that is not points or postage, or else a number by itself."""
    if "\n" in text and sum(map(_is_a_named_price, text.split("\n"))) > 1:
        return False
    if spots := _prices(text):
        return any(spot.kind for spot in spots)
    rest = cues.CAPTION.sub("", _DIGIT.split(narrowed(text))[0]) + _DIGIT.split(text)[-1]
    return bool(money.read_price(text)) and not _LETTER.search(rest)


def _is_a_named_price(line: str) -> bool:
    """Whether a line is a product of its own, rather than a captioned price in one product's box."""
    spots = [spot for spot in _prices(line) if spot.kind == AmountKind.PLAIN and spot.tax is None]
    before = line[: spots[0].start] if spots else ""
    return not _CAPTION_END.search(before) and len(_LETTER.findall(before)) > 3 and _has_words(line)


def _has_words(text: str) -> bool:
    """Whether a line is more than a price with its caption."""
    line = narrowed(text)
    spots = spots_in(line)
    return bool(_LETTER.search(cues.CAPTION.sub("", line[: spots[0].start][-100:]) if spots else line))
