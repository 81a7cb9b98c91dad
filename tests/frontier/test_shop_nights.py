"""What a shop changes from one night to the next makes nothing gone that is still for sale."""

import json
import random

import pytest

from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, front, name, shelf, shelves, stored
from tests.server import Reply, redirect

MENU = f"<nav>{links('/', '/category/vasen', '/category/krug', '/impressum')}</nav>"
SIGN_IN = '<h1>Kirjaudu</h1><form><input name="u"><input type="password"></form>'


@pytest.fixture
def pottery(serve):
    pages = {
        "/category/vasen": shelf(range(8)),
        "/category/krug": shelf(range(8, 16)),
        "/teller": shelf(range(16, 24)),
    }
    return serve(pages | {"/": front(*pages)})


@pytest.mark.parametrize(
    ("path", "stand_in", "expected"),
    [
        ("/category/krug", "", ["error page"]),
        ("/category/krug", page(f"{MENU}<h2>Wartungsarbeiten</h2><p>Bis gleich.</p>"), ["error page"]),
        ("/category/krug", page("<h1>新作</h1><p>ただいま準備中です。</p>"), []),
        ("/teller", page("<h1>You are in line</h1><p>The wait is two minutes.</p>"), ["error page"]),
        ("/teller", page("<h1>Hetkinen</h1><script>check()</script>"), ["error page"]),
        ("/teller", page("<h1>Oletko 18?</h1><form><button>Kyllä</button></form>"), ["error page"]),
        ("/teller", page(f"<h1>Anfahrt</h1>{links('mailto:a@b.example', '/')}<script>count()</script>"), []),
        ("/teller", "Too busy", ["error page"]),
        ("/teller", page("<h1>Schreiben Sie uns</h1><form><textarea></textarea></form>", "Töpferei"), []),
        ("/teller", page("<h1>Unsere Werkstatt</h1><p>Seit 1950.</p>", "Werkstatt – Töpferei"), []),
        ("/teller", page('<h1>Lageplan</h1><img src="/plan.png">', "Anfahrt"), []),
        ("/teller", page("<h2>Paina ja pidä</h2><p>Viite 8831</p>", "Pääsy"), ["error page"]),
        ("/teller", page('<script src="/x.js"></script>', ""), ["drawn by scripts"]),
        ("/teller", page(f"{links('/')}{SIGN_IN}", "Töpferei"), ["error page"]),
        ("/teller", page(f"{MENU}{SIGN_IN}", "Töpferei"), []),
        ("/category/krug", page(f"{MENU}{SIGN_IN}", "Töpferei"), ["error page"]),
        ("/category/krug", redirect("/login"), ["redirect"]),
        (
            "/category/krug",
            Reply('{"wait": 60}', headers={"Content-Type": "application/json"}),
            ["error page"],
        ),
    ],
)
def test_a_lone_notice_on_the_first_night(project, pottery, site, path, stand_in, expected):
    pottery.pages[path] = stand_in
    pottery.pages["/becher"] = shelf(range(24, 30))
    pottery.pages["/"] = front("/category/vasen", "/category/krug", "/teller", "/becher")
    assert causes(project.crawl(site(pottery, "offers"))) == expected


@pytest.mark.parametrize(
    ("stand_in", "cause"),
    [(shelf(range(5), top="<h1>Jokin meni vikaan</h1>"), "error page"), (redirect("/", 301), "dead link")],
)
def test_a_category_that_gives_way_to_what_others_show_is_reported(project, pottery, site, stand_in, cause):
    project.crawl(site(pottery, "offers"))
    pottery.pages["/category/krug"] = stand_in
    for _ in range(2):
        assert causes(project.crawl(site(pottery, "offers"))) == [cause]
    assert stored(project, "gone") == []


def test_a_page_of_picks_may_change_with_the_season(project, pottery, site):
    for season, picks in {"Frühling": range(4), "Sommer": range(8, 12)}.items():
        pottery.pages["/teller"] = shelf(picks, top=f"<h1>{season}</h1>")
        assert causes(project.crawl(site(pottery, "offers"))) == []


@pytest.mark.parametrize(
    ("second", "gone"),
    [(shelf(range(6, 9)), []), (shelf([]), [6, 7, 8]), (redirect("/waren"), [6, 7, 8])],
)
def test_a_next_page_is_still_tried_when_its_link_vanishes(project, serve, site, second, gone):
    server = serve(shelves("/waren", range(9)))
    shop = site(server.url("/waren"), "offers")
    project.crawl(shop)
    server.pages |= {"/waren": shelf(range(6)), "/waren?seite=2": second}
    assert [causes(project.crawl(shop)) for _ in range(3)] == [[], [], []]
    assert stored(project, "gone") == gone


@pytest.mark.parametrize("path", ["/waren", "/waren?seite=2"])
def test_a_page_that_shrinks_and_loses_its_next_link_while_the_next_is_there(project, serve, site, path):
    server = serve(shelves("/waren", range(18)))
    shop = site(server.url("/waren"), "offers")
    project.crawl(shop)
    server.pages[path] = shelf(range(13, 17), top="<h1>Keramik</h1><p>Jokin meni vikaan.</p>")
    assert [causes(project.crawl(shop)) for _ in range(3)] == [["error page"]] * 3
    assert stored(project, "gone") == []


