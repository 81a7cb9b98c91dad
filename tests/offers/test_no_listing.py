"""Pages that show amounts, or even products, and list nothing."""

import pytest

from tests.offers import shops

YEN, DOLLARS = shops.MARKUP["yen.hosted-simple"], shops.MARKUP["dollars.enterprise"]
CARDS = shops.listing(YEN, shops.products(8))
TILES = shops.listing(DOLLARS, shops.products(12, "dollars"))
ABOUT = "<p>" + "当店は小さな工房の道具を集めて、ひとつずつ確かめてからお届けしています。" * 12 + "</p>"

PAGES = {
    "postage by region": "<h2>送料について</h2><table><tr><th>地域</th><th>料金</th>"
    "</tr><tr><td>北海道</td><td>"
    "1,200円</td></tr>"
    "<tr><td>東北・関東</td><td>800円</td></tr><tr><td>沖縄県</td><td>1,500円</td></tr></table>",
    "postage with no heading": "<table><tr><td>北海道<td>1,200円<tr><td>東北・関東<td>800円"
    "<tr><td>近畿・中国<td>850円<tr><td>四国・九州<td>950円<tr><td>沖縄県<td>1,500円</table>",
    "fees under a heading": "<h1>見本商店</h1><h3>お支払い方法</h3><table><tr><td>"
    "コンビニ払い</td><td>200円</td></tr>"
    "<tr><td>後払い</td><td>250円</td></tr><tr><td>郵便振替</td><td>150円</td></tr></table>",
    "fees in a guide": "<title>ご利用ガイド | 見本商店</title><h2>ラッピング</h2><ul>"
    "<li>包装紙 110円</li><li>木箱 "
    "550円</li></ul>",
    "fees with the carriers' logos": '<h1>Shipping rates</h1><table><tr><td><img src="/a.png"></td>'
    "<td>Standard (3-5 days)</td>"
    '<td>$4.95</td></tr><tr><td><img src="/b.png"></td><td>Express (next day)</td><td>$14.95</td></tr>'
    "</table>",
    "a postage column": "<table><tr><th>お届け先</th><th>送料</th></tr><tr><td>市内</td>"
    "<td>300円</td></tr><tr><td>"
    "市外</td><td>600円</td></tr></table>",
    "a company's profile": "<h2>見本商店</h2><table><tr><th>社名</th><td>株式会社見本</td>"
    "</tr><tr><th>資本金</th><td>"
    "1,000万円</td></tr>"
    "<tr><th>売上高</th><td>3億円</td></tr></table>",
    "news": '<h1>見本商店</h1><ul><li><a href="/n/1">'
    "新しい急須を3,300円で売り出すことになりましたのでお知らせします</a></li>"
    '<li><a href="/n/2">会員の皆さまに500円のクーポンをお配りしています</a></li><li><a href="/n/3">'
    "年末の営業</a></li></ul>",
    "prose": '<h1>Our story</h1><p><a href="/founder">Our founder</a> opened the shop with $500 and a '
    "borrowed van.</p>"
    '<p>Today <a href="/fund">our fund</a> gives away $20,000 a year to the makers that we work with.</p>',
    "a post's title": '<h1>Journal</h1><article><h3><a href="/p/0">Ten gifts under $50</a></h3></article>'
    '<article><h3><a href="/p/1">Caring for cast iron</a></h3><time>December 2, 2026</time></article>'
    '<article><h3><a href="/p/2">A dinner for $20</a></h3><time>December 3, 2026</time></article>',
    "a post's sentence": "<main><h1>Post</h1><p>Our Copper Kettle was just $99 on Black Friday.</p></main>",
    "an empty category's filter": "<main><h1>Sale</h1><form><p>Highest of all <b>$140.00</b></p></form>"
    "<h2>No products found</h2></main>",
    "delivery charges by postcode": "<p>Home delivery</p><p>"
    + "".join(f"£{at}9.95 - N{at}, N1{at}, RM{at}, SE{at}, SE2{at}<br>" for at in range(1, 9)),
    "a notice of one fee": '<a href="/">Autumn meeting home</a><p>Dinner at seven</p><p>$35.00</p>',
    "a banner": f'<main>{ABOUT * 2}<div><a href="/g">Spring gift boxes</a> now just $33</div></main>',
    "a side bar beside paged news": f'<div id="content">{ABOUT}<a rel="next" href="?page=2">次へ</a></div>'
    f'<div class="sidebar">{CARDS}</div>',
    "price filters": '<h1>Kitchen</h1><ul><li><a href="?p=1">$0.00 - $9.99</a> (4)</li>'
    '<li><a href="?p=2">$10.00 - '
    "$19.99</a> (7)</li>"
    '<li><a href="?p=3">Under $50</a></li><li><a href="?p=4">Gifts under $25</a></li></ul>',
    "budget links": '<h1>贈り物</h1><ul><li><a href="/b/1">予算 ～1,000円</a></li><li><a href="/b/2">'
    "1,001円～3,000円のギフト</a></li>"
    '<li><a href="/b/3">3,001円～5,000円のギフト</a></li></ul>',
    "a cart": '<h1>ショッピングカート</h1><table><tr><td><a href="/i/1"><img src="/1.jpg">檜の弁当箱</a></td>'
    "<td>3,300円</td></tr>"
    '<tr><td><a href="/i/2"><img src="/2.jpg">藍染のふろしき</a></td><td>2,200円</td></tr></table>',
    "an empty search": "<h1>検索結果</h1><p>お探しの商品は見つかりませんでした。</p><div>"
    f"こんなものも</div>{CARDS}",
    "a count of none": f"<h1>「ざる」の検索結果 <b>0</b>件</h1>{ABOUT}{CARDS}",
    "no results": '<main><h1>Search</h1><p>Your search for "sieve" returned no '
    "results.</p><h2>Fresh finds</h2>"
    f"{TILES}</main>",
    "a sorry page": "<main><h1>Sorry, we couldn't find any matches</h1><h2>"
    f"Customers love</h2>{TILES}</main>",
    "a missing page": "<title>404 Not Found</title><h1>ページが見つかりません</h1>"
    f"<h2>店長が選びました</h2>{CARDS}",
    "a side bar alone": f'<div id="main"><h1>お問い合わせ</h1>{ABOUT}</div><div id="side">{CARDS}</div>',
    "an unmarked box on a "
    "contact page": f"<div><h1>お問い合わせ</h1>{ABOUT}</div><div><p>店長が選びました</p>{CARDS}</div>",
    "recommendations under one product": '<h1>檜の弁当箱</h1><img src="/1.jpg"><p>在庫なし</p>'
    + f"{ABOUT}<h2>この商品を見た人はこんな商品も見ています</h2>"
    + CARDS,
    "a side bar beside little": f'<div id="left-col">{CARDS}</div><div id="content"><p>準備中です</p></div>',
    "a menu": f"<nav>{TILES}</nav><main><h1>Sign in</h1><form><input></form></main>",
}


