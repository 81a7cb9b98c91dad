"""A named lock on a database, which ends with the process that holds it."""

from contextlib import suppress
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import BigInteger, Connection, func, literal, select
from sqlalchemy.exc import DBAPIError

from sigcrawl.store.database import Database
from sigcrawl.store.hashes import hash_text


class Lock:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._file = FileLock(f"{database.path.resolve()}.{name}.lock") if database.path else None
        self._taking = select(func.pg_try_advisory_lock(literal(hash_text(name), BigInteger)))
        self._connection: Connection | None = None

    def take(self) -> bool:
        """Whether this process holds it now. PostgreSQL forgets it at a restart, so take it again then."""
        if self._file:
            with suppress(Timeout):
                self._file.acquire(blocking=False)
            return self._file.is_locked
        if self._connection:
            with suppress(DBAPIError):
                return bool(self._connection.scalar(self._taking))
            self._release()
        with self._database.explaining():
            self._connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            return bool(self._connection.scalar(self._taking))

    def _release(self) -> None:
        if self._file:
            self._file.release(force=True)
        if self._connection:
            self._connection.invalidate()  # back in the pool, it would keep the lock
            self._connection.close()
            self._connection = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()
