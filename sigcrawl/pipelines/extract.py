"""A page to raw fields: by the format that fits it, or else by the miner."""

from sigcrawl.extraction import extract_fields
from sigcrawl.pipelines.base import PagePipeline
from sigcrawl.pipelines.item import PageItem


class ExtractPipeline(PagePipeline):
    async def process_page(self, item: PageItem) -> None:
        formats = self.run.session.formats
        item.extraction = await item.work(lambda: extract_fields(item.page, item.kind, formats))
