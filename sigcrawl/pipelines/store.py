"""A page, its records and its links into the database, in one transaction."""

from itemadapter import ItemAdapter

from sigcrawl.crawling.leads import digest_of
from sigcrawl.errors import DatabaseError
from sigcrawl.extraction import fingerprint
from sigcrawl.pipelines.item import PageItem, dropped_for
from sigcrawl.store.reports import Fetched


class StorePipeline:
    def process_item(self, item: PageItem) -> PageItem:
        fields = ItemAdapter(item)
        page, kind, reading, leads = fields["page"], fields["kind"], fields["reading"], fields["leads"]
        leads.digest = digest_of(reading.content)
        if kind == "offers" and not leads.digest:
            from sigcrawl.offers.scripted import is_drawn_by_scripts

            leads.scripted = is_drawn_by_scripts(page)
        reader = fingerprint(page.url, kind, fields["formats"])
        fetched = Fetched(page, reading, reader, leads.as_text(), fields["etag"], fields["last_modified"])
        try:
            fields["saved"] = fields["visit"].save(fetched, fields["known"])
        except DatabaseError as error:
            raise dropped_for(error) from error
        return item
