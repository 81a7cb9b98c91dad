"""The pages of one site that are still to be fetched. A SIG and a shop each add rules of their own."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from sigcrawl import limits
from sigcrawl.crawling.addresses import lasting_url
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.links import may_be_a_page
from sigcrawl.frontier.parameters import Parameters, page_key
from sigcrawl.frontier.queue import TargetQueue
from sigcrawl.frontier.scope import Scope
from sigcrawl.frontier.targets import Stage, Target
from sigcrawl.page import Page
from sigcrawl.records import Reading
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import ListingRead, Problem
from sigcrawl.store.visiting import Visit

_MOST_SITEMAPS = 50
_SAME_FOLDER_OVER_AND_OVER = re.compile(r"((?:/[^/?]{1,80}){1,3})\1\1\1(?:/|$)")


class Frontier(ABC):
    _rank_of_address: Callable[[str], int | None]  # None for one that is never fetched

    def __init__(self, site: Site, visit: Visit) -> None:
        self.site = site
        self.queue = TargetQueue(site.max_pages)
        self.parameters = Parameters()
        self.problems: list[Problem] = []
        self.notes: list[Problem] = []
        self.skipped: list[Target] = []  # since others like them led to nothing new
        self.elsewhere: str | None = None  # a promising link that leaves the site
        self.script_troubles: dict[str, str] = {}  # stored address: what the browser could not fetch for it
        self.tiles: dict[str, list[str]] = {}  # a page whose offers may be categories: their links
        self.has_distrusted_page = False
        self.live_links: set[str] = set()  # of missing offers whose own pages were asked for, and not dead
        self._visit = visit
        self._known = visit.known
        self._scope = Scope(site)
        self._queued: dict[str, tuple[int, int]] = {}  # page key: the soonest that it was queued for
        self._taken: set[str] = set()
        self._owners: dict[str, str] = {}  # stored address: the key of the page that has it
        self._unlinked: set[str] = set()  # stored pages that are fetched with no link to them
        self._sitemaps = 0
        self._last_rounds: list[Callable[[], None]] = [self._add_skipped]  # for when nothing else is left
        for url in site.start:
            self._add(Target(url, lasting_url(url), Rank.START))

    @abstractmethod
    def facts_of(self, target: Target, page: Page, reading: Reading, before: PageFacts) -> PageFacts:
        """`before` are the facts of the page's stored copy."""

    @abstractmethod
    def follow(self, target: Target, facts: PageFacts) -> None:
        """Learn from a page, and queue its links."""

    @abstractmethod
    def missed(self, target: Target, cause: Cause) -> None:
        """A target gave no page."""

    @abstractmethod
    def _is_worth_fetching(self, target: Target) -> bool:
        """Going by what others like it have given."""

    @abstractmethod
    def may_be_refusal(self, facts: PageFacts, reading: Reading) -> bool:
        """False where the page's heading is a record's own."""

    def matters(self, target: Target) -> bool:
        """Whether the user must hear that this page was refused or broken."""
        return True

    def is_retired_to(self, target: Target, url: str) -> bool:
        """Whether a permanent redirect to `url` says no more than a 404."""
        return False

    def leads_to_known_page(self, target: Target, url: str) -> None:  # noqa: B027
        """The target's page is read under another address."""

    def doubt(self, target: Target, problem: Problem) -> None:
        """The page may not have given all its records."""
        self.problems.append(problem)

    def may_fetch(self, url: str) -> bool:
        return True

    def adds_nothing(self, target: Target, facts: PageFacts) -> bool:
        """Whether a new page is better left out of the database."""
        return False

    def listings_read(self) -> list[ListingRead]:
        return []

    @property
    def is_untroubled(self) -> bool:
        """Whether no page so far may have hidden links."""
        return not self.has_distrusted_page and all(each.cause == Cause.DEAD_LINK for each in self.problems)

    def take(self) -> Iterator[Target]:
        """The targets to fetch now. Hand each back to `queue.done`."""
        yield from self._take()
        for add_more in self._last_rounds:
            if self.queue.is_idle:
                add_more()
                yield from self._take()

    def finish(self) -> list[Target]:
        """Empties the queue, and returns the targets that a limit kept from being fetched."""
        return [target for target in self.queue.drain() if target.redirected_from or self._accepts(target)]

    def hides_records(self, facts: PageFacts) -> bool:
        """Whether a page that failed used to lead to records that the crawl has found no other link to."""
        unreached = set(map(lasting_url, facts.links)) - (self._owners.keys() - self._unlinked)
        return any(known and known.records for known in map(self._known, unreached))

    def redirect(self, target: Target, url: str) -> bool:
        """False if `url` is fetched anyway. Raises `FetchError` if the redirect must not be followed."""
        if len(target.trail) > limits.REDIRECTS:
            raise FetchError(Cause.REDIRECT, f"redirects more than {limits.REDIRECTS} times, or in a loop")
        if not self.may_fetch(url):
            raise FetchError(Cause.OFF_SITE, "redirects to a login or a cart")
        if self._scope.denies(url):
            raise FetchError(Cause.OFF_SITE, f"redirects to {url}, which `deny` rules out")
        if not self._scope.admits(url):
            raise FetchError(
                Cause.OFF_SITE, f"redirects off the site, to {url}; to go there, put it in `start` or `allow`"
            )
        # A server may send us back with a cookie or a session id, so a page's own trail is not yet seen.
        own = {page_key(lasting_url(step.url)): step.stored_url for step in target.trail}
        stored_url = own.get(page_key(lasting_url(url)))
        if not stored_url and page_key(url) in self._taken:
            return False
        self._taken.add(page_key(url))
        stored_url = stored_url or (lasting_url(url) if self._claim(lasting_url(url), url) else url)
        self.queue.add(replace(target, url=url, stored_url=stored_url, redirected_from=target.trail))
        return True

    def add_sitemap(self, url: str) -> None:
        is_new = page_key(url) not in self._queued and self._sitemaps < _MOST_SITEMAPS
        if is_new and not self.site.follow and self._scope.admits(url) and not self._scope.denies(url):
            self._sitemaps += 1
            self._add(Target(url, url, Rank.UNLIKELY, Stage.EXTRA, is_sitemap=True))

    def add_sitemap_entry(self, url: str) -> None:
        if page_key(url) in self._queued or not self._scope.is_at_home(url) or self._scope.denies(url):
            return
        if may_be_a_page(url, self.site.kind) and (rank := self._rank_of_address(url)) is not None:
            self._add(Target(url, lasting_url(url), rank, Stage.EXTRA))

    def _start_at(self, target: Target, has_records: bool) -> None:
        for step in target.trail if target.rank == Rank.START else ():
            if f"{step.url}/" == target.url:
                continue  # a folder, written without its slash
            self._scope.start_at(step.stored_url, has_records or self._held_records(target))

    def _targets_on(self, page: Target, facts: PageFacts) -> Iterator[Target]:
        """The page's links that are within bounds, and that it ranks higher than any page has."""
        spellings = Counter(lasting_url(url) for url in facts.links if "?" in url and "utm_" not in url)
        for url, rank in facts.links.items():
            if self._queued.get(page_key(url), (-1, 0)) >= (rank, Stage.MAIN) or self._scope.denies(url):
                continue
            if not self._scope.admits(url):
                self.elsewhere = url if rank >= Rank.BEST else self.elsewhere
                continue
            steps = self._scope.steps_to(url, rank, page, facts.has_records)
            if steps is None or _SAME_FOLDER_OVER_AND_OVER.search(url):
                continue
            if len(url) > limits.URL_LENGTH:
                message = f"has a link longer than the limit of {limits.URL_LENGTH:,} characters"
                found = self.problems if rank >= Rank.LIKELY else self.notes
                found.append(Problem(Cause.LIMIT, page.stored_url, message))
                continue
            # A session id is the same in all of a page's links, so one that varies there may choose the page.
            stored_url = url if spellings[lasting_url(url)] > 1 and "utm_" not in url else lasting_url(url)
            yield Target(url, stored_url, rank, found_on=page.linked_url, steps_from_home=steps)

    def _add_skipped(self) -> None:
        """Pages that came later may have spoken for them."""
        skipped, self.skipped = self.skipped, []
        for target in skipped:
            (self.queue.add if self._is_worth_fetching(target) else self.skipped.append)(target)

    def _take(self) -> Iterator[Target]:
        for target in self.queue.take(self._accepts):
            has_address = target.redirected_from or self._claim(target.stored_url, target.url)
            yield target if has_address else replace(target, stored_url=target.url)

    def _claim(self, stored_url: str, url: str) -> bool:
        """Whether `url` may be stored at that address, which no other page has taken tonight."""
        return self._owners.setdefault(stored_url, page_key(url)) == page_key(url)

    def _held_records(self, target: Target) -> bool:
        known = self._known(target.stored_url)
        return bool(known and known.records)

    def _is_missed(self, target: Target) -> bool:
        """Whether its stored copy has records that no other page gives. If so, it is fetched."""
        return self._held_records(target)

    def _add(self, target: Target) -> bool:
        key, urgency = page_key(target.url), (target.rank, -target.stage)
        if key in self._taken or self._queued.get(key, (-1, 0)) >= urgency:
            return False
        self._queued[key] = urgency
        self.queue.add(target)
        return True

    def _accepts(self, target: Target) -> bool:
        key = page_key(target.url)
        if key in self._taken or (target.is_sitemap and not self._scope.homes):
            return False
        if target.rank < Rank.START and not target.is_sitemap:
            is_copy = target.rank < Rank.NEXT and self.parameters.is_known_copy(target.url)
            if is_copy and not self._known(target.url):
                return False
            if not self._is_worth_fetching(target) and not self._is_missed(target):
                self.skipped.append(target)
                return False
        self._taken.add(key)
        return True
