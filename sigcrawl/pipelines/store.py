"""A page and its records into the database."""

from sigcrawl.errors import DatabaseError
from sigcrawl.extraction import fingerprint
from sigcrawl.pipelines.base import PagePipeline
from sigcrawl.pipelines.item import PageItem
from sigcrawl.store.reports import Fetched


class StorePipeline(PagePipeline):
    async def process_page(self, item: PageItem) -> None:
        if not item.reading:
            return
        try:
            if item.save:
                item.save(item.page, item.reading)
            else:
                reader = fingerprint(item.page.url, item.kind, self.run.session.formats)
                self.run.visit_for(item).save(Fetched(item.page, item.reading, reader))
        except DatabaseError as error:
            self.run.session.halt(str(error))
            raise item.dropped_for(error) from error
