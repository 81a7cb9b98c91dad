"""Each way of marking up a product, in each kind of page, however few the products."""

from decimal import Decimal

import pytest

from tests.offers import shops

every_style = pytest.mark.parametrize("style", shops.MARKUP.values(), ids=shops.MARKUP)


def expected(style, goods):
    return [
        (
            f"{good.brand} {good.name}" if style.get("branded") else style.get("prefix", "") + good.name,
            good.price,
        )
        for good in goods
    ]


@every_style
@pytest.mark.parametrize("frame", shops.FRAMES)
@pytest.mark.parametrize("count", [2, 7])
def test_the_main_listing_is_read(style, frame, count):
    goods = shops.products(max(count, style.get("fewest", 1)), style["money"], seed=count)
    assert shops.pairs(frame(shops.listing(style, goods), style)) == expected(style, goods)


@every_style
def test_the_fewest_products_are_read(style):
    goods = shops.products(style.get("fewest", 1), style["money"])
    assert shops.pairs(shops.modern(shops.listing(style, goods), style)) == expected(style, goods)


@every_style
def test_class_names_are_not_needed(style):
    goods = shops.products(8, style["money"], seed=3)
    body = shops.without_classes(shops.modern(shops.listing(style, goods), style))
    found = [(name.partition(" [")[0], price) for name, price in shops.pairs(body)]  # less a model number
    assert found == expected(style, goods)


@every_style
def test_the_other_fields_are_read(style):
    goods = shops.products(5, style["money"], seed=4)
    found = shops.read(shops.plain(shops.listing(style, goods), style)).offers
    for good, offer in zip(goods, found, strict=True):
        assert offer.currency == shops.CURRENCY[style["money"]]
        assert offer.url == (None if style.get("bare") or style.get("unlinked") else good.url)
        assert offer.image == (
            None if style.get("bare") or style.get("unpictured") else f"/photo/{good.number}.jpg"
        )
        if style.get("list_price"):
            assert offer.list_price == good.net * Decimal("1.5")
        if "tax" in style:
            assert offer.tax_included is style["tax"]
        if "stock" in style:
            assert offer.availability == style["stock"]
