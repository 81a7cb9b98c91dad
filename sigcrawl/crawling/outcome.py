"""How a crawl went."""

from dataclasses import dataclass

from sigcrawl.errors import Exit
from sigcrawl.sites import Site
from sigcrawl.store.reports import Problem, SiteReport

_EXITS = {"ok": Exit.OK, "attention": Exit.ATTENTION, "failed": Exit.FAILED}


@dataclass(frozen=True, slots=True)
class SiteOutcome:
    site: Site
    report: SiteReport
    problems: tuple[Problem, ...]  # what needs attention
    notes: tuple[Problem, ...]  # what does not, such as dead links

    @property
    def status(self) -> Exit:
        return _EXITS[self.report.status]


@dataclass(frozen=True, slots=True)
class Outcome:
    sites: tuple[SiteOutcome, ...]  # those that were finished
    failure: str | None = None  # an interruption, a lost page, or trouble with the database
    interrupted: bool = False

    @property
    def status(self) -> Exit:
        statuses = {site.status for site in self.sites}
        if self.failure or statuses == {Exit.FAILED}:
            return Exit.FAILED
        return Exit.OK if statuses <= {Exit.OK} else Exit.ATTENTION
