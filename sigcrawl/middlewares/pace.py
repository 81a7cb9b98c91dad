"""How fast each host is asked. Scrapy's download slots do the waiting; this tells them how long."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from typing import Self

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.http import Response

from sigcrawl import limits
from sigcrawl.crawling.addresses import is_loopback, name_of
from sigcrawl.crawling.downloads import host_in, site_of
from sigcrawl.crawling.failures import SLOW_DOWN, NotAskedError, status_error
from sigcrawl.crawling.setup import is_changed
from sigcrawl.crawling.sites import Site
from sigcrawl.middlewares.retry import backoff

_LEAST_DELAY = 1e-6  # a slot with no delay at all does not look at the clock


class PaceMiddleware:
    """The longest delay holds: the site list's, `Crawl-delay`, AutoThrottle's or `Retry-After`."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._usual_delay = settings.getfloat("DOWNLOAD_DELAY")
        self._loopback_delay = self._usual_delay if is_changed(settings, "DOWNLOAD_DELAY") else 0
        self._slot_settings = settings.getdict("DOWNLOAD_SLOTS")
        self._is_throttled = settings.getbool("AUTOTHROTTLE_ENABLED")
        self._least_delays: dict[str, float] = {}
        self._left_hosts: dict[str, NotAskedError] = {}
        crawler.signals.connect(self._set_delay, signals.request_reached_downloader)
        crawler.signals.connect(self._heed_response, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if site := site_of(request):
            request.meta.setdefault("download_slot", _slot_key(host_in(request.url), site))
        if error := self._left_hosts.get(self._crawler.engine.downloader.get_slot_key(request)):
            raise NotAskedError(error.cause, str(error))

    def _set_delay(self, request: Request) -> None:
        key, slot = self._slot_of(request)
        wanted = max(self._delay_for(request, key), request.meta.get("crawl_delay", 0))
        least = self._least_delays[key] = max(self._least_delays.get(key, 0), wanted)
        is_new = not slot.lastseen and not self._is_throttled
        slot.delay = least if is_new else max(slot.delay, least)

    def _delay_for(self, request: Request, key: str) -> float:
        host, site = host_in(request.url), site_of(request)
        usual = self._loopback_delay if is_loopback(host) else self._usual_delay
        usual = float(self._slot_settings.get(key, {}).get("delay", usual))
        return site_delay(site, host, usual) if site else usual

    def _heed_response(self, response: Response, request: Request) -> None:
        """Before the slot sends its next request, and after AutoThrottle has set its delay."""
        key, slot = self._slot_of(request)
        slot.delay = max(slot.delay, self._least_delays[key])
        if response.status not in SLOW_DOWN:
            return
        wait = max(retry_after(response), backoff(request))
        if wait <= limits.WAIT_SECONDS:
            slot.delay = max(slot.delay, _LEAST_DELAY)
            slot.lastseen = max(slot.lastseen, monotonic() + wait - slot.delay)
            return
        error = status_error(response.status)
        message = f"{error}; it asks for a wait of {wait:.0f} s, so it is left until the next run"
        self._left_hosts[key] = NotAskedError(error.cause, message)
        while slot.queue:
            slot.queue.popleft()[1].errback(NotAskedError(error.cause, message))

    def _slot_of(self, request: Request) -> tuple[str, Slot]:
        key = request.meta["download_slot"]
        return key, self._crawler.engine.downloader.slots[key]


def site_delay(site: Site, host: str, usual: float) -> float:
    """A site's own `delay` may be shorter than the usual one only on the hosts that it starts on."""
    if listed := _listed_as(host, site):
        return max(site.host_delays[listed], site.delay or 0)
    return site.delay if site.delay is not None and site.starts_on(host) else max(usual, site.delay or 0)


def _slot_key(host: str, site: Site) -> str:
    """Each port of this machine is a server of its own; elsewhere, one machine answers on all."""
    return (_listed_as(host, site) or (host if is_loopback(host) else name_of(host))).removeprefix("www.")


def _listed_as(host: str, site: Site) -> str | None:
    return next((key for key in (host, name_of(host)) if key in site.host_delays), None)


def retry_after(response: Response) -> float:
    """The seconds that it asks for; 0 if malformed. A date is read by the server's clock, not ours."""
    text = (response.headers.get(b"Retry-After") or b"").strip()
    if text.replace(b".", b"", 1).isdigit():
        return float(text)
    until, now = _date(text), _date(response.headers.get(b"Date") or b"") or datetime.now(UTC)
    return max(0, (until - now).total_seconds()) if until else 0


def _date(header: bytes) -> datetime | None:
    try:
        date = parsedate_to_datetime(header.decode("latin-1"))
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)
