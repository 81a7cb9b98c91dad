"""The spellings of people's and institutions' names, and which of them are one record.

Spellings with the same folded name and the same *scope* are one record. The scope is empty for most. A bare
family name has its talk's, since it says too little to join any other. All names that a user's split took
from a person have that split's, and are one record whatever they are. Records are then joined by the pairs
of a Japanese and a romanised name that pages give, and by the user's merges.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, or_, select, update

from sigcrawl.store.bulk import insert_tuples
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.people.names import name_key
from sigcrawl.store.schema.people import authorship, decision, institution_spelling, person_spelling
from sigcrawl.store.sql import Sql, among, integers, new_ids

Record = Literal["person", "institution"]

_SPLIT = "split "
_PAIRS = Sql(
    select(authorship.c.person_spelling_id, authorship.c.romanised_id)
    .where(or_(among(authorship.c.person_spelling_id, "ids"), among(authorship.c.romanised_id, "ids")))
    .where(authorship.c.romanised_id.is_not(None))
    .distinct()
)
_MERGES = Sql(
    select(decision.c.spelling_id, decision.c.other_spelling_id).where(
        decision.c.record == bindparam("record"),
        or_(among(decision.c.spelling_id, "ids"), among(decision.c.other_spelling_id, "ids")),
    )
)

_Link = tuple[int, int]  # two spellings' ids


Spelling = tuple[str, str]  # a name and its scope


class _Stored(NamedTuple):
    spelling_id: int
    name: str
    scope: str
    key: int
    record_id: int


def _identity(key: int, scope: str) -> Hashable:
    return scope if scope.startswith(_SPLIT) else (key, scope)


def talk_scope(talk_id: int) -> str:
    return f"talk {talk_id}"


def split_scope(decision_id: int) -> str:
    return f"{_SPLIT}{decision_id}"


class Spellings:
    """The table of one kind of record's spellings."""

    def __init__(self, record: Record, table: Table, fold: Callable[[str], str]) -> None:
        self.record, self.table, self._fold = record, table, fold
        self.spelling_id, self.record_id = table.c[f"{table.name}_id"], table.c[f"{record}_id"]
        self.with_authorship = authorship.join(table, self.spelling_id == authorship.c[self.spelling_id.name])
        self._by_key = Sql(select(table).where(among(table.c.key, "ids")))
        self._by_record = Sql(select(table).where(among(self.record_id, "ids")))
        self._by_id = Sql(select(table).where(among(self.spelling_id, "ids")))
        self._by_scope = Sql(select(table).where(table.c.scope == bindparam("scope")))
        one = update(table).where(self.spelling_id == bindparam("id"))
        self._set_record = Sql(one.values({self.record_id: bindparam("to")}))
        self._set_key = Sql(one.values(key=bindparam("to")))

    def key(self, name: str) -> int:
        return hash_text(self._fold(name))

    def of_record(self, record_id: int) -> ColumnElement[bool]:
        """Picks a record's rows of `authorship`. An id that it had before a merge names it too."""
        return self._of_records(self.spelling_id == record_id)

    def of_name(self, name: str) -> ColumnElement[bool]:
        """Picks the rows of every record that has this name, under all its spellings."""
        return self._of_records(self.table.c.key == self.key(name))

    def _of_records(self, spelt: ColumnElement[bool]) -> ColumnElement[bool]:
        records = select(self.record_id).where(spelt).correlate(None)
        spellings = select(self.spelling_id).where(self.record_id.in_(records)).correlate(None)
        return authorship.c[self.spelling_id.name].in_(spellings)

    def ids(self, connection: Connection, spellings: Iterable[Spelling]) -> dict[Spelling, int]:
        """Each spelling's id. New ones are stored, in the record of their equals if they have any."""
        keys = {spelling: self.key(spelling[0]) for spelling in dict.fromkeys(spellings)}
        stored = _read(connection, self._by_key, keys.values())
        ids = {(row.name, row.scope): row.spelling_id for row in stored}
        records = {_identity(row.key, row.scope): row.record_id for row in stored}
        new = [spelling for spelling in keys if spelling not in ids]
        rows = []
        for spelling, spelling_id in zip(new, new_ids(connection, self.table, len(new)), strict=True):
            ids[spelling], key = spelling_id, keys[spelling]
            rows.append(
                (spelling_id, *spelling, key, records.setdefault(_identity(key, spelling[1]), spelling_id))
            )
        insert_tuples(connection, self.table, rows)
        return ids

    def regroup(self, connection: Connection, spelling_ids: Collection[int]) -> None:
        """Settle anew the record of these spellings, and of all that are or were joined to them."""
        rows, pairs, merges = self._connected(connection, spelling_ids)
        oldest: dict[Hashable, int] = {}
        equal = {
            key: oldest.setdefault(_identity(row.key, row.scope), key) for key, row in sorted(rows.items())
        }
        japanese = defaultdict(set)
        for name, romanised in pairs:
            japanese[equal[romanised]].add(equal[name])
        # Takashi Ito, paired with both 伊藤孝 and 伊東隆, is neither.
        sure = [(romanised, *names) for romanised, names in japanese.items() if len(names) == 1]
        record_ids = _lowest_connected([*equal.items(), *sure, *merges])
        moved = [{"id": key, "to": to} for key, to in record_ids.items() if rows[key].record_id != to]
        self._set_record.run_many(connection, moved)

    def refold(self, connection: Connection) -> list[int]:
        """Bring every key up to today's folding. Returns all the spellings' ids."""
        rows = list(map(_Stored._make, connection.execute(select(self.table))))
        keys = ((row, self.key(row.name)) for row in rows)
        self._set_key.run_many(
            connection, [{"id": row.spelling_id, "to": key} for row, key in keys if key != row.key]
        )
        return [row.spelling_id for row in rows]

    def _connected(
        self, connection: Connection, spelling_ids: Collection[int]
    ) -> tuple[dict[int, _Stored], set[_Link], set[_Link]]:
        rows: dict[int, _Stored] = {}
        pairs: set[_Link] = set()
        merges: set[_Link] = set()
        waiting = set(spelling_ids)
        while waiting:
            found = _read(connection, self._by_id, waiting)
            rows |= {row.spelling_id: row for row in found}
            if self.record == "person":
                pairs.update(_PAIRS.rows(connection, ids=integers(waiting)))
            merges.update(_MERGES.rows(connection, record=self.record, ids=integers(waiting)))
            near = _read(connection, self._by_key, {row.key for row in found})
            near += _read(connection, self._by_record, {row.record_id for row in found})
            for scope in {row.scope for row in found if row.scope.startswith(_SPLIT)}:
                near += map(_Stored._make, self._by_scope.rows(connection, scope=scope))
            linked = {spelling_id for link in pairs | merges for spelling_id in link}
            waiting = (linked | {row.spelling_id for row in near}) - rows.keys() - waiting
        return rows, pairs, merges


def _read(connection: Connection, query: Sql, ids: Iterable[int]) -> list[_Stored]:
    return list(map(_Stored._make, query.rows(connection, ids=integers(ids))))


def _lowest_connected(links: Iterable[tuple[int, ...]]) -> dict[int, int]:
    """For each id, the lowest that links connect it with."""
    parents: dict[int, int] = {}

    def root(member: int) -> int:
        while (parent := parents.setdefault(member, member)) != member:
            member = parent
        return member

    for link in links:
        low, high = sorted(map(root, link))
        parents[high] = low
    return {member: root(member) for member in parents}


PEOPLE = Spellings("person", person_spelling, name_key)
INSTITUTIONS = Spellings(
    "institution", institution_spelling, lambda name: name_key(name.removeprefix("The "))
)
SPELLINGS: dict[Record, Spellings] = {"person": PEOPLE, "institution": INSTITUTIONS}
