"""Running a crawl: the one way in for `scrapy crawl`, `sigcrawl crawl`, the nightly run and the workers."""

import asyncio
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import current_thread, main_thread
from typing import Any

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging, get_scrapy_root_handler

from sigcrawl.config import locations
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.crawling.gc_tuning import collect_rarely
from sigcrawl.crawling.outcome import Outcome
from sigcrawl.crawling.reactor import reactor_loop
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.setting_checks import check_for_site_spiders
from sigcrawl.crawling.setup import load_settings
from sigcrawl.crawling.sites import Site, choose_sites
from sigcrawl.errors import ConfigError
from sigcrawl.extensions.report import print_summary
from sigcrawl.records import Kind, Reading
from sigcrawl.spiders.shops import ShopsSpider
from sigcrawl.spiders.sigpro import SigproSpider

_ARGUMENTS = ("url", "sites", "only")
_SPIDERS = (SigproSpider, ShopsSpider)
KINDS: dict[str, Kind] = {name: spider.kind for spider in _SPIDERS for name in (spider.name, spider.kind)}


@dataclass(frozen=True, slots=True)
class CrawlOptions:
    quiet: bool = False
    command: str = "crawl"  # the run's name
    settings: Settings | None = None  # from `load_settings`
    on_reading: Callable[[str, Reading], None] | None = None


def crawl_by_name(spider: str, arguments: Mapping[str, str], given: Mapping[str, Any]) -> Outcome:
    """A crawl as the command line asks for it, with its `-a` and `-s` pairs."""
    if spider not in KINDS:
        raise ConfigError(f"unknown spider {unknown_name(spider, KINDS)}")
    for name in arguments.keys() - _ARGUMENTS:
        raise ConfigError(f"unknown argument {unknown_name(name, _ARGUMENTS)}")
    sites = choose_sites(KINDS[spider], **arguments)
    settings = load_settings(given, [arguments.get("sites")])
    return crawl(
        sites, locations.database(settings[locations.DATABASE_VARIABLE]), CrawlOptions(settings=settings)
    )


def crawl(sites: Sequence[Site], database: str, options: CrawlOptions | None = None) -> Outcome:
    """Crawl sites of either kind as one run. Raises `SigcrawlError` only if it cannot begin."""
    options = options or CrawlOptions()
    settings = options.settings or load_settings({})
    check_for_site_spiders(settings)
    start_logging(settings)
    session = Session.open(database, settings, options.command)
    session.is_quiet, session.on_reading = options.quiet, options.on_reading
    crawling = reactor_loop().create_task(crawl_sites(sites, session, settings))
    try:
        with _cancelled_by_signals(crawling), suppress(asyncio.CancelledError):
            reactor_loop().run_until_complete(crawling)
        if crawling.cancelled():
            session.interrupt()
    except BaseException as fault:
        session.halt(repr(fault))
        raise
    finally:
        session.close()
    if not options.quiet:
        print_summary(session.outcome, session.store.database.name)
    return session.outcome


async def crawl_sites(sites: Sequence[Site], session: Session, settings: Settings) -> Outcome:
    """The same on the reactor's loop. If cancelled, it drops its downloads and judges no open site."""
    collect_rarely()
    for spider in _SPIDERS:
        own = [site for site in sites if site.kind == spider.kind]
        if not own or session.is_halted:
            continue
        crawler = Crawler(spider, settings)
        running = asyncio.create_task(crawler.crawl_async(chosen=own, session=session))
        try:
            await asyncio.shield(running)
        except asyncio.CancelledError:
            session.interrupt()
            await crawler.stop_async(mode="fast")
            await running
            raise
    return session.outcome


def start_logging(settings: Settings) -> None:
    """Once in a process. From then on, each crawler applies its own log settings."""
    if get_scrapy_root_handler() is None:
        configure_logging(settings)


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
