"""A shop that a format reads has the same states as one that the miner reads."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sigcrawl.extraction import read_page, read_with_format
from sigcrawl.records import MINER, Unpriced
from sigcrawl.wrapper import Formats
from tests.server import Server, offline_environment
from tests.wrapper.pages import OFFERS, doubts, format_of, listing, page

CARD = '<div class="card"><h3><a href="/t/{n}">{name}</a></h3><p class="price">{price}円</p></div>'
PATTERN = '<h3><a href="{url}">{name}</a></h3><p class="price">{price}</p>'
SHOP = format_of("offers", PATTERN, urls=("https://shop.example/*",), name="shop")
NAME, PRICE = OFFERS[4]
HEADING = f'<h3><a href="/t/{PRICE}">{NAME}</a></h3>'
SOLD_OUT = [
    HEADING + '<p class="price">SOLD OUT</p>',
    HEADING + '<p class="price">売り切れ</p>',
    HEADING + '<p class="price">￥0</p>',
    HEADING + '<p class="price">在庫数：0</p>',
    HEADING + '<p class="price">完売（3月に再入荷）</p>',
    HEADING + '<p class="price"><img src="x.png" alt="SOLD OUT"></p>',
    HEADING + '<p class="price"></p><p>品切れ</p>',
    HEADING + '<p class="price"><s>4,400円</s></p><p>品切れ</p>',
    HEADING + '<p class="note">売り切れ</p>',
    '<span class="badge">Sold out</span>' + HEADING,
]
PRODUCT = """<title>漆塗りの汁椀 | 月見商店</title><meta property="og:type" content="product">
<main><h1>漆塗りの汁椀</h1><p class="own">{}</p><p>JAN <i>4006381333931</i></p><button>カートに入れる</button>
<h2>おすすめ</h2><div>{}</div></main><a rel="next" href="/t/5">次へ</a>"""
SUGGESTIONS = "".join(CARD.format(name=name, price=price, n=price) for name, price in OFFERS[:3])


def with_card(card, around='<div class="goods">{}CARD</div>'):
    return listing(CARD, around=around.replace("CARD", f'<div class="card">{card}</div>'))


@pytest.mark.parametrize("around", ["<div>{}CARD</div>", "<div>CARD{}</div>", "<div>{}</div><div>CARD</div>"])
@pytest.mark.parametrize("card", SOLD_OUT)
def test_a_sold_out_product_is_still_listed(card, around):
    reading = read_with_format(page(with_card(card, around), "https://shop.example/"), SHOP)
    assert reading.content.sold_out == (Unpriced(NAME, f"https://shop.example/t/{PRICE}"),)
    assert (len(reading.content.offers), reading.drift) == (4, None)


def test_a_product_whose_price_is_on_request_is_still_listed():
    reading = read_with_format(page(with_card(HEADING + '<p class="price">お問い合わせ</p>')), SHOP)
    assert (reading.content.sold_out, reading.drift) == ((Unpriced(NAME, f"/t/{PRICE}", None),), None)


@pytest.mark.parametrize(
    "card",
    [
        "<b>SOLD OUT</b>{}",
        "{}<p>売り切れ</p>",
        "{}<p>Sold&nbsp;out</p>",
        "{}<p>在庫：<b>なし</b></p>",
        '{}<img src="x.png" alt="売り切れ">',
    ],
)
def test_a_note_beside_a_price_counts_unless_every_card_has_it(card):
    def states(html):
        return [offer.availability for offer in read_with_format(page(html), SHOP).content.offers]

    priced = CARD.removeprefix('<div class="card">').removesuffix("</div>")
    noted = card.format(priced)
    assert states(with_card(noted.format(name=NAME, price=PRICE, n=0))) == [None] * 4 + ["out_of_stock"]
    assert states(listing(f"<div>{noted}</div>")) == [None] * 4


def test_a_page_where_all_is_sold_out():
    reading = read_with_format(page(listing(CARD.replace('"price">{price}円', '"note">売り切れ'))), SHOP)
    assert [product.name for product in reading.content.sold_out] == [name for name, _ in OFFERS[:4]]
    assert not reading.drift


def test_a_sold_out_card_that_no_pattern_reaches_is_drift():
    html = with_card(HEADING.replace("<h3>", '<h3 class="off">') + '<p class="price">売り切れ</p>')
    assert "left a sold-out product unread" in doubts(html, SHOP)


def test_a_hidden_badge_does_not_hide_a_change_of_the_price_s_markup():
    html = with_card(HEADING + '<p class="cost">4,400円</p><p hidden>売り切れ</p>')
    assert not read_with_format(page(html), SHOP).content.sold_out
    assert "left a price unread" in doubts(html, SHOP)


def test_a_legend_is_no_product():
    html = listing(CARD, around="<div>{}<p>×は売り切れ</p></div>")
    reading = read_with_format(page(html), SHOP)
    assert (reading.content.sold_out, reading.drift) == ((), None)


def test_a_format_for_a_product_s_own_page():
    format_ = format_of("offers", '<h1>{name}</h1><p class="own">{price}</p>{_}<i>{gtin}</i>')
    url = "https://shop.example/t/4"
    reading = read_with_format(page(PRODUCT.format("4,400円", SUGGESTIONS), url), format_)
    (offer,) = reading.content.offers
    assert (offer.name, offer.price, offer.url, offer.gtin) == (NAME, PRICE, url, "4006381333931")
    assert (reading.content.is_product, reading.content.next, reading.drift) == (True, None, None)
    sold_out = read_with_format(page(PRODUCT.format("売り切れ", SUGGESTIONS), url), format_)
    assert (sold_out.content.sold_out, sold_out.drift) == ((Unpriced(NAME, url),), None)


@pytest.mark.parametrize("suggestions", ["", SUGGESTIONS])
def test_a_format_for_listings_leaves_a_product_s_page_to_the_miner(suggestions):
    product = page(PRODUCT.format("4,400円", suggestions), "https://shop.example/t/4")
    reading = read_page(product, "offers", Formats((SHOP,)))
    assert [offer.name for offer in reading.content.offers] == [NAME]
    assert (reading.extracted_by, reading.drift) == (MINER, None)


def test_a_format_keeps_a_listing_that_is_marked_up_as_one_of_its_products():
    cards = SUGGESTIONS + CARD.format(name=NAME, price=PRICE, n=PRICE)
    reading = read_with_format(page(PRODUCT.format("4,400円", cards)), SHOP)
    assert (reading.extracted_by, len(reading.content.offers)) == ("shop", 4)


def test_a_listing_of_one_is_no_product_s_page():
    assert not read_with_format(page(listing(CARD, OFFERS[:1])), SHOP).content.is_product


@pytest.mark.parametrize("card", [SOLD_OUT[0], SOLD_OUT[-1]])
def test_a_crawl_records_a_sell_out_and_no_absence(card, tmp_path):
    database = tmp_path / "shop.sqlite"
    settings = ["-s", f"SIGCRAWL_DATABASE={database}", "-s", f"SIGCRAWL_FORMATS={tmp_path}"]
    environment = offline_environment() | {"SCRAPY_SETTINGS_MODULE": "sigcrawl.settings"}
    with Server({"/": listing(CARD, OFFERS[:5])}) as server:
        text = f"kind = 'offers'\nurls = ['{server.url('/')}']\n[records]\npatterns = ['{PATTERN}']\n"
        (tmp_path / "shop.toml").write_text(text, encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "scrapy",
            "crawl",
            "shops",
            "-a",
            f"url={server.url('/')}",
            *settings,
        ]
        for _ in range(2):
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            server.pages["/"] = with_card(card)
    with closing(sqlite3.connect(database)) as connection:
        stored = connection.execute("SELECT price, status, availability FROM offers WHERE name = ?", [NAME])
        assert stored.fetchall() == [(PRICE, "listed", "out_of_stock")]


def test_a_name_s_own_words_are_no_note():
    html = with_card('<h3><a href="/t/9">茶筒（ふた欠品）</a></h3>')
    assert not read_with_format(page(html), SHOP).content.sold_out


def test_a_card_that_names_its_product_twice_is_one_product():
    html = with_card(f'<div>{HEADING}<b>Sold out</b></div>{HEADING}<p class="price">{PRICE}円</p>')
    content = read_with_format(page(html), SHOP).content
    assert (content.offers[-1].availability, content.sold_out) == ("out_of_stock", ())
