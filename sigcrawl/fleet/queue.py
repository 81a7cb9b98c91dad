"""The queue, kept by pgqueuer in the same database as the records."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

import psycopg
from pgqueuer import PsycopgDriver, Queries
from pgqueuer.domain.types import QueueEntrypoint
from pgqueuer.ports.driver import NotifyCallback
from psycopg.types.string import TextLoader

from sigcrawl.errors import DatabaseError
from sigcrawl.fleet.jobs import Task
from sigcrawl.store.database import Database

CRAWL = QueueEntrypoint("sigcrawl.crawl")
# Each night's last job, which ends its run once no crawl is left.
CLOSE = QueueEntrypoint("sigcrawl.close")
POLL_SECONDS = 0.5
WORKER = "sigcrawl worker"  # the name of its connections

_SILENT_MILLISECONDS = 20_000


class _Driver(PsycopgDriver):
    """Listens on a second connection: on a shared one, each query waits up to a second for the listener."""

    def __init__(self, connection: psycopg.AsyncConnection, listener: PsycopgDriver) -> None:
        super().__init__(connection)
        self._listener = listener

    async def add_listener(self, channel: str, callback: NotifyCallback) -> None:
        await self._listener.add_listener(channel, callback)

    async def remove_listener(self, channel: str, callback: NotifyCallback) -> None:
        await self._listener.remove_listener(channel, callback)


@asynccontextmanager
async def open_queue(database: Database, client: str = "sigcrawl") -> AsyncIterator[Queries]:
    """Trouble with the server becomes a `DatabaseError`."""
    connect = partial(
        psycopg.AsyncConnection.connect,
        database.dsn,
        application_name=client,
        autocommit=True,
        tcp_user_timeout=_SILENT_MILLISECONDS,
    )
    try:
        async with (
            await connect() as asking,
            await connect() as listening,
            PsycopgDriver(listening) as listener,
        ):
            # pgqueuer parses its log's JSON itself, and fails on what psycopg has parsed already.
            asking.adapters.register_loader("jsonb", TextLoader)
            yield Queries(_Driver(asking, listener))
    except psycopg.Error as error:
        raise DatabaseError(
            f"cannot use the queue in {database.name}: {' '.join(str(error).split())}"
        ) from None


async def add(queries: Queries, tasks: Sequence[Task], delay: timedelta | None = None) -> None:
    """All or none. Jobs with more sites go first, as they take longest, and the closing job goes last."""
    await queries.enqueue(
        [CRAWL if task.sites else CLOSE for task in tasks],
        [task.as_payload() for task in tasks],
        [len(task.sites) for task in tasks],
        [delay] * len(tasks),
        [task.key for task in tasks],
        on_conflict="skip",
    )


async def count_pending(queries: Queries, *entrypoints: QueueEntrypoint) -> int:
    """The jobs that are waiting or being run. Held ones are neither."""
    sizes = await queries.queue_size()
    return sum(size.count for size in sizes if size.entrypoint in entrypoints and size.status != "failed")


async def has_pending(queries: Queries, *entrypoints: QueueEntrypoint) -> bool:
    # The first question costs the same however long the queue is.
    return bool(await queries.queued_work(list(entrypoints)) or await count_pending(queries, *entrypoints))


async def has_workers(queries: Queries) -> bool:
    connected = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1"
    return bool(await queries.driver.fetch(connected, WORKER))
