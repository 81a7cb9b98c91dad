"""The miner's rows for products that have no price tonight, and for variants of one product."""

import pytest

from sigcrawl.offers.mining import mine
from sigcrawl.offers.stock import availability_of
from tests.offers import shops

GOODS = shops.products(9)
LISTS = {
    "cards": ("<ul>{}</ul>", '<li><a href="{url}"><span class="name">{name}</span></a> <b>{tag}</b></li>'),
    "rows": ("<table>{}</table>", '<tr><td><a href="{url}">{name}</a></td><td>{tag}</td></tr>'),
    "terms": ("<dl>{}</dl>", '<dt><a href="{url}">{name}</a></dt><dd>{tag}</dd>'),
    "lines": ("<p>{}</p>", '<a href="{url}">{name}</a> {tag}<br>'),
}


def rows_of(body):
    return mine(shops.page_of(f"<h1>台所の道具</h1>{body}")).rows


@pytest.mark.parametrize("markup", LISTS.values(), ids=LISTS)
@pytest.mark.parametrize("words", ["SOLD OUT", "売り切れ", "￥0", "￥0 売り切れ"])
@pytest.mark.parametrize("sold", [[3], [0, 8], range(1, 9), range(9)], ids=["one", "ends", "most", "all"])
def test_a_note_in_place_of_the_price_gives_a_row_with_no_price(markup, words, sold):
    around, card = markup
    tags = [words if at in sold else f"{good.price:.0f}円" for at, good in enumerate(GOODS)]
    cards = (
        card.format(url=good.url, name=good.name, tag=tag) for good, tag in zip(GOODS, tags, strict=True)
    )
    rows = rows_of(around.format("".join(cards)))
    assert [(row["name"], row["url"], row.get("price", words)) for row in rows] == [
        (good.name, good.url, tag) for good, tag in zip(GOODS, tags, strict=True)
    ]
    assert {availability_of(rows[at]["availability"]) for at in sold} == {"out_of_stock"}


@pytest.mark.parametrize(
    ("words", "availability"),
    [
        ('<img src="/s.gif" alt="売切れ">', "out_of_stock"),
        ("Slut i lager", "out_of_stock"),
        ("", "out_of_stock"),
        ("価格はお問い合わせください", None),
        ("Ask for price", None),
    ],
)
def test_a_product_with_anything_else_in_place_of_its_price_is_still_listed(words, availability):
    around, card = LISTS["cards"]
    cards = (
        card.format(url=good.url, name=good.name, tag=words if good is GOODS[3] else "800円")
        for good in GOODS
    )
    listing = shops.read(around.format("".join(cards)))
    assert len(listing.offers) == 8
    assert [(each.name, each.availability) for each in listing.sold_out] == [(GOODS[3].name, availability)]


@pytest.mark.parametrize("note", ["在庫数：{}", "<span>在庫数：</span><b>{}</b>"])
def test_a_count_of_stock_is_the_availability(note):
    rows = rows_of(
        "".join(
            f'<div><a href="{good.url}">{good.name}</a><p>{good.price:.0f}円</p>'
            f"<p>{note.format(at % 2)}</p></div>"
            for at, good in enumerate(GOODS)
        )
    )
    assert [row["availability"] for row in rows] == [f"在庫数：{at % 2}" for at in range(9)]


VARIANTS = {
    "a column": (
        "<table><tr><th>Tea</th><th>Colour</th><th>Price</th></tr>{}</table>",
        '<tr><td><a href="{url}">{name}</a></td><td>{option}</td><td>¥{price}</td></tr>',
        ["Red", "Blue", "Green"],
    ),
    "a quantity": (
        "<ul>{}</ul>",
        '<li><a href="{url}">{name}</a><p>{option}</p><p>¥{price}</p></li>',
        ["50g", "1kg", "2kg"],
    ),
    "a named field": (
        "<ul>{}</ul>",
        '<li><a href="{url}">{name}</a><p class="item-size">{option}</p><p>¥{price}</p></li>',
        ["S", "M", "L"],
    ),
}


