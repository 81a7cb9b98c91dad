"""How a crawl went."""

from collections.abc import Iterable
from dataclasses import dataclass

from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import Exit
from sigcrawl.store.reports import Problem, SiteReport


@dataclass(frozen=True, slots=True)
class SiteOutcome:
    site: Site
    report: SiteReport
    problems: tuple[Problem, ...]  # what needs attention
    notes: tuple[Problem, ...]  # what does not, such as dead links

    @property
    def status(self) -> Exit:
        return exit_status([self.report.status])


@dataclass(frozen=True, slots=True)
class Outcome:
    sites: tuple[SiteOutcome, ...]  # those that were finished
    failure: str | None = None  # an interruption, a lost page, or trouble with the database
    interrupted: bool = False

    @property
    def status(self) -> Exit:
        causes = {problem.cause for site in self.sites for problem in site.problems}
        if self.failure or Cause.LOST in causes:
            return Exit.FAILED
        return exit_status(site.report.status for site in self.sites)


def exit_status(statuses: Iterable[str]) -> Exit:
    """From the statuses of a run's sites. A run has failed only if all of them have."""
    found = set(statuses)
    if found <= {"ok"}:
        return Exit.OK
    return Exit.FAILED if found == {"failed"} else Exit.ATTENTION
