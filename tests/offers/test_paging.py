"""How a listing goes on: "load more" controls, and the total that it states."""

import pytest

from sigcrawl.offers.paging.next_link import needs_script_for_more, next_page
from sigcrawl.offers.paging.totals import stated_total
from sigcrawl.offers.paging.unlinked import has_unlinked_pages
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
        ('<turbo-frame src="/teas?page=2" loading="lazy"></turbo-frame>', "/teas?page=2"),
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


@pytest.mark.parametrize("label", ["Load more", "View all", "さらに表示", "Voir plus de produits"])
def test_a_control_with_no_address_needs_a_script(label):
    page = listing(f'<button onclick="go()">{label}</button>')
    assert (next_page(page), needs_script_for_more(page)) == (None, True)


@pytest.mark.parametrize(
    "parts",
    [
        {"foot": "<button disabled>Load more</button>"},
        {"foot": '<div hidden><button data-url="/teas?page=2">Load more</button></div>'},
        {"foot": """<button onclick="location.href='/shop.php?func=order&no=5'">Order now</button>"""},
        {"foot": "<p>Our teas grow on hills.</p><button>Read more</button>"},
        {"foot": '<a class="more" href="/cups">もっと見る</a>'},
        {"head": "<ul><li>Under $5</li><li>Under $9</li><li>Over $9</li></ul><button>Show more</button>"},
        {"foot": "<section><h2>News</h2><button>View all</button></section>"},
        {"foot": '<button>See all brands</button><p onclick="count()">残り3日</p>'},
        {"foot": '<turbo-frame src="/seen_lately" loading="lazy">Loading</turbo-frame>'},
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
        ("12 Artikel", 12),
        ("There are 12 products.", 12),
        ("12件の商品", 12),
        ("商品数：12", 12),
        ("1–6 / 12", 12),
        ("3 items</p><p>Showing 1–6 of 12", 12),
        ('<span class="bag">3 items</span>', None),
        ("</p><h1>Teas (12)</h1><p>", 12),
        ("</p><h1>First flush (2026)</h1><p>", None),
        ("</p><h3>Tasting box</h3><p>全12品", None),
        ('<span class="slide">1–3 / 12</span>', None),
        ("Over 500 products", None),
        ("全3点セット", None),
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


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="/on">Click here for the next page</a>',
        '<a href="/on" aria-label="Nächste Seite"><svg></svg></a>',
        '<a href="/on" data-testid="pagination-next"><svg></svg></a>',
        f'<a href="/on"><span>Next</span>{" " * 60}<span>›</span></a>',
        '<a href="/on"><span class="unseen">Next page</span><svg><title>An arrow</title></svg></a>',
        '<p class="pager"><a href="/on"><i class="angle-right"></i></a>'
        '<a href="/far"><i class="angle-double-right"></i></a></p>',
        '<p class="pagination"><a href="/on"><i class="icons">chevron_right</i></a></p>',
        '<p>Page 1 of 7 <a href="/on">&gt;</a> <a href="/far">&gt;&gt;</a></p>',
        '<p>1 / 7 <a href="/on"><img src="/arrow_right.gif"></a></p>',
        """<input type="button" value="次へ" onclick="location.href='/on'">""",
        '<select><option value="/teas">Page 1 of 2<option value="/on">Page 2 of 2</select>',
        '<p>1, <a href="/on">2</a>, <a href="/far">3</a></p>',
        '<p>【1】<a href="/on">【2】</a></p>',
        '<p>Seite 1 <a href="/on">Seite 2</a></p>',
        '<p>Pages: <a href="/on">2</a> <a href="/far">3</a></p>',
        '<p><b>1 to 20</b> <a href="/on">21 to 40</a></p>',
        '<p><b>1</b> <a href="/on">2</a> <a href="/far">3</a> <a class="next" href="/far">»</a></p>',
        '<p><b>1</b> <a href="/on">2</a> <a href="/far">3</a> <a href="/farther">Next 10 pages</a></p>',
    ],
)
def test_a_pager_whose_addresses_say_nothing(pager):
    assert next_page(listing(pager)) == f"{SHOP}/on"


def test_a_link_to_the_next_ten_pages_gives_way_to_the_next_number():
    numbers = '<b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a>'
    page = listing(f'<p>{numbers} <a href="?page=11"><img alt="next"></a></p>')
    assert next_page(page) == f"{SHOP}/teas?page=2"


@pytest.mark.parametrize(
    "markup",
    [
        '<a class="next" href="/cups">Next category: Cups</a>',
        '<ul class="slider"><li class="on"><a href="/sale">1</a><li><a href="/new">2</a></ul>',
        '<p><a href="/first">1</a> <a href="/second">2</a> <b>3</b> <a href="/first">Next</a></p>',
        '<p>Sizes: <a href="/two">2</a> <a href="/three">3</a></p>',
    ],
)
def test_what_only_looks_like_a_way_on(markup):
    assert next_page(listing(markup)) is None


@pytest.mark.parametrize(
    ("pager", "goes_on"),
    [
        ('<form method="post"><button name="p" value="2">次へ</button></form>', True),
        ('<a href="#" data-page="2">2</a>', True),
        ('<p>1 <a href="javascript:go(2)">2</a></p>', True),
        ('<nav aria-label="Pagination"><button disabled>Previous</button><button>Next</button></nav>', True),
        ('<nav aria-label="Pagination"><button>Previous</button><button disabled>Next</button></nav>', False),
        ('<nav aria-label="Pagination"><a href="/teas">1</a> 2 <button>Next</button></nav>', False),
        ('<select name="page"><option selected>1<option>2</select>', True),
        ("<p><button>Previous</button><button>Next</button></p>", False),
        ('<p><a href="/first">1</a> <a href="#" data-page="2">2</a></p>', False),
        ('<p class="slider"><a href="#" data-page="2">2</a></p>', False),
        ('<p>Columns: <a href="javascript:show(2)">2</a> <a href="javascript:show(3)">3</a></p>', False),
        ('<form method="post"><button disabled>次へ</button></form>', False),
    ],
)
def test_a_pager_with_no_addresses_is_noticed(pager, goes_on):
    assert has_unlinked_pages(listing(pager)) is goes_on


def test_a_number_on_each_product_is_no_pager():
    assert not has_unlinked_pages(listing(card='<span class="page-part"><b onclick="buy(2)">2</b></span>'))


def test_an_arrow_on_every_product_is_no_pager():
    assert next_page(listing(card='<a href="/tea/{n}"><img src="/next.gif"></a>')) is None


@pytest.mark.parametrize("link", ['<a href="?month=2">次月</a>', '<a href="/c/8">次のカテゴリ &gt;</a>'])
def test_the_next_of_something_else_is_no_page(link):
    assert next_page(listing(f"<p>{link}")) is None


def test_of_two_pagers_the_listings_own_counts():
    reviews = '<p><span>1</span> <a href="/reviews?page=2">2</a> <a href="/reviews?page=2">Next</a>'
    assert next_page(listing(f'<p><a href="?start=6">Next</a>{reviews}')) == f"{SHOP}/teas?start=6"
