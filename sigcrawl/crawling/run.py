"""Running a crawl: the one way in for `scrapy crawl`, `sigcrawl crawl`, the nightly run and the workers."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import current_thread, main_thread
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.misc import load_object

from sigcrawl.config import locations
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.crawling import report
from sigcrawl.crawling.garbage import collect_rarely
from sigcrawl.crawling.outcome import Outcome
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.setup import check, manners_from, spider_settings
from sigcrawl.crawling.sites import Site, choose_sites
from sigcrawl.errors import ConfigError, DatabaseError
from sigcrawl.records import Kind, Reading
from sigcrawl.store.writing import Store
from sigcrawl.wrapper import load_formats

_ARGUMENTS = ("url", "sites", "only")
_KINDS: dict[str, Kind] = {"sigpro": "talks", "shops": "offers", "talks": "talks", "offers": "offers"}
# By path, so that a crawl loads only its own kind's extractors.
_SPIDERS: dict[Kind, str] = {
    "talks": "sigcrawl.spiders.sigpro.SigproSpider",
    "offers": "sigcrawl.spiders.shops.ShopsSpider",
}


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    run_id: int | None = None  # a run to join; its owner finishes it
    quiet: bool = False
    command: str = "crawl"  # the new run's name
    formats: str | None = None  # the user's folder
    settings: Mapping[str, Any] = field(default_factory=dict)  # Scrapy's, as with `-s`
    on_reading: Callable[[str, Reading], None] | None = None


def crawl_by_name(spider: str, arguments: Mapping[str, str], settings: Mapping[str, Any]) -> Outcome:
    """A crawl as the command line asks for it, with its `-a` and `-s` pairs."""
    if spider not in _KINDS:
        raise ConfigError(f"unknown spider {unknown_name(spider, _KINDS)}")
    for name in arguments.keys() - _ARGUMENTS:
        raise ConfigError(f"unknown argument {unknown_name(name, _ARGUMENTS)}")
    setting = spider_settings(settings).get
    return crawl(
        choose_sites(_KINDS[spider], **arguments),
        locations.database(setting(locations.DATABASE_VARIABLE)),
        CrawlOptions(formats=setting(locations.FORMATS_VARIABLE), settings=settings),
    )


def crawl(sites: Sequence[Site], database: str, options: CrawlOptions | None = None) -> Outcome:
    """Crawl sites of either kind as one run. Raises `SigcrawlError` only if it cannot begin."""
    options = options or CrawlOptions()
    settings = spider_settings(options.settings)
    check(settings)
    formats = load_formats(locations.format_folders(options.formats))
    if not options.quiet:
        configure_logging(settings)
    with Store.open(database) as store:
        run_id = store.start_run(options.command) if options.run_id is None else options.run_id
        session = Session(store, formats, run_id, on_reading=options.on_reading)
        asyncio.run(_crawl_until_interrupted(sites, session, options))
        if options.run_id is None and not session.is_halted:
            try:
                store.finish_run(run_id)
            except DatabaseError as error:
                session.halt(str(error))
        if not options.quiet:
            report.print_summary(session.outcome, store.database.name)
    return session.outcome


async def crawl_sites(
    sites: Sequence[Site], session: Session, settings: Mapping[str, Any] | None = None
) -> Outcome:
    """The same on a running loop. Once cancelled, it stops its downloads and leaves open sites unjudged."""
    collect_rarely()
    for kind, spider in _SPIDERS.items():
        own = [site for site in sites if site.kind == kind]
        if own and not session.is_halted:
            await _run_spider(spider, own, session, spider_settings(settings or {}))
    if unfinished := len(sites) - len(session.finished):
        session.halt(f"the crawl stopped with {unfinished} of {len(sites)} sites unfinished")
    return session.outcome


async def _run_spider(spider: str, sites: list[Site], session: Session, settings: Settings) -> None:
    manners = manners_from(settings)
    settings.set("DOWNLOAD_DELAY", 0, "cmdline")  # each host is paced by the client, not by Scrapy's slots
    crawler = Crawler(load_object(spider), settings)
    running = asyncio.create_task(crawler.crawl_async(sites, session, manners))
    try:
        await asyncio.shield(running)
    except asyncio.CancelledError:
        session.interrupt()
        await crawler.stop_async(mode="fast")
        await running
        raise
    stats = crawler.stats.get_stats()
    written = sum(stats[name] for name in stats if name.startswith("feedexport/success_count"))
    if written < len(settings["FEEDS"]):
        session.failure = session.failure or "the output file could not be written"


async def _crawl_until_interrupted(sites: Sequence[Site], session: Session, options: CrawlOptions) -> None:
    crawling = asyncio.create_task(crawl_sites(sites, session, options.settings))
    with _cancelled_by_signals(crawling):
        if not options.quiet:
            await report.show_progress(session, len(sites), until=crawling)
        await asyncio.wait([crawling])
    if crawling.cancelled():
        session.interrupt()
    else:
        crawling.result()


@contextmanager
def _cancelled_by_signals(task: asyncio.Task[Outcome]) -> Iterator[None]:
    """The first Ctrl-C ends the crawl between two pages; a second ends the process, which is as safe."""

    def interrupt(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        task.get_loop().call_soon_threadsafe(task.cancel)

    numbers = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
    before = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
