"""Presses "load more" and scrolls until nothing new comes."""

import asyncio
from time import monotonic
from typing import Any

from playwright.async_api import Page as Tab
from scrapy.crawler import Crawler

from sigcrawl import limits
from sigcrawl.browser.network import PageNetwork
from sigcrawl.crawling.problems import Cause, FetchError
from sigcrawl.page import Page
from sigcrawl.spiders.fetches import DrawingFault

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 0.2  # once something new has come
_LONG_QUIET_SECONDS = 1.2  # before concluding that nothing will: scripts often wait on a timer
_MEASURE = """() => [
  document.getElementsByTagName('*').length,
  [...document.links].map(link => link.href),
  document.readyState === 'complete',
]"""
# By screens, since a marker that loads more may stand above a tall footer. Panes may scroll by themselves.
_SCROLL = """async () => {
  const panes = [...document.querySelectorAll('body, body *')].filter(each =>
    each.scrollHeight > each.clientHeight + 100 && /auto|scroll/.test(getComputedStyle(each).overflowY));
  for (const pane of [document.scrollingElement, ...panes].filter(Boolean)) {
    const end = pane.scrollHeight - pane.clientHeight;
    const screen = Math.max(Math.min(pane.clientHeight, innerHeight), 100);
    const start = Math.max(Math.min(pane.sigcrawlEnd ?? 0, end) - 6 * screen, end - 100 * screen, 0);
    pane.sigcrawlEnd = end;
    for (let top = start; top < end + screen; top += screen) {
      pane.scrollTo({top, behavior: 'instant'});
      await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    }
  }
  dispatchEvent(new Event('scroll'));
}"""
_PRESS = """controls => {
  const label = element => (element.textContent || element.value || '').replace(/\\s+/g, '');
  for (const [tag, text] of controls) {
    const shown = [...document.getElementsByTagName(tag)]
      .filter(each => label(each) === text && each.checkVisibility());
    if (shown.length) {
      const control = shown.at(-1);
      (control.querySelector('button, a') || control).click();
      return true;
    }
  }
  return false;
}"""


class Drawing:
    def __init__(self, crawler: Crawler, network: PageNetwork, presses_more: bool) -> None:
        self._crawler = crawler
        self._network = network
        self._presses_more = presses_more
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT") or limits.DOWNLOAD_SECONDS
        self._most_elements = 0
        self._links_seen: set[str] = set()
        self._links_shown: set[str] = set()
        self.html = ""
        self.faults: list[DrawingFault] = []

    async def run(self, tab: Tab) -> None:
        await self._settle(tab)
        self.faults += self._network.failures
        for _ in range(limits.BROWSER_STEPS):
            await self._read(tab)
            if not self._crawler.engine.running:
                raise FetchError(Cause.BROKEN, "the crawl was stopped")
            self._network.begin_step()
            is_pressed = await self._press(tab)
            await self._evaluate(tab, _SCROLL)
            has_grown = await self._settle(tab)
            # A press that brings nothing may be the listing's end, but not if all that it asked for failed.
            has_failed = is_pressed and not has_grown and not self._network.answered
            self.faults += [DrawingFault(error, cut or has_failed) for error, cut in self._network.failures]
            if not has_grown:
                break
        else:
            self._cut_short(
                Cause.LIMIT, f"still grows after the limit of {limits.BROWSER_STEPS} presses or scrolls"
            )
        await self._read(tab)
        if len(self._links_seen) > 1.5 * len(self._links_shown):
            self._cut_short(
                Cause.CUT_SHORT, "removes what it has shown as it shows more, so only a part was read"
            )

    def _cut_short(self, cause: Cause, message: str) -> None:
        self.faults.append(DrawingFault(FetchError(cause, message), True))

    async def _read(self, tab: Tab) -> None:
        async with asyncio.timeout(self._timeout):
            self.html = await tab.content()
        if len(self.html) > limits.PAGE_BYTES:
            raise FetchError(Cause.LIMIT, f"grows past the limit of {limits.PAGE_BYTES >> 20} MiB for a page")

    async def _press(self, tab: Tab) -> bool:
        if not self._presses_more:
            return False
        from sigcrawl.offers.paging.load_more import more_controls

        controls = more_controls(Page(self.html.encode(errors="replace"), tab.url, "utf-8"))
        labels = [(each.tag, "".join((each.text or each.attr("value") or "").split())) for each in controls]
        return bool(labels and await self._evaluate(tab, _PRESS, [list(label) for label in labels[::-1]]))

    async def _settle(self, tab: Tab) -> bool:
        """Wait until the page and its requests rest. Says whether it shows anything new."""
        has_grown, changed_at = False, monotonic()
        give_up_at = changed_at + self._timeout
        while self._crawler.engine.running:
            await asyncio.sleep(_POLL_SECONDS)
            elements, links, is_loaded = await self._evaluate(tab, _MEASURE)
            self._links_shown = set(links)
            if elements > self._most_elements or not self._links_shown <= self._links_seen:
                has_grown, changed_at = True, monotonic()
                self._most_elements = max(elements, self._most_elements)
                self._links_seen |= self._links_shown
            quiet = min(monotonic() - changed_at, self._network.quiet_seconds)
            if is_loaded and quiet >= (_QUIET_SECONDS if has_grown else _LONG_QUIET_SECONDS):
                break
            # Its downloads have time limits of their own, and may be waiting for their turn.
            if monotonic() > give_up_at and self._network.quiet_seconds:
                break
        return has_grown

    async def _evaluate(self, tab: Tab, script: str, argument: object = None) -> Any:
        async with asyncio.timeout(self._timeout):
            return await tab.evaluate(script, argument)
