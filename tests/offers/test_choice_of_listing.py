"""A listing is not lost to a product's signs beside it, nor to a misleading class or subject."""

import pytest

from sigcrawl.offers import mining
from sigcrawl.offers.product.claims import Claims
from sigcrawl.offers.product.screening import has_a_price_by_its_name
from tests.offers import shops
from tests.offers.test_unfamiliar import CARD, MENU, PAIRS, PEOPLE, PROSE, cards

GRID = f"<div>{cards()}</div>"
PANS = '<title>Pans</title><h1>Pans</h1><img src="/banner.jpg">'
BUY_BOX = "<p>Price: $77.50</p><p>In stock</p><button>Add to cart</button>"
SORTING = "<select><option>Price: low to high</select>"
LONG = "Pans and kettles for every kitchen"
FEATURED = {
    "heading": "<h2>Walnut Desk Tidy</h2>",
    "bold name": "<p><b>Walnut Desk Tidy</b></p>",
    "link": '<p><a href="/p/99">Walnut Desk Tidy</a></p>',
}

BESIDE_A_PRICE = {
    "a featured product": f"{PANS}<div><h2>Walnut Desk Tidy</h2>{BUY_BOX}</div>{GRID}",
    "a banner": f"{PANS}<p>Gift wrap: $4.00</p><p>In stock and ready</p>{GRID}",
    "a range": f"{PANS}<p>Price: $100 - $400</p>{GRID}",
    "a filter": f'{PANS}<div><span class="price">$50</span><span class="price">$400</span></div>{GRID}',
    "a choice of order": f"<title>{LONG}</title><h1>{LONG}</h1>{BUY_BOX}{SORTING}<main>{GRID}</main>",
    **{
        f"a long title, then a {kind}": f"<title>{LONG}</title><h1>{LONG}</h1>{name}{BUY_BOX}{GRID}"
        for kind, name in FEATURED.items()
    },
    "a first-rank heading in each card": cards(
        '<div><h1>{name}</h1><img src="/{at}.jpg"><p>Price: {tag}</p><p>SKU {at}</p></div>'
    ),
}
MISMARKED = {
    "a slider under the heading": f'<main><h1>Pans</h1><div class="swiper">{cards()}</div>{PROSE}</main>',
    "a count of them": f'{PROSE}<p>12 products</p><div class="recent-grid">{cards()}</div>',
    "a column beside a long menu": f'<div>{MENU}</div><div class="right-col"><h2>Pans</h2>{cards()}</div>',
    "a long list in a column": f'<div class="left">{PROSE}</div><div id="right-bar">{cards()}</div>',
    "a question for those who found nothing": f"<p>お探しの商品が見つかりませんか？</p><p>Ours</p>{GRID}",
    "a subject like a guide's": f"<title>Shipping boxes</title><h1>Shipping boxes</h1>{GRID}",
}
LISTINGS = BESIDE_A_PRICE | MISMARKED


@pytest.mark.parametrize("body", LISTINGS.values(), ids=LISTINGS)
def test_the_listing_is_read(body):
    assert shops.pairs(body) == PAIRS


@pytest.mark.parametrize("mark", ["left-col", "swiper"])
def test_a_strip_does_not_stand_in_for_a_listing_whose_prices_a_script_draws(mark):
    strip = f'<div class="{mark}">{cards().replace("/p/", "/q/")}</div>'
    page = f'<div><h1>Pans</h1>{SORTING}{{}}<a rel="next" href="?page=2">Next</a>{PROSE}</div>{strip}'
    assert shops.pairs(page.format("")) == PAIRS
    assert shops.pairs(page.format(cards(tag=""))) == []


@pytest.mark.parametrize("pager", ['<a rel="next" href="?page=2">Next</a>', '<a href="?page=1">1</a> 2'])
def test_a_tidy_strip_loses_to_the_plainer_list_that_has_the_pager(pager):
    strip = f"<div>{cards(part=slice(5)).replace('/p/', '/q/')}</div>"
    rows = cards("<tr><td>{name}<td>{tag}")
    assert shops.pairs(f"{strip}<div><table>{rows}</table>{pager}</div>") == PAIRS


def test_a_strip_with_a_symbol_hides_no_listing_whose_sign_is_in_letters():
    strip = f'<div class="swiper">{cards(tag="₹{dearer}").replace("/p/", "/q/")}</div>'
    rows = cards("<tr><td>{link}<td>{tag}", "Rs. {price}")
    assert shops.pairs(f"{SORTING}<table>{rows}</table>{strip}") == PAIRS


def test_more_products_than_a_shop_would_suggest():
    rows = cards() + cards().replace("</a></h3>", " XL</a></h3>").replace("/p/", "/xl/")
    assert len(shops.pairs(f'{PROSE * 3}<div class="slider">{rows}</div>')) == 24


