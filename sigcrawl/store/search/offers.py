"""Which offers match a filter, in the order that it asks for."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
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
from sigcrawl.store.times import before

# Up to this many offers, reading and sorting them all is cheaper than walking an index in order.
_FEW_OFFERS = 8_000
# A walk pays only if, of the first offers that it meets, enough pass its tests.
_SAMPLE, _ENOUGH_PASSING = 1_000, 100
# From this many matches on, they are not read to see which currency most of them have.
_MANY_MATCHES = 200
_DEAREST = 2**63 - 1
_CAN_BE_BOUGHT = and_(offer.c.status == "listed", offer.c.availability.is_distinct_from("out_of_stock"))
# The feed's own order: every offer whose price has changed, latest first.
_REPRICED = "repriced"
_ONE_NIGHT = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class _Clause:
    """A condition that an index can answer."""

    ids: Select[int]  # of the offers that may meet it, from that index alone
    indexed: Condition  # what picks those ids
    test: Condition  # exact; SQLite uses no index for it


def offer_ids(connection: Connection, query: OfferFilter) -> Iterator[Select[int]]:
    """Every match's id, in order. Prices are ranked one currency after another, and limited in one only."""
    currencies = rival_currencies(connection, query)
    if not currencies:
        yield _plan(connection, query, _currency(connection, query.currency) if query.currency else None)
    for code in currencies[:1] if query.limits_price else currencies:
        yield _plan(connection, query, _currency(connection, code))


def rival_currencies(connection: Connection, query: OfferFilter) -> list[str | None]:
    """The currencies that a search by price could mean, if there is any doubt. None is an unknown one."""
    if query.currency or not (query.limits_price or query.ranks_by_price):
        return []
    return likely_currencies(connection, query) if len(_stored_currencies(connection)) > 1 else []


def likely_currencies(connection: Connection, query: OfferFilter) -> list[str | None]:
    """Those of the offers that match at any price, commonest first. If many do, those of all offers."""
    at_any_price = _plan(connection, replace(query, min_price=None, max_price=None, sort=""), None)
    matches = connection.execute(at_any_price.add_columns(offer.c.currency).limit(_MANY_MATCHES))
    counts = Counter(code for _, code in matches)
    if counts.total() == _MANY_MATCHES:
        return sorted(_stored_currencies(connection), key=lambda code: _rank(connection, code))
    return sorted(counts, key=lambda code: (-counts[code], code is None, code))


def _rank(connection: Connection, code: str | None) -> tuple[int, int]:
    """Counting stops at a limit. Of the currencies that reach it, the one that was stored first leads."""
    ids = _currency(connection, code).ids
    size, first = (
        connection.scalar(each) or 0 for each in (_size(ids), ids.order_by(offer.c.offer_id).limit(1))
    )
    return -size, first


def _stored_currencies(connection: Connection) -> list[str | None]:
    """One step in the index for each, where DISTINCT would read all of it."""
    has_unknown = connection.scalar(select(exists().where(offer.c.currency.is_(None))))
    codes: list[str | None] = [None] if has_unknown else []
    code = ""
    while code := connection.scalar(select(func.min(offer.c.currency)).where(offer.c.currency > code)) or "":
        codes.append(code)
    return codes


def _plan(connection: Connection, query: OfferFilter, currency: _Clause | None) -> Select[int]:
    """SQLite has no statistics here, so its plan is chosen by small probes."""
    words, price = _words(connection, query), _price(connection, query)
    clauses = list(
        filter(None, (_one_offer(connection, query), words, price, _shop(connection, query), currency))
    )
    row_tests = [clause.test for clause in clauses if clause is not words]
    if query.status:
        row_tests.append(offer.c.status == query.status)
    walk = _walk(query, price)
    found = walk.where(*row_tests, *_tests(words))
    if is_postgres(connection):
        return found.where(offer.c.offer_id.in_(words.ids)) if words else found

    is_by_id = query.sort in ("", "newest")
    sizes = [connection.scalar(_size(clause.ids)) or 0 for clause in clauses if row_tests or not is_by_id]
    if sizes and min(sizes) < _FEW_OFFERS:
        smallest = clauses[sizes.index(min(sizes))]
        return _sorted(query).where(offer.c.offer_id.in_(smallest.ids), *row_tests, *_tests(words))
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
    ids = _in_order(query, lambda column: column)
    return ids.where(price.indexed) if price and query.ranks_by_price else ids


