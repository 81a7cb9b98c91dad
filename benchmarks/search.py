"""Search in a large archive of talks and offers, each offer with two prices, beside a LIKE scan.

Each kind of search is asked with many different values, from the commonest word to one that nothing holds.
A search is timed to its first 50 rows with its counts; a page through Flask to its last byte.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.archive import TODAY, Archive, Vocabulary
from benchmarks.harness import SIGCRAWL, Usage, cpu_seconds, figure, measure
from sigcrawl.store.database import Database
from sigcrawl.store.search.filters import OfferFilter, TalkFilter
from sigcrawl.store.search.offers import count_offers
from sigcrawl.store.search.records import talk_entries, view_rows
from sigcrawl.store.search.talks import count_talks
from sigcrawl.web.app import create_app

SIZE = 100_000
FULL_SIZE = 500_000  # the target beside LIKE is set for this, since a scan grows with the archive

Searches = dict[str, list[dict[str, str]]]

_FIRST_PAGE = slice(0, 50)
_RANKS = (0, 1, 3, 10, 30, 100, 300, 1_000, 3_000)
_LIKE_TALKS = (
    "SELECT count(*) FROM talks WHERE title LIKE :word OR authors LIKE :word OR affiliations LIKE :word"
)
_LIKE_OFFERS = "SELECT count(*) FROM offers WHERE name LIKE :word"


def _spread(vocabulary: Vocabulary) -> list[str]:
    return [vocabulary.words[rank % len(vocabulary.words)] for rank in _RANKS]


def _each(**values: Sequence[object]) -> list[dict[str, str]]:
    return [dict(zip(values, map(str, row), strict=True)) for row in zip(*values.values(), strict=False)]


def _talk_searches(archive: Archive) -> Searches:
    words, names, places, sigs = map(_spread, (archive.japanese, archive.names, archive.places, archive.sigs))
    years = range(2026, 1986, -4)
    return {
        "talks, one character": _each(words="森の学e量鯨田%C"),
        "talks, a Japanese word": _each(words=[*words, "並列", "鯨類"]),
        "talks, an English word": _each(words=[*_spread(archive.english), "learning", "C++", "AND"]),
        "talks, three words": _each(words=[f"{a} {b} 大学" for a, b in pairwise(words)]),
        "talks, title": _each(title=[*words, "大学"]),
        "talks, author": _each(author=[*names, "森", "髙橋"]),
        "talks, affiliation": _each(affiliation=[*places, "京大", "大学"]),
        "talks, author at an affiliation": _each(author=[name[:2] for name in names], affiliation=places),
        "talks, SIG": _each(sig=[*sigs, "研究会"]),
        "talks, SIG and number": _each(sig=sigs, number=range(1, 300, 30)),
        "talks, venue": _each(venue=places),
        "talks, dates": _each(since=years, until=[2026] * 10),
        "talks, withdrawn": _each(words=["", "の", *words], status=["withdrawn"] * 9),
        "talks, a word in a SIG": _each(words=["の", *words], sig=sigs),
        "talks, a word in a year": _each(words=["の", *words], since=years, until=years),
    }


def _offer_searches(archive: Archive) -> Searches:
    words, shops = _spread(archive.goods), [f"shop-{number}" for number in range(1, 200, 22)]
    prices = (100, 300, 1_000, 2_000, 3_000, 5_000, 10_000, 30_000, 100_000)
    return {
        "offers, a word": _each(words=[*words, "茶", "鯨"]),
        "offers, a word, cheapest first": _each(words=words, sort=["cheapest"] * 9),
        "offers, shop, dearest first": _each(shop=shops, sort=["dearest"] * 9),
        "offers, price range": _each(min_price=prices, max_price=prices[1:]),
        "offers, a word under a price": _each(words=words, max_price=prices, status=["listed"] * 9),
        "offers, a word in a shop": _each(words=words, shop=shops),
        "offers, currency, dearest first": _each(currency=["JPY", "USD"] * 4, sort=["dearest"] * 8),
        "offers, drops of a word": _each(words=words, sort=["dropped"] * 9),
    }


def _pages(archive: Archive, institution_ids: list[int]) -> dict[str, list[str]]:
    def with_each(path: str, parameter: str, vocabulary: Vocabulary) -> list[str]:
        return [f"{path}?{urlencode({parameter: word})}" for word in _spread(vocabulary)]

    return {
        "page: front, and later pages": [f"/?page={number}" for number in range(1, 101, 11)],
        "page: talks": with_each("/", "q", archive.japanese),
        "page: person": with_each("/person", "name", archive.names),
        "page: institution": [f"/institutions/{number}" for number in institution_ids],
        "page: meetings": ["/meetings", *with_each("/meetings", "q", archive.places)],
        "page: meeting": [f"/meetings/{number}" for number in range(1, 500, 55)],
        "page: upcoming": ["/upcoming", "/meetings.atom", "/upcoming.ics"] * 3,
        "page: offers": ["/offers", *with_each("/offers", "q", archive.goods)],
        "page: price drops": [f"/drops?page={number}" for number in range(1, 20, 2)],
        "page: offer and its chart": [f"/offers/{number}" for number in range(4, 9_000, 1_000)],
        "page: sites": ["/sites", "/sites?page=2", "/sites?page=3"] * 3,
        "feed: talks": with_each("/talks.atom", "q", archive.japanese),
        "feed: offers": with_each("/offers.atom", "q", archive.goods),
    }


def _report(name: str, works: Sequence[Callable[[], object]], scan: float, size: int) -> None:
    works[-1]()  # templates and statements are compiled on first use
    seconds = [cpu_seconds(work) for work in works]
    figure(f"{name}: median", 1000 * statistics.median(seconds), "ms", at_most=50)
    figure(f"{name}: worst", 1000 * max(seconds), "ms", at_most=200)
    figure(
        f"{name}: beside LIKE",
        scan / statistics.median(seconds),
        "times",
        at_least=5 if size >= FULL_SIZE else None,
    )


def _time_queries(database: Database, archive: Archive, size: int) -> None:
    def scan(statement: str, vocabulary: Vocabulary) -> float:
        with database.reading() as connection:
            run = partial(connection.exec_driver_sql, statement)
            return statistics.median(
                cpu_seconds(partial(run, {"word": f"%{w}%"})) for w in _spread(vocabulary)
            )

    def find_talks(typed: dict[str, str]) -> None:
        with database.reading() as connection:
            talk_entries(connection, count_talks(connection, TalkFilter.parse(typed), _FIRST_PAGE)[0].ids)

    def find_offers(typed: dict[str, str]) -> None:
        with database.reading() as connection:
            view_rows(
                connection, "offers", count_offers(connection, OfferFilter.parse(typed), _FIRST_PAGE).ids
            )

    def get(address: str) -> None:
        response = client.get(address, buffered=True)
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status}")

    client = create_app(database, clock=lambda: datetime.fromisoformat(f"{TODAY}T00:00Z")).test_client()
    talk_scan, offer_scan = scan(_LIKE_TALKS, archive.japanese), scan(_LIKE_OFFERS, archive.goods)
    figure("LIKE scan of the talks, counting only", 1000 * talk_scan, "ms")
    figure("LIKE scan of the offers, counting only", 1000 * offer_scan, "ms")
    for name, searches in _talk_searches(archive).items():
        _report(name, [partial(find_talks, typed) for typed in searches], talk_scan, size)
    for name, searches in _offer_searches(archive).items():
        _report(name, [partial(find_offers, typed) for typed in searches], offer_scan, size)
    with database.reading() as connection:
        largest_first = "SELECT institution_id FROM institutions ORDER BY talks DESC"
        institution_ids = connection.exec_driver_sql(largest_first).scalars().all()
    for name, addresses in _pages(archive, [institution_ids[rank] for rank in _RANKS[:-1]]).items():
        _report(name, [partial(get, address) for address in addresses], talk_scan, size)


def _time_commands(path: Path) -> None:
    def run(*arguments: str) -> Usage:
        return measure([*SIGCRAWL, *arguments, "--db", path])

    figure(
        "`search talks 並列 --limit 50`",
        run("search", "talks", "並列", "--limit", "50").cpu,
        "s",
        at_most=0.5,
    )
    tenths = {"talks": ("--since", str(TODAY.year - 4)), "offers": ("--max-price", "650")}
    for kind, form in (("talks", "csv"), ("talks", "bibtex"), ("talks", "ics"), ("offers", "jsonl")):
        tenth, whole = run("export", kind, "--to", form, *tenths[kind]), run("export", kind, "--to", form)
        figure(f"export all {kind} as {form}", whole.cpu, "s")
        name = f"its memory ({whole.peak_mb:.0f} MB) beside that for a tenth of them"
        figure(name, whole.peak_mb / tenth.peak_mb, "times", at_most=1.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="build the database here, or use it again")
    parser.add_argument("--size", type=int, default=SIZE, help="the number of talks, and of offers")
    parser.add_argument("--only", choices=("build", "commands", "queries"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.keep or Path(folder, "archive.sqlite")
        if options.only == "build":
            with Database.open(path) as database:
                Archive().write(database, options.size, options.size)
            return
        # A child's peak memory starts from its parent's, so this process stays small until they are done.
        if not path.exists():
            build = ("--only", "build", "--size", str(options.size), "--keep", path)
            measure([sys.executable, "-m", "benchmarks.search", *build])
        figure(f"{options.size:,} talks and as many offers: the file", path.stat().st_size / 2**20, "MB")
        if options.only != "queries":
            _time_commands(path)
        if options.only != "commands":
            with Database.open(path, "read") as database:
                _time_queries(database, Archive(), options.size)


if __name__ == "__main__":
    main()
