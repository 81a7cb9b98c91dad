"""What went wrong in a site's crawl, and whether it needs attention or is only noted."""

from shlex import quote

from sigcrawl.crawling.addresses import lasting_url
from sigcrawl.crawling.problems import Cause
from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.targets import Target
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import Ending, KnownPage, Problem

# Every site has some of these. They matter only on a page that is known to count.
EVERYDAY = (Cause.DEAD_LINK, Cause.NOT_A_PAGE, Cause.OFF_SITE, Cause.ROBOTS)
# These notes become problems when they may be why a site gave nothing.
_EXCUSES = (Cause.ROBOTS, Cause.SCRIPTED)


class Findings:
    def __init__(self, frontier: Frontier) -> None:
        self.has_content = False
        self._frontier = frontier
        self._site, self._problems, self._notes = frontier.site, frontier.problems, frontier.notes
        self._lost_menus: dict[Problem, PageFacts] = {}  # known pages that failed, and held only links

    def add_failure(
        self, target: Target, cause: Cause, message: str, known: KnownPage | None, held_records: bool
    ) -> None:
        if target.redirected_from and cause is not Cause.REDIRECT:
            message = f"redirects to {target.stored_url}: {message}"
        if (encoding := self._site.encoding) and message.startswith("garbled"):
            message = f"garbled when read as {encoding}: correct or remove `encoding` in the site list"
        matters = self._frontier.matters(target) and (cause not in EVERYDAY or target.rank >= Rank.NEXT)
        is_problem = not target.is_sitemap and (matters or held_records)
        problem = Problem(cause, target.linked_url, message)
        (self._problems if is_problem else self._notes).append(problem)
        if known and not is_problem:
            self._lost_menus[problem] = PageFacts.of(known)

    def ending(self, pages: int, time_limit: float | None) -> Ending:
        """`time_limit` is given if the crawl ran into it."""
        frontier, site = self._frontier, self._site
        self._judge_limits(time_limit)
        hiding = {note for note, facts in self._lost_menus.items() if frontier.hides_records(facts)}
        is_empty = pages and not self.has_content
        excuses = {note for note in self._notes if is_empty and note.cause in _EXCUSES}
        found = {*self._problems, *hiding, *excuses}
        if is_empty and not found:
            found.add(Problem(Cause.NOTHING_FOUND, None, f"no {site.kind} found; {self._hint()}"))
        if not pages and not found:
            found.add(Problem(Cause.REDIRECT, site.start[0], "redirects in a loop"))
        # The order of arrival differs from night to night; a site's first problem should not.
        problems, notes = (
            sorted(each, key=lambda problem: (problem.url not in site.start, str(problem)))
            for each in (found, set(self._notes) - hiding - excuses)
        )
        is_complete = not hiding and all(problem.cause == Cause.DEAD_LINK for problem in problems)
        listings = frontier.listings_read()
        return Ending(is_complete, not pages, bool(problems), problems, notes, listings, frontier.live_links)

    def _judge_limits(self, time_limit: float | None) -> None:
        cut = self._frontier.finish()
        if time_limit is not None:
            message = f"stopped at the time limit of {time_limit:g} s for a site (SIGCRAWL_SITE_SECONDS)"
            self._problems.append(Problem(Cause.LIMIT, None, message))
        elif cut:
            message = f"stopped at the limit of pages for a site (max_pages = {self._site.max_pages})"
            self._problems.append(Problem(Cause.LIMIT, None, message))
        if skipped := {target.stored_url for target in self._frontier.skipped}:
            message = f"left {len(skipped):,} links like others that had led to nothing new"
            self._notes.append(Problem(Cause.LIMIT, None, f"{message}, such as {min(skipped)}"))

    def _hint(self) -> str:
        if chosen := [f"`{key}`" for key in ("within", "follow") if getattr(self._site, key)]:
            return f"check that the site list's {' and '.join(chosen)} selects the right part of its pages"
        if self._frontier.elsewhere:
            return f"it links to {lasting_url(self._frontier.elsewhere)}, which only `allow` would let in"
        return f"`sigcrawl extract {self._site.kind} {quote(self._site.start[0])} --explain` says why"
