"""Before offers are taken to be gone, the pages that nothing links to any more are asked for."""

import pytest

from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, front, product_page, shelf, shelves, stored
from tests.server import Reply, redirect

VASES, NEW, JUGS = "/category/vasen", "/category/neu", "/category/krug"


@pytest.fixture
def pottery(project, serve, site):
    """Crawled once. The first page of the jugs shows only what the new wares do."""
    pages = {VASES: shelf(range(18)), NEW: shelf(range(18, 24))} | shelves(JUGS, range(18, 28))
    server = serve(pages | {"/": front(VASES, NEW, JUGS), "/ende": page("<h1>Danke</h1>")})
    server.crawl = lambda **keys: causes(project.crawl(site(server, "offers", **keys)))
    assert server.crawl() == []
    return server


def test_a_category_that_leaves_the_menu_is_read_while_it_sells(project, pottery):
    pottery.pages["/"] = front(VASES, NEW)
    assert [pottery.crawl() for _ in range(3)] == [[]] * 3
    assert stored(project, "gone") == []
    pottery.pages |= shelves(JUGS, range(18, 27))
    assert [pottery.crawl() for _ in range(2)] == [[]] * 2
    assert stored(project, "gone") == [27]


@pytest.mark.parametrize(
    "answer",
    [
        None,
        redirect("/"),
        redirect("/ende"),
        front(VASES, NEW, "/ende"),
        shelf([], bottom="<p>Keine Produkte gefunden</p>"),
        shelf(range(5), top="<h1>Beliebt</h1>"),
    ],
)
def test_a_category_that_leaves_the_menu_and_the_shop_is_gone(project, pottery, answer):
    pottery.pages |= {"/": front(VASES, NEW), JUGS: answer}
    assert [pottery.crawl() for _ in range(2)] == [[]] * 2
    assert stored(project, "gone") == [24, 25, 26, 27]


@pytest.mark.parametrize(("fault", "cause"), [(Reply(status=403), "refused"), (shelf([]), "distrusted")])
def test_a_fault_is_not_believed_though_the_category_has_left_the_menu(project, pottery, fault, cause):
    pottery.pages |= {"/": front(VASES, NEW), JUGS: fault}
    assert [pottery.crawl() for _ in range(3)] == [[cause]] * 3
    assert stored(project, "gone") == []


def test_a_categorys_old_address_may_have_expired(project, pottery):
    moved = f"{VASES}?zugang=neu"
    pottery.pages |= {"/": front(moved, NEW, JUGS), moved: shelf(range(17)), VASES: Reply(status=403)}
    assert [pottery.crawl() for _ in range(2)] == [[]] * 2
    assert stored(project, "gone") == [17]


def test_the_address_that_a_category_had_on_another_visit_is_not_asked_for(project, serve, site):
    server = serve()
    for night, count in enumerate((8, 7, 7)):
        path = f"/s/7f3a9c1e5b2d8f4{night}{VASES}"
        server.pages |= {"/": front(path), path: shelf(range(count))}
        project.crawl(site(server, "offers"))
    assert stored(project, "gone") == [7]


def test_no_page_is_asked_for_that_is_denied_or_has_nothing_of_its_own(pottery):
    pottery.pages["/"] = front(JUGS, JUGS)
    pottery.hits.clear()
    pottery.crawl(deny=["*/vasen"])
    assert pottery.paths == ["/", JUGS, f"{JUGS}?seite=2"]


@pytest.mark.parametrize("fault", [Reply(status=403), None, page("<h1>Hetkinen</h1>")])
def test_a_product_that_moves_to_an_unreadable_category_is_told_by_its_own_page(project, pottery, fault):
    pottery.pages |= {VASES: shelf(range(16)), JUGS: fault, "/ware/16": product_page(16)}
    assert all(pottery.crawl() for _ in range(3))
    assert stored(project, "gone") == [17]
    pottery.pages |= shelves(JUGS, [*range(18, 28), 16])
    assert (pottery.crawl(), stored(project, "gone")) == ([], [17])


def test_a_products_own_page_is_not_asked_for_while_all_is_well(project, pottery):
    pottery.pages |= {VASES: shelf(range(17)), "/ware/17": product_page(17)}
    assert [pottery.crawl() for _ in range(2)] == [[]] * 2
    assert (stored(project, "gone"), "/ware/17" in pottery.paths) == ([17], False)


TILES = shelf(card(n, f"ab {n},00 €") for n in range(100, 104))


@pytest.mark.parametrize("menu", ["", f"<nav>{links('/ware/100', '/ware/102')}</nav>"])
def test_priced_tiles_that_lead_to_listings_are_no_offers(project, serve, site, menu):
    server = serve({f"/ware/{100 + n}": shelf(range(6 * n, 6 * n + 6)) for n in range(4)})
    server.pages["/"] = TILES.replace("<h1>", f"{menu}<h1>")
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
        assert stored(project) == list(range(24))


def test_priced_tiles_that_lead_to_products_cost_one_request_once(project, serve, site):
    server = serve({"/": TILES} | {f"/ware/{n}": product_page(n) for n in range(100, 104)})
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
    assert (stored(project), server.paths) == (list(range(100, 104)), ["/", "/ware/100", "/"])
