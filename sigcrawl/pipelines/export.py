"""For `-o` and `-O`: a stored page as the object that `sigcrawl extract` prints."""

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sigcrawl.output import as_json
from sigcrawl.pipelines.item import PageItem


class ExportPipeline:
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getdict("FEEDS"):
            raise NotConfigured
        return cls()

    def process_item(self, item: PageItem) -> dict[str, Any]:
        fields = ItemAdapter(item)
        return as_json(fields["reading"], fields["page"].url)
