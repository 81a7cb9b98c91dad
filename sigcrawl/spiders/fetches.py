"""One page of a site, from its request until it is stored or has failed."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scrapy import Request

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
    is_in_pipelines: bool = False  # and so has its item
    through_pipelines: asyncio.Event | None = None  # if its callback is waiting for that
    drawing_faults: Sequence[DrawingFault] = ()


def fetch_of(request: Request) -> Fetch | None:
    fetch = request.meta.get("fetch")
    return fetch if isinstance(fetch, Fetch) else None
