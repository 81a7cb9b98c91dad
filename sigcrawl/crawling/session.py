"""What the spiders, the pipelines and the caller of one crawl share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from scrapy.settings import BaseSettings

from sigcrawl.config import locations
from sigcrawl.crawling.outcome import Outcome, SiteOutcome
from sigcrawl.errors import DatabaseError
from sigcrawl.records import Reading
from sigcrawl.store.writing import Store
from sigcrawl.wrapper import Formats, load_formats


@dataclass(slots=True)
class Session:
    """One crawl's share of a run. A worker's store, formats and run serve many sessions."""

    store: Store
    formats: Formats
    run_id: int
    is_quiet: bool = True
    on_reading: Callable[[str, Reading], None] | None = None
    finished: list[SiteOutcome] = field(default_factory=list)
    failure: str | None = None
    is_halted: bool = False
    interrupted: bool = False

    @classmethod
    def open(cls, database: str, settings: BaseSettings, command: str = "crawl") -> Self:
        """Start a run of its own, which `close` ends."""
        formats = formats_in(settings)
        store = Store.open(database)
        try:
            return cls(store, formats, store.start_run(command))
        except DatabaseError:
            store.close()
            raise

    def close(self) -> None:
        with self.store:
            if not self.is_halted:
                try:
                    self.store.finish_run(self.run_id)
                except DatabaseError as error:
                    self.halt(str(error))

    def fail(self, reason: str) -> None:
        """The crawl goes on, but will end as a failure."""
        self.failure = self.failure or reason

    def halt(self, reason: str) -> None:
        if not self.is_halted:
            self.is_halted, self.failure = True, reason

    def interrupt(self) -> None:
        self.interrupted = True
        self.halt("interrupted; the pages read so far are stored")

    @property
    def outcome(self) -> Outcome:
        return Outcome(tuple(self.finished), self.failure, self.interrupted)


def formats_in(settings: BaseSettings) -> Formats:
    return load_formats(locations.format_folders(settings[locations.FORMATS_VARIABLE]))
