"""The miner's reading of a shop page, and its account of that reading."""

from sigcrawl.miner.records import Layout
from sigcrawl.offers.listing.findings import Finding
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, notes_outside, unread_notes
from sigcrawl.offers.listing.templates import Templates
from sigcrawl.offers.prices.anchors import find_prices, find_unsigned_prices, with_notes
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Page
from sigcrawl.page.search import TextNodes
from sigcrawl.records import Fields

_RUNNERS_UP = 4


def mine(page: Page) -> Fields:
    return Fields(rows=search_page(page).rows)


def mine_by_template(page: Page, templates: Templates) -> Fields | None:
    """None unless the page is like one that has been searched."""
    texts = TextNodes(page.root)
    rows = templates.read(Search(page, texts, find_prices(texts, templates.lettered)))
    return Fields(rows=rows) if rows else None


def is_all_listing(search: Search) -> bool:
    """Whether the main content is linked products, and leaves no room for a product of the page's own."""
    best, anchors = search.best, search.prices.anchors
    if not best or best.placement is not Placement.MAIN or best.reading.layout is not Layout.ELEMENTS:
        return False
    rows = best.reading.region.rows
    holds_every_price = sum(len(anchors.under(row)) for row in rows) == len(anchors.held)
    return (
        len({row.get("url") for row in search.rows}) >= FEW
        and (
            holds_every_price
            or search.placements.can_be_sorted
            or search.judge.is_what_the_heading_names(best)
        )
        and not notes_outside(search.texts, rows)
    )


def search_page(page: Page) -> Search:
    """Sold-out notes become anchors only where the prices alone leave some unread, and must lose no price."""
    texts = TextNodes(page.root)
    priced = _search_prices(page, texts)
    notes = unread_notes(texts, priced.prices, priced.best.reading if priced.best else None)
    if not notes:
        return priced
    noted = Search(page, texts, with_notes(texts, priced.prices, notes)).run()
    if not (priced.best and noted.best):
        return noted if noted.best else priced
    before, after = (sum("price" in row for row in each.reading.rows) for each in (priced.best, noted.best))
    is_another_listing = not after and noted.best.score > priced.best.score
    return noted if before <= after or is_another_listing else priced


def _search_prices(page: Page, texts: TextNodes) -> Search:
    """Signs such as ¥ are looked for first, then those such as kr, and last of all plain numbers."""
    search = Search(page, texts, find_prices(texts, lettered=False)).run()
    if search.count >= FEW:
        return search
    lettered = find_prices(texts, lettered=True)
    if lettered.anchors.held != search.prices.anchors.held:
        search = Search(page, texts, lettered).run()
    if search.count >= FEW:
        return search
    unsigned = Search(page, texts, find_unsigned_prices(texts)).run()
    return unsigned if unsigned.count > FEW * search.count + 3 else search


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


def _account(finding: Finding) -> str:
    reading = finding.reading
    return (
        f"{reading.layout.value}; placement: {finding.placement.name.lower()}; score {finding.score:.1f}; "
        f"first: {reading.sample[0].row['name'][:40]}"
    )
