from tests.store.building import TITLES, Archive, fetched, program

OLD, PAST, COMING, MISSED = (f"https://sig.example/{number}" for number in (1, 2, 3, 4))


def page(url, reader, body, *titles):
    number, day = int(url[-1]), "2024-06-03" if url == COMING else f"201{url[-1]}-03-15"
    content = program(*(f"{title} その{number}" for title in titles), number=number, day=day)
    return fetched(url, content, f"<html>{body}</html>".encode(), reader=reader)


def news_after(database_url, *pages):
    archive = Archive(database_url)
    with archive.store:
        archive.night({url: page(url, "old", "", TITLES[0]) for url in (OLD, PAST, COMING)})
        archive.night(dict(enumerate(pages)))
        added = "SELECT substr(name, length(name)), news FROM changes WHERE run_id = 2"
        return dict(archive.rows(f"{added} AND record = 'talk' AND event = 'added'"))


def test_what_a_newer_extractor_finds_on_an_unchanged_site_is_no_news(database_url):
    pages = (page(url, "new", "", *TITLES[:2]) for url in (OLD, PAST, COMING, MISSED))
    assert news_after(database_url, *pages) == {"1": 0, "2": 0, "3": 0, "4": 0}


def test_changed_pages_and_coming_meetings_are_news_on_that_night_too(database_url):
    bodies = {OLD: "", PAST: "revised", COMING: "", MISSED: ""}
    pages = (page(url, "new", body, *TITLES[:2]) for url, body in bodies.items())
    assert news_after(database_url, *pages) == {"1": 0, "2": 1, "3": 1, "4": 0}


def test_on_other_nights_a_new_page_of_a_past_meeting_is_news(database_url):
    pages = (page(url, "old", "", TITLES[0]) for url in (OLD, PAST, COMING, MISSED))
    assert news_after(database_url, *pages) == {"4": 1}
