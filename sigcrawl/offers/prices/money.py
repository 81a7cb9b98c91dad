"""Amounts of money: their values, and which of several that stand together is the one to pay."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from sigcrawl.offers.prices import signs
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.spots import RANGE, Spot, number_at, spots_in
from sigcrawl.text import clean

_KIND = attrgetter("kind")
_TAX_NOTES = {True: " (税込)", False: " (税抜)", None: ""}
_PLAIN = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})*(\.[0-9]{2})?")  # as most prices are written
_MINUS = re.compile(r"\s+[-–]")  # as in "$40 -$10 $30"
_UNITS = {"億": 10**8, "万": 10**4, "千": 10**3}
TAX_RATES = (5, 7, 8, 10, 15, 16, 17.5, 18, 19, 19.6, 20, 21, 22, 23, 24, 25, 27)
_LEAST_TELLING_YEN = 100
_MOST_AMOUNTS = 20


@dataclass(slots=True)
class Amount:
    number: str  # as written, less spaces; cents that were set apart follow a point
    sign: str
    kind: AmountKind
    tax: bool | None
    qualified: bool = False

    def value(self, decimal_mark: str | None = None) -> Decimal:
        return value_of(self.number, decimal_mark)

    def written(self) -> str:
        """As a raw field, which `read_price` reads back."""
        sign, number = self.sign, self.number
        return (sign + number if sign in signs.BEFORE else number + sign) + _TAX_NOTES[self.tax]


def amounts_at(spots: Sequence[Spot], text: str) -> list[Amount]:
    found = [Amount(number_at(spot, text), spot.sign, spot.kind, spot.tax, spot.qualified) for spot in spots]
    for at in range(1, len(spots)):
        joint = RANGE.fullmatch(text, spots[at - 1].end, spots[at].start)
        if joint and found[at].value() < found[at - 1].value() and not _MINUS.fullmatch(joint[0]):
            found[at].kind = AmountKind.PLAIN  # "reduced from $20 to $15" is no range
    return found


def amounts(text: str, unsigned: bool = False) -> list[Amount]:
    """
    >>> [(amount.number, amount.kind.name) for amount in amounts("24本入 1,680円(1本あたり70円)")]
    [('1,680', 'PLAIN'), ('70', 'SIDE')]
    """
    return amounts_at(spots_in(text, unsigned), text)


@lru_cache(maxsize=4096)
def value_of(number: str, decimal_mark: str | None = None) -> Decimal:
    """`decimal_mark` is the page's. It settles only what the number itself leaves open, such as 44.900.

    >>> value_of("1万2,800"), value_of("1.299,00"), value_of("44.900"), value_of("44.900", ".")
    (Decimal('12800'), Decimal('1299.00'), Decimal('44900'), Decimal('44.900'))
    """
    if number.isdecimal():
        return Decimal(number)
    if (plain := _PLAIN.fullmatch(number)) and (plain[1] or decimal_mark != ","):
        return Decimal(number.replace(",", ""))
    if not number.isascii() and (counted := re.fullmatch("(.*?)([億万千])(.*)", number)):
        head, unit, rest = counted.groups()
        if unit == "千" and "万" in rest:
            thousands, _, rest = rest.partition("万")
            return value_of(f"{head}千{thousands}") * _UNITS["万"] + value_of(rest or "0")
        return (value_of(head) * _UNITS[unit] + value_of(rest or "0")).to_integral_value()
    number = number.replace("'", "").replace("’", "")
    mark = decimal_mark_in(number) or (decimal_mark if number.count(decimal_mark or " ") == 1 else None)
    if mark is None:
        return Decimal(number.replace(",", "").replace(".", ""))
    from price_parser.parser import parse_number  # slow to import, and yen never need it

    whole, _, fraction = number.rpartition(mark)
    return parse_number(whole.replace(mark, "") + mark + fraction, mark) or Decimal(0)


@lru_cache(maxsize=4096)
def size_of(number: str) -> float:
    """Its value, for comparing."""
    return float(value_of(number, None))


def decimal_mark_in(number: str) -> str | None:
    """The mark that can only be a decimal one in this number."""
    last = max(number.rfind(","), number.rfind("."))
    if last < 0:
        return None
    mixed = "," in number and "." in number
    return number[last] if len(number) - last != 4 or mixed or number[:last] == "0" else None


class Choice(NamedTuple):
    price: Amount
    list_price: Amount | None


@lru_cache(maxsize=4096)
def read_price(raw: str) -> Choice | None:
    """The price in a field's raw text.

    >>> read_price("１，９８０円（税込 ２，１７８円）").price.value()
    Decimal('2178')
    """
    return choose(amounts(clean(raw), unsigned=True))


def choose(found: Sequence[Amount]) -> Choice | None:
    """Of amounts that stand together: the sale price, with tax, at the low end; and the price it replaced."""
    if len(found) == 1:
        return Choice(found[0], None) if found[0].kind else None
    found = [amount for amount in found if amount.kind and amount.value()][:_MOST_AMOUNTS]
    if not found:
        return None
    first = max(found, key=lambda amount: amount.kind)
    rivals = [
        amount
        for amount in found
        if amount is first
        or (amount.kind == first.kind and (not amount.qualified or amount.kind == AmountKind.SALE))
        if amount.value() * 10 >= first.value() and _same_money(amount, first)
    ]
    return settle(min(rivals, key=Amount.value), found)


def settle(chosen: Amount, found: Sequence[Amount]) -> Choice:
    """The chosen amount, or its twin with tax; and the price that it replaced."""
    found = [amount for amount in found if amount is not chosen and _same_money(amount, chosen)]
    price = _with_tax(chosen, found)
    dearer = [amount for amount in found if _was_replaced(amount, chosen) and amount.value() > price.value()]
    return Choice(price, _with_tax(min(dearer, key=_KIND), dearer) if dearer else None)


def _was_replaced(amount: Amount, best: Amount) -> bool:
    if amount.kind == AmountKind.PLAIN:
        return best.kind == AmountKind.SALE or not amount.qualified
    return amount.kind in (AmountKind.FORMER, AmountKind.LIST)


def _same_money(one: Amount, other: Amount) -> bool:
    if one.sign == other.sign or not (one.sign and other.sign):
        return True
    return not set(signs.CURRENCIES[one.sign]).isdisjoint(signs.CURRENCIES[other.sign])


def _with_tax(amount: Amount, others: Sequence[Amount]) -> Amount:
    """The amount's twin with tax added, if the page shows one."""
    if amount.tax or not (others := [other for other in others if other is not amount]):
        return amount
    for other in sorted(others, key=Amount.value):
        if (other.kind != AmountKind.FORMER or amount.kind == AmountKind.FORMER) and _adds_tax(amount, other):
            return Amount(other.number, other.sign or amount.sign, amount.kind, True)
    if any(other.tax is False and _adds_tax(other, amount) for other in others):
        return Amount(amount.number, amount.sign, amount.kind, True)
    return amount


def _adds_tax(net: Amount, gross: Amount) -> bool:
    low, high = size_of(net.number), size_of(gross.number)
    if gross.tax is False or not low < high:
        return False
    if net.tax is False and gross.tax:
        return high <= low * 1.28
    in_yen = net.sign in ("¥", "円") and net.kind == gross.kind
    if in_yen and low >= _LEAST_TELLING_YEN and any(abs(low * rate - high) < 1 for rate in (1.08, 1.1)):
        return True  # no discount comes out at just these ratios
    hinted = net.tax is False or gross.tax or AmountKind.SIDE in (net.kind, gross.kind)
    slack = 1.0 if high.is_integer() else 0.02
    return bool(hinted) and any(abs(low * (100 + rate) / 100 - high) <= slack for rate in TAX_RATES)
