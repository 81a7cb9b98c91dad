"""A single product's page gives one offer, and a listing never passes for one."""

import json
from decimal import Decimal

import pytest

from sigcrawl import offers
from sigcrawl.page import Page
from sigcrawl.records import Unpriced
from tests.miner.scoring import f1_by_layout

ADDRESS = "https://shop.example/item/1"
NAME = "Copper Watering Can"
BUY = "<form><input name=quantity value=1><button>Add to cart</button></form>"


def cards(count=4):
    names = ["Linen Tea Towel", "Enamel Camp Mug", "Walnut Bread Knife", "Garden Twine"]
    return "<ul>{}</ul>".format(
        "".join(
            f'<li><a href="/item/{n + 2}"><img src="/{n}.jpg"></a><h3><a href="/item/{n + 2}">'
            f'{names[n % 4]} {n}</a></h3><p class="price">£{n + 5}.00</p><p>Sold out</p>'
            "<button>Add to cart</button></li>"
            for n in range(count)
        )
    )


def markup(name=NAME, **offer):
    product = {"@type": "Product", "name": name, "offers": {"priceCurrency": "GBP", **offer}}
    return f'<script type="application/ld+json">{json.dumps(product)}</script>'


def page(body, head="", name=NAME):
    source = (
        f"<title>{name} | Oxbow</title>{head}<header><a href='/cart'>£0.00</a></header><main>{body}</main>"
    )
    return Page(source.encode(), ADDRESS)


def read(*parts, **named):
    shown = page(*parts, **named)
    return offers.normalise(offers.mine(shown), shown)


def the_offer(listing):
    assert listing.is_product
    (offer,) = listing.offers
    return offer


@pytest.mark.parametrize("recommended", [0, 1, 4, 30])
@pytest.mark.parametrize("head", ["", markup(price="24.50"), '<meta property="og:type" content="product">'])
def test_one_offer_and_no_recommendation(head, recommended):
    body = f"<h1>{NAME}</h1><p>£24.50</p><p>Free delivery over £40</p>{BUY}<div>{cards(recommended)}</div>"
    offer = the_offer(read(body + '<a rel="next" href="/item/2">Next</a>', head))
    assert (offer.name, offer.price, offer.currency) == (NAME, Decimal("24.50"), "GBP")
    assert (offer.availability, offer.url) == ("in_stock", ADDRESS)


def test_what_the_page_shows_outweighs_stale_markup():
    body = f"<h1>{NAME}</h1><p><s>£30.00</s></p><p>£24.50</p><p>Sold out</p><button disabled>Buy</button>"
    offer = the_offer(read(body, markup(price=30, availability="https://schema.org/InStock")))
    assert (offer.price, offer.list_price, offer.availability) == (Decimal("24.50"), 30, "out_of_stock")


def test_an_unused_badge_and_a_branch_do_not_sell_it_out():
    body = f"<h1>{NAME}</h1><p>£24.50</p><p class=badge>Sold out</p><p class=stock>Sold out in store</p>{BUY}"
    assert the_offer(read(body, markup(price=24.5, availability="InStock"))).availability == "in_stock"


def test_a_table_of_labels_and_values():
    facts = {
        "UPC": "036000291452",
        "Price (excl. tax)": "£20.00",
        "Price (incl. tax)": "£24.00",
        "Tax": "£4.00",
        "Availability": "In stock (22 available)",
    }
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts.items())
    offer = the_offer(read(f"<h1>{NAME}</h1><p>It waters.</p><table>{rows}</table>{cards()}"))
    assert (offer.name, offer.price, offer.tax_included) == (NAME, 24, True)
    assert (offer.availability, offer.gtin) == ("in_stock", "0036000291452")


def test_a_japanese_table_under_the_name_of_the_shop():
    facts = {
        "商品名": "白磁の急須",
        "JANコード": "4900000000009",
        "定価": "4,400円",
        "販売価格": "3,000円(税込3,300円)",
        "送料": "660円",
        "在庫数": "0",
    }
    rows = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in facts.items())
    offer = the_offer(read(f"<h1>霧島堂</h1><table>{rows}</table>", name="霧島堂"))
    assert (offer.name, offer.price, offer.list_price, offer.currency) == ("白磁の急須", 3300, 4400, "JPY")
    assert (offer.availability, offer.gtin) == ("out_of_stock", "4900000000009")


@pytest.mark.parametrize("head", ["", markup(price="24.50", availability="InStock")])
@pytest.mark.parametrize("recommended", [0, 4])
def test_a_note_in_place_of_the_price(head, recommended):
    listing = read(f"<h1>{NAME}</h1><p class=price>SOLD OUT</p><div>{cards(recommended)}</div>", head)
    assert (listing.offers, listing.sold_out, listing.is_product) == ((), (Unpriced(NAME, ADDRESS),), True)


def test_markup_alone_where_scripts_draw_the_page():
    offer = the_offer(read("<div id=app></div>", markup(price="1.5000", gtin13="4900000000009")))
    assert (offer.price, offer.currency, offer.gtin) == (Decimal("1.50"), "GBP", "4900000000009")


