"""Telling a product's heading and price from a category's heading and its first price."""

from decimal import Decimal

from sigcrawl.offers.listing.rows import Row, href_around, kind_of_address
from sigcrawl.offers.listing.vetoes import FEWEST_IN_A_CATEGORY
from sigcrawl.offers.names.wording import may_be_a_name
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.cues import AmountKind
from sigcrawl.offers.product.lines import PRICE_WORD, ShownLine
from sigcrawl.offers.product.subject import PageParts, Subject
from sigcrawl.text import fold

_EMPHASIS = "h2, h3, h4, h5, b, strong, font, a"
_HEADING = "h1, h2, h3, h4"
_FEWEST_IN_A_PRICE_LIST = 3
_SHORTEST_NAME = 5
_TO_THE_LISTING = 8  # lines


def listing_explains(subject: Subject, parts: PageParts, listed: list[Row]) -> bool:
    """Whether the subject's price is better explained as a part of a listing, or as its lowest price."""
    name, line = subject.name, subject.price_line or (subject.note and subject.note.line)
    # A table of one product's prices, with and without tax, reads as a listing too.
    own = fold(name.text)
    others = [row for row in listed if not PRICE_WORD.search(row["name"]) and fold(row["name"]) != own]
    if not line or _is_the_lowest_price(subject, others):
        return True
    if subject.has_stated_price(line) or (subject.buttons and not listed):
        return False
    is_listed = any(fold(row["name"]) == own and "url" in row for row in listed)
    if is_listed and others and not (parts.claims.is_product or own in fold(parts.claims.title)):
        return True
    # One product may have a list price, a price and a members' price, but not three under one label.
    alike = [
        other
        for other in subject.priced
        if other.look == line.look and _kind_and_tax(other) == _kind_and_tax(line)
    ]
    like_labelled = {other.text for other in alike if other.label == line.label}
    if len(like_labelled if PRICE_WORD.search(line.label) else alike) >= _FEWEST_IN_A_PRICE_LIST:
        return True
    if len(line.amounts) > _FEWEST_IN_A_PRICE_LIST and not subject.buttons:
        return True  # the steps of a price filter
    names = _names_at_these_prices(subject, others)
    first, last = sorted((name.at, line.at))
    between = [each for each in parts.lines[first : last + 1] if each is not name]
    named = [each for each in between if any(folded in fold(each.text) for folded in names)]
    if len(listed) < 2 or not others:  # it may be a category with one product
        is_backed = parts.claims.is_product or subject.buttons
        is_named = any(each.at == name.at + 1 or each.is_called_a_name or _is_a_name(each) for each in named)
        return is_named and not is_backed
    return bool(named) or not (subject.is_near(line) or parts.claims.is_product)


def heads_the_listing(subject: Subject, parts: PageParts, listed: list[Row]) -> bool:
    """Whether the name is a category's, and the price that of a banner, a filter or a featured product."""
    name, line = subject.name, subject.price_line
    links = {row.get("url") for row in listed}
    if not line or subject.has_stated_price(line) or len(links) < FEWEST_IN_A_CATEGORY:
        return False
    between = parts.lines[name.at + 1 : line.at]
    if parts.claims.is_long_and_titled(name.text):
        # So long a name is usually a product's, unless the price has another name just above it.
        names = [each for each in between[-2:] if _is_a_name(each)] if not parts.claims.is_product else []
        kinds = {kind_of_address(link) for link in links if link}
        hrefs = [href_around(each.element) for each in names]
        if any(href and kind_of_address(href) in kinds for href in hrefs):
            return True
        return None in hrefs and _listing_follows(line, name, parts, listed)
    if any(_is_another_heading(each, name) for each in between):
        return True
    is_backed = subject.buttons or subject.codes or parts.claims.is_product
    if is_backed or (subject.note and line.has_a_bare_price):
        return False
    return _listing_follows(line, name, parts, listed)


def _kind_and_tax(line: ShownLine) -> tuple[AmountKind, bool | None]:
    return line.amounts[0].kind, line.amounts[0].tax


def _listing_follows(price: ShownLine, name: ShownLine, parts: PageParts, listed: list[Row]) -> bool:
    """What a product's page recommends comes after its description, or has a heading of its own."""
    first = fold(listed[0]["name"])
    for each in parts.lines[price.at + 1 : price.at + _TO_THE_LISTING]:
        if first in fold(each.text):
            return True
        if _is_another_heading(each, name):
            break
    return False


def _is_a_name(line: ShownLine) -> bool:
    is_set_apart = all(run.element.closest(_EMPHASIS) for run in line.runs)
    return is_set_apart and len(line.text) > _SHORTEST_NAME and may_be_a_name(line.text) and not line.amounts


def _is_another_heading(line: ShownLine, name: ShownLine) -> bool:
    is_of_the_product = line.amounts or line.is_called_a_price or fold(name.text) in fold(line.text)
    return bool(line.element.closest(_HEADING)) and not is_of_the_product


def _is_the_lowest_price(subject: Subject, rows: list[Row]) -> bool:
    """As in "From $5" under a category's name."""
    lowest = min(filter(None, (_price_of(row) for row in rows if "url" in row)), default=None)
    is_backed = subject.buttons or subject.codes or subject.note
    return bool(subject.price and subject.price.price.value() == lowest and not is_backed)


def _names_at_these_prices(subject: Subject, rows: list[Row]) -> list[str]:
    prices = {None, *(amount.value() for line in subject.priced for amount in line.amounts)}
    return [folded for row in rows if _price_of(row) in prices and len(folded := fold(row["name"])) > 1]


def _price_of(row: Row) -> Decimal | None:
    choice = money.read_price(row.get("price", ""))
    return choice.price.value() if choice else None
