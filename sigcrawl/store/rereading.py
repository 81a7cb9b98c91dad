"""Reading the stored sources anew on every core, while this process writes the results."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field, replace

from sigcrawl.errors import Exit, UnreadablePageError
from sigcrawl.output import drift_message
from sigcrawl.store.reports import Ending, Problem, SiteKey, SiteReport
from sigcrawl.store.saving import Reread
from sigcrawl.store.site_reader import SiteReader
from sigcrawl.store.sources import StoredPage, stored_pages
from sigcrawl.store.visiting import Visit
from sigcrawl.store.writing import Store
from sigcrawl.wrapper import Formats

_BATCHES_A_WORKER = 3

_formats = Formats()  # a worker's, sent once


@dataclass(slots=True)
class _Readings:
    rereads: list[Reread] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    had_records: set[str] = field(default_factory=set)  # by address


def reread_sites(
    store: Store, sites: Sequence[SiteKey], formats: Formats, jobs: int | None
) -> Iterator[SiteReport]:
    run_id = store.start_run("reextract")
    jobs = jobs or os.cpu_count() or 1
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(formats,)) as pool:
        visit: Visit | None = None
        problems: list[Problem] = []
        for site, batch in _read_ahead(pool, _work(store, sites), jobs * _BATCHES_A_WORKER):
            visit = visit or store.open_site(run_id, site, crawled=False)
            if batch:
                kept = sorted(visit.reread(batch.rereads) & batch.had_records)
                message = f"no {site.kind} are found now; the stored ones are kept"
                problems += [*batch.problems, *(Problem("emptied", url, message) for url in kept)]
            else:
                ending = Ending(complete=False, attention=bool(problems), problems=problems)
                yield replace(visit.close(ending), doubts=tuple(problems))
                visit, problems = None, []
    store.finish_run(run_id)


def _work(store: Store, sites: Sequence[SiteKey]) -> Iterator[tuple[SiteKey, list[StoredPage] | None]]:
    """None ends a site."""
    for site in sites:
        for pages in stored_pages(store.database, site):
            yield site, pages
        yield site, None


def _read_ahead(
    pool: ProcessPoolExecutor, work: Iterator[tuple[SiteKey, list[StoredPage] | None]], most: int
) -> Iterator[tuple[SiteKey, _Readings | None]]:
    """In order. `Executor.map` would load every source at once."""
    waiting: deque[tuple[SiteKey, Future[_Readings | None]]] = deque()
    for site, pages in work:
        waiting.append((site, pool.submit(_read, site, pages)))
        if len(waiting) >= most:
            site, future = waiting.popleft()
            yield site, future.result()
    for site, future in waiting:
        yield site, future.result()


def _start_worker(formats: Formats) -> None:
    global _formats
    _formats = formats
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(Exit.FAILED)


def _read(site: SiteKey, pages: list[StoredPage] | None) -> _Readings | None:
    if pages is None:
        return None
    batch = _Readings()
    for stored in pages:
        try:
            reading = SiteReader(site, _formats).read(stored.source, stored.url)
        except UnreadablePageError as error:
            batch.problems.append(Problem("unreadable", stored.url, str(error)))
            continue
        if reading.drift:
            batch.problems.append(Problem("drift", None, drift_message(reading.drift, site.kind, stored.url)))
        if stored.records:
            batch.had_records.add(stored.url)
        batch.rereads.append(
            Reread(stored.page_id, stored.url, stored.source_id, stored.source.fetched_at, reading)
        )
    return batch
