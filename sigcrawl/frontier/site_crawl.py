"""One site's crawl from start to verdict: what to fetch next, what went wrong, and whether it matters."""

from collections.abc import Iterable, Iterator
from shlex import quote
from time import monotonic
from typing import NamedTuple

from sigcrawl.crawling.addresses import lasting_url, web_url
from sigcrawl.crawling.outcome import SiteOutcome
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site
from sigcrawl.extraction import fingerprint
from sigcrawl.frontier.endings import Endings, lacks_ending
from sigcrawl.frontier.facts import PageFacts, short_hash
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.json_pages import page_from_json
from sigcrawl.frontier.refusals import refusal
from sigcrawl.frontier.targets import Stage, Target
from sigcrawl.output import drift_message
from sigcrawl.page import Page
from sigcrawl.records import Drift, Reading
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import Ending, Fetched, KnownPage, Problem
from sigcrawl.store.visiting import Visit
from sigcrawl.wrapper import Formats

_FACTS_VERSION = 2  # raise it when stored facts would mislead today's code
# Every site has some of these. They matter only on a page that is known to count.
_EVERYDAY = (Cause.DEAD_LINK, Cause.NOT_A_PAGE, Cause.OFF_SITE, Cause.ROBOTS)
# From an address that nothing links to, these say that it has no page.
_ABSENT = (Cause.DEAD_LINK, Cause.NOT_A_PAGE, Cause.OFF_SITE, Cause.REDIRECT)
# These notes become problems when they may be why a site gave nothing.
_EXCUSES = (Cause.ROBOTS, Cause.SCRIPTED)


class Validators(NamedTuple):
    etag: str | None = None
    last_modified: str | None = None


