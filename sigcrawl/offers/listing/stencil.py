"""Reading a record by copying the way in which one just like it was read.

Weighing a record's every phrase is slow, and a listing repeats a few shapes. So the first record of each
shape is weighed, and the rest are read from the same places, which the parser finds without a walk.
"""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice

from sigcrawl.miner.typesetting import STYLES, steady_classes
from sigcrawl.offers.listing.roles import Read
from sigcrawl.offers.listing.rows import Row, Surroundings, row_of
from sigcrawl.offers.names import naming
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.money import Amount
from sigcrawl.offers.prices.pricing import Mention
from sigcrawl.page import Element
from sigcrawl.page.runs import BLOCKS

_FIGURES = re.compile(r"\d[\d,.]*")

_PLAIN_TAG = re.compile("[a-z][a-z0-9-]*")
_NO_STYLE = f":not({', '.join(sorted(STYLES))}, br, img)"
_LONGEST_CONTEXT = 48
_HIGHEST_TAG = 3


@dataclass(frozen=True, slots=True)
class _Place:
    """Where one amount stands: by which of the record's anchors, and how far out from it."""

    anchor: int
    height: int  # -1 for the anchor's own text
    spot: int
    spots: int
    model: Amount


@dataclass(frozen=True, slots=True)
class _Stencil:
    name_selector: str
    name_index: int
    name_matches: int
    inside_name: list[tuple[str, str | None]]
    places: list[_Place]


class Stencils:
    def __init__(self, prices: Prices) -> None:
        self._prices = prices
        self._by_shape: dict[Hashable, list[_Stencil]] = {}

    def learn(self, read: Read) -> None:
        record = read.product.record.element
        if record is None:
            return
        holders = self._prices.anchors.under(record)
        known = self._by_shape.setdefault(self._shape(record, holders), [])
        if len(known) > 3 or any(self._apply(stencil, record, holders) for stencil in known):
            return
        places = [place for mention in read.mentions if (place := self._place(mention, holders))]
        name = _name_element(read, record)
        if name and len(places) == len(read.mentions):
            selector = _selector(name, record)
            matches = record.select(selector)
            stencil = _Stencil(selector, matches.index(name), len(matches), _inside(name), places)
            if self._apply(stencil, record, holders) == read.row:
                known.append(stencil)

    def read(self, record: Element) -> Row | None:
        """None if no record like it has been seen."""
        holders = self._prices.anchors.under(record)
        for stencil in self._by_shape.get(self._shape(record, holders), ()):
            if row := self._apply(stencil, record, holders):
                return row
        return None

    def _shape(self, record: Element, holders: list[Element]) -> Hashable:
        """All that bears on the choice of a price, but for the figures: each anchor's markup and words."""
        shape: list[str | None] = []
        for holder in holders:
            text = self._own_text(holder)
            parent = holder.parent
            if holder is not record and parent is not record and type(parent) is Element:
                around = (
                    "".join(parent.stripped_strings) if len(holders) > 1 or holder.tag not in BLOCKS else text
                )
                text = (
                    around if len(around) <= _LONGEST_CONTEXT and not parent.select_one("a") else text[-16:]
                )
                shape += (parent.tag, parent.attr("class"), holder.attr("style"))
            shape += (holder.tag, holder.attr("class") if holder is not record else "", text)
        return _FIGURES.sub("", "\n".join(filter(None, shape)))

    def _place(self, mention: Mention, holders: list[Element]) -> _Place | None:
        element = mention.run.element
        around = {element, *islice(element.ancestors, _HIGHEST_TAG)}
        for height in range(-1, _HIGHEST_TAG + 1):
            for at, holder in enumerate(holders):
                if _above(holder, height) in around:
                    found = self._amounts(holder, height)
                    numbers = [amount.number for amount in found]
                    # Of two equal amounts, there is no telling which was meant.
                    if numbers.count(mention.amount.number) == 1:
                        return _Place(
                            at, height, numbers.index(mention.amount.number), len(found), mention.amount
                        )
        return None

    def _amounts(self, holder: Element, height: int) -> list[Amount]:
        text = self._own_text(holder) if height < 0 else "\t".join(_above(holder, height).stripped_strings)
        return money.amounts(text, holder in self._prices.unsigned)

    def _own_text(self, holder: Element) -> str:
        return "\t".join(self._prices.texts.get(holder, ()))

    def _apply(self, stencil: _Stencil, record: Element, holders: list[Element]) -> Row | None:
        matches = record.select(stencil.name_selector)
        if len(matches) != stencil.name_matches:
            return None
        element = matches[stencil.name_index]
        name = naming.tidy(_text_of(element))
        if not name or _inside(element) != stencil.inside_name:
            return None
        if record.tag == "tr" and (spanning := element.closest("[rowspan]")) and spanning.parent is record:
            return None
        amounts = []
        for place in stencil.places:
            found = self._amounts(holders[place.anchor], place.height)
            if len(found) != place.spots:
                return None
            amount = found[place.spot]
            amount.kind, amount.tax, amount.qualified = (
                place.model.kind,
                place.model.tax,
                place.model.qualified,
            )
            amounts.append(amount)
        choice = money.choose(amounts)
        return choice and row_of(name, element, choice, Surroundings.within(record, self._prices.headings))


def _above(element: Element, height: int) -> Element:
    for _ in range(height):
        if type(parent := element.parent) is Element:
            element = parent
    return element


def _name_element(read: Read, record: Element) -> Element | None:
    """The element inside the record whose text is the name and no more, outside any type styles."""
    found = None
    for element in (read.name.phrase.run.element, *read.name.phrase.run.element.ancestors):
        if element is record:
            return found
        is_open = found is None or found.tag in STYLES
        if is_open and type(element) is Element and naming.tidy(_text_of(element)) == read.name.text:
            found = element
    return None


def _text_of(element: Element) -> str:
    return element.text if element.select_one("br") is None else element.to_text()


def _inside(element: Element) -> list[tuple[str, str | None]]:
    return [(inner.tag, inner.attr("class")) for inner in element.select(_NO_STYLE)]


def _selector(element: Element, record: Element) -> str:
    steps = []
    while element is not record:
        steady = steady_classes(element.attr("class") or "")
        step = element.tag if _PLAIN_TAG.fullmatch(element.tag) else "*"
        steps.append(f"{step}.{steady[0]}" if steady else step)
        element = _above(element, 1)
    return " > ".join([":scope", *reversed(steps)])
