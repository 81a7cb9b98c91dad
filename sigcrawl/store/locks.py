"""A named lock on a database, which ends with the process that holds it."""

from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import BigInteger, Connection, func, literal, select, text
from sqlalchemy.exc import DBAPIError

from sigcrawl.store.database import Database
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.sql import is_postgres

_HELD_IN_POSTGRES = text("""
SELECT EXISTS (
    SELECT FROM pg_locks AS l JOIN pg_database AS d ON d.oid = l.database
    WHERE d.datname = current_database() AND l.locktype = 'advisory'
      AND ((l.classid::bigint << 32) | l.objid::bigint) = :key
)""")


class Lock:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._file = FileLock(_lock_file(database.path, name)) if database.path else None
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
            self.release()
        with self._database.explaining():
            self._connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            return bool(self._connection.scalar(self._taking))

    def release(self) -> None:
        if self._file:
            self._file.release(force=True)
        if self._connection:
            self._connection.invalidate()  # back in the pool, it would keep the lock
            self._connection.close()
            self._connection = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


class RunLock(Lock):
    """Shows that a run is still crawling. In PostgreSQL, all the workers of a night hold it."""

    def __init__(self, database: Database, run_id: int) -> None:
        super().__init__(database, f"run-{run_id}")
        self._taking = select(
            func.pg_try_advisory_lock_shared(literal(hash_text(f"run-{run_id}"), BigInteger))
        )
        self.run_id = run_id

    def release(self) -> None:
        """Removes the files that killed runs have left, too."""
        super().release()
        if path := self._database.path and self._database.path.resolve():
            for file in path.parent.glob(f"{escape(path.name)}.run-*.lock"):
                with suppress(OSError):
                    if not _is_held(file):
                        file.unlink()


def is_alive(connection: Connection, run_id: int) -> bool:
    """Whether any process holds the run's `RunLock`."""
    if is_postgres(connection):
        return bool(connection.scalar(_HELD_IN_POSTGRES, {"key": hash_text(f"run-{run_id}")}))
    path = connection.exec_driver_sql("PRAGMA database_list").all()[0].file
    return _is_held(_lock_file(Path(path), f"run-{run_id}"))


def _lock_file(database: Path, name: str) -> Path:
    return Path(f"{database.resolve()}.{name}.lock")


def _is_held(file: Path) -> bool:
    """Another user's file cannot be tried, and counts as held."""
    if not file.exists():
        return False
    with suppress(Timeout, PermissionError), FileLock(file, blocking=False):
        return False
    return True
