"""One site's crawl from start to verdict: what to fetch next, what went wrong, and whether it matters."""

from hashlib import blake2b
from shlex import quote
from time import monotonic

from sigcrawl.crawling.addresses import lasting_url
from sigcrawl.crawling.frontier import Frontier, Target
from sigcrawl.crawling.leads import Leads, Rank
from sigcrawl.crawling.outcome import SiteOutcome
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.sites import Site
from sigcrawl.output import drift_message
from sigcrawl.records import Drift
from sigcrawl.store.reports import Ending, KnownPage, Problem

# Every site has some of these. They matter only on a page that is known to count.
_EVERYDAY = (Cause.DEAD_LINK, Cause.NOT_A_PAGE, Cause.OFF_SITE, Cause.ROBOTS)
# These notes become problems when they may be why a site gave nothing.
_EXCUSES = (Cause.ROBOTS, Cause.SCRIPTED)


class SiteCrawl:
    def __init__(self, site: Site, session: Session, seconds: float) -> None:
        self.site = site
        self.visit = session.store.open_site(session.run_id, site.key)
        self.frontier = Frontier(site, self._held_records)
        self.deadline = monotonic() + seconds
        self._seconds = seconds
        # What the site list says that changes how a page is read or where it leads.
        options = (site.encoding, site.currency, site.follow, site.next, site.within)
        self.options_digest = blake2b(ascii(options).encode(), digest_size=4).hexdigest()
        self._session = session
        self._problems: list[Problem] = []
        self._notes: list[Problem] = []
        self._is_complete = True
        self._is_late = self._awaits_program = False
        self._pages = self._records = 0

    def known(self, url: str) -> KnownPage | None:
        return self.visit.known(lasting_url(url))

    def read(self, target: Target, leads: Leads, records: int, drift: Drift | None) -> None:
        """A page was stored, or found unchanged."""
        self._pages += 1
        self._records += records
        self._session.pages += 1
        self._session.records += records
        if drift:
            url = lasting_url(target.url)
            self._problems.append(Problem(Cause.DRIFT, None, drift_message(drift, self.site.kind, url)))
        if not records:
            self._note_empty(target, leads)
        if beyond := self.frontier.follow(target, leads):
            self.failed(
                Target(beyond, Rank.NEXT), Cause.OFF_SITE, "the next page is off the site; add it to `allow`"
            )

    def redirected(self, target: Target, url: str, is_permanent: bool) -> None:
        try:
            is_followed = self.frontier.redirect(target, url)
        except FetchError as error:
            self.failed(target, error.cause, str(error))
            return
        if not is_followed and not is_permanent and self._ever_held_records(target):
            self.failed(target, Cause.REDIRECT, f"held records, but now redirects to {lasting_url(url)}")

    def failed(self, target: Target, cause: Cause, message: str) -> None:
        if monotonic() >= self.deadline:
            self._is_late = True
            self.frontier.stop()
            return
        self.frontier.missed(target)
        first = target.redirected_from[0] if target.redirected_from else target.url
        if target.redirected_from and cause is not Cause.REDIRECT:
            message = f"redirects to {lasting_url(target.url)}: {message}"
        if self.site.encoding and message.startswith("garbled"):
            message = (
                f"garbled when read as {self.site.encoding}: correct or remove `encoding` in the site list"
            )
        problem = Problem(cause, lasting_url(first), message)
        if cause in _EVERYDAY and target.rank < Rank.NEXT and not self._ever_held_records(target):
            self._notes.append(problem)
        else:
            self._problems.append(problem)
            self._is_complete = False

    def close(self) -> SiteOutcome:
        self._judge_limits()
        if self._pages and not self._records and not self._awaits_program:
            self._explain_no_records()
        if not self._pages and not self._problems:
            self._problems.append(Problem(Cause.REDIRECT, self.site.start[0], "redirects in a loop"))
        # The order of arrival differs from night to night; a site's first problem should not.
        problems, notes = (sorted(found, key=self._in_order) for found in (self._problems, self._notes))
        report = self.visit.close(
            Ending(self._is_complete, not self._pages, bool(problems), [*problems, *notes])
        )
        return SiteOutcome(self.site, report, (*problems, *report.doubts), tuple(notes))

    def _in_order(self, problem: Problem) -> tuple[bool, str]:
        return problem.url not in self.site.start, str(problem)

    def _note_empty(self, target: Target, leads: Leads) -> None:
        self._awaits_program |= leads.awaits_program
        if leads.scripted:
            message = (
                "its listing is drawn by scripts; save it from a browser and use `sigcrawl import offers`"
            )
            self._notes.append(Problem(Cause.SCRIPTED, lasting_url(target.url), message))
        if any(map(self._held_records, target.redirected_from)):
            self.failed(
                target, Cause.REDIRECT, f"held records, but now redirects to {lasting_url(target.url)}"
            )
        elif target.rank == Rank.NEXT and target.redirected_from:
            self._is_complete = False

    def _judge_limits(self) -> None:
        left = self.frontier.best_left()
        if self._is_late:
            message = f"stopped at the time limit of {self._seconds:g} s for a site (SIGCRAWL_SITE_SECONDS)"
            self._problems.append(Problem(Cause.LIMIT, None, message))
        elif left is not None:
            message = f"stopped at the limit of pages for a site (max_pages = {self.site.max_pages})"
            (self._problems if left >= Rank.LIKELY else self._notes).append(
                Problem(Cause.LIMIT, None, message)
            )
        if self._is_late or left is not None:
            self._is_complete = False
        if self.frontier.skipped:
            message = f"left {self.frontier.skipped:,} links like others that had led to nothing new"
            self._notes.append(Problem(Cause.LIMIT, None, message))

    def _explain_no_records(self) -> None:
        self._is_complete = False
        self._problems += [note for note in self._notes if note.cause in _EXCUSES]
        self._notes = [note for note in self._notes if note.cause not in _EXCUSES]
        if not self._problems:
            hint = f"`sigcrawl extract {self.site.kind} {quote(self.site.start[0])} --explain` says why"
            if chosen := [f"`{key}`" for key in ("within", "follow") if getattr(self.site, key)]:
                hint = (
                    f"check that the site list's {' and '.join(chosen)} selects the right part of its pages"
                )
            elif self.frontier.elsewhere:
                hint = f"it links to {lasting_url(self.frontier.elsewhere)}, which only `allow` would let in"
            self._problems.append(Problem(Cause.NOTHING_FOUND, None, f"no {self.site.kind} found; {hint}"))

    def _ever_held_records(self, target: Target) -> bool:
        return any(map(self._held_records, (target.url, *target.redirected_from)))

    def _held_records(self, url: str) -> bool:
        known = self.known(url)
        return bool(known and known.records)
