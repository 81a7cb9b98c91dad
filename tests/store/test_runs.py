"""Runs, health and news."""

import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import update

from sigcrawl.errors import ConfigError
from sigcrawl.records import Drift, Reading
from sigcrawl.store.health import latest_crawl, site_health
from sigcrawl.store.news import OfferNews, mark_reported, unreported
from sigcrawl.store.reports import Ending, Problem
from sigcrawl.store.schema.pages import source
from sigcrawl.store.watches import Watch, add_watch, list_watches, remove_watch
from tests.store.building import COMPLETE, SHOP, SIG, fetched, listing, offer, program

REFUSED = Ending(
    complete=False, failed=True, problems=[Problem("refused", "https://shop.example/", "HTTP 403")]
)


def shelf(count):
    return {"p1": listing(*(offer(f"筆 {number}", 100) for number in range(count)))}


def health(archive):
    with archive.store.database.reading() as connection:
        return site_health(connection)


def told(archive):
    with archive.store.database.writing() as connection:
        mark_reported(connection, news := unreported(connection))
    return news


def test_a_known_page_comes_back_as_it_was_stored(archive):
    page = fetched("p1", listing(offer("筆", 100)), reader="v1", links="p2", etag='"a"')
    page.page.charset, page.page.currency = "shift_jis", "JPY"
    drift = Drift("bungu", "formats/bungu.toml", ("no price",))
    archive.night({"p1": replace(page, reading=Reading(page.reading.content, drift=drift))})

    visit = archive.open_site(SHOP)
    known = visit.known("p1")
    source = archive.stored_page(SHOP, known)
    assert (known.etag, known.reader, known.links, known.records, known.drift) == (
        '"a"',
        "v1",
        "p2",
        1,
        drift,
    )
    assert (source.body, source.charset, source.currency) == (page.page.body, "shift_jis", "JPY")
    assert visit.known("p2") is None

    visit.keep(known, etag='"b"')
    assert visit.close(COMPLETE).unchanged == 1
    assert visit.known("p1").etag == '"b"'


def test_runs_count_what_was_added_changed_and_lost(archive):
    archive.night(shelf(3))
    archive.nights(
        2, {"p1": listing(offer("筆 0", 90, availability="in_stock"), offer("筆 1", 100), offer("墨", 5))}
    )
    assert archive.rows(
        "SELECT site, status, pages, records, added, changed, lost FROM runs ORDER BY run_id"
    ) == [
        ("bungu", "ok", 1, 3, 3, 0, 0),
        ("bungu", "ok", 1, 3, 1, 1, 0),
        ("bungu", "ok", 1, 3, 0, 0, 1),
    ]


def test_a_collapsed_yield_needs_attention_and_loses_nothing_until_it_has_lasted(archive):
    archive.night(shelf(9))
    for _ in range(2):
        report = archive.night(shelf(4))
        assert (report.status, report.lost) == ("attention", 0)
    assert health(archive)[0].problem == "its yield collapsed from 9 offers to 4"

    archive.now += timedelta(days=7)
    assert [(report.status, report.lost) for report in (archive.night(shelf(4)) for _ in range(2))] == [
        ("ok", 5),
        ("ok", 0),
    ]


def test_a_site_that_yields_nothing_is_never_believed(archive):
    archive.night(shelf(2))
    for _ in range(3):
        archive.now += timedelta(days=100)
        assert archive.night({"parked": listing()}).status == "attention"
    assert archive.values("SELECT status FROM offers") == ["listed"] * 2


def test_health_shows_the_latest_crawl_and_the_last_success(archive):
    archive.night(shelf(3))
    archive.open_site(SHOP).close(REFUSED)
    archive.open_site(SHOP, crawled=False).close(Ending(complete=False))

    (site,) = health(archive)
    assert (site.status, site.records, site.stored) == ("failed", 0, 3)
    assert (site.last_run[:10], site.last_success[:10]) == ("2024-01-03", "2024-01-02")
    assert site.problem == "https://shop.example/: HTTP 403"


def test_a_crawl_that_never_closed_is_interrupted_and_leaves_its_records_searchable(archive):
    visit = archive.open_site(SHOP)
    for number in range(3):
        visit.save(fetched(f"p{number}", listing(offer(f"筆 {number}", 100))))
    archive.store.finish_run(1)

    assert health(archive)[0].status == "interrupted"
    assert archive.values("SELECT count(*) FROM search_offers") == [3]


