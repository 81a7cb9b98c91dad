"""The transaction in which corrections are added or removed."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import delete, update

from sigcrawl.records import Kind
from sigcrawl.store import indexing
from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.applying import NO_RUN, apply, quiet_journal, take_off
from sigcrawl.store.database import Database
from sigcrawl.store.journal import Journal
from sigcrawl.store.schema.meetings import meeting
from sigcrawl.store.schema.runs import change
from sigcrawl.store.sql import Sql, Turn, among, bound, integers

_REVISE = Sql(
    update(meeting)
    .where(among(meeting.c.meeting_id, "ids"))
    .values(revision=meeting.c.revision + 1, **bound("revised_at"))
)


def kind_of(turn: int) -> Kind:
    return "talks" if turn == Turn.MEETINGS else "offers"


@contextmanager
def changing(database: Database, turn: int) -> Iterator[Journal]:
    """At its end, search, people and calendars follow the journal's records. Nothing goes to `changes`."""
    with database.writing(turn) as connection:
        journal = quiet_journal(connection, turn)
        yield journal
        journal.flush()
        connection.execute(delete(change).where(change.c.run_id == NO_RUN))
        if journal.to_index and turn == Turn.MEETINGS:
            # A meeting that was split off takes its revision from the one that it left.
            splits = [fix for fix in rows.load(connection, turn) if "new" in fix.arguments]
            revised = journal.to_index | {
                fix.record_id for fix in splits if journal.to_index & {*fix.touched}
            }
            _REVISE.run(connection, ids=integers(revised), revised_at=journal.now)
        indexing.refresh(connection, kind_of(turn), sorted(journal.to_index))


@contextmanager
def beneath_corrections(journal: Journal, turn: int) -> Iterator[None]:
    """As `uncorrected`, for the user's own doings: corrections may come and go, and no page has news."""
    connection = journal.connection
    before = rows.load(connection, turn)
    take_off(connection, before)
    yield
    after = rows.load(connection, turn)
    left = {fix.correction_id for fix in after}
    journal.to_index.update(key for fix in before if fix.correction_id not in left for key in fix.touched)
    current = [fix for fix in after if fix.said == fix.says]
    apply(journal, after)
    for fix in current:
        if fix.says is not None and fix.said != fix.says:
            fix.said = fix.says
            rows.save(connection, fix)
