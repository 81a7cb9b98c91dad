"""A shop's page as JSON."""

from dataclasses import asdict
from typing import Any

from sigcrawl.records import Listing, Offer


def listing_json(listing: Listing) -> dict[str, Any]:
    return {
        "offers": list(map(_offer, listing.offers)),
        "sold_out": list(map(asdict, listing.sold_out)),
        "is_product": listing.is_product,
        "next": listing.next,
    }


def _offer(offer: Offer) -> dict[str, Any]:
    return {
        "name": offer.name,
        "price": f"{offer.price:f}",
        "currency": offer.currency,
        "url": offer.url,
        "image": offer.image,
        "list_price": None if offer.list_price is None else f"{offer.list_price:f}",
        "tax_included": offer.tax_included,
        "availability": offer.availability,
        "gtin": offer.gtin,
    }
