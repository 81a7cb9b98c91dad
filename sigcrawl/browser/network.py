"""Answers a drawn page's requests through Scrapy, so that each meets the crawl's middlewares."""

import asyncio
import re
from contextlib import suppress
from http import HTTPStatus
from time import monotonic

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page as Tab
from playwright.async_api import Request as TabRequest
from playwright.async_api import Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sigcrawl import limits
from sigcrawl.crawling.addresses import host_of, lasting_url, web_url
from sigcrawl.crawling.downloads import download, site_request
from sigcrawl.crawling.failures import status_error
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.crawling.responses import content_type
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.scope import Scope
from sigcrawl.offers.paging.addresses import is_paged
from sigcrawl.spiders.fetches import DrawingFault

SharedFiles = dict[tuple[str, str], asyncio.Task[Response]]  # scripts and styles, by site and address

_FILES = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_FILES_KEPT = 500
# These come and go, so what a page lacks tonight for one of them may well exist.
_PASSING = (Cause.BROKEN, Cause.SERVER_ERROR, Cause.UNREACHABLE, Cause.LIMIT)
# Scrapy sets these itself. So only cookies that a server set go back, and no script's token does.
_OWN_HEADERS = ("user-agent", "cookie", "host", "content-length", "accept-encoding", "sec-ch-")
_SPENT_HEADERS = (b"Content-Encoding", b"Content-Length", b"Transfer-Encoding", b"Refresh", b"Link")

# Chromium stops loading a page as soon as a script starts to leave it, even if the next never comes.
_STAY = """window.open = () => null;
navigation.addEventListener('navigate', event => event.destination.sameDocument || event.preventDefault())"""


class PageNetwork:
    def __init__(self, crawler: Crawler, site: Site, page: Response, files: SharedFiles) -> None:
        self._crawler = crawler
        self._site = site
        self._scope = Scope(site)
        self._page: Response | None = page
        self._files = files
        self._count = 0
        self._asked: set[tuple[str, bytes | None]] = set()
        self._answered_shapes: set[str] = set()
        self._refusals: dict[str, FetchError] = {}  # by shape
        self._pending = 0
        self._active_at = monotonic()
        self._is_closed = False
        # Since `begin_step`:
        self.answered = 0
        self.failures: list[DrawingFault] = []

    @property
    def quiet_seconds(self) -> float:
        return 0 if self._pending else monotonic() - self._active_at

    def begin_step(self) -> None:
        self._asked.clear()
        self._active_at, self.answered, self.failures = monotonic(), 0, []

    def close(self) -> None:
        self._is_closed = True

    async def attach(self, tab: Tab, _request: Request) -> None:
        tab.on("popup", lambda popup: popup.close())
        await tab.add_init_script(_STAY)
        await tab.route("**", self._answer)

    async def _answer(self, route: Route, asked: TabRequest) -> None:
        with suppress(PlaywrightError):  # the tab has closed meanwhile
            if asked.is_navigation_request():
                await self._navigate(route)
            elif asked.resource_type in (*_FILES, *_DATA) and (response := await self._fetch(asked)):
                await route.fulfill(status=response.status, headers=_headers(response), body=response.body)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        """The crawl has downloaded the page already. It may not go on to another, nor load itself again."""
        if not (page := self._page):
            await route.fulfill(status=HTTPStatus.NO_CONTENT)
            return
        self._page = None
        charset = self._site.encoding or content_type(page.headers)[1]
        headers = _headers(page) | {
            "content-type": f"text/html; charset={charset}" if charset else "text/html"
        }
        headers.pop("content-disposition", None)
        await route.fulfill(headers=headers, body=page.body)

    async def _fetch(self, asked: TabRequest) -> Response | None:
        if self._is_closed or not (url := web_url(asked.url)):
            return None
        # A page that polls would never be quiet, so a repeated request does not count as work.
        key = (url, asked.post_data_buffer)
        is_work = key not in self._asked
        self._asked.add(key)
        self._pending += is_work
        try:
            response = await self._download(url, asked)
        except FetchError as error:
            self._note(asked, url, error)
            return None
        finally:
            self._pending -= is_work
            self._active_at = monotonic() if is_work else self._active_at
        if response.status >= HTTPStatus.BAD_REQUEST:
            self._note(asked, url, status_error(response.status))
        elif asked.resource_type in _DATA:
            self.answered += 1
            self._answered_shapes.add(_shape(url))
        return response

    async def _download(self, url: str, asked: TabRequest) -> Response:
        self._check(url)
        self._count += 1
        if self._count > limits.BROWSER_REQUESTS:
            raise FetchError(
                Cause.LIMIT, f"past the limit of {limits.BROWSER_REQUESTS:,} requests for a page"
            )
        if refusal := self._refusals.get(_shape(url)):
            raise FetchError(refusal.cause, str(refusal))
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_OWN_HEADERS)}
        request = site_request(
            self._crawler, self._site, url, method=asked.method, headers=headers, body=asked.post_data_buffer
        )
        if asked.resource_type in _DATA:
            return await download(self._crawler, request, self._check)
        key = (self._site.id, url)
        if key not in self._files:
            if len(self._files) >= _FILES_KEPT:
                del self._files[next(iter(self._files))]
            self._files[key] = asyncio.create_task(download(self._crawler, request, self._check))
        return await asyncio.shield(self._files[key])

    def _check(self, url: str) -> None:
        if self._scope.denies(url):
            raise FetchError(Cause.OFF_SITE, "`deny` rules it out")
        if not self._scope.admits(url):
            raise FetchError(Cause.OFF_SITE, f"only `allow` would let in {host_of(url)}")

    def _note(self, asked: TabRequest, url: str, error: FetchError) -> None:
        """Pages also ask for carts, logins and trackers, which are refused every night and cost no record."""
        if asked.resource_type == "stylesheet":
            return
        if error.cause is Cause.REFUSED:
            self._refusals[_shape(url)] = error
        is_for_more = is_paged(url) or _shape(url) in self._answered_shapes
        is_withheld = is_for_more and error.cause in (Cause.REFUSED, Cause.ROBOTS)
        told = FetchError(error.cause, f"its scripts ask for {lasting_url(url)}: {error}")
        self.failures.append(DrawingFault(told, is_withheld or error.cause in _PASSING))


def _shape(url: str) -> str:
    """What the requests for one listing's parts have in common."""
    return re.sub(r"(?<==)[^&]*|\d+", "", url)


def _headers(response: Response) -> dict[str, str]:
    """Playwright takes a repeated Set-Cookie as lines of one value."""
    return {
        name.decode("latin-1").lower(): (b"\n" if name == b"Set-Cookie" else b", ")
        .join(values)
        .decode("latin-1")
        for name, values in response.headers.items()
        if name not in _SPENT_HEADERS
    }
