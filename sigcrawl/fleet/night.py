"""Putting a night in the queue, and waiting for its end."""

import asyncio
import time
from collections.abc import Callable, Sequence

from sigcrawl.crawling.outcome import exit_status
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import DatabaseError, Exit, SigcrawlError
from sigcrawl.fleet import queue
from sigcrawl.fleet.jobs import Task, groups_by_host
from sigcrawl.store.database import Database
from sigcrawl.store.health import site_health
from sigcrawl.store.writing import Store

_OUTAGE_SECONDS = 600
_NO_WORKER_SECONDS = 60


def jobs_left(location: str) -> int:
    async def count(database: Database) -> int:
        async with queue.open_queue(database) as queries:
            exists = await queries.has_table(queries.qbe.settings.queue_table)
            return await queue.count_pending(queries, queue.CRAWL) if exists else 0

    with Database.open(location) as database:
        return asyncio.run(count(database))


def queue_night(location: str, sites: Sequence[Site]) -> None:
    """Start a run and queue its jobs. The caller holds the nightly lock, and has seen that none are left."""

    async def fill(store: Store) -> None:
        async with queue.open_queue(store.database) as queries:
            await queries.upgrade()
            # Held sites get a new start each night, and the queue's log never outgrows one.
            await queries.clear_queue(queue.CRAWL)
            await queries.clear_queue_log([queue.CRAWL, queue.CLOSE])
            run_id = store.start_run("nightly")
            await queue.add(
                queries, [*(Task(run_id, group) for group in groups_by_host(sites)), Task(run_id)]
            )

    with Store.open(location) as store:
        asyncio.run(fill(store))


def wait_for_night(location: str, sites: Sequence[Site], keep_lock: Callable[[], None]) -> Exit:
    with Database.open(location) as database:
        asyncio.run(_until_empty(database, keep_lock))
        with database.reading() as connection:
            health = site_health(connection)
    wanted = {(site.kind, site.id) for site in sites}
    return exit_status(each.status for each in health if (each.kind, each.site) in wanted)


async def _until_empty(database: Database, keep_lock: Callable[[], None]) -> None:
    """Outlasts a restart of the database, but not the absence of workers."""
    answered = time.monotonic()
    while True:
        try:
            async with queue.open_queue(database) as queries:
                keep_lock()
                worked = time.monotonic()
                while await queue.has_pending(queries, queue.CRAWL, queue.CLOSE):
                    answered = time.monotonic()
                    if await queue.has_workers(queries):
                        worked = answered
                    elif answered - worked > _NO_WORKER_SECONDS:
                        raise SigcrawlError(
                            f"no worker has been connected for {_NO_WORKER_SECONDS} s. "
                            "The night stays in the queue: start `sigcrawl worker`"
                        )
                    await asyncio.sleep(queue.POLL_SECONDS)
                return
        except DatabaseError:
            if time.monotonic() - answered > _OUTAGE_SECONDS:
                raise
            await asyncio.sleep(queue.POLL_SECONDS)
