"""A line that may name the page's product, with the price, stock note and buttons that go with it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from sigcrawl.miner.regions import upwards
from sigcrawl.offers.gtin import gtin_in
from sigcrawl.offers.listing.emptiness import MINI_CART
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.prices.money import Choice
from sigcrawl.offers.product import buying
from sigcrawl.offers.product.cards import OtherProducts
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.lines import ShownLine
from sigcrawl.offers.structured import StatedProduct
from sigcrawl.page import Element
from sigcrawl.text import clean

_CODE_LABEL = re.compile(
    r"商品(?:コード|番号)|品番|型番|\b(?:JAN|EAN|UPC|ISBN|GTIN|SKU)|(?:product|item) (?:code|no|number)",
    re.IGNORECASE,
)

# Distances, in lines.
_BEFORE, _AFTER = 12, 160  # from the name to its price
_NEAR, _NEXT_TO = 20, 5  # from the name to a bare price, and to one among other words
_TO_THE_NOTE = 15
_TOGETHER = 2  # from one price to the next of the same product
_TO_THE_PICTURE = 5  # elements upwards from the name


@dataclass(frozen=True, slots=True)
class PageParts:
    """What is known of the page before any name is tried."""

    lines: list[ShownLine]
    cards: OtherProducts
    claims: Claims
    buttons: list[Element]


class Subject:
    def __init__(self, name: ShownLine, parts: PageParts) -> None:
        self.name = name
        self._parts = parts
        self._stated = parts.claims.product or StatedProduct("")
        self._around = parts.lines[max(0, name.at - _BEFORE) : name.at + _AFTER]
        self.priced = [
            line for line in self._around if line is not name and line.amounts and self._owns(line)
        ]
        self.price_line = max(self.priced, key=self._price_score, default=None)

    @property
    def score(self) -> float:
        """How well a price goes with this name."""
        return self._price_score(self.price_line) if self.price_line else -1

    def _owns(self, line: ShownLine) -> bool:
        return not self._parts.cards.is_elsewhere(line.runs[-1].element, self.name.element)

    def is_near(self, line: ShownLine) -> bool:
        return abs(line.at - self.name.at) <= (_NEAR if line.has_a_bare_price else _NEXT_TO)

    def has_stated_price(self, line: ShownLine) -> bool:
        return any(amount.value() == self._stated.amount for amount in line.amounts)

    def _price_score(self, line: ShownLine) -> float:
        distance = line.at - self.name.at
        return (
            1.5 * self.has_stated_price(line)
            + 0.7 * any(amount.sign for amount in line.amounts)
            + 0.5 * (line is next((each for each in self.priced if each.at > self.name.at), None))
            + 0.7 * line.is_called_a_price
            + 0.7 * any(not amount.qualified for amount in line.amounts)
            + 2 / (1 + (distance if distance > 0 else -3 * distance) / 8)
            - (max(amount.kind for amount in line.amounts) < AmountKind.UNIT)
        )

    @cached_property
    def price(self) -> Choice | None:
        """Of the prices that stand together, the one to pay; with tax, if the page gives that anywhere."""
        if not self.price_line:
            return None
        together = [self.price_line]
        for line in sorted(self.priced, key=lambda line: abs(line.at - together[0].at))[1:]:
            if any(abs(line.at - other.at) <= _TOGETHER for other in together):
                together.append(line)
        choice = money.choose([amount for line in together for amount in line.amounts])
        if not choice or choice.price.tax:
            return choice
        price = choice.price
        noted = (each for line in self.priced for each in line.amounts if each.tax is not None)
        taxed = money.choose([price, *(each for each in noted if each.value() >= price.value())])
        return choice._replace(price=taxed.price) if taxed and taxed.price.tax else choice

    @cached_property
    def note(self) -> buying.Note | None:
        last = max(self.name.at, (self.price_line or self.name).at) + _TO_THE_NOTE
        near = (line for line in self._around if self.name.at - _TOGETHER <= line.at <= last or line.label)
        own = [line for line in near if line is not self.name and self._owns(line)]
        if not self.price_line and not self._stated.price:
            for line in own:
                if line.is_a_zero_price and not self._is_in_the_cart(line):
                    return buying.Note("out_of_stock", buying.STOCK_LINE, line)
        return buying.stock_note(own)

    def _is_in_the_cart(self, line: ShownLine) -> bool:
        """Or in the site's header, which is where an empty cart shows its zero."""
        cart = line.element.closest(f"a[href], {MINI_CART}")
        is_in_a_cart = cart and cart not in upwards(self.name.element)
        return bool(is_in_a_cart or line.element.closest("header:not(:is(main, article) *)"))

    @cached_property
    def buttons(self) -> list[Element]:
        cards = self._parts.cards
        return [each for each in self._parts.buttons if not cards.is_elsewhere(each, self.name.element)]

    @cached_property
    def codes(self) -> list[str]:
        """The lines that give its article number or bar code."""
        texts = ((line, f"{line.label} {line.text}") for line in self._parts.lines)
        return [text for line, text in texts if _CODE_LABEL.search(text) and self._owns(line)]

    @property
    def has_picture(self) -> bool:
        pictures = upwards(self.name.element)[: _TO_THE_PICTURE + 1][-1].select("img")
        return any(not self._parts.cards.is_elsewhere(each, self.name.element) for each in pictures)

    def row(self) -> dict[str, str]:
        price, listed = self.price or (None, None)
        stated = self._stated
        fields = {
            "name": self._full_name(),
            "price": price and price.written(),
            "list_price": listed and listed.written(),
            "image": stated.image,
            "availability": buying.availability(self.note, stated.availability, self.buttons),
            "gtin": gtin_in("\n".join(self.codes)) or stated.gtin,
        }
        return {field: value for field, value in fields.items() if value}

    def _full_name(self) -> str:
        """The whole heading, less a code or a button at its end that the page's title does without."""
        heading = self.name.element.closest("h1")
        lines = [line for line in self._around if heading and line.element.closest("h1") == heading]
        texts = (
            run.text + " " * (run is line.runs[-1]) for line in lines or [self.name] for run in line.runs
        )
        starts = list(accumulate(texts))
        return clean(next(filter(self._parts.claims.is_long_and_titled, reversed(starts)), starts[-1]))
