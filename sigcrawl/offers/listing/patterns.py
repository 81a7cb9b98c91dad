"""Reading a record in the way in which one like it was read.

Scoring a record's every phrase is slow, and a listing repeats a few shapes. So the first record of each
shape is read in full, and the rest from the same places, which the parser finds without a walk.
"""

import re
from typing import NamedTuple

from sigcrawl.miner.phrases import Phrase
from sigcrawl.miner.records import children
from sigcrawl.miner.regions import Region
from sigcrawl.miner.styles import TYPE_TAGS, steady_classes
from sigcrawl.offers.listing.roles import Entry, Named
from sigcrawl.offers.listing.rows import NO_PRICE, Row, Surroundings, fields_of
from sigcrawl.offers.names import wording
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.mentions import Mention
from sigcrawl.page import Element

_FIGURES = re.compile(r"\d[\d,.]*")
_PLAIN_TAG = re.compile("[a-z][a-z0-9-]*")
_STRUCTURE = f":not({', '.join(sorted(TYPE_TAGS))}, br, img)"
_LONGEST_PRICE_BOX = 80
_MOST_NAME_PATTERNS = 12
_MOST_PRICE_SHAPES = 500


class _Place(NamedTuple):
    """Where a name, or a part of one, stands in a record."""

    selector: str
    at: int
    matches: int
    inside: list[tuple[str, str | None]]


class Patterns:
    def __init__(self) -> None:
        self._names: list[tuple[list[_Place], int]] = []  # the places of the parts, and which is the main one
        # By the shape of the price box and its count of numbers: which of those are which amounts.
        self._amounts: dict[tuple[str, int], list[tuple[int, Mention]]] = {}

    def learn(self, named: Named, prices: Prices) -> None:
        """Keeps only what gives this very record's reading again."""
        record, name = named.product.record.element, named.name
        if record is None:
            return
        found = self._name(record)
        if found is None and len(self._names) < _MOST_NAME_PATTERNS:
            places = [place for part in name.parts if (place := _place_of(part, record))]
            pattern = places, name.parts.index(name.phrase)
            found = _name_at(record, *pattern) if len(places) == len(name.parts) else None
            if found and found[0] == name.text:
                self._names.append(pattern)
        if found and found[0] == name.text and len(self._amounts) < _MOST_PRICE_SHAPES:
            shape, numbers = _price_box(record, found[1], prices)
            if amounts := _amounts_among(numbers, named.mentions):
                self._amounts.setdefault((shape, len(numbers)), amounts)

    def read(self, record: Element, prices: Prices) -> Entry | None:
        """None if no record like it has been seen."""
        found = self._name(record)
        if found is None:
            return None
        name, element = found
        shape, numbers = _price_box(record, element, prices)
        models = self._amounts.get((shape, len(numbers)))
        if not models:
            return None
        mentions = [model.with_number(numbers[at]) for at, model in models]
        return Entry(fields_of(name, element, Surroundings.within(record, prices.headings)), mentions)

    def unpriced_rows(self, region: Region, prices: Prices) -> list[Row]:
        """The linked products among the region's records that show no price. They are still listed."""
        rows = []
        for block, records in region.blocks.items():
            for record in children(block):
                is_alike = record not in prices.anchors.branches and record.tag == records[0].tag
                if is_alike and (found := self._name(record)):
                    rows.append(fields_of(*found, Surroundings.within(record, prices.headings)))
        return [row | {"availability": NO_PRICE} for row in rows if "url" in row]

    def _name(self, record: Element) -> tuple[str, Element] | None:
        for pattern in self._names:
            if found := _name_at(record, *pattern):
                return found
        return None


def _name_at(record: Element, places: list[_Place], main: int) -> tuple[str, Element] | None:
    elements = []
    for place in places:
        matches = record.select(place.selector)
        if len(matches) != place.matches or _inside(matches[place.at]) != place.inside:
            return None
        elements.append(matches[place.at])
    if record.tag == "tr" and (spanning := elements[main].closest("[rowspan]")) and spanning.parent is record:
        return None
    texts = list(map(_text_of, elements))
    return (" ".join(texts), elements[main]) if all(texts) else None


def _price_box(record: Element, name: Element, prices: Prices) -> tuple[str, list[str]]:
    """The markup and words around a record's amounts, less all figures; and the amounts' numbers."""
    branches, held = prices.anchors.branches, prices.anchors.held
    around_name = set()
    while name is not record and type(parent := name.parent) is Element:
        around_name.add(name)
        name = parent
    shape: list[str | None] = []
    numbers: list[str] = []
    waiting = [record]
    while waiting:
        element = waiting.pop()
        if element.tag == "td":  # its column is a part of its label
            shape.append("|" * sum(type(node) is Element for node in element.previous_siblings))
        if element is not record and element not in around_name:
            text = "\t".join(element.stripped_strings)
            if len(text) <= _LONGEST_PRICE_BOX and (element in held or not element.select_one("a, img")):
                inner = prices.anchors.branches_under(element)
                for each in inner:
                    shape += (each.tag, each.attr("class"), each.attr("style"))
                shape += (text, prices.heading_over(element))
                numbers += money.numbers(text, not prices.unsigned.isdisjoint(inner))
                continue
        if element in held:
            text = "\t".join(prices.texts.get(element, ()))
            shape += (element.tag, text)
            numbers += money.numbers(text, element in prices.unsigned)
        waiting += branches[element][::-1]
    return _FIGURES.sub("", "\n".join(filter(None, shape))), numbers


def _amounts_among(numbers: list[str], mentions: list[Mention]) -> list[tuple[int, Mention]]:
    """Each possible price with its place. Empty if equal numbers leave it open which is which."""
    written = [mention.amount.number for mention in mentions]
    found = []
    for nth, (mention, number) in enumerate(zip(mentions, written, strict=True)):
        places = [at for at, each in enumerate(numbers) if each == number]
        if mention.amount.kind:
            if len(places) != written.count(number):
                return []
            found.append((places[written[:nth].count(number)], mention.with_number(number)))
    return found


def _place_of(phrase: Phrase, record: Element) -> _Place | None:
    """The element inside the record whose text is the phrase and no more, outside any type styles."""
    found, text = None, wording.name_in(phrase)
    for element in (phrase.run.element, *phrase.run.element.ancestors):
        if element is record:
            break
        if (
            (found is None or found.tag in TYPE_TAGS)
            and type(element) is Element
            and _text_of(element) == text
        ):
            found = element
    else:
        return None
    if found is None:
        return None
    matches = record.select(selector := _selector(found, record))
    return _Place(selector, matches.index(found), len(matches), _inside(found))


def _text_of(element: Element) -> str:
    if element.tag == "img":
        return wording.tidy(element.attr("alt") or "")
    has_lines = len(element) > 1 and element.select_one("br")
    return wording.tidy(element.to_text() if has_lines else element.text)


def _inside(element: Element) -> list[tuple[str, str | None]]:
    return [(inner.tag, inner.attr("class")) for inner in element.select(_STRUCTURE)]


def _selector(element: Element, record: Element) -> str:
    steps = []
    for step in (element, *element.ancestors):
        if step is record or type(step) is not Element:
            break
        steady = steady_classes(step.attr("class") or "")
        tag = step.tag if _PLAIN_TAG.fullmatch(step.tag) else "*"
        steps.append(f"{tag}.{steady[0]}" if steady else tag)
    return " > ".join([":scope", *reversed(steps)])
