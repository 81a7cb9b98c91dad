"""A shop that changes on the very night after its extractor has."""

from dataclasses import replace

import pytest

from sigcrawl import extraction, offers
from tests.crawl.pages import links, listing, page, stock

CHANGES = "SELECT name, old, new, news FROM changes WHERE field = 'price' ORDER BY name, change_id"


@pytest.fixture
def misreading(monkeypatch):
    """Until it is undone, the extractor is an older one that reads ten times the price of teapot A1."""
    normalise = offers.normalise

    def misread(fields, page):
        found = normalise(fields, page)
        wrong = (replace(o, price=o.price * 10) if o.name == "Teapot A1" else o for o in found.offers)
        return replace(found, offers=tuple(wrong))

    with monkeypatch.context() as older:
        older.setattr(offers, "normalise", misread)
        older.setattr(extraction, "_extractors_version", lambda kind: "older")
        yield older


def test_a_price_read_otherwise_is_a_correction_and_a_new_price_is_news(project, serve, site, misreading):
    server = serve({"/": listing(stock("A"))})
    project.crawl(site(server, "offers"))
    misreading.undo()
    server.pages["/"] = listing(stock("A") | {"A2": 900})
    project.crawl(site(server, "offers"))

    assert project.rows(CHANGES) == [("Teapot A1", "11100", "1110", 0), ("Teapot A2", "1220", "900", 1)]
    assert project.rows("SELECT name FROM offers WHERE previous_price IS NOT NULL") == [("Teapot A2",)]


def test_so_too_where_the_offers_have_moved_from_a_page_that_is_gone(project, serve, site, misreading):
    server = serve({"/": page(links("/old/")), "/old/": listing(stock("A"))})
    project.crawl(site(server, "offers"))
    misreading.undo()
    del server.pages["/old/"]
    server.pages |= {"/": page(links("/new/")), "/new/": listing(stock("A") | {"A2": 900})}
    project.crawl(site(server, "offers"))

    assert project.rows(CHANGES) == [("Teapot A1", "11100", "1110", 0), ("Teapot A2", "1220", "900", 1)]
