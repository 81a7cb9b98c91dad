"""Crawls on loopback, beside spiders with hand-written selectors.

CPU time is that of a whole process, its start included. The server's is not counted.
"""

import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crawl_pages import PROGRAM_FORMAT, RECORDS_A_PAGE, long_listing, shop_page, sig_page
from benchmarks.harness import ROOT, SIGCRAWL, Usage, figure, measure, ratio
from tests.server import Server

PAGES = 2_000

PageAt = Callable[[str, int], str | None]


class Bench:
    """A site of `pages` pages, and a folder for the databases that it is crawled into."""

    def __init__(self, server: Server, folder: Path, pages: int) -> None:
        self.server, self.folder, self.pages = server, folder, pages
        self.origin = server.url("")

    def ours(self, spider: str, view: str) -> Usage:
        database = self.folder / "ours.sqlite"
        command = [sys.executable, "-m", "scrapy", "crawl", spider, "-a", f"url={self.origin}/"]
        usage = measure(
            command, ROOT, {"SIGCRAWL_DATABASE": str(database), "SIGCRAWL_FORMATS": str(self.folder)}
        )
        self.expect_every_record(database, view)
        return usage

    def peer(self, spider: str) -> Usage:
        database = self.folder / "peer.sqlite"
        command = [
            sys.executable,
            "-m",
            "benchmarks.crawl_peers",
            spider,
            self.origin,
            str(self.pages),
            database,
        ]
        usage = measure(command, ROOT)
        if not spider.startswith("empty"):
            self.expect_every_record(database, "records")
        return usage

    def expect_every_record(self, database: Path, source: str) -> None:
        with closing(sqlite3.connect(database)) as connection:
            [stored] = connection.execute(f"SELECT count(*) FROM {source}").fetchone()
        if stored != self.pages * RECORDS_A_PAGE:
            raise SystemExit(f"{database.name} has {stored} in {source}, not {self.pages * RECORDS_A_PAGE}")


@contextmanager
def served(page_at: PageAt, pages: int) -> Iterator[Bench]:
    with Server({"*": lambda hit: page_at(hit.path, pages)}) as server, TemporaryDirectory() as folder:
        yield Bench(server, Path(folder), pages)


def beside_the_peer(name: str, ours: Usage, peer: Usage, at_least: float | None = None) -> None:
    ratio(f"{name}, beside the selector spider", ours.cpu, peer.cpu, at_least)
    for side, usage in (("sigcrawl", ours), ("the selector spider", peer)):
        figure(f"  pages a CPU-second: {side}", PAGES / usage.cpu, "pages")


def shops() -> None:
    with served(shop_page, PAGES) as bench:
        ours, peer, ceiling = bench.ours("shops", "offers"), bench.peer("shops"), bench.peer("empty-shops")
        beside_the_peer("crawl shops, mined", ours, peer, at_least=1.5)
        figure("  pages a CPU-second: an empty callback", PAGES / ceiling.cpu, "pages")
        unchanged_night(bench, "shops", "offers", ceiling)
    with_fewer_pages(shop_page, "shops", "offers", "shops", ours)


def programs() -> None:
    with served(sig_page, PAGES) as bench:
        ours, peer = bench.ours("sigpro", "talks"), bench.peer("programs")
        beside_the_peer("crawl sigpro, mined", ours, peer, at_least=1)
        unchanged_night(bench, "sigpro", "talks", bench.peer("empty-programs"))
    with_fewer_pages(sig_page, "sigpro", "talks", "programs", ours)
    with served(sig_page, PAGES) as bench:
        (bench.folder / "bench.toml").write_text(PROGRAM_FORMAT.format(origin=bench.origin), encoding="utf-8")
        ours = bench.ours("sigpro", "talks WHERE extracted_by = 'bench'")
        beside_the_peer("crawl sigpro, with a format", ours, peer)


def unchanged_night(bench: Bench, spider: str, view: str, empty_callback: Usage) -> None:
    bench.server.hits.clear()
    times = bench.ours(spider, view).cpu / empty_callback.cpu
    figure("  an unchanged night's CPU, over an empty callback's", times, "times", at_most=2)
    figure("  bodies downloaded", sum(hit.status == 200 for hit in bench.server.hits), "pages", at_most=0)


def with_fewer_pages(page_at: PageAt, spider: str, view: str, peer: str, usual: Usage) -> None:
    """Where starting up counts."""
    with served(page_at, PAGES // 10) as bench:
        tenth = bench.ours(spider, view)
        ratio(f"  {bench.pages} pages, beside the selector spider", tenth.cpu, bench.peer(peer).cpu)
    growth(bench.pages, tenth, usual)


def growth(pages: int, usage: Usage, tenfold: Usage) -> None:
    figure(
        f"  CPU of {10 * pages:,} pages, over that of {pages:,}", tenfold.cpu / usage.cpu, "times", at_most=12
    )
    name = f"  peak memory of {10 * pages:,} pages ({usage.peak_mb:.0f} MB for {pages:,})"
    figure(name, tenfold.peak_mb, "MB", at_most=300)


def large() -> None:
    """Ten times the usual size. It takes a quarter of an hour, so it runs only when named."""
    for page_at, spider, view in ((shop_page, "shops", "offers"), (sig_page, "sigpro", "talks")):
        print(f"  crawl {spider}, mined", flush=True)
        usages = []
        for pages in (PAGES, 10 * PAGES):
            with served(page_at, pages) as bench:
                usages.append(bench.ours(spider, view))
        growth(PAGES, *usages)


def stalls() -> None:
    """How long one shop's downloads wait while another's single, huge page is read and stored."""
    huge = long_listing(10_000)
    with served(shop_page, 300) as bench, Server({"/": huge}) as other:
        sites = bench.folder / "sites.list"
        sites.write_text(
            "".join(f'[[site]]\nid = "{s.port}"\nstart = "{s.url()}"\n' for s in (bench.server, other))
        )
        measure([*SIGCRAWL, "crawl", "shops", "--sites", sites, "--db", bench.folder / "ours.sqlite"])
        gap = max(later.time - hit.time for hit, later in pairwise(bench.server.hits))
    figure(
        f"longest pause in one host's downloads, beside a page of {len(huge.encode()) >> 20} MiB", gap, "s"
    )


def main(*names: str) -> None:
    parts = {part.__name__: part for part in (shops, programs, stalls, large)}
    for name in names or ("shops", "programs", "stalls"):
        parts[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
