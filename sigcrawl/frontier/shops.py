"""A shop's pages: its main listings are read whole, and the others for as long as they add products."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from sigcrawl import limits
from sigcrawl.crawling.addresses import lasting_url
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.listings import NEEDS_BROWSER, ListingProgress
from sigcrawl.frontier.parameters import page_key
from sigcrawl.frontier.scope import is_shop_front
from sigcrawl.frontier.shop_facts import shop_facts, url_hash
from sigcrawl.frontier.targets import Rank, Stage, Target
from sigcrawl.offers.actions import is_off_limits
from sigcrawl.offers.links import rank_of_address
from sigcrawl.page import Page
from sigcrawl.records import Listing, Reading
from sigcrawl.store.reports import ListingRead, Problem

# How many extra links of one family in a row may add nothing before the rest are left.
_PATIENCE = {Rank.UNLIKELY: 4, Rank.UNKNOWN: 10, Rank.LIKELY: 25}
# How many extra pages may be fetched in vain: at least, and for each page that added products.
_ALLOWANCE = {Stage.EXTRA: (10, 1.7), Stage.SPARE: (6, 1.0)}


class ShopFrontier(Frontier):
    def __init__(self, site: Site, held_records: Callable[[str], bool]) -> None:
        super().__init__(site, held_records)
        self._listings: dict[str, ListingProgress] = {}
        self._listing_paths: set[str] = set()  # of first pages with products
        self._products: set[str] = set()
        self._product_urls: set[str] = set()
        self._links: set[str] = set()
        self._useful_pages = self._vain_pages = 0
        self._barren: Counter[str] = Counter()  # first pages in a row that added nothing, by family
        self._selling: set[str] = set()  # families with a page that added products
        self._blank: list[tuple[Target, Problem]] = []  # faults, if the rest of their family are listings

    def facts_of(self, target: Target, page: Page, reading: Reading, before: PageFacts) -> PageFacts:
        assert isinstance(reading.content, Listing)
        # `within` is for the miner alone: the pager and the total may lie outside it.
        whole = Page(page.body, page.url, page.charset) if self.site.within else page
        facts = shop_facts(target, whole, reading.content, self.site, before)
        facts.is_product |= before.is_product and target.rank == Rank.START  # it never leads into the shop
        return facts

    def doubt(self, target: Target) -> None:
        self._listing_of(target).fail()

    def may_fetch(self, url: str) -> bool:
        return not is_off_limits(url)

    def matters(self, target: Target) -> bool:
        return target.rank > Rank.UNLIKELY and target.stage < Stage.SPARE

    def adds_nothing(self, target: Target, facts: PageFacts) -> bool:
        is_needed = target.stage == Stage.MAIN and not (facts.is_product and target.rank < Rank.START)
        return facts.has_records and not is_needed and not self._adds_products(target, facts)

    def follow(self, target: Target, facts: PageFacts) -> None:
        listing, is_useful = self._listing_of(target), self._adds_products(target, facts)
        listing.is_needed |= is_useful
        self._note_yield(target, facts, is_useful)
        if facts.is_product and not is_shop_front(target.stored_url) and not target.listing:
            listing.end()
            return
        self._start_at(target, facts)
        links = {lasting_url(url) for url, rank in facts.links.items() if rank < Rank.NEXT} - self._links
        self._links |= links
        goes_on = listing.add_page(target.stored_url, facts, len(links))
        found = list(self._targets_on(target, facts))
        if not target.listing:
            self._add_links(target, facts, [link for link in found if link.rank < Rank.NEXT], listing)
        if goes_on:
            self._add_next(target, facts, [link for link in found if link.rank == Rank.NEXT], listing)

    def missed(self, target: Target, cause: Cause | None) -> None:
        listing = self._listing_of(target)
        self._note_yield(target, PageFacts(), is_useful=False)
        if cause is None:
            listing.end()
        else:
            listing.fail(is_dead=cause is Cause.DEAD_LINK)

    def finish(self) -> list[Target]:
        cut = super().finish()
        for target in cut:
            self._listing_of(target).fail()
        self.skipped = [target for target in self.skipped if url_hash(target.url) not in self._product_urls]
        for target, problem in self._blank:
            url = target.linked_url
            if _family(url) in self._selling and not _is_top_level(url):
                self._listing_of(target).fail()
                self.problems.append(problem)
            elif problem.cause == Cause.SCRIPTED:
                self.notes.append(problem)
        for listing in self._listings.values():
            self.problems += listing.problems if listing.is_needed else []
        return cut

    def listings_read(self) -> list[ListingRead]:
        return [listing.as_read() for listing in self._listings.values() if listing.is_needed]

    def _listing_of(self, target: Target) -> ListingProgress:
        first = target.listing or target.linked_url
        listing = self._listings.setdefault(first, ListingProgress(first))
        listing.is_needed |= target.stage == Stage.MAIN or self._held_records(target.stored_url)
        listing.page_urls += [step.stored_url for step in target.trail]
        return listing

    def _adds_products(self, target: Target, facts: PageFacts) -> bool:
        # A sitemap names every product. Where listings show them, they are not fetched one by one.
        if facts.is_product and target.rank < Rank.START and not target.found_on and self._listing_paths:
            return False
        return not self._products.issuperset(facts.products)

    def _note_yield(self, target: Target, facts: PageFacts, is_useful: bool) -> None:
        self._useful_pages += is_useful
        self._vain_pages -= is_useful and target.stage > Stage.MAIN
        self._products.update(facts.products if is_useful else ())
        self._product_urls.update(facts.product_urls)
        if target.listing:
            return
        family = _family(target.linked_url)
        if facts.has_records and not facts.is_product:
            self._listing_paths.add(_path(target.stored_url))
        if is_useful:
            self._selling.add(family)
            self._barren[family] = self._barren[_family(target.found_on)] = 0
        if facts.has_records or facts.says_empty or target.rank < Rank.LIKELY:
            return
        if facts.needs_browser:
            remedy = (
                "save it from a browser for `sigcrawl import offers`" if self.site.browser else NEEDS_BROWSER
            )
            message = f"its listing is drawn by scripts; {remedy}"
            self._blank.append((target, Problem(Cause.SCRIPTED, target.stored_url, message)))
        elif facts.is_bare and not _names_itself(target.linked_url, facts):
            message = "holds no listing, unlike the pages beside it; it may be an error or a CAPTCHA"
            self._blank.append((target, Problem(Cause.ERROR_PAGE, target.stored_url, message)))

    def _add_links(
        self, page: Target, facts: PageFacts, links: list[Target], listing: ListingProgress
    ) -> None:
        is_menu = page.stage == Stage.MAIN and (not facts.has_records or is_shop_front(page.stored_url))
        for link in links:
            if link.rank == Rank.BEST and self.may_fetch(link.url):  # a frame, or the user's choice
                self._add(link)
            elif facts.has_records and not listing.is_needed:
                self._add(replace(link, stage=Stage.SPARE))
            elif is_menu and link.rank == Rank.LIKELY:
                self._add(link)
            elif facts.has_records or page.rank > Rank.UNLIKELY or link.rank == Rank.LIKELY:
                self._add(replace(link, stage=Stage.EXTRA))

    def _add_next(
        self, page: Target, facts: PageFacts, links: list[Target], listing: ListingProgress
    ) -> None:
        url = facts.next_url
        assert url
        stage = Stage.MAIN if listing.is_needed else Stage.SPARE
        if not listing.products and page.rank == Rank.UNLIKELY:  # a blog, most likely
            listing.end()
        elif any([self._add(replace(link, stage=stage, listing=listing.first_url)) for link in links]):  # noqa: C419
            return
        elif self._scope.denies(url):
            listing.end()
        elif not self._scope.admits(url):
            listing.fail()
            message = "the next page is off the site; add it to `allow`"
            listing.problems.append(Problem(Cause.OFF_SITE, lasting_url(url), message))
        elif len(url) > limits.URL_LENGTH:
            listing.fail()
        else:  # it leads back, or into a listing that is read anyway
            listing.end(facts if lasting_url(url) in listing.page_urls else None)

    def _accepts(self, target: Target) -> bool:
        is_accepted = super()._accepts(target)
        # Counted as it is asked for, so that pages under way cannot overdraw the allowance.
        if is_accepted and target.stage > Stage.MAIN and not target.is_sitemap:
            self._vain_pages += 1
            self._barren[_family(target.linked_url)] += not target.listing
        return is_accepted

    def _is_worth_fetching(self, target: Target) -> bool:
        if target.rank < Rank.BEST and url_hash(target.url) in self._product_urls:
            return target.rank == Rank.LIKELY and target.stage == Stage.MAIN
        if target.stage == Stage.MAIN:
            return True
        least, share = _ALLOWANCE[target.stage]
        is_affordable = self._vain_pages < max(least, share * self._useful_pages)
        if target.stage == Stage.SPARE:
            return is_affordable
        family = _family(target.linked_url)
        if family in self._selling or _is_top_level(target.url):
            return self._barren[family] < _PATIENCE[Rank.LIKELY]
        if self._narrows_a_listing(target.linked_url):
            return is_affordable or not self._barren[family]
        return self._barren[family] < _PATIENCE[Rank(target.rank)]

    def _narrows_a_listing(self, url: str) -> bool:
        path = _path(url)
        return path in self._listing_paths or path.rpartition("/")[0] in self._listing_paths

    def _rank_of_address(self, url: str) -> int | None:
        return rank_of_address(url)


def _path(url: str) -> str:
    return page_key(url).partition("?")[0].rstrip("/")


def _family(url: str) -> str:
    """What the addresses of one menu or filter share: their parameters' names, or else their folder."""
    if query := page_key(url).partition("?")[2]:
        return "?" + "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    return _path(url).rpartition("/")[0]


def _is_top_level(url: str) -> bool:
    """Pages of every kind lie there, so one says little of the next."""
    return "?" not in url and _path(url).count("/") <= 1


def _names_itself(url: str, facts: PageFacts) -> bool:
    """Whether a heading has a word of the address, as that of a category with nothing in it may."""
    word = _path(url).rpartition("/")[2].partition(".")[0].replace("-", "").lower()
    return any(word in heading for heading in facts.headings)
