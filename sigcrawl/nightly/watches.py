"""Saved searches, and which of a night's changes are new matches for one."""

import json
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection

from sigcrawl.store.news import News
from sigcrawl.store.search.filters import Filter, OfferFilter, parse_filter
from sigcrawl.store.search.records import find_records
from sigcrawl.store.watches import Watch


def watch_for(name: str, query: Filter) -> Watch:
    return Watch(name, query.kind, json.dumps(query.as_texts(), ensure_ascii=False))


def query_of(watch: Watch) -> Filter:
    return parse_filter(watch.kind, json.loads(watch.query))


def new_matches(connection: Connection, watch: Watch, news: News) -> Iterator[dict[str, Any]]:
    query = replace(query_of(watch), status="listed")
    if not isinstance(query, OfferFilter):
        yield from find_records(connection, query, news.talk_ids)
        return
    for offer in find_records(connection, query, news.offers):
        if _is_better_match(query, price_before(offer, news), Decimal(str(offer["price"]))):
            yield offer


def price_before(offer: dict[str, Any], news: News) -> Decimal | None:
    """None where there is none to compare with: the offer is new, or its currency has changed."""
    return None if offer["previous_price"] is None else news.offers[offer["offer_id"]]


def _is_better_match(query: OfferFilter, old_price: Decimal | None, price: Decimal) -> bool:
    """A rise is news only when it brings an offer into the range."""
    if old_price is None or price < old_price:
        return True
    return query.min_price is not None and old_price < query.min_price
