"""One site's crawl: what to fetch next, and what becomes of each page."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from sigcrawl.crawling.addresses import lasting_url, web_url
from sigcrawl.crawling.outcome import SiteOutcome
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site
from sigcrawl.extraction import fingerprint
from sigcrawl.frontier.endings import Endings, lacks_ending
from sigcrawl.frontier.facts import PageFacts, short_hash
from sigcrawl.frontier.findings import EVERYDAY, Findings
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.json_pages import page_from_json
from sigcrawl.frontier.refusals import refusal
from sigcrawl.frontier.targets import Stage, Target
from sigcrawl.output import drift_message
from sigcrawl.page import Page
from sigcrawl.records import Drift, Reading
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import Fetched, KnownPage, Problem, Saved
from sigcrawl.store.visiting import Visit
from sigcrawl.wrapper import Formats

_FACTS_VERSION = 2  # raise it when stored facts would mislead today's code
# From an address that nothing links to, these say that it has no page.
_ABSENT = (Cause.DEAD_LINK, Cause.NOT_A_PAGE, Cause.OFF_SITE, Cause.REDIRECT)
# And these count as a 404 would on a linked page, since a shop may fail on what it no longer has.
_FAULTY = (Cause.SERVER_ERROR, Cause.ERROR_PAGE)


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
        self._findings = Findings(self._frontier)
        # What the site list says that changes how a page is read or where it leads.
        options = (site.encoding, site.currency, site.follow, site.next, site.within, site.browser)
        self._options = short_hash(f"{_FACTS_VERSION}{options}")
        self._under_way: dict[str, KnownPage | None] = {}
        self._held: dict[str, Fetched] = {}  # stored at the end, unless their offers are categories
        self._endings = Endings()
        self._is_late = False

    @property
    def is_idle(self) -> bool:
        return self._frontier.queue.is_idle

    def take(self) -> Iterator[Target]:
        return iter(()) if self._is_late else self._frontier.take()

    def stored_copy(self, target: Target) -> tuple[KnownPage | None, bool]:
        """The page, if its source can stand for an unchanged download; and whether its reading can too."""
        read_by = PageFacts.of(known := self._known(target)).read_by
        if not read_by.endswith(self._options):
            return None, False
        return known, read_by == self._reader(target) + self._options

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
            self._frontier.doubt(target, Problem(error.cause, target.stored_url, str(error)))
        else:
            self._frontier.script_troubles[target.stored_url] = str(error)

    def unchanged(self, target: Target, known: KnownPage, validators: Validators) -> None:
        self.visit.keep(known, *validators)
        facts = PageFacts.of(known)
        self._frontier.parameters.note_page(target.url, facts.digest, facts.has_records)
        self._read(target, facts, known.records, known.drift)

    def store(self, target: Target, page: Page, reading: Reading, validators: Validators) -> None:
        """Store the page, unless it is a refusal or only shows what other pages do."""
        known, frontier, reader = self._known(target), self._frontier, self._reader(target)
        before = PageFacts.of(known)
        before.read_by = before.read_by if before.read_by.startswith(reader) else ""
        facts = frontier.facts_of(target, page, reading, before)
        # A page that has had an ending is compared with its stored copy instead.
        was_whole = known and not before.lacks_ending
        facts.lacks_ending = not was_whole and lacks_ending(page, self.site.kind)
        if error := self._refusal(target, page, facts, before, reading):
            self.pages += 1
            self.failed(target, error.cause, str(error))
            return
        is_copy = frontier.parameters.note_page(target.url, facts.digest, facts.has_records)
        if not known and is_copy and target.rank < Rank.NEXT:
            self._read_elsewhere(target, target.url, is_permanent=False)
        elif (not known or (target.is_guess and not facts.is_bare)) and frontier.adds_nothing(target, facts):
            self._read(target, facts, 0, None)
        else:
            facts.read_by = reader + self._options
            fetched = Fetched(page, reading, reader, facts.as_text(), *validators)
            if target.linked_url in frontier.tiles:
                self._held = {url: each for url, each in self._held.items() if url in frontier.tiles}
                self._held[target.linked_url], saved = fetched, Saved(0)
            elif (saved := self.visit.save(fetched, may_wait=True)).distrusted:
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
        if cause not in EVERYDAY and target.is_probe and (held := self._held.get(target.found_on)):
            self._held[target.found_on] = replace(held, links="")  # with no facts, it is tried again
        # An old address of a listing that was read under a new one may be refused too, as expired.
        if target.is_guess and (cause in _ABSENT or (target.is_probe and target.stage == Stage.EXTRA)):
            self._end(target)
            self._frontier.leads_to_known_page(target, target.url)
            return
        if target.is_guess and cause in _FAULTY and self._frontier.is_untroubled:
            cause = Cause.DEAD_LINK
        known, held_records = self._known(target), self._ever_held_records(target)
        self._end(target)
        if not target.is_sitemap:
            self._frontier.missed(target, cause)
        if monotonic() >= self.deadline:
            self._is_late = True
        else:
            self._findings.add_failure(target, cause, message, known, held_records)

    def close(self) -> SiteOutcome:
        for url in self._held.keys() & self._frontier.tiles.keys():
            self.records += self.visit.save(self._held[url]).records
        for target in self._endings.cut_short:
            message = "stops before its end, unlike the site's other pages"
            self._frontier.doubt(target, Problem(Cause.CUT_SHORT, target.stored_url, message))
        ending = self._findings.ending(self.pages, self._seconds if self._is_late else None)
        report = self.visit.close(ending)
        return SiteOutcome(self.site, report, (*ending.problems, *report.doubts), tuple(ending.notes))

    def _end(self, target: Target) -> None:
        self._frontier.queue.done(target)
        for step in target.trail:
            self._under_way.pop(step.stored_url, None)

    def _known(self, target: Target) -> KnownPage | None:
        if target.stored_url not in self._under_way:
            self._under_way[target.stored_url] = self.visit.known(target.stored_url)
        return self._under_way[target.stored_url]

    def _reader(self, target: Target) -> str:
        return fingerprint(target.stored_url, self.site.kind, self._formats)

    def _refusal(
        self, target: Target, page: Page, facts: PageFacts, before: PageFacts, reading: Reading
    ) -> FetchError | None:
        earlier = [known for step in target.redirected_from if (known := self._known(step)) and known.records]
        if (earlier and not facts.has_records) or (
            not facts.is_product and any(PageFacts.of(known).is_product for known in earlier)
        ):
            return FetchError(Cause.REDIRECT, f"held records, but now redirects to {target.stored_url}")
        is_blank = target.is_probe and not (facts.has_records or facts.says_empty or facts.is_bare)
        if is_blank and before.has_records and facts.headings == before.headings:
            return FetchError(Cause.ERROR_PAGE, "is no longer linked, and shows none of its offers")
        return refusal(page, facts.has_records) if self._frontier.may_be_refusal(facts, reading) else None

    def _read(self, target: Target, facts: PageFacts, records: int, drift: Drift | None) -> None:
        self._end(target)
        self.pages += 1
        self.records += records
        self._findings.has_content |= bool(records) or facts.has_records or facts.awaits_program
        self._endings.note_page(target, facts)
        if drift:
            message = drift_message(drift, self.site.kind, target.stored_url)
            self._frontier.doubt(target, Problem(Cause.DRIFT, None, message))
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

    def _ever_held_records(self, target: Target) -> bool:
        return any(known and known.records for known in map(self._known, target.trail))


def _frontier_for(site: Site) -> type[Frontier]:
    """Imported here, so that a crawl loads only its own kind's extractors."""
    if site.kind == "talks":
        from sigcrawl.frontier.sigs import SigFrontier

        return SigFrontier
    from sigcrawl.frontier.shops import ShopFrontier

    return ShopFrontier
