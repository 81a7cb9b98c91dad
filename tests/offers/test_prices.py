"""From a price as written to an exact amount and its currency."""

import doctest
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl import offers
from sigcrawl.offers.prices import money
from sigcrawl.page import Page, urls
from sigcrawl.records import Fields
from tests.offers import shops


def normalised(*prices, page=None, **fields):
    rows = [{"name": f"Thing {at}", "price": price, **fields} for at, price in enumerate(prices)]
    return offers.normalise(Fields(rows=rows), page or shops.page_of("<p>x</p>")).offers


@pytest.mark.parametrize(
    ("written", "price", "currency"),
    [
        ("1,980円", "1980", "JPY"),
        ("￥１，９８０", "1980", "JPY"),
        ("\\1,980-", "1980", "JPY"),
        ("1万2,800円", "12800", "JPY"),
        ("12.8万円", "128000", "JPY"),
        ("3千万円", "30000000", "JPY"),
        ("1,000～2,000円", "1000", "JPY"),
        ("1,000円 〜 1,100円(税込)", "1000", "JPY"),
        ("2,178円(内税198円)", "2178", "JPY"),
        ("3個で 1,000円", "1000", "JPY"),
        ("1.299,00 €", "1299.00", "EUR"),
        ("1 299,00\u00a0€", "1299.00", "EUR"),
        ("144€95", "144.95", "EUR"),
        ("€ 12,-", "12", "EUR"),
        ("EUR 12,50", "12.50", "EUR"),
        ("₹1,14,990", "114990", "INR"),
        ("Rs. 1,299", "1299", "INR"),
        ("$14 95", "14.95", "USD"),
        ("$.99", "0.99", "USD"),
        ("-,59 €", "0.59", "EUR"),
        ("Was: 39€.29€", "29", "EUR"),
        ("$10 - $20", "10", "USD"),
        ("US $12.99 to US $15", "12.99", "USD"),
        ("12.99 USD", "12.99", "USD"),
        ("$19.99 CAD", "19.99", "CAD"),
        ("Model 5 $100", "100", "USD"),
        ("£1,299.99", "1299.99", "GBP"),
        ("R$ 1.234,56", "1234.56", "BRL"),
        ("CHF 1'299.50", "1299.50", "CHF"),
        ("1 299 ₽", "1299", "RUB"),
        ("1 299,- Kč", "1299", "CZK"),
        ("12,900원", "12900", "KRW"),
        ("Rp1.299.000", "1299000", "IDR"),
        ("1.299.000₫", "1299000", "VND"),
        ("NT$1,290", "1290", "TWD"),
        ("KWD 1.250", "1.250", "KWD"),
    ],
)
def test_a_price_is_read_as_written(written, price, currency):
    (offer,) = normalised(written)
    assert (offer.price, offer.currency) == (Decimal(price), currency)


@pytest.mark.parametrize(
    ("written", "price", "list_price", "tax_included"),
    [
        ("1,980円(税込 2,178円)", 2178, None, True),
        ("2,178円(税抜 1,980円)", 2178, None, True),
        ("税抜1,980円 税込2,178円", 2178, None, True),
        ("1,980円(税抜) 2,178円(税込)", 2178, None, True),
        ("2,178円税込 1,980円税抜", 2178, None, True),
        ("1,980円（税込2,178）", 2178, None, True),
        ("2,178円(本体1,980円、税198円)", 2178, None, True),
        ("定価（本体2,000円＋税）", 2000, None, False),
        ("定価2,200円（本体2,000円＋税10%）", 2200, None, True),
        ("通常価格 3,000円 → 特価 2,000円 税込2,200円", 2200, 3000, True),
        ("1,980円 198ポイント 送料500円", 1980, None, None),
        ("1,980円 + 送料 500円", 1980, None, None),
        ("500円OFF 1,980円", 1980, None, None),
        ("1,980円（500円引き）", 1980, None, None),
        ("24本入 1,680円（1本あたり70円）", 1680, None, None),
        ("1,680円 (280円/100g)", 1680, None, None),
        ("Was $5 Now $4", 4, 5, None),
        ("$40 $50", 40, 50, None),
        ("$40 Save $10", 40, None, None),
        ("Free shipping $40", 40, None, None),
        ("$40 Shipping: $6", 40, None, None),
        ("£10 ex VAT £12 inc VAT", 12, None, True),
        ("£12 (£10 ex. VAT)", 12, None, True),
        ("R$ 120 ou 6x de R$ 20", 120, None, None),
    ],
)
def test_the_price_is_what_a_buyer_pays(written, price, list_price, tax_included):
    (offer,) = normalised(written)
    assert (offer.price, offer.list_price, offer.tax_included) == (price, list_price, tax_included)


