"""Whole listings, each standing for a kind of fault."""

from decimal import Decimal

import pytest

from sigcrawl import offers
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from tests.offers import shops

TEA = [("煎茶", 800), ("ほうじ茶", 600), ("玄米茶", 500)]

LISTINGS = {
    "a count before the price": (
        '<ul><li><a href="/1">煎茶</a><p>20袋入 800円（1袋あたり40円）</p></li>'
        '<li><a href="/2">ほうじ茶</a><p>10袋入 600円（1袋あたり60円）</p></li></ul>',
        TEA[:2],
    ),
    "an amount in a name": (
        '<ul><li><a href="/1">1,000円ぽっきり 煎茶</a><p>800円</p></li><li><a href="/2">ほうじ茶</a><p>'
        "600円</p></li>"
        '<li><a href="/3">500円の福袋</a><p>完売</p></li><li><a href="/4">玄米茶</a><p>500円</p></li></ul>',
        [("1,000円ぽっきり 煎茶", 800), *TEA[1:]],
    ),
    "a name that ends in a number": (
        '<ul><li><a href="/1">Item 1</a><span>540円</span></li><li><a href="/2">Item 2</a><span>'
        "640円</span></li></ul>",
        [("Item 1", 540), ("Item 2", 640)],
    ),
    "the name and the price in one link": (
        "".join(f'<a href="/{price}">{name} {price}円</a><br>' for name, price in TEA),
        TEA,
    ),
    "raised cents": (
        '<div><p><a href="/1">Oak spoon</a><b><span>$</span>4<sup>05</sup></b></p>'
        '<p><a href="/2">Elm ladle</a><b><span>$</span>1,120<sup>00</sup></b></p></div>',
        [("Oak spoon", Decimal("4.05")), ("Elm ladle", 1120)],
    ),
    "a stray end of the page": (
        "<p>見本</p></body></html>"
        + "".join(f'<div><a href="/{price}">{name}</a><p>{price}円</p></div>' for name, price in TEA),
        TEA,
    ),
    "a name that spans its sizes": (
        '<table><tr><th>品名</th><th>内容量</th><th>価格</th></tr><tr><td rowspan="2">煎茶</td><td>'
        "100g</td><td>800</td></tr>"
        '<tr><td>200g</td><td>1,500</td></tr><tr><td rowspan="2">ほうじ茶</td><td>100g</td><td>600</td></tr>'
        "<tr><td>200g</td><td>1,100</td></tr></table>",
        [("煎茶 100g", 800), ("煎茶 200g", 1500), ("ほうじ茶 100g", 600), ("ほうじ茶 200g", 1100)],
    ),
    "a kind that spans its products": (
        '<table><tr><td rowspan="3">緑茶</td><td>煎茶</td><td>800円</td></tr><tr><td>ほうじ茶</td><td>'
        "600円</td></tr>"
        "<tr><td>玄米茶</td><td>500円</td></tr></table>",
        TEA,
    ),
    "two products a row, in pairs of cells": (
        "<table><tr><td>煎茶</td><td>800円</td><td>ほうじ茶</td><td>600円</td></tr><tr><td>玄米茶</td>"
        "<td>500円</td></tr></table>",
        TEA,
    ),
    "products in columns, fields in rows": (
        "<table><tr><th>商品名</th><td>煎茶</td><td>ほうじ茶</td><td>玄米茶</td></tr>"
        "<tr><th>産地</th><td>静岡</td><td>京都</td><td>三重</td></tr><tr><th>価格</th><td>800</td><td>"
        "600</td><td>500</td></tr></table>",
        TEA,
    ),
    "a table of names over a table of prices": (
        '<table><tr><td><a href="/1">煎茶</a></td><td><a href="/2">ほうじ茶</a></td><td><a href="/3">'
        "玄米茶</a></td></tr></table>"
        "<table><tr><td>800円</td><td>600円</td><td>500円</td></tr></table>",
        TEA,
    ),
    "sections at different depths": (
        "<h2>緑茶</h2><table><tr><td>煎茶</td><td>800円</td></tr><tr><td>ほうじ茶</td><td>600円</td>"
        "</tr></table>"
        "<center><h2>ほか</h2><table><tr><td>玄米茶</td><td>500円</td></tr></table></center>",
        TEA,
    ),
    "a table for each product, some of them centred": (
        "<table><tr><td><b>煎茶</b></td></tr><tr><td>香りのよい一番茶です。</td></tr><tr><td>800円</td>"
        "</tr></table>"
        "<center><table><tr><td><b>ほうじ茶</b></td></tr><tr><td>強火で焙じました。</td></tr><tr><td>"
        "600円</td></tr></table></center>"
        "<table><tr><td><b>玄米茶</b></td></tr><tr><td>炒り米を合わせました。</td></tr><tr><td>"
        "500円</td></tr></table>",
        TEA,
    ),
    "headings over prose": (
        "<h1>お茶</h1>"
        + "".join(
            f"<h3>{name}</h3><p>自家の畑で摘んだ葉を使っています。ひと袋{price}円でお分けしています。</p>"
            for name, price in TEA
        ),
        TEA,
    ),
    "a heading over each box of details": (
        "".join(
            f'<h3>{name}</h3><div><a href="/{price}"><img src="/{price}.jpg"></a><p>'
            f"静岡県{price}番地の畑</p><p>{price}円</p></div>"
            for name, price in TEA
        ),
        TEA,
    ),
    "names after their prices": (
        "<p>" + "".join(f"{price}円　{name}<br>" for name, price in TEA) + "</p>",
        TEA,
    ),
    "plain numbers in a price list": (
        "<h1>価格表</h1><pre>煎茶　1,800\nほうじ茶　1,600\n玄米茶　1,500\n玉露　3,000\n茎茶　900</pre>",
        [("煎茶", 1800), ("ほうじ茶", 1600), ("玄米茶", 1500), ("玉露", 3000), ("茎茶", 900)],
    ),
    "an advert among the products": (
        "<ul>"
        + "<li><div><h4>夏の催し</h4><span>お茶の教室 <em>2,000円</em></span></div></li>".join(
            f'<li><a href="/{price}"><img src="/{price}.jpg"></a><p><a href="/{price}">{name}</a></p><p>'
            f"{price}円</p></li>" * 1
            for name, price in TEA
        ).replace("夏の催し", "秋の催し", 1)
        + "</ul>",
        TEA,
    ),
    "the same listing twice": (
        "".join(
            f'<ul class="{screen}">'
            + "".join(f'<li><a href="/{price}">{name}</a> {price}円</li>' for name, price in TEA)
            + "</ul>"
            for screen in ("pc", "sp")
        ),
        TEA,
    ),
    "search words marked in the names": (
        '<div><p><a href="/1"><em>煎</em>茶</a></p><p>800円</p></div><div><p><a href="/2">ほう<b>じ</b>'
        "茶</a></p><p>600円</p></div>"
        '<div><p><a href="/3"><span class="hit">玄米</span>茶</a></p><p>500円</p></div>',
        TEA,
    ),
    "a currency in letters": (
        "".join(
            f'<div><a href="/{n}">Skål {name}</a><p>{n} 299,00 kr</p></div>'
            for n, name in enumerate(("blå", "grön"), 1)
        ),
        [("Skål blå", 1299), ("Skål grön", 2299)],
    ),
}


