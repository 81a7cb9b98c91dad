"""An offer is gone only when its listings were read and it was not there."""

from dataclasses import replace

import pytest

from sigcrawl.store.reports import Ending, ListingRead
from tests.store.building import fetched, listing, offer

PEN, INK, PAD, NIB = offer("万年筆", 3000), offer("インク", 800), offer("便箋", 450), offer("ペン先", 900)
PAGES, SOURCES = (f"SELECT * FROM {table} ORDER BY 1" for table in ("page", "source"))
GONE = "SELECT name FROM changes WHERE event = 'gone' ORDER BY change_id"
MENU = "<nav><a href='/'>Home</a> <a href='/pens'>Pens</a></nav>"


def ending(**ends):
    """Listings of one page each."""
    listings = [ListingRead(url, [url] if end == "whole" else [], end) for url, end in ends.items()]
    return Ending("cut" not in ends.values(), attention=set(ends.values()) != {"whole"}, listings=listings)


def paper(markup, *offers):
    return fetched("paper", listing(*offers), f"<html><title>Bungu</title>{markup}</html>".encode())


PAPER = paper(f"{MENU}<h1>Paper</h1><p>便箋 450円</p>", PAD)


@pytest.mark.parametrize(("end", "after_a_week"), [("cut", []), ("not_found", ["便箋"])])
def test_each_listing_is_judged_on_its_own(archive, end, after_a_week):
    archive.night({"pens": listing(PEN, INK), "paper": PAPER}, ending=ending(pens="whole", paper="whole"))

    archive.nights(8, {"pens": listing(PEN)}, ending=ending(pens="whole", paper=end))
    assert archive.values(GONE) == ["インク"]
    archive.night({"pens": listing(PEN)}, ending=ending(pens="whole", paper=end))

    assert archive.values(GONE) == ["インク", *after_a_week]
    assert archive.values("SELECT count(*) FROM page") == [2 - len(after_a_week)]


def test_an_offer_stays_while_any_of_its_listings_is_cut(archive):
    archive.night({"pens": listing(PEN, INK), "gifts": listing(INK, PAD)})
    cut = Ending(
        False, listings=[ListingRead("pens", ["pens"], "whole"), ListingRead("gifts", ["gifts"], "cut")]
    )
    archive.night({"pens": listing(PEN, INK), "gifts": listing(PAD)}, ending=cut)
    archive.nights(10, {"pens": listing(PEN), "gifts": listing(PAD)}, ending=cut)
    assert archive.values(GONE) == []


def test_a_page_behind_a_long_refusal_still_keeps_its_offers(archive):
    gifts = ListingRead("gifts", ["gifts", "gifts2"], "whole")
    pages = {"pens": listing(PEN, INK), "gifts": listing(PAD), "gifts2": listing(INK)}
    archive.night(pages, ending=Ending(True, listings=[gifts]))
    for offers in ((PEN, INK), (PEN,)):
        archive.nights(9, {"pens": listing(*offers)}, ending=ending(pens="whole", gifts="cut"))
    assert archive.values(GONE) == []


def test_sales_during_two_crawls_in_a_row_make_no_neighbour_gone(archive):
    whole = Ending(True, listings=[ListingRead("p1", ["p1", "p2"], "whole")])
    for first, second in [
        ((PEN, INK), (PAD, NIB)),
        ((PEN, INK), (NIB,)),
        ((offer("栞", 50), INK), (NIB,)),
        ((INK, PAD), (NIB,)),
    ]:
        archive.night({"p1": listing(*first), "p2": listing(*second)}, ending=whole)
    assert "便箋" not in archive.values(GONE)


def test_a_night_of_404_and_one_miss_are_not_two_misses(archive):
    archive.night({"pens": listing(PEN), "paper": listing(PAD, INK)})
    archive.night({"pens": listing(PEN)}, ending=ending(pens="whole", paper="not_found"))
    archive.night({"pens": listing(PEN), "paper": listing(PAD)}, ending=ending(pens="whole", paper="whole"))
    assert archive.values(GONE) == []


@pytest.mark.parametrize(
    "fault",
    [
        paper("<h1>One moment</h1><p>Hold the button.</p>"),
        paper(""),
        paper(f"{MENU}<h1>Paper</h1><p>Wir sind gleich wieder da.</p>"),
        paper(f"{MENU}<h1>Paper</h1><p>エラーのため商品を表示できません。</p>"),
        paper(f"{MENU}<h1>申し訳ございません</h1><h2>おすすめ</h2>", PEN),
        fetched("paper", listing(offer("便箋", 4)), b"<html><li>4"),
    ],
    ids=["challenge", "blank", "unknown notice", "error", "error with products", "cut in the last price"],
)
def test_a_faulty_page_is_never_accepted_and_leaves_no_trace(archive, fault):
    healthy = {"pens": listing(PEN), "paper": PAPER}
    archive.night(healthy)
    stored = archive.rows(PAGES), archive.rows(SOURCES)

    reports = archive.nights(10, healthy | {"paper": fault}, ending=ending(pens="whole", paper="whole"))

    assert {(each.status, each.doubts[0].url, each.changed, each.lost) for each in reports} == {
        ("attention", "paper", 0, 0)
    }
    assert archive.night(healthy).unchanged == 2
    assert (archive.rows(PAGES), archive.rows(SOURCES)) == stored


@pytest.mark.parametrize("notice", ["", "Sorry, there are no products here.", "該当する商品はございません。"])
def test_a_listing_that_stays_empty_ends_after_a_week(archive, notice):
    archive.night({"pens": listing(PEN), "paper": PAPER})
    reports = archive.nights(
        9, {"pens": listing(PEN), "paper": paper(f"{MENU}<h1>Paper</h1><p>{notice}</p>")}
    )

    assert [report.status for report in reports] == ["attention"] * 8 + ["ok"]
    assert archive.changes() == [("gone", "便箋", None, None, None)]


def test_an_emptied_page_is_no_trouble_when_its_offers_moved(archive):
    archive.night({"p1": listing(PEN), "p2": listing(INK)})
    assert archive.night({"p1": listing(PEN, INK), "p2": listing()}).status == "ok"


def test_a_menu_under_maintenance_does_not_lose_what_it_led_to(archive):
    menu = fetched("menu", listing(), MENU.encode())
    archive.night({"pens": listing(PEN, INK), "menu": menu, "paper": PAPER})
    reports = archive.nights(
        10, {"pens": listing(PEN, INK), "menu": fetched("menu", listing(), b"Back soon")}
    )
    assert {(report.status, report.lost) for report in reports} == {("attention", 0)}


@pytest.mark.parametrize("end", ["whole", "cut"])
def test_addresses_that_are_never_met_again_do_not_pile_up(archive, end):
    for night in range(20):
        pages = {"p1": listing(PEN), f"p2?t={night}": listing(INK, *[PAD] * (night < 3))}
        read = ListingRead("p1", list(pages), end)
        archive.night(pages, ending=replace(ending(p1=end), listings=[read]))

    awaited_on = 3 if end == "cut" else 0
    assert archive.values("SELECT count(*) FROM source") == [1 + 8 + awaited_on]
    assert archive.values("SELECT substr(last_seen, 1, 10) FROM offers WHERE name = '便箋'") == ["2024-01-04"]