def test_suggestions_in_place_of_a_page_that_is_no_longer_needed_are_no_trouble(project, serve, site):
    server = serve(shelves("/waren", range(9)))
    shop = site(server.url("/waren"), "offers")
    project.crawl(shop)
    server.pages = {"/waren": shelf(range(5)), "/waren?seite=2": shelf(range(20, 24), top="<h2>Beliebt</h2>")}
    assert [causes(project.crawl(shop)) for _ in range(2)] == [[], []]
    assert stored(project) == list(range(5))


def test_a_category_may_lie_among_the_guides(project, pottery, site):
    guides = {f"/guide/{n}": page(f"{MENU}<h1>Ratgeber</h1>") for n in range(6)}
    pottery.pages |= guides | {"/guide/werke": shelf(range(24, 30))}
    pottery.pages["/"] = front("/category/vasen", *guides, "/guide/werke")
    project.crawl(site(pottery, "offers"))
    assert stored(project) == [*range(16), *range(24, 30)]


def test_a_listing_in_a_new_order_on_every_page_makes_nothing_gone(project, serve, site):
    server, chance = serve(shelves("/waren", range(40), 10)), random.Random(1)
    shop = site(server.url("/waren"), "offers")
    for _ in range(6):
        project.crawl(shop)
        for path in server.pages:
            server.pages[path] = shelves("/waren", chance.sample(range(40), 40), 10)[path]
    assert stored(project, "gone") == []


@pytest.mark.parametrize(
    ("pager", "expected"),
    [
        ('<a href="javascript:goPage(2)">次へ&gt;&gt;</a>', ["cut short"]),
        ('<form method="post"><input type="submit" value="次の6件"></form>', ["cut short"]),
        ("<p>Seite 1 von 4</p>", ["cut short"]),
        ("<p>1 / 4ページ</p>", ["cut short"]),
        ("<p>Seite 1 von 1</p>", []),
        ('<p class="pager"><a href="javascript:void(0)">Next</a></p>', []),
        ('<p><b onclick="show(1)">1</b> <b onclick="show(2)">2</b></p>', []),
        ('<p><b>1</b> <b onclick="show(2)">2</b></p>', ["cut short"]),
        ('<p class="slides"><a onclick="showPage(2)">Next</a></p>', []),
    ],
)
def test_a_pager_with_no_addresses(project, serve, site, pager, expected):
    server = serve({"/waren": shelf(range(6), bottom=pager)})
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == expected


def as_html(numbers):
    return {"html": "".join(map(card, numbers))}


def as_data(numbers):
    return {"items": [{"name": name(n), "price": 20 + n, "url": f"/ware/{n}"} for n in numbers]}


@pytest.mark.parametrize(
    ("paging", "expected"),
    [({"totalCount": 40}, ["cut short"]), ({"hasNextPage": True}, ["cut short"]), ({"total": 6}, [])],
)
def test_a_listing_in_json_may_say_that_it_has_more(project, serve, site, paging, expected):
    data = json.dumps(as_data(range(6)) | paging)
    server = serve({"/waren": page(f'<div id="app"></div><script type="application/json">{data}</script>')})
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == expected
    assert stored(project) == list(range(6))


@pytest.mark.parametrize("answer", [as_html, as_data])
def test_a_load_more_address_may_answer_json(project, serve, site, answer):
    answers = {
        "/mehr?page=2": answer(range(6, 12)) | {"next_url": "/mehr?nach=k"},
        "/mehr?nach=k": answer(range(12, 15)) | {"next_url": None},
    }
    server = serve({"/waren": shelf(range(6), bottom='<button data-url="/mehr?page=2">Mehr laden</button>')})
    for path, data in answers.items():
        server.pages[path] = Reply(json.dumps(data), headers={"Content-Type": "application/json"})
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == []
    assert stored(project) == list(range(15))


def test_an_offer_may_have_moved_to_a_new_category_that_is_refused(project, pottery, site):
    project.crawl(site(pottery, "offers"))
    pottery.pages |= {"/teller": shelf(range(16, 22)), "/category/neu": Reply(status=403)}
    pottery.pages["/"] = front("/category/vasen", "/category/krug", "/teller", "/category/neu")
    for _ in range(3):
        assert causes(project.crawl(site(pottery, "offers"))) == ["refused"]
    assert stored(project, "gone") == []


@pytest.mark.parametrize(
    ("first", "header"),
    [
        (shelf(range(6)), {"Link": '</waren/>; rel="first", </waren/?s=2&n=6>; rel="next last"'}),
        (page(""), {"Refresh": "0; url=/waren/?s=2&n=6"}),
    ],
)
def test_a_header_may_lead_on(project, serve, site, first, header):
    server = serve({"/waren/": Reply(first, headers=header), "/waren/?s=2&n=6": shelf(range(6, 12))})
    for _ in range(3):
        assert causes(project.crawl(site(server.url("/waren/"), "offers"))) == []
    assert stored(project)[-6:] == list(range(6, 12))


