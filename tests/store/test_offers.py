"""An offer's prices and stock, and their history."""

from dataclasses import replace
from decimal import Decimal

import pytest

from sigcrawl.records import Unpriced
from tests.store.building import COMPLETE, SHOP, fetched, listing, offer

PEN, INK, PAD = offer("万年筆", 3000), offer("インク", 800), offer("便箋", 450)
OFFERS = "SELECT offer_id, name, price, status FROM offers ORDER BY offer_id"
HISTORY = "SELECT offer_id, substr(seen_at, 1, 10), price FROM price_history ORDER BY offer_id, seen_at"
PRICES = "SELECT price FROM price_history ORDER BY offer_id, position"
ABSENCES = "SELECT reason, substr(started_at, 9, 2), substr(ended_at, 9, 2) FROM offer_absences ORDER BY 2"


def pen(price, **details):
    return listing(offer("万年筆", price, **details))


def test_a_price_change_a_removal_and_a_return(archive):
    archive.night({"p1": listing(PEN, INK)})
    archive.night({"p1": pen(2500)})
    assert archive.changes() == [("changed", "万年筆", "price", "3000", "2500")]
    archive.night({"p1": pen(2500)})
    assert archive.changes() == [("gone", "インク", None, None, None)]
    archive.night({"p1": listing(INK, offer("万年筆", 2500))})

    assert archive.changes() == [("back", "インク", None, None, None)]
    assert archive.rows(OFFERS) == [(1, "万年筆", 2500, "listed"), (2, "インク", 800, "listed")]
    assert archive.rows(HISTORY) == [(1, "2024-01-02", 3000), (1, "2024-01-03", 2500), (2, "2024-01-02", 800)]
    assert archive.rows(ABSENCES) == [("gone", "03", "05")]


