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
FEW_PAGES = 50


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
        if spider != "empty":
            self.expect_every_record(database, "records")
        return usage

    def expect_every_record(self, database: Path, source: str) -> None:
        with closing(sqlite3.connect(database)) as connection:
            [stored] = connection.execute(f"SELECT count(*) FROM {source}").fetchone()
        if stored != self.pages * RECORDS_A_PAGE:
            raise SystemExit(f"{database.name} has {stored} in {source}, not {self.pages * RECORDS_A_PAGE}")


@contextmanager
def served(page_at: Callable[[str, int], str | None], pages: int) -> Iterator[Bench]:
    with Server({"*": lambda hit: page_at(hit.path, pages)}) as server, TemporaryDirectory() as folder:
        yield Bench(server, Path(folder), pages)


def beside_the_peer(name: str, ours: Usage, peer: Usage, at_least: float | None = None) -> None:
    ratio(f"{name}, beside the selector spider", ours.cpu, peer.cpu, at_least)
    for side, usage in (("sigcrawl", ours), ("the selector spider", peer)):
        figure(f"  pages a CPU-second: {side}", PAGES / usage.cpu, "pages")


def shops() -> None:
    with served(shop_page, PAGES) as bench:
        ours, peer, ceiling = bench.ours("shops", "offers"), bench.peer("shops"), bench.peer("empty")
        beside_the_peer("crawl shops, mined", ours, peer, at_least=1.5)
        figure("  pages a CPU-second: an empty callback", PAGES / ceiling.cpu, "pages")
        bench.server.hits.clear()
        unchanged = bench.ours("shops", "offers")
        figure(
            "an unchanged night's CPU, over an empty callback's",
            unchanged.cpu / ceiling.cpu,
            "times",
            at_most=2,
        )
        figure("  bodies downloaded", sum(hit.status == 200 for hit in bench.server.hits), "pages", at_most=0)


def programs() -> None:
    with served(sig_page, PAGES) as bench:
        ours, peer = bench.ours("sigpro", "talks"), bench.peer("programs")
        beside_the_peer("crawl sigpro, mined", ours, peer, at_least=1)
    with served(sig_page, PAGES) as bench:
        (bench.folder / "bench.toml").write_text(PROGRAM_FORMAT.format(origin=bench.origin), encoding="utf-8")
        ours = bench.ours("sigpro", "talks WHERE extracted_by = 'bench'")
        beside_the_peer("crawl sigpro, with a format", ours, peer)


def small() -> None:
    """Where starting up counts."""
    for page_at, spider, view, peer in (
        (shop_page, "shops", "offers", "shops"),
        (sig_page, "sigpro", "talks", "programs"),
    ):
        with served(page_at, FEW_PAGES) as bench:
            name = f"crawl {spider}, mined, {FEW_PAGES} pages, beside the selector spider"
            ratio(name, bench.ours(spider, view).cpu, bench.peer(peer).cpu)


def growth() -> None:
    usages = []
    for pages in (PAGES, 10 * PAGES):
        with served(shop_page, pages) as bench:
            usages.append(bench.ours("shops", "offers"))
    small, large = usages
    figure(f"CPU of {10 * PAGES:,} pages, over that of {PAGES:,}", large.cpu / small.cpu, "times", at_most=12)
    figure(f"peak memory of a crawl of {10 * PAGES:,} pages", large.peak_mb, "MB", at_most=300)


def stalls() -> None:
    """How long one shop's downloads wait while another's single, huge page is read and stored."""
    huge = long_listing(10_000)
    with served(shop_page, 500) as bench, Server({"/": huge}) as other:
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
    for part in (shops, programs, small, stalls, growth):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(*sys.argv[1:])