@pytest.mark.parametrize(
    "between", [BUY_BOX, "<p>Price: $77.50</p><p>In stock</p><h2>Ostalo</h2>"], ids=["button", "heading"]
)
def test_a_product_outweighs_unmarked_recommendations(between):
    assert shops.pairs(PANS + between + GRID) == [("Pans", 77.5)]


@pytest.mark.parametrize(
    ("under", "after"),
    [('<p><a href="/oxbow">Oxbow Studio</a></p>', ""), ("<h2>Made in Kent</h2>", "<h2>Ostalo</h2>")],
)
def test_a_maker_or_a_subtitle_is_no_featured_product(under, after):
    assert shops.pairs(f"<title>{LONG}</title><h1>{LONG}</h1>{under}{BUY_BOX}{after}{GRID}") == [(LONG, 77.5)]


@pytest.mark.parametrize("heading", ["Your cart", "Basket (2)", "Warenkorb", "カート", "Review your order"])
@pytest.mark.parametrize("count", [1, 5])
def test_a_filled_cart_offers_nothing(heading, count):
    rows = cards("<tr><td>{picture}<td>{link}<td><input value=1><td>{tag}", part=slice(count))
    total = "<p>Subtotal: $257.00</p><p>$262.00</p><button>Buy now</button>"
    assert shops.pairs(f"<title>{heading}</title><h1>{heading}</h1><table>{rows}</table>{total}") == []


@pytest.mark.parametrize(
    "total", ["<div>Total: $0.00</div>", "<p>Total 12 items</p>", "<aside>Total: $9</aside>"]
)
def test_a_shop_may_sell_baskets(total):
    assert shops.pairs(f"{total}<h1>Basket</h1>{GRID}") == PAIRS


@pytest.mark.parametrize("tag", ["from ${price}", "¥{price}〜", "{price}円から", "ab {price} €"])
def test_a_categorys_tile_is_no_product(tag):
    tile = '<li><a href="/category/{who}"><img src="/{at}.jpg">{name}</a> {tag}'
    assert shops.pairs(cards(tile, tag)) == []
    assert shops.pairs(cards(tile.replace("{who}", "pans/{who}"), tag)) == PAIRS
    assert shops.pairs(cards(tile.replace("category/{who}", "?item={at}&cat=4"), tag)) == PAIRS


@pytest.mark.parametrize("between", [PROSE, "<h2>Ostalo</h2>"], ids=["prose", "heading"])
def test_a_slider_that_the_heading_does_not_lead_to(between):
    assert shops.pairs(f'<h1>Our story</h1>{between}<div class="swiper">{cards()}</div>{PROSE}') == []


@pytest.mark.parametrize(("before", "wanted"), [("<nav>Cart: $12.00</nav>", False), ("<p>$12.00</p>", True)])
def test_only_a_price_by_the_name_calls_for_a_product_check(before, wanted):
    page = shops.page_of(f"<h1>Pans</h1>{before}{GRID}")
    search = mining.search_page(page)
    assert has_a_price_by_its_name(page, Claims(page), search.prices.anchors, search.cards) is wanted


def test_a_lone_product_with_its_price_in_the_foot_of_its_card():
    card = '<a href="/p/1"><img src="/1.jpg"><h3>{name}</h3><div class="card-footer">{tag}</div></a>'
    assert shops.pairs(f"<h1>Pans</h1><div>{cards(card, part=slice(1))}</div>") == PAIRS[:1]


def test_a_bare_price_list_with_short_names_after_the_prices():
    rows = cards("<tr><td>{tag}<td>{who}")
    assert shops.pairs(f"<h1>Dolls</h1><table>{rows}</table>") == [
        (name, price) for name, (_, price) in zip(PEOPLE, PAIRS, strict=True)
    ]


def test_a_listing_in_a_header_that_is_never_closed():
    assert shops.pairs(f'<div id="content-top">Hello</div><div id="header"><h2>Pans</h2>{GRID}') == PAIRS


def test_a_frame_that_holds_the_pager_is_the_content():
    pager = '<a rel="next" href="?page=2">Next</a>'
    assert shops.pairs(f'<div id="content">{PROSE}</div><div id="nav-search">{GRID}{pager}</div>') == PAIRS


STRIP = f"<div><h3>Ostalo</h3><ul>{cards(f'<li>{CARD}', part=slice(6, 11))}</ul></div>"


@pytest.mark.parametrize(
    "toolbar", [SORTING, '<a href="?order=price">Po cijeni</a>'], ids=["worded", "by its address"]
)
def test_a_short_listing_beats_a_longer_strip_by_its_toolbar(toolbar):
    assert shops.pairs(f"<main>{STRIP}{toolbar}<div>{cards(part=slice(3))}</div></main>") == PAIRS[:3]


def test_a_listing_that_is_nearly_sold_out_beats_a_strip():
    rows = cards(part=slice(1)) + cards(tag="Sold out", part=slice(1, 6))
    assert shops.pairs(f"<main>{STRIP}{SORTING}<div>{rows}</div></main>") == PAIRS[:1]


