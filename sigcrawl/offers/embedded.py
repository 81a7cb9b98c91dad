"""A listing that a page carries only as JSON, for its scripts to draw."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sigcrawl.offers.structured import Product, marked_up_products, product_of
from sigcrawl.page import Page
from sigcrawl.page.structured import script_data

_PRICE = re.compile("[Pp]ric")
_BESIDE_THE_LISTING = re.compile(
    r"""recomm|related|similar|suggest|recent|viewed|popular|trending|ranking|[uU]p_?sell|cross_?sell|cart(?!ridge|o)|basket$
    | wish|menu|navi|shipping|delivery|payment|variant|option|offers$|facet|filter|plans?$""",
    re.IGNORECASE | re.VERBOSE,
)
_WRAPPERS = ("item", "node", "product", "_source", "attributes")
_FEWEST = 2


class EmbeddedListing(NamedTuple):
    place: str
    products: list[Product]


def embedded_listing(page: Page) -> EmbeddedListing | None:
    """The longest list of things with a name and a price, unless its key says that it is something else."""
    lists = [found for data in script_data(page, _PRICE) for found in _lists(data)]
    lists.append(
        EmbeddedListing("JSON-LD or microdata", [each for each in marked_up_products(page) if each.price])
    )
    best = max(lists, key=lambda found: len(found.products))
    return best if len({product.name for product in best.products}) >= _FEWEST else None


def _lists(data: Any) -> Iterator[EmbeddedListing]:
    """A list may be an array, or an object that holds each product under its id."""
    waiting = [("$", data)]
    while waiting:
        place, value = waiting.pop()
        members = (
            enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ()
        )
        products = []
        for key, member in members:
            if not isinstance(member, list | dict) or _BESIDE_THE_LISTING.search(str(key)):
                continue
            if product := _priced(member):
                products.append(product)
            else:
                waiting.append((f"{place}.{key}", member))
        if products:
            yield EmbeddedListing(place, products)


def _priced(member: Any) -> Product | None:
    if not isinstance(member, dict):
        return None
    nodes = [*(member[key] for key in _WRAPPERS if isinstance(member.get(key), dict)), member]
    return next((product for product in map(product_of, nodes) if product and product.price), None)
