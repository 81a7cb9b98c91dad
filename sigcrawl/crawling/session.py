"""What the spiders, the pipelines and the caller of one crawl share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sigcrawl.crawling.outcome import Outcome, SiteOutcome
from sigcrawl.records import Reading
from sigcrawl.store.writing import Store
from sigcrawl.wrapper import Formats


@dataclass(slots=True)
class Session:
    """Make one for each call of `crawl_sites`. The store, the formats and the run may serve many."""

    store: Store
    formats: Formats
    run_id: int
    on_reading: Callable[[str, Reading], None] | None = None
    finished: list[SiteOutcome] = field(default_factory=list)
    pages: int = 0
    records: int = 0
    failure: str | None = None
    is_halted: bool = False
    interrupted: bool = False

    def halt(self, reason: str) -> None:
        if not self.is_halted:
            self.is_halted, self.failure = True, reason

    def interrupt(self) -> None:
        self.interrupted = True
        self.halt("interrupted; the pages read so far are stored")

    @property
    def outcome(self) -> Outcome:
        return Outcome(tuple(self.finished), self.failure, self.interrupted)
