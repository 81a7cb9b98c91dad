"""What the miner remembers of a site changes how long a page takes, and never what it says."""

import gc
import random
import weakref
from itertools import permutations

import pytest

from sigcrawl import offers
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from tests.miner.damage import damaged
from tests.offers import mutations, shops, test_listings, test_unfamiliar

STYLE = shops.MARKUP["yen.hosted-simple"]


def spared_with_the_same_fields(bodies, seed=0):
    """Reads the pages twice over, in a random order, as one site. Gives how many needed no search."""
    wanted = {body: offers.mine(Page(body)) for body in bodies}
    templates = offers.Templates()
    for body in random.Random(seed).sample(bodies * 2, 2 * len(bodies)):
        assert offers.mine(Page(body), templates) == wanted[body]
    return templates.pages_spared


def listing_page(style, count, seed, frame=shops.modern):
    return frame(shops.listing(style, shops.products(count, style["money"], seed, first=1 + 9 * seed)), style)


def bodies_of(markups):
    return [shops.page_of(markup).body for markup in markups]


def test_a_sites_later_pages_need_no_search():
    assert spared_with_the_same_fields(bodies_of(listing_page(STYLE, 12, seed) for seed in range(5))) == 9


@pytest.mark.parametrize("style", shops.MARKUP.values(), ids=shops.MARKUP)
def test_pages_of_any_length_and_frame_are_read_as_the_search_reads_them(style):
    shapes = [(12, shops.modern), (9, shops.modern), (2, shops.modern), (8, shops.tabled), (7, shops.tabled)]
    spared_with_the_same_fields(
        bodies_of(listing_page(style, count, seed, frame) for seed, (count, frame) in enumerate(shapes))
    )


CHANGES = {
    "an empty search with suggestions": (
        "<h1>台所の道具</h1>",
        "<h1>検索結果</h1><p>該当する商品はありません</p>",
    ),
    "recommendations in the listing's place": ("</h1>", "</h1><h2>おすすめ</h2>"),
    "the cart": ("台所の道具", "ショッピングカート"),
    "one product above": (
        "</h1>",
        "</h1><p>価格 3,300円（税込）</p><p>在庫あり</p><button>カートに入れる</button>",
    ),
    "a struck price": ('price_5c97">', 'price_5c97"><del>¥99,000</del> '),
    "postage before the price": ('<p class="items-grid_price', '<p>送料 ¥500</p><p class="items-grid_price'),
    "a maker above the name": (
        '<p class="items-grid_itemT',
        '<p class="maker">北窓舎</p><p class="items-grid_itemT',
    ),
    "a sold-out product": (
        "</ul>",
        '<li><a href="/x"><p class="items-grid_itemTitleText_5c97">竹の籠</p><p>売り切れ</a></ul>',
    ),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_page_that_only_looks_familiar_is_read_as_the_search_reads_it(change):
    templates = offers.Templates()
    for seed in range(2):  # the second page confirms the first
        usual = offers.mine(shops.page_of(listing_page(STYLE, 12, seed, shops.plain)), templates)
    markup = listing_page(STYLE, 12, 0, shops.plain)
    assert usual.rows
    assert change[0] in markup
    changed = markup.replace(*change)
    assert offers.mine(shops.page_of(changed), templates) == offers.mine(shops.page_of(changed))


def test_tiles_of_categories_are_not_read_by_the_products_template():
    card = '<li><a href="/FOLDER/{who}"><img src="/{at}.jpg"><p>{name}</p></a><p>from ${price}</p>'
    listing, tiles = (test_unfamiliar.cards(card.replace("FOLDER", each)) for each in ("item", "category"))
    assert spared_with_the_same_fields(bodies_of([listing, listing + "<p>More</p>", tiles])) == 3


def test_a_page_with_no_pager_is_read_as_the_search_reads_it_where_the_pager_decided():
    strip = test_unfamiliar.cards(part=slice(5)).replace("/p/", "/q/")
    rows = test_unfamiliar.cards("<tr><td>{name}<td>{tag}")
    pagers = ('<a rel="next" href="?page=2">Next</a>', '<a rel="next" href="?page=3">Next</a>', "")
    pages = [f"<section>{strip}</section><div><table>{rows}</table>{pager}</div>" for pager in pagers]
    for seed in range(4):
        spared_with_the_same_fields(bodies_of(pages), seed)


def test_records_of_many_shapes_are_read_as_the_search_reads_them():
    pages = ("".join(map(test_listings.varied_card, range(start, start + 12))) for start in range(0, 96, 8))
    assert spared_with_the_same_fields(bodies_of(pages)) > 12


@pytest.mark.parametrize("seed", range(60))
def test_damaged_pages_are_read_as_the_search_reads_them(seed):
    chance = random.Random(seed)
    style = chance.choice(mutations.STYLES)
    bodies = bodies_of([listing_page(style, 9, 0, shops.plain)])
    for at in range(4):
        body = damaged(listing_page(style, 9, at, shops.plain), chance, mutations.SPLINTERS)
        try:
            offers.mine(Page(body))
        except UnreadablePageError:
            continue
        bodies.append(body)
    spared_with_the_same_fields(bodies, seed)


def test_the_real_shops_are_read_as_the_search_reads_them(shared):
    sites = sorted((shared / "corpus/tune/shops").iterdir())
    pages = [[path.read_bytes() for path in sorted(site.glob("*.html"))] for site in sites]
    # Eight shops at a time, as if one site had all their templates.
    groups = ([body for site in pages[at : at + 8] for body in site] for at in range(0, len(pages), 8))
    assert sum(spared_with_the_same_fields(group, at) for at, group in enumerate(groups)) > 100


def test_most_further_pages_of_real_shops_need_no_search(shared):
    spared = []
    for site in sorted((shared / "corpus/tune/shops").iterdir()):
        bodies = [path.read_bytes() for path in sorted(site.glob("*.html"))]
        for first, further in permutations(bodies, 2):
            templates, wanted = offers.Templates(), offers.mine(Page(further))
            if offers.mine(Page(first), templates).rows and wanted.rows:
                assert offers.mine(Page(further), templates) == wanted
                spared.append(templates.pages_spared)
    assert sum(spared) > 0.6 * len(spared)


def test_no_page_is_kept_alive():
    templates, page = offers.Templates(), shops.page_of(listing_page(STYLE, 12, 0))
    offers.mine(page, templates)
    kept = weakref.ref(page)
    del page
    gc.collect()
    assert templates
    assert kept() is None