def test_the_checkout_is_never_a_next_page(project, serve, site):
    server = serve({"/waren/": Reply(shelf(range(6)), headers={"Link": '</checkout?page=2>; rel="next"'})})

    assert causes(project.crawl(site(server.url("/waren/"), "offers"))) == []
    assert not any(path.startswith("/checkout") for path in server.paths)


@pytest.mark.parametrize("way", ["onclick=\"location='/category/krug'\"", 'data-href="/category/krug"'])
def test_a_button_may_lead_to_a_category(project, pottery, site, way):
    pottery.pages["/"] = page(f"{links('/category/vasen')}<button {way}>Krüge</button>")
    project.crawl(site(pottery, "offers"))
    assert stored(project) == list(range(16))


def test_every_category_in_a_listings_side_bar_is_looked_at(project, serve, site):
    side = {f"/liste?art={n}": shelf(range(n % 6, n % 6 + 6)) for n in range(40)}
    server = serve(side | shelves("/", range(12), top=f"<aside>{links(*side)}</aside>"))
    server.pages["/liste?art=39"] = shelf(range(12, 18))
    project.crawl(site(server, "offers"))
    assert stored(project) == list(range(18))


def drop_down(name, options):
    listed = "".join(f'<option value="{value}">{text}</option>' for value, text in options.items())
    return f'<select name="{name}" onchange="location=this.value">{listed}</select>'


def test_drop_downs_lead_to_categories_and_pages_but_to_no_other_language_and_no_order(project, serve, site):
    menus = drop_down("go", {"": "Wählen", "/category/krug": "Krüge", "/?cur=usd": "Dollar"})
    menus += drop_down("language", {"/en/category/jugs": "English"})
    menus += drop_down("n", {"/bestellen?nr=5&n=1": "1", "/bestellen?nr=5&n=2": "2"})
    menus += """<button onclick="location.href='/catalog/send'">Katalog bestellen</button>"""
    second = shelf(range(6, 12), bottom=drop_down("p", {"?seite=2": "2"}))
    pages = {"/": shelf(range(6), bottom=menus), "/category/krug": second}
    server = serve(pages | {"/category/krug?seite=2": shelf(range(12, 18))})
    assert causes(project.crawl(site(server, "offers"))) == []
    assert (stored(project), sorted(server.paths)) == (list(range(18)), sorted(server.pages))


@pytest.mark.parametrize(
    "third", [shelf(range(6, 12)), shelf(range(6, 12), "?seite=3"), shelf([], bottom="<p>0 results</p>")]
)
@pytest.mark.parametrize(("fourth", "expected"), [(shelf(range(18, 20)), ["error page"]), (None, [])])
def test_a_page_that_seems_to_end_a_listing_is_told_by_the_next(
    project, serve, site, third, fourth, expected
):
    server = serve(shelves("/waren", range(18)) | {"/waren?seite=3": third, "/waren?seite=4": fourth})
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == expected


def test_the_last_of_many_subcategories_may_have_a_product_of_its_own(project, serve, site):
    parts = {f"/waren/{letter}": shelf([2 * n, 2 * n + 1]) for n, letter in enumerate("abcdefghijklmnop")}
    server = serve(parts | {"/waren": shelf(range(31), top=f"<aside>{links(*parts)}</aside>")})
    project.crawl(site(server.url("/waren"), "offers"))
    assert stored(project) == list(range(32))


def test_a_refresh_that_ends_an_idle_session_is_not_followed(project, serve, site):
    server = serve({"/": Reply(shelf(range(6)), headers={"Refresh": "1200; url=/abgelaufen"})})
    assert (causes(project.crawl(site(server, "offers"))), server.paths) == ([], ["/"])


def test_a_category_may_become_a_menu_of_its_parts(project, pottery, site):
    project.crawl(site(pottery, "offers"))
    parts = {"/category/krug/klein": shelf(range(8, 12)), "/category/krug/gross": shelf(range(12, 16))}
    pottery.pages |= parts | {"/category/krug": page(f"{MENU}<h1>Krüge nach Größe</h1>{links(*parts)}")}
    project.crawl(site(pottery, "offers"))
    assert (causes(project.crawl(site(pottery, "offers"))), stored(project, "gone")) == ([], [])


@pytest.mark.parametrize("way", [links("/c/7"), "<script>location.href='/c/7'</script>"])
def test_a_bare_page_that_leads_to_a_listing_is_no_fault(project, pottery, site, way):
    pottery.pages |= {"/category/krug": page(way), "/c/7": shelf(range(8, 16))}
    assert (causes(project.crawl(site(pottery, "offers"))), stored(project)) == ([], list(range(24)))


def test_every_link_of_a_front_page_with_no_products_is_looked_at(project, serve, site):
    stories = {f"/{n}.html": page(f"{MENU}<h1>Geschichte</h1>") for n in range(30)}
    server = serve(stories | {"/": page(links(*stories)), "/29.html": shelf(range(6))})
    project.crawl(site(server, "offers"))
    assert stored(project) == list(range(6))
