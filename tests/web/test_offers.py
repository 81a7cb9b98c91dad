"""The pages of offers and of sites, as a price tracker reads them."""

from xml.etree import ElementTree

import pytest

from sigcrawl.crawling.problems import Cause
from sigcrawl.store.database import Database
from sigcrawl.store.reports import Ending, Problem, SiteKey
from sigcrawl.web.app import create_app
from sigcrawl.web.display import percent_from
from sigcrawl.web.language import MESSAGES
from tests.store.building import SHOP, fetched, listing, offer
from tests.web.test_pages import ATOM, get, texts

GTIN = "4901234567894"


@pytest.fixture
def client(archive):
    with Database.open(archive.location, "read") as database:
        yield create_app(database, clock=lambda: archive.now).test_client()


def night(archive, *offers, shop="bungu"):
    archive.night({f"https://{shop}.example/": listing(*offers)}, SiteKey("offers", shop))


def test_the_chart_breaks_while_an_offer_cannot_be_bought(archive, client):
    ink = offer("インク", 300)
    for pen in ([1000], [1000, "out_of_stock"], [1000], [1000], [], [], [900], [900]):
        night(archive, ink, *[offer("ペン", pen[0], availability=(*pen, None)[1])] if pen else [])
    page = get(client, "/offers/2")
    assert texts(page, ".absences .badge") == ["Gone", "Out of stock"]
    lines = [(line.attrib["x1"], line.attrib["x2"]) for line in page.css("line:not(.level)")]
    assert lines == [("0.0%", "13.71%"), ("27.43%", "54.86%"), ("82.29%", "100%")]


def test_prices_with_and_without_tax_are_marked_and_never_joined(archive, client):
    for price, tax in ((1100, True), (1000, False), (900, False), (900, False)):
        night(archive, offer("ペン", price, tax_included=tax))
    page = get(client, "/offers/1")
    assert texts(page, ".history td.price") == ["¥900 before tax", "¥1,100"]
    assert len(page.css("line:not(.level)")) == 2
    assert not page.css(".history .badge")
    assert "ペン · ¥900 before tax" in client.get("/offers.atom").text


def test_other_shops_are_listed_by_currency_with_what_can_be_bought_first(archive, client):
    night(archive, offer("ペン", 1000, gtin=GTIN), offer("インク", 5))
    night(archive, offer("Pen", 7, gtin=GTIN, currency="USD"), shop="abroad")
    night(archive, offer("ペン", 800, gtin=GTIN, availability="out_of_stock"), shop="empty")
    night(archive, offer("ペン", 950, gtin=GTIN), shop="rival")
    assert texts(get(client, "/offers/1"), ".elsewhere .price") == ["¥950", "¥800", "$7.00"]
    assert not get(client, "/offers/2").css(".elsewhere")
    cheapest = get(client, "/offers?sort=cheapest")
    assert texts(cheapest, "td.price") == ["¥5", "¥950", "¥1,000", "$7.00"]
    assert texts(cheapest, ".currencies a") == ["JPY", "USD"]


def test_an_offer_that_no_crawl_has_seen_lately_says_since_when(archive, client):
    night(archive, offer("ペン", 1000, availability="in_stock"))
    assert texts(get(client, "/offers"), ".name .badge") == ["In stock"]
    for _ in range(4):
        archive.open_site(SHOP).close(Ending(False, failed=True))
    [badge] = texts(get(client, "/offers?sort=cheapest"), ".name .badge")
    assert badge.startswith("Not seen since Jan")


def test_the_feed_has_every_rise_of_a_night_however_old_the_offers(archive, client):
    def shop(rise):
        return [offer(f"品 {n}", 100 + rise * (n < 120), f"item/{n}") for n in range(250)]

    night(archive, *shop(0))
    night(archive, *shop(10))
    feed = ElementTree.fromstring(client.get("/offers.atom").data)
    assert sum(title.text.endswith("¥110") for title in feed.findall("entry/title", ATOM)) == 120


@pytest.mark.parametrize(
    ("price", "shown"),
    [(100, "−99.8%"), (1, "−99.9%"), (49_999, "−0.01%"), (40_000, "−20%"), (100_000, "+100%")],
)
def test_a_change_is_never_rounded_to_nothing_or_to_everything(price, shown):
    assert percent_from(price, 50_000) == shown


def test_trouble_has_its_reasons_apart_and_its_first_day(archive, client):
    night(archive, offer("ペン", 1000))
    problems = [Problem(Cause.REFUSED, "https://a.example/", "403"), Problem(Cause.DEAD_LINK, None, "404")]
    for _ in range(3):
        archive.open_site(SHOP).close(Ending(False, failed=True, problems=problems))
    page = get(client, "/sites", language="ja")
    assert texts(page, "summary") == ["サイトが巡回を拒否しています", "リンク切れがあります"]
    assert texts(page, ".state small") in (["2024年1月2日から"], ["2024年1月3日から"])  # by time zone


def test_every_cause_of_trouble_is_put_in_words():
    assert not [cause for cause in (*Cause, "distrusted", "collapsed") if f"cause {cause}" not in MESSAGES]


def test_a_site_that_was_only_imported_is_shown(archive, client):
    visit = archive.open_site(SHOP, crawled=False)
    visit.save(fetched("https://shop.example/", listing(offer("ペン", 1000))))
    visit.close(Ending(complete=False))
    assert texts(get(client, "/sites"), ".badge") == ["Imported"]
