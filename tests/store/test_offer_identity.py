"""One product is one offer, and no other product takes over its history."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.store.offers.identity import Matcher
from tests.store.building import fetched, listing, offer

PEN, INK = offer("万年筆", 3000), offer("インク", 800)


def histories(archive):
    """Each offer's prices, in the order of their ids."""
    found = {}
    for offer_id, price in archive.rows("SELECT offer_id, price FROM price_history ORDER BY 1, position"):
        found.setdefault(offer_id, []).append(price)
    return list(found.values())


@pytest.mark.parametrize(
    "link",
    [
        "item/{id}?utm_source={night}&pos={at}",
        "item/{id};jsessionid={night}",
        "item/{id}?zq={night}{at}",
        "i.php?id={id}&zq={night}",
        "s/{night}f3a9c2e17b40d5/item/{id}",
        "item/{id}/{night}f3a9c2e17b40d5",
        "t/{night}{at}f3a9c2e17b40d5/item/{id}",
        "collections/c{night}/products/brush-{id}",
        "i.php?cat_id=9{night}&id={id}",
        "shop{night}/{night}{id}",
        None,
    ],
)
def test_identity_outlasts_position_tracking_sessions_and_new_links(archive, link):
    for night, order in enumerate(([0, 1, 2, 3], [3, 0, 2, 1])):
        offers = [
            offer(f"筆 {id}", 100 + id + night, link and link.format(id=id, night=night, at=at))
            for at, id in enumerate(order)
        ]
        archive.night({"p1": listing(*offers[:2]), "p2": listing(*offers[2:])})

    assert histories(archive) == [[100 + id, 101 + id] for id in range(4)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("item/71-pen", offer("Pen", 250, "item/71-steel-pen"), [[300, 250]]),
        ("item/71-pen", offer("Steel Pen", 300, "item/71-steel-pen"), [[300]]),
        ("item/pen", offer("Pen", 300, "item/steel-pen"), [[300]]),
        ("item/pen", offer("Pen", 250, "item/steel-pen"), [[300], [250]]),
        ("item/71-pen", offer("Pen", 300, "item/72-pen"), [[300], [300]]),
        ("item/71-pen", offer("Pen Case", 250, "item/71-pen-case"), [[300], [250]]),
        ("item/pen-14k-gold", offer("Pen", 250, "item/pen-14k-plated"), [[300], [250]]),
        ("new/71/pen", offer("Pen", 250, "used/71/pen"), [[300], [250]]),
        ("item/71", offer("Pen", 300, "item/71?variant=4"), [[300]]),
        ("item/71?variant=4", offer("Pen", 300, "item/71?variant=5"), [[300]]),
        ("item/71?variant=4", offer("Pen", 250, "item/71?variant=5"), [[300], [250]]),
        ("item/71#position=4&in=list", offer("Pen", 250, "item/71#position=5&in=list"), [[300, 250]]),
    ],
)
def test_a_link_may_be_rewritten(archive, old, new, expected):
    archive.night({"p1": listing(INK, offer("Pen", 300, old))})
    archive.night({"p1": listing(INK, new)})
    assert histories(archive)[1:] == expected


@pytest.mark.parametrize("link", ["item/{}-pen", "item/pen-{}-14"])
def test_a_namesake_in_another_listing_is_not_the_product_under_a_new_slug(archive, link):
    steel = {"list?c=1": listing(INK, offer("Pen", 300, link.format("steel")))}
    archive.night(steel)
    archive.night({"list?c=2": listing(PEN, offer("Pen", 300, link.format("brass")))} | steel)
    assert archive.values("SELECT count(*) FROM offers WHERE name = 'Pen'") == [2]


@pytest.mark.parametrize(
    ("page", "name", "link"), [("kids", "筆 {}", "item/9{}"), ("p1", "Inkstone {}", "item/{}")]
)
def test_where_all_costs_the_same_the_price_shows_no_product_to_be_another(archive, page, name, link):
    archive.night({"p1": listing(*(offer(f"筆 {id}", 110, f"item/{id}") for id in range(4)))})
    archive.night({page: listing(*(offer(name.format(id), 110, link.format(id)) for id in range(4)))})
    assert len(histories(archive)) == 8


@pytest.mark.parametrize("link", ["item/{}?", "i.php?shelf=4&book={}&"])
def test_namesakes_keep_their_histories_when_links_gain_a_code(archive, link):
    for code, off in (("", 0), ("vk=8f3a9c21be774d02", 1)):
        archive.night({"p1": listing(*(offer("筆", id - off, link.format(id) + code) for id in (100, 200)))})
    assert histories(archive) == [[100, 99], [200, 199]]


def test_a_shop_that_moves_to_https_keeps_its_offers(archive):
    archive.night({"old": listing(replace(PEN, url="http://www.shop.example:8080/item/万年筆"))})
    archive.night({"new": listing(PEN)})
    assert histories(archive) == [[3000]]


