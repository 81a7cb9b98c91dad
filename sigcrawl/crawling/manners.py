"""Who we say we are, and how fast we ask each host."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

from sigcrawl import limits, settings
from sigcrawl.crawling.addresses import host_of, is_loopback, name_of
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.sites import Site

REQUESTS_AT_ONCE = 4
_FAILURES_IN_A_ROW = 20
_HOST_TROUBLE = (Cause.UNREACHABLE, Cause.BROKEN, Cause.SERVER_ERROR, Cause.REFUSED)


@dataclass(frozen=True, slots=True)
class Manners:
    user_agent: str = settings.USER_AGENT
    delay: float = settings.DOWNLOAD_DELAY
    loopback_delay: float = 0
    retries: int = settings.RETRY_TIMES
    timeout: float = settings.DOWNLOAD_TIMEOUT
    site_seconds: float = settings.SIGCRAWL_SITE_SECONDS
    page_bytes: int = settings.DOWNLOAD_MAXSIZE
    verify_certificates: bool = settings.DOWNLOAD_VERIFY_CERTIFICATES


class Host:
    """One server's pace, shared by all the sites on it."""

    def __init__(self) -> None:
        self.delay = 0.0
        self._asked_at = self._paused_until = -float("inf")
        self._queue = asyncio.Lock()
        self._requests = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._failures = 0
        self.last_good_url: str | None = None
        self.given_up: FetchError | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._requests:
            async with self._queue:
                while not self.given_up and (wait := self._free_at - monotonic()) > 0:
                    await asyncio.sleep(wait)
                if self.given_up:
                    raise FetchError(self.given_up.cause, str(self.given_up))
                self._asked_at = monotonic()
            yield

    @property
    def _free_at(self) -> float:
        return max(self._asked_at + self.delay, self._paused_until)

    def slow_to(self, delay: float) -> None:
        self.delay = max(self.delay, delay)

    def pause(self, seconds: float, reason: FetchError) -> None:
        if seconds > limits.WAIT_SECONDS:
            self.given_up = FetchError(
                reason.cause,
                f"{reason}; it asks for a wait of {seconds:.0f} s, so it is left until the next run",
            )
            raise self.given_up
        self._paused_until = max(self._paused_until, monotonic() + seconds)

    def answered(self, url: str) -> None:
        self._failures = 0
        self.last_good_url = url

    def seems_down_after(self, error: FetchError) -> bool:
        self._failures = self._failures + 1 if error.cause in _HOST_TROUBLE else 0
        return self._failures == _FAILURES_IN_A_ROW and not self.given_up

    def give_up(self, error: FetchError) -> None:
        message = f"not asked for, after {_FAILURES_IN_A_ROW} failures in a row on its host: {error}"
        self.given_up = FetchError(error.cause, message)


class Hosts:
    def __init__(self, manners: Manners) -> None:
        self._manners = manners
        self._hosts: dict[str, Host] = {}

    def serving(self, url: str, site: Site) -> Host:
        address = host_of(url)
        name = name_of(address)
        listed = next((key for key in (address, name) if key in site.host_delays), None)
        # Each port of this machine is a server of its own; elsewhere, one machine answers on all.
        key = listed or (address if is_loopback(address) else name)
        key = key.removeprefix("www.")
        host = self._hosts.get(key) or self._hosts.setdefault(key, Host())
        usual = self._manners.loopback_delay if is_loopback(address) else self._manners.delay
        if listed:
            host.slow_to(max(site.host_delays[listed], site.delay or 0))
        elif site.delay is not None and site.starts_on(address):
            host.slow_to(site.delay)
        else:
            host.slow_to(max(usual, site.delay or 0))
        return host


def retry_after(header: str | None, now: datetime) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date; 0 if it is malformed."""
    text = (header or "").strip()
    try:
        if text[:1].isdigit():
            return float(text)
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return 0
    return max(0, (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds())
