"""Which price holds when pages disagree, and what a difference between two prices means."""

from collections.abc import Sequence
from enum import Enum, auto

from sigcrawl.store.money import MILLION
from sigcrawl.store.sql import Row

_TAX_PERCENTS = {"JPY": (10, 8)}  # the standard rate first
_ANY_TAX_PERCENT = (*range(5, 28), 5.5, 7.7, 8.1, 25.5)


class Difference(Enum):
    NONE = auto()
    LABEL = auto()  # the same price, whose currency or tax mark is now known better
    TAX_SWITCH = auto()  # the same price, shown with tax instead of without, or the reverse
    CHANGE = auto()
    INCOMPARABLE = auto()  # in another currency, or changed and switched at once at an unknown rate of tax


def difference(old: Row, new: Row, is_currency_corrected: bool = False) -> Difference:
    if new["price"] == old["price"]:
        is_same = (new["currency"], new["tax_included"]) == (old["currency"], old["tax_included"])
        return Difference.NONE if is_same else Difference.LABEL
    if old["currency"] not in (None, new["currency"]) and not is_currency_corrected:
        return Difference.INCOMPARABLE
    if new["tax_included"] == old["tax_included"]:
        return Difference.CHANGE
    # A price with no mark lies between the two.
    without, with_tax = sorted((old, new), key=lambda row: {0: 0, None: 1, 1: 2}[row["tax_included"]])
    if _differ_by_tax(without["price"], with_tax["price"], new["currency"]):
        return Difference.TAX_SWITCH
    return Difference.INCOMPARABLE if in_terms_of(old, new) is None else Difference.CHANGE


def in_terms_of(old: Row, new: Row) -> int | None:
    """The old price, with tax or without as the new one is. None if the rate of tax is needed and unknown."""
    price: int = old["price"]
    if {old["tax_included"], new["tax_included"]} != {0, 1}:
        return price
    if new["currency"] not in _TAX_PERCENTS:
        return None
    factors = [1 + percent / 100 for percent in _TAX_PERCENTS[new["currency"]]]
    prices = [
        round((price * each if new["tax_included"] else price / each) / MILLION) * MILLION for each in factors
    ]
    return None if min(prices) <= new["price"] <= max(prices) else prices[0]


def _differ_by_tax(without: int, with_tax: int, currency: str | None) -> bool:
    rounding = MILLION if without % MILLION == with_tax % MILLION == 0 else MILLION // 100
    percents = _TAX_PERCENTS.get(currency or "", _ANY_TAX_PERCENT)
    return any(abs(without * (1 + percent / 100) - with_tax) < 1.3 * rounding for percent in percents)


def comparable(offer: Row, sightings: Sequence[Row]) -> list[Row]:
    """Those whose prices can be compared: in the offer's currency and tax, if any are."""

    def terms(row: Row) -> tuple[object, ...]:
        return row["currency"] or offer["currency"], row["tax_included"]

    priced = [each for each in sightings if each["price"] is not None]
    alike = [each for each in priced if terms(each) == terms(offer)]
    return alike or [each for each in priced if terms(each) == terms(priced[0])]


def prevailing(offer: Row, stated: set[int], unread: set[int]) -> tuple[int, int | None]:
    """The price that holds, and the lowest other that a page states.

    Where pages disagree, a price must have been stated at two visits running, and then the lowest holds.
    `unread` has what pages said that this visit could not ask again.
    """
    current, other = offer["price"], offer["other_price"]
    if stated == {other} and current in unread:
        return current, other
    price = min(stated & {current, other} or stated)
    return price, min(stated - {price}, default=None)
