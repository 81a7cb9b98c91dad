"""Scrapy's settings as the two spiders run with them."""

import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.utils.conf import feed_process_params_from_cli

from sigcrawl import limits
from sigcrawl.config.tomlfile import unknown_name
from sigcrawl.crawling.manners import Manners
from sigcrawl.errors import ConfigError

_HANDLER = "sigcrawl.crawling.handler.PoliteDownloadHandler"
_EXTENSIONS = (
    "corestats.CoreStats",
    "closespider.CloseSpider",
    "feedexport.FeedExporter",
    "logstats.LogStats",
)
_SPIDER_SETTINGS = {
    # Unlike a reactor, an asyncio loop can run one crawl after another, and beside a worker's queue.
    "TWISTED_REACTOR_ENABLED": False,
    # The client obeys robots.txt, retries and decompresses. Each site's frontier orders, limits and
    # redirects its own requests, and hands Scrapy only a few at a time.
    "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "EXTENSIONS_BASE": {f"scrapy.extensions.{name}": 0 for name in _EXTENSIONS},
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "CONCURRENT_REQUESTS": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 10_000,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}


def spider_settings(given: Mapping[str, Any]) -> Settings:
    """The project's settings, the spiders' own, and on top those that were `given`."""
    settings = _project_settings()
    settings.setdict(_SPIDER_SETTINGS, "spider")
    settings.setdict(dict(given), "cmdline")
    settings.set("LOG_LEVELS", {"scrapy": settings["LOG_LEVEL"]}, "spider")
    return settings


def changed_in(settings: Settings) -> dict[str, Any]:
    """What the command line, or a settings module of the user's, says beyond the project's settings."""
    usual = _project_settings()
    return {
        name: value for name, value in settings.items() if _is_given(settings, name) or value != usual[name]
    }


def _project_settings() -> Settings:
    settings = Settings()
    settings.setmodule("sigcrawl.settings", "project")
    return settings


def _is_given(settings: Settings, name: str) -> bool:
    return settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]


def check(settings: Settings) -> None:
    """Refuse what would otherwise fail later, when the database has been touched."""
    manners_from(settings)
    levels = logging.getLevelNamesMapping()
    if settings["LOG_LEVEL"] not in (*levels, *levels.values()):
        raise ConfigError(f"unknown log level {unknown_name(settings['LOG_LEVEL'], levels)}")
    for feed in map(str, settings["FEEDS"]):
        if ":" not in feed and "%" not in feed:
            try:
                Path(feed).parent.mkdir(parents=True, exist_ok=True)
                Path(feed).open("ab").close()
            except OSError as error:
                raise ConfigError(f"cannot write {feed}: {error.strerror}") from None


def manners_from(settings: Settings) -> Manners:
    delay = _number(settings, "DOWNLOAD_DELAY")
    return Manners(
        user_agent=settings["USER_AGENT"],
        delay=delay,
        loopback_delay=delay if _is_given(settings, "DOWNLOAD_DELAY") else 0,
        retries=int(_number(settings, "RETRY_TIMES")) if settings.getbool("RETRY_ENABLED") else 0,
        timeout=_number(settings, "DOWNLOAD_TIMEOUT"),
        page_bytes=min(int(_number(settings, "DOWNLOAD_MAXSIZE")) or limits.PAGE_BYTES, limits.PAGE_BYTES),
        verify_certificates=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
        site_seconds=_number(settings, "SIGCRAWL_SITE_SECONDS"),
    )


def feeds_to(output: str) -> dict[str, Any]:
    """The FEEDS setting for `-O output`."""
    try:
        return feed_process_params_from_cli(Settings(), [], overwrite_output=[output])
    except UsageError as error:
        raise ConfigError(str(error)) from None


def _number(settings: Settings, name: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := settings.getfloat(name)) < math.inf:
            return number
    raise ConfigError(f"{name} takes a number from 0 up, not {settings[name]!r}")
