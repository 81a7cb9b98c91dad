"""Offers that are all priced "from" may be categories."""

import pytest

from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, name, product_page, shelf, stored
from tests.server import Reply

TILES = shelf(card(n, f"ab {n},00 €").replace("/ware/", "/regal/") for n in range(100, 104))
CATEGORIES = {f"/regal/{100 + n}": shelf(range(6 * n, 6 * n + 6)) for n in range(4)}


@pytest.mark.parametrize("menu", ["", f"<nav>{links('/regal/100', '/regal/102')}</nav>"])
def test_tiles_that_lead_to_listings_are_no_offers(project, serve, site, menu):
    server = serve(CATEGORIES | {"/": TILES.replace("<h1>", f"{menu}<h1>")})
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
        assert stored(project) == list(range(24))


def test_a_tile_among_categories_may_be_a_product(project, serve, site):
    server = serve(CATEGORIES | {"/": TILES, "/regal/103": product_page(103).replace("123,", "103,")})
    project.crawl(site(server, "offers"))
    assert stored(project) == [*range(18), 103]


def test_tiles_that_were_stored_for_want_of_an_answer_do_not_stay(project, serve, site):
    server = serve(CATEGORIES | {"/": TILES})
    for first in (Reply(status=403), *[CATEGORIES["/regal/100"]] * 2, Reply(status=403)):
        server.pages["/regal/100"] = first
        project.crawl(site(server, "offers"))
    assert stored(project) == list(range(24))


SIZES = "".join(f"<tr><td>{cm} cm hoch<td>{cm},00 €<td><button>Kaufen</button>" for cm in (10, 20, 30))


@pytest.mark.parametrize(
    "own_page",
    [
        product_page(100),
        page(f"<h1>{name(100)}</h1><table>{SIZES}</table>"),
        shelf(range(3)).replace("/ware/", "/regal/100?form="),
        shelf(range(3)).replace("/ware/", "/regal/"),
    ],
)
def test_tiles_that_lead_to_products_cost_one_request_once(project, serve, site, own_page):
    server = serve({"/": TILES, "/regal/100": own_page})
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
    assert (stored(project), server.paths) == (list(range(100, 104)), ["/", "/regal/100", "/"])


def test_no_second_link_on_a_tile_is_asked_for(project, serve, site):
    server = serve({"/": TILES.replace("</li>", '<a href="/bestellen/7">Bestellen</a></li>')})
    project.crawl(site(server, "offers"))
    assert server.paths == ["/", "/regal/100"]
