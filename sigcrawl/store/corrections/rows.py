"""Corrections in the database."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from sigcrawl.store import pages
from sigcrawl.store.schema.corrections import correction
from sigcrawl.store.sql import Row, Sql, bound, to_json

_JSON = ("arguments", "said", "says", "undo_log", "touched")
_c = correction.c

_IN_ORDER = select(correction).order_by(_c.correction_id)
_ALL = Sql(_IN_ORDER)
_OF_TURN = Sql(_IN_ORDER.where(_c.turn == bindparam("turn")))
_of_pages = (_c.turn == bindparam("turn"), _c.record == "page")
_OF_PAGE = Sql(_IN_ORDER.where(*_of_pages, _c.name == bindparam("url")))
_in_site = (_c.record_id == 0) | (_c.record_id == bindparam("site_id"))
_HIDDEN = Sql(select(_c.name).where(*_of_pages, _c.action == "hide", _in_site))
_ANY = Sql(select(_c.turn).where(_c.turn == bindparam("turn")).limit(1).offset(0))
_UPDATE = Sql(update(correction).where(_c.correction_id == bindparam("id")).values(bound(*_JSON)))


@dataclass(slots=True)
class Correction:
    """See the table."""

    turn: int
    made_at: str
    action: str
    record: str
    record_id: int
    name: str = ""
    arguments: Row = field(default_factory=dict)
    said: Row | None = None
    says: Row | None = None
    undo_log: list[Any] = field(default_factory=list)
    touched: list[int] = field(default_factory=list)
    correction_id: int = 0


def any_in(connection: Connection, turn: int) -> bool:
    return bool(_ANY.rows(connection, turn=turn))


def load(connection: Connection, turn: int | None = None) -> list[Correction]:
    """In the order in which they are applied."""
    return _parsed(_ALL.dicts(connection) if turn is None else _OF_TURN.dicts(connection, turn=turn))


def of_page(connection: Connection, turn: int, url: str) -> list[Correction]:
    return _parsed(_OF_PAGE.dicts(connection, turn=turn, url=url))


def hidden_pages(connection: Connection, turn: int, site_id: int) -> dict[str, int]:
    """The ids of a site's stored pages that are hidden or denied, by address."""
    urls = _HIDDEN.rows(connection, turn=turn, site_id=site_id)
    return {url: known.page_id for (url,) in urls if (known := pages.find(connection, site_id, url))}


def _parsed(rows: list[Row]) -> list[Correction]:
    return [Correction(**row | {name: json.loads(row[name] or "null") for name in _JSON}) for row in rows]


def _encoded(of: Correction) -> Row:
    return {name: None if (value := getattr(of, name)) is None else to_json(value) for name in _JSON}


def add(connection: Connection, new: Correction) -> None:
    row = asdict(new) | _encoded(new)
    if not new.correction_id:
        del row["correction_id"]
    added = connection.execute(insert(correction).values(row).returning(_c.correction_id))
    new.correction_id = added.scalar_one()


def save(connection: Connection, changed: Correction) -> None:
    _UPDATE.run(connection, id=changed.correction_id, **_encoded(changed))


def remove(connection: Connection, old: Correction) -> None:
    connection.execute(delete(correction).where(_c.correction_id == old.correction_id))
