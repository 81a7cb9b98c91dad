"""Which offers match a filter, in the order that it asks for."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from sigcrawl import limits
from sigcrawl.store.money import to_millionths
from sigcrawl.store.schema import offer, site
from sigcrawl.store.search.filters import OfferFilter
from sigcrawl.store.search.matching import Condition, Matches, candidates, holds
from sigcrawl.store.search.schema import search_offers
from sigcrawl.store.search.terms import SHOP, offer_demand
from sigcrawl.store.sql import is_postgres

# Up to this many offers, reading and sorting them all is cheaper than walking an index in order.
_FEW_OFFERS = 8_000
_DEAREST = 2**63 - 1


@dataclass(frozen=True, slots=True)
class _Clause:
    """A condition that an index can answer. SQLite, lacking statistics, must be told which index to use."""

    ids: Select[int]  # of the offers that may meet it, from that index alone
    test: list[Condition]  # exact, and uses no index


def offer_ids(connection: Connection, query: OfferFilter) -> Select[int]:
    """Every match's id, in order."""
    words, shop, price = _words(connection, query), _shop(connection, query), _price(connection, query)
    clauses = [clause for clause in (words, shop, price) if clause]
    found = select(offer.c.offer_id).where(*_unindexed_conditions(query))
    tests = [test for clause in clauses for test in clause.test]
    if is_postgres(connection):
        narrowed = [offer.c.offer_id.in_(words.ids)] if words else []
        return found.where(*narrowed, *tests).order_by(*_order(query, indexed=True))
    sizes = [connection.scalar(_size(clause.ids)) or 0 for clause in clauses]
    if clauses and min(sizes) < _FEW_OFFERS:
        smallest = clauses[sizes.index(min(sizes))]
        return found.where(offer.c.offer_id.in_(smallest.ids), *tests).order_by(*_order(query, indexed=False))
    if query.sort in ("", "newest"):
        if not words:
            return found.where(*tests).order_by(*_order(query, indexed=True))
        key = words.ids.selected_columns[0]
        return found.where(words.ids.whereclause, key == offer.c.offer_id, *tests).order_by(key.desc())  # type: ignore[arg-type]
    # This order jumps about the table, so ids are tried against a set before their rows are read.
    sets = [(offer.c.offer_id + 0).in_(clause.ids) for clause in (words, shop) if clause]
    bounds = [price.ids.whereclause] if price and query.sort != "dropped" else []
    return found.where(*bounds, *sets, *tests).order_by(*_order(query, indexed=True))  # type: ignore[arg-type]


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
    return _Clause(candidates(connection, search_offers, demand), [test])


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
    own_ids = select(offer.c.offer_id).where(offer.c.site_id.in_(ids)).correlate(None)
    return _Clause(own_ids, [_bare(connection, offer.c.site_id).in_(ids)])


def _price(connection: Connection, query: OfferFilter) -> _Clause | None:
    if query.min_price is None and query.max_price is None:
        return None
    low, high = (
        default if limit is None else min(to_millionths(limit), _DEAREST)
        for limit, default in ((query.min_price, 0), (query.max_price, _DEAREST))
    )
    own_ids = select(offer.c.offer_id).where(offer.c.price.between(low, high)).correlate(None)
    return _Clause(own_ids, [_bare(connection, offer.c.price).between(low, high)])


def _bare(connection: Connection, column: ColumnElement[int]) -> ColumnElement[int]:
    return column if is_postgres(connection) else column + 0


def _unindexed_conditions(query: OfferFilter) -> list[Condition]:
    conditions = []
    if query.sort == "dropped":
        conditions.append(offer.c.price < offer.c.previous_price)
    if query.status:
        conditions.append(offer.c.status == query.status)
    if query.currency:
        conditions.append(offer.c.currency == query.currency)
    return conditions


def _order(query: OfferFilter, indexed: bool) -> list[ColumnElement[Any]]:
    by_price = [offer.c.price]
    first = {"cheapest": by_price, "dearest": by_price, "dropped": [offer.c.price_changed_at]}
    columns: list[ColumnElement[Any]] = [*first.get(query.sort, []), offer.c.offer_id]
    if not indexed:
        columns[0] = func.coalesce(columns[0], None)
    return columns if query.sort == "cheapest" else [column.desc() for column in columns]


def _size(ids: Select[int]) -> Select[int]:
    return select(func.count()).select_from(ids.limit(_FEW_OFFERS).subquery())