def variant_names(around, card, options):
    listed = [(GOODS[0], option) for option in options] + [(good, options[0]) for good in GOODS[1:]]
    cards = (
        card.format(url=good.url, name=good.name, option=option, price=900 + 70 * at)
        for at, (good, option) in enumerate(listed)
    )
    return [row["name"] for row in rows_of(around.format("".join(cards)))][: len(options)]


@pytest.mark.parametrize("variants", VARIANTS.values(), ids=VARIANTS)
@pytest.mark.parametrize("left", [1, 3])
def test_a_stated_option_is_in_the_name_however_many_are_left(variants, left):
    around, card, options = variants
    assert variant_names(around, card, options[:left]) == [
        f"{GOODS[0].name} {each}" for each in options[:left]
    ]


def test_rows_of_one_name_and_link_are_named_by_what_differs():
    around, card, _ = VARIANTS["a quantity"]
    assert variant_names(around, card, ["松", "竹"]) == [f"{GOODS[0].name} 松", f"{GOODS[0].name} 竹"]


def test_the_only_row_of_a_table_keeps_its_option():
    around, card, _ = VARIANTS["a column"]
    rows = rows_of(around.format(card.format(url="/item/1", name="Oak Tray", option="Red", price=900)))
    assert [row["name"] for row in rows] == ["Oak Tray Red"]


@pytest.mark.parametrize(
    ("classes", "note", "availability"),
    [
        ("product outofstock", "", "out_of_stock"),
        ("card card--sold-out", "", "out_of_stock"),
        ("product instock", "", "in_stock"),
        ("product instock", "予約受付中", "preorder"),
        ("product hide-sold-out", "", None),
        ("product", "0 reviews In stock", "in_stock"),
    ],
)
def test_stock_is_told_by_a_note_or_else_by_the_cards_class(classes, note, availability):
    card = '<li class="{}"><a href="{}">{}</a> <b>{:.0f}円</b><p>{}</p></li>'
    cards = (card.format(classes, good.url, good.name, good.price, note) for good in GOODS)
    rows = rows_of(f"<ul>{''.join(cards)}</ul>")
    assert [availability_of(row.get("availability", "")) for row in rows] == [availability] * len(GOODS)


def test_of_two_badges_in_every_card_a_class_says_which_shows():
    card = """<li><a href="{0.url}"><span>{0.name}</span></a><img src="/1.jpg"><h3>{0.name}</h3>
    <div class="price {1}">{0.price:.0f}円<div><span class="badge--sale">Sale</span>
    <span class="badge--sold-out">Sold out</span></div></div></li>"""
    cards = (card.format(good, "price--sold-out" * (good is GOODS[2])) for good in GOODS)
    rows = rows_of(f"<ul>{''.join(cards)}</ul>")
    assert [row["url"] for row in rows] == [good.url for good in GOODS]
    assert [row["name"] for row in rows if "availability" in row] == [GOODS[2].name]


def test_a_sold_out_card_keeps_the_link_that_says_so():
    card = '<div><h5>{0.name}</h5><span>{0.price:.0f}円</span><p><a href="{0.url}">{1}</a></p></div>'
    cards = (card.format(good, "Sold out" if good is GOODS[2] else "View options") for good in GOODS)
    assert [row.get("url") for row in rows_of("".join(cards))] == [good.url for good in GOODS]


def test_a_lone_card_tells_its_stock_by_its_class():
    link = '<a href="/p/1"><img src="/1.jpg"><h2>Alder Tote</h2><span>$12.90</span></a>'
    [row] = rows_of(f'<ul><li class="outofstock">{link}<a href="/p/1">Read more</a></li></ul>')
    assert availability_of(row["availability"]) == "out_of_stock"


@pytest.mark.parametrize("tags", [("売り切れ", "3,000円"), ("売り切れ", "売り切れ")])
def test_a_price_list_of_two_lines_keeps_its_notes_and_prices_apart(tags):
    rows = rows_of("<table><tr><td>ふじ 5kg<td>{}<tr><td>王林 5kg<td>{}</table>".format(*tags))
    assert [(row["name"], row.get("price", "売り切れ")) for row in rows] == [
        ("ふじ 5kg", tags[0]),
        ("王林 5kg", tags[1]),
    ]
