"""The store's own share of a crawl, in an empty database and beside many offers."""

import argparse
import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.archive import Archive
from benchmarks.harness import SIGCRAWL, figure, measure
from sigcrawl.page import Page
from sigcrawl.records import Author, Host, Listing, Meeting, Offer, Program, Reading, Talk
from sigcrawl.store.reports import Ending, Fetched, SiteKey
from sigcrawl.store.writing import Store

PAGES = 1_000
OFFERS_A_PAGE = 30
TALKS_A_PAGE = 20
PAGE_BYTES = 60_000
OFFERS_A_FILLER_SHOP = 5_000


class Pages:
    """Pages that are already read, so that only the store is timed."""

    def __init__(self) -> None:
        self._words = Archive()
        chance = random.Random(0)
        links = (
            f'<li class="nav-item"><a href="/c/{chance.getrandbits(16)}">{word}</a></li>'
            for word in self._words.goods.draw(chance, 2_000)
        )
        self._menu = "".join(links).encode()

    def listings(
        self, shop: str, count: int, size: int = OFFERS_A_PAGE, discount: int = 0
    ) -> Iterator[Fetched]:
        """`discount` comes off the first price of each page."""
        chance = random.Random(shop)
        for number in range(count):
            offers = [self._offer(chance, shop) for _ in range(size)]
            offers[0] = replace(offers[0], price=offers[0].price - discount)
            cards = (
                f'<li><a href="{o.url}"><img src="{o.image}"><h3>{o.name}</h3></a><b>{o.price:,}円</b></li>'
                for o in offers
            )
            yield self._fetched(f"https://{shop}.example/?page={number}", Listing(tuple(offers)), cards)

    def _offer(self, chance: random.Random, shop: str) -> Offer:
        item = f"https://{shop}.example/items/{chance.getrandbits(40)}"
        name = " ".join(self._words.goods.draw(chance, chance.randint(3, 6)))
        return Offer(name, Decimal(round(chance.lognormvariate(8, 1.2)) + 100), "JPY", item, f"{item}.jpg")

    def programs(self, count: int) -> Iterator[Fetched]:
        chance, words = random.Random(1), self._words
        for number in range(1, count + 1):
            day = (date(1990, 1, 1) + timedelta(days=5 * number)).isoformat()
            talks = tuple(
                Talk(
                    "{}{}を用いた{}{}の{}{}".format(*words.japanese.draw(chance, 6)),
                    tuple(Author(name, words.places.draw(chance)[0]) for name in words.names.draw(chance, 3)),
                    day,
                )
                for _ in range(TALKS_A_PAGE)
            )
            meeting = Meeting(hosts=(Host("並列処理研究会", number),), start_date=day, end_date=day)
            lines = (f"<li>{talk.title}<br>{'，'.join(a.name for a in talk.authors)}</li>" for talk in talks)
            yield self._fetched(f"https://sig.example/{number}", Program(meeting, talks), lines, menu=False)

    def _fetched(
        self, url: str, content: Listing | Program, items: Iterable[str], menu: bool = True
    ) -> Fetched:
        records = f"<main><ul>{''.join(items)}</ul></main></html>".encode()
        links = self._menu[: self._menu.rfind(b"<li", 0, max(PAGE_BYTES - len(records), 3))] if menu else b""
        body = b"<html><meta charset=utf-8><nav><ul>" + links + b"</ul></nav>" + records
        return Fetched(Page(body, url), Reading(content), links=url * 5)


def night(location: str | Path, site: SiteKey, pages: Iterable[Fetched]) -> float:
    """The CPU milliseconds that a page takes to store, opening and closing the site included."""
    with Store.open(location) as store:
        spent, start = 0.0, time.process_time()
        run_id = store.start_run("crawl")
        visit = store.open_site(run_id, site)
        spent += time.process_time() - start
        for fetched in pages:
            start = time.process_time()
            known = visit.known(fetched.page.url or "")
            if known and known.has_body(fetched.page.body):
                visit.keep(known)
            else:
                visit.save(fetched)
            spent += time.process_time() - start
        start = time.process_time()
        report = visit.close(Ending(complete=True))
        store.finish_run(run_id)
    return 1000 * (spent + time.process_time() - start) / report.pages


def three_nights(location: str | Path, pages: Pages, where: str) -> float:
    shop = SiteKey("offers", "timed")
    first = night(location, shop, pages.listings(shop.id, PAGES))
    figure(f"a new page of {OFFERS_A_PAGE} offers, {where}", first, "CPU ms")
    figure(f"an unchanged page, {where}", night(location, shop, pages.listings(shop.id, PAGES)), "CPU ms")
    repriced = night(location, shop, pages.listings(shop.id, PAGES, discount=10))
    figure(f"a page with one new price, {where}", repriced, "CPU ms")
    return first


def time_commands(database: Path, where: str) -> None:
    for name, *options in (["status"], ["changes", "--since", "2100"]):
        figure(
            f"{name}{', with nothing new' * bool(options)}, {where}",
            measure([*SIGCRAWL, name, *options, "--db", database]).cpu,
            "CPU s",
        )
    figure(
        f"changes, listing every record, {where}",
        measure([*SIGCRAWL, "changes", "--db", database]).cpu,
        "CPU s",
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--offers", type=int, default=200_000, help="in the large database")
    offers = options.parse_args().offers
    pages = Pages()
    with tempfile.TemporaryDirectory() as folder:
        small, large, talks = (Path(folder, f"{name}.sqlite") for name in ("small", "large", "talks"))
        into_empty = three_nights(small, pages, "in an empty database")
        figure("the file, for each page with its offers", small.stat().st_size / PAGES / 1000, "kB")
        time_commands(small, f"at {PAGES * OFFERS_A_PAGE:,} offers")
        alone, together = (
            measure([*SIGCRAWL, "reextract", "--db", small, *jobs]) for jobs in (["--jobs=1"], [])
        )
        figure("reextract, for each page", 1000 * together.cpu / PAGES, "CPU ms")
        figure("reextract on every core beside one reader, by the clock", alone.wall / together.wall, "times")

        few, many = (
            night(f"{talks}{n}", SiteKey("talks", "sig"), pages.programs(n)) for n in (PAGES // 10, PAGES)
        )
        figure(f"a new page of {TALKS_A_PAGE} talks", many, "CPU ms")
        figure(
            f"CPU of {PAGES:,} program pages, over that of {PAGES // 10:,}",
            10 * many / few,
            "times",
            at_most=12,
        )

        for shop in range(offers // OFFERS_A_FILLER_SHOP):
            night(
                large,
                SiteKey("offers", f"shop{shop}"),
                pages.listings(f"shop{shop}", 1, OFFERS_A_FILLER_SHOP),
            )
        into_large = three_nights(large, pages, f"beside {offers:,} offers")
        figure("a new page in the large database, beside the empty one", into_large / into_empty, "times")
        time_commands(large, f"beside {offers:,} offers")


if __name__ == "__main__":
    main()
