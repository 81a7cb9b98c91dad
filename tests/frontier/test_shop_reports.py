"""A listing that was not read whole is reported, and makes nothing gone."""

import pytest

from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, front, shelf, shelves, stored
from tests.server import redirect

IMPOSTORS = {
    "widget": page('<p>Bekräfta att du är en människa</p><div data-sitekey="k"></div>', "Töpferei"),
    "words": page("<h1>ただいまアクセスが集中しております</h1>" + links(*"abcdefghijkl"), "Töpferei"),
    "no known words": page("<h1>Hetkinen</h1><p>Tarkistamme selaintasi.</p>", "Töpferei"),
    "with products": shelf(range(5), top="<h1>Ein Fehler ist aufgetreten</h1><h2>Neu</h2>"),
}
LATER_IMPOSTORS = {
    "with new products": shelf(range(90, 95), top="<h1>Jokin meni vikaan</h1>"),
    "under the same heading": shelf(range(5), top="<h1>Keramik</h1><p>Jokin meni vikaan.</p>"),
    "with an apology": shelf(range(30, 35), top="<h1>Keramik</h1><p>Please try again later.</p>"),
    "with a next link": shelf([], "?seite=4", "<h1>Hetkinen</h1>"),
    "with links for help": page("<p>Hetkinen.</p>" + links("/apua", "/yhteys"), "Töpferei"),
    "redirect": redirect("/"),
}


@pytest.fixture
def pottery(serve):
    pages = shelves("/category/vasen", range(24)) | shelves("/category/krug", range(24, 66))
    return serve(pages | {"/": front("/category/vasen", "/category/krug")})


@pytest.mark.parametrize(
    ("query", "impostor"),
    [
        *(("", name) for name in IMPOSTORS),
        *(("?seite=3", name) for name in IMPOSTORS | LATER_IMPOSTORS),
    ],
)
@pytest.mark.parametrize("is_first_night", [True, False])
def test_a_page_in_place_of_a_listing_is_reported(project, pottery, site, query, impostor, is_first_night):
    shop = site(pottery, "offers")
    if not is_first_night:
        project.crawl(shop)
    pottery.pages[f"/category/vasen{query}"] = (IMPOSTORS | LATER_IMPOSTORS)[impostor]
    for _ in range(2):
        problems = project.crawl(shop).sites[0].problems
        assert pottery.url(f"/category/vasen{query}") in [problem.url for problem in problems]
    assert stored(project, "gone") == []


@pytest.mark.parametrize("top", ["<h1>Jokin meni vikaan</h1>", "<h1>Keramik</h1><p>エラーが発生しました</p>"])
def test_other_products_in_place_of_a_first_page_are_reported_until_it_is_back(project, pottery, site, top):
    shop, first = site(pottery, "offers"), pottery.pages["/category/vasen"]
    project.crawl(shop)
    for shown in (range(5), range(1, 7), range(1, 7)):
        pottery.pages["/category/vasen"] = shelf(shown, top=top)
        assert "error page" in causes(project.crawl(shop))
    pottery.pages["/category/vasen"] = first
    assert (causes(project.crawl(shop)), stored(project, "gone")) == ([], [])


@pytest.mark.parametrize(
    "harmless",
    [
        shelf([]),
        page("<h1>Vasen</h1><p>Demnächst.</p>"),
        page('<h1>Kontakt</h1><textarea></textarea><div class="g-recaptcha"></div>' + links(*"abc")),
        shelf(range(6), top="<h1>Maintenance und Pflege</h1>"),
    ],
)
def test_an_empty_category_or_a_contact_form_is_no_trouble(project, pottery, site, harmless):
    pottery.pages["/category/vasen"] = harmless
    assert causes(project.crawl(site(pottery, "offers"))) == []


@pytest.mark.parametrize(
    "last",
    [
        shelf(range(18, 24), top="<h1>Keramik – Seite 4</h1>"),
        shelf(range(18, 24), top=""),
        shelf(range(18, 24), top="<h1>Alles andere</h1>", bottom=links("?seite=3", text="3")),
        shelf(range(15, 18)),
    ],
)
def test_a_last_page_may_differ_from_the_first(project, pottery, site, last):
    pottery.pages["/category/vasen?seite=4"] = last
    assert causes(project.crawl(site(pottery, "offers"))) == []


def test_later_pages_may_all_be_headed_otherwise_than_the_first(project, serve, site):
    server = serve(shelves("/waren", range(60), top="<h1>Sortiment</h1>"))
    server.pages["/waren"] = shelf(range(6), "?seite=2", "<h1>Willkommen</h1>")
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == []
    assert stored(project) == list(range(60))


@pytest.mark.parametrize("linked", [(2, 3), (3,)])
def test_numbered_pages_beyond_a_captcha_make_nothing_gone(project, serve, site, linked):
    numbers = "<h1>Keramik</h1>" + " ".join(f'<a href="?seite={n}">{n}</a>' for n in linked)
    server = serve(shelves("/waren", range(18), top=numbers))
    shop = site(server.url("/waren"), "offers")
    project.crawl(shop)
    server.pages = shelves("/waren", range(1, 18), top=numbers) | {"/waren?seite=2": IMPOSTORS["widget"]}
    for _ in range(4):
        assert "challenge page" in causes(project.crawl(shop))
    assert stored(project, "gone") == []


