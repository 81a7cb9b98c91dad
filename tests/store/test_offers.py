from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.store.offers.identity import Matcher, shown_offers
from sigcrawl.store.reports import Ending
from tests.store.building import COMPLETE, SHOP, fetched, listing, offer

PEN, INK, PAD = offer("万年筆", 3000), offer("インク", 800), offer("便箋", 450)
PAGES, SOURCES = (f"SELECT * FROM {table} ORDER BY 1" for table in ("page", "source"))
OFFERS = "SELECT offer_id, name, price, status FROM offers ORDER BY offer_id"
HISTORY = "SELECT offer_id, substr(seen_at, 1, 10), price FROM price_history ORDER BY offer_id, seen_at"


def test_a_price_change_a_removal_a_failing_page_and_a_return(archive):
    archive.night({"p1": listing(PEN, INK), "p2": listing(PAD)})
    archive.night({"p1": listing(offer("万年筆", 2500)), "p2": listing(PAD)})
    assert archive.changes() == [
        ("changed", "万年筆", "price", "3000", "2500"),
        ("gone", "インク", None, None, None),
    ]

    archive.night({"p1": listing(INK, offer("万年筆", 2500))}, ending=Ending(complete=False, attention=True))

    assert archive.changes() == [("back", "インク", None, None, None)]
    assert archive.rows(OFFERS) == [
        (1, "万年筆", 2500, "listed"),
        (2, "インク", 800, "listed"),
        (3, "便箋", 450, "listed"),
    ]
    assert archive.rows(HISTORY) == [
        (1, "2024-01-02", 3000),
        (1, "2024-01-03", 2500),
        (2, "2024-01-02", 800),
        (3, "2024-01-02", 450),
    ]


def test_last_seen_follows_unchanged_pages_and_stops_when_the_offer_goes(archive):
    for _ in range(2):
        archive.night({"p1": listing(PEN, INK), "p2": listing(PAD)})
    assert archive.changes() == []
    for _ in range(2):
        archive.night({"p1": listing(PEN)})

    assert archive.rows("SELECT status, substr(last_seen, 1, 10) FROM offers ORDER BY offer_id") == [
        ("listed", "2024-01-05"),
        ("gone", "2024-01-03"),
        ("gone", "2024-01-03"),
    ]


def test_an_unchanged_page_that_is_linked_again_brings_its_offers_back(archive):
    both = {"p1": listing(PEN, INK), "p2": listing(PAD)}
    for pages in (both, {"p1": both["p1"]}, both):
        archive.night(pages)
    assert archive.changes() == [("back", "便箋", None, None, None)]


@pytest.mark.parametrize(
    "link",
    [
        "item/{id}?utm_source={night}&pos={at}",
        "item/{id};jsessionid={night}",
        "item/{id}?zq={night}{at}",
        "i.php?id={id}&zq={night}",
        None,
    ],
)
def test_identity_outlasts_position_tracking_and_sessions(archive, link):
    for night, order in enumerate(([0, 1, 2, 3], [3, 0, 2, 1])):
        offers = [
            offer(f"筆 {id}", 100 + id + night, link and link.format(id=id, night=night, at=at))
            for at, id in enumerate(order)
        ]
        archive.night({"p1": listing(*offers[:2]), "p2": listing(*offers[2:])})

    assert archive.rows(OFFERS) == [(id + 1, f"筆 {id}", 101 + id, "listed") for id in range(4)]


def test_a_shop_that_moves_to_https_keeps_its_offers(archive):
    archive.night({"old": listing(replace(PEN, url="http://www.shop.example:8080/item/万年筆"))})
    archive.night({"new": listing(PEN)})
    assert archive.rows(OFFERS) == [(1, "万年筆", 3000, "listed")]


def test_a_renamed_product_keeps_its_history(archive):
    archive.night({"p1": listing(PEN, INK)})
    archive.night({"p1": listing(replace(PEN, name="【特価】金ペン", price=Decimal(2000)), INK)})
    assert archive.rows(OFFERS) == [(1, "【特価】金ペン", 2000, "listed"), (2, "インク", 800, "listed")]


