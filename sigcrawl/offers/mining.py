"""Reading a shop's page with no format. The first of these that fits is the reading:

1. One product's own page, which gives that product and not what it recommends.
2. The listing that the page shows.
3. A product or a listing that the page carries only as JSON.
"""

from dataclasses import replace
from typing import NamedTuple

from sigcrawl.offers.embedded import embedded_products
from sigcrawl.offers.explaining import explain_search
from sigcrawl.offers.listing.emptiness import empty_notices, is_a_cart
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, are_stock_lines, unread_notes
from sigcrawl.offers.listing.templates import Templates
from sigcrawl.offers.normaliser import PRODUCT_PAGE
from sigcrawl.offers.prices.anchors import find_prices, with_notes
from sigcrawl.offers.prices.unknown_signs import FEWEST, signed_copies, with_price_fields
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.reading import own_link, read_product
from sigcrawl.page import Page
from sigcrawl.records import Fields


class _Result(NamedTuple):
    fields: Fields
    explanation: list[str]  # empty for the listing on show, which the miner explains when it is asked


def mine(page: Page, templates: Templates | None = None) -> Fields:
    """`templates` are the site's own. They speed up its later pages, and never change the fields."""
    return _read(page, templates).fields


def explain(page: Page) -> list[str]:
    return _read(page).explanation or explain_search(search_page(page))


def _read(page: Page, templates: Templates | None = None) -> _Result:
    if is_a_cart(page):
        return _Result(Fields(), ["no offers: the page is the shop's cart"])
    page = with_price_fields(page)
    claims = Claims(page)
    if templates and not claims.is_product and (known := templates.read(page)):
        return _Result(Fields(rows=known), [])
    search = search_page(page)
    shown = Fields(rows=search.rows)
    if product := read_product(search, claims):
        return _one_product(page, product.row, "; ".join(product.reasons))
    if templates is not None:
        templates.learn(search)
    embedded = None if shown.rows else embedded_products(page)
    if not embedded or empty_notices(page.texts):
        return _Result(shown, [])
    rows = [product.row() for product in embedded.products]
    if len(rows) == 1:
        return _one_product(page, rows[0], f"the title names the product in its JSON at {embedded.place}")
    explanation = [f"embedded JSON: {len(rows)} offers, and the page shows none", f"  at {embedded.place}"]
    return _Result(Fields(rows=rows), explanation)


def search_page(page: Page) -> Search:
    """Sold-out notes become anchors only where the prices alone leave some unread, and must lose no price."""
    priced = _search_prices(page)
    page = priced.page
    notes = unread_notes(page, priced.prices, priced.best.reading if priced.best else None)
    if not notes:
        return priced
    noted = Search(page, with_notes(page, priced.prices, notes)).run()
    if not noted.best or are_stock_lines(noted.rows):
        return priced
    if not priced.best:
        return noted
    before, after = (sum("price" in row for row in each.rows) for each in (priced, noted))
    may_be_a_strip = not after or priced.best.features["apart from the controls"]
    is_another_listing = may_be_a_strip and noted.best.score > priced.best.score
    return noted if before <= after or is_another_listing else priced


def _search_prices(page: Page) -> Search:
    """Signs such as ¥ come first, then those such as kr, then unknown ones, and last plain numbers."""
    search = Search(page, find_prices(page, lettered=False)).run()
    best = search.best
    # Those with no sign may be only the list prices, found by their caption.
    is_signed = best and best.reading.sample[0].price.run.element not in search.prices.unsigned
    if best and is_signed and search.count >= FEW and best.placement <= Placement.SHOWCASE:
        return search
    lettered = find_prices(page, lettered=True)
    if lettered.anchors.held != search.prices.anchors.held:
        search = Search(page, lettered).run()
    search.prices = replace(search.prices, lettered=True)
    for signed in signed_copies(page) if search.count < FEW else ():
        guess = Search(signed, replace(find_prices(signed, lettered=False), lettered=None)).run()
        search = guess if guess.count >= FEW * search.count + FEWEST else search
        if search.count >= FEW:
            break
    return search


def _one_product(page: Page, row: dict[str, str], why: str) -> _Result:
    explanation = [f"one product's page: {why}", *(f"  {field}: {text}" for field, text in row.items())]
    return _Result(Fields({PRODUCT_PAGE: "yes"}, [row | own_link(page)]), explanation)
