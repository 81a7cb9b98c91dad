"""New pages that wait to be written together."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigcrawl.store import batches
from tests.store.building import COMPLETE, SHOP, Archive, fetched, listing, offer


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(batches, "WAIT_SECONDS", 3600)


def shop_page(number, price=500):
    """Each page repeats an offer of the one before."""
    offers = (offer(f"筆 {each}", price) for each in (number, number + 1))
    return fetched(f"https://shop.example/?page={number}", listing(*offers))


def with_two_waiting(archive):
    visit, pages = archive.open_site(SHOP), 0
    while visit.waiting_pages < 2:
        visit.save(shop_page(pages), may_wait=True)
        pages += 1
    return visit, pages


def test_pages_of_one_batch_share_their_offers(archive):
    visit, pages = with_two_waiting(archive)
    report = visit.close(COMPLETE)
    assert (report.status, report.pages, report.records, report.added) == ("ok", pages, 2 * pages, pages + 1)


def test_a_waiting_page_is_known(archive):
    visit, pages = with_two_waiting(archive)
    assert visit.known(shop_page(pages - 1).url).records == 2


def test_a_second_version_of_a_waiting_page_is_judged_against_the_first(archive):
    visit, pages = with_two_waiting(archive)
    emptied = fetched(shop_page(pages - 1).url, listing())
    assert visit.save(emptied, may_wait=True).distrusted


def test_an_abandoned_visit_writes_what_waits(archive):
    visit, pages = with_two_waiting(archive)
    visit.abandon()
    assert archive.values("SELECT count(*) FROM offers") == [pages + 1]


def test_a_batch_that_fails_is_reported_page_by_page(archive):
    visit, pages = with_two_waiting(archive)
    with pytest.raises(UnicodeEncodeError):
        visit.save(replace(shop_page(pages), etag="\ud800"), may_wait=True)
        visit.flush()
    report = visit.close(COMPLETE)
    assert report.status == "failed"
    assert [each.url for each in report.doubts] == [shop_page(pages - back).url for back in (2, 1, 0)]


_offers = st.builds(
    offer,
    st.sampled_from(["筆", "【新】筆", "墨", "硯"]),
    st.integers(1, 2),
    st.sampled_from([None, "", "x", "y"]),
)


@settings(max_examples=40)
@given(st.lists(st.lists(_offers, max_size=2), min_size=2, max_size=5))
def test_a_batch_stores_what_its_pages_would_one_by_one(empty_file, listings):
    pages = [fetched(f"https://shop.example/{at}/", listing(*each)) for at, each in enumerate(listings)]

    def stored(batches):
        archive = Archive(empty_file())
        with archive.store:
            visit = archive.open_site(SHOP)
            for batch in batches:
                visit._write(batch)
            visit.close(COMPLETE)
            return [
                archive.rows(f"SELECT * FROM {name}") for name in ("offer", "sighting", "price", "change")
            ]

    assert stored([pages]) == stored([[page] for page in pages])
