"""The products that a page states as data. It may be stale, so what the page shows comes first."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from weakref import WeakKeyDictionary

from sigcrawl.offers.gtin import gtin_of
from sigcrawl.offers.prices import money
from sigcrawl.offers.prices.currency import has_three_decimals
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Page
from sigcrawl.page.structured import marked_up
from sigcrawl.records import Availability
from sigcrawl.text import clean, fold

Node = dict[str, Any]

# Keys are compared in lower case with no underscores, and the first that has a value is taken.
_NAME = "productname itemname goodsname name title producttitle displayname".split()
_PRICE = (
    "saleprice specialprice finalprice currentprice sellingprice discountedprice taxincludedprice "
    "priceincltax price lowprice minprice priceincents pricecents unitprice"
).split()
_HOLDS_PRICE = "offers offer prices pricing priceinfo pricerange pricespecification variants".split()
_AMOUNT = "sale current final minvariantprice min formatted formattedvalue amount value centamount".split()
_CURRENCY = "pricecurrency currency currencycode currencyiso".split()
_URL = "url producturl itemurl href link permalink path".split()
_IMAGE = "image imageurl thumbnail thumbnailurl thumbnailimageurl images img".split()
_GTIN = "gtin gtin13 gtin12 gtin14 gtin8 isbn jan jancode ean upc barcode".split()
_STOCK = "availability stockstatus instock isinstock available isavailable availableforsale stock".split()
_SOLD_OUT = "soldout issoldout outofstock isoutofstock".split()
_PLAIN_NUMBER = re.compile(r"\d{1,12}(?:\.\d+)?")
_DEEPEST_PRICE = 4
_MARKED_UP: WeakKeyDictionary[Page, list["StatedProduct"]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class StatedProduct:
    name: str
    price: str | None = None  # as `money` reads it
    currency: str | None = None
    url: str | None = None
    image: str | None = None
    availability: Availability | None = None
    gtin: str | None = None
    is_a_range: bool = False  # the price is the lowest of several

    @property
    def amount(self) -> Decimal | None:
        choice = money.read_price(self.price or "")
        return choice.price.value() if choice else None

    def row(self) -> dict[str, str]:
        return {
            field: text for field in self.__slots__ if isinstance(text := getattr(self, field), str) and text
        }


def marked_up_products(page: Page) -> list[StatedProduct]:
    """The products in the page's JSON-LD and microdata, less those that another one only refers to."""
    if page not in _MARKED_UP:
        _MARKED_UP[page] = list(filter(None, map(stated_product, _product_nodes(marked_up(page)))))
    return _MARKED_UP[page]


def marked_up_names(page: Page) -> frozenset[str]:
    """Folded."""
    return frozenset(fold(product.name) for product in marked_up_products(page))


def marked_up_gtins(page: Page) -> dict[str, str | None]:
    """By folded name. Sizes that share a name have no code, as it could be another's."""
    codes: dict[str, str | None] = {}
    for product in marked_up_products(page):
        if product.gtin and codes.setdefault(name := fold(product.name), product.gtin) != product.gtin:
            codes[name] = None
    return codes


def _product_nodes(items: list[Any]) -> Iterator[Node]:
    waiting = items[::-1]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            kind = str(value.get("@type"))
            if (
                "name" in value
                and ("Product" in kind or "ListItem" in kind or "offers" in value)
                and ("item" not in value and "Event" not in kind)
            ):
                yield value
            elif "Breadcrumb" not in kind:
                waiting += reversed(value.values())


def stated_product(node: Node) -> StatedProduct | None:
    """What an object says of a product, in schema.org's words or in those that shops' own JSON uses."""
    fields = _fields(node)
    name = _text(fields, _NAME)
    if not name:
        return None
    price, holders = _price(fields) or (None, [fields, *map(_fields, _objects(fields.get("offers")))])
    return StatedProduct(
        clean(html.unescape(name)),
        price,
        next(filter(None, (_text(each, _CURRENCY) for each in holders)), None),
        next(filter(None, (_text(each, _URL) for each in holders)), None),
        _text(fields, _IMAGE),
        next(filter(None, map(_availability, holders)), None),
        next(
            filter(None, (gtin_of(str(each[key])) for each in holders for key in _GTIN if key in each)), None
        ),
        any("lowprice" in each for each in holders),
    )


def plain_price(value: object, currency: str | None = None) -> str | None:
    """A number from data, written so that its point cannot be taken for a mark of thousands."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    written = str(value).strip()
    if not _PLAIN_NUMBER.fullmatch(written):
        return written if isinstance(value, str) and money.read_price(written) else None
    number = Decimal(written)
    decimals = 3 if has_three_decimals(currency) else 2 if "." in written else 0
    return f"{number:.{decimals}f}"


def _price(fields: Node, depth: int = 0) -> tuple[str, list[Node]] | None:
    """The price, and the objects on the way down to it. Of several offers, the cheapest that is in stock."""
    for key in (*_PRICE, *(_AMOUNT if depth else ()), *_HOLDS_PRICE):
        if (value := fields.get(key)) is None:
            continue
        price = None if key in _HOLDS_PRICE else plain_price(value, _text(fields, _CURRENCY))
        if price and (_value(price) or key == "price"):
            # Shopify counts in cents. Its variants have `public_title`, and its products `price_varies`.
            in_cents = "cent" in key or not {"publictitle", "pricevaries"}.isdisjoint(fields)
            if in_cents and isinstance(value, int) and fields.get("fractiondigits") != 0:
                price = f"{Decimal(value) / 100:.2f}"
            return price, [fields]
        inner = [_price(_fields(each), depth + 1) for each in _objects(value) if depth < _DEEPEST_PRICE]
        if found := list(filter(None, inner)):
            price, holders = min(
                found, key=lambda each: (_availability(each[1][0]) == "out_of_stock", _value(each[0]))
            )
            return price, [fields, *holders]
    return None


def _value(price: str) -> Decimal:
    return StatedProduct("", price).amount or Decimal(0)


def _availability(fields: Node) -> Availability | None:
    for key in (*_STOCK, *_SOLD_OUT):
        value = fields.get(key)
        if isinstance(value, int):
            return "in_stock" if bool(value) == (key in _STOCK) else "out_of_stock"
        if isinstance(value, str) and (state := availability_in(value)):
            return state
    return None


def _fields(node: Node) -> Node:
    return {key.lower().replace("_", ""): value for key, value in node.items()}


def _objects(value: Any) -> list[Node]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _text(fields: Node, keys: Iterable[str]) -> str | None:
    for key in keys:
        value = fields.get(key)
        value = value[0] if isinstance(value, list) and value else value
        value = value.get("url") or value.get("src") if isinstance(value, dict) else value
        if isinstance(value, str) and value.strip():
            return value.strip()
    return None
