"""A page to raw fields: by the format that fits it, or else by the miner."""

from functools import lru_cache

from scrapy.crawler import Crawler

from sigcrawl.domains import site_miner
from sigcrawl.extraction import extract_fields
from sigcrawl.pipelines.base import PagePipeline
from sigcrawl.pipelines.item import PageItem

_MOST_SITES_REMEMBERED = 256


class ExtractPipeline(PagePipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._miner_of = lru_cache(_MOST_SITES_REMEMBERED)(lambda site, kind: site_miner(kind))

    async def process_page(self, item: PageItem) -> None:
        formats, mine = self.run.session.formats, self._miner_of(item.site, item.kind)
        item.extraction = await item.work(lambda: extract_fields(item.page, item.kind, formats, mine))
