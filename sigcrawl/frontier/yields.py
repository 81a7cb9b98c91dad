"""What a shop's pages have added so far, and so which of its extra links are worth a request."""

from collections import Counter, defaultdict

from sigcrawl.frontier.facts import PageFacts
from sigcrawl.frontier.families import family, is_top_level, path_of
from sigcrawl.frontier.shop_facts import url_hash
from sigcrawl.frontier.targets import Stage, Target
from sigcrawl.offers.links import is_product_address
from sigcrawl.records.ranks import Rank

# How many extra links of one family in a row may add nothing before the rest are left.
_PATIENCE = {Rank.UNLIKELY: 4, Rank.UNKNOWN: 10, Rank.LIKELY: 25}
_PATIENCE_WITH_ALL_FAMILIES = 50  # for links that lie behind such pages
# How many filters and other views may be fetched in vain: at least, and for each page that added products.
_ALLOWANCE = {Stage.EXTRA: (10, 1.7), Stage.SPARE: (6, 1.0)}


class Yields:
    def __init__(self) -> None:
        self.products: set[int] = set()
        self.listing_paths: set[str] = set()  # of first pages with products
        self._product_urls: set[int] = set()
        self._product_families: set[str] = set()
        self._useful_pages = self._vain_pages = 0
        self._vain_in_a_row: Counter[str] = Counter()  # first pages in a row that added nothing, by family
        self._useful_families: set[str] = set()
        self._shown_beneath: dict[str, set[int]] = defaultdict(set)  # by extra pages that added nothing
        self._empty: set[str] = set()  # extra pages with no products
        self._empty_in_a_row = 0

    def adds_products(self, target: Target, facts: PageFacts) -> bool:
        # A sitemap names every product. Where listings show them, they are not fetched one by one.
        if facts.is_product and target.rank < Rank.START and not target.found_on and self.listing_paths:
            return False
        return not self.products.issuperset(facts.products)

    def note_request(self, target: Target) -> None:
        """It counts as vain until its page comes, so that pages under way cannot overdraw the allowance."""
        if target.stage > Stage.MAIN:
            self._vain_pages += 1
            self._vain_in_a_row[family(target.linked_url)] += not target.listing

    def note_page(self, target: Target, facts: PageFacts) -> None:
        url, is_useful = target.linked_url, self.adds_products(target, facts)
        if target.stage > Stage.MAIN:
            is_view = facts.has_records or target.stage == Stage.SPARE or self.narrows_a_listing(url)
            self._vain_pages -= is_useful or not is_view or self._is_subcategory(target, facts)
            if not facts.has_records:
                self._empty.add(url)
                self._empty_in_a_row += 1
        self._product_urls.update(facts.product_urls)
        self._product_families.add(facts.product_family)
        if facts.has_records and not facts.is_product and not target.listing:
            self.listing_paths.add(path_of(target.stored_url))
        if is_useful:
            self._useful_pages += 1
            self._empty_in_a_row = 0
            self.products.update(facts.products)
            first = family(target.listing or url)
            self._useful_families.add(first)
            self._vain_in_a_row[first] = self._vain_in_a_row[family(target.found_on)] = 0

    def _is_subcategory(self, target: Target, facts: PageFacts) -> bool:
        """Subcategories share no products, unlike tags and orders, so there are only so many."""
        url = target.linked_url
        if target.listing or "?" in url or len(facts.products) < 2 or not self.narrows_a_listing(url):
            return False
        shown = self._shown_beneath[family(url)]
        is_apart = shown.isdisjoint(facts.products)
        shown.update(facts.products)
        self._vain_in_a_row[family(url)] -= is_apart
        return is_apart

    def is_worth_fetching(self, target: Target) -> bool:
        if target.stage == Stage.MAIN:
            return True
        least, share = _ALLOWANCE[target.stage]
        is_affordable = self._vain_pages < max(least, share * self._useful_pages)
        if target.stage == Stage.SPARE:
            return is_affordable
        if target.found_on in self._empty and self._empty_in_a_row >= _PATIENCE_WITH_ALL_FAMILIES:
            return False
        url = target.linked_url
        vain = self._vain_in_a_row[family(url)]
        if family(url) in self._useful_families:
            return vain < _PATIENCE[Rank.LIKELY]
        if self.narrows_a_listing(url) and (target.rank == Rank.LIKELY or not is_top_level(url)):
            return is_affordable or not vain
        if is_top_level(url):
            return vain < _PATIENCE[Rank.LIKELY]
        # A word such as "guide" is less of a sign than an address shaped like a product's or a filter's.
        is_plain = "?" not in url and not is_product_address(url)
        return vain < _PATIENCE[Rank(max(target.rank, Rank.UNKNOWN) if is_plain else target.rank)]

    def is_product_link(self, url: str) -> bool:
        return url_hash(url) in self._product_urls

    def shows_most_of(self, product_urls: list[int]) -> bool:
        return 2 * len(self._product_urls.intersection(product_urls)) >= len(product_urls)

    def share_not_shown(self, stored: PageFacts) -> float:
        """Of a stored page's products. A new price does not hide one, nor does a new link."""
        kinds = ((stored.products, self.products), (stored.product_urls, self._product_urls))
        return min((len(set(own) - shown) / len(own) for own, shown in kinds if own), default=1)

    def may_be_product_link(self, url: str) -> bool:
        known = self._product_families - {""}
        return not known or family(url) in known

    def is_among_listings(self, url: str) -> bool:
        return family(url) in self._useful_families

    def narrows_a_listing(self, url: str) -> bool:
        path = path_of(url)
        return path in self.listing_paths or path.rpartition("/")[0] in self.listing_paths
