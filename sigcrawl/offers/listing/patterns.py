"""Reading a record in the way in which one like it was read.

Scoring a record's every phrase is slow, and a listing repeats a few shapes. So the first record of each
shape is read in full, and the rest from the same places, which the parser finds without a walk.
"""

import re
from typing import NamedTuple

from sigcrawl.miner.phrases import Phrase
from sigcrawl.miner.records import children
from sigcrawl.miner.regions import Region, upwards
from sigcrawl.miner.styles import TYPE_TAGS, steady_classes
from sigcrawl.offers.listing.roles import NamedRecord, PageEvidence, RowDraft
from sigcrawl.offers.listing.rows import Row, element_contents, fields_of, without_price
from sigcrawl.offers.names import wording
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.prices.mentions import PriceMention, mentions_in
from sigcrawl.offers.prices.spots import words_and_numbers
from sigcrawl.page import Element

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
        self._amounts: dict[bytes, list[tuple[int, PriceMention]]] = {}  # by shape: which number is which

    def learn(self, named: NamedRecord, prices: Prices) -> None:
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
        if found and found[0] == name.text and found[1] not in prices.anchors.branches:
            self._learn_amounts(*_price_box(record, found[1], prices), named.mentions)

    def read(self, record: Element, evidence: PageEvidence) -> RowDraft | None:
        """None if no record with a name in that place has been seen, or if the name holds an amount."""
        found, prices = self._name(record), evidence.prices
        if found is None or found[1] in prices.anchors.branches:
            return None
        shape, numbers = _price_box(record, found[1], prices)
        if models := self._amounts.get(shape):
            mentions = [model.with_number(numbers[at]) for at, model in models]
        else:
            mentions = mentions_in(evidence.recogniser.record_of(record), prices, evidence.recogniser.styles)
            holders = {each.run.element for each in mentions}
            is_in_the_name = not holders.isdisjoint(found[1].iter_elements(include_self=True))
            if is_in_the_name or not any(each.amount.kind for each in mentions):
                return None
            self._learn_amounts(shape, numbers, mentions)
        return RowDraft(fields_of(*found, element_contents(record, prices.headings)), mentions)

    def unpriced_rows(self, region: Region, prices: Prices) -> list[Row]:
        """The linked products among the region's records that show no price. They are still listed."""
        rows = [
            without_price(fields_of(*found, element_contents(record, prices.headings)), record)
            for block, records in region.blocks.items()
            for record in children(block)
            if record not in prices.anchors.branches and record.tag == records[0].tag
            if (found := self._name(record))
        ]
        return [row for row in rows if "url" in row]

    def _name(self, record: Element) -> tuple[str, Element] | None:
        for places, main in self._names:
            if found := _name_at(record, places, main):
                return found
        return None

    def _learn_amounts(self, shape: bytes, numbers: list[str], mentions: list[PriceMention]) -> None:
        """Unless equal numbers leave it open which is which."""
        if shape in self._amounts or len(self._amounts) >= _MOST_PRICE_SHAPES:
            return
        written, models = [mention.amount.number for mention in mentions], []
        for nth, (mention, number) in enumerate(zip(mentions, written, strict=True)):
            places = [at for at, each in enumerate(numbers) if each == number]
            if mention.amount.kind:
                if len(places) != written.count(number):
                    return
                models.append((places[written[:nth].count(number)], mention.with_number(number)))
        self._amounts[shape] = models


def _name_at(record: Element, places: list[_Place], main: int) -> tuple[str, Element] | None:
    elements, texts = [], []
    for selector, at, count, inside in places:
        matches = record.select(selector)
        if len(matches) != count or _inside(matches[at]) != inside or not (text := _text_of(matches[at])):
            return None
        elements.append(matches[at])
        texts.append(text)
    if record.tag == "tr" and (spanning := elements[main].closest("[rowspan]")) and spanning.parent is record:
        return None
    return " ".join(texts), elements[main]


def _price_box(record: Element, name: Element, prices: Prices) -> tuple[bytes, list[str]]:
    """The markup and words around a record's amounts, less all figures; and the amounts' numbers."""
    branches, held, unsigned = prices.anchors.branches, prices.anchors.held, prices.unsigned
    around_name = [record]
    while (parent := name.parent) is not record and type(parent) is Element:
        around_name.append(name := parent)
    shape: list[str] = []
    numbers: list[str] = []
    waiting = [record]
    while waiting:
        element = waiting.pop()
        if element.tag == "td":  # its column is a part of its label
            shape.append("|" * len(list(element.previous_siblings)))
        is_a_box = element not in around_name and (element in held or not element.select_one("a, img"))
        inner = [element]
        if is_a_box and len(text := "\t".join(element.stripped_strings)) <= _LONGEST_PRICE_BOX:
            for each in inner:
                inner += branches[each]
                shape.append(f"{each.tag} {each.attr('class')} {each.attr('style')}")
            if prices.headings:
                shape.append(prices.heading_over(element) or "")
        else:
            waiting += reversed(branches[element])
            if element not in held:
                continue
            text = "\t".join([element.tag, *prices.texts.get(element, ())])
        words, found = words_and_numbers(text, not unsigned.isdisjoint(inner))
        shape.append(words)
        numbers += found
    return "\n".join(shape).encode("utf-8", "replace").translate(None, b"0123456789"), numbers


def _place_of(phrase: Phrase, record: Element) -> _Place | None:
    """The element inside the record whose text is the phrase and no more, outside any type styles."""
    found, text = None, wording.name_in(phrase)
    for element in _inside_out(phrase.run.element, record):
        if (not found or found.tag in TYPE_TAGS) and _text_of(element) == text:
            found = element
    if found is None:
        return None
    matches = record.select(selector := _selector(found, record))
    return _Place(selector, matches.index(found), len(matches), _inside(found))


def _inside_out(element: Element, record: Element) -> list[Element]:
    """The element and those around it within the record. A cell from a row above has none."""
    around = upwards(element)
    return around[: around.index(record)] if record in around else []


def _text_of(element: Element) -> str:
    if element.tag == "img":
        return wording.tidy(element.attr("alt") or "")
    return wording.tidy(element.to_text() if element.select_one("br") else element.text)


def _inside(element: Element) -> list[tuple[str, str | None]]:
    inner = element.select(_STRUCTURE)
    return [(each.tag, each.attr("class")) for each in inner] if inner else []


def _selector(element: Element, record: Element) -> str:
    steps = []
    for step in _inside_out(element, record):
        steady = steady_classes(step.attr("class") or "")
        tag = step.tag if _PLAIN_TAG.fullmatch(step.tag) else "*"
        steps.append(f"{tag}.{steady[0]}" if steady else tag)
    return " > ".join([":scope", *reversed(steps)])
