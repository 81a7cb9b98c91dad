"""A shop's page and its offers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Availability = Literal["in_stock", "out_of_stock", "preorder"]


@dataclass(slots=True, unsafe_hash=True)  # never changed; a frozen one takes five times as long to make
class Offer:
    name: str
    price: Decimal
    currency: str | None = None
    url: str | None = None
    image: str | None = None
    list_price: Decimal | None = None
    tax_included: bool | None = None
    availability: Availability | None = None
    gtin: str | None = None  # JAN, EAN, UPC or ISBN, with its check digit verified


@dataclass(frozen=True, slots=True)
class Unpriced:
    """A product that is still listed, with no price."""

    name: str
    url: str | None = None
    # None where neither a sold-out note nor a zero stands for the price, as with "Ask for a price".
    availability: Availability | None = "out_of_stock"


@dataclass(frozen=True, slots=True)
class Listing:
    offers: tuple[Offer, ...]
    next: str | None = None
    sold_out: tuple[Unpriced, ...] = ()
    is_product: bool = False  # one product's own page
