"""Spiders as a good engineer writes them: parsel selectors, an item a page, `executemany` and WAL.

Run by the crawl benchmark as `python -m benchmarks.crawl_peers SPIDER ORIGIN PAGES DATABASE`. SPIDER is
`shops` or `programs`, or `empty-shops` or `empty-programs` to download the same pages and read none.
"""

import sqlite3
import sys

import scrapy
from scrapy.crawler import AsyncCrawlerProcess

from benchmarks.crawl_pages import program_paths, shop_paths


class Shops(scrapy.Spider):
    name = "shops"
    columns = "name url image price list_price availability".split()

    def parse(self, response):
        yield from response.follow_all(css="ul.menu a", callback=self.parse_listing)

    def parse_listing(self, response):
        yield {"records": [self.offer(card, response) for card in response.css("li.product-card")]}
        yield from response.follow_all(css="a.next", callback=self.parse_listing)

    def offer(self, card, response):
        was = card.css(".price-was::text").get()
        return {
            "name": card.css("h3 a::text").get(),
            "url": response.urljoin(card.css("h3 a::attr(href)").get()),
            "image": response.urljoin(card.css("img::attr(src)").get()),
            "price": int(card.css(".price::text").get().replace(",", "").rstrip("円")),
            "list_price": was and int(was.replace(",", "").rstrip("円")),
            "availability": card.css(".product-card__stock::text").get(),
        }


class Programs(scrapy.Spider):
    name = "programs"
    columns = "meeting dates venue url time title authors abstract".split()

    def parse(self, response):
        yield from response.follow_all(css="ul.menu a", callback=self.parse_archive)

    def parse_archive(self, response):
        yield from response.follow_all(css="ul.meetings a", callback=self.parse_program)

    def parse_program(self, response):
        meeting = {
            "meeting": response.css("h1::text").get(),
            "dates": response.css(".dates::text").get(),
            "venue": response.css(".venue::text").get(),
            "url": response.url,
        }
        yield {"records": [meeting | self.talk(row) for row in response.css("tr.talk")]}

    def talk(self, row):
        return {
            "time": row.css(".time::text").get(),
            "title": row.css(".title::text").get(),
            "authors": row.css(".people::text").get(),
            "abstract": row.css(".abstract::text").get(),
        }


class Empty(scrapy.Spider):
    name = "empty"

    def parse(self, response):
        pass


class SqlitePipeline:
    def __init__(self, database, columns):
        self.connection = sqlite3.connect(database)
        self.connection.execute("PRAGMA journal_mode = WAL")
        self.connection.execute("PRAGMA synchronous = NORMAL")
        self.connection.execute(f"CREATE TABLE records ({', '.join(columns)})")
        self.insert = f"INSERT INTO records VALUES ({', '.join(f':{name}' for name in columns)})"

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["DATABASE"], crawler.spidercls.columns)

    def process_item(self, item):
        with self.connection:
            self.connection.executemany(self.insert, item["records"])
        return item

    def close_spider(self):
        self.connection.close()


def run(name: str, origin: str, pages: str, database: str) -> None:
    spider = {"shops": Shops, "programs": Programs, "empty-shops": Empty, "empty-programs": Empty}[name]
    settings = {"LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    if spider is not Empty:
        settings |= {"ITEM_PIPELINES": {SqlitePipeline: 300}, "DATABASE": database}
    process = AsyncCrawlerProcess(settings)
    every_path = {"empty-shops": shop_paths, "empty-programs": program_paths}.get(name)
    paths = every_path(int(pages)) if every_path else ["/"]
    process.crawl(spider, start_urls=[origin + path for path in paths])
    process.start()


if __name__ == "__main__":
    run(*sys.argv[1:])
