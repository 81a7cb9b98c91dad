"""Shop pages, generated and then damaged at random. `python -m tests.offers.mutations 100000` runs many."""

import random
import re
import sys
import time

from sigcrawl import offers
from sigcrawl.errors import UnreadablePageError
from sigcrawl.offers.links import listing_links
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.offers.urls import canonical_url
from sigcrawl.page import Page
from tests.offers import shops

STYLES = list(shops.MARKUP.values())
SPLINTERS = [
    *"<table> </table> <tr> <td> </td> <br> <pre> </div> <div> <font> <b> <a> <h1> <h2> <template> <svg> <select> <main> <nav> "
    "<frameset> <caption> <x:y> <del> <sup> <img> </html> <noscript> <thead> <ruby> <rt>".split(),
    *"円 ¥ $ € \\ 万 千 億 0 00 1,2 .5 , . ~ - ( ) 税込 税抜 送料 価格 次へ USD kr ² ٣ ① 9９9 … \0 \n \t 該当する商品はありません".split(
        " "
    ),
    '<td rowspan="0" colspan="999">',
    '<td rowspan="3">',
    '<a href="http://[">1</a><a href="?page=2">2</a>',
    '<base href="http://[">',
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
    pieces = re.findall(r"<[^>]*>|[^<]{1,4}", markup)
    for _ in range(chance.choice((1, 3, 10, 40))):
        at, length = chance.randrange(len(pieces) + 1), chance.choice((0, 0, 1, 1, 2, 20))
        source = chance.randrange(len(pieces) + 1)
        pieces[at : at + length] = chance.choice(
            ([], [chance.choice(SPLINTERS)], pieces[source : source + 9])
        )
    return "".join(pieces).encode()


def survive(seed):
    """Everything that a crawl asks of the page. Gives the number of offers."""
    page = Page(mutated(seed), "https://shop.example/list" if seed % 2 else None, "utf-8")
    try:
        found = offers.normalise(offers.mine(page), page).offers
        if seed % 8 == 0:
            assert offers.explain(page)
            listing_links(page)
            is_drawn_by_scripts(page)
    except UnreadablePageError:
        return 0
    for offer in found:
        assert offer.name.strip()
        assert offer.price > 0
        assert offer.url is None or canonical_url(offer.url) is not None
    return len(found)


if __name__ == "__main__":
    slowest = 0
    for seed in range(*map(int, sys.argv[1:])):
        start = time.process_time()
        try:
            survive(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        slowest = max(slowest, time.process_time() - start)
    print(f"no crash; the slowest page took {slowest:.3f} s")
