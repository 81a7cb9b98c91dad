"""Raw fields to records."""

from sigcrawl.extraction import normalise
from sigcrawl.pipelines.base import PagePipeline
from sigcrawl.pipelines.item import PageItem


class NormalisePipeline(PagePipeline):
    async def process_page(self, item: PageItem) -> None:
        if extraction := item.extraction:
            item.reading = await item.work(lambda: normalise(extraction, item.page, item.kind))
