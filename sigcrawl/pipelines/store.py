"""A page, its records and its links into the database, in one transaction."""

from itemadapter import ItemAdapter

from sigcrawl.crawling.leads import Leads, digest_of
from sigcrawl.errors import DatabaseError
from sigcrawl.extraction import fingerprint
from sigcrawl.page import Page
from sigcrawl.pipelines.item import PageItem, dropped_for
from sigcrawl.records import Listing, Program
from sigcrawl.store.reports import Fetched, KnownPage


class StorePipeline:
    def process_item(self, item: PageItem) -> PageItem:
        fields = ItemAdapter(item)
        page, kind, reading, leads = fields["page"], fields["kind"], fields["reading"], fields["leads"]
        leads.digest = digest_of(reading.content)
        if not leads.digest:
            _note_why_empty(leads, page, reading.content, fields["known"])
        reader = fingerprint(page.url, kind, fields["formats"])
        fetched = Fetched(page, reading, reader, leads.as_text(), fields["etag"], fields["last_modified"])
        try:
            fields["saved"] = fields["visit"].save(fetched)
        except DatabaseError as error:
            raise dropped_for(error) from error
        return item


def _note_why_empty(leads: Leads, page: Page, content: Program | Listing, known: KnownPage | None) -> None:
    if isinstance(content, Listing):
        from sigcrawl.offers.scripted import is_drawn_by_scripts

        leads.scripted = is_drawn_by_scripts(page)
    elif known and content.meeting.start_date:
        leads.awaits_program = bool(known.records) or Leads.from_text(known.links).awaits_program