class SiteCrawl:
    """Each target from `take` ends in one of `unchanged`, `store`, `sitemap`, `redirected` or `failed`."""

    def __init__(self, site: Site, visit: Visit, formats: Formats, seconds: float) -> None:
        self.site = site
        self.visit = visit
        self.deadline = monotonic() + seconds
        self.pages = self.records = 0
        self._formats = formats
        self._seconds = seconds
        self._frontier = _frontier_for(site)(site, visit)
        self._problems, self._notes = self._frontier.problems, self._frontier.notes
        # What the site list says that changes how a page is read or where it leads.
        options = (site.encoding, site.currency, site.follow, site.next, site.within, site.browser)
        self._options = short_hash(f"{_FACTS_VERSION}{options}")
        self._known: dict[str, KnownPage | None] = {}  # for the targets under way
        self._lost_menus: dict[Problem, PageFacts] = {}  # known pages that failed, and held only links
        self._held: dict[str, Fetched] = {}  # stored at the end, unless their offers are categories
        self._endings = Endings()
        self._is_late = self._has_content = False

    @property
    def is_idle(self) -> bool:
        return self._frontier.queue.is_idle

    def take(self) -> Iterator[Target]:
        return iter(()) if self._is_late else self._frontier.take()

    def known(self, target: Target) -> KnownPage | None:
        if target.stored_url not in self._known:
            self._known[target.stored_url] = self.visit.known(target.stored_url)
        return self._known[target.stored_url]

    def reusable_copy(self, target: Target) -> KnownPage | None:
        """The stored page, if its source can stand for a download that is unchanged."""
        known = self.known(target)
        return known if known and _facts_of(known).read_by.endswith(self._options) else None

    def current_copy(self, target: Target) -> KnownPage | None:
        """The stored page, if it would be read in the same way today."""
        known = self.known(target)
        return known if known and _facts_of(known).read_by == self._reader(target) + self._options else None

    def page_in_json(self, target: Target, body: bytes) -> bytes | None:
        """A listing's later pages may come as JSON, whatever their label."""
        return page_from_json(body) if target.listing else None

    def page(self, target: Target, body: bytes, charset: str | None) -> Page:
        """Raises `FetchError` or `UnreadablePageError`."""
        if target.rank >= Rank.LIKELY and not target.is_guess and not body.strip():
            raise FetchError(Cause.ERROR_PAGE, "the server sent an empty page")
        page = Page(body, target.stored_url, self.site.encoding or charset, self.site.currency)
        if page.is_pdf and (self.site.kind != "talks" or target.rank < Rank.BEST):
            raise FetchError(Cause.NOT_A_PAGE, "not a web page, but a PDF")
        if self.site.within and not page.is_pdf:
            from sigcrawl.page.selectors import narrow

            narrow(page, self.site.within)
        return page

    def drawn_in_part(self, target: Target, error: FetchError, is_cut_short: bool) -> None:
        """Before a page ends: the browser could not load more of it, or else left out a script or data."""
        if is_cut_short:
            self._frontier.doubt(target)
            self._problems.append(Problem(error.cause, target.stored_url, str(error)))
        else:
            self._frontier.script_troubles[target.stored_url] = str(error)

    def unchanged(self, target: Target, known: KnownPage, validators: Validators) -> None:
        self.visit.keep(known, *validators)
        facts = _facts_of(known)
        self._frontier.parameters.note_page(target.url, facts.digest, facts.has_records)
        self._read(target, facts, known.records, known.drift)

    def store(self, target: Target, page: Page, reading: Reading, validators: Validators) -> None:
        """Store the page, unless it is a refusal or only shows what other pages do."""
        known, frontier = self.known(target), self._frontier
        before = _facts_of(known)
        facts = frontier.facts_of(target, page, reading, before)
        # A page that has had an ending is compared with its stored copy instead.
        was_whole = known and not before.lacks_ending
        facts.lacks_ending = not was_whole and lacks_ending(page, self.site.kind)
        if error := self._refusal(target, page, facts, reading):
            self.pages += 1
            self.failed(target, error.cause, str(error))
            return
        is_copy = frontier.parameters.note_page(target.url, facts.digest, facts.has_records)
        if not known and is_copy and target.rank < Rank.NEXT:
            self._read_elsewhere(target, target.url, is_permanent=False)
        elif (not known or _has_left(target, facts, before)) and frontier.adds_nothing(target, facts):
            self._read(target, facts, 0, None)
        else:
            reader = self._reader(target)
            facts.read_by = reader + self._options
            fetched = Fetched(page, reading, reader, facts.as_text(), *validators)
            if target.linked_url in frontier.tiles:
                self._held[target.linked_url] = fetched
                self._read(target, facts, 0, reading.drift)
                return
            saved = self.visit.save(fetched, may_wait=True)
            if saved.distrusted:
                facts.links |= before.links
                frontier.has_distrusted_page = True
            self._read(target, facts, saved.records, reading.drift)

    def add_sitemaps(self, urls: Iterable[str]) -> None:
        for url in filter(None, map(web_url, urls)):
            self._frontier.add_sitemap(url)

    def sitemap(self, target: Target, body: bytes) -> None:
        from sigcrawl.frontier.sitemaps import read_sitemap

        self._end(target)
        sitemap = read_sitemap(body)
        self.add_sitemaps(sitemap.sitemaps)
        for url in sitemap.pages:
            self._frontier.add_sitemap_entry(url)

    def redirected(self, target: Target, url: str, is_permanent: bool) -> None:
        try:
            is_followed = self._frontier.redirect(target, url)
        except FetchError as error:
            self.failed(target, error.cause, str(error))
            return
        if is_followed or target.is_sitemap:
            self._end(target)
        else:
            self._read_elsewhere(target, url, is_permanent)

    def failed(self, target: Target, cause: Cause, message: str) -> None:
        if target.is_guess and _shows_absence(target, cause):
            self._end(target)
            self._frontier.leads_to_known_page(target, target.url)
            return
        known, held_records = self.known(target), self._ever_held_records(target)
        self._end(target)
        if not target.is_sitemap:
            self._frontier.missed(target, cause)
        if monotonic() >= self.deadline:
            self._is_late = True
            return
        if target.redirected_from and cause is not Cause.REDIRECT:
            message = f"redirects to {target.stored_url}: {message}"
        if self.site.encoding and message.startswith("garbled"):
            message = (
                f"garbled when read as {self.site.encoding}: correct or remove `encoding` in the site list"
            )
        matters = self._frontier.matters(target) and (cause not in _EVERYDAY or target.rank >= Rank.NEXT)
        is_problem = not target.is_sitemap and (matters or held_records)
        problem = Problem(cause, target.linked_url, message)
        (self._problems if is_problem else self._notes).append(problem)
        if known and not is_problem:
            self._lost_menus[problem] = _facts_of(known)

    def close(self) -> SiteOutcome:
        for url in self._held.keys() & self._frontier.tiles.keys():
            self.records += self.visit.save(self._held[url]).records
        for target in self._endings.cut_short:
            self._frontier.doubt(target)
            message = "stops before its end, unlike the site's other pages"
            self._problems.append(Problem(Cause.CUT_SHORT, target.stored_url, message))
        self._judge_limits()
        hiding = {note for note, facts in self._lost_menus.items() if self._frontier.hides_records(facts)}
        self._problems += hiding
        self._notes = [note for note in self._notes if note not in hiding]
        if self.pages and not self._has_content:
            self._explain_no_records()
        if not self.pages and not self._problems:
            self._problems.append(Problem(Cause.REDIRECT, self.site.start[0], "redirects in a loop"))
        # The order of arrival differs from night to night; a site's first problem should not.
        problems, notes = (sorted(set(found), key=self._in_order) for found in (self._problems, self._notes))
        is_complete = not hiding and all(problem.cause == Cause.DEAD_LINK for problem in problems)
        listings, live_links = self._frontier.listings_read(), self._frontier.live_links
        report = self.visit.close(
            Ending(is_complete, not self.pages, bool(problems), problems, notes, listings, live_links)
        )
        return SiteOutcome(self.site, report, (*problems, *report.doubts), tuple(notes))

    def _end(self, target: Target) -> None:
        self._frontier.queue.done(target)
        for step in target.trail:
            self._known.pop(step.stored_url, None)

    def _reader(self, target: Target) -> str:
        return fingerprint(target.stored_url, self.site.kind, self._formats)

    def _refusal(self, target: Target, page: Page, facts: PageFacts, reading: Reading) -> FetchError | None:
        before = [known for step in target.redirected_from if (known := self.known(step)) and known.records]
        if (before and not facts.has_records) or (
            not facts.is_product and any(_facts_of(known).is_product for known in before)
        ):
            return FetchError(Cause.REDIRECT, f"held records, but now redirects to {target.stored_url}")
        return refusal(page, facts.has_records) if self._frontier.may_be_refusal(facts, reading) else None

    def _read(self, target: Target, facts: PageFacts, records: int, drift: Drift | None) -> None:
        self._end(target)
        self.pages += 1
        self.records += records
        self._has_content |= bool(records) or facts.has_records or facts.awaits_program
        self._endings.note_page(target, facts)
        url = target.stored_url
        if drift:
            self._frontier.doubt(target)
            self._problems.append(Problem(Cause.DRIFT, None, drift_message(drift, self.site.kind, url)))
        self._frontier.follow(target, facts)

    def _read_elsewhere(self, target: Target, url: str, is_permanent: bool) -> None:
        """The target leads to a page that the crawl has under another address."""
        is_missed = self._ever_held_records(target) and not target.is_guess
        message = f"held records, but now redirects to {lasting_url(url)}"
        if is_missed and (target.listing or not is_permanent):
            self.failed(target, Cause.REDIRECT, message)
        elif is_missed and self._frontier.is_retired_to(target, url):
            self.failed(target, Cause.DEAD_LINK, message)
        else:
            self._end(target)
            self._frontier.leads_to_known_page(target, url)

    def _in_order(self, problem: Problem) -> tuple[bool, str]:
        return problem.url not in self.site.start, str(problem)

    def _judge_limits(self) -> None:
        cut = self._frontier.finish()
        if self._is_late:
            message = f"stopped at the time limit of {self._seconds:g} s for a site (SIGCRAWL_SITE_SECONDS)"
            self._problems.append(Problem(Cause.LIMIT, None, message))
        elif cut:
            message = f"stopped at the limit of pages for a site (max_pages = {self.site.max_pages})"
            self._problems.append(Problem(Cause.LIMIT, None, message))
        if skipped := {target.stored_url for target in self._frontier.skipped}:
            message = f"left {len(skipped):,} links like others that had led to nothing new"
            self._notes.append(Problem(Cause.LIMIT, None, f"{message}, such as {min(skipped)}"))

    def _explain_no_records(self) -> None:
        self._problems += [note for note in self._notes if note.cause in _EXCUSES]
        self._notes = [note for note in self._notes if note.cause not in _EXCUSES]
        if not self._problems:
            hint = f"`sigcrawl extract {self.site.kind} {quote(self.site.start[0])} --explain` says why"
            if chosen := [f"`{key}`" for key in ("within", "follow") if getattr(self.site, key)]:
                hint = (
                    f"check that the site list's {' and '.join(chosen)} selects the right part of its pages"
                )
            elif self._frontier.elsewhere:
                hint = f"it links to {lasting_url(self._frontier.elsewhere)}, which only `allow` would let in"
            self._problems.append(Problem(Cause.NOTHING_FOUND, None, f"no {self.site.kind} found; {hint}"))

    def _ever_held_records(self, target: Target) -> bool:
        return any(known and known.records for known in map(self.known, target.trail))


def _has_left(target: Target, facts: PageFacts, before: PageFacts) -> bool:
    """Whether a stored page that has lost its link may be passed over. The store judges what looks faulty."""
    is_blank = not (facts.has_records or facts.says_empty) and facts.headings == before.headings
    return target.is_guess and not (facts.is_bare or (is_blank and target.is_probe))


def _shows_absence(guess: Target, cause: Cause) -> bool:
    """An old address of a listing that was read under a new one may be refused too, as expired."""
    return cause in _ABSENT or (guess.is_probe and guess.stage == Stage.EXTRA)


def _facts_of(known: KnownPage | None) -> PageFacts:
    return PageFacts.from_text(known.links if known else "")


def _frontier_for(site: Site) -> type[Frontier]:
    """Imported here, so that a crawl loads only its own kind's extractors."""
    if site.kind == "talks":
        from sigcrawl.frontier.sigs import SigFrontier

        return SigFrontier
    from sigcrawl.frontier.shops import ShopFrontier

    return ShopFrontier
