"""Notes which of a site spider's requests and items got past the other spider middlewares.

Scrapy tells nobody when one drops something, and a site's frontier would wait for it for ever.
"""

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sigcrawl.pipelines.item import PageItem
from sigcrawl.spiders.fetches import fetch_of


class ReceiptMiddleware(BaseSpiderMiddleware):
    def get_processed_request(self, request: Request, response: Response | None) -> Request:
        if fetch := fetch_of(request):
            fetch.is_sent = True
            request.meta["depth"] = fetch.depth
        return request

    def get_processed_item(self, item: object, response: Response | None) -> object:
        if fetch := fetch_of(response):
            fetch.items_in_pipelines += 1
            fetch.is_page_passed_on |= isinstance(item, PageItem)
        return item