@pytest.mark.parametrize(
    "twin",
    [offer("万年筆", 5000), offer("万年筆", 3000, "item/other"), offer("万年筆", 3000, "item/万年筆?size=L")],
)
@pytest.mark.parametrize("on_one_page", [True, False])
def test_equal_names_with_another_price_or_link_stay_separate(archive, twin, on_one_page):
    for night, (one, other) in enumerate([(PEN, twin), (twin, PEN)]):
        filler = offer("栞", 10 + night)
        archive.night(
            {"p1": listing(one, other)} if on_one_page else {"p1": listing(one, filler), "p2": listing(other)}
        )

    assert archive.rows("SELECT price, status FROM offers WHERE name = '万年筆' ORDER BY offer_id") == [
        (3000, "listed"),
        (twin.price, "listed"),
    ]
    assert archive.values(
        "SELECT count(*) FROM price_history JOIN offers USING (offer_id) WHERE name = '万年筆'"
    ) == [2]


def test_an_address_that_sells_something_else_starts_a_new_history(archive):
    archive.night({"p1": listing(PEN, INK)})
    archive.night({"p1": listing(replace(PEN, name="電気鉛筆削り", price=Decimal(9800)), INK)})
    assert archive.values("SELECT status FROM offers ORDER BY offer_id") == ["gone", "listed", "listed"]


def test_variants_that_share_a_link_are_not_taken_for_renamings(archive):
    red, blue, green = (offer(name, 800, "item/ink") for name in ("赤インク", "青インク", "緑インク"))
    archive.night({"p1": listing(red, blue)})
    archive.night({"p1": listing(blue, green)})
    assert archive.rows("SELECT name, status FROM offers ORDER BY offer_id") == [
        ("赤インク", "gone"),
        ("青インク", "listed"),
        ("緑インク", "listed"),
    ]


def test_a_product_in_two_categories_is_one_offer_with_one_history(archive):
    for price in (3000, 2500):
        archive.night(
            {"pens": listing(offer("万年筆", price), INK), "gifts": listing(offer("万年筆", price))}
        )
    archive.night({"pens": listing(INK), "gifts": listing(offer("万年筆", 2500))})

    assert archive.rows(OFFERS) == [(1, "万年筆", 2500, "listed"), (2, "インク", 800, "listed")]
    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1 ORDER BY seen_at") == [
        3000,
        2500,
    ]


def test_offers_go_only_within_their_own_shop(archive):
    archive.night({"p1": listing(PEN, INK)})
    archive.night({"p1": listing(PEN)}, replace(SHOP, id="other"))
    assert archive.rows("SELECT shop, status FROM offers ORDER BY offer_id") == [
        ("bungu", "listed"),
        ("bungu", "listed"),
        ("other", "listed"),
    ]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_crawls_of_one_shop_at_once_lose_nothing(archive, order):
    visits = [archive.open_site(SHOP) for _ in order]
    for url, each in (("p1", PEN), ("p2", INK)):
        for at in order:
            visits[at].save(fetched(url, listing(each)))

    assert [visit.close(COMPLETE).lost for visit in visits] == [0, 0]
    assert archive.rows(OFFERS) == [(1, "万年筆", 3000, "listed"), (2, "インク", 800, "listed")]


def test_money_is_exact_and_shows_in_the_main_unit(archive):
    archive.night({"p1": listing(offer("a", "19.99", list_price=Decimal("0.1")), offer("b", "1e20"))})
    archive.night({"p1": listing(offer("a", "19.990", availability="in_stock"))})

    assert [float(price) for price in archive.values("SELECT price FROM price_history")] == [19.99]
    assert archive.values("SELECT price FROM offer") == [19_990_000]


@pytest.mark.parametrize(
    "fault",
    [
        fetched("p2", listing(), b"<html>Back soon</html>"),
        fetched("p2", listing(INK), b"<html><ul><li>"),
        fetched("p2", listing(INK, offer("便箋", 4)), b"<html><li>4"),
    ],
    ids=["maintenance", "cut short", "cut in the last price"],
)
def test_a_faulty_page_loses_nothing_and_leaves_no_trace(archive, fault):
    healthy = {"p1": listing(PEN), "p2": listing(INK, PAD)}
    archive.night(healthy)
    stored = archive.rows(PAGES), archive.rows(SOURCES)

    report = archive.night(healthy | {"p2": fault})

    assert (report.status, [doubt.url for doubt in report.doubts], archive.changes()) == (
        "attention",
        ["p2"],
        [],
    )
    assert archive.night(healthy).unchanged == 2
    assert (archive.rows(PAGES), archive.rows(SOURCES)) == stored


