"""Which of a record's amounts is its price.

An amount is scored by its own words and markup, by how it compares with the record's other amounts, and by
how its label behaves across the listing. The last two need no knowledge of the page's language.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property

from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.mentions import PriceMention
from sigcrawl.offers.prices.money import Choice
from sigcrawl.offers.scoring import Features, score

_MOST_RECORDS = 100
_MOST_COMPARED = 12
_DEEPEST_CUT = 0.25  # a lesser share of another amount is seldom its reduced price
_SMALL_SHARE = 0.12
_ROUNDING = 1.03
_EXACT = 0.15  # of a percentage
_NEAR, _NOTED = 2, 4  # lines apart, for any two amounts and for one that says what it is


class PriceChooser:
    def __init__(self, records: list[list[PriceMention]]) -> None:
        self._records = records[:_MOST_RECORDS]

    def choose(self, mentions: list[PriceMention]) -> tuple[PriceMention, Choice]:
        """The price; and with it, its twin with tax and the price that it replaced."""
        if len(mentions) == 1:
            return mentions[0], Choice(mentions[0].amount, None)
        rivals = _rivals(mentions)
        current = [mention for mention in rivals if mention.amount.kind != AmountKind.FORMER]
        if len(rivals) < 2:
            price = rivals[0] if rivals else max(mentions, key=lambda mention: mention.amount.kind)
        elif len(current) == 1 and _is_bare(current[0].amount):
            price = current[0]  # the commonest case by far, and no close one
        else:
            options = self.options(mentions)
            price = max(options, key=lambda mention: score("price", options[mention]))
        return price, with_list_price(price, rivals)

    def options(self, mentions: list[PriceMention]) -> dict[PriceMention, Features]:
        rivals = _rivals(mentions)
        return {
            mention: mention.features | self._labels.get(mention.label, {}) | _beside_others(mention, rivals)
            for mention in rivals
        }

    @cached_property
    def _labels(self) -> dict[Hashable, Features]:
        values: dict[Hashable, list[float]] = defaultdict(list)
        pairs: dict[Hashable, dict[Hashable, list[tuple[float, float]]]] = defaultdict(dict)
        for mentions in self._records:
            rivals = _rivals(mentions)
            for mention in rivals:
                values[mention.label].append(mention.value)
                for other in rivals:
                    if other is not mention:
                        pairs[mention.label].setdefault(other.label, []).append((mention.value, other.value))
        variety = {label: len(set(found)) for label, found in values.items()}
        most_varied = max(variety.values(), default=0)
        return {
            label: {
                "label: in most records": len(found) / len(self._records),
                "label: constant": len(found) > 2 and variety[label] == 1 < most_varied,
                **_beside_other_labels([each for each in pairs[label].values() if len(each) > 1]),
            }
            for label, found in values.items()
        }


def _rivals(mentions: list[PriceMention]) -> list[PriceMention]:
    return [mention for mention in mentions if mention.amount.kind and mention.value][:_MOST_COMPARED]


def _beside_others(mention: PriceMention, rivals: list[PriceMention]) -> Features:
    value = mention.value
    others = [each.value for each in rivals if each is not mention]
    near = [each.value for each in rivals if abs(each.line - mention.line) <= _NEAR]
    beside = [each.value for each in rivals if each.line == mention.line]
    # An amount amid unknown words may be a threshold, and so no measure of this one.
    highest = max((each.value for each in rivals if not each.features.get("unknown words")), default=value)
    return {
        "above one on its line": any(_DEEPEST_CUT * value < other < value for other in beside),
        "above one nearby": any(_DEEPEST_CUT * value < other < value for other in near),
        "a small share of another": value < _SMALL_SHARE * highest,
        "a difference of two others": any(
            value < other < highest and abs(value + other - highest) < 0.011 for other in others
        ),
        "said twice": value in others,
        # A price that was replaced is struck out or has a caption, so words after a bare one add a remark.
        "after a bare price": mention.amount.qualified
        and mention.amount.kind == AmountKind.PLAIN
        and any(_is_bare(each.amount) for each in rivals[: rivals.index(mention)]),
    }


def _is_bare(amount: money.Amount) -> bool:
    """Or called the sale price, which leaves as little doubt."""
    return amount.kind == AmountKind.SALE or (amount.kind == AmountKind.PLAIN and not amount.qualified)


def _beside_other_labels(pairs: list[list[tuple[float, float]]]) -> Features:
    """For each other label, the two labels' values in the records that have both."""
    features: Features = {}
    for both in pairs:
        shares = [mine / theirs for mine, theirs in both]
        low, high = min(shares), max(shares)
        if high < 1 and high < low * _ROUNDING and len(set(both)) > 1:
            features[f"label: {_fixed_share(sum(shares) / len(shares))}"] = True
        elif low >= 1 and 1 < high < 1 / _DEEPEST_CUT and high > low * _ROUNDING:
            features["label: always higher"] = True
        elif low < 1 < high:
            is_lower = sum(share < 1 for share in shares) > len(shares) / 2
            features[f"label: {'lower' if is_lower else 'higher'} but not always"] = True
    return features


def _fixed_share(share: float) -> str:
    """Tax is a round part of the lower amount, and a discount of the higher."""
    added, taken = 100 / share - 100, 100 - 100 * share
    if abs(math.remainder(taken, 5)) > _EXACT and any(abs(added - rate) < _EXACT for rate in money.TAX_RATES):
        return "less by a tax"
    return "a fixed small share" if share < _DEEPEST_CUT else "a fixed discount"


def with_list_price(price: PriceMention, rivals: Iterable[PriceMention]) -> Choice:
    return money.settle(price.amount, [each.amount for each in rivals if _goes_with(each, price)])


def _goes_with(mention: PriceMention, price: PriceMention) -> bool:
    if mention.line == price.line or mention.amount.kind in (AmountKind.FORMER, AmountKind.LIST):
        return True
    reach = _NOTED if mention.amount.tax and not price.amount.tax else _NEAR
    return abs(mention.line - price.line) <= reach and (price.wordy or not mention.wordy)
