"""Which of a shop's pages are taken."""

import gzip
import random
from itertools import count
from secrets import token_hex

import pytest

from sigcrawl.crawling.sites import site_at
from tests.crawl.pages import links, page
from tests.frontier.shop import card, causes, front, product_page, shelf, shelves, stored
from tests.server import Reply, redirect


@pytest.mark.parametrize("folder", ["/", "/rayon/", "/kategorie/"])
def test_categories_named_like_site_functions_are_read_to_their_ends(project, serve, site, folder):
    words = "bag basket panier favorites law feed guide news payment members shipping-boxes detail".split()
    if folder != "/":
        words += ["cart", "checkout", "login", "account", "wishlist"]
    words += ["accounting", "clear-bag"] if folder == "/kategorie/" else ["accounting"]
    server = serve({"/": front(*(folder + word for word in words))})
    for n, word in enumerate(words):
        server.pages |= shelves(folder + word, range(12 * n, 12 * n + 12))
    assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(12 * len(words)))


def test_nothing_is_asked_for_that_has_a_side_effect(project, serve, site):
    actions = (
        "/cart /cart/add?id=3 /basket/add/3 /bag/remove/3 /?add-to-cart=3 /category/vasen?add_to_wishlist=3 "
        "/logout /konto/sign-out /checkout /account/login /index.php?route=checkout/cart /?currency=USD"
    ).split()
    buying = [card(n).replace("</li>", f'<a href="/kaufen?nr={n}">Kaufen</a></li>') for n in range(6)]
    server = serve({"/": front("/category/vasen", *actions), "/category/vasen": shelf(buying)})
    project.crawl(site(server, "offers"))
    assert server.paths == ["/", "/category/vasen"]


def test_a_doubtful_link_that_is_refused_needs_no_attention(project, serve, site):
    server = serve(
        {"/": front("/vasen", "/members"), "/vasen": shelf(range(6)), "/members": Reply(status=403)}
    )
    assert causes(project.crawl(site(server, "offers"))) == []


@pytest.mark.parametrize(
    "address", ["/l?ref=sorte-{0}", "/l?session={0}", "/l?utm_term={0}", "/l?color={0}", "/l?ref={1}"]
)
def test_a_parameter_that_chooses_the_category_is_kept(project, serve, site, address):
    paths = [address.format(n, f"7f3a9c1e5b2d8f4{n}") for n in range(8)]
    server = serve({path: shelf(range(6 * n, 6 * n + 6)) for n, path in enumerate(paths)})
    server.pages["/"] = front(*paths)
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(48))
    assert len(set(project.column("SELECT page_url FROM offers")) & set(map(server.url, paths))) >= 7


@pytest.mark.parametrize("parameter", ["PHPSESSID", "besuch"])
def test_a_session_id_that_changes_with_each_answer_costs_little(project, serve, site, parameter):
    paths = ["/", *(f"/category/{n}" for n in range(10))]

    def answer(hit):
        path, token = hit.path.partition("?")[0], f"a1b2c{token_hex(8)}"
        menu = f"<nav>{links(*(f'{each}?{parameter}={token}' for each in paths))}</nav>"
        first = 6 * paths.index(path) - 6
        return page(menu) if path == "/" else shelf(range(first, first + 6), bottom=menu)

    server = serve({"*": answer})
    assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(60))
    assert len(server.paths) <= len(paths) + 10


TAGS = "matt glanz gross klein blau rot neu alt rund eckig".split()


def filtered_shop(address_of, wares=120):
    """Ten tags combine freely. `address_of` spells a choice of them."""

    def answer(hit):
        chosen = [tag for tag in TAGS if tag in hit.path]
        narrower = (address_of([t for t in TAGS if t in (*chosen, tag)]) for tag in TAGS if tag not in chosen)
        shown = [n for n in range(wares) if all(random.Random(f"{tag}{n}").random() < 0.7 for tag in chosen)]
        top = f"<aside>{links(*narrower)}</aside><h1>Keramik</h1>"
        return shelves(address_of(chosen), shown, 12, top).get(hit.path)

    return answer


@pytest.mark.parametrize(
    "address_of",
    [
        lambda tags: "/".join(["/waren", *tags]),
        lambda tags: f"/waren?{'&'.join(f'merkmal={tag}' for tag in tags)}".rstrip("?"),
        lambda tags: f"/waren?{'&'.join(f'{tag}=1' for tag in tags)}".rstrip("?"),
        lambda tags: f"/thema/{'-'.join(tags)}" if tags else "/waren",
        lambda tags: f"/?{'&'.join(f'merkmal={tag}' for tag in tags)}".rstrip("?"),
    ],
)
@pytest.mark.parametrize("in_menu", [False, True])
def test_filters_cost_little_on_any_night(project, serve, site, address_of, in_menu):
    server = serve({"*": filtered_shop(address_of)})
    if (whole := address_of([])) != "/":
        is_beneath = address_of(["matt"]).startswith(whole)
        server.pages["/"] = front(whole, *(address_of([tag]) for tag in TAGS if in_menu and is_beneath))
    for _ in range(2):
        server.hits.clear()
        assert causes(project.crawl(site(server, "offers"))) == []
        assert len(server.paths) <= 30
    assert stored(project) == list(range(120))


