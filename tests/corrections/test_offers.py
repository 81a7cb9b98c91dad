"""Corrections of offers, and removed shops."""

import json
from dataclasses import replace
from decimal import Decimal

import pytest

from sigcrawl.store.reports import Ending, SiteKey
from tests.store.building import SHOP, SIG, TITLES, listing, offer, program

PENS, SALE = "https://shop.example/pens", "https://shop.example/sale"
INK, PAPER = offer("青インク", 800), offer("方眼紙", 300)


def shop(price=19_800, *more):
    return {PENS: listing(offer("万年筆", price), INK, *more), SALE: listing(INK, PAPER)}


@pytest.fixture(autouse=True)
def crawled(archive):
    archive.night(shop())


def found(run, *words):
    return [json.loads(line)["offer_id"] for line in run("search", "offers", *words, "--json").splitlines()]


@pytest.mark.parametrize(
    ("typed", "columns", "right"),
    [
        (["name=金の万年筆"], "name", ("金の万年筆",)),
        (
            ["price=￥１，９８０", "list_price=2,500円"],
            "price, list_price, previous_price",
            (1980, 2500, None),
        ),
        (["price=19.5", "currency=usd"], "price, currency", (Decimal("19.5"), "USD")),
        (["availability=sold out", "tax_included=true"], "availability, tax_included", ("out_of_stock", 1)),
        (["gtin=978-4-00-310101-8"], "gtin", ("9784003101018",)),
        (
            ["status=gone", "url=https://shop.example/pen"],
            "status, url",
            ("gone", "https://shop.example/pen"),
        ),
    ],
)
def test_a_field_stays_corrected_until_undone(archive, run, shown, typed, columns, right):
    query, before = f"SELECT {columns} FROM offers WHERE offer_id = 1", shown()
    run("fix", "set", "offer", 1, *typed)
    assert archive.rows(query) == [right]
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "set", "offer", 1, *typed)
    archive.night(shop(19_800, offer("定規", 200)))
    assert archive.rows(query) == [right]
    assert archive.changes() == [("added", "定規", None, None, None)]


def test_a_corrected_price_outlasts_a_new_one_which_is_reported(archive, run):
    run("fix", "set", "offer", 1, "price=1980", "name=金ペン")
    assert found(run, "金ペン", "--max-price", 2000) == [1]
    archive.night(shop(15_000))
    assert archive.changes() == []
    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1") == [1980]
    assert "the page now says price=15000" in run("status")
    run("fix", "undo", 1)
    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1 ORDER BY position") == [
        19_800,
        15_000,
    ]


def test_a_misread_change_of_price_leaves_the_history(archive, run):
    archive.night(shop(198))
    run("fix", "set", "offer", 1, "price=19800")
    assert archive.rows("SELECT price, previous_price, price_changed_at FROM offers WHERE offer_id = 1") == [
        (19_800, None, None)
    ]
    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1") == [19_800]


def test_a_renamed_offer_still_tells_of_its_price(archive, run):
    run("fix", "set", "offer", 1, "name=金ペン")
    archive.night(shop(15_000))
    assert archive.changes() == [("changed", "金ペン", "price", "19800", "15000")]
    assert found(run, "金ペン") == [1]


@pytest.mark.parametrize("which", [("offer", 1), ("page", PENS)])
def test_what_is_hidden_stays_hidden_and_comes_back_with_its_ids(archive, run, shown, which):
    before = shown()
    run("fix", "hide", *which)
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "hide", *which)
    assert archive.night(shop(15_000)).changed == 0
    assert archive.values("SELECT offer_id FROM offers ORDER BY 1") == [2, 3]
    assert found(run, "万年筆") == archive.values("SELECT price FROM price_history WHERE offer_id = 1") == []
    run("fix", "undo", 2)
    assert found(run, "万年筆", "--max-price", 15_000) == [1]


