"""Before offers are taken to be gone, the pages that nothing links to any more are asked for."""

import pytest

from tests.crawl.pages import page
from tests.frontier.shop import causes, front, product_page, shelf, shelves, stored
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


@pytest.mark.parametrize(
    ("fault", "cause"), [(Reply(status=403), "refused"), (page("<h1>Robot check</h1>"), "challenge page")]
)
def test_a_fault_is_not_believed_though_the_category_has_left_the_menu(project, pottery, fault, cause):
    pottery.pages |= {"/": front(VASES, NEW), JUGS: fault}
    assert [pottery.crawl() for _ in range(3)] == [[cause]] * 3
    assert stored(project, "gone") == []


@pytest.mark.parametrize("answer", [Reply(status=500), shelf([], bottom="<p>Die Aktion ist vorbei.</p>")])
def test_an_unlinked_category_that_fails_for_a_week_is_gone(project, pottery, week_later, answer):
    pottery.pages |= {"/": front(VASES, NEW), JUGS: answer}
    assert ([pottery.crawl() for _ in range(2)], stored(project, "gone")) == ([["dead link"]] * 2, [])
    week_later()
    pottery.crawl()
    assert (pottery.crawl(), stored(project, "gone")) == ([], [24, 25, 26, 27])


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
    pottery.pages["/"] = front(VASES, NEW, JUGS, "/category/tot")
    pottery.pages |= {VASES: shelf(range(17)), "/ware/17": product_page(17)}
    assert [pottery.crawl() for _ in range(2)] == [[]] * 2
    assert (stored(project, "gone"), "/ware/17" in pottery.paths) == ([17], False)


def test_a_stale_first_page_makes_nothing_gone(project, serve, site):
    server = serve(shelves("/waren", range(15)) | {"/ware/6": product_page(6)})
    project.crawl(shop := site(server.url("/waren"), "offers"))
    fresh = shelves("/waren", range(1, 15))
    server.pages |= fresh | {"/waren": server.pages["/waren"]}
    assert [causes(project.crawl(shop)) for _ in range(3)] == [[]] * 3
    assert stored(project, "gone") == []


@pytest.mark.parametrize(
    ("pages", "gone"),
    [
        ({}, [11]),
        ({"/ware/11": product_page(11)}, []),
        ({"/waren?seite=2": shelf(range(5, 11), "?seite=3"), "/waren?seite=3": redirect("/waren")}, []),
    ],
)
def test_a_product_that_a_new_one_pushes_off_the_end(project, serve, site, week_later, pages, gone):
    server = serve(shelves("/waren", range(12)))
    project.crawl(shop := site(server.url("/waren"), "offers"))
    server.pages |= shelves("/waren", [20, *range(11)]) | pages
    assert [causes(project.crawl(shop)) for _ in range(2)] == [[]] * 2
    assert stored(project, "gone") == gone
    week_later()
    assert (causes(project.crawl(shop)), stored(project, "gone")) == ([], [11])


@pytest.mark.parametrize("second", [None, Reply(status=500)])
def test_a_listing_may_be_renamed_and_shrink_to_one_page(project, serve, site, week_later, second):
    server = serve(shelves("/waren", range(8)))
    project.crawl(shop := site(server.url("/waren"), "offers"))
    server.pages = {"/waren": shelf(range(6), top="<h1>Steinzeug</h1>"), "/waren?seite=2": second}
    for _ in range(2):
        project.crawl(shop)
        assert stored(project, "gone") == []
    week_later()
    project.crawl(shop)
    assert (causes(project.crawl(shop)), stored(project, "gone")) == ([], [6, 7])