def test_a_dead_menu_page_is_reported_if_listings_lay_behind_it(project, pottery, site):
    pottery.pages |= {"/": front("/category/krug", "/mehr"), "/mehr": front("/category/vasen")}
    project.crawl(site(pottery, "offers"))
    del pottery.pages["/mehr"]
    for _ in range(3):
        assert causes(project.crawl(site(pottery, "offers"))) == ["dead link"]
    assert stored(project, "gone") == []


def stating(total):
    return f"<h1>Keramik</h1><p>Artikel 1 - 6 von {total}</p>"


def test_a_stated_total_that_is_not_reached_is_reported(project, serve, site):
    server = serve(shelves("/waren", range(18), top=stating(19)))
    [problem] = project.crawl(site(server.url("/waren"), "offers")).sites[0].problems
    assert problem.message == "says that it has 19 products, and 18 were found"


def test_products_with_no_price_count_towards_the_total(project, serve, site):
    wares = [card(n, "Preis auf Anfrage" if n % 6 == 2 else None) for n in range(18)]
    server = serve(shelves("/waren", wares, top=stating(18)))
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == []


def test_a_front_page_may_state_the_total_of_the_whole_shop(project, pottery, site):
    menu = f"<nav>{links('/category/vasen', '/category/krug')}</nav>"
    pottery.pages["/"] = shelf(range(6), top=stating(66), bottom=menu)
    assert causes(project.crawl(site(pottery, "offers"))) == []


def test_the_rest_of_a_total_may_lie_behind_a_plain_link(project, serve, site):
    first = shelf(range(6), top=stating(12), bottom=links("rest.html", text="Der Rest"))
    server = serve({"/waren/": first, "/waren/rest.html": shelf(range(6, 12))})
    assert causes(project.crawl(site(server.url("/waren/"), "offers"))) == []
    assert stored(project) == list(range(12))


def test_a_button_that_only_a_script_can_press_asks_for_the_browser(project, serve, site):
    server = serve({"/": shelf(range(6), bottom='<button onclick="more()">Load more</button>')})
    [problem] = project.crawl(site(server, "offers")).sites[0].problems
    assert "`browser = true`" in problem.message


def test_one_category_that_scripts_draw_asks_for_the_browser(project, pottery, site):
    pottery.pages["/category/vasen"] = page('<div id="app"></div><script src="/bundle.js"></script>')
    [problem] = project.crawl(site(pottery, "offers")).sites[0].problems
    assert (problem.url, "`browser = true`" in problem.message) == (pottery.url("/category/vasen"), True)


def test_limits_are_reported(project, pottery, site):
    assert causes(project.crawl(site(pottery, "offers", max_pages=11))) == ["limit"]
    assert causes(project.crawl(site(pottery, "offers", max_pages=12))) == []
    pottery.pages["/category/vasen"] = shelf(range(6), f"?seite=2&zustand={'x' * 3000}")
    assert causes(project.crawl(site(pottery, "offers"))) == ["limit"]
    assert stored(project, "gone") == []


@pytest.mark.parametrize("path", ["/waren", "/waren?seite=2"])
@pytest.mark.parametrize("tail", ["", "<li class=", "<br><b>Fatal error</b>: out of memory<br>"])
def test_a_page_that_stops_halfway_on_the_first_night_is_reported(project, serve, site, path, tail):
    server = serve(shelves("/waren", range(18)) | {"/": front("/waren")})
    server.pages[path] = server.pages[path].rpartition("<li")[0] + tail
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == ["cut short"]


def test_listings_may_all_leave_out_their_end_tags(project, serve, site):
    pages = {path: html.removesuffix("</body></html>") for path, html in shelves("/waren", range(18)).items()}
    assert causes(project.crawl(site(serve(pages | {"/": front("/waren")}), "offers"))) == []


def test_a_middle_page_that_redirects_to_the_first_is_reported(project, serve, site):
    server = serve(shelves("/waren", range(30)) | {"/waren?seite=3": redirect("/waren")})
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == ["redirect"]
    assert stored(project) == [*range(12), *range(18, 30)]


def test_a_lone_listing_may_leave_out_the_optional_end_tags(project, serve, site):
    pages = {"/": front("/waren"), "/waren": shelf(range(6)).removesuffix("</body></html>")}
    assert causes(project.crawl(site(serve(pages), "offers"))) == []


def test_a_listings_id_is_not_counted_on_past_a_redirect(project, serve, site):
    pages = {"/liste/17": shelf(range(6), "/liste/2/17"), "/liste/2/17": redirect("/liste/17")}
    server = serve(pages | {"*": shelf(range(6, 12))})
    assert (causes(project.crawl(site(server.url("/liste/17"), "offers"))), server.paths) == ([], list(pages))
