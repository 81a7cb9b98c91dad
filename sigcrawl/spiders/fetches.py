"""One page of a site, from its request until it is stored or has failed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from sigcrawl.crawling.problems import FetchError
from sigcrawl.frontier import SiteCrawl, Target
from sigcrawl.store.reports import KnownPage


class DrawingFault(NamedTuple):
    """Something that a drawn page asked for and did not get."""

    error: FetchError
    is_cut_short: bool  # whether the page may lack records because of it


@dataclass(slots=True, eq=False)
class Fetch:
    crawl: SiteCrawl
    target: Target
    depth: int
    known: KnownPage | None  # its copy in the database
    is_current: bool  # whether that copy need not be read again
    is_sent: bool = False  # its request has passed the spider middlewares
    is_page_passed_on: bool = False  # and so has its page
    items_in_pipelines: int = 0  # a spider middleware may have added some
    through_pipelines: asyncio.Event | None = None  # if its callback is waiting for them
    drawing_faults: Sequence[DrawingFault] = ()


def fetch_of(source: Request | Response | Failure | None) -> Fetch | None:
    """None for what a user's own code has asked for."""
    request = getattr(source, "request", source)
    fetch = request.meta.get("fetch") if isinstance(request, Request) else None
    return fetch if isinstance(fetch, Fetch) else None