@pytest.mark.parametrize(
    "link", ["{shelf}/brush-{id}.html", "item/{id}?from={shelf}", "{shelf}/goods/{word}", "{shelf}/{word}"]
)
def test_links_that_name_the_category_lead_to_one_offer(archive, link):
    def shelf(name, ids, off):
        pictures = "{word}" in link and "goods" not in link
        links = {id: link.format(shelf=name, id=id, word="x" * id) for id in ids}
        return listing(
            *(offer(f"筆 {id}", 100 - off, links[id], image=f"{id}.jpg" if pictures else None) for id in ids)
        )

    archive.night({"all": shelf("all", [1, 2, 3], 0)})
    archive.nights(2, {"sale": shelf("sale", [2, 3], 10), "all": shelf("all", [1, 2, 3], 0)})

    assert histories(archive) == [[100], [100, 90], [100, 90]]


@pytest.mark.parametrize(
    "link",
    [
        "r/{night}c47a05e9b18d3f62",
        "ad/click?n={night}",
        "jump?to=%2Fitem%2F{night}",
        "pick/1?n={night}",
        "item/{night}?adid=9",
    ],
)
def test_a_sponsored_row_is_the_product_that_it_advertises(archive, link):
    brushes = [offer(f"筆 {id}", 100 + id, f"item/{id}") for id in range(6)]
    for night in (5, 0, 4):
        sponsored = offer(f"筆 {night}", 100 + night, link.format(night=night))
        archive.night({"p1": listing(sponsored, *brushes[:3]), "p2": listing(*brushes[3:])})

    assert archive.rows("SELECT replace(url, '?adid=9', ''), status FROM offers ORDER BY name") == [
        (b.url, "listed") for b in brushes
    ]


@pytest.mark.parametrize(
    ("name", "price"),
    [
        ("【今週の一押し】Steel Fountain Pen", 2000),
        ("Steel Fountain Pen - SALE 30% OFF", 2100),
        ("Steel Fountain Pen, Fine Nib", 3000),
        ("Steel Fountain Pen, Fine Nib", 2800),
        ("Engraved Steel Fountain Pen", 2800),
        ("Steel Fountian Pen", 3000),
        ("Steel Fountain P…", 3000),
    ],
)
def test_a_renamed_product_keeps_its_history(archive, name, price):
    archive.night({"p1": listing(offer("Steel Fountain Pen", 3000, "pen"))})
    archive.night({"p1": listing(offer(name, price, "pen"))})
    assert archive.rows("SELECT offer_id, name, price FROM offers") == [(1, name, price)]


@pytest.mark.parametrize(
    ("old", "new", "price"),
    [
        ("Steel Fountain Pen", "Pencil Sharpener", 2900),
        ("Steel Fountain Pen", "Pencil Sharpener", 3000),
        ("Steel Fountain Pen", "Steel Ballpoint Pen", 3000),
        ("Steel Fountain Pen", "Steel Fountain Pen Case", 2000),
        ("Steel Fountain Pen", "【中古】Steel Fountain Pen", 2000),
        ("Steel Fountain Pen", "Steel Fountain Pen Stand", 2000),
        ("Steel Fountain Pen", "Nib for Steel Fountain Pen", 2000),
        ("Steel Fountain Pen", "Steel Fountain Pen - Nib", 400),
        ("Ink (50 ml)", "Ink (30 ml)", 2000),
        ("Notebook No.1", "Notebook No.12", 3000),
        ("インク【赤】", "インク【青】", 2000),
    ],
)
def test_another_product_at_the_same_link_is_a_new_offer(archive, old, new, price):
    archive.night({"p1": listing(offer(old, 3000, "outlet"))})
    archive.nights(2, {"p1": listing(offer(new, price, "outlet"))})
    assert archive.rows("SELECT name, status FROM offers ORDER BY offer_id") == [
        (old, "gone"),
        (new, "listed"),
    ]


def test_a_showcase_link_that_passes_from_product_to_product_makes_no_offer(archive):
    brushes = [offer(f"筆 {id}", 100 + id, f"item/{id}") for id in range(6)]
    archive.night({"p1": listing(*brushes[:3]), "p2": listing(*brushes[3:])})
    for id in (0, 5, 4, 1):
        shown = replace(brushes[id], url="https://shop.example/showcase/left")
        archive.night({"p1": listing(shown, *brushes[:3]), "p2": listing(*brushes[3:])})
    assert archive.rows("SELECT url, status FROM offers ORDER BY name") == [
        (b.url, "listed") for b in brushes
    ]


def test_a_label_that_comes_with_an_advertisement_makes_no_second_offer(archive):
    first = [offer(f"筆 {id}", 100, f"item/{id}") for id in range(3)]
    archive.night({"p1": listing(*first), "p2": listing(INK)})
    ink = replace(INK, name="【新色】インク")
    archive.night(
        {"p1": listing(replace(ink, url="https://ads.example/click?n=7"), *first), "p2": listing(ink)}
    )
    assert archive.changes() == [("changed", ink.name, "name", INK.name, ink.name)]


