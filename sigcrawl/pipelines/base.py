"""What our pipelines share."""

from typing import Any, Self

from scrapy.crawler import Crawler

from sigcrawl.extensions.run import run_of
from sigcrawl.pipelines.item import PageItem


class PagePipeline:
    """Works on pages, and lets a user's other items pass."""

    def __init__(self, crawler: Crawler) -> None:
        self.run = run_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if isinstance(item, PageItem):
            await self.process_page(item)
        return item

    async def process_page(self, item: PageItem) -> None:
        raise NotImplementedError
