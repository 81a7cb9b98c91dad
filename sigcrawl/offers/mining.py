"""The miner's reading of a shop page, and its account of that reading."""

from sigcrawl.offers.anchors import find_prices, find_unsigned_prices
from sigcrawl.offers.listing import Finding, Search
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Page
from sigcrawl.records import Fields

_RUNNERS_UP = 4
_FEW = 5


def _search(page: Page) -> Search:
    """Plain numbers are taken for prices only where they make a far longer list than signed amounts do."""
    signed = Search(page, find_prices(page))
    if signed.count >= _FEW:
        return signed
    unsigned = Search(page, find_unsigned_prices(page))
    return unsigned if unsigned.count > _FEW * signed.count + 3 else signed


def mine(page: Page) -> Fields:
    best = _search(page).best
    return Fields(rows=best.roles.rows if best else [])


def explain(page: Page) -> list[str]:
    search = _search(page)
    lines = [f"anchors: {sum(search.prices.anchors.held.values())} prices"]
    if best := search.best:
        describe = search.recogniser.typesetting.describe
        lines += [
            f"region: {_account(best)}",
            f"  at {best.region.describe()}",
            f"  name: {describe(best.roles.name_label)}",
            f"  price: {describe(best.roles.price_label)}",
        ]
    elif is_drawn_by_scripts(page):
        lines.append("no offers: the listing seems to be drawn by scripts, which sigcrawl does not run")
    elif search.prices.anchors.held:
        lines.append("no offers: no price stands with a product's name in the page's main content")
    else:
        lines.append("no offers: the page shows no price")
    others = [finding for finding in search.findings if finding is not best and finding.roles.rows]
    for finding in sorted(others, key=lambda finding: -finding.score)[:_RUNNERS_UP]:
        lines += [f"passed over: {_account(finding)}", f"  at {finding.region.describe()}"]
    return lines


def _account(finding: Finding) -> str:
    return (
        f"{len(finding.roles.rows)} offers, {finding.layout.value}; "
        f"standing: {finding.standing.name.lower().replace('_', ' ')}; quality {finding.roles.quality:.2f}; "
        f"first: {finding.roles.rows[0]['name'][:40]}"
    )
