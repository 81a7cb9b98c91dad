"""Shop pages, generated and then damaged at random. `python -m tests.offers.mutations 100000` runs many."""

import random

from sigcrawl import offers
from sigcrawl.errors import UnreadablePageError
from sigcrawl.offers.links import ranked_links
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Page
from sigcrawl.page.urls import canonical_url
from tests.miner.damage import damaged, run_seeds
from tests.offers import shops

STYLES = list(shops.MARKUP.values())
SPLINTERS = [
    *"円 ¥ $ € \\ 万 千 億 0 00 1,2 .5 , . ~ - ( ) 税込 税抜 送料 価格 次へ USD kr ² ٣ ① 9９9 …".split(),
    "該当する商品はありません",
    '<a href="http://[">1</a><a href="?page=2">2</a>',
    '<p class="1 a:b -x \\ price">12</p>',
    '<img srcset=" , " width="²" src>',
    '<script type="application/ld+json">{"name": "\\ud800\\x"}</script>',
    "9" * 40 + "円",
    "1," * 40,
]


def mutated(seed):
    chance = random.Random(seed)
    style = chance.choice(STYLES)
    goods = shops.products(chance.choice((1, 2, 3, 7, 9)), style["money"], seed)
    markup = chance.choice((shops.plain, shops.plain, *shops.FRAMES))(shops.listing(style, goods), style)
    return damaged(markup, chance, SPLINTERS)


def survive(seed):
    """Everything that a crawl asks of the page. Gives the number of offers."""
    page = Page(mutated(seed), "https://shop.example/list" if seed % 2 else None, "utf-8")
    try:
        found = offers.normalise(offers.mine(page), page).offers
        if seed % 8 == 0:
            assert offers.explain(page)
            ranked_links(page)
            is_drawn_by_scripts(page)
    except UnreadablePageError:
        return 0
    for offer in found:
        assert offer.name.strip()
        assert offer.price > 0
        assert offer.url is None or canonical_url(offer.url) is not None
    return len(found)


if __name__ == "__main__":
    run_seeds(survive)
