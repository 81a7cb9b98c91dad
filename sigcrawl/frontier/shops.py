"""A shop's pages: its main listings are read whole, and the others for as long as they add products."""

from dataclasses import replace

from sigcrawl import limits
from sigcrawl.crawling.addresses import lasting_url, web_url
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.families import is_beneath, is_top_level, narrows, path_of, without_tokens
from sigcrawl.frontier.frontier import Frontier
from sigcrawl.frontier.listing_checks import judge_together
from sigcrawl.frontier.listings import NEEDS_BROWSER, ListingProgress
from sigcrawl.frontier.scope import is_shop_front
from sigcrawl.frontier.shop_facts import are_other_headings, shop_facts, url_hash
from sigcrawl.frontier.targets import Stage, Target
from sigcrawl.frontier.tiles import is_category, tile_links
from sigcrawl.frontier.yields import Yields
from sigcrawl.offers.actions import is_action, is_off_limits
from sigcrawl.offers.links import is_product_address, rank_of_address
from sigcrawl.page import Page
from sigcrawl.records import Listing, Reading
from sigcrawl.records.ranks import Rank
from sigcrawl.store.reports import ListingRead, Problem
from sigcrawl.store.visiting import Visit

_MOST_PAGES_OF_TILES = 50  # in doubt, since each is kept in memory and costs a request