@pytest.mark.parametrize("count", [1, 4, 30])
@pytest.mark.parametrize("head", ["", markup("Kitchen", lowPrice=5, highPrice=40)])
@pytest.mark.parametrize(
    "filters",
    [
        "",
        "<p>From £5.00</p>",
        "<div class=filters><p class=price>£2.00</p></div>",
        "<div class=price><label>£5.00</label><label>Out of stock</label></div>",
    ],
)
def test_a_category_is_no_product(count, head, filters):
    listing = read(f"<h1>Kitchen</h1>{filters}{cards(count)}", head, name="Kitchen")
    assert not listing.is_product
    assert "Kitchen" not in [offer.name for offer in listing.offers]


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("送料について", "<p>660円(税込)</p>"),
        ("Delivery", "<img src=/van.jpg><table><tr><th>Price</th><td>£3.95</td></tr></table>"),
        ("Why we changed the way that we roast", "<p>Beans went up by $12 in the spring of that year.</p>"),
    ],
)
def test_a_guide_or_an_article_is_no_product(heading, text):
    assert not read(f"<h1>{heading}</h1>{text}", name=heading).is_product


def test_a_zero_in_place_of_the_price():
    assert read(f"<h1>{NAME}</h1><p class=price>£0.00</p>{cards()}").sold_out == (Unpriced(NAME, ADDRESS),)


def test_the_cheapest_of_the_products_on_the_page():
    assert the_offer(read(f"<h1>{NAME}</h1><p>£5.00</p><p>In stock</p>{cards()}")).price == 5


def test_explain_gives_the_reasons():
    assert "its own buy button" in offers.explain(page(f"<h1>{NAME}</h1><p>£24.50</p>{BUY}"))[0]


def test_the_real_product_pages(shared):
    assert f1_by_layout(shared, "offers", "corpus/tune/products", "f1=0.95 stock=0.95 currency=0.95 name=0.9")


@pytest.mark.parametrize("count", [3, 4, 12])
@pytest.mark.parametrize(
    "masthead",
    [
        "<header><div class=price>£0.00</div><h1>Oxbow</h1></header>",
        "<div><h1>Oxbow</h1><div class=mini-cart><p class=price>£0.00</p></div></div>",
        "<div><h1><a href='https://shop.example/'>Oxbow</a></h1><p class=price>£0.00</p></div>",
    ],
)
def test_the_shops_name_beside_an_empty_cart_is_no_sold_out_product(masthead, count):
    shown = Page(f"<title>Oxbow / All goods</title>{masthead}<div>{cards(count)}</div>".encode(), ADDRESS)
    listing = offers.normalise(offers.mine(shown), shown)
    assert (len(listing.offers), listing.sold_out, listing.is_product) == (count, (), False)


@pytest.mark.parametrize("recommended", [0, 4])
@pytest.mark.parametrize(
    ("facts", "price", "availability"),
    [
        (f"<p>£50.00</p><p>£40.00 <span>Save 20%</span></p>{BUY}", 40, "in_stock"),
        (
            f"<p>販売価格: 4,600円(税別)</p><p>(税込: 5,060円)</p><p>希望小売価格: 5,940円</p>{BUY}",
            5060,
            "in_stock",
        ),
        (f"<p><s>5,940円</s></p><p><input name=price readonly value=5,060>円</p>{BUY}", 5060, "in_stock"),
        (
            "<div><div>在庫状態 : 売り切れ</div><div>¥5,060<em>（税込）</em></div>"
            "<div>申し訳ございません。ただいま在庫切れです。</div></div>",
            5060,
            "out_of_stock",
        ),
        (
            "<p class=price><del>£50.00</del> <span>Original price was: £50.00.</span>"
            f"<ins>£40.00</ins><span>Current price is: £40.00.</span></p>{BUY}",
            40,
            "in_stock",
        ),
        (f"<p><del>Price reduced from £50.00 to</del> <span>£40.00</span></p>{BUY}", 40, "in_stock"),
        (f"<p class=price>Now just £40.00</p>{BUY}", 40, "in_stock"),
        (f"<p>£10 off orders over £100</p><p class=price>£40.00</p>{BUY}", 40, "in_stock"),
        (f"<p>£40.00</p><p><span class=displaynone>SOLD OUT</span></p>{BUY}", 40, "in_stock"),
        ("<p>£40.00</p><p>0 Units in Stock</p>", 40, "out_of_stock"),
        ("<p>40,00 €</p><p>Nicht mehr verfügbar</p>", 40, "out_of_stock"),
        (
            "<ul><li>Brand: <a href=/oxbow>Oxbow</a><li>Availability: Out Of Stock</ul>"
            f"<ul><li><h2>£48.00</h2><li>Ex Tax: £40.00</ul>{BUY}",
            48,
            "out_of_stock",
        ),
    ],
)
def test_the_ways_in_which_shop_software_shows_a_sale_or_a_sell_out(facts, price, availability, recommended):
    suggestions = f"<h2>Related products</h2>{cards(recommended)}"
    offer = the_offer(read(f"<div><h1>{NAME}</h1><img src=/1.jpg>{facts}</div>{suggestions}"))
    assert (offer.name, offer.price, offer.availability) == (NAME, price, availability)


def test_a_name_that_is_no_heading_but_opens_a_malls_long_title():
    body = f"<div><p>{NAME}</p><p>£24.50</p>{BUY}</div><h2>Related products</h2>{cards(1)}"
    offer = the_offer(read(body, name=f"{NAME} | The great online mall of many small and friendly shops"))
    assert (offer.name, offer.price) == (NAME, Decimal("24.50"))
