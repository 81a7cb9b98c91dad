"""Taking the corrections off the rows, and applying them again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, bindparam, delete, or_, update

from sigcrawl.store.corrections import meetings, offers, rows
from sigcrawl.store.corrections.overlay import MisfitError, Overlay, revert
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.journal import Journal
from sigcrawl.store.schema.runs import change
from sigcrawl.store.sql import Row, Sql, Turn, to_json
from sigcrawl.store.times import stamp, utc_now

NO_RUN = 0  # what the user does is put down to no run

Effect = Callable[[Overlay, Correction], Row]

_OF_TALKS: dict[tuple[str, str], Effect] = {
    ("set", "talk"): meetings.set_talk,
    ("set", "meeting"): meetings.set_meeting,
    ("hide", "talk"): meetings.hide_talk,
    ("hide", "meeting"): meetings.hide_meeting,
    ("merge", "meeting"): meetings.merge_meetings,
    ("split", "meeting"): meetings.split_meeting,
}
_OF_OFFERS: dict[tuple[str, str], Effect] = {
    ("set", "offer"): offers.set_offer,
    ("hide", "offer"): offers.hide_offer,
    ("hide", "page"): offers.hide_offers_of_page,
    ("merge", "offer"): offers.merge_offers,
    ("remove", "site"): offers.retire_shop,
}

_of_record = [
    change.c[name] == bindparam(f"{name}_") for name in ("run_id", "site_id", "record", "record_id")
]
_MUTE = Sql(delete(change).where(*_of_record))
_MUTE_FIELD = Sql(delete(change).where(*_of_record, change.c.field == bindparam("field")))
_MUTE_STATUS = Sql(
    delete(change).where(
        *_of_record,
        or_(change.c.field == "status", *(change.c.event == each for each in ("withdrawn", "gone", "back"))),
    )
)
_PASS_ON = Sql(update(change).where(*_of_record).values(record_id=bindparam("kept_id")))


def effect_of(fix: Correction) -> Effect | None:
    """None for those that are input to a derivation instead."""
    return (_OF_TALKS if fix.turn == Turn.MEETINGS else _OF_OFFERS).get((fix.action, fix.record))


def take_off(connection: Connection, corrections: list[Correction]) -> None:
    for fix in reversed(corrections):
        revert(connection, fix.undo_log)


def apply(journal: Journal, corrections: list[Correction]) -> None:
    """One that no longer fits is left out until it does. What one covers is no news."""
    connection = journal.connection
    journal.flush()
    for fix in corrections:
        if not (effect := effect_of(fix)):
            continue
        overlay, before = Overlay(connection), to_json([fix.says, fix.undo_log])
        try:
            fix.says = effect(overlay, fix)
        except MisfitError:
            revert(connection, overlay.log)
            fix.says, overlay = None, Overlay(connection)
        touched = {*fix.touched, *overlay.touched}
        fix.undo_log, fix.touched = overlay.log, sorted(overlay.touched)
        if is_changed := to_json([fix.says, fix.undo_log]) != before:
            rows.save(connection, fix)
        if is_changed or touched & journal.to_index:
            journal.to_index |= touched
        _mute(journal, overlay)


@contextmanager
def uncorrected(journal: Journal, turn: int) -> Iterator[None]:
    """Within, the rows are as the pages alone would have them."""
    corrections = rows.load(journal.connection, turn)
    take_off(journal.connection, corrections)
    yield
    if corrections:
        apply(journal, corrections)


def quiet_journal(connection: Connection, site_id: int = 0) -> Journal:
    return Journal(connection, NO_RUN, site_id, stamp(utc_now()), is_news=False)


def apply_all(connection: Connection) -> None:
    """Where they were all taken off, and the search index is about to be made anew."""
    apply(quiet_journal(connection), rows.load(connection))


def _mute(journal: Journal, overlay: Overlay) -> None:
    visit = {"run_id_": journal.run_id, "site_id_": journal.site_id}
    for record, record_id, field in overlay.muted:
        statement = _MUTE if field is None else _MUTE_STATUS if field == "status" else _MUTE_FIELD
        statement.run(journal.connection, **visit, record_=record, record_id_=record_id, field=field)
    for offer_id, kept_id in overlay.kept_ids.items():
        _PASS_ON.run(journal.connection, **visit, record_="offer", record_id_=offer_id, kept_id=kept_id)
