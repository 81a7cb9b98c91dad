"""Chromium, run by scrapy-playwright, with no network of its own."""

import asyncio
import codecs
import os
import shutil
from time import monotonic

from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler  # type: ignore[import-untyped]
from scrapy_playwright.page import PageMethod  # type: ignore[import-untyped]

from sigcrawl.browser.drawing import Drawing
from sigcrawl.browser.network import PageNetwork, SharedFiles
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.spiders.fetches import Fetch

_SETTING = "SIGCRAWL_BROWSER"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_PAGES_AT_ONCE = 4
# `PageNetwork` answers a page's requests. These stop what it cannot see: WebSockets, WebRTC and the like.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
)


class Chromium(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Made on first use, and not as the crawl's download handler, so that other crawls pay nothing."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        given = self.config.launch_options
        self.config.launch_options = {
            "executable_path": _program(crawler.settings[_SETTING] or os.environ.get(_SETTING)),
            "chromium_sandbox": not _is_root(),  # it refuses to start one for root
            **dict.fromkeys(("handle_sigint", "handle_sigterm"), False),
            **given,
            "args": [*given.get("args", ()), *_NO_NETWORK],
        }
        self.config.max_pages_per_context = _PAGES_AT_ONCE
        self._turns = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._files: SharedFiles = {}
        self._starting = asyncio.create_task(self._start())

    async def _start(self) -> None:
        try:
            await self._maybe_launch_in_thread()
            await self._maybe_launch_browser()
        except PlaywrightError as error:
            if self.config.launch_options["executable_path"]:
                message = f"Chromium did not start: {error.message.splitlines()[0]}"
            else:
                message = f"`browser = true` needs Chromium: install it on the PATH, or name it in {_SETTING}"
            raise FetchError(Cause.SCRIPTED, message) from None

    async def draw(self, fetch: Fetch, request: Request, response: Response) -> Response:
        """The page once its scripts have run and nothing more comes. Raises `FetchError`."""
        await asyncio.shield(self._starting)
        site = fetch.crawl.site
        network = PageNetwork(self._crawler, site, response, self._files)
        drawing = Drawing(self._crawler, network, presses_more=site.kind == "offers")
        agent = (request.headers.get(b"User-Agent") or b"").decode("latin-1")
        meta = {
            "playwright": True,
            "playwright_context": f"{site.kind} {site.id}",
            "playwright_context_kwargs": {
                "user_agent": agent,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": network.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(drawing.run)],
            "playwright_include_page": True,
        }
        shown = Request(response.url, meta=meta)
        try:
            async with self._turns, asyncio.timeout(fetch.crawl.deadline - monotonic()):
                try:
                    await self.download_request(shown)
                finally:
                    network.close()
                    if tab := shown.meta.get("playwright_page"):
                        await tab.close()
        except TimeoutError:
            raise FetchError(Cause.BROKEN, "its scripts hang the browser") from None
        except PlaywrightError as error:
            raise FetchError(Cause.BROKEN, f"the browser failed: {error.message.splitlines()[0]}") from None
        fetch.drawing_faults = drawing.faults
        # The mark outranks the charset that the page, or the site list, gave for the bytes as they came.
        body = codecs.BOM_UTF8 + drawing.html.encode(errors="replace")
        return HtmlResponse(response.url, headers={"Content-Type": "text/html"}, body=body, flags=["drawn"])


def _program(given: str | None) -> str | None:
    """None leaves it to Playwright, which may have installed one of its own."""
    if not given:
        return next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not (program := shutil.which(os.path.expanduser(given))):  # noqa: PTH111
        raise FetchError(Cause.SCRIPTED, f"{_SETTING} names {given}, which is no program")
    return program


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0