@pytest.mark.parametrize(("body", "wanted"), LISTINGS.values(), ids=LISTINGS)
def test_the_offers_are_read(body, wanted):
    assert shops.pairs(body) == wanted


def cards(products=TEA):
    return "".join(f'<li><a href="item/{price}.html">{name}</a> {price}円</li>' for name, price in products)


def test_equal_names_stay_apart_with_no_links_at_all():
    body = "".join(
        f"<li><b>深蒸し煎茶</b> <span>{price}円(税込)</span></li>" for price in (810, 820, 830, 840)
    )
    assert shops.pairs(f"<h1>お茶</h1><ul>{body}</ul>") == [
        ("深蒸し煎茶", price) for price in (810, 820, 830, 840)
    ]


EQUAL_NAMES = '<li><a href="/1">煎茶</a> 800円<li><a href="/2">煎茶</a> 800円<li><a href="/2">煎茶</a> 900円'


def test_equal_names_stay_apart_when_their_links_or_prices_differ():
    assert [(offer.url, offer.price) for offer in shops.read(EQUAL_NAMES).offers] == [
        ("/1", 800),
        ("/2", 800),
        ("/2", 900),
    ]


@pytest.mark.parametrize(
    ("head", "folder"),
    [
        ("", "https://shop.example/tea/"),
        ('<base href="/new/">', "https://shop.example/new/"),
        ('<!-- <base href="https://old.example/"> -->', "https://shop.example/tea/"),
    ],
)
def test_links_resolve_against_the_base(head, folder):
    listing = shops.read(cards() + '<a href="2.html">次へ</a>', "https://shop.example/tea/1.html", head)
    assert (listing.offers[0].url, listing.next) == (f"{folder}item/800.html", f"{folder}2.html")


