import pytest

from sigcrawl.errors import Exit
from tests.crawl.pages import links, listing, page, shop_site, stock
from tests.server import Reply, redirect


def test_three_nights_tell_their_story(project, serve, site):
    first, second = stock("A"), stock("B")
    server = serve({"/": listing(first, "?page=2"), "/?page=2": listing(second)})
    shop = site(server, "offers")
    assert project.crawl(shop).status == Exit.OK

    cheaper = first | {"A0": 900}
    server.pages["/"] = listing({name: cheaper[name] for name in ("A3", "A2", "A0")}, "?page=2")
    assert [project.crawl(shop).status for _ in range(2)] == [Exit.OK] * 2
    assert project.offers("gone") == {"A1"}

    server.pages |= {"/": listing(cheaper, "?page=2"), "/?page=2": Reply(status=500)}
    assert project.crawl(shop, RETRY_TIMES=0).status == Exit.ATTENTION
    assert project.offers() == {*first, *second}
    history = project.rows(
        "SELECT substr(name, 8), h.price FROM price_history h JOIN offers USING (offer_id)"
    )
    assert sorted(history) == sorted([*first.items(), *second.items(), ("A0", 900)])


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=404),
        Reply(status=403),
        Reply(""),
        Reply(page("<h1>ただいまメンテナンス中です</h1>")),
        Reply(listing(stock("P2x"), "/?page=3"), fault="truncate"),
        Reply(listing(stock("P2x"), "/?page=3")[:400]),
        redirect("/"),
        redirect("/", 301),
        redirect("/sorry.html"),
        redirect("/login"),
    ],
)
def test_a_failing_page_makes_no_offer_gone(project, serve, site, reply):
    server = serve(shop_site(5) | {"/sorry.html": page("Back soon")})
    project.crawl(site(server, "offers"))
    before = project.records()
    server.pages["/?page=2"] = reply
    assert project.crawl(site(server, "offers"), RETRY_TIMES=0).status == Exit.ATTENTION
    assert project.records() == before


def test_a_listing_that_shrinks_loses_its_last_page(project, serve, site):
    server = serve(shop_site(4))
    project.crawl(site(server, "offers"))
    server.pages = shop_site(3)
    assert [project.crawl(site(server, "offers")).status for _ in range(2)] == [Exit.OK] * 2
    assert project.offers("gone") == set(stock("P4x"))


@pytest.fixture
def whole_shop(serve):
    menu = links("/category/pots/", "/category/cups/", "/cart", "/login", "/wishlist")
    return serve(
        {
            "/": page(f"<nav>{menu}</nav>"),
            "/category/pots/": listing(stock("A"), "?page=2", f"<nav>{menu}</nav>"),
            "/category/pots/?page=2": listing(stock("B"), "/category/pots/", f"<nav>{menu}</nav>"),
            "/category/cups/": listing(stock("C"), extra=f"<nav>{menu}</nav>"),
        }
    )


def test_from_the_front_page_it_takes_each_listing_once_and_nothing_else(project, whole_shop, site):
    assert project.crawl(site(whole_shop, "offers")).status == Exit.OK
    assert sorted(whole_shop.paths) == sorted(whole_shop.pages)
    assert project.offers() == {*stock("A"), *stock("B"), *stock("C")}


def test_from_one_category_it_takes_only_that(project, whole_shop, site):
    project.crawl(site(whole_shop.url("/category/pots/"), "offers"))
    assert project.offers() == {*stock("A"), *stock("B")}


def test_a_next_page_on_another_host_needs_allow(project, serve, site):
    other = serve({"*": listing(stock("B"))})
    server = serve({"/": listing(stock("A"), other.url("/?page=2"))})
    assert "`allow`" in project.crawl(site(server, "offers")).sites[0].problems[0].message
    assert project.crawl(site(server, "offers", allow=other.url())).status == Exit.OK
    assert project.offers() == {*stock("A"), *stock("B")}


def test_a_session_id_makes_no_new_page(project, serve, site):
    server = serve({"*": listing(stock("B"))})
    for session in ("0123456789abcdef", "fedcba9876543210"):
        server.pages["/"] = listing(stock("A"), f"?page=2&PHPSESSID={session}")
        report = project.crawl(site(server, "offers")).sites[0].report
        assert server.paths[-1].endswith(session)
    assert (report.pages, report.unchanged, report.added) == (2, 1, 0)


def test_a_listing_drawn_by_scripts_is_reported_as_that(project, serve, site):
    server = serve({"/": page('<div id="app"></div><script src="/bundle.js"></script>')})
    outcome = project.crawl(site(server, "offers"))
    assert outcome.status == Exit.ATTENTION
    assert "drawn by scripts" in outcome.sites[0].problems[0].message


def test_the_list_may_name_the_currency_and_the_next_link(project, serve, site):
    dollars = (
        listing(stock("A"), extra='<a id="on" href="/b">…</a>')
        .replace('"price">', '"price">$')
        .replace("円", "")
    )
    server = serve({"/": dollars, "/b": dollars.replace("A", "B")})
    project.crawl(site(server, "offers", currency="CAD", next="#on"))
    assert project.rows("SELECT currency, count(*) FROM offers GROUP BY 1") == [("CAD", 8)]
