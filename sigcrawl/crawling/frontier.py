"""The pages of one site that are still to be fetched, likeliest first."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count

from sigcrawl import limits
from sigcrawl.crawling.addresses import host_of, lasting_url
from sigcrawl.crawling.leads import Leads, Rank
from sigcrawl.crawling.manners import REQUESTS_AT_ONCE
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.scope import Footing, Scope
from sigcrawl.crawling.sites import Site

# A calendar never ends, but its addresses all have one shape. This many of a shape in a row may bring
# nothing new before the rest are left.
_PATIENCE = {Rank.UNLIKELY: 25, Rank.UNKNOWN: 40, Rank.LIKELY: 60, Rank.BEST: 150}
# An archive's list is finite however barren, so the first few pages of any shape have all their links taken.
_TRUSTED_PAGES_OF_A_SHAPE = 3
_PATIENCE_WITH_ALL_SHAPES = 1_000
_EMPTY_PAGES_IN_A_LISTING = 3
_REQUESTS_A_SITE = 4 * REQUESTS_AT_ONCE
_VARYING = re.compile(r"(?<==)[^&;]*|[^/?&;=._-]*\d[^/?&;=._-]*")
_SAME_FOLDER_OVER_AND_OVER = re.compile(r"((?:/[^/?]{1,80}){1,3})\1\1\1(?:/|$)")


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    rank: int
    is_trusted: bool = True
    found_on: str = ""  # the shape of the page that linked to it
    steps_from_home: int = 0
    redirected_from: tuple[str, ...] = ()
    earlier_pages: set[str] | None = field(default=None, compare=False)  # digests, along its listing
    empty_pages: int = 0

    @property
    def shape(self) -> str:
        return _VARYING.sub("#", self.redirected_from[0] if self.redirected_from else self.url)


class Frontier:
    def __init__(self, site: Site, held_records: Callable[[str], bool]) -> None:
        self._site = site
        self._held_records = held_records
        self._scope = Scope(site)
        self._queues: dict[str, list[tuple[int, int, Target]]] = {}  # by host, so that a slow one stalls none
        self._in_flight: Counter[str] = Counter()
        self._order = count()
        self._ranks: dict[str, int] = {}  # of all that were ever queued, by key
        self._taken: set[str] = set()
        self._digests: set[str] = set()
        self._barren: Counter[str] = Counter()
        self._all_barren = 0
        self._pages_left = site.max_pages
        self.skipped = 0
        self.elsewhere: str | None = None  # a promising link that leaves the site
        for url in site.start:
            self._add(Target(url, Rank.START))

    @property
    def is_idle(self) -> bool:
        return not self._in_flight.total()

    def best_left(self) -> int | None:
        """The highest rank among the pages that were never fetched."""
        return max((rank for key, rank in self._ranks.items() if key not in self._taken), default=None)

    def stop(self) -> None:
        self._queues.clear()

    def take(self) -> Iterator[Target]:
        """The targets to fetch now. Hand each back to `done`."""
        while (host := self._host_with_room()) is not None:
            target = heapq.heappop(self._queues[host])[2]
            if not target.redirected_from:
                key = _key(target.url)
                if key in self._taken:
                    continue
                self._taken.add(key)
                if self._is_exhausted(target):
                    self.skipped += 1
                    continue
                self._pages_left -= 1
            self._in_flight[host] += 1
            yield target

    def done(self, target: Target) -> None:
        self._in_flight[host_of(target.url)] -= 1

    def follow(self, page: Target, leads: Leads) -> str | None:
        """Queue a page's links. Returns the address of its next page if that is out of bounds."""
        if page.rank == Rank.START:
            for url in (*page.redirected_from, page.url):
                self._scope.start_at(url, bool(leads.digest) or self._held_records(page.url))
        shape = page.shape
        self._note_yield(shape, page.found_on, leads.digest)
        is_trusted = page.rank == Rank.START or self._barren[shape] <= _TRUSTED_PAGES_OF_A_SHAPE
        beyond = None
        for url, rank in leads.links.items():
            if self._ranks.get(_key(url), -1) >= rank or self._scope.denies(url):
                continue
            is_paging = rank == Rank.NEXT and self._site.kind == "offers"
            if not self._scope.admits(url):
                beyond = url if is_paging else beyond
                self.elsewhere = url if rank >= Rank.BEST else self.elsewhere
                continue
            steps = self._scope.steps_to(
                url, rank, Footing(page.url, page.steps_from_home, bool(leads.digest))
            )
            if steps is not None and not _SAME_FOLDER_OVER_AND_OVER.search(url):
                link = Target(url, rank, is_trusted, shape, steps)
                if following := _next_in_listing(page, link, leads.digest) if is_paging else link:
                    self._add(following)
        return beyond

    def _note_yield(self, shape: str, found_on: str, digest: str) -> None:
        if digest and digest not in self._digests:
            self._digests.add(digest)
            self._barren[shape] = self._barren[found_on] = self._all_barren = 0
        else:
            self._barren[shape] += 1
            self._all_barren += 1

    def missed(self, target: Target) -> None:
        """Dead links may go on for ever too."""
        self._barren[target.shape] += 1

    def redirect(self, target: Target, url: str) -> bool:
        """False if `url` is fetched anyway. Raises `FetchError` if the redirect must not be followed."""
        trail = (*target.redirected_from, target.url)
        if len(trail) > limits.REDIRECTS:
            raise FetchError(Cause.REDIRECT, f"redirects more than {limits.REDIRECTS} times, or in a loop")
        if self._scope.denies(url):
            raise FetchError(Cause.OFF_SITE, f"redirects to {url}, which `deny` rules out")
        if not self._scope.admits(url):
            raise FetchError(
                Cause.OFF_SITE, f"redirects off the site, to {url}; to go there, put it in `start` or `allow`"
            )
        key = _key(url)
        # A server may send us back with a cookie or a session id, so a page's own trail is not yet seen.
        if key in self._taken and key not in map(_key, trail):
            return False
        self._taken.add(key)
        self._queue(replace(target, url=url, redirected_from=trail))
        return True

    def _add(self, target: Target) -> None:
        key = _key(target.url)
        if key not in self._taken and self._ranks.get(key, -1) < target.rank:
            self._ranks[key] = target.rank
            self._queue(target)

    def _queue(self, target: Target) -> None:
        urgency = Rank.START + 1 if target.redirected_from else target.rank
        queue = self._queues.setdefault(host_of(target.url), [])
        heapq.heappush(queue, (-urgency, next(self._order), target))

    def _host_with_room(self) -> str | None:
        # When not all fit in `max_pages`, go one at a time, so that each page's links can jump the queue.
        is_tight = sum(map(len, self._queues.values())) > self._pages_left
        ready = [
            (queue[0][:2], host)
            for host, queue in self._queues.items()
            if queue
            and (self._pages_left or queue[0][2].redirected_from)
            and (self.is_idle if is_tight else self._in_flight[host] < REQUESTS_AT_ONCE)
        ]
        return min(ready)[1] if ready and self._in_flight.total() < _REQUESTS_A_SITE else None

    def _is_exhausted(self, target: Target) -> bool:
        if target.rank == Rank.START or (target.rank == Rank.NEXT and self._site.kind == "offers"):
            return False
        patience = _PATIENCE[Rank(min(target.rank, Rank.BEST))]
        is_barren = (not target.is_trusted and self._barren[target.shape] >= patience) or (
            target.rank < Rank.BEST and self._all_barren >= _PATIENCE_WITH_ALL_SHAPES
        )
        return is_barren and not self._held_records(target.url)


def _next_in_listing(page: Target, link: Target, digest: str) -> Target | None:
    """Past its end, a shop may serve its last page again, or empty ones, each with a link to the next."""
    earlier = page.earlier_pages or set()
    empty_pages = 0 if digest else page.empty_pages + 1
    if digest in earlier or empty_pages >= _EMPTY_PAGES_IN_A_LISTING:
        return None
    if digest:
        earlier.add(digest)
    return replace(link, earlier_pages=earlier, empty_pages=empty_pages)


@lru_cache(maxsize=4096)
def _key(url: str) -> str:
    """What two addresses of one page have in common."""
    path, _, query = lasting_url(url).partition("://")[2].removeprefix("www.").partition("?")
    return f"{path}?{'&'.join(sorted(query.split('&')))}" if query else path