def test_merged_offers_have_one_history_and_go_on_as_one(archive, run, shown):
    def relaunched(price):
        return shop() | {PENS: listing(offer("Fountain pen", price), INK)}

    archive.nights(3, relaunched(18_000))
    run("watch", "add", "offers", "--offer", 4)
    before = shown()
    run("fix", "merge", "offer", 1, 4)
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "merge", "offer", 1, 4)
    archive.night(relaunched(17_000))
    assert archive.rows("SELECT offer_id, name, status, previous_price FROM offers WHERE price > 1000") == [
        (1, "Fountain pen", "listed", 18_000)
    ]
    history = "SELECT price FROM price_history WHERE offer_id = 1 ORDER BY position"
    assert archive.values(history) == [19_800, 18_000, 17_000]
    assert archive.changes() == [("changed", "Fountain pen", "price", "18000", "17000")]
    assert [json.loads(query)["offer"] for query in archive.values("SELECT query FROM watch")] == ["1"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        *(
            (("set", "offer", 1, f"price={text}"), "is not a price")
            for text in ("cheap", "-5", "0", "1 or 2", "9" * 30)
        ),
        (("set", "offer", 1, "currency=YENS"), "currency's code"),
        (("set", "offer", 1, "gtin=4901234567890"), "check digit"),
        (("set", "offer", 1, "availability=maybe"), "in_stock"),
        (("hide", "offer", 99), "there is no offer 99"),
        (("merge", "offer", 1, 4), "two shops"),
    ],
)
def test_a_wrong_correction_changes_nothing(archive, run, shown, typed, message):
    archive.night({"https://other.example/": listing(INK)}, SiteKey("offers", "other"))
    before = shown()
    assert message in run("fix", *typed, status=2)
    assert shown() == before


def test_a_removed_shop_is_neither_a_hit_nor_unwell_until_it_is_crawled_again(archive, run):
    other = {"https://other.example/": listing(offer("万年筆", 25_000))}, SiteKey("offers", "other")
    archive.night({}, SHOP, Ending(False, failed=True))
    run("status", status=3)
    run("remove", "bungu")
    archive.night(*other)
    assert (found(run, "万年筆"), found(run, "万年筆", "--status", "listed")) == ([4, 1], [4])
    assert "removed" in run("status")
    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1") == [19_800]
    assert "--purge" in run("remove", "bungu", status=2)
    assert 'did you mean "bungu"' in run("remove", "bunngu", status=2)
    archive.night(shop())
    assert (sorted(found(run, "万年筆", "--status", "listed")), archive.changes()) == ([1, 4], [])
    assert "removed" not in run("status")


def test_a_purge_leaves_only_what_other_sites_gave(archive, run):
    ours, theirs = "https://sig.example/1.html", "https://partner.example/1.html"
    partner = SiteKey("talks", "partner")
    archive.night({ours: program(*TITLES[:3], number=1, day="2023-03-15")})
    archive.night({ours: program("次の発表", number=2, day="2023-09-01")})
    archive.night({theirs: program(*TITLES[:2], sig="分散研究会", number=8, day="2023-03-15")}, partner)
    for which in (("offer", 1), ("talk", 3), ("talk", 2), ("page", ours)):
        run("fix", "hide", *which)
    run("fix", "undo", 4)
    for site in (SHOP, SIG):
        run("remove", site.id, "--purge")
    assert archive.rows("SELECT talk_id, sig, url FROM talks") == [(1, "分散研究会", theirs)]
    assert json.loads(run("fix", "list", "--json"))["summary"] == "hide talk 2"
    assert archive.values("SELECT DISTINCT site FROM runs WHERE site IS NOT NULL") == ["partner"]
    counts = {
        "offer": 0,
        "price": 0,
        "sighting": 0,
        "search_offers": 0,
        "page": 1,
        "source": 1,
        "site_meeting": 1,
    }
    assert {name: archive.values(f"SELECT count(*) FROM {name}")[0] for name in counts} == counts
    assert archive.night(shop()).added == 3


def test_a_newly_denied_page_of_a_shop_stops_counting(archive):
    archive.night(shop() | {SALE: listing(INK, *(offer(f"特価品 {n}", 100) for n in range(9)), PAPER)})
    report = archive.night({PENS: shop()[PENS]}, replace(SHOP, deny=("/sale",)))
    assert (report.status, archive.changes()) == ("ok", [])
    assert archive.values("SELECT offer_id FROM offers WHERE status = 'listed' ORDER BY 1") == [1, 2]


def test_a_newly_denied_page_of_a_sig_stops_counting_until_it_is_allowed(archive, run):
    kept = {"https://sig.example/1.html": program(TITLES[0], number=1, day="2023-03-15")}
    denied = {
        "https://sig.example/old/2.html": program(
            *(f"発表その{n}" for n in range(9)), number=2, day="2023-09-01"
        )
    }
    archive.night(kept | denied)
    for report in archive.nights(2, kept, site=replace(SIG, deny=("/old/",))):
        assert (report.status, report.lost) == ("ok", 0)
    assert archive.values("SELECT title FROM talks") == [TITLES[0]]
    assert "Correction 1:" in run("fix", "set", "talk", 1, "start=9:00")
    archive.night(kept | denied)
    assert (archive.values("SELECT count(*) FROM talks"), archive.changes()) == ([10], [])
