"""Reading a shop's page with no format. The first of these that fits is the reading:

1. One product's own page, which gives that product and not what it recommends.
2. The listing that the page shows.
3. A listing that the page carries only as JSON.
"""

from sigcrawl.offers import mining
from sigcrawl.offers.embedded import EmbeddedListing, embedded_listing
from sigcrawl.offers.normaliser import PRODUCT_PAGE
from sigcrawl.offers.product.reading import read_product
from sigcrawl.offers.scripted import says_it_is_empty
from sigcrawl.page import Page
from sigcrawl.records import Fields


def mine(page: Page) -> Fields:
    shown = mining.mine(page)
    if product := read_product(page, shown.rows):
        return Fields({PRODUCT_PAGE: "yes"}, [product.row])
    if embedded := _only_embedded(page, shown):
        return Fields(rows=[product.row() for product in embedded.products])
    return shown


def explain(page: Page) -> list[str]:
    shown = mining.mine(page)
    if product := read_product(page, shown.rows):
        return [
            f"one product's page: {'; '.join(product.reasons)}",
            *(f"  {field}: {text}" for field, text in product.row.items()),
            *([f"passed over: {len(shown.rows)} rows that read as a listing"] if shown.rows else []),
        ]
    if embedded := _only_embedded(page, shown):
        return [
            f"embedded JSON: {len(embedded.products)} offers, and the page shows none",
            f"  at {embedded.place}",
        ]
    return mining.explain(page)


def _only_embedded(page: Page, shown: Fields) -> EmbeddedListing | None:
    embedded = None if shown.rows else embedded_listing(page)
    return embedded if embedded and not says_it_is_empty(page) else None
