"""What a Scrapy user might add to the project."""

import asyncio

from scrapy import Spider
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from sigcrawl.pipelines.item import PageItem


class Rename:
    def process_request(self, request):
        request.headers["X-Mine"] = "yes"

    def process_response(self, request, response):
        return response.replace(body=response.body.replace(b"Teapot P1", b"Teapot Q1"))


class Ignore:
    def process_request(self, request):
        if request.url.endswith("/2.html"):
            raise IgnoreRequest("not wanted")


class Proxy:
    @classmethod
    def from_crawler(cls, crawler):
        middleware = cls()
        middleware.proxy = crawler.settings["MY_PROXY"]
        return middleware

    def process_request(self, request):
        request.meta["proxy"] = self.proxy


class OnlyTenth(BaseSpiderMiddleware):
    def get_processed_request(self, request, response):
        return request if request.url.endswith(("/", "/10.html")) else None


class DropSecond(BaseSpiderMiddleware):
    def get_processed_item(self, item, response):
        return None if "第2回" in response.css("h1::text").get("") else item


class Collect:
    async def process_spider_output(self, response, result):
        for output in [output async for output in result]:
            yield output


class AddNote:
    async def process_spider_output(self, response, result):
        yield {"note": response.url}  # which fails after a failed download, as there is no response
        async for output in result:
            yield output
            await asyncio.sleep(0.01)


class Summarise:
    def process_item(self, item):
        return {"url": item.page.url}


class DropAfterStoring:
    def process_item(self, item):
        raise DropItem("seen", log_level="DEBUG")


class OwnSpider(Spider):
    name = "own"

    async def start(self):
        self.start_urls = [self.url]
        async for request in super().start():
            yield request

    def parse(self, response):
        yield {"heading": response.css("h1::text").get()}
        yield PageItem.from_response(response, "offers")
        yield from response.follow_all(css=".pager a")