def test_a_filter_that_shows_other_products_is_read_whole(project, serve, site):
    views = [f"/waren?farbe={n}" for n in range(7)]
    server = serve(shelves("/waren", range(24), top=f"<h1>Keramik</h1>{links(*views)}"))
    for view in views:
        server.pages |= shelves(view, range(12))
    server.pages |= shelves(views[-1], [0, *range(24, 44)])
    project.crawl(site(server.url("/waren"), "offers"))
    assert stored(project) == list(range(44))


def test_a_subcategory_is_read_past_the_products_that_its_parent_shows(project, serve, site):
    parts = [f"/waren/{word}" for word in ("vasen", "krug", "teller")]
    shown = [n for n in range(54) if n % 18 < 6]
    server = serve({"/waren": shelf(shown, top=f"<h1>Keramik</h1>{links(*parts)}")})
    for n, part in enumerate(parts):
        server.pages |= shelves(part, range(18 * n, 18 * n + 18))
    project.crawl(site(server.url("/waren"), "offers"))
    assert stored(project) == list(range(54))


def test_a_view_that_adds_nothing_is_not_stored(project, serve, site):
    server = serve({"/waren": shelf(range(6), bottom=links("?sort=preis")), "*": shelf(range(5, -1, -1))})
    project.crawl(site(server.url("/waren"), "offers"))
    assert (len(server.paths), project.column("SELECT url FROM page")) == (2, [server.url("/waren")])


@pytest.mark.parametrize(
    "past_the_end",
    [
        lambda n: shelf(range(12, 18), f"?seite={n + 1}"),
        lambda n: shelf(range(6), f"?seite={n + 1}"),
        lambda n: shelf([], f"?seite={n + 1}"),
        lambda n: shelf(random.Random(n).sample(range(18), 5), f"?seite={n + 1}", "<h1>Beliebt</h1>"),
        lambda n: shelf([], top="<h1>Keramik</h1><p>Keine Produkte gefunden</p>"),
        lambda n: redirect("/waren"),
    ],
)
def test_a_pager_that_goes_on_past_the_end_is_left(project, serve, site, past_the_end):
    numbers = count(4)
    server = serve(shelves("/waren", range(18)) | {"*": lambda hit: past_the_end(next(numbers))})
    server.pages["/waren?seite=3"] = shelf(range(12, 18), "?seite=4")
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == []
    assert len(server.paths) <= 3 + 6


@pytest.mark.parametrize("top", ["<h1>Keramik</h1>", "<h1>Beliebt</h1>"])
def test_a_pager_that_goes_on_with_picks_from_the_whole_shop_is_left(project, serve, site, top):
    def pick(hit):
        number = int(hit.path.partition("=")[2])
        return shelf(random.Random(number).sample(range(36), 6), f"?seite={number + 1}", top)

    server = serve(shelves("/category/alle", range(36)) | {"/": front("/category/alle", "/category/neu")})
    server.pages |= {"/category/neu": shelf(range(6), "?seite=2"), "*": pick}
    assert causes(project.crawl(site(server, "offers"))) == []
    assert len(server.paths) <= 8 + 15


@pytest.mark.parametrize("address", ["/mehr?page={0}&size=6", "/mehr-{0}.html", "/mehr?offset={1}"])
@pytest.mark.parametrize("past_the_end", [None, "", shelf(range(18, 24))])
def test_what_a_button_loads_is_counted_on_if_it_has_no_button(project, serve, site, address, past_the_end):
    paths = [address.format(n + 1, 6 * n) for n in range(1, 4)]
    server = serve({path: shelf(range(6 * n, 6 * n + 6), top="") for n, path in enumerate(paths, 1)})
    button = f'<button data-url="{paths[0]}">Mehr laden</button>'
    server.pages |= {"/": shelf(range(6), bottom=button), "*": past_the_end}
    for _ in range(2):
        assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(24))


@pytest.mark.parametrize("unpriced", [range(6, 60), range(24), range(48, 72)])
def test_pages_with_no_prices_do_not_end_a_listing(project, serve, site, unpriced):
    server = serve(shelves("/waren", [card(n, "Slutsåld" if n in unpriced else None) for n in range(72)]))
    assert causes(project.crawl(site(server.url("/waren"), "offers"))) == []
    assert stored(project) == [n for n in range(72) if n not in unpriced]