@pytest.mark.parametrize(
    ("nights", "history"),
    [
        pytest.param([(550, 550), (450, 550), (450, 450)], [550, 450], id="a drop shown late"),
        pytest.param([(550, 550), (650, 550), (650, 650)], [550, 650], id="a rise shown late"),
        pytest.param([(550, 550), (450, 550), (550, 550)], [550], id="one page wrong for a night"),
        pytest.param([(550, 550), (450, 550), (550, 450), (550, 550)], [550, 450, 550], id="a short sale"),
        pytest.param(
            [(550, None), (550, 450), (550, 450), (550, None), (550, None)], [550, 450, 550], id="sale"
        ),
        pytest.param([(550, 450)] * 3, [450], id="they never agree"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_pages_that_disagree_make_one_history_in_any_order(archive, nights, history, order):
    for prices in nights:
        pages = [(url, pen(price)) for url, price in zip("ab", prices, strict=True) if price]
        archive.night(dict(pages[::order]))
    assert archive.values(PRICES) == history


def test_a_cheaper_page_that_fails_for_a_night_makes_no_rise_and_no_drop(archive):
    both = {"pens": pen(550), "sale": pen(450)}
    archive.night(both)
    archive.night({"pens": pen(550)}, ending=replace(COMPLETE, complete=False))
    archive.night(both)
    assert archive.values(PRICES) == [450]


def test_sold_out_in_place_of_the_price_keeps_the_price(archive):
    archive.night({"p1": listing(PEN)})
    archive.nights(3, {"p1": listing(Unpriced(PEN.name, PEN.url), Unpriced("見本"))})
    assert archive.rows("SELECT status, availability, price FROM offers") == [
        ("listed", "out_of_stock", 3000)
    ]

    archive.night({"p1": listing(PEN)})

    assert archive.changes() == [("changed", "万年筆", "availability", "out_of_stock", None)]
    assert archive.rows(ABSENCES) == [("out_of_stock", "03", "06")]


def test_a_page_that_never_tells_of_stock_does_not_restock(archive):
    archive.night({"pens": pen(3000, availability="out_of_stock"), "gifts": pen(3000)})
    archive.night({"gifts": pen(3000)}, ending=replace(COMPLETE, complete=False))
    assert archive.rows(ABSENCES) == [("out_of_stock", "02", None)]


@pytest.mark.parametrize(
    ("old", "new", "currency"),
    [
        ((1100, True), (1000, False), "JPY"),
        ((1078, None), (980, False), "JPY"),
        ((498, False), (537, True), "JPY"),
        (("23.99", True), ("19.99", False), "GBP"),
        ((1100, True), (1100, False), "JPY"),
    ],
)
def test_a_tax_switch_is_no_change(archive, old, new, currency):
    for price, tax_included in ((5, old[1]), old, new):
        archive.night({"p1": pen(price, tax_included=tax_included, currency=currency)})

    assert archive.changes() == []
    assert len(archive.values(PRICES)) == 2
    assert archive.values("SELECT count(*) FROM offers WHERE price < previous_price") == [0]
    assert archive.rows("SELECT price, tax_included FROM offer") == [(Decimal(new[0]) * 10**6, new[1])]


def test_prices_after_a_tax_switch_are_compared_with_each_other(archive):
    for price, tax_included in ((1100, True), (1000, False), (1050, False)):
        archive.night({"p1": pen(price, tax_included=tax_included)})
    assert archive.changes() == [("changed", "万年筆", "price", "1000", "1050")]
    assert archive.rows("SELECT price, tax_included FROM price_history ORDER BY position") == [
        (1100, 1),
        (1050, 0),
    ]


@pytest.mark.parametrize(("currency", "changes"), [("JPY", [("1000", "800")]), ("EUR", [])])
def test_a_drop_on_the_night_of_a_tax_switch_counts_where_the_rate_is_known(archive, currency, changes):
    for price, tax_included in ((1100, True), (800, False)):
        archive.night({"p1": pen(price, tax_included=tax_included, currency=currency)})
    assert archive.rows("SELECT old, new FROM changes WHERE field = 'price'") == changes
    assert archive.values(PRICES) == [1100, 800]


def test_a_price_in_another_currency_is_no_drop(archive):
    archive.night({"p1": pen(3000)})
    archive.night({"p1": pen(20, currency="USD")})
    assert archive.changes() == [("changed", "万年筆", "currency", "JPY", "USD")]
    assert archive.values("SELECT currency FROM price_history ORDER BY position") == ["JPY", "USD"]


@pytest.mark.parametrize("price", [25, 20], ids=["the same page", "a changed page"])
def test_correcting_a_shops_currency_corrects_its_history(archive, price):
    archive.night({"p1": listing(offer("万年筆", 30, currency="USD"), offer("インク", 8, currency="USD"))})
    archive.nights(2, {"p1": fetched("p1", pen(25, currency="USD"), b"<html>25</html>")})

    page = fetched("p1", pen(price, currency="CAD"), b"<html>%d</html>" % price, reader="told")
    page.page.currency = "CAD"
    archive.night({"p1": page})

    assert archive.values("SELECT currency FROM price_history UNION SELECT currency FROM offers") == ["CAD"]
    assert archive.values("SELECT previous_price FROM offers WHERE offer_id = 1") == [
        30 if price == 25 else 25
    ]


def test_a_gtin_comes_from_any_page(archive):
    archive.night({"pens": pen(3000), "item": pen(3000, gtin="4901234567894")})
    assert archive.values("SELECT gtin FROM offers") == ["4901234567894"]


def test_what_a_killed_crawl_saw_counts_when_the_page_is_next_found_unchanged(archive):
    archive.night({"p1": pen(3000)})
    archive.open_site(SHOP).save(fetched("p1", pen(2500)))
    archive.night({"p1": pen(2500)})
    assert archive.values(PRICES) == [3000, 2500]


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
    for pages in (both, *[{"p1": both["p1"]}] * 2, both):
        archive.night(pages)
    assert archive.changes() == [("back", "便箋", None, None, None)]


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


def test_reading_the_same_page_better_corrects_and_makes_no_history(archive):
    body = b"<html>the same</html>"
    misread = listing(offer("万年筆 送料無料", 3000, None), offer("インク", 8), offer("ポイント", 5))
    archive.night({"p1": fetched("p1", misread, body)})

    archive.night({"p1": fetched("p1", listing(offer("万年筆", 3000, None), INK), body, reader="better")})

    assert archive.rows(OFFERS) == [(1, "万年筆", 3000, "listed"), (2, "インク", 800, "listed")]
    assert archive.rows(HISTORY) == [(1, "2024-01-02", 3000), (2, "2024-01-02", 800)]
    assert archive.values("SELECT count(*) FROM changes WHERE news = 1") == [0]


def test_correcting_a_misread_price_change_takes_it_out_of_the_history(archive):
    archive.night({"p1": listing(PEN)})
    archive.night({"p1": fetched("p1", listing(offer("万年筆", 30)), b"redesigned")})
    archive.night({"p1": fetched("p1", listing(PEN), b"redesigned", reader="better")})

    assert archive.rows(HISTORY) == [(1, "2024-01-02", 3000)]
    assert archive.rows("SELECT price, previous_price, price_changed_at FROM offers") == [(3000, None, None)]
