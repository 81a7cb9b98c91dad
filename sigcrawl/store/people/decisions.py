"""The user's merges and splits. They are input to the derivation, so they outlive every crawl.

Each function needs a transaction that holds `Turn.MEETINGS`.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select

from sigcrawl.errors import ConfigError
from sigcrawl.store.meetings.stored import load_meetings
from sigcrawl.store.people.deriving import derive_people
from sigcrawl.store.people.spellings import SPELLINGS, Record
from sigcrawl.store.schema.meetings import talk, talk_author
from sigcrawl.store.schema.people import WITH_AUTHOR, authorship, decision, person_spelling, split_talk
from sigcrawl.store.sql import insert_rows

_LARGEST_ID = 2**63 - 1


def current_id(connection: Connection, record: Record, record_id: int) -> int | None:
    """The id that a record has now: another, if it has been joined to an older one."""
    spellings = SPELLINGS[record]
    if not 0 < record_id <= _LARGEST_ID:
        return None
    now: int | None = connection.scalar(select(spellings.record_id).where(spellings.spelling_id == record_id))
    return now


def merge(connection: Connection, record: Record, one: int, other: int) -> int:
    """Make two records one, under the lower id. Returns the decision's id, for `undo`."""
    if _known(connection, record, one) == _known(connection, record, other):
        raise ConfigError(f"{one} and {other} are one {record} already")
    decision_id = _decide(connection, record=record, spelling_id=one, other_spelling_id=other)
    SPELLINGS[record].regroup(connection, [one, other])
    return decision_id


def split_person(connection: Connection, person_id: int, talk_ids: Collection[int]) -> int:
    """Give these talks of a person to a new one. Returns the decision's id, for `undo`."""
    own = connection.execute(
        select(authorship.c.talk_id, talk_author.c.name)
        .join(talk_author, WITH_AUTHOR)
        .join(person_spelling, person_spelling.c.person_spelling_id == authorship.c.person_spelling_id)
        .where(person_spelling.c.person_id == _known(connection, "person", person_id))
    ).all()
    own_ids = {row.talk_id for row in own}
    if strangers := set(talk_ids) - own_ids:
        raise ConfigError(f"person {person_id} is no author of talk {min(strangers)}")
    if not set() < set(talk_ids) < own_ids:
        raise ConfigError(f"name some of the talks of person {person_id}, and not all of them")
    taken = {row for row in own if row.talk_id in talk_ids}
    decision_id = _decide(connection, record="person")
    rows = [{"talk_id": row.talk_id, "name": row.name} for row in taken]
    insert_rows(connection, split_talk, rows, {"decision_id": decision_id})
    _derive_anew(connection, talk_ids)
    return decision_id


def undo(connection: Connection, decision_id: int) -> None:
    """Forget a merge or a split. The records get back the ids that they had."""
    taken = delete(split_talk).where(split_talk.c.decision_id == decision_id).returning(split_talk.c.talk_id)
    _derive_anew(connection, connection.scalars(taken).all())
    forgotten = delete(decision).where(decision.c.decision_id == decision_id).returning(decision)
    for _, record, *spelling_ids in connection.execute(forgotten).all():
        SPELLINGS[record].regroup(connection, list(filter(None, spelling_ids)))


def _derive_anew(connection: Connection, talk_ids: Collection[int]) -> None:
    meeting_ids = set(connection.scalars(select(talk.c.meeting_id).where(talk.c.talk_id.in_(talk_ids))))
    derive_people(connection, load_meetings(connection, meeting_ids).values())


def _known(connection: Connection, record: Record, record_id: int) -> int:
    if found := current_id(connection, record, record_id):
        return found
    view = "people" if record == "person" else "institutions"
    raise ConfigError(f"there is no {record} {record_id}: the view `{view}` has their ids")


def _decide(connection: Connection, **values: object) -> int:
    added = connection.execute(insert(decision).values(values).returning(decision.c.decision_id))
    decision_id: int = added.scalar_one()
    return decision_id
