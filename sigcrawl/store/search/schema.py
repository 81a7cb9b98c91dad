"""The index's tables. All that they hold is derived, so an upgrade drops them and builds them anew."""

from sqlalchemy import Column, Connection, Index, Integer, MetaData, Table, Text

from sigcrawl.store.schema.columns import Int
from sigcrawl.store.sql import is_postgres

# The low bits of a talk's key, which count through its meeting.
POSITION_BITS = 20

metadata = MetaData()

# `key` sorts as results do (see index.py), so the newest matches are read first, with no sorting.
search_talks = Table(
    "search_talks",
    metadata,
    Column("key", Int, primary_key=True, autoincrement=False),
    Column("talk_id", Int, nullable=False, index=True),
    Column("day", Text),  # only a year, where no more is known
    Column("found", Text),
    Column("status", Text, nullable=False),
    Column("sigs", Text, nullable=False),  # one a line
    Column("terms", Text, nullable=False),
)

# A row for each run of talks that share their meeting, day and status: all that a search with no words reads.
search_days = Table(
    "search_days",
    metadata,
    Column("key", Int, primary_key=True, autoincrement=False),  # that of its first talk
    Column("last_key", Int, nullable=False),
    Column("talks", Integer, nullable=False),
    Column("meeting_id", Int, nullable=False),
    Column("day", Text),
    Column("year", Text),
    Column("status", Text, nullable=False),
    Column("sigs", Text, nullable=False),
    Column("terms", Text, nullable=False),
    Index("search_days_by_meeting", "meeting_id"),
    Index("search_days_counts", "year", "sigs", "talks", "day", "status"),
)

search_meetings = Table(
    "search_meetings",
    metadata,
    Column("key", Int, primary_key=True, autoincrement=False),  # that of its first talk, had it one
    Column("meeting_id", Int, nullable=False, index=True),
    Column("day", Text),
    Column("status", Text, nullable=False),
    Column("sigs", Text, nullable=False),
    Column("terms", Text, nullable=False),
)

search_offers = Table(
    "search_offers",
    metadata,
    Column("key", Int, primary_key=True, autoincrement=False),  # the offer's id
    Column("terms", Text, nullable=False),
)

_SQLITE_TRIGRAMS = """
CREATE VIRTUAL TABLE {table}_fts USING fts5(
    terms, content={table}, content_rowid=key, tokenize='trigram case_sensitive 1', detail=none, columnsize=0
)"""
# Merging 16 segments at a time, and not 4, rewrites the index half as often.
_SQLITE_MERGING = "INSERT INTO {table}_fts ({table}_fts, rank) VALUES ('automerge', 16), ('crisismerge', 32)"

# pg_trgm would need an extension, and drops the tags and, in some locales, all Japanese.
_POSTGRES_FUNCTION = """
CREATE OR REPLACE FUNCTION search_trigrams(terms text) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE letters text[] := string_to_array(terms, NULL);
BEGIN
    RETURN ARRAY(
        SELECT hashtext(a || b || c) FROM unnest(letters, letters[2 :], letters[3 :]) AS windows(a, b, c)
        WHERE c IS NOT NULL
    );
END $$"""
_POSTGRES_TRIGRAMS = (
    "ALTER TABLE {table} ADD COLUMN trigrams integer[] GENERATED ALWAYS AS (search_trigrams(terms)) STORED",
    "CREATE INDEX {table}_trigrams ON {table} USING gin (trigrams)",
)

# The changes that calendars and feeds tell of: few, among the many of offers and new records.
REVISIONS = "record <> 'offer' AND event <> 'added'"
_PARTIAL_INDEXES = {
    "search_revisions": f"change (record_id) WHERE {REVISIONS}",
    "search_repriced": "offer (price_changed_at) WHERE price_changed_at IS NOT NULL",
}


def drop_index(connection: Connection) -> None:
    for name in _PARTIAL_INDEXES:
        connection.exec_driver_sql(f"DROP INDEX IF EXISTS {name}")
    for name in (f"{search_talks}_fts", f"{search_offers}_fts", *metadata.tables):
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {name}")


def create_index(connection: Connection) -> None:
    metadata.create_all(connection)
    for name, definition in _PARTIAL_INDEXES.items():
        connection.exec_driver_sql(f"CREATE INDEX {name} ON {definition}")
    if is_postgres(connection):
        connection.exec_driver_sql(_POSTGRES_FUNCTION)
    for table in (search_talks, search_offers):
        for statement in (
            _POSTGRES_TRIGRAMS if is_postgres(connection) else (_SQLITE_TRIGRAMS, _SQLITE_MERGING)
        ):
            connection.exec_driver_sql(statement.format(table=table.name))
