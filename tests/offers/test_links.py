"""What the shops spider asks of a page: its next page, its listings, and whether scripts draw it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.offers.actions import is_action
from sigcrawl.offers.links import ranked_links
from sigcrawl.offers.paging.next_link import next_page
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page.urls import canonical_url
from sigcrawl.records.ranks import Rank
from tests.offers.shops import page_of

SHOP = "https://shop.example"


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="next" href="/on">',
        '<a href="/on">次へ &gt;&gt;</a>',
        '<a href="/on">次の30件</a>',
        '<a href="/on">次のページへ進む</a>',
        '<a href="/on">Next Page ›</a>',
        '<a href="/on">Page suivante</a>',
        '<a href="/on">下一页</a>',
        '<a href="/on"><img src="/arrow.gif" alt="次へ"></a>',
        '<a href="/on"><img src="/btn_next.gif"></a>',
        '<a href="/on" aria-label="Go to next page"><svg></svg></a>',
        '<li class="pager-next"><a href="/on">»</a></li><li class="last"><a href="/end">»</a></li>',
        '<p><b>1</b> <a href="/on">2</a> <a href="/far">3</a></p>',
        '<p>全45件 [<a href="/back">6</a>] [7] [<a href="/on">8</a>]</p>',
        '<ul><li class="active"><a href="/here">1</a></li><li><a href="/on">2</a></li></ul>',
        '<p><a href="/here"><b>1</b></a> <a href="/on">2</a> <a href="/far">3</a></p>',
        '<p><a href="/here">1</a> <a href="/on">2</a> <a href="/far">3</a></p>',
        '<p><b>1-20</b> | <a href="/on">21-40</a> | <a href="/far">41-55</a></p>',
        '<div class="slider"><a class="next" href="/banner">Next</a></div><a href="/on">Next</a>',
        '<select onchange="go(this)"><option value="/here" selected>1</option><option value="/on">'
        "2</option></select>",
    ],
)
def test_the_next_page_is_found(markup):
    assert next_page(page_of(markup, f"{SHOP}/here")) == f"{SHOP}/on"


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="?page=2">もっと見る</a>',
        '<a href="?page=2">»</a>',
        '<a href="?page=2">Next 20 teas in this list</a>',
    ],
)
def test_a_page_number_bears_out_a_weaker_word(markup):
    assert next_page(page_of(markup)) == "?page=2"


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ('<a href="?page=3&utm_source=pager">次へ</a>', f"{SHOP}/?page=3"),
        ('<a href="?page=1">次へ</a>', f"{SHOP}/?page=3"),
        ('<p><a href="?page=1">1</a> <a href="?page=2">2</a> <b>3</b> <a href="?page=3">次へ</a></p>', None),
        ('<a href="#">次へ</a><a href="javascript:more()">Next</a>', None),
        ('<li class="next disabled"><a href="/x">Next</a></li>', None),
        ('<a href="/cart/step2">次へ</a>', None),
        ('<a href="/delivery">Next day delivery</a><a href="/p/7">次世代の鍋</a>', None),
        ('<a href="/category/tea">もっと見る</a>', None),
        ('<p>38 <a href="?size=39">39</a> <a href="?size=40">40</a></p>', None),
        ('<table class="calendar"><tr><td>1</td><td><a href="/day/2">2</a></td></tr></table>', None),
    ],
)
def test_there_is_no_next_page(markup, url):
    assert next_page(page_of(markup, url)) is None


@pytest.mark.parametrize(
    ("rank", "hrefs"),
    [
        (
            Rank.LIKELY,
            "/collections/tea /products/list?category_id=3 /?mode=cate&cbid=12 /kettles.html /c/cart",
        ),
        (
            Rank.UNLIKELY,
            "/about /blog/1 /basket /bag/leather?tag=red /collections/tea?sort_by=price /c/tea?page=2 "
            "/products/sencha /collections/tea/products/sencha /?pid=123",
        ),
        (
            None,
            "/cart /account/login /wishlist/ /?add-to-cart=7 /index.php?main_page=shopping_cart /mypage "
            "/basket?id=3 /bag/add /?lang=en mailto:shop@example.org",
        ),
    ],
)
def test_words_lower_a_links_rank_and_only_actions_are_left_out(rank, hrefs):
    menu = "".join(f'<a href="{href}">Link</a>' for href in hrefs.split())
    ranks = dict(ranked_links(page_of(f"<nav>{menu}</nav>", f"{SHOP}/")))
    assert {href: ranks.get(SHOP + href) for href in hrefs.split()} == dict.fromkeys(hrefs.split(), rank)


@pytest.mark.parametrize(
    "product",
    [
        '<div><a href="sencha.html"><img src="/1.jpg"></a><a href="sencha.html">煎茶</a><p>800円</p></div>',
        '<table><tr><td><a href="sencha.html">煎茶</a><tr><td>一番茶です<tr><td>800円</table>',
    ],
)
def test_a_link_beside_a_price_is_a_product(product):
    page = page_of(f'<a href="utsuwa.html">器</a><a href="kaisya.html">会社概要</a>{product}', f"{SHOP}/")
    assert ranked_links(page) == [
        (f"{SHOP}/utsuwa.html", Rank.UNKNOWN),
        (f"{SHOP}/kaisya.html", Rank.UNLIKELY),
    ]


def test_a_translation_of_the_shop_is_left_unless_nothing_else_is_linked():
    english = '<a href="/en/" hreflang="en">English</a>'
    assert ranked_links(page_of(f'{english}<a href="/c/tea">茶</a>', f"{SHOP}/")) == [
        (f"{SHOP}/c/tea", Rank.LIKELY)
    ]
    assert ranked_links(page_of(english, f"{SHOP}/")) == [(f"{SHOP}/en/", Rank.UNKNOWN)]


@pytest.mark.parametrize(
    "path", ["/cartridges/", "/category/bags", "/accounting-books", "/c/baskets", "/tea?page=2"]
)
def test_a_listing_is_not_taken_for_an_action(path):
    assert not is_action(SHOP + path)


@pytest.mark.parametrize(
    ("markup", "drawn"),
    [
        ('<div id="root"></div><script src="/app.js"></script>', True),
        ('<h1>お茶</h1><ul id="product-list">読み込み中…</ul><script src="/list.js"></script>', True),
        ('<h1>Tea</h1><div></div><script>draw([{"price": 1}, {"price": 2}, {"price": 3}])</script>', True),
        ('<h1>Tea</h1><p>{{ item.price }}</p><script src="/vue.js"></script>', True),
        (
            '<h1>お茶</h1><p>該当する商品はありません</p><ul class="products"></ul><script src="/a.js">'
            "</script>",
            False,
        ),
        ('<h1>About us</h1><p>We sell tea.</p><script src="/analytics.js"></script>', False),
        ('<h1>お茶</h1><ul id="product-list"></ul>', False),
    ],
)
def test_a_listing_that_scripts_draw_is_told_from_an_empty_one(markup, drawn):
    assert is_drawn_by_scripts(page_of(markup)) is drawn


@pytest.mark.parametrize(
    "url",
    [
        f"{SHOP}/item?id=7&size=M",
        "https://SHOP.example:443/item?size=M&id=7#reviews",
        f"{SHOP}/item;jsessionid=0A1B?id=7&size=M&utm_campaign=x&gclid=1",
        f"{SHOP}/item?PHPSESSID=abc&id=7&size=M&osCsid=9&_pos=3&ref=list",
        f"{SHOP}/it%65m?id=7&size=M&sid=0123456789abcdef0123456789abcdef",
    ],
)
def test_passing_details_do_not_change_an_address(url):
    assert canonical_url(url) == f"{SHOP}/item?id=7&size=M"


def test_what_names_a_product_is_kept():
    urls = [
        f"{SHOP}/item?{query}"
        for query in ("id=7", "id=8", "sid=7", "id=7&variant=2", "q=%82%A0", "q=%82%A2")
    ]
    assert len(set(map(canonical_url, urls))) == len(urls)


PARTS = st.lists(
    st.sampled_from(["/", "/", "a", "B1", ".", "..", "?", "#", "id=7", "%41", "~", ";", ":8", "茶", "-"]),
    max_size=7,
)


@given(PARTS.map("".join))
def test_a_canonical_address_stays_as_it_is(rest):
    once = canonical_url(f"{SHOP}/{rest}")
    assert canonical_url(once) == once == canonical_url(f" {SHOP}/{rest}")
