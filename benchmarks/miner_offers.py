"""The miner, bytes to offers, beside Scrapling with its selectors given; and its growth with a page's size."""

import json
import sys
from functools import partial

from benchmarks.harness import SHARED, can_run, cpu_seconds, figure, ratio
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


def beside_scrapling():
    """Each page once on either side. Pages on which Scrapling finds no rule, and so takes no time, are left out."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(SHARED))
    from peers import PEERS

    ours = theirs = size = 0
    for path in sorted(SHARED.glob("corpus/tune/shops/*/*.html")):
        body, answer = path.read_bytes(), json.loads(path.with_suffix(".json").read_bytes())
        if taken := PEERS["scrapling"](body, answer).get("cpu_ms"):
            theirs += taken / 1000
            ours += cpu_seconds(partial(read, body, answer["url"]))
            size += len(body) / 1e6
    ratio("miner beside Scrapling, corpus shops", ours, theirs, at_least=1)
    figure("miner, bytes to offers", 1000 * ours / size, "ms/MB")


def growth():
    for name, style in GROWTH_STYLES.items():
        small = sum(cpu_seconds(partial(read, invented(style, 500, seed))) for seed in range(10)) / 10
        large = cpu_seconds(partial(read, invented(style, 5_000, 10)))
        figure(f"time for 5,000 offers over that for 500, as {name}", large / small, "times", at_most=12)


def main():
    for style in shops.MARKUP:  # so that neither side pays for its imports
        read(invented(style, 3, 0))
    if can_run("miner beside Scrapling", corpus=True, modules=["scrapling", "autoscraper", "extruct"]):
        beside_scrapling()
    growth()


if __name__ == "__main__":
    main()
