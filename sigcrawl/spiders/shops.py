"""`scrapy crawl shops`: the shops' listings."""

from collections.abc import Iterable

from sigcrawl.crawling.frontier import Target
from sigcrawl.crawling.leads import Rank
from sigcrawl.offers.links import is_action, listing_links
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.page import Page
from sigcrawl.spiders.base import SiteSpider


class ShopsSpider(SiteSpider):
    name = "shops"
    kind = "offers"

    def links_on(self, page: Page, target: Target) -> Iterable[tuple[str, int]]:
        # A listing's later pages show the menu of its first.
        return [] if target.rank == Rank.NEXT else [(url, Rank.LIKELY) for url in listing_links(page)]

    def next_of(self, page: Page) -> list[str]:
        return [url] if (url := next_page(page)) else []

    def may_fetch(self, url: str) -> bool:
        return not is_action(url)
