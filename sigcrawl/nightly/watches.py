"""Saved searches, and which of a night's changes are new matches for one."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from math import log10
from statistics import median
from typing import Any

from sqlalchemy import Connection

from sigcrawl.errors import ConfigError
from sigcrawl.store.news import News, OfferNews
from sigcrawl.store.search.filters import Filter, OfferFilter, parse_filter
from sigcrawl.store.search.offers import likely_currencies, rival_currencies
from sigcrawl.store.search.records import find_records, view_rows
from sigcrawl.store.watches import Watch

_PRICES_SAMPLED = 200
# In powers of ten. Dollars, euros and pounds lie well within it of each other, and yen far outside.
_SAME_SCALE = 1


def watch_for(name: str, query: Filter) -> Watch:
    return Watch(name, query.kind, json.dumps(query.as_texts(), ensure_ascii=False))


def query_of(watch: Watch) -> Filter:
    return parse_filter(watch.kind, json.loads(watch.query))


def default_name(connection: Connection, query: Filter) -> str:
    """The search itself, after the name of the one offer that it follows."""
    if not isinstance(query, OfferFilter) or query.offer is None:
        return query.describe()
    return f"{_offer(connection, query.offer)['name']} ({query.describe()})"


def _offer(connection: Connection, offer_id: int) -> dict[str, Any]:
    if rows := view_rows(connection, "offers", [offer_id]):
        return rows[0]
    raise ConfigError(f"there is no offer {offer_id}: `sigcrawl search offers WORD` shows the ids")


def settled(connection: Connection, query: Filter) -> Filter:
    """A search fit to be saved: its offer exists, and its prices keep the currency that they have today."""
    if not isinstance(query, OfferFilter):
        return query
    if query.offer is not None:
        _offer(connection, query.offer)
    if query.limits_price and not query.currency:
        return replace(query, currency=next(iter(likely_currencies(connection, query)), None) or "")
    return query


def new_matches(connection: Connection, watch: Watch, news: News) -> Iterator[dict[str, Any]]:
    query = replace(query_of(watch), status="listed")
    if not isinstance(query, OfferFilter):
        yield from find_records(connection, query, news.talk_ids)
        return
    for offer in _matching_offers(connection, query, news):
        told = news.offers[offer["offer_id"]]
        if told.is_new or has_returned(offer, told) or _has_better_price(query, offer, told):
            yield offer


def _matching_offers(connection: Connection, query: OfferFilter, news: News) -> Iterator[dict[str, Any]]:
    """A search would apply a price with no currency to the commonest one, and nobody would see its note."""
    if not (news.offers and query.limits_price and (rivals := rival_currencies(connection, query))):
        yield from find_records(connection, query, news.offers)
        return
    at_any_price = replace(query, min_price=None, max_price=None, sort="")
    low, high = query.min_price or 0, Decimal("Infinity") if query.max_price is None else query.max_price
    meant = _currencies_meant(connection, at_any_price, filter(None, rivals), query.max_price or low)
    for offer in find_records(connection, at_any_price, news.offers):
        if offer["currency"] in (*meant, None) and low <= Decimal(str(offer["price"])) <= high:
            yield offer


def _currencies_meant(
    connection: Connection, query: OfferFilter, codes: Iterable[str], limit: Decimal | int
) -> list[str]:
    """The one whose prices are nearest to the limit, and those with prices of the same scale."""
    scales = {}
    for code in codes:
        if offers := list(islice(find_records(connection, replace(query, currency=code)), _PRICES_SAMPLED)):
            scales[code] = log10(1 + median(offer["price"] for offer in offers))
    if not limit:
        return list(scales)  # zero is the same in every currency
    nearest = min(scales.values(), key=lambda scale: abs(scale - log10(1 + limit)), default=0)
    return [code for code, scale in scales.items() if abs(scale - nearest) <= _SAME_SCALE]


def has_returned(offer: dict[str, Any], news: OfferNews) -> bool:
    return news.has_returned and offer["availability"] != "out_of_stock"


def price_before(offer: dict[str, Any], news: OfferNews) -> Decimal | None:
    """None where there is none to compare with: it is the same, or the currency or tax has changed since."""
    is_comparable = offer["previous_price"] is not None and news.old_price != Decimal(str(offer["price"]))
    return news.old_price if is_comparable else None


def _has_better_price(query: OfferFilter, offer: dict[str, Any], news: OfferNews) -> bool:
    """A rise is news only when it brings an offer into the range."""
    if (old_price := price_before(offer, news)) is None:
        return False
    return Decimal(str(offer["price"])) < old_price or old_price < (query.min_price or 0)