def test_another_gtin_is_another_product_and_the_same_one_is_the_same(archive):
    for name, price, gtin in (
        ("筆", 100, "4901234567894"),
        ("毛筆", 90, "4901234567894"),
        ("毛筆", 50, "96385074"),
    ):
        archive.night({"p1": listing(offer(name, price, "brush", gtin=gtin))})
    assert histories(archive) == [[100, 90], [50]]


def test_variants_that_nothing_tells_apart_record_no_change(archive):
    for prices in ([1800, 3400], [1000, 1800, 3400], [1800, 3000]):
        archive.night({"p1": listing(*(offer("墨汁", price) for price in prices))})
    assert histories(archive) == [[1800], [3400], [1000], [3000]]


def test_variants_are_told_apart_by_their_fragments(archive):
    for prices in ({"s": 800, "m": 900, "l": 990}, {"m": 950, "l": 700}):
        archive.night({"p1": listing(*(offer("墨汁", yen, f"sumi#{size}") for size, yen in prices.items()))})
    assert histories(archive) == [[800], [900, 950], [990, 700]]


@pytest.mark.parametrize(
    ("page", "name", "link"), [("brushes", "筆 {}", "products/x9{}"), ("p1", "Brush {}", "item/{}")]
)
def test_a_shop_may_change_all_its_addresses_or_its_language(archive, page, name, link):
    archive.night({"p1": listing(*(offer(f"筆 {id}", 100 + id, f"item/{id}") for id in range(3)))})
    archive.night({page: listing(*(offer(name.format(id), 100 + id, link.format(id)) for id in range(3)))})
    assert histories(archive) == [[100], [101], [102]]


def test_variants_are_told_apart_by_their_pictures(archive):
    for red, blue in ((800, 900), (950, 700)):
        archive.night(
            {"p1": listing(offer("墨汁", red, image="red.jpg"), offer("墨汁", blue, image="blue.jpg"))}
        )
    assert histories(archive) == [[800, 950], [900, 700]]


@pytest.mark.parametrize("body", [b"<html>before</html>", b"<html>changed</html>"])
def test_extractors_that_add_sizes_to_names_keep_the_offers(archive, body):
    old = listing(offer("墨汁", 400, "sumi"), offer("墨汁", 700, "sumi"), offer("半紙", 300, "paper"))
    archive.night({"p1": fetched("p1", old, b"<html>before</html>")})

    new = listing(
        offer("墨汁 360ml", 700, "sumi"), offer("墨汁 180ml", 400, "sumi"), offer("半紙 50枚", 280, "paper")
    )
    archive.night({"p1": fetched("p1", new, body, reader="better")})

    assert archive.values("SELECT name FROM offers ORDER BY offer_id") == [
        "墨汁 180ml",
        "墨汁 360ml",
        "半紙 50枚",
    ]


@pytest.mark.parametrize("link", ["item/other", "item/万年筆?size=L"])
@pytest.mark.parametrize("on_one_page", [True, False])
def test_equal_names_at_other_links_stay_separate(archive, link, on_one_page):
    twin = offer("万年筆", 3000, link)
    for night, (one, other) in enumerate([(PEN, twin), (twin, PEN)]):
        filler = offer("栞", 10 + night)
        archive.night(
            {"p1": listing(one, other)} if on_one_page else {"p1": listing(one, filler), "p2": listing(other)}
        )
    assert archive.values("SELECT url FROM offers WHERE name = '万年筆' ORDER BY offer_id") == [
        PEN.url,
        twin.url,
    ]


@pytest.mark.parametrize("link", ["{shelf}/{name}", None])
def test_equal_names_in_two_departments_keep_their_own_prices(archive, link):
    def shelf(shelf, price):
        return listing(*(offer(name, price, link and link.format(shelf=shelf, name=name)) for name in "ab"))

    archive.night({"men": shelf("men", 300)})
    archive.nights(2, {"kids": shelf("kids", 200), "men": shelf("men", 300)})
    assert histories(archive) == [[300], [300], [200], [200]]


_offers = st.builds(
    offer, st.sampled_from("ABC"), st.integers(1, 3), st.sampled_from([None, "x", "y", "x?id=2"])
)


@given(
    st.lists(_offers, unique=True, max_size=8).flatmap(lambda each: st.tuples(*[st.permutations(each)] * 2))
)
def test_reordering_a_page_matches_every_offer_to_itself(orders):
    before = Matcher(listing(*orders[0]), "p1", [])
    after = Matcher(
        listing(*orders[1]), "p1", [each.row | {"offer_id": at} for at, each in enumerate(before.shown)]
    )
    assert [orders[0][each.offer_id] for each in after.shown] == orders[1]
