"""What each kind of page supplies to the miner, the wrapper and the crawl."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Protocol, cast

from sigcrawl.page import Page
from sigcrawl.records import Fields, Kind, Listing, Program

Miner = Callable[[Page], Fields]


class Domain(Protocol):
    """The interface of the packages `sigcrawl.talks` and `sigcrawl.offers`."""

    def mine(self, page: Page) -> Fields:
        """Find the raw fields with no format."""

    def normalise(self, fields: Fields, page: Page) -> Program | Listing:
        """Turn raw fields, the miner's or a wrapper's, into records. Rows that make no record are dropped."""

    def explain(self, page: Page) -> list[str]:
        """The regions, labels and roles that `mine` chose, or why it found nothing, as lines to print."""


def domain(kind: Kind) -> Domain:
    return cast(Domain, import_module(f"sigcrawl.{kind}"))


def site_miner(kind: Kind) -> Miner:
    """A miner to keep for one site's pages. It gives what `mine` gives, and later pages sooner."""
    if kind != "offers":
        return domain(kind).mine
    from sigcrawl.offers import Templates, mine

    return partial(mine, templates=Templates())
