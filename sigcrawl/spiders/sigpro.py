"""`scrapy crawl sigpro`: the SIGs' meeting programs."""

from collections.abc import Iterable

from sigcrawl.crawling.frontier import Target
from sigcrawl.page import Page
from sigcrawl.spiders.base import SiteSpider
from sigcrawl.talks.links import ranked_links


class SigproSpider(SiteSpider):
    name = "sigpro"
    kind = "talks"

    def links_on(self, page: Page, target: Target) -> Iterable[tuple[str, int]]:
        return ranked_links(page)
