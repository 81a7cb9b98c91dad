"""A quick test that spares most listings the reading of every line.

Beside a listing, only a price or a sold-out note close to the page's own name can make it a product's page.
"""

from collections.abc import Iterator
from itertools import compress, count

from sigcrawl.miner.regions import Anchors
from sigcrawl.offers.prices import money
from sigcrawl.offers.product.cards import FRAME
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.lines import NAME_LABEL, PRICE_WORD, UNKNOWN_SIGN
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element, Page

_BEFORE, _AFTER = 30, 60  # texts; a line has one to three
_LONGEST = 120
_LABEL_ENDS = ("名", "ame")


def has_a_price_by_its_name(page: Page, claims: Claims, anchors: Anchors, cards: list[Element]) -> bool:
    """`cards` are the listing's records, whose prices are those of other products."""
    listed = set(cards)
    near: set[int] = set()
    for at, name in _names(page, claims):
        if name not in listed and listed.isdisjoint(name.ancestors):
            near.update(range(max(0, at - _BEFORE), min(at + _AFTER, len(page.texts.texts))))
        elif name.closest("h1"):
            return True  # the product's own part was taken for a record
    return any(
        (holder in anchors.held or _may_be_a_price(text, page.texts.texts[at - 1], holder))
        for at, text, holder in page.texts.at(near)
        if len(text) <= _LONGEST
        and holder not in listed
        and listed.isdisjoint(holder.ancestors)
        and not holder.closest(FRAME)
    )


def _names(page: Page, claims: Claims) -> Iterator[tuple[int, Element]]:
    """The places of the texts that a heading, the title or a label may make the page's own name."""
    texts, titles = page.texts.texts, f"{claims.title} {page.title}".lower()
    headings = (
        each for each in page.root.select("h1, h2, h3") if each.tag == "h1" or not each.select_one("a")
    )
    openings = {
        next(each.stripped_strings, "") for each in headings if each.tag == "h1" or claims.names(each.text)
    }
    hinted = [text in openings or text[:8].lower() in titles or text.endswith(_LABEL_ENDS) for text in texts]
    for at, text, holder in page.texts.at(compress(count(), hinted)):
        is_named = holder.closest("h1, h2, h3") if text in openings else claims.names(text) > 0.3
        if (is_named or NAME_LABEL.fullmatch(text)) and not holder.closest("nav, footer"):
            yield at, holder


def _may_be_a_price(text: str, before: str, holder: Element) -> bool:
    if UNKNOWN_SIGN.fullmatch(text):
        classes = (each.attr("class") for each in (holder, holder.parent) if isinstance(each, Element))
        if PRICE_WORD.search(" ".join([before, text, *filter(None, classes)])):
            return True
    return availability_in(text) == "out_of_stock" or any(spot.kind for spot in money.spots(text))
