"""Products that show a sold-out note in place of their price."""

import re
from itertools import chain

from sigcrawl.miner.records import Layout, children
from sigcrawl.miner.regions import upwards
from sigcrawl.offers.listing.reading import RegionReading
from sigcrawl.offers.listing.rows import Row
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.stock import ABOUT_STOCK, LONGEST_NOTE, availability_in
from sigcrawl.page import Element, Page

FEW = 6  # fewer records than this may be a side bar, or the last that still have a price

_NO_NAME = re.compile(f"^(?:{ABOUT_STOCK.pattern})|。$", re.IGNORECASE)


def unread_notes(page: Page, prices: Prices, reading: RegionReading | None) -> list[tuple[str, Element]]:
    """The sold-out notes that lie in none of the reading's records, each with the element that holds it."""
    rows = reading.region.rows if reading and reading.layout is Layout.ELEMENTS else []
    if reading and len(rows) >= FEW and not has_sold_out_neighbours(reading.region.blocks, prices):
        return []
    records = set(rows if len(rows) > 1 else ())  # a lone record may be the whole list
    return [
        (line.strip(), holder)
        for text, holder in page.texts.where(_has_a_note)
        if records.isdisjoint(upwards(holder))
        for line in filter(_is_a_note, text.splitlines())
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


def are_stock_lines(rows: list[Row]) -> bool:
    """Whether the rows with no price are only one product's notes, such as "Availability: sold out"."""
    unpriced = [row for row in rows if "price" not in row]
    return bool(unpriced) and all("url" not in row and _NO_NAME.search(row["name"]) for row in unpriced)


def _has_a_note(text: str) -> bool:
    return any(map(_is_a_note, text.splitlines())) if "\n" in text else _is_a_note(text)


def _is_a_note(text: str) -> bool:
    if len(text) > LONGEST_NOTE or availability_in(text) != "out_of_stock":
        return False
    return not (text.endswith((".", "。")) and len(text.split()) > 3)  # which is a sentence
