"""A night of 60 shops through the queue, beside the same night on one machine.

Each shop has its own loopback address and no delay, so CPU is the limit. The workers, PostgreSQL and the
shops' server all share this machine's cores, which bounds the pace of two workers. Start-up is included.
"""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from aiohttp import web
from sqlalchemy import text

from benchmarks.crawl_pages import RECORDS_A_PAGE, shop_page, shop_paths
from benchmarks.harness import SIGCRAWL, can_run, figure, measure
from sigcrawl.store.database import Database
from tests.ops.pages import write_list
from tests.postgres import Cluster, programs_folder

SITES = 60
LISTINGS_A_SITE = 20
PAGES = SITES * (LISTINGS_A_SITE + 1)  # with its front page

_LONGEST_SECONDS = 900
_RECORDS = """
SELECT shop, url, name, CAST(o.price AS BIGINT), o.currency, o.tax_included, CAST(list_price AS BIGINT),
       availability, image, status, page_url, position, CAST(h.price AS BIGINT)
FROM offers AS o JOIN price_history AS h USING (offer_id)"""


@contextmanager
def serving_shops() -> Iterator[dict[str, str]]:
    """Gives each shop's start URL. One thread serves them all, to leave the cores to the workers."""
    pages = {path: shop_page(path, LISTINGS_A_SITE).encode() for path in ("/", *shop_paths(LISTINGS_A_SITE))}

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path_qs not in pages:
            return web.Response(status=404)
        if "If-None-Match" in request.headers:
            return web.Response(status=304)
        body = pages[request.path_qs].replace(b"No.", f"No.{request.url.host.rpartition('.')[2]}-".encode())
        return web.Response(body=body, content_type="text/html", charset="utf-8", headers={"ETag": '"1"'})

    async def listen() -> web.ServerRunner:
        runner = web.ServerRunner(web.Server(answer, access_log=None))
        await runner.setup()
        for number in range(1, SITES + 1):
            await web.TCPSite(runner, f"127.0.1.{number}", 0).start()
        return runner

    loop = asyncio.new_event_loop()
    runner = loop.run_until_complete(listen())
    Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield {f"shop-{host}": f"http://{host}:{port}/" for host, port in runner.addresses}
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)


def rows(location: str, query: str) -> list[tuple]:
    with Database.open(location, "read") as database, database.reading() as connection:
        return [tuple(row) for row in connection.execute(text(query))]


@dataclass(frozen=True)
class Night:
    wall: float
    crawler_ms: float  # CPU for each page, as `database_ms` is
    database_ms: float


@dataclass(frozen=True)
class Fleet:
    cluster: Cluster
    shops: Path

    def nightly(self, location: str, *options: str) -> float:
        return measure([*SIGCRAWL, "nightly", "--shops", self.shops, "--db", location, *options]).cpu

    def night(self, location: str, workers: int) -> Night:
        self.nightly(location, "--queue")
        before, start = self.database_cpu(), time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            usages = list(pool.map(measure, [[*SIGCRAWL, "worker", "--drain", "--db", location]] * workers))
        wall = time.perf_counter() - start
        expect_a_whole_night(location)
        spent = sum(usage.cpu for usage in usages), self.database_cpu() - before
        return Night(wall, *(1000 * seconds / PAGES for seconds in spent))

    def database_cpu(self) -> float:
        """The server's, with all its processes, living and ended."""
        pid, ticks = str(self.cluster.pid), 0
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = stat.read_text().rpartition(")")[2].split()
            except OSError:  # it has just ended
                continue
            if pid in (stat.parent.name, fields[1]):
                ticks += sum(map(int, fields[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def troubled_night(self, location: str) -> None:
        """One of two workers is killed a quarter of the way, and the database crashes half way."""
        self.nightly(location, "--queue")
        command = [*SIGCRAWL, "worker", "--drain", "--patience", "10", "--db", location]
        victim, survivor = (subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2))
        try:
            wait_for_sites(location, SITES // 4)
            victim.kill()
            wait_for_sites(location, SITES // 2)
            self.cluster.restart("immediate")
            if survivor.wait(_LONGEST_SECONDS):
                sys.exit(f"the surviving worker exited with {survivor.returncode}")
        finally:
            for worker in (victim, survivor):
                worker.kill()
                worker.wait()
        expect_a_whole_night(location)


def wait_for_sites(location: str, count: int) -> None:
    deadline = time.monotonic() + _LONGEST_SECONDS
    while (done := rows(location, "SELECT count(finished_at) FROM runs")[0][0]) < count:
        if time.monotonic() > deadline:
            sys.exit(f"the workers stopped after {done} sites")
        time.sleep(0.2)
    if done == SITES:
        sys.exit("the night was over before the trouble could begin")


def expect_a_whole_night(location: str) -> None:
    (found,) = rows(
        location,
        "SELECT count(*), sum(pages), sum(records) FROM runs WHERE status = 'ok' "
        "AND run_finished_at IS NOT NULL AND run_id = (SELECT max(run_id) FROM runs)",
    )
    if found != (expected := (SITES, PAGES, SITES * LISTINGS_A_SITE * RECORDS_A_PAGE)):
        sys.exit(f"the run has {found} healthy sites, pages and offers, not {expected}")


def compare(fleet: Fleet, alone: str) -> None:
    single_ms = 1000 * fleet.nightly(alone) / PAGES
    expect_a_whole_night(alone)
    figure("one machine, into SQLite: CPU a page", single_ms, "ms")
    for workers, name in ((1, "one worker"), (2, "two workers")):
        night = fleet.night(location := fleet.cluster.new_database(), workers)
        figure(f"{name}: pace", PAGES / night.wall, "pages/s")
        figure(f"{name}: the workers' CPU a page", night.crawler_ms, "ms")
        figure(f"{name}: the database's CPU a page", night.database_ms, "ms")
        figure(f"{name}: CPU a page, over one machine's", night.crawler_ms / single_ms, "times", at_most=1.3)
    ((size,),) = rows(location, "SELECT pg_database_size(current_database())")
    figure("the database, for each page with its offers", size / PAGES / 1000, "kB")
    quiet = fleet.night(location, 1)
    figure("an unchanged night: the worker's CPU a page", quiet.crawler_ms, "ms")
    figure("an unchanged night: the database's CPU a page", quiet.database_ms, "ms")

    fleet.troubled_night(location := fleet.cluster.new_database())
    ours, expected = (Counter(rows(each, _RECORDS)) for each in (location, alone))
    name = f"after kill -9 and a database crash: unlike one machine's {expected.total():,}"
    figure(name, (ours - expected).total() + (expected - ours).total(), "records", at_most=0)


def main() -> None:
    if not (programs_folder() and Path("/proc/self").exists()):
        print("  SKIPPED the fleet: needs Linux and PostgreSQL's server programs")
    elif can_run("the fleet", modules=["pgqueuer"]):
        with TemporaryDirectory() as folder, serving_shops() as starts, Cluster(durable=True) as cluster:
            compare(Fleet(cluster, write_list(Path(folder, "shops.toml"), starts)), f"{folder}/alone.sqlite")


if __name__ == "__main__":
    main()
