"""How a listing goes on: "load more" controls, and the total that it states."""

import pytest

from sigcrawl.offers.paging.next_link import needs_script_for_more, next_page
from sigcrawl.offers.paging.totals import stated_total
from sigcrawl.page import Page

SHOP = "https://shop.example"


def listing(foot="", head="", card="", address="/teas"):
    cards = "".join(
        f'<li><a href="/tea/{n}">Hill tea {n}</a> <b>${n}.50</b>{card.format(n=n)}</li>' for n in range(1, 7)
    )
    return Page(f"<main><h1>Teas</h1>{head}<ul>{cards}</ul>{foot}</main>".encode(), SHOP + address)


@pytest.mark.parametrize(
    ("control", "address"),
    [
        ('<button data-url="/teas/rest.html">Load more</button>', "/teas/rest.html"),
        ('<div><button data-src="/teas?page=2">もっと見る</button></div>', "/teas?page=2"),
        ('<button hx-get="/teas/part/2">Näytä lisää</button>', "/teas/part/2"),
        ("""<button onclick="append('/teas?offset=6')">Daha fazla</button>""", "/teas?offset=6"),
        ('<a href="#" data-target="/teas/rest.html">Mehr anzeigen</a>', "/teas/rest.html"),
        ('<div data-next-url="/teas?after=f3a"></div>', "/teas?after=f3a"),
        (
            '<form><input type="hidden" name="page" value="2"><button>Show more</button></form>',
            "/teas?page=2",
        ),
    ],
)
def test_a_load_more_control_gives_the_next_page(control, address):
    page = listing(control)
    assert (next_page(page), needs_script_for_more(page)) == (SHOP + address, False)


@pytest.mark.parametrize("label", ["Load more", "さらに表示", "Voir plus de produits"])
def test_a_control_with_no_address_needs_a_script(label):
    page = listing(f'<button onclick="go()">{label}</button>')
    assert (next_page(page), needs_script_for_more(page)) == (None, True)


@pytest.mark.parametrize(
    "parts",
    [
        {"foot": "<button disabled>Load more</button>"},
        {"foot": '<div hidden><button data-url="/teas?page=2">Load more</button></div>'},
        {"foot": "<p>Our teas grow on hills.</p><button>Read more</button>"},
        {"foot": '<a class="more" href="/cups">もっと見る</a>'},
        {"head": "<ul><li>Under $5</li><li>Under $9</li><li>Over $9</li></ul><button>Show more</button>"},
        {"card": '<button data-url="/look/{n}">{n} more colours</button>'},
    ],
)
def test_other_controls_do_not_continue_the_listing(parts):
    page = listing(**parts)
    assert (next_page(page), needs_script_for_more(page)) == (None, False)


@pytest.mark.parametrize(
    ("line", "total"),
    [
        ("全12件", 12),
        ("全<b>１２</b>件中 1〜6件", 12),
        ("1,204件中 1-6件を表示", 1204),
        ("<span>12件</span>の商品が見つかりました", 12),
        ("Showing 1–6 of 12 results", 12),
        ("Artikel 1 - 6 von 74", 74),
        ("Showing all 6 results", 6),
        ("Showing 1 of 30 pages", None),
        ("Page 1 of 12", None),
        ("1-6 of over 2,000 results", None),
        ("レビュー 全12件", None),
        ('<a href="/cups">全12件</a>', None),
        ("全12件</p><p>全30件", None),
        ("Rated 4 of 5", None),
    ],
)
def test_the_stated_total(line, total):
    assert stated_total(listing(head=f"<div><p>{line}</p></div>")) == total


@pytest.mark.parametrize(
    ("address", "pager", "following"),
    [
        (
            "/teas?q=hill",
            '<link rel="next" href="?page=2"><a href="?q=hill&page=2">次へ</a>',
            "?q=hill&page=2",
        ),
        ("/teas", '<a href="?start=6"><img src="/a.gif"></a><a href="?start=60"></a>', "?start=6"),
        ("/teas?page=3", '<a href="?page=2">Edellinen</a><a href="?page=4">Eteenpäin</a>', "?page=4"),
        ("/teas?page=3", '<li class="disabled"><a href="?page=4">Eteenpäin</a></li>', None),
        ("/p/1", '<a href="/p/2">Hill tea</a>', None),
        ("/teas", '<a href="https://apps.test/get/2">Next</a>', None),
        ("/teas", '<a href="?pageid=2">About us</a>', None),
        ("/teas", '<p>1 <a id="current_a" href="?n=2">2</a> <a id="current_b" href="?n=3">3</a></p>', "?n=2"),
    ],
)
def test_the_next_page_of_a_pager(address, pager, following):
    assert next_page(listing(pager, address=address)) == (following and f"{SHOP}/teas{following}")


def test_an_arrow_on_every_product_is_no_pager():
    assert next_page(listing(card='<a href="/tea/{n}"><img src="/next.gif"></a>')) is None
