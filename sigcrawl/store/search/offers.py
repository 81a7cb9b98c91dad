"""Which offers match a filter, in the order that it asks for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, exists, func, select

from sigcrawl import limits
from sigcrawl.store.money import to_millionths
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.runs import site
from sigcrawl.store.search.filters import OfferFilter
from sigcrawl.store.search.matching import Condition, Matches, candidates, holds
from sigcrawl.store.search.schema import search_offers
from sigcrawl.store.search.terms import SHOP, offer_demand
from sigcrawl.store.sql import is_postgres

# Up to this many offers, reading and sorting them all is cheaper than walking an index in order.
_FEW_OFFERS = 8_000
# A walk pays only if, of the first offers that it meets, enough pass its tests.
_SAMPLE, _ENOUGH_PASSING = 1_000, 100
_DEAREST = 2**63 - 1
_HAS_DROPPED = offer.c.price < offer.c.previous_price


@dataclass(frozen=True, slots=True)
class _Clause:
    """A condition that an index can answer."""

    ids: Select[int]  # of the offers that may meet it, from that index alone
    indexed: Condition  # what picks those ids
    test: Condition  # exact; SQLite uses no index for it


def offer_ids(connection: Connection, query: OfferFilter) -> Select[int]:
    """Every match's id, in order. SQLite has no statistics here, so its plan is chosen by small probes."""
    words, price = _words(connection, query), _price(connection, query)
    clauses = list(filter(None, (words, price, _shop(connection, query), _currency(connection, query))))
    row_tests = [clause.test for clause in clauses if clause is not words]
    if query.status:
        row_tests.append(offer.c.status == query.status)
    walk = _walk(query, price)
    found = walk.where(*row_tests, *_tests(words))
    if is_postgres(connection):
        return found.where(offer.c.offer_id.in_(words.ids)) if words else found

    sizes = [connection.scalar(_size(clause.ids)) or 0 for clause in clauses]
    if clauses and min(sizes) < _FEW_OFFERS:
        smallest = clauses[sizes.index(min(sizes))]
        return _sorted(query).where(offer.c.offer_id.in_(smallest.ids), *row_tests, *_tests(words))
    is_by_id = query.sort in ("", "newest")
    if row_tests and not _enough_pass(connection, walk, row_tests):
        if is_by_id:
            return found
        return _sorted(query).where(*row_tests, *_among_candidates(words), *_tests(words))
    if words and is_by_id:
        key = words.ids.selected_columns[0]
        return found.where(words.indexed, key == offer.c.offer_id).order_by(None).order_by(key.desc())
    return found.where(*_among_candidates(words))


def _walk(query: OfferFilter, price: _Clause | None) -> Select[int]:
    """The offers in order, straight from an index."""
    ids = select(offer.c.offer_id).order_by(*_order(query, indexed=True))
    if query.sort == "dropped":
        return ids.where(_HAS_DROPPED)
    return ids.where(price.indexed) if price and query.sort in ("cheapest", "dearest") else ids


def _sorted(query: OfferFilter) -> Select[int]:
    """The same offers, read in any order and then sorted."""
    ids = select(offer.c.offer_id).order_by(*_order(query, indexed=False))
    return ids.where(offer.c.price + 0 < offer.c.previous_price) if query.sort == "dropped" else ids


def _enough_pass(connection: Connection, walk: Select[int], tests: list[Condition]) -> bool:
    sample = walk.with_only_columns(case((and_(*tests), 1), else_=0).label("passes")).limit(_SAMPLE)
    return (connection.scalar(select(func.sum(sample.subquery().c.passes))) or 0) >= _ENOUGH_PASSING


def _tests(clause: _Clause | None) -> list[Condition]:
    return [clause.test] if clause else []


def _among_candidates(words: _Clause | None) -> list[Condition]:
    """Trying an id against a set is much cheaper than reading its row."""
    return [(offer.c.offer_id + 0).in_(words.ids)] if words else []


def count_offers(connection: Connection, query: OfferFilter, part: slice) -> Matches:
    """One part of the matches. Counting stops at a limit."""
    ids = connection.scalars(offer_ids(connection, query).limit(limits.SEARCH_OFFERS + 1)).all()
    return Matches.of(ids, limits.SEARCH_OFFERS).part(part)


def latest_offer_ids(connection: Connection, query: OfferFilter, limit: int) -> list[int]:
    """The matches that were found or repriced last, among the newest ones and the latest drops."""
    changed = func.coalesce(offer.c.price_changed_at, offer.c.first_seen)
    rows = {
        (when, offer_id)
        for sort in {"dropped", "dropped" if query.sort == "dropped" else "newest"}
        for offer_id, when in connection.execute(
            offer_ids(connection, replace(query, sort=sort)).add_columns(changed).limit(limit)
        )
    }
    return [offer_id for _, offer_id in sorted(rows, reverse=True)[:limit]]


def _words(connection: Connection, query: OfferFilter) -> _Clause | None:
    demand = offer_demand(query)
    if not demand.choices:
        return None
    named = search_offers.alias()
    test = exists().where(named.c.key == offer.c.offer_id, *holds(connection, named.c.terms, demand))
    ids = candidates(connection, search_offers, demand)
    assert ids.whereclause is not None
    return _Clause(ids, ids.whereclause, test)


def _shop(connection: Connection, query: OfferFilter) -> _Clause | None:
    """A shop's own id names it alone; other words are looked for in every shop's id and name."""
    if not query.shop:
        return None
    shops = connection.execute(
        select(site.c.site_id, site.c.key, site.c.name).where(site.c.kind == "offers")
    ).all()
    needles = [needle.terms for needle in SHOP.needles(query.shop)]
    ids = [site_id for site_id, key, _ in shops if key == query.shop] or [
        site_id
        for site_id, key, name in shops
        if all(needle in SHOP.terms(key) + SHOP.terms(name) for needle in needles)
    ]
    return _on_column(connection, offer.c.site_id, lambda site_id: site_id.in_(ids))


def _price(connection: Connection, query: OfferFilter) -> _Clause | None:
    if query.min_price is None and query.max_price is None:
        return None
    low, high = (
        default if limit is None else min(to_millionths(limit), _DEAREST)
        for limit, default in ((query.min_price, 0), (query.max_price, _DEAREST))
    )
    return _on_column(connection, offer.c.price, lambda price: price.between(low, high))


def _currency(connection: Connection, query: OfferFilter) -> _Clause | None:
    if not query.currency:
        return None
    return _on_column(connection, offer.c.currency, lambda currency: currency == query.currency)


def _on_column(
    connection: Connection, column: ColumnElement[Any], condition: Callable[[ColumnElement[Any]], Condition]
) -> _Clause:
    ids = select(offer.c.offer_id).where(condition(column)).correlate(None)
    tested = column if is_postgres(connection) else _unindexed(column)
    return _Clause(ids, condition(column), condition(tested))


def _unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """The same value, in a form that no index holds."""
    return func.coalesce(column, None)


def _order(query: OfferFilter, indexed: bool) -> list[ColumnElement[Any]]:
    by_price = [offer.c.price]
    first = {"cheapest": by_price, "dearest": by_price, "dropped": [offer.c.price_changed_at]}
    columns: list[ColumnElement[Any]] = [*first.get(query.sort, []), offer.c.offer_id]
    if not indexed:
        columns[0] = _unindexed(columns[0])
    return columns if query.sort == "cheapest" else [column.desc() for column in columns]


def _size(ids: Select[int]) -> Select[int]:
    return select(func.count()).select_from(ids.limit(_FEW_OFFERS).subquery())
