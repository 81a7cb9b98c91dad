"""A worker: runs the queue's jobs, several at a time, and outlasts a restart of the database."""

import asyncio
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NoReturn

import psycopg
from pgqueuer import Job, Queries, QueueManager, RetryRequested

from sigcrawl import limits
from sigcrawl.config import locations
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.run import start_logging
from sigcrawl.crawling.setting_checks import check_for_site_spiders
from sigcrawl.crawling.setup import Settings
from sigcrawl.errors import ConfigError, DatabaseError, HeldError, SigcrawlError
from sigcrawl.fleet import queue, site_jobs
from sigcrawl.fleet.crawl_loop import CrawlLoop
from sigcrawl.fleet.jobs import Task
from sigcrawl.store.reports import Problem
from sigcrawl.store.writing import Store

_RECONNECT_SECONDS = 1
_Handler = Callable[[Job], Coroutine[Any, Any, None]]


@dataclass(frozen=True, slots=True)
class WorkerOptions:
    jobs: int
    drain: bool
    patience: timedelta
    settings: Settings


def work(location: str, options: WorkerOptions) -> None:
    """Until a signal comes or, with `drain`, until the queue is empty."""
    # A faulty setting or format file is named before any job is taken.
    check_for_site_spiders(options.settings)
    site_jobs.formats_for(None, options.settings[locations.FORMATS_VARIABLE])
    start_logging(options.settings)
    logging.getLogger("pgqueuer").addFilter(_is_unexpected)
    asyncio.run(_work(location, options))


async def _work(location: str, options: WorkerOptions) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    has_begun = is_connected = False
    while not stopping.is_set():
        try:
            with Store.open(location) as store, CrawlLoop() as crawls:
                async with queue.open_queue(store.database, queue.WORKER) as queries:
                    await queries.upgrade()
                    has_begun = is_connected = True
                    site_jobs.say(f"Taking jobs from {store.database.name}")
                    await _JobRunner(store, crawls, queries, options).run(stopping)
        except DatabaseError as error:
            if not has_begun:
                raise
            if is_connected:
                site_jobs.say(f"{error}; waiting for it to come back")
            is_connected = False
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), _RECONNECT_SECONDS)


class _JobRunner:
    """The work done over one connection. Its crawls end with it, since another worker may take them over."""

    def __init__(self, store: Store, crawls: CrawlLoop, queries: Queries, options: WorkerOptions) -> None:
        self._store = store
        self._queries = queries
        self._options = options
        self._crawls = crawls
        self._manager = QueueManager(queries)
        self._over = asyncio.create_task(self._manager.shutdown.wait())
        self._manager.entrypoint(queue.CRAWL, on_failure="hold")(self._returning_unfinished(self._crawl))
        self._manager.entrypoint(queue.CLOSE)(self._returning_unfinished(self._close))

    async def run(self, stopping: asyncio.Event) -> None:
        jobs, patience = self._options.jobs, self._options.patience
        running = asyncio.create_task(
            self._manager.run(
                dequeue_timeout=patience / 4,
                batch_size=max(1, jobs // 8),
                max_concurrent_tasks=jobs,
                heartbeat_timeout=patience,
            )
        )
        try:
            while not (stopping.is_set() or running.done()):
                # Asked even without `drain`: this is also how a lost connection is noticed.
                is_busy = await queue.has_pending(self._queries, queue.CRAWL, queue.CLOSE)
                if self._options.drain and not is_busy:
                    stopping.set()
                else:
                    await asyncio.wait([running], timeout=queue.POLL_SECONDS)
        finally:
            self._manager.shutdown.set()
            await running

    def _returning_unfinished(self, handler: _Handler) -> Callable[[Job], Awaitable[None]]:
        """pgqueuer deletes a job that is cancelled, so one that is cut short must ask to go back."""

        async def handle(job: Job) -> None:
            handling = asyncio.create_task(handler(job))
            await asyncio.wait([handling, self._over], return_when=asyncio.FIRST_COMPLETED)
            if handling.cancel():
                await asyncio.wait([handling])
            if handling.cancelled():
                raise RetryRequested(timedelta(0), "its worker stopped")
            try:
                handling.result()
            except (DatabaseError, ConfigError, psycopg.Error) as error:
                site_jobs.say(f"A job goes back to the queue: {error}")
                raise RetryRequested(self._options.patience, str(error)) from None

        return handle

    async def _crawl(self, job: Job) -> None:
        task = Task.from_payload(job.payload)
        # pgqueuer counts the times that a job was handed back, but not those that its worker died.
        history = await self._queries.job_log_history(job.id)
        deaths = sum(entry.status == "picked" for entry in history) - job.attempts - 1
        if deaths >= limits.JOB_DEATHS:
            cause = Problem(Cause.LOST, None, f"{deaths} workers died or lost the database while crawling it")
            await self._hold(task, dict.fromkeys(task.sites, cause), "held")
        if not (failed := await self._crawls.run(site_jobs.crawl(self._store, task, self._options.settings))):
            return
        if task.attempt >= limits.JOB_ATTEMPTS:
            await self._hold(task, failed, f"held after {task.attempt} tries")
        # A job of their own, so that the host's healthy sites are not crawled again.
        again = replace(task, sites=tuple(failed), attempt=task.attempt + 1)
        await queue.add(self._queries, [again], self._options.patience * task.attempt)

    async def _hold(self, task: Task, failed: site_jobs.Failures, note: str) -> NoReturn:
        await self._crawls.run(site_jobs.record_held(self._store, task.run_id, failed, note))
        raise HeldError(", ".join(site.id for site in failed))

    async def _close(self, job: Job) -> None:
        while await queue.has_pending(self._queries, queue.CRAWL):
            await asyncio.sleep(queue.POLL_SECONDS)
        await self._crawls.run(site_jobs.finish_night(self._store, Task.from_payload(job.payload).run_id))


def _is_unexpected(record: logging.LogRecord) -> bool:
    """The worker tells of held jobs and of a lost database in a line, in place of pgqueuer's tracebacks."""
    error = record.exc_info[1] if record.exc_info else sys.exception()
    return not isinstance(error, SigcrawlError | psycopg.OperationalError)
