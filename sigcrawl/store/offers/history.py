"""Writing an offer's past: its prices, and the times when it could not be bought."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, select, update

from sigcrawl.store.schema.offers import absence, offer, price
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers, only

Reason = Literal["out_of_stock", "gone"]

_TERMS = ("price", "currency", "tax_included")
_of_offer = price.c.offer_id == bindparam("id")
_last_position = select(func.max(price.c.position)).where(_of_offer).correlate(None).scalar_subquery()
_latest = (_of_offer, price.c.position == _last_position)

_ADD_FIRST = Sql(
    insert(price).from_select(
        ["offer_id", "position", "seen_at", *_TERMS],
        select(offer.c.offer_id, literal(1), *offer.c[("first_seen", *_TERMS)]).where(
            among(offer.c.offer_id, "ids")
        ),
    )
)
_ADD = Sql(
    insert(price).values(
        offer_id=bindparam("id"),
        position=_last_position + 1,
        seen_at=bindparam("price_changed_at"),
        **bound(*_TERMS),
    )
)
_CORRECT = Sql(update(price).where(*_latest).values(bound(*_TERMS)))
_DROP = Sql(delete(price).where(*_latest))
_LAST_TWO = Sql(
    select(*price.c["seen_at", "price"]).where(_of_offer).order_by(price.c.position.desc()).limit(2).offset(0)
)
_RELABEL = Sql(
    update(price)
    .where(_of_offer, func.coalesce(price.c.currency, "") == bindparam("wrong"))
    .values(currency=bindparam("right"))
)
_END_ABSENCES = Sql(
    update(absence)
    .where(
        among(absence.c.offer_id, "ids"), absence.c.reason == bindparam("why"), absence.c.ended_at.is_(None)
    )
    .values(ended_at=bindparam("now"))
)
_FORGET = [Sql(delete(table).where(among(table.c.offer_id, "ids"))) for table in (price, absence)]


def add_first_prices(connection: Connection, offer_ids: Collection[int]) -> None:
    _ADD_FIRST.run(connection, ids=integers(offer_ids))


def add_prices(connection: Connection, offers: Sequence[Row]) -> None:
    _ADD.run_many(connection, [only(row, "id", "price_changed_at", *_TERMS) for row in offers])


def correct_price(connection: Connection, new: Row) -> Row:
    """The latest price was misread. Returns what changes in the offer's row besides."""
    if new["price"] != new["previous_price"]:
        _CORRECT.run(connection, **only(new, "id", *_TERMS))
        return {}
    # The change of price was itself the misreading.
    _DROP.run(connection, id=new["id"])
    (since, _), *earlier = _LAST_TWO.rows(connection, id=new["id"])
    changed_at, previous = (since, earlier[0][1]) if earlier else (None, None)
    return {"price_changed_at": changed_at, "previous_price": previous}


def correct_currency(connection: Connection, offer_id: int, wrong: str | None, right: str | None) -> None:
    _RELABEL.run(connection, id=offer_id, wrong=wrong or "", right=right)


def start_absences(connection: Connection, reason: Reason, since: Mapping[int, str]) -> None:
    rows = [{"offer_id": offer_id, "started_at": moment} for offer_id, moment in since.items()]
    insert_rows(connection, absence, rows, {"reason": reason})


def end_absences(connection: Connection, reason: Reason, offer_ids: Collection[int], now: str) -> None:
    if offer_ids:
        _END_ABSENCES.run(connection, ids=integers(offer_ids), why=reason, now=now)


def forget(connection: Connection, offer_ids: Collection[int]) -> None:
    for statement in _FORGET:
        statement.run(connection, ids=integers(offer_ids))
