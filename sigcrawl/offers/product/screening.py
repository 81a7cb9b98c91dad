"""A quick test that spares most listings the reading of every line.

Beside a listing, only a price or a sold-out note close to the page's own name can make it a product's page.
"""

from collections.abc import Iterator
from itertools import compress, count

from sigcrawl.miner.regions import Anchors, upwards
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.offers.product.cards import FRAME
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.lines import DIGIT, NAME_LABEL, PRICE_WORD, UNKNOWN_SIGN
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element, Page

_BEFORE, _AFTER = 30, 60  # texts; a line has one to three
_LONGEST = 120
_HEADINGS = "h1, :is(h2, h3):not(a *, :has(a))"


def has_a_price_by_its_name(page: Page, claims: Claims, anchors: Anchors, cards: list[Element]) -> bool:
    """`cards` are the listing's records, whose prices are those of other products."""
    listed, texts = set(cards), page.texts.texts
    near: set[int] = set()
    for at, name in _names(page, claims):
        if listed.isdisjoint(upwards(name)):
            near.update(range(max(0, at - _BEFORE), min(at + _AFTER, len(texts))))
        elif name.closest("h1"):
            return True  # the product's own part was taken for a record
    return any(
        listed.isdisjoint(upwards(holder)) and not holder.closest(FRAME)
        for at, text, holder in page.texts.at(near)
        if len(text) <= _LONGEST and (holder in anchors.held or _may_be_a_price(text, texts[at - 1], holder))
    )


def _names(page: Page, claims: Claims) -> Iterator[tuple[int, Element]]:
    """The places of the texts that a heading, the title or a label may make the page's own name."""
    texts = page.texts.texts
    headings = (each for each in page.root.select(_HEADINGS) if each.tag == "h1" or claims.names(each.text))
    openings = {next(heading.stripped_strings, "") for heading in headings}
    said = " ".join([claims.title, page.title, *openings])
    for at, text, holder in page.texts.at([at for at, text in enumerate(texts) if text[:8] in said]):
        is_named = holder.closest("h1, h2, h3") if text in openings else claims.names(text) > 0.3
        if is_named and not holder.closest("nav, footer"):
            yield at, holder
    if page.root.select_one("td, dd"):
        labels = compress(count(), map(NAME_LABEL.fullmatch, texts))
        yield from ((at, holder) for at, _, holder in page.texts.at(labels))


def _may_be_a_price(text: str, before: str, holder: Element) -> bool:
    if UNKNOWN_SIGN.fullmatch(text):
        classes = (each.attr("class") for each in (holder, holder.parent) if isinstance(each, Element))
        if PRICE_WORD.search(" ".join([before, text, *filter(None, classes)])):
            return True
    spots = spots_in(text) if DIGIT.search(text) else ()
    return any(spot.kind for spot in spots) or availability_in(text) == "out_of_stock"
