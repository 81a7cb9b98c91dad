"""The miner's reading of a shop page, and its account of that reading."""

from dataclasses import replace

from sigcrawl.offers.listing.findings import ScoredReading
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, unread_notes
from sigcrawl.offers.prices.anchors import find_prices, with_notes
from sigcrawl.offers.prices.unknown_signs import FEWEST, signed_copies
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Page
from sigcrawl.records import Fields

_RUNNERS_UP = 4


def mine(page: Page) -> Fields:
    return Fields(rows=search_page(page).rows)


def search_page(page: Page) -> Search:
    """Sold-out notes become anchors only where the prices alone leave some unread, and must lose no price."""
    priced = _search_prices(page)
    page = priced.page
    notes = unread_notes(page, priced.prices, priced.best.reading if priced.best else None)
    if not notes:
        return priced
    noted = Search(page, with_notes(page, priced.prices, notes)).run()
    if not (priced.best and noted.best):
        return noted if noted.best else priced
    before, after = (sum("price" in row for row in each.rows) for each in (priced, noted))
    is_another_listing = not after and noted.best.score > priced.best.score
    return noted if before <= after or is_another_listing else priced


def _search_prices(page: Page) -> Search:
    """Signs such as ¥ come first, then those such as kr, then unknown ones, and last plain numbers."""
    search = Search(page, find_prices(page, lettered=False)).run()
    if search.count >= FEW:
        return search
    lettered = find_prices(page, lettered=True)
    if lettered.anchors.held != search.prices.anchors.held:
        search = Search(page, lettered).run()
    for signed in signed_copies(page) if search.count < FEW else ():
        guess = Search(signed, replace(find_prices(signed, lettered=False), lettered=None)).run()
        search = guess if guess.count >= FEW * search.count + FEWEST else search
        if search.count >= FEW:
            break
    return search


def explain(page: Page) -> list[str]:
    search = search_page(page)
    lines = [f"anchors: {sum(search.prices.anchors.held.values())} prices"]
    best = search.best
    if best and (count := len(best.reading.rows)):
        name, price = best.reading.describe_roles()
        lines += [f"region: {count} offers, {_account(best)}", f"  at {best.region.describe()}"]
        lines += [f"  name: {name}", f"  price: {price}"]
    elif is_drawn_by_scripts(page):
        lines.append("no offers: the listing seems to be drawn by scripts, which sigcrawl does not run")
    elif search.prices.anchors.held:
        lines.append("no offers: no price stands with a product's name in the page's main content")
    else:
        lines.append("no offers: the page shows no price")
    others = [found for found in search.findings if found is not best]
    for found in sorted(others, key=lambda found: -found.score)[:_RUNNERS_UP]:
        lines += [
            f"passed over: about {found.reading.count}, {_account(found)}",
            f"  at {found.region.describe()}",
        ]
    return lines


def _account(finding: ScoredReading) -> str:
    reading = finding.reading
    return (
        f"{reading.layout.value}; placement: {finding.placement.name.lower()}; score {finding.score:.1f}; "
        f"first: {reading.sample[0].row['name'][:40]}"
    )