@pytest.mark.parametrize(
    "step", ['<a href="?to={high}">do ${high}</a> ({at}) ', "<label>${low} - ${high}</label> "], ids=range(2)
)
@pytest.mark.parametrize("first", [0, 1])
def test_a_price_filter_is_no_listing_and_no_product(step, first):
    steps = "".join(step.format(at=at, low=50 * at, high=50 * at + 50) for at in range(first, 7))
    page = f"<title>Pans</title><h1>Pans</h1><div>{steps}</div><div>{cards(part=slice(2))}</div>"
    assert shops.pairs(page) == PAIRS[:2]


def test_products_with_a_table_each_are_no_one_product():
    table = "<table><tr><th>内容量<td>{at}0g<tr><th>価格<td>{tag}（税込）</table>"
    rows = cards('<h3>{name}</h3><div><img src="/{at}.jpg"></div><p>{about}.</p>' + table, "{price}円")
    found = shops.pairs(f"<title>ご案内</title><div><h2>ご案内</h2>{rows}</div>")
    assert [price for _, price in found] == [price for _, price in PAIRS]


def test_one_of_two_linked_products_is_not_the_pages_own():
    card = '<div><a href="/p/{at}"><img src="/{at}.jpg"></a><h1>{name}</h1><p class="price">{tag}</p></div>'
    assert shops.pairs(f"<title>Shop</title>{cards(card, part=slice(2))}") == PAIRS[:2]


def test_a_sentence_with_a_sum_is_no_product_among_a_few():
    remark = "<p>Our potter was born in Kent and has won the $10,000 prize for her work.</p>"
    rows = cards("<p>{picture}{link}<br>{tag}</p>", part=slice(2))
    assert shops.pairs(f"<h1>Pans</h1>{remark}{rows}") == PAIRS[:2]


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize(
    "layout",
    [
        "<div id=column-left>{left}</div><div><h2>Pans</h2>{listing}</div><div id=column-right>{right}</div>",
        "<div>{left}</div><div><h1>Pans</h1>{listing}</div><div>{right}</div>",
    ],
)
def test_the_columns_of_a_page_are_no_records(layout, count):
    box = (
        '<h3>Best sellers</h3><a href="/p/9{0}"><img src="/9{0}.jpg"></a><a href="/p/9{0}">{1}</a><br>${0}.90'
    )
    sides = {"left": box.format(31, "Walnut Desk Tidy"), "right": box.format(52, "Linen Tea Towel")}
    assert (
        shops.pairs(layout.format(listing=f"<div>{cards(part=slice(count))}</div>", **sides)) == PAIRS[:count]
    )


def test_a_last_pages_one_product_is_not_named_by_the_breadcrumbs():
    logo = "<p><a href=/><img src=/logo.jpg alt=うつわの店></a></p>"
    crumbs = "<p><a href=/>カテゴリトップ</a> &gt; <a href=/c/1>和食器</a></p>"
    card = "<a href=/i/13/><img src=/13.jpg></a><br><a href=/i/13/>花筏 丼</a><br><span>6,050円</span>"
    body = f"<div>{logo}{crumbs}<table><tr><td>{card}<br><a href=/r/13>レビュー(6件)</a></table></div>"
    assert shops.pairs(body) == [("花筏 丼", 6050)]


def test_an_amount_off_between_two_prices_is_not_the_price():
    tag = "<span>€43.90</span> <span>-€10.00</span> <span>€33.90</span>"
    body = f"<h1>Gifts</h1><div><a href=/1><img src=/1.jpg></a><h2><a href=/1>Birch Mug</a></h2>{tag}</div>"
    assert [float(price) for _, price in shops.pairs(body)] == [33.9]


@pytest.mark.parametrize("marks", ['class="item side-table{at}"', 'id="p{at}" class="item popup"'])
def test_a_few_cards_whose_classes_sound_like_the_frames_are_still_cards(marks):
    card = f"<div {marks}>{{picture}}{{link}}<br>{{tag}}</div>"
    assert shops.pairs(f"<h1>Pans</h1>{cards(card, part=slice(3))}") == PAIRS[:3]


def test_three_cards_may_be_named_for_their_places():
    body = cards('<div id="at{at}">{picture}{link}<br>{tag}</div>', part=slice(3))
    assert shops.pairs(f"<h1>Pans</h1>{body.replace('at1', 'center')}") == PAIRS[:3]


def test_a_short_price_list_outlives_a_remark_on_what_the_shop_lacks():
    table = "<table><tr><td>ふじ 5kg<td>3,500円<tr><td>王林 5kg<td>3,000円</table>"
    assert shops.pairs(f"<h1>りんご</h1>{table}<p>※規格外の商品はございません。") == [
        ("ふじ 5kg", 3500),
        ("王林 5kg", 3000),
    ]
