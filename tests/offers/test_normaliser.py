"""Raw fields to offers: stock, sold-out rows and bar codes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigcrawl import offers
from sigcrawl.offers.gtin import gtin_in, gtin_of
from sigcrawl.offers.stock import UNPRICED, availability_of
from sigcrawl.page import Page
from sigcrawl.records import Fields, Unpriced


def normalised(*rows):
    return offers.normalise(Fields(rows=list(rows)), Page(b"<p>", "https://shop.example/"))


@pytest.mark.parametrize(
    "fields", [{"price": "SOLD OUT"}, {"price": "売り切れ"}, {"price": "￥0"}, {"availability": "在庫数：０"}]
)
def test_a_note_or_a_zero_in_place_of_the_price_is_sold_out(fields):
    listing = normalised({"name": "白磁の急須", "url": "/7", **fields})
    assert (listing.offers, listing.sold_out) == ((), (Unpriced("白磁の急須", "https://shop.example/7"),))


def test_a_listed_product_with_no_price_has_no_known_stock():
    listing = normalised({"name": "白磁の急須", "url": "/7", "availability": UNPRICED})
    assert listing.sold_out == (Unpriced("白磁の急須", "https://shop.example/7", availability=None),)


def test_a_row_that_only_lacks_a_price_is_not_sold_out():
    assert normalised({"name": "白磁の急須", "price": "お問い合わせ"}).sold_out == ()


@pytest.mark.parametrize(
    ("note", "state"),
    [
        ("在庫数：0", "out_of_stock"),
        ("残り0点", "out_of_stock"),
        ("0個", "out_of_stock"),
        ("0 in stock", "out_of_stock"),
        ("Back in stock soon", "out_of_stock"),
        ("Email me when back in stock", "out_of_stock"),
        ("Nicht mehr auf Lager", "out_of_stock"),
        ("在庫数：10", "in_stock"),
        ("10 in stock", "in_stock"),
        ("Back in stock", "in_stock"),
        ("https://schema.org/PreOrder", "preorder"),
        ("Stockholm", None),
    ],
)
def test_stock_notes(note, state):
    assert availability_of(note) == state


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("JANコード：４９００００００００００９", "4900000000009"),
        ("UPC 036000291452", "0036000291452"),
        ("ISBN-10: 0-8044-2957-X", "9780804429573"),
        ("ISBN 978-0-8044-2957-3 / ISBN 080442957X", "9780804429573"),
        ("JAN 4900000000008", None),
        ("型番 4900000000009", None),
    ],
)
def test_a_labelled_bar_code(text, code):
    assert gtin_in(text) == code
    assert normalised({"name": "Mug", "price": "$4", "gtin": text}).offers[0].gtin == code


@settings(derandomize=True, max_examples=50)
@given(st.integers(10**10, 10**11 - 1))
def test_one_check_digit_is_right_and_padding_changes_nothing(number):
    (upc,) = (code for digit in range(10) if gtin_of(code := f"{number}{digit}"))
    assert gtin_of(upc) == gtin_of(f"0{upc}") == gtin_of(f"00{upc}") == f"0{upc}"


@pytest.mark.parametrize(
    ("written", "markup", "currency"),
    [
        ("2,980", "<h1>はじめての PHP 5</h1>", "JPY"),
        ("29.80", "<h1>Learning PHP 5</h1>", None),
        ("29.80 ¤", "<p>29.80 ¤</p>", None),
        ("29.80 ¤", '<html lang="pl"><p>29.80 ¤</p>', "PLN"),
        ("$5", '<meta name="language" content="en-CA">', "CAD"),
        ("$5", "<p>Call +64 9 555 0100", "NZD"),
        ("$5", "<p>We ship to Australia", "USD"),
    ],
)
def test_the_currency_of_the_page(written, markup, currency):
    listing = offers.normalise(Fields(rows=[{"name": "Mug", "price": written}]), Page(markup.encode()))
    assert listing.offers[0].currency == currency
