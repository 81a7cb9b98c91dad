"""The miner's reading of a shop page, and its account of that reading."""

from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.offers.search import Finding, Search
from sigcrawl.page import Page
from sigcrawl.records import Fields

_RUNNERS_UP = 4


def mine(page: Page) -> Fields:
    best = Search(page).best
    return Fields(rows=best.roles.rows if best else [])


def explain(page: Page) -> list[str]:
    search = Search(page)
    lines = [f"anchors: {sum(search.prices.anchors.held.values())} prices"]
    if best := search.best:
        describe = search.recogniser.labeller.describe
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
