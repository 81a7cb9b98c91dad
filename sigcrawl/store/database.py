"""Opening a database: finding it, making sure that it is ours, and saying what is wrong when it fails."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, Self

from sqlalchemy import Connection, Engine, inspect, text
from sqlalchemy.exc import DBAPIError

from sigcrawl.errors import DatabaseError
from sigcrawl.store import engines, schema
from sigcrawl.store.engines import Address
from sigcrawl.store.sql import Turn

Mode = Literal["read", "update", "write"]

LEAST_SQLITE = (3, 35)  # for RETURNING and DROP COLUMN
LEAST_POSTGRES = (13,)  # for trim_scale

# Looking for damage reads the whole file, which is too much to ask of every command once it is large.
_CHECKED_BYTES = 64 * 1024 * 1024
# Plans are prepared once and kept, and must still hold when a small table has grown.
_BEGIN_IN_POSTGRES = "BEGIN; SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_LOCK_SPACE = 0x53494743  # "SIGC": keeps our advisory locks apart from other programs'
_FIRST_STEP = (
    "fill it with `sigcrawl crawl sigpro` or `sigcrawl crawl shops`, try `sigcrawl demo`, "
    "or name another with --db"
)


def _too_old(name: str, least: tuple[int, ...], found: tuple[int | str, ...]) -> DatabaseError:
    needed, present = (".".join(map(str, version)) for version in (least, found))
    return DatabaseError(f"sigcrawl needs {name} {needed} or later, and this is {name} {present}")


class Database:
    def __init__(self, address: Address, engine: Engine) -> None:
        self._address = address
        self._writer: Connection | None = None
        self.engine = engine
        self.name = address.name
        self.path = address.path
        self.is_postgres = address.path is None

    @classmethod
    def open(cls, location: str | Path, mode: Mode = "write") -> Self:
        """Only "write" creates a database. One that is not ours is refused before anything is written."""
        address = Address.parse(str(location))
        revision = cls._inspect(address, thorough=mode != "read")
        if revision is None and mode != "write":
            raise DatabaseError(f"there is no database at {address.name} yet: {_FIRST_STEP}")
        if revision != schema.REVISION:
            cls._migrate(address, revision)
        return cls(address, engines.create(address, read_only=mode == "read"))

    @classmethod
    def _inspect(cls, address: Address, thorough: bool) -> str | None:
        """The schema's revision, or None where there is nothing yet."""
        if address.path and sqlite3.sqlite_version_info < LEAST_SQLITE:
            raise _too_old("SQLite", LEAST_SQLITE, sqlite3.sqlite_version_info)
        if address.path and not address.path.exists():
            return None
        if address.path and not address.path.stat().st_size:
            raise DatabaseError(
                f"{address.name} is empty (0 bytes), so whatever it held is lost: "
                "put a backup in its place, or delete it to start anew"
            )
        with cls(address, engines.create(address, read_only=True)) as database, database.reading() as reader:
            if (
                database.is_postgres
                and (version := reader.dialect.server_version_info or ()) < LEAST_POSTGRES
            ):
                raise _too_old("PostgreSQL", LEAST_POSTGRES, version)
            tables = inspect(reader).get_table_names()
            if schema.VERSION_TABLE not in tables:
                if others := [name for name in tables if not name.startswith("pgqueuer")]:
                    raise database._refusal(f"is not a sigcrawl database (it has a table `{others[0]}`)")
                return None
            if thorough and address.path and address.path.stat().st_size <= _CHECKED_BYTES:
                verdict = reader.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
                if verdict != "ok":
                    raise database._refusal(f"is corrupt ({verdict.splitlines()[-1]})")
            return str(reader.scalar(text(f"SELECT version_num FROM {schema.VERSION_TABLE}")))

    @classmethod
    def _migrate(cls, address: Address, revision: str | None) -> None:
        from sigcrawl.store import migrations

        with cls(address, engines.create(address, read_only=False)) as database:
            if revision is not None and not migrations.knows(revision):
                raise DatabaseError(
                    f"{address.name} is from a newer version of sigcrawl (its schema is {revision}, ours is "
                    f"{schema.REVISION}) and was left untouched: upgrade sigcrawl"
                )
            with database.writing(Turn.MIGRATING) as connection:
                migrations.upgrade(connection)

    def _refusal(self, cause: str) -> DatabaseError:
        return DatabaseError(f"{self.name} {cause} and was left untouched: name another with --db")

    @property
    def dsn(self) -> str:
        """The PostgreSQL address as libpq takes it, password included."""
        return self._address.url.set(drivername="postgresql").render_as_string(hide_password=False)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the driver's errors into a `DatabaseError` that names this database and the cause."""
        try:
            yield
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = getattr(error, "orig", error)
            raise DatabaseError(self._address.without_password(self._explain(cause))) from None

    def _explain(self, error: BaseException) -> str:
        said = " ".join(str(error).split())
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return str(self._refusal("is not a database, or is corrupt,"))
            case sqlite3.SQLITE_CORRUPT:
                return f"{self.name} is corrupt ({said}): restore a backup, or try `.recover` in sqlite3"
            case sqlite3.SQLITE_FULL:
                return f"cannot write {self.name}: the disk is full"
            case sqlite3.SQLITE_IOERR:
                return f"cannot use {self.name}: {said}; is the disk full?"
            case sqlite3.SQLITE_BUSY:
                return f"{self.name} is locked: another program has been writing to it for too long"
        return f"cannot use the database {self.name}: {said}"

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees the database as it was at one moment. Any thread may ask for one."""
        with self.explaining(), engines.refusing_torn_reads(self.path), self.engine.connect() as connection:
            if self.is_postgres:
                connection.execution_options(isolation_level="REPEATABLE READ")
            connection.begin()
            if not self.is_postgres:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def looking_up(self) -> Iterator[Connection]:
        """The writer's own connection, outside any transaction: the cheapest way to run one `Sql`."""
        with self.explaining():
            if self._writer is None:
                self._writer = self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            try:
                yield self._writer
            except BaseException:
                # Closing rolls back, and after a lost server the next use connects afresh.
                self._writer.invalidate()
                self.rest()
                raise

    @contextmanager
    def writing(self, turn: int | None = None) -> Iterator[Connection]:
        """One transaction, for one thread at a time. It waits for others that took the same `Turn`."""
        # SQLite has one writer at a time in any case, but waits for it only if asked at the start.
        begin = "BEGIN IMMEDIATE"
        if self.is_postgres:
            lock = "" if turn is None else f"; SELECT pg_advisory_xact_lock({_LOCK_SPACE}, {turn:d})"
            begin = _BEGIN_IN_POSTGRES + lock
        with self.looking_up() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.exec_driver_sql("COMMIT")

    def rest(self) -> None:
        """Give the writer's connection back. The next is tested first, so a restarted server is no error."""
        if self._writer is not None:
            writer, self._writer = self._writer, None
            with suppress(DBAPIError, self.engine.dialect.loaded_dbapi.Error):
                writer.close()

    def close(self) -> None:
        self.rest()
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
