"""The miner's reading of a shop page, and its account of that reading."""

from sigcrawl.miner.records import Layout
from sigcrawl.offers.listing.findings import Finding
from sigcrawl.offers.listing.landmarks import Placement
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.listing.sold_out import FEW, unread_notes
from sigcrawl.offers.listing.templates import Templates
from sigcrawl.offers.prices.anchors import find_prices, find_unsigned_prices, with_notes
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.screening import has_a_price_by_its_name
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Page
from sigcrawl.page.search import TextNodes
from sigcrawl.records import Fields

_RUNNERS_UP = 4


def mine(page: Page) -> Fields:
    return Fields(rows=search_page(page).rows)


def mine_by_template(page: Page, templates: Templates) -> Fields | None:
    """None unless the page is like one that has been searched."""
    texts = page.texts
    rows = templates.read(Search(page, texts, find_prices(texts, templates.lettered)))
    return Fields(rows=rows) if rows else None


def is_all_listing(search: Search, claims: Claims) -> bool:
    """Whether the page lists linked products, and leaves no room for a product of its own."""
    best = search.best
    if claims.is_product or not best or len(search.rows) < 2:
        return False
    links, layout = len({row.get("url") for row in search.rows}), best.reading.layout
    cards = best.reading.region.rows if links > 2 and layout in (Layout.ELEMENTS, Layout.COLUMNS) else []
    if cards and links >= FEW and best.placement is Placement.MAIN and search.placements.can_be_sorted:
        return True
    return not has_a_price_by_its_name(search.page, claims, search.prices.anchors, cards)


def search_page(page: Page) -> Search:
    """Sold-out notes become anchors only where the prices alone leave some unread, and must lose no price."""
    texts = page.texts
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
    unsigned, to_beat = Search(page, texts, find_unsigned_prices(texts)), FEW * search.count + 3
    could_win = sum(unsigned.prices.anchors.held.values()) > to_beat
    return unsigned if could_win and unsigned.run().count > to_beat else search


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