def test_a_category_index_under_maintenance_does_not_lose_what_it_led_to(archive):
    archive.night(
        {"p1": listing(PEN, INK), "hub": fetched("hub", listing(), links="p2 p3 p4"), "p2": listing(PAD)}
    )
    report = archive.night({"p1": listing(PEN, INK), "hub": fetched("hub", listing(), b"Back soon")})
    assert (report.status, archive.changes()) == ("attention", [])


def test_an_emptied_page_is_no_trouble_when_its_offers_moved(archive):
    archive.night({"p1": listing(PEN), "p2": listing(INK)})
    assert archive.night({"p1": listing(PEN, INK), "p2": listing()}).status == "ok"


def test_a_category_that_stays_empty_is_believed_after_a_week(archive):
    archive.night({"p1": listing(PEN, INK), "p2": listing(PAD)})
    statuses = [archive.night({"p1": listing(PEN, INK), "p2": listing()}).status for _ in range(9)]

    assert statuses == ["attention"] * 8 + ["ok"]
    assert archive.changes() == [("gone", "便箋", None, None, None)]


def test_reading_the_same_page_better_corrects_and_makes_no_history(archive):
    body = b"<html>the same</html>"
    misread = listing(offer("万年筆 送料無料", 3000, None), offer("インク", 8), offer("ポイント", 5))
    archive.night({"p1": fetched("p1", misread, body)})

    archive.night({"p1": fetched("p1", listing(offer("万年筆", 3000, None), INK), body, reader="better")})

    assert archive.rows(OFFERS) == [(1, "万年筆", 3000, "listed"), (2, "インク", 800, "listed")]
    assert archive.rows(HISTORY) == [(1, "2024-01-02", 3000), (2, "2024-01-02", 800)]


def test_correcting_a_misread_price_change_takes_it_out_of_the_history(archive):
    archive.night({"p1": listing(PEN)})
    archive.night({"p1": fetched("p1", listing(offer("万年筆", 30)), b"redesigned")})
    archive.night({"p1": fetched("p1", listing(PEN), b"redesigned", reader="better")})

    assert archive.rows(HISTORY) == [(1, "2024-01-02", 3000)]
    assert archive.rows("SELECT price, previous_price, price_changed_at FROM offers") == [(3000, None, None)]


def test_sources_do_not_pile_up(archive):
    for night in range(3):
        archive.night(
            {"p1": listing(offer("万年筆", 3000 + night)), f"sale{night}": listing(offer(f"栞{night}", 9))}
        )
    assert archive.values("SELECT count(*) FROM source") == [4]
    seen = archive.rows("SELECT last_seen FROM offers WHERE status = 'gone' ORDER BY offer_id")

    archive.now += timedelta(days=91)
    archive.night({"p1": listing(PEN)})

    assert archive.values("SELECT count(*) FROM source") == [1]
    assert archive.rows("SELECT last_seen FROM offers WHERE status = 'gone' ORDER BY offer_id")[:2] == seen


_offers = st.builds(
    offer, st.sampled_from("ABC"), st.integers(1, 3), st.sampled_from([None, "x", "y", "x?id=2"])
)


@given(
    st.lists(_offers, unique=True, max_size=8).flatmap(
        lambda each: st.tuples(st.just(each), st.permutations(each))
    )
)
def test_reordering_a_page_matches_every_offer_to_itself(orders):
    before, after = (shown_offers(offers) for offers in orders)
    flags = {"here": True, "held": False, "status": "listed"}
    matcher = Matcher(after)
    matcher.consider(each.row | flags | {"offer_id": at} for at, each in enumerate(before))
    matcher.match_by_link()

    assert [orders[0][each.match["offer_id"]] for each in after] == orders[1]