@pytest.mark.parametrize("ending", ["}", "};", ',"x":}', ""])
def test_the_page_outranks_its_json_ld_whole_or_broken(ending):
    head = (
        f'<script type="application/ld+json">{{"name": "煎茶", "offers": {{"price": "999"}}{ending}</script>'
    )
    assert [(offer.name, offer.price) for offer in shops.read(cards(), head=head).offers] == TEA


def test_json_ld_and_microdata_settle_which_text_is_the_name():
    pairs = [("霧島の新芽", "煎茶", 800), ("京都の炭火", "焙じ茶", 600)]
    body = "".join(f"<div><p>{motto}</p><p>{name}</p><p>{price}円</p></div>" for motto, name, price in pairs)
    head = '<script type="application/ld+json">[{"@type": "Product", "name": "煎茶"},'
    head += '{"@type": "Product", "name": "焙じ茶"}]</script>'
    assert shops.read(body).offers[0].name == "霧島の新芽"
    assert shops.read(body, head=head).offers[0].name == "煎茶"
    assert (
        shops.read(
            body.replace("</p><p>", '</p><p itemprop="name">')
            .replace('"name">8', '"price">8')
            .replace('"name">6', '"price">6')
        )
        .offers[0]
        .name
        == "煎茶"
    )


def test_vendor_characters_are_kept():
    markup = '<meta charset="Shift_JIS">' + cards([("髙級煎茶 ①", 800), ("㈱見本の茶筒 12㎝", 600)])
    page = Page(markup.encode("cp932"))
    assert [row["name"] for row in offers.mine(page).rows] == ["髙級煎茶 ①", "㈱見本の茶筒 12㎝"]


def varied_card(n):
    price = f"<del>{n + 2000}円</del><b>{n + 1000}円</b>" if n % 7 == 3 else f"<b>{n + 1000}円</b>"
    captioned = f"<span>{'送料' if n % 2 else '特価'}</span><span>{n + 500}円</span>" * (n % 5 == 4)
    return (
        f'<li><a href="/{n}">茶 その{n}</a><p>{price}</p><p>{captioned}</p>'
        f"{'<p>売り切れ</p>' * (n % 6 == 5)}</li>"
    )


VARIED = "".join(map(varied_card, range(60)))
VARIED_OFFERS = [(f"茶 その{n}", n + (500 if n % 10 == 4 else 1000)) for n in range(60)]


def test_each_offer_of_a_long_listing_has_its_own_state():
    """Most records are read by a pattern, which must notice what differs."""
    found = shops.read(VARIED).offers
    assert [(offer.name, offer.price) for offer in found] == VARIED_OFFERS
    assert [offer.availability for offer in found] == [
        "out_of_stock" if n % 6 == 5 else None for n in range(60)
    ]
    assert [n for n, offer in enumerate(found) if offer.list_price == n + 2000] == list(range(3, 60, 7))


def test_a_note_on_tax_holds_for_the_whole_page():
    assert {
        offer.tax_included for offer in shops.read(cards() + "<p>※表示価格はすべて税込です。</p>").offers
    } == {True}
    assert {offer.tax_included for offer in shops.read(cards() + "<p>価格は税抜きです</p>").offers} == {False}
    assert {offer.tax_included for offer in shops.read(cards()).offers} == {None}


def test_explain_names_the_region_and_the_roles():
    lines = "\n".join(offers.explain(shops.page_of(f'<ul class="teas">{cards()}</ul>')))
    assert "3 offers" in lines
    assert "ul.teas > li" in lines
    assert "name: li > a" in lines


def test_explain_says_why_nothing_came_out():
    assert "shows no price" in offers.explain(shops.page_of("<p>ようこそ</p>"))[-1]


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(UnreadablePageError, match="nested deeper"):
        shops.read("<div>" * 450 + cards())
