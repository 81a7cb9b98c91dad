"""`scrapy crawl shops`: the shops' listings."""

from sigcrawl.spiders.base import SiteSpider


class ShopsSpider(SiteSpider):
    name = "shops"
    kind = "offers"
