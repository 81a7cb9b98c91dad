"""For `-o` and `-O`: a stored page as the object that `sigcrawl extract` prints."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sigcrawl.output import as_json
from sigcrawl.pipelines.item import PageItem


class PageJson(dict[str, Any]):
    """Tells a page from a user's own items, for the CSV exporter."""


class ExportPipeline:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getdict("FEEDS"):
            raise NotConfigured
        return cls()

    def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem) and item.reading:
            return PageJson(as_json(item.reading, item.page.url or ""))
        return item
