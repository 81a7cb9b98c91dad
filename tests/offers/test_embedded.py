"""Listings that a page carries only as JSON."""

import html
import json
from decimal import Decimal

import pytest

from sigcrawl import offers
from sigcrawl.page import Page

TEAS = [("Hill Sencha", "12.50"), ("Smoked Oolong & Pine", "1200.00"), ("First Flush", "8.00")]


def teas(shape):
    return [shape(name, price) | {"url": f"/tea/{n}"} for n, (name, price) in enumerate(TEAS)]


def marked_up(name, price):
    return {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "EUR"}}


PLAIN = teas(lambda name, price: {"title": name, "price": float(price), "currency": "EUR"})
SUGGESTED = [{"title": f"Cup {n}", "price": 3} for n in range(9)]
ITEM_LIST = {
    "@type": "ItemList",
    "itemListElement": [{"@type": "ListItem", "item": each} for each in teas(marked_up)],
}
NESTED = teas(
    lambda name, price: {"name": name, "priceRange": {"min": {"amount": price, "currencyCode": "EUR"}}}
)
CENTS = teas(lambda name, price: {"name": name, "price_cents": int(float(price) * 100), "currency": "EUR"})
SCRIPTS = {
    "item list": f'<script type="application/ld+json">{json.dumps(ITEM_LIST)}</script>',
    "next data": '<script id="__NEXT_DATA__" type="application/json">'
    + json.dumps({"props": {"recommendations": SUGGESTED, "cart": SUGGESTED, "items": PLAIN}})
    + "</script>",
    "assigned": f"<script>go(); state = {json.dumps({'edges': [{'node': n} for n in NESTED]})};</script>",
    "by id": f"<script>state = JSON.parse({json.dumps(json.dumps(dict(enumerate(CENTS))))})</script>",
    "streamed": f"<script>c.push({json.dumps([1, '5:' + json.dumps(['$', {'items': PLAIN}])])})</script>",
    "attribute": f'<div data-page="{html.escape(json.dumps({"items": PLAIN}))}"></div>',
}


def page(body):
    return Page(f"<title>Teas</title><body><h1>Teas</h1>{body}".encode(), "https://shop.example/teas")


def read(body):
    shown = page(body)
    return offers.normalise(offers.mine(shown), shown).offers


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_listing_in_json(kind):
    assert [(offer.name, offer.price, offer.currency, offer.url) for offer in read(SCRIPTS[kind])] == [
        (name, Decimal(price), "EUR", f"https://shop.example/tea/{n}") for n, (name, price) in enumerate(TEAS)
    ]


def test_the_listing_on_show_comes_first_and_takes_its_codes_from_the_markup():
    stated = [
        marked_up(name, "99") | {"gtin13": "4900000000009" * (n == 0)} for n, (name, _) in enumerate(TEAS)
    ]
    shown = "".join(f'<li><a href="/tea/{price}">{name}</a> <b>€{price}</b></li>' for name, price in TEAS)
    found = read(f'<ul>{shown}</ul><script type="application/ld+json">{json.dumps(stated)}</script>')
    assert [(offer.price, offer.gtin) for offer in found] == [
        (12.5, "4900000000009"),
        (1200, None),
        (8, None),
    ]


def test_a_search_that_found_nothing_gives_nothing():
    assert read("<p>No products found.</p>" + SCRIPTS["next data"]) == ()


@pytest.mark.parametrize(
    "data", ['{"price": ', '{"price":' + "[" * 5000, '[{"name": 1, "price": NaN}, null]']
)
@pytest.mark.parametrize("kind", ["application/json", "application/ld+json"])
def test_broken_json_is_passed_over(data, kind):
    assert len(read(f'<script type="{kind}">{data}</script>{SCRIPTS["next data"]}')) == len(TEAS)


def test_explain_says_where_the_list_is():
    assert offers.explain(page(SCRIPTS["next data"]))[1] == "  at $.props.items"


def test_the_product_that_the_title_names_outranks_a_list():
    state = {"product": {"name": "Teas", "price": "4.50", "inStock": False}, "others": SUGGESTED}
    shown = page(f'<script type="application/json">{json.dumps(state)}</script>')
    listing = offers.normalise(offers.mine(shown), shown)
    assert listing.is_product
    assert [(offer.price, offer.availability) for offer in listing.offers] == [(4.5, "out_of_stock")]


def test_a_category_marked_up_as_one_product_gives_its_listing():
    category = {"@type": "Product", "name": "Teas", "offers": {"lowPrice": 8, "highPrice": 1200}}
    stated = f'<script type="application/ld+json">{json.dumps(category)}</script>'
    assert len(read(stated + SCRIPTS["next data"])) == len(TEAS)
