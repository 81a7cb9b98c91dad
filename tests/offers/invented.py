"""The tests' invented pages with their right offers, which the miner's weights are fitted to as well."""

import random

from tests.miner.test_layouts import BETWEEN, ORDERS, Shop
from tests.offers import shops, test_listings, test_markup, test_no_listing, test_unfamiliar


def pages():
    """Each as its markup and its offers' names and prices."""
    for style in shops.MARKUP.values():
        fewest = style.get("fewest", 1)
        for frame, count, strip in (
            *((frame, max(count, fewest), str) for frame in shops.FRAMES for count in (2, 7)),
            (shops.modern, fewest, str),
            (shops.modern, 8, shops.without_classes),
        ):
            goods = shops.products(count, style["money"], seed=count)
            yield strip(frame(shops.listing(style, goods), style)), test_markup.expected(style, goods)
    for body, wanted in test_listings.LISTINGS.values():
        yield body, wanted
    for body in test_no_listing.PAGES.values():
        yield body, []
    eight = test_markup.expected(test_no_listing.YEN, shops.products(8))
    for around in test_no_listing.MARKS:
        yield around.format(test_no_listing.CARDS), eight
    cards, wanted = test_unfamiliar.cards, test_unfamiliar.PAIRS
    for around in test_unfamiliar.MISLEADING.values():
        yield around.format(cards()), wanted
    for tag in test_unfamiliar.TAGS:
        yield cards(tag=tag), wanted
    for body in test_unfamiliar.BUILDS.values():
        yield body, wanted
    for body, wanted in test_unfamiliar.NAMED_IN_PARTS.values():
        yield body, wanted
    yield test_listings.VARIED, test_listings.VARIED_OFFERS
    yield test_listings.EQUAL_NAMES, [("煎茶", 800), ("煎茶", 800), ("煎茶", 900)]
    yield from _layouts(random.Random(0))


def _layouts(chance):
    for at in range(240):
        goods = shops.products(chance.choice((2, 3, 4, 5, 7, 12, 20)), seed=at)
        flags = [chance.random() < 0.5 for _ in range(5)]
        order, across, between = chance.choice(ORDERS), chance.randint(2, 4), chance.choice(BETWEEN)
        shop = Shop(goods, set(), order, across, *flags[:3], between, *flags[3:])
        layout = "abcd"[at % 4]
        yield shop.in_layout(layout), [(good.name, good.price) for good in goods]
