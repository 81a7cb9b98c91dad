"""What one transaction changed: for the `changes` view, and for the search index."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import Connection, Table, bindparam, delete, insert, select

from sigcrawl.store.schema.meetings import meeting, talk
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.runs import change
from sigcrawl.store.sql import Row, Sql, among, insert_rows, integers

Record = Literal["meeting", "talk", "offer"]
Event = Literal["added", "changed", "withdrawn", "gone", "back", "removed"]

_forgetting = (
    delete(change)
    .where(change.c.run_id == bindparam("run_id"), change.c.record == bindparam("record"))
    .where(change.c.site_id == bindparam("site_id"), among(change.c.record_id, "ids"))
    .returning(change.c.record_id, change.c.event)
)
_FORGET = Sql(_forgetting)
_CANCEL = Sql(_forgetting.where(change.c.event == bindparam("event")))


def _noting(records: Table) -> Sql:
    names = ("run_id", "site_id", "at", "record", "event", "news")
    record_id = records.c[f"{records.name}_id"]
    rows = select(record_id, *(bindparam(name, type_=change.c[name].type) for name in names))
    rows = rows.where(among(record_id, "ids")).order_by(record_id)
    return Sql(insert(change).from_select(["record_id", *names], rows))


_NOTE_ADDED = {records.name: _noting(records) for records in (meeting, talk, offer)}


@dataclass(slots=True)
class Journal:
    """A transaction, with the run, the site and the time that its changes are put down to."""

    connection: Connection
    run_id: int
    site_id: int
    now: str
    is_news: bool
    to_index: set[int] = field(default_factory=set)  # meetings or offers
    _rows: list[Row] = field(default_factory=list)

    def note(self, record: Record, ids: Collection[int], event: Event) -> None:
        common = self._common(record, event)
        insert_rows(self.connection, change, [{"record_id": record_id} for record_id in ids], common)

    def note_added(self, record: Record, ids: Collection[int]) -> None:
        """Call once their rows are stored. One statement notes them all."""
        _NOTE_ADDED[record].run(self.connection, ids=integers(ids), **self._common(record, "added"))

    def note_listing(self, record: Record, record_id: int, is_listed: bool) -> None:
        """A talk that one page drops and another takes up in the same run has only moved."""
        event: Event = "back" if is_listed else "withdrawn"
        opposite = "withdrawn" if is_listed else "back"
        if not _CANCEL.rows(self.connection, event=opposite, **self._records(record, [record_id])):
            self.note(record, [record_id], event)

    def note_changes(
        self, record: Record, record_id: int, changes: Iterable[tuple[str, object, object]]
    ) -> None:
        """Each change is a field, its old value and its new one."""
        self._rows += [
            self._common(record, "changed")
            | {"record_id": record_id, "field": name, "old": _text(old), "new": _text(new)}
            for name, old, new in changes
            if old != new
        ]

    def note_removals(self, record: Record, names: dict[int, str | None]) -> None:
        """A duplicate or a misreading was removed. One that this very run added leaves no trace."""
        if not names:
            return
        forgotten = _FORGET.rows(self.connection, **self._records(record, names))
        fleeting = {record_id for record_id, event in forgotten if event == "added"}
        self._rows += [
            self._common(record, "removed")
            | {"record_id": record_id, "field": None, "old": name, "new": None}
            for record_id, name in names.items()
            if record_id not in fleeting
        ]

    def _records(self, record: Record, ids: Iterable[int]) -> Row:
        return {"run_id": self.run_id, "site_id": self.site_id, "record": record, "ids": integers(ids)}

    def _common(self, record: Record, event: Event) -> Row:
        return {
            "run_id": self.run_id,
            "site_id": self.site_id,
            "at": self.now,
            "record": record,
            "event": event,
            "news": int(self.is_news),
        }

    def flush(self) -> None:
        insert_rows(self.connection, change, self._rows)
        self._rows = []


def _text(value: object) -> str | None:
    return None if value is None else str(value)
