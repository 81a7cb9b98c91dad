"""An offer's price and state in words, for the terminal and the news."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from sigcrawl.store.money import written_amount

_LATELY = timedelta(days=3)


def is_stale(offer: Mapping[str, Any], now: datetime) -> bool:
    """Whether it counts as listed only because no crawl has been able to say otherwise."""
    return offer["status"] == "listed" and now - datetime.fromisoformat(offer["last_seen"]) > _LATELY


def price_words(offer: Mapping[str, Any]) -> str:
    return with_terms(written_amount(offer["price"]), offer)


def with_terms(amount: str, terms: Mapping[str, Any]) -> str:
    tax = "before tax" if terms["tax_included"] == 0 else None
    return " ".join(filter(None, (amount, terms["currency"], tax)))


def state_words(offer: Mapping[str, Any], now: datetime) -> str:
    if is_stale(offer, now):
        return f"not seen since {datetime.fromisoformat(offer['last_seen']).astimezone():%Y-%m-%d}"
    return "gone" if offer["status"] == "gone" else (offer["availability"] or "").replace("_", " ")
