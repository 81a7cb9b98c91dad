"""What the format learner needs to know about offers."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

from sigcrawl.offers import checks
from sigcrawl.offers.names.wording import may_be_a_name
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.money import Amount
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.offers.stock import availability_of
from sigcrawl.text import clean, fold
from sigcrawl.wrapper.notation import Row

EXTRA_ITEMS = ("url", "image", "list_price", "availability")
CONTEXT_ITEMS = ()
STRUCTURE_VARIES = False

_LONGEST_NOTE = 40


def example(offer: dict[str, Any]) -> Row:
    return {item: str(offer[item]) for item in ("name", "price", *EXTRA_ITEMS) if offer.get(item)}


def common_example(page: dict[str, Any]) -> Row:
    return {}


def find(item: str, wanted: str, line: str) -> list[tuple[int, int]] | None:
    if item == "availability":
        return [(0, len(line))] if agreement(item, {item: wanted}, {item: line}) else []
    if not item.endswith("price"):
        return None
    spots = spots_in(line, unsigned=True) if any(map(str.isdigit, line)) else ()
    amounts = zip(spots, money.amounts_at(spots, line), strict=True)
    return [(spot.start, spot.end) for spot, amount in amounts if _is(amount, wanted)]


def agreement(item: str, wanted: Row, row: Row) -> float:
    raw, value = row.get(item, ""), wanted[item]
    if item.endswith("price"):
        choice = money.read_price(raw)
        if not choice or not _is(choice.price, value) or not checks.is_a_price(raw):
            return 0.0
        return (
            0.8
            + 0.1 * bool(choice.price.sign)
            + 0.05 * (choice.price.tax is not None)
            + 0.05 * (len(raw) < 80)
        )
    if item == "availability":
        return float(len(raw) < _LONGEST_NOTE and availability_of(normalize("NFKC", clean(raw))) == value)
    if item == "name":
        short, long = sorted((fold(value), fold(raw)), key=len)
        share = len(short) / len(long) if short and short in long else 0.0
        return share if share >= 0.5 else share / 2
    path = unquote(raw).lstrip("./")
    return float(bool(path) and unquote(value).endswith(path) and len(path) > 1 and raw[0] != "#")


def is_implied(common: Row, item: str, wanted: Row) -> bool:
    return False


def plausibility(row: Row) -> float:
    choice = money.read_price(row["price"])
    if not choice or checks.fault(row) or checks.oddity(row):
        return -1.0
    return (1.0 if choice.price.kind >= AmountKind.UNIT else 0.4) - 0.3 * (not may_be_a_name(row["name"]))


def guesses(lines: list[str], rows: list[Row]) -> Iterator[list[Row]]:
    """The price that the lines show. Which of them names it, only the markup can tell."""
    amounts = [amount for line in lines for amount in money.amounts(line)]
    if (choice := money.choose(amounts)) and choice.price.kind >= AmountKind.LIST:
        yield [{"price": str(choice.price.value())}]


def _is(amount: Amount, wanted: str) -> bool:
    try:
        price = Decimal(wanted)
    except InvalidOperation:
        choice = money.read_price(wanted)
        return bool(choice and choice.price.value() == amount.value())
    return price.is_finite() and (amount.value() == price or amount.value(".") == price)
