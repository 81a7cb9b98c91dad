"""Single pages for `sigcrawl extract URL`, fetched with a crawl's manners and guards."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from sigcrawl import limits
from sigcrawl.crawling.client import Client
from sigcrawl.crawling.manners import Manners
from sigcrawl.crawling.problems import FetchError
from sigcrawl.crawling.sites import site_at
from sigcrawl.errors import ConfigError
from sigcrawl.page import Page


def fetch_pages(urls: Sequence[str], encoding: str | None = None) -> dict[str, Page | str]:
    """For each URL, the page that it leads to, or why there is none."""
    return asyncio.run(_fetch_all(list(dict.fromkeys(urls)), encoding))


async def _fetch_all(urls: list[str], encoding: str | None) -> dict[str, Page | str]:
    async with aclosing(Client(Manners())) as client:
        pages = await asyncio.gather(*(_fetch(client, url, encoding) for url in urls))
    return dict(zip(urls, pages, strict=True))


async def _fetch(client: Client, given: str, encoding: str | None) -> Page | str:
    try:
        site = site_at(given, "talks")
        url = site.start[0]
        for _ in range(limits.REDIRECTS + 1):
            answer = await client.get(url, site, {})
            if not answer.location:
                return Page(answer.body, url, encoding or answer.charset)
            url = answer.location
    except (ConfigError, FetchError) as error:
        return str(error)
    return f"redirects more than {limits.REDIRECTS} times, or in a loop"
