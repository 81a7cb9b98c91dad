"""`scrapy crawl sigpro`: the SIGs' meeting programs."""

from sigcrawl.spiders.base import SiteSpider


class SigproSpider(SiteSpider):
    name = "sigpro"
    kind = "talks"
