"""Pairs that look like one product and are two, and the reverse."""

import pytest

from sigcrawl.store.reports import Ending, ListingRead
from tests.store.building import listing, offer
from tests.store.test_offer_identity import INK, PEN, histories


@pytest.mark.parametrize(
    "names", [("Ink Pot Set", "Ink Pot"), ("硯 雨畑", "【中古】硯 雨畑"), ("Ink Pot", "Ink Pot Lid")]
)
def test_a_set_or_a_part_under_the_same_link_and_picture_is_another_offer(archive, names):
    for name, price in zip(names, (5000, 2600), strict=True):
        archive.night({"p": listing(offer(name, price, "item/1", image="1.jpg"))})
    assert histories(archive) == [[5000], [2600]]


def test_variants_on_two_pages_of_a_listing_are_two_offers(archive):
    first = listing(PEN, offer("墨汁", 1800, "item/9"))
    archive.night({"list": first, "list?page=2": listing(INK)})
    for _ in range(2):
        archive.night({"list": first, "list?page=2": listing(offer("墨汁", 1000, "item/9"), INK)})
    assert histories(archive) == [[3000], [1800], [800], [1000]]


def test_an_offer_that_moves_to_the_next_page_with_a_new_price_is_no_variant(archive):
    archive.night({"list": listing(PEN, INK), "list?page=2": listing(offer("硯", 10))})
    cheaper = offer("万年筆", 2500)
    archive.night({"gifts": listing(cheaper), "list": listing(cheaper, INK), "list?page=2": listing(cheaper)})
    assert histories(archive) == [[3000, 2500], [800], [10]]


@pytest.mark.parametrize(("folder", "expected"), [("sale", [[900, 700]]), ("kids", [[900], [700]])])
def test_a_sale_is_no_department(archive, folder, expected):
    usual = listing(offer("Brush", 900, "adults/brush"))
    archive.night({"a": usual})
    for _ in range(2):
        archive.night({"a": usual, "b": listing(offer("Brush", 700, f"{folder}/brush"))})
    assert histories(archive) == expected


def test_links_that_only_number_the_rows_leave_each_product_its_offer(archive):
    for order in ([0, 1, 2, 3], [0, 3, 1, 2]):
        rows = (offer(f"筆 {id}", 100 + id, f"show.cgi?no={at}") for at, id in enumerate(order))
        archive.night({"p": listing(*rows)})
    assert histories(archive) == [[100], [101], [102], [103]]


@pytest.mark.parametrize(
    ("fragments", "expected"),
    [(("#size-l", "#size-s"), [[5000], [2600]]), (("#size-l", "#size-l"), [[5000, 2600]])],
)
def test_a_links_fragment_may_choose_a_variant(archive, fragments, expected):
    for fragment, price in zip(fragments, (5000, 2600), strict=True):
        archive.night({"p": listing(offer("Ink Pot", price, f"item/1{fragment}"))})
    assert histories(archive) == expected


def test_a_cheaper_twin_that_pushes_an_offer_to_the_next_page_is_no_drop(archive):
    usual, twin = offer("墨汁", 1800, "item/9"), offer("墨汁", 1000, "item/9")
    ending = Ending(complete=True, listings=[ListingRead("list", ["list", "list?page=2"], "whole")])
    archive.night({"list": listing(PEN, usual), "list?page=2": listing(INK)}, ending=ending)
    archive.nights(3, {"list": listing(PEN, twin), "list?page=2": listing(usual, INK)}, ending=ending)
    assert histories(archive) == [[3000], [1800], [800], [1000]]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (("【1/10限定 P5倍】", "【1/11限定 P6倍】"), [[900, 700]]),
        (("【残り9点】", "【残り2点】"), [[900, 700]]),
        (("[Winter sale until 1/9] ", "[Flash deal] "), [[900, 700]]),
        (("3位 ", "1位 "), [[900, 700]]),
        (("【送料無料 500g】", "【送料無料 200g】"), [[900], [700]]),
        (("【1/35】", "【1/72】"), [[900], [700]]),
    ],
)
def test_a_campaigns_label_may_change_but_not_a_size(archive, labels, expected):
    for label, price in zip(labels, (900, 700), strict=True):
        archive.night({"p": listing(offer(f"{label}膠 三千本", price, "item/1"))})
    assert histories(archive) == expected