def test_closing_the_store_interrupts_its_open_sites(archive):
    archive.open_site(SHOP)
    archive.store.close()
    assert health(archive)[0].status == "interrupted"


def test_a_collapse_is_not_accepted_while_trouble_may_be_its_cause(archive):
    archive.night({"p1": listing(offer("墨", 5)), "p2": shelf(9)["p1"]})
    archive.nights(10, {"p1": listing(offer("墨", 5))}, ending=Ending(complete=False, attention=True))
    assert "collapsed" in health(archive)[0].problem


def test_a_visit_keeps_some_problems_of_each_cause_apart_from_its_notes(archive):
    problems = [*(Problem("dead link", f"p{number}") for number in range(30)), Problem("refused", "q", "403")]
    archive.night(shelf(1), ending=Ending(False, attention=True, problems=problems, notes=[Problem("limit")]))

    stored = json.loads(archive.values("SELECT problems FROM visit")[0])
    assert len(stored) == 12
    assert stored[-2:] == [
        {"cause": "refused", "url": "q", "message": "403", "is_note": False},
        {"cause": "limit", "url": None, "message": "", "is_note": True},
    ]


def test_a_site_is_found_under_another_spelling_of_its_id(archive):
    archive.night(shelf(1))
    archive.night(shelf(1), replace(SHOP, id="bungu/", aliases=("bungu",)))
    assert archive.values("SELECT shop FROM offers") == ["bungu"]


def test_a_damaged_copy_is_not_offered_and_is_mended_by_the_next_download(archive):
    page = fetched("p1", shelf(1)["p1"])
    archive.night({"p1": page})
    with archive.store.database.writing() as connection:
        connection.execute(update(source).values(body=b"damaged"))

    visit = archive.open_site(SHOP)
    assert visit.stored_page(visit.known("p1")) is None
    visit.save(page)
    assert visit.stored_page(visit.known("p1")).body == page.page.body


def test_a_sig_forgets_the_addresses_that_gave_nothing_and_are_never_met_again(archive):
    archive.night({"old": program("疎行列積の自動並列化", number=1)})
    for night in range(20):
        archive.night({"new": program("型推論による競合検出", number=2), f"menu{night}": program(sig=None)})
    assert archive.values("SELECT count(*) FROM source") == [2 + 8]


def test_one_run_covers_its_sites_though_one_is_crawled_twice(archive):
    run_id = archive.store.start_run("nightly")
    archive.store.open_site(run_id, SHOP).save(fetched("p1", shelf(3)["p1"]))
    for site, content in ((SHOP, shelf(3)["p1"]), (SIG, program("疎行列積の自動並列化"))):
        visit = archive.store.open_site(run_id, site)
        visit.save(fetched("p1", content))
        visit.close(COMPLETE)

    with archive.store.database.reading() as connection:
        run = latest_crawl(connection)
    assert (run.sites, run.pages, run.records, run.added) == (2, 2, 4, 4)


def test_a_site_is_news_once_when_it_breaks_and_once_when_it_recovers(archive):
    events = []
    for ending in (COMPLETE, REFUSED, REFUSED, COMPLETE, COMPLETE):
        archive.night(shelf(3), ending=ending)
        events.append([site.event for site in told(archive).sites])
    assert events == [[], ["broke"], [], ["recovered"], []]


def test_records_are_news_once_and_never_from_a_first_crawl(archive):
    archive.open_site(SHOP).close(REFUSED)
    archive.night(shelf(2))
    archive.night({"p": program("疎行列積の自動並列化", number=1)})
    news = told(archive)
    assert (news.talk_ids, news.offers) == ([], {})

    for price in ("90.5", 80):
        archive.night({"p1": listing(offer("筆 0", price), offer("筆 1", 100), offer("墨", 5))})
    archive.night({"p": program("疎行列積の自動並列化", "型推論による競合検出", number=1)})
    news = told(archive)
    assert (news.talk_ids, news.offers) == (
        [2],
        {1: OfferNews(old_price=Decimal(100)), 3: OfferNews(is_new=True)},
    )
    assert told(archive).offers == {}


def test_watches_are_saved_listed_and_removed(archive):
    watch = Watch("並列", "talks", '{"words": "並列"}')
    with archive.store.database.writing() as connection:
        add_watch(connection, watch)
    with pytest.raises(ConfigError, match="並列"), archive.store.database.writing() as connection:
        add_watch(connection, watch)
    with archive.store.database.writing() as connection:
        assert list_watches(connection) == [watch]
        assert [remove_watch(connection, "並列") for _ in range(2)] == [True, False]