@pytest.mark.parametrize("body", PAGES.values(), ids=PAGES)
def test_no_offer_is_found(body):
    assert shops.pairs(body) == []


MARKS = [
    '<p style="display:none">該当する商品はありません</p>{}',
    '<h1>台所の道具</h1>{}<p class="note">該当する商品はありません</p>',
    "<div>カートに商品はありません</div>{}",
    "<title>人気ランキング | 見本商店</title><h2>人気ランキング</h2>{}",
    '<h1>売れ筋ランキング</h1><div class="ranking">{}</div>',
    '<div class="left-col"><a href="/">ホーム</a></div><div class="right-col">{}</div>',
    "<div>並び替え：<b>おすすめ順</b></div>{}",
    "<header><h1>見本商店</h1>{}",
    "<h2>新着商品</h2>{}",
    '<div><h2>最近チェックした商品</h2><div id="recent"></div></div>{}' + ABOUT,
    '<h2>おすすめ</h2><ul id="filled-by-a-script"></ul>{}' + ABOUT,
    '<p>カートの中</p><p><a href="/">ホーム</a> &gt; 台所</p>{}' + ABOUT,
    '<div hidden id="streamed"><h1>台所</h1>{}</div>',
    "<h1>送料無料の商品</h1>{}",
    "<h1>Contact lenses</h1>{}",
]


@pytest.mark.parametrize("around", MARKS)
def test_a_listing_survives_a_misleading_mark(around):
    assert len(shops.pairs(around.format(CARDS))) == 8
