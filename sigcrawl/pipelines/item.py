"""The one item that carries a page through the pipelines."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from scrapy.exceptions import DropItem

from sigcrawl.crawling.leads import Leads
from sigcrawl.errors import SigcrawlError, UnreadablePageError
from sigcrawl.extraction import Extraction
from sigcrawl.page import Page
from sigcrawl.records import Kind, Reading
from sigcrawl.store.reports import KnownPage, Saved
from sigcrawl.store.visiting import Visit
from sigcrawl.wrapper import Formats

_LARGE_PAGE_BYTES = 256 * 1024
_Result = TypeVar("_Result")


@dataclass(slots=True, repr=False)
class PageItem:
    page: Page
    kind: Kind
    formats: Formats
    visit: Visit
    known: KnownPage | None
    leads: Leads
    etag: str | None
    last_modified: str | None
    extraction: Extraction | None = None
    reading: Reading | None = None
    saved: Saved | None = None

    def __repr__(self) -> str:
        return f"<page {self.page.url}>"


def dropped_for(error: SigcrawlError) -> DropItem:
    """The summary reports an error that we know, so Scrapy need not log it."""
    return DropItem(str(error), log_level="DEBUG")


async def working_on(page: Page, work: Callable[[], _Result]) -> _Result:
    """A large page is read in a thread, so that other hosts' downloads go on meanwhile."""
    try:
        return await asyncio.to_thread(work) if len(page.body) > _LARGE_PAGE_BYTES else work()
    except UnreadablePageError as error:
        raise dropped_for(error) from error