@pytest.mark.parametrize("parameter", ["pos", "pk", "session"])
def test_a_pager_may_count_in_a_parameter_that_is_named_like_a_tracking_code(project, serve, site, parameter):
    paths = ["/basket", f"/basket?{parameter}=6", f"/basket?{parameter}=12", None]
    server = serve({paths[n]: shelf(range(6 * n, 6 * n + 6), paths[n + 1]) for n in range(3)})
    project.crawl(site(server.url("/basket"), "offers"))
    assert stored(project) == list(range(18))


def test_a_maze_of_pages_with_no_products_ends(project, serve, site):
    server = serve(
        {"/": shelf(range(6), bottom=links("/x/")), "*": lambda hit: page(links("a/", "b/", "c/"))}
    )
    assert causes(project.crawl(site(server, "offers"))) == []
    assert len(server.paths) < 60


def test_products_as_start_pages_are_a_wish_list(project, serve, site):
    around = f"<nav>{links('/', '/category/vasen', '/ware/1/bewertungen')}</nav>"
    server = serve({f"/ware/{n}": product_page(n, around) for n in range(3)})
    server.pages["/robots.txt"] = Reply(f"Sitemap: {server.url('/sitemap.xml')}")
    outcome = project.crawl(site([server.url("/ware/1"), server.url("/ware/2")], "offers"))
    assert (causes(outcome), stored(project), sorted(server.paths)) == ([], [1, 2], ["/ware/1", "/ware/2"])


def test_a_tracked_product_that_redirects_to_the_shop_is_reported(project, serve, site):
    server = serve({"/ware/1": product_page(1), "/": shelf(range(6, 12), bottom=links("/category/vasen"))})
    wanted = site(server.url("/ware/1"), "offers")
    project.crawl(wanted)
    server.pages["/ware/1"] = redirect("/", 301)
    assert causes(project.crawl(wanted))[0] == "redirect"
    assert (stored(project), "/category/vasen" in server.paths) == ([1], False)


def test_products_that_a_listing_shows_are_not_fetched_one_by_one(project, serve, site):
    server = serve({f"/ware/{n}": product_page(n, links(f"/ware/{n + 1}")) for n in range(30)})
    server.pages["/"] = page(f"<nav>{links('/waren')}</nav>{links(*server.pages)}")
    server.pages |= shelves("/waren", range(30))
    project.crawl(site(server, "offers"))
    assert (stored(project), len(server.paths)) == (list(range(30)), 6)


def test_follow_selects_links_on_every_page_of_a_listing_but_no_action(project, serve, site):
    server = serve({f"/ware/{n}": product_page(n) for n in range(12)})
    server.pages |= shelves("/waren", range(12), top=f"<ul>{links('/?add-to-cart=1')}</ul>")
    project.crawl(site(server.url("/waren"), "offers", follow="ul a"))
    assert sorted(server.paths) == sorted(server.pages)


def sitemap(tag, urls):
    entries = "".join(f"<{tag}><loc> {url} </loc></{tag}>" for url in urls)
    return f'<?xml version="1.0"?><set xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</set>'


def test_a_sitemap_finds_a_category_that_no_page_links_to(project, serve, site):
    server = serve({"/": front("/category/vasen"), "/category/vasen": shelf(range(6))})
    server.pages |= shelves("/category/krug", range(6, 18))
    server.pages |= {f"/ware/{n}": product_page(n) for n in range(60)}
    listed = sitemap("url", map(server.url, ["/category/krug", *(f"/ware/{n}" for n in range(60))]))
    server.pages |= {
        "/robots.txt": Reply(f"User-agent: *\nDisallow:\nSitemap: {server.url('/index.xml')}\n"),
        "/index.xml": Reply(
            sitemap("sitemap", [server.url("/all.xml.gz")]), 200, {"Content-Type": "text/xml"}
        ),
        "/all.xml.gz": Reply(gzip.compress(listed.encode()), headers={"Content-Type": "application/gzip"}),
    }
    assert causes(project.crawl(site(server, "offers"))) == []
    assert stored(project) == list(range(18))
    assert len(server.paths) <= 6 + 10


def test_a_start_with_and_without_its_slash_is_one_site(project, serve):
    server = serve({"/waren": redirect("/waren/", 301), "/waren/": shelf(range(6))})
    for path in ("/waren/", "/waren"):
        project.crawl(site_at(server.url(path), "offers"))
    assert project.column("SELECT shop FROM offers") == [server.url("/waren/")] * 6


def test_categories_in_the_menu_are_read_though_their_tiles_show_prices(project, serve, site):
    pages = {f"/ware/{100 + n}": shelf(range(6 * n, 6 * n + 6)) for n in range(3)}
    tiles = shelf(range(100, 103), top=f"<nav>{links(*pages)}</nav><h1>Keramik</h1>")
    project.crawl(site(serve(pages | {"/": tiles}), "offers"))
    assert set(stored(project)) >= set(range(18))
