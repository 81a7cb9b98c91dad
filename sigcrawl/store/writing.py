"""The store as a crawl, an import or a nightly run sees it."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sigcrawl.errors import DatabaseError
from sigcrawl.store import runs
from sigcrawl.store.database import Database
from sigcrawl.store.locks import RunLock
from sigcrawl.store.reports import SiteKey
from sigcrawl.store.sql import Turn
from sigcrawl.store.times import Clock, stamp, utc_now
from sigcrawl.store.visiting import Visit

if TYPE_CHECKING:
    from sigcrawl.store.site_reader import SiteReader


class Store:
    """For one thread at a time. Any number of processes may each have one on the same database."""

    def __init__(self, database: Database, clock: Clock = utc_now) -> None:
        self.database = database
        self._clock = clock
        self._visits: dict[tuple[str, str], Visit] = {}  # each site's latest
        self._run_lock: RunLock | None = None

    @classmethod
    def open(cls, location: str | Path, clock: Clock = utc_now) -> Self:
        return cls(Database.open(location), clock)

    def start_run(self, command: str) -> int:
        self.database.rest()
        with self.database.writing() as connection:
            return runs.start_run(connection, command, stamp(self._clock()))

    def finish_run(self, run_id: int) -> None:
        self.database.rest()
        with self.database.writing() as connection:
            runs.finish_run(connection, run_id, stamp(self._clock()))

    def open_site(
        self, run_id: int, site: SiteKey, crawled: bool = True, reader: "SiteReader | None" = None
    ) -> Visit:
        """A visit that is not `crawled` says nothing of the site's health, and makes no news.

        With a `reader`, a shop's new pages are compared with the stored ones as they would be read today.
        """
        self.database.rest()
        if crawled:
            self._show_alive(run_id)
        with self.database.writing(Turn.SITES) as connection:
            row = runs.open_visit(connection, run_id, site, crawled, stamp(self._clock()))
        visit = self._visits[site.kind, site.id] = Visit(self.database, self._clock, row, reader)
        if crawled:
            visit.follow_site_list(site)
        return visit

    def _show_alive(self, run_id: int) -> None:
        """A visit that is `running` while no process holds its run's lock was killed."""
        if self._run_lock and self._run_lock.run_id != run_id:
            self._run_lock.release()
            self._run_lock = None
        self._run_lock = self._run_lock or RunLock(self.database, run_id)
        self._run_lock.take()

    def close(self) -> None:
        with suppress(DatabaseError):  # it may be the very reason that a site is still open
            for visit in self._visits.values():
                if not visit.is_closed:
                    visit.abandon()
        self._visits.clear()
        if self._run_lock:
            self._run_lock.release()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
