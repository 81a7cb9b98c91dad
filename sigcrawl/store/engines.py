"""From what a user calls a database to a SQLAlchemy engine that is set up for it."""

import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from sqlalchemy import URL, Engine, NullPool, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from sigcrawl.errors import ConfigError, DatabaseError

_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
_SCHEME = re.compile(r"([A-Za-z][\w+]+)://")
_EXPECTED = "a file's path, or postgresql://USER:PASSWORD@HOST/NAME"
# The address is not quoted back: what cannot be parsed cannot be cleared of its password.
_MALFORMED = f"the database's address is malformed: give {_EXPECTED}, with any @ in the password as %40"
_MEANT_AS_SERVER = re.compile(r"^postgres\S*?:|\b(?:dbname|password) ?=|://", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Address:
    url: URL
    path: Path | None = None  # for SQLite

    @classmethod
    def parse(cls, location: str) -> Self:
        location = location.strip()
        scheme = _SCHEME.match(location)
        if not scheme and _MEANT_AS_SERVER.search(location):
            raise ConfigError(_MALFORMED)
        if not scheme:
            return cls._of_file(location)
        backend = scheme[1].lower().partition("+")[0]
        if backend not in ("sqlite", "postgres", "postgresql"):
            raise ConfigError(f"a database cannot be a {backend}:// address: give {_EXPECTED}")
        try:
            url = make_url(location)
        except (ArgumentError, ValueError):
            url = None
        if url is None or "@" in f"{url.host}{url.database if backend != 'sqlite' else ''}":
            raise ConfigError(_MALFORMED)
        if backend == "sqlite":
            return cls._of_file(url.database or "")
        if not find_spec("psycopg"):
            raise ConfigError("PostgreSQL needs an extra: pip install 'sigcrawl[postgres]'")
        return cls(url.set(drivername="postgresql+psycopg"))

    @classmethod
    def _of_file(cls, name: str) -> Self:
        path = Path(name).expanduser()
        if name == ":memory:" or path.is_dir():
            raise ConfigError(f"the database must be a file, and `{name}` is not one")
        return cls(URL.create("sqlite"), path)

    @property
    def name(self) -> str:
        """Safe to print."""
        if self.path:
            return str(self.path)
        url = self.url.set(drivername="postgresql").difference_update_query(["password", "sslpassword"])
        return url.render_as_string(hide_password=True)

    def without_password(self, message: str) -> str:
        secrets = [self.url.password, *self.url.normalized_query.get("password", ())]
        for secret in filter(None, secrets):
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message


def create(address: Address, read_only: bool) -> Engine:
    if path := address.path:
        connect = _read_file if read_only else _write_file
        # A reader opens the file anew each time, since it may have been replaced.
        pooling = {"poolclass": NullPool} if read_only else {"poolclass": QueuePool, "max_overflow": -1}
        return create_engine(address.url, creator=lambda: connect(path), **pooling)
    settings = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"}
    return create_engine(
        address.url,
        connect_args={key: value for key, value in settings.items() if key not in address.url.query},
        execution_options={"postgresql_readonly": True} if read_only else {},
        pool_pre_ping=True,
        use_native_hstore=False,
    )


def _connect(path: Path, query: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{query}",
        uri=True,
        timeout=_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=512,
    )


def _has_log(path: Path) -> bool:
    return Path(f"{path.resolve()}-wal").exists()


def _is_read_without_locks(path: Path) -> bool:
    return not _has_log(path) and not os.access(path.resolve().parent, os.W_OK)


@contextmanager
def refusing_torn_reads(path: Path | None) -> Iterator[None]:
    """Where a reader can take no lock, another user's writer may change the file beneath it."""
    before = path.stat().st_mtime_ns if path and path.exists() and _is_read_without_locks(path) else None
    yield
    if path and before is not None and path.stat().st_mtime_ns != before:
        raise DatabaseError(f"{path} was written to while it was being read: try again")


def _read_file(path: Path) -> sqlite3.Connection:
    if _has_log(path):
        query = "mode=ro"
    elif _is_read_without_locks(path):
        query = "immutable=1"  # nothing else opens a WAL file where no log can be made
    else:
        query = "mode=rw"  # mode=ro would leave an empty log and its index behind
    connection = _connect(path, query)
    connection.execute("PRAGMA query_only = ON")
    return connection


def _write_file(path: Path) -> sqlite3.Connection:
    if not path.exists():
        _make_file(path)
    connection = _connect(path, "mode=rwc")
    _switch_to_wal(connection)
    # With WAL this survives a crash or a power cut whole; the cut may cost the last few pages.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -16000")
    connection.execute("PRAGMA wal_autocheckpoint = 8000")
    return connection


def _make_file(path: Path) -> None:
    """It appears with its header written, so that a file of 0 bytes always means a loss."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DatabaseError(f"cannot make the folder of {path}: {error.strerror}") from None
    # If another process was first, or the file system has no links, SQLite opens or makes the file itself.
    with suppress(OSError), TemporaryDirectory(dir=path.parent) as folder:
        with closing(_connect(Path(folder, "new"), "mode=rwc")) as connection:
            _switch_to_wal(connection)
        path.hardlink_to(Path(folder, "new"))


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """Of two processes that switch at once, one is refused without the usual wait."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
