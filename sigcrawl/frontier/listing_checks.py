"""What a shop's listings show about each other, once all have been read."""

from collections import Counter, defaultdict

from sigcrawl.crawling.problems import Cause
from sigcrawl.frontier.families import path_of
from sigcrawl.frontier.listings import ListingProgress
from sigcrawl.frontier.scope import is_shop_front
from sigcrawl.frontier.yields import Yields
from sigcrawl.store.reports import Problem

Listings = dict[str, ListingProgress]  # by first page, each after the one that linked to it


def judge_together(listings: Listings, yields: Yields) -> None:
    if any(listing.problems for listing in listings.values()):
        _excuse_shortfalls(listings)
    for listing in listings.values():
        if not yields.shows_most_of(listing.displaced):
            _report_displaced(listing, listings)
    for listing in listings.values():
        if (parent := listings.get(listing.found_on)) and parent.products:
            _share_failure(listing, parent)


def _excuse_shortfalls(listings: Listings) -> None:
    """A page may count what the listings behind it show, as a front page counts the whole shop."""
    behind: dict[str, set[int]] = defaultdict(set)
    for url, listing in reversed(listings.items()):
        shown = listing.products | behind.pop(url, set())
        behind[listing.found_on] |= shown
        if shown > listing.products:
            listing.excuse_shortfall(len(shown), is_front=is_shop_front(url))


def _report_displaced(listing: ListingProgress, listings: Listings) -> None:
    """It has a new heading, and its own products are nowhere. That is a fault if it mostly repeats others."""
    counts = Counter(each for other in listings.values() for each in other.products)
    if 2 * sum(counts[each] > 1 for each in listing.products) > len(listing.products):
        message = "shows other products in place of its listing; it may be an error"
        listing.is_needed = True
        listing.report(Problem(Cause.ERROR_PAGE, listing.first_url, message))


def _share_failure(listing: ListingProgress, parent: ListingProgress) -> None:
    """Products move between a listing's numbered pages and filters, so these are only whole together."""
    if not (listing.is_extra and listing.is_needed):
        return
    if parent.state == "cut":
        listing.fail()
    elif listing.state == "cut" and path_of(listing.first_url) == path_of(parent.first_url):
        parent.fail()