class ShopFrontier(Frontier):
    _rank_of_address = staticmethod(rank_of_address)

    def __init__(self, site: Site, visit: Visit) -> None:
        super().__init__(site, visit)
        self._last_rounds += [self._add_unlinked_listings, self._add_missing_products]
        self._yields = Yields()
        self._listings: dict[str, ListingProgress] = {}
        self._links: set[str] = set()
        self._slipped: set[int] = set()
        self._title: list[str] = []  # of the start page, which names the shop
        self._blank: list[tuple[Target, Problem, int]] = []  # with no listing, and how many signs of a fault

    def facts_of(self, target: Target, page: Page, reading: Reading, before: PageFacts) -> PageFacts:
        assert isinstance(reading.content, Listing)
        # `within` is for the miner alone: the pager and the total may lie outside it.
        whole = Page(page.body, page.url, page.charset) if self.site.within else page
        has_total = bool(self._listing_of(target).total)
        facts = shop_facts(target, whole, reading.content, self.site, before, has_total)
        for menu in [menu for menu, urls in self.tiles.items() if urls[0] == target.trail[0].url]:
            if is_category(target.stored_url, reading.content):
                self._add_categories(menu)
            elif target.is_probe:
                return PageFacts()
        was_tried = before.read_by and not set(before.product_urls).isdisjoint(facts.product_urls)
        has_room = len(self.tiles) < _MOST_PAGES_OF_TILES and not self.site.follow
        is_alone = not (target.listing or facts.next_url)
        if is_alone and has_room and not was_tried and (urls := tile_links(whole, reading.content)):
            self.tiles[target.linked_url] = urls
        # Past its end, a listing may suggest other products.
        is_suggestion = facts.has_records and before.has_records and facts.headings != before.headings
        return PageFacts() if target.is_guess and target.listing and is_suggestion else facts

    def follow(self, target: Target, facts: PageFacts) -> None:
        if target.is_guess and self.adds_nothing(target, facts):
            self._yields.note_page(target, PageFacts())
            if target.listing and not facts.says_empty:
                self._listing_of(target).doubt_last_page()
            if facts.says_empty or target.linked_url not in self.live_links:
                self.leads_to_known_page(target, target.url)
            return
        listing = self._listing_of(target)
        is_useful = self._yields.adds_products(target, facts)
        self._yields.note_page(target, facts)
        if facts.is_product and not is_shop_front(target.stored_url) and not target.listing:
            listing.is_needed |= is_useful
            listing.end()
            return
        self._slipped.update(facts.slipped)
        self._title = self._title or facts.headings[:1]
        self._start_at(target, facts.has_records or is_product_address(target.url))
        if guess := listing.guess_next(target.url, facts) or self._unlinked_next(facts, listing):
            facts = replace(facts, links=facts.links | {guess: Rank.NEXT})
        goes_on = listing.add_page(target.stored_url, facts, self._count_unpriced(facts), is_useful)
        links = list(self._targets_on(target, facts))
        for link in (each for each in links if each.rank == Rank.BEST and self.may_fetch(each.url)):
            self._add(link)  # a frame, or the user's choice
        if not target.listing:
            self._note_blank(target, facts)
            self._add_links(target, facts, [link for link in links if link.rank < Rank.BEST])
            self._try_tiles(target.linked_url)
        if goes_on:
            following = [replace(link, is_guess=bool(guess)) for link in links if link.rank == Rank.NEXT]
            self._add_next(target, facts, following)
        else:
            self._look_beyond(target)

    def missed(self, target: Target, cause: Cause) -> None:
        self._yields.note_page(target, PageFacts())
        self._listing_of(target).fail(is_dead=cause is Cause.DEAD_LINK)

    def may_be_refusal(self, facts: PageFacts, reading: Reading) -> bool:
        return not (facts.has_records and facts.is_product)

    def is_retired_to(self, target: Target, url: str) -> bool:
        return is_shop_front(url) and not is_shop_front(target.linked_url)

    def leads_to_known_page(self, target: Target, url: str) -> None:
        listing = self._listing_of(target)
        if target.is_probe:  # it is judged like any page that is no longer linked
            del self._listings[listing.first_url]
            self.live_links.discard(target.linked_url)
        elif not target.listing:
            listing.end()
        elif target.is_guess or lasting_url(url) in listing.page_urls:  # past its end, it seems
            self._look_beyond(target, is_redirect=True)
        else:
            message = f"redirects out of its listing, to {lasting_url(url)}"
            listing.report(Problem(Cause.REDIRECT, target.linked_url, message))

    def doubt(self, target: Target, problem: Problem) -> None:
        super().doubt(target, problem)
        self._listing_of(target).fail()

    def redirect(self, target: Target, url: str) -> bool:
        if rank_of_address(target.url) == target.rank == Rank.LIKELY and not self.may_fetch(url):
            problem = Problem(Cause.REDIRECT, target.linked_url, "holds no listing, but redirects to a login")
            self._blank.append((target, problem, 1))
        return super().redirect(target, url)

    def may_fetch(self, url: str) -> bool:
        return not is_off_limits(url)

    def matters(self, target: Target) -> bool:
        url = target.linked_url
        if target.rank == Rank.UNLIKELY and (is_action(url) or self._yields.narrows_a_listing(url)):
            return False
        return target.stage < Stage.SPARE

    def adds_nothing(self, target: Target, facts: PageFacts) -> bool:
        is_needed = target.stage == Stage.MAIN and not (facts.is_product and target.rank < Rank.BEST)
        if target.is_probe:
            has_more = facts.has_records and (facts.next_url or self._yields.adds_products(target, facts))
            return target.linked_url in self.live_links or facts.is_product or not has_more
        if target.is_guess:
            return self._listing_of(target).products.issuperset(facts.products)
        return facts.has_records and not is_needed and not self._yields.adds_products(target, facts)

    def finish(self) -> list[Target]:
        cut = super().finish()
        for target in cut:
            self._listing_of(target).fail()
        menus = {listing.found_on for listing in self._listings.values() if listing.products}
        for target, problem, signs in (each for each in self._blank if each[0].linked_url not in menus):
            # Pages of every kind lie at the top level, so there one sign is not enough.
            if signs > is_top_level(target.linked_url) and self._yields.is_among_listings(target.linked_url):
                self._listing_of(target).is_needed = True
                self._listing_of(target).report(problem)
            elif problem.cause == Cause.SCRIPTED:
                self.notes.append(problem)
        judge_together(self._listings, self._yields)
        for listing in self._listings.values():
            self.problems += listing.problems if listing.is_needed else []
        return cut

    def listings_read(self) -> list[ListingRead]:
        return [listing.as_read() for listing in self._listings.values() if listing.is_needed]

    def _listing_of(self, target: Target) -> ListingProgress:
        first = target.listing or target.linked_url
        if not (listing := self._listings.get(first)):
            is_extra = target.stage > Stage.MAIN
            listing = self._listings[first] = ListingProgress(first, target.found_on, is_extra)
        listing.is_needed = listing.is_needed or target.stage == Stage.MAIN or self._is_missed(target)
        listing.page_urls.update(step.stored_url for step in target.trail)
        return listing

    def _add_unlinked_listings(self) -> None:
        """A category may be dropped from the menu and still sell."""
        pages = () if self.site.follow else self._visit.unmet_pages().items()
        unmet = [(url, first) for url, first in pages if first not in self._owners and self._scope.has(first)]
        met = set(map(without_tokens, self._listings if unmet else ()))
        for url, first in unmet:
            facts = PageFacts.of(self._known(url))
            missing = self._yields.share_not_shown(facts) if facts.read_by and not facts.is_product else 0
            if (is_own := missing > 1 / 2) or (missing and without_tokens(first) not in met):
                stage = Stage.MAIN if is_own else Stage.EXTRA
                self._add(Target(first, first, Rank.BEST, stage, is_guess=True))
                self._unlinked.add(first)

    def _add_missing_products(self) -> None:
        """Only a product's own page can say that it has moved to where the crawl did not see it."""
        troubled = (each.is_needed and each.problems for each in self._listings.values())
        has_unread = self.problems or self.has_distrusted_page or any(troubled)
        for link in self._visit.missed_links() if has_unread or self._slipped else ():
            is_in_doubt = has_unread or url_hash(link) in self._slipped
            url = web_url(link) if is_in_doubt and not self._yields.is_product_link(link) else None
            is_ours = url and self._scope.admits(url) and not self._scope.denies(url) and self.may_fetch(url)
            if url and is_ours and self._add(Target(url, link, Rank.UNLIKELY, Stage.SPARE, is_guess=True)):
                self.live_links.add(link)

    def _unlinked_next(self, facts: PageFacts, listing: ListingProgress) -> str | None:
        """A script may have taken over from the pager, so the page is tried while its products are missed."""
        url = facts.lost_next_url
        stored = PageFacts.of(self._known(lasting_url(url))).products if url else []
        return url if set(stored).difference(listing.products, facts.products) else None

    def _count_unpriced(self, facts: PageFacts) -> int:
        """The links on a page with no offers that may be to products, and that no page had before."""
        links = {lasting_url(url) for url, rank in facts.links.items() if rank < Rank.NEXT} - self._links
        self._links |= links
        return 0 if facts.has_records else sum(map(self._yields.may_be_product_link, links))

    def _note_blank(self, target: Target, facts: PageFacts) -> None:
        if facts.has_records or facts.says_empty or target.rank < Rank.LIKELY:
            return
        cause, message = Cause.SCRIPTED, self.script_troubles.get(target.stored_url)
        if facts.needs_browser and not message:
            by_hand = "save it from a browser and use `sigcrawl import offers`"
            message = f"its listing is drawn by scripts; {by_hand if self.site.browser else NEEDS_BROWSER}"
        is_foreign = facts.is_dead_end and are_other_headings(facts.headings[:1], self._title)
        signs = facts.is_bare + (facts.is_interstitial or is_foreign) + facts.mentions_error or bool(message)
        if not message:
            cause = Cause.ERROR_PAGE
            message = "holds no listing, unlike the pages beside it; it may be an error or a CAPTCHA"
        self._blank.append((target, Problem(cause, target.stored_url, message), signs))

    def _add_links(self, page: Target, facts: PageFacts, links: list[Target]) -> None:
        is_front = is_shop_front(page.stored_url) and not facts.next_url
        is_menu = page.stage == Stage.MAIN and (is_front or not facts.has_records)
        is_useless = facts.has_records and not self._listing_of(page).is_needed
        categories = {path_of(link.url) for link in links if link.rank == Rank.LIKELY and "?" not in link.url}
        for link in links:
            if is_useless:
                self._add(replace(link, stage=Stage.SPARE))
            elif is_menu and link.rank == Rank.LIKELY and not is_beneath(link.url, categories):
                self._add(link)
            elif facts.has_records or page.rank > Rank.UNLIKELY or link.rank == Rank.LIKELY:
                self._add(replace(link, stage=Stage.EXTRA))

    def _try_tiles(self, menu: str) -> None:
        for url in filter(self._scope.has, self.tiles.get(menu, [])[:1]):
            if (facts := PageFacts.of(self._known(lasting_url(url)))).has_records and not facts.is_product:
                self._add_categories(menu)
            else:
                self._add(Target(url, lasting_url(url), Rank.BEST, Stage.EXTRA, menu, is_guess=True))

    def _add_categories(self, menu: str) -> None:
        """A tile may yet be a product, which is then stored from its own page."""
        for url in filter(self._scope.has, self.tiles.pop(menu)):
            self._add(Target(url, lasting_url(url), Rank.BEST, found_on=menu))

    def _look_beyond(self, last: Target, is_redirect: bool = False) -> None:
        """End the listing, unless the page after its seeming end is worth a try."""
        listing = self._listing_of(last)
        guess = None if last.is_guess else listing.guess_beyond(last.linked_url, is_redirect)
        beyond = guess and Target(guess, lasting_url(guess), Rank.NEXT, last.stage, last.found_on)
        if not (beyond and self._add(replace(beyond, listing=last.listing, is_guess=True))):
            listing.end(is_at_last_page=True)

    def _add_next(self, page: Target, facts: PageFacts, links: list[Target]) -> None:
        listing, url = self._listing_of(page), facts.next_url
        assert url
        is_blog = page.rank == Rank.UNLIKELY and not listing.products
        # A cart is told by its path alone, since a pager may repeat any parameter, such as the currency.
        here, there = (self.may_fetch(each.partition("?")[0]) for each in (page.url, url))
        if is_blog or (here and not there) or self._scope.denies(url):
            listing.end()
            return
        stage = Stage.MAIN if listing.is_needed else Stage.SPARE
        if sum(self._add(replace(link, stage=stage, listing=listing.first_url)) for link in links):
            return
        if not self._scope.admits(url):
            message = "the next page is off the site; add it to `allow`"
            listing.report(Problem(Cause.OFF_SITE, lasting_url(url), message))
        elif len(url) > limits.URL_LENGTH:
            listing.fail()
        elif self.site.next or lasting_url(url) not in listing.page_urls:
            listing.end()  # it leads into a listing that is read anyway, or `next` picks several
        else:
            self._look_beyond(page)

    def _accepts(self, target: Target) -> bool:
        is_doubtful = target.stage > Stage.MAIN and not (target.listing or target.is_guess)
        if (is_doubtful and self._yields.is_product_link(target.url)) or not super()._accepts(target):
            return False
        if not target.is_sitemap:
            self._yields.note_request(target)
            self._listing_of(target)  # now, while the store still has the page as it was
        return True

    def _is_worth_fetching(self, target: Target) -> bool:
        # A menu is finite, and any of its categories may be the one that adds products.
        menu = self._listings.get(target.found_on)
        least = Rank.LIKELY if menu and menu.products else Rank.UNKNOWN
        if menu and not menu.is_extra and target.rank >= least and not narrows(target.url, target.found_on):
            return True
        return target.is_probe or self._yields.is_worth_fetching(target)

    def _is_missed(self, target: Target) -> bool:
        products = PageFacts.of(known := self._known(target.stored_url)).products
        return bool(known and known.records) and not (products and self._yields.products.issuperset(products))
