"""Reading a shop's page with no format. The first of these that fits is the reading:

1. One product's own page, which gives that product and not what it recommends.
2. The listing that the page shows.
3. A product or a listing that the page carries only as JSON.
"""

from typing import NamedTuple

from sigcrawl.offers import mining
from sigcrawl.offers.embedded import embedded_products
from sigcrawl.offers.listing.emptiness import is_a_cart
from sigcrawl.offers.listing.templates import Templates
from sigcrawl.offers.normaliser import PRODUCT_PAGE
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.reading import own_link, read_product
from sigcrawl.offers.scripted import says_it_is_empty
from sigcrawl.page import Page
from sigcrawl.records import Fields


class _Result(NamedTuple):
    fields: Fields
    account: list[str]  # empty for the listing on show, which the miner explains when it is asked


def mine(page: Page, templates: Templates | None = None) -> Fields:
    """`templates` are the site's own. They speed up its later pages, and never change the fields."""
    return _read(page, templates).fields


def explain(page: Page) -> list[str]:
    return _read(page).account or mining.explain(page)


def _read(page: Page, templates: Templates | None = None) -> _Result:
    if is_a_cart(page):
        return _Result(Fields(), ["no offers: the page is the shop's cart"])
    claims = Claims(page)
    if templates and not claims.is_product and (known := templates.read(page)):
        return _Result(Fields(rows=known), [])
    search = mining.search_page(page)
    shown = Fields(rows=search.rows)
    if product := read_product(search, claims):
        return _one_product(page, product.row, "; ".join(product.reasons))
    if templates is not None:
        templates.learn(search)
    embedded = None if shown.rows else embedded_products(page)
    if not embedded or says_it_is_empty(page):
        return _Result(shown, [])
    rows = [product.row() for product in embedded.products]
    if len(rows) == 1:
        return _one_product(page, rows[0], f"the title names the product in its JSON at {embedded.place}")
    account = [f"embedded JSON: {len(rows)} offers, and the page shows none", f"  at {embedded.place}"]
    return _Result(Fields(rows=rows), account)


def _one_product(page: Page, row: dict[str, str], why: str) -> _Result:
    account = [f"one product's page: {why}", *(f"  {field}: {text}" for field, text in row.items())]
    return _Result(Fields({PRODUCT_PAGE: "yes"}, [row | own_link(page)]), account)
