"""What a worker does with a job's sites. All of it uses the store, so all of it runs on the crawls' loop."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from sigcrawl.config import locations
from sigcrawl.crawling.outcome import Outcome
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.run import crawl_sites
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.setup import Settings
from sigcrawl.crawling.sites import Site
from sigcrawl.errors import Exit
from sigcrawl.fleet.jobs import Task
from sigcrawl.store.reports import Ending, Problem
from sigcrawl.store.writing import Store
from sigcrawl.text import clean
from sigcrawl.wrapper import Formats, load_formats

Failures = dict[Site, Problem]

# Another try may mend these. A refusal is an answer, and is not asked for again.
_PASSING = (Cause.UNREACHABLE, Cause.BROKEN, Cause.SERVER_ERROR, Cause.LOST)


async def crawl(store: Store, task: Task, settings: Settings) -> Failures:
    """Gives the sites that are worth another try."""
    session = Session(store, formats_for(task.run_id, settings[locations.FORMATS_VARIABLE]), task.run_id)
    try:
        await crawl_sites(task.sites, session, settings)
    except Exception as fault:
        # A job that raised would be held with no word of it in `status`.
        logging.exception("The crawl of %s failed", task.sites[0].id)
        session.halt(f"a fault in sigcrawl: {fault!r}")
    for each in session.outcome.sites:
        report, first = each.report, f"; {each.problems[0]}" if each.problems else ""
        say(f"{each.site.id}: {report.status}, {report.pages:,} pages, {report.records:,} records{first}")
    return _worth_another_try(task.sites, session.outcome)


def _worth_another_try(sites: Sequence[Site], outcome: Outcome) -> Failures:
    failed = dict.fromkeys(sites, Problem(Cause.LOST, None, outcome.failure or ""))
    for each in outcome.sites:
        passing = [problem for problem in each.problems if problem.cause in _PASSING]
        if passing and each.status == Exit.FAILED:
            failed[each.site] = passing[0]
        else:
            del failed[each.site]
    return failed


async def record_held(store: Store, run_id: int, failed: Failures, note: str) -> None:
    for site, problem in failed.items():
        held = replace(problem, message=f"{problem.message} ({note})")
        store.open_site(run_id, site.key).close(Ending(False, failed=True, problems=[held]))
        say(f"{site.id}: {held}")


async def finish_night(store: Store, run_id: int) -> None:
    store.finish_run(run_id)
    say("The night is done.")


@lru_cache(maxsize=1)
def formats_for(_run_id: int | None, folder: str | None) -> Formats:
    """Read once a night, so that an edited format needs no restart."""
    return load_formats(locations.format_folders(folder))


def say(line: str) -> None:
    print(f"{clean(line)}\n", end="", flush=True)  # one write, as two threads share the output
