"""Invented pages, and nights on which a store meets them."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import chain

from sqlalchemy import text

from sigcrawl.page import Page
from sigcrawl.records import Author, Host, Listing, Meeting, Offer, Program, Reading, Talk, Unpriced
from sigcrawl.store.reports import Ending, Fetched, SiteKey
from sigcrawl.store.sources import stored_pages
from sigcrawl.store.writing import Store

SIG = SiteKey("talks", "pp")
SHOP = SiteKey("offers", "bungu")
COMPLETE = Ending(complete=True)
DAY = "2023-03-15"
TITLES = (
    "疎行列積の自動並列化",
    "分散ハッシュ表の負荷均等化",
    "型推論による競合検出",
    "省電力な仕事盗み取り",
)


def talk(title, *names, **details):
    return Talk(title, tuple(Author(name) for name in names or [f"{title[:2]} 太郎"]), **details)


def program(*talks, sig="並列処理研究会", number=None, day=None, until=None, hosts=None, **details):
    meeting = Meeting(hosts=hosts or (Host(sig, number),), start_date=day, end_date=until or day, **details)
    return Program(meeting, tuple(talk(each) if isinstance(each, str) else each for each in talks))


def offer(name, price, link="", **details):
    """`link=None` is an offer with no link."""
    url = None if link is None else f"https://shop.example/{link or f'item/{name}'}"
    return Offer(name, Decimal(price), **{"currency": "JPY", "url": url, **details})


def listing(*offers):
    """`Unpriced` products may stand among the offers."""
    sold_out = tuple(each for each in offers if isinstance(each, Unpriced))
    return Listing(tuple(each for each in offers if each not in sold_out), sold_out=sold_out)


def fetched(url, content, body=None, **details):
    """A page whose body differs whenever its content does."""
    return Fetched(
        Page(body or f"<html><h1>{url}</h1><!--{content}--></html>".encode(), url),
        Reading(content),
        **details,
    )


class Archive:
    """A store whose clock moves on by a day each night."""

    def __init__(self, location):
        self.location = location
        self.now = datetime(2024, 1, 1, 3, tzinfo=UTC)
        self.store = Store.open(location, clock=lambda: self.now)

    def stored_page(self, site, known):
        """As `reextract` finds it."""
        stored = chain.from_iterable(stored_pages(self.store.database, site))
        (source,) = [page.source for page in stored if page.source_id == known.source_id]
        return source.page(known.url)

    def open_site(self, site, crawled=True):
        self.now += timedelta(days=1)
        return self.store.open_site(self.store.start_run("crawl"), site, crawled)

    def night(self, pages, site=None, ending=COMPLETE):
        """Crawl `pages`, which maps addresses to contents or to `Fetched`, as the spiders do."""
        pages = [each if isinstance(each, Fetched) else fetched(url, each) for url, each in pages.items()]
        visit = self.open_site(site or (SIG if isinstance(pages[0].reading.content, Program) else SHOP))
        for each in pages:
            known = visit.known(each.page.url)
            if known and known.has_body(each.page.body) and known.reader == each.reader:
                visit.keep(known)
            else:
                visit.save(each)
        return visit.close(ending)

    def nights(self, count, pages, **details):
        return [self.night(pages, **details) for _ in range(count)]

    def rows(self, query):
        with self.store.database.reading() as connection:
            return [tuple(row) for row in connection.execute(text(query))]

    def values(self, query):
        return [value for (value,) in self.rows(query)]

    def changes(self):
        """The latest run's."""
        return self.rows(
            "SELECT event, name, field, old, new FROM changes"
            " WHERE run_id = (SELECT max(run_id) FROM runs) ORDER BY change_id"
        )