@pytest.mark.parametrize(
    "written", ["", "お問い合わせください", "0円", "送料 500円", "198ポイント", "20% OFF", "Save $5"]
)
def test_a_row_with_no_price_makes_no_offer(written):
    assert normalised(written) == ()


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<span>￥</span><span>1,980</span>", "1980"),
        ("<b>1,980</b><small>円(税込)</small>", "1980"),
        ("<span>123</span><span>.4</span><span>万円</span>", "1234000"),
        ("$<b>1,129</b><sup>.99</sup>", "1129.99"),
        ("<span>US $</span><span>12</span><span>.</span><span>30</span>", "12.30"),
        ("19,<sup>95</sup> €", "19.95"),
        ("19<sup>95</sup><span>€</span>", "19.95"),
        ("1.299<sup><small>,</small>99</sup> <span>Lei</span>", "1299.99"),
        ('<span class="price"><span>19</span><sup>95</sup></span>', "19.95"),
        ('<span class="sales-price">1.299,-</span>', "1299"),
        ("価格：<b>1980</b>", "1980"),
        ("<b>1,980</b>(税込)", "1980"),
        ('<span style="text-decoration: line-through">$9</span> $12', "12"),
    ],
)
def test_a_price_is_read_across_its_tags(markup, price):
    body = "".join(
        f'<div><a href="/{name}">{name} thing</a><p>{markup}</p></div>' for name in ("Red", "Blue", "Pink")
    )
    assert [found for _, found in shops.pairs(body)] == [Decimal(price)] * 3


@pytest.mark.parametrize(
    ("written", "markup", "url", "currency"),
    [
        ("$5", "<p>x", "https://shop.example.com.au/", "AUD"),
        ("$5", "<p>x", "https://shop.example/ca/tea", "CAD"),
        ("$5", '<html lang="en-NZ"><p>x', None, "NZD"),
        ("$5", '<meta property="og:price:currency" content="SGD"><p>x', None, "SGD"),
        ("$5", "<p>All prices are in CAD.", None, "CAD"),
        ("$5", "<p>CAD software", None, "USD"),
        ("$44.900", "<p>Despacho a todo Chile", None, "CLP"),
        ("$500", "<p>購物車 會員 價格 體驗 " + "全館免運 " * 50, None, "TWD"),
        ("¥50", "<p>ようこそ", None, "JPY"),
        ("¥50", '<html lang="zh-CN"><p>欢迎', None, "CNY"),
        ("50 kr", '<html lang="da"><p>x', None, "DKK"),
        ("1,980", "<p>ようこそ", None, "JPY"),
        ("19.80", "<p>Free delivery over £40", None, "GBP"),
        ("19.80", "<p>x", None, None),
    ],
)
def test_the_page_settles_the_currency(written, markup, url, currency):
    (offer,) = normalised(written, page=Page(markup.encode(), url))
    assert offer.currency == currency


def test_the_users_currency_settles_only_what_is_open():
    found = normalised("$5", "5", "5 €", page=Page(b"<p>x", currency="cad"))
    assert [offer.currency for offer in found] == ["CAD", "CAD", "EUR"]


def test_the_other_prices_settle_a_lone_point():
    assert normalised("$44.900", "$1.299.000")[0].price == 44900
    assert normalised("44.900 €", "12,50 €")[0].price == 44900
    assert normalised("$44.900", "$12.50")[0].price == Decimal("44.9")


@pytest.mark.parametrize(
    ("written", "availability"),
    [
        ("SOLD OUT", "out_of_stock"),
        ("在庫なし", "out_of_stock"),
        ("×", "out_of_stock"),
        ("Not in stock", "out_of_stock"),
        ("在庫：３点", "in_stock"),
        ("https://schema.org/InStock", "in_stock"),
        ("予約受付中", "preorder"),
        ("Pre-order", "preorder"),
        ("新着", None),
    ],
)
def test_availability(written, availability):
    assert normalised("500円", availability=written)[0].availability == availability


def test_common_fields_fill_rows_and_links_resolve():
    fields = Fields({"price": "500円"}, [{"name": " 煎茶\n", "url": "../1", "image": "javascript:zoom()"}])
    (offer,) = offers.normalise(fields, Page(b"<p>x", "https://shop.example/a/b/")).offers
    assert (offer.name, offer.price, offer.url, offer.image) == (
        "煎茶",
        500,
        "https://shop.example/a/1",
        None,
    )


@given(
    st.integers(1, 10**10),
    st.sampled_from(["${}", "{} €", "£{}", "R$ {}", "{} zł"]),
    st.sampled_from([",.", ".,"]),
)
def test_any_amount_comes_back_exactly(cents, form, marks):
    amount = Decimal(cents) / 100
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert normalised(form.format(written))[0].price == amount


@pytest.mark.parametrize("module", [money, urls])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed
