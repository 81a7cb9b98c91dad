"""A page to raw fields: by the format that fits it, or else by the miner."""

from itemadapter import ItemAdapter

from sigcrawl.extraction import extract_fields
from sigcrawl.pipelines.item import PageItem, working_on


class ExtractPipeline:
    async def process_item(self, item: PageItem) -> PageItem:
        fields = ItemAdapter(item)
        page = fields["page"]
        fields["extraction"] = await working_on(
            page, lambda: extract_fields(page, fields["kind"], fields["formats"])
        )
        return item
