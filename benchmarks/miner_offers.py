"""The miner, bytes to offers, beside Scrapling with its selectors given; and its growth."""

from functools import partial

from benchmarks.corpus_peers import beside_peer
from benchmarks.harness import can_run, cpu_seconds, figure
from sigcrawl import offers
from sigcrawl.page import Page
from tests.offers import shops

GROWTH_STYLES = {"cards": "yen.hosted-goods", "table rows": "yen.hand-one-table", "lines": "yen.hand-lines"}


def read(body, url=None):
    page = Page(body, url)
    return offers.normalise(offers.mine(page), page)


def invented(style_name, count, seed):
    style = shops.MARKUP[style_name]
    return shops.page_of(
        shops.modern(shops.listing(style, shops.products(count, style["money"], seed)), style)
    ).body


def growth():
    for name, style in GROWTH_STYLES.items():
        small = sum(cpu_seconds(partial(read, invented(style, 500, seed))) for seed in range(10)) / 10
        large = cpu_seconds(partial(read, invented(style, 5_000, 10)))
        figure(f"time for 5,000 offers over that for 500, as {name}", large / small, "times", at_most=12)


def main():
    for style in shops.MARKUP:  # so that neither side pays for its imports
        read(invented(style, 3, 0))
    if can_run("miner beside Scrapling", corpus=True, modules=["scrapling", "autoscraper", "extruct"]):
        beside_peer("scrapling", "shops", read)
    growth()


if __name__ == "__main__":
    main()
