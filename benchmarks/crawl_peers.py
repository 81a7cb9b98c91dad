"""Spiders as people write them: parsel selectors, an item a record, the ORM, a commit a page.

Run by the crawl benchmark as `python -m benchmarks.crawl_peers shops|programs|empty ORIGIN PAGES DATABASE`.
"""

import sys

import scrapy
from scrapy.crawler import AsyncCrawlerProcess

from benchmarks.crawl_pages import shop_paths

END_OF_PAGE = "end_of_page"


class Shops(scrapy.Spider):
    name = "shops"

    def parse(self, response):
        yield from response.follow_all(css="ul.menu a", callback=self.parse_listing)

    def parse_listing(self, response):
        cards = response.css("li.product-card")
        for card in cards:
            was = card.css(".price-was::text").get()
            yield {
                "name": card.css("h3 a::text").get(),
                "url": response.urljoin(card.css("h3 a::attr(href)").get()),
                "image": response.urljoin(card.css("img::attr(src)").get()),
                "price": int(card.css(".price::text").get().replace(",", "").rstrip("円")),
                "list_price": was and int(was.replace(",", "").rstrip("円")),
                "availability": card.css(".product-card__stock::text").get(),
                END_OF_PAGE: card is cards[-1],
            }
        yield from response.follow_all(css="a.next", callback=self.parse_listing)


class Programs(scrapy.Spider):
    name = "programs"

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
        rows = response.css("tr.talk")
        for row in rows:
            yield {
                **meeting,
                "time": row.css(".time::text").get(),
                "title": row.css(".title::text").get(),
                "authors": row.css(".people::text").get(),
                "abstract": row.css(".abstract::text").get(),
                END_OF_PAGE: row is rows[-1],
            }


class Empty(scrapy.Spider):
    name = "empty"

    def parse(self, response):
        pass


class OrmPipeline:
    def __init__(self, database, spider):
        from sqlalchemy import Column, Integer, String, create_engine
        from sqlalchemy.orm import Session, declarative_base

        texts = (
            "name url image availability"
            if spider == "shops"
            else "meeting dates venue url time title authors abstract"
        )
        columns = {name: Column(String) for name in texts.split()}
        columns |= {name: Column(Integer) for name in ("price", "list_price") if spider == "shops"}
        base = declarative_base()
        self.model = type(
            "Record",
            (base,),
            {"__tablename__": "records", "id": Column(Integer, primary_key=True), **columns},
        )
        engine = create_engine(f"sqlite:///{database}")
        base.metadata.create_all(engine)
        self.session = Session(engine)

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler.settings["DATABASE"], crawler.spidercls.name)

    def process_item(self, item):
        is_last = item.pop(END_OF_PAGE)
        self.session.add(self.model(**item))
        if is_last:
            self.session.commit()
        return item

    def close_spider(self):
        self.session.commit()


def run(name: str, origin: str, pages: str, database: str) -> None:
    spider = {"shops": Shops, "programs": Programs, "empty": Empty}[name]
    settings = {"LOG_LEVEL": "WARNING", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    if spider is not Empty:
        settings |= {"ITEM_PIPELINES": {OrmPipeline: 300}, "DATABASE": database}
    process = AsyncCrawlerProcess(settings)
    paths = shop_paths(int(pages)) if spider is Empty else ["/"]
    process.crawl(spider, start_urls=[origin + path for path in paths])
    process.start()


if __name__ == "__main__":
    run(*sys.argv[1:])
