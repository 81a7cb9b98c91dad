"""Raw fields to records."""

from itemadapter import ItemAdapter

from sigcrawl.extraction import normalise
from sigcrawl.pipelines.item import PageItem, working_on


class NormalisePipeline:
    async def process_item(self, item: PageItem) -> PageItem:
        fields = ItemAdapter(item)
        page = fields["page"]
        fields["reading"] = await working_on(
            page, lambda: normalise(fields["extraction"], page, fields["kind"])
        )
        return item