def _sorted(query: OfferFilter) -> Select[int]:
    """The same offers, read in any order and then sorted."""
    return _in_order(query, _unindexed)


def _in_order(query: OfferFilter, form: Callable[[ColumnElement[Any]], ColumnElement[Any]]) -> Select[int]:
    ids, newest = select(offer.c.offer_id), offer.c.offer_id.desc()
    price, changed_at = form(offer.c.price), form(offer.c.price_changed_at)
    orders = {
        "cheapest": (ids if query.status == "gone" else ids.where(_CAN_BE_BOUGHT)).order_by(
            price, offer.c.offer_id
        ),
        "dearest": ids.order_by(price.desc(), newest),
        "dropped": ids.where(price < offer.c.previous_price).order_by(changed_at.desc(), newest),
        _REPRICED: ids.where(changed_at.is_not(None)).order_by(changed_at.desc(), newest),
    }
    return orders.get(query.sort, ids.order_by(form(offer.c.offer_id).desc()))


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
    ids: list[int] = []
    for found in offer_ids(connection, query):
        ids += connection.scalars(found.limit(limits.SEARCH_OFFERS + 1 - len(ids)))
        if len(ids) > limits.SEARCH_OFFERS:
            break
    counted = ids[: limits.SEARCH_OFFERS]
    return Matches(counted[part], len(counted), len(ids) > len(counted))


def latest_offer_ids(connection: Connection, query: OfferFilter, count: int) -> list[int]:
    """The `count` newest matches, as many that were repriced last, and the rest of the last night's."""

    def latest(sort: str, lasting: timedelta) -> Iterator[tuple[str, int]]:
        [found] = offer_ids(connection, replace(query, sort=sort))
        when = func.coalesce(offer.c.price_changed_at, offer.c.first_seen)
        with connection.execute(found.add_columns(when).limit(limits.SEARCH_OFFERS)) as rows:
            since = None
            for place, (offer_id, at) in enumerate(rows):
                since = since or before(at, lasting)
                if place >= count and not (lasting and at > since):
                    break
                yield at, offer_id

    rows = set(latest("dropped" if query.sort == "dropped" else _REPRICED, _ONE_NIGHT))
    if query.sort != "dropped":
        rows.update(latest("newest", timedelta()))
    return [offer_id for _, offer_id in sorted(rows, reverse=True)]


def _one_offer(connection: Connection, query: OfferFilter) -> _Clause | None:
    if query.offer is None:
        return None
    return _on_column(connection, offer.c.offer_id, lambda offer_id: offer_id == query.offer)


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
    if not query.limits_price:
        return None
    low, high = (
        default if limit is None else min(to_millionths(limit), _DEAREST)
        for limit, default in ((query.min_price, 0), (query.max_price, _DEAREST))
    )
    return _on_column(connection, offer.c.price, lambda price: price.between(low, high))


def _currency(connection: Connection, code: str | None) -> _Clause:
    return _on_column(connection, offer.c.currency, lambda currency: currency == code)


def _on_column(
    connection: Connection, column: ColumnElement[Any], condition: Callable[[ColumnElement[Any]], Condition]
) -> _Clause:
    ids = select(offer.c.offer_id).where(condition(column)).correlate(None)
    tested = column if is_postgres(connection) else _unindexed(column)
    return _Clause(ids, condition(column), condition(tested))


def _unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """The same value, in a form that no index holds."""
    return func.coalesce(column, None)


def _size(ids: Select[int]) -> Select[int]:
    return select(func.count()).select_from(ids.limit(_FEW_OFFERS).subquery())
