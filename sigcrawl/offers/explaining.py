"""Which listing the miner chose, and which it passed over, for `--explain`."""

from sigcrawl.offers.listing.features import ScoredReading
from sigcrawl.offers.listing.search import Search
from sigcrawl.offers.scripted import is_drawn_by_scripts

_RUNNERS_UP = 4


def explain_search(search: Search) -> list[str]:
    lines = [f"anchors: {sum(search.prices.anchors.held.values())} prices"]
    best = search.best
    if best and (count := len(best.reading.rows)):
        typical = best.reading.sample[len(best.reading.sample) // 2]
        name = " + ".join(part.style.label for part in typical.name.parts)
        price = search.evidence.recogniser.styles[typical.price.run.path].label
        lines += [f"region: {count} offers, {_summary(best)}", f"  at {best.region.describe()}"]
        lines += [f"  name: {name}", f"  price: {price}"]
    elif is_drawn_by_scripts(search.page):
        lines.append("no offers: the listing seems to be drawn by scripts, which sigcrawl does not run")
    elif search.prices.anchors.held:
        lines.append("no offers: no price stands with a product's name in the page's main content")
    else:
        lines.append("no offers: the page shows no price")
    others = [found for found in search.tried if found is not best]
    for found in sorted(others, key=lambda found: -found.score)[:_RUNNERS_UP]:
        lines += [
            f"passed over: about {found.reading.count}, {_summary(found)}",
            f"  at {found.region.describe()}",
        ]
    return lines


def _summary(scored: ScoredReading) -> str:
    reading = scored.reading
    return (
        f"{reading.layout.value}; placement: {scored.placement.name.lower()}; score {scored.score:.1f}; "
        f"first: {reading.sample[0].row['name'][:40]}"
    )
