"""Products that a page carries only as JSON, for its scripts to draw."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.structured import StatedProduct, marked_up_products, stated_product
from sigcrawl.page import Page
from sigcrawl.page.structured import script_data

_PRICE = re.compile("[Pp]ric")
_BESIDE_THE_LISTING = re.compile(
    r"""recomm|related|similar|suggest|recent|viewed|popular|trending|ranking|up_?sell|cross_?sell
    | cart(?!ridge|o)|basket$|wish|menu|navi|shipping|delivery|payment|plans?$
    | variant|option|^offers$|facet|filter(?!ed)""",
    re.IGNORECASE | re.VERBOSE,
)
_WRAPPERS = ("item", "node", "product", "_source", "attributes")
_FEWEST = 2
_MUCH = 0.3  # of a title, which has the name of the shop too


class Embedded(NamedTuple):
    place: str
    products: list[StatedProduct]


def embedded_products(page: Page) -> Embedded | None:
    """The one product that the title names, or else the longest list that no key calls a side matter."""
    lists = [found for data in script_data(page, _PRICE) for found in _lists(data)]
    lists.append(Embedded("JSON-LD or microdata", [each for each in marked_up_products(page) if each.price]))
    claims = Claims(page)
    for found in lists:
        own = [each for each in found.products if not each.is_a_range and claims.names(each.name) > _MUCH]
        if len(own) == len(found.products) == 1:
            return found
    best = max(lists, key=lambda found: len(found.products))
    return best if len({product.name for product in best.products}) >= _FEWEST else None


def _lists(data: Any) -> Iterator[Embedded]:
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
            yield Embedded(place, products)


def _priced(member: Any) -> StatedProduct | None:
    if not isinstance(member, dict):
        return None
    nodes = [*(member[key] for key in _WRAPPERS if isinstance(member.get(key), dict)), member]
    return next((product for product in map(stated_product, nodes) if product and product.price), None)
