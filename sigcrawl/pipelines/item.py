"""The one item that carries a page through the pipelines."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar, get_args

from scrapy.exceptions import DropItem
from scrapy.http import Response

from sigcrawl.crawling.addresses import lasting_url, web_url
from sigcrawl.crawling.responses import content_type, page_body
from sigcrawl.errors import SigcrawlError, UnreadablePageError
from sigcrawl.extraction import Extraction
from sigcrawl.page import Page
from sigcrawl.records import Kind, Reading

_LARGE_PAGE_BYTES = 256 * 1024
_Result = TypeVar("_Result")


@dataclass(slots=True, repr=False)
class PageItem:
    page: Page
    kind: Kind
    site: str | None = None  # its id in the database; by default, the spider's name
    save: Callable[[Page, Reading], None] | None = None  # how a site's own crawl stores it
    extraction: Extraction | None = None
    reading: Reading | None = None

    @classmethod
    def from_response(cls, response: Response, kind: Kind, site: str | None = None) -> Self:
        """For a spider of your own to yield. `kind` is "talks" or "offers"."""
        if kind not in get_args(Kind):
            raise ValueError(f'the kind of a page is "talks" or "offers", not {kind!r}')
        url = lasting_url(web_url(response.url) or response.url)
        return cls(Page(page_body(response), url, content_type(response.headers)[1]), kind, site)

    async def work(self, step: Callable[[], _Result]) -> _Result:
        """A site's large page is read in a thread, so that other hosts' downloads go on meanwhile.

        A single page never is, as `scrapy parse` would close without waiting for it.
        """
        try:
            return await in_thread_if_large(self.page.body, step) if self.save else step()
        except UnreadablePageError as error:
            raise self.dropped_for(error) from error

    def dropped_for(self, error: SigcrawlError) -> DropItem:
        """A site's summary reports the error, so Scrapy need not log it."""
        return DropItem(str(error), log_level="DEBUG" if self.save else "WARNING")

    def __repr__(self) -> str:
        return f"<page {self.page.url}>"


async def in_thread_if_large(body: bytes, step: Callable[[], _Result]) -> _Result:
    return await asyncio.to_thread(step) if len(body) > _LARGE_PAGE_BYTES else step()
