"""Products that show a sold-out note in place of their price."""

import re
from itertools import chain

from sigcrawl.miner.records import Layout, children
from sigcrawl.offers.listing.reading import Reading
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element
from sigcrawl.page.search import TextNodes

FEW = 6  # fewer records than this may be a side bar, or the last that still have a price
_LONGEST_NOTE = 60  # it may share a line with the name
_SHORT_LINE = re.compile(rf"^.{{2,{_LONGEST_NOTE}}}$", re.MULTILINE)


def unread_notes(texts: TextNodes, prices: Prices, reading: Reading | None) -> list[tuple[str, Element]]:
    """The sold-out notes that lie in none of the reading's records, each with the element that holds it."""
    rows = reading.region.rows if reading and reading.layout is Layout.ELEMENTS else []
    if reading and len(rows) >= FEW and not has_sold_out_neighbours(reading.region.blocks, prices):
        return []
    return notes_outside(texts, rows if len(rows) > 1 else [])  # a lone record may be the whole list


def notes_outside(texts: TextNodes, rows: list[Element]) -> list[tuple[str, Element]]:
    records = set(rows)
    return [
        (line.strip(), holder)
        for text, holder in texts.find(_SHORT_LINE)
        for line in text.splitlines()
        if _is_a_note(line) and holder not in records and records.isdisjoint(holder.ancestors)
    ]


def has_sold_out_neighbours(blocks: dict[Element, list[Element]], prices: Prices) -> bool:
    """Whether a note stands in an unpriced element beside the records, or beside their rows of a grid."""
    outer = {parent for block in blocks if isinstance(parent := block.parent, Element)}
    tags = {element.tag for block, rows in blocks.items() for element in (block, rows[0])}
    return any(
        any(map(_is_a_note, neighbour.stripped_strings))
        for parent in chain(blocks, outer)
        for neighbour in children(parent)
        if neighbour not in prices.anchors.branches and neighbour.tag in tags
    )


def _is_a_note(text: str) -> bool:
    is_a_sentence = text.endswith((".", "。")) and len(text.split()) > 3
    return len(text) <= _LONGEST_NOTE and availability_in(text) == "out_of_stock" and not is_a_sentence
