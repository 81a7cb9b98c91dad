"""Listings that a mark, a notice, a sign or their own build could hide."""

import pytest

from sigcrawl.offers.paging.next_link import next_page
from tests.offers import shops

NAMES = (
    "Oak Serving Board, Copper Kettle, Linen Tea Towel, Stone Mortar Set, Glass Jar, Iron Skillet, "
    "Bamboo Steamer Basket, Enamel Mixing Bowl, Pine Spoon, Wire Whisk, Clay Teapot, Cork Mat"
).split(", ")
PEOPLE = "Ann Bob Cleo Dan Eve Finn Gina Hal Ida Jon Kay Lou".split()
PAIRS = [(name, 120 + 17 * at) for at, name in enumerate(NAMES)]
CARD = "<div>{picture}<h3>{link}</h3><p>{tag}</p></div>"
MENU = (
    "<ul>" + "".join(f'<li><a href="/c/{at}">Another shelf of our goods</a>' for at in range(200)) + "</ul>"
)
PROSE = "<p>" + "We choose each thing ourselves and try it before we sell it. " * 40 + "</p>"


def cards(card=CARD, tag="${price}.00", part=slice(None)):
    return "".join(
        card.replace("{tag}", tag).format(
            at=at,
            name=name,
            price=price,
            dearer=price + 300,
            net=f"{price / 1.175:.2f}",
            untaxed=round(price / 1.1),
            monthly=round(price / 30),
            who=PEOPLE[at],
            link=f'<a href="/p/{at}">{name}</a>',
            picture=f'<a href="/p/{at}"><img src="/{at}.jpg"></a>',
            about=f"A fine thing that {PEOPLE[at]} makes by hand in our own workshop and then sends to you",
        )
        for at, (name, price) in list(enumerate(PAIRS))[part]
    )


MISLEADING = {
    "a slider amid long menus": MENU + '<div class="product-slider">{}</div>',
    "picks amid long menus": MENU + "<h2>Featured</h2><div>{}</div>",
    "popular goods that can be sorted": PROSE
    + "<select><option>Price: low to high</select><h2>Popular</h2><div>{}</div>",
    "a notice kept for a filter": '<p class="msg">No products found</p><div>{}</div>',
    "a notice that a count belies": "<p>No products found</p><p>Showing 12 products</p><div>{}</div>",
    "a notice in a side bar": '<div class="sidebar"><p>No results</p></div><p>Ours</p><div>{}</div>',
    "an empty basket": '<span class="top-cart">0 products</span><p>Ours</p><div>{}</div>',
    "a hidden form's heading": '<div style="display:none"><h1>Sign in</h1></div><div>{}</div>',
}


@pytest.mark.parametrize("around", MISLEADING.values(), ids=MISLEADING)
def test_a_mark_is_outweighed(around):
    assert shops.pairs(around.format(cards())) == PAIRS


def test_a_title_that_speaks_of_delivery_hides_no_price_list():
    rows = cards("<tr><td>{name}<td>{tag}", part=slice(6))
    assert shops.pairs(f"<title>Kitchen things with delivery to your door</title><table>{rows}") == PAIRS[:6]


TAGS = [
    "{price}:-",
    "{price},– Kč",
    "{price} ₸",
    '<span class="price">R{price}.00</span>',
    '<span class="precio">Bs. {price}</span>',
    "<span>送料別</span><span>{price}円</span>",
    "{price}円均一",
    "<p>¥{untaxed}</p><p>(¥{price})</p>",
    "<p>${dearer}</p><p>30% off</p><p>${price}</p>",
    "<p>${price}</p><div>$50</div><div>OFF</div>",
    '<p>${price}</p><p class="ship">$25</p>',
    '<p>{price},00 €</p><p class="unit-price">40,00 €</p>',
    '<span style="text-decoration: line-through">$99</span> ${price}',
    "<p><b>{dearer}円</b></p><p><span>特価</span><span>{price}円</span></p>",
    "<p>{price}円</p><p><span>送料</span><span>{untaxed}円</span></p>",
    "<p>Posted at no cost from <b>$2,000</b> a basket</p><p>${price}</p>",
    "<p>od {monthly} Kč měsíčně</p><p>{price} Kč</p>",
    "<p><span>Used</span><span>${untaxed}</span></p><p><span>New</span><span>${price}</span></p>",
    "<p>中古：{price}円 ～ {dearer}円</p><p>定価：{dearer}円</p>",
    "<p>{price}円</p><p>{untaxed}円</p><p>おトク！</p>",
    "<del>Reduced from ${dearer} to</del> ${price}",
    "Why pay: ${dearer}?<br>Our Price:<br>${price}<br>You Save: $300",
    "Value: ${dearer}<br>Only ${price}",
    "<div>{price}</div><div>00</div><div>€</div>",
    "<p>{net} Kč bez DPH</p><p>{price} Kč s DPH</p>",
    "<p>Member: ${net}</p><p>Price: ${price}</p>",
]


@pytest.mark.parametrize("tag", TAGS)
def test_a_price_tag_is_read(tag):
    assert shops.pairs(cards(tag=tag)) == PAIRS


BUY = "<button>Add to cart</button>"
UNKNOWN_SIGNS = [
    "{price}₭",
    "Bs {price}.00",
    "<span>{price},00</span> <span>сом</span>",
    "<del>Bs {dearer}.00</del> <b>Bs {price}.00</b>",
    "<p>Bs {price}.00</p><p>Save Bs 300.00</p>",
    "<p>Q {price}</p>" + BUY,
    "<p>{price}</p>" + BUY,
    '<p class="price">zł {price}</p>',
    '<p class="price">{price} Rs</p>',
]


@pytest.mark.parametrize("tag", UNKNOWN_SIGNS)
def test_a_page_shows_which_word_is_its_sign(tag):
    assert shops.pairs(cards(tag=tag)) == PAIRS


@pytest.mark.parametrize(
    "tag",
    [
        "{price}",
        "1,{price} views",
        "{at},500 mAh",
        "4.{at}5 ★",
        "<p>{price} g</p>" + BUY,
        "<p>SKU {price}</p><p>Price on request</p>" + BUY,
    ],
)
def test_a_count_or_a_measure_is_no_price(tag):
    assert shops.pairs(cards(tag=tag)) == []


FIGURES = {
    "ratings": ["4.50", "5.00", "4.75", "3.00", "4.00", "4.25"],
    "distances": ["1.37 miles", "2.81 miles", "3.04 miles", "6.62 miles", "7.13 miles", "9.46 miles"],
    "closing times": ["17.00 Uhr", "17.30 Uhr", "18.00 Uhr", "19.30 Uhr", "20.00 Uhr", "22.00 Uhr"],
    "sales ranks": [
        "Rank: 21,418",
        "Rank: 20,763",
        "Rank: 1,204",
        "Rank: 7,731",
        "Rank: 9,006",
        "Rank: 3,552",
    ],
    "years": ["2010", "2020", "2000", "1990"] * 3,
}


@pytest.mark.parametrize("figures", FIGURES.values(), ids=FIGURES)
def test_figures_that_end_as_no_prices_do(figures):
    rows = (cards(tag=figure, part=slice(at, at + 1)) for at, figure in enumerate(figures))
    assert shops.pairs("<p>Sort by price</p>" + "".join(rows)) == []


@pytest.mark.parametrize("rank", ["1{at}位 ", "<span>第1{at}位</span>"])
def test_a_rank_is_no_part_of_the_name(rank):
    assert shops.pairs(cards(f'<li><a href="/{{at}}">{rank}{{name}}</a><p>{{tag}}')) == PAIRS


def test_a_size_of_one_letter_tells_variants_apart():
    card = '<li><a href="/p/1">Morning Sencha</a> <p>{}</p><p>${}.00'
    sizes = [("S", 10), ("M", 18), ("L", 34)]
    body = "".join(card.format(*size) for size in sizes) + cards("<li>{link} <p>M</p><p>{tag}")
    assert shops.pairs(body)[:3] == [(f"Morning Sencha {size}", price) for size, price in sizes]


def table(heading, cells):
    rows = "".join(f"<tr><td>{name}<td>{cell}" for name, cell in zip(NAMES, cells, strict=False))
    return f"<table><tr><th>Item<th>{heading}{rows}</table>"


def test_a_link_to_the_cart_makes_no_chart_a_price_list():
    lengths = [f"{20 + 1.25 * at:.2f}" for at in range(6)]
    assert shops.pairs('<a href="/cart">Cart</a>' + table("Length", lengths)) == []


def test_a_short_price_table_may_follow_a_long_introduction():
    assert shops.pairs(PROSE + table("Price", [f"${price}" for _, price in PAIRS[:3]])) == PAIRS[:3]


BUILDS = {
    "columns with and without tax": "<table><tr><td>Item<td>Ex VAT<td>Inc VAT"
    + cards("<tr><td>{link}<td>£{net}<td>£{price}.00"),
    "a seller's name": cards(
        '<div><p class="title">{link}</p><a href="/{who}"><img src="/u.png">'
        '<p class="shop-name">Studio {who}</p></a>{tag}</div>'
    ),
    "a count of reviews": cards(
        '<div>{picture}<p>{name}</p><a href="/r/{at}">Read Reviews ({at})</a><p>{tag}</div>'
    ),
    "bindings under each title": "<table>"
    + cards(
        "<tr><td colspan=3>{link}<tr><td>{picture}<td>{about}<td><table><tr><td>"
        '<a href="/b{at}">Hardcover</a><td>{tag}'
        '<tr><td><a href="/c{at}">Large print</a><td>${dearer}.00</table>'
    ),
    "other sellers in each card": cards(
        '<div>{picture}<h3>{link}</h3><b>{tag}</b><div><a href="/s/1">Corner Stores</a> ${dearer}.00<br>'
        '<a href="/s/2">Market Hall</a> ${dearer}.50<br><a href="/s/3">Depot</a> ${dearer}.70</div></div>'
    ),
    "a name in large type above": "<table>"
    + cards("<tr><td colspan=2><font size=4>{name}</font><tr><td>{picture}<td>{about}<br>{tag}"),
    "captions beside a picture": "<table>"
    + cards(
        '<tr><td rowspan=3>{picture}<td>Title:<td>{name}<tr><td>Author:<td><a href="/a{at}">{who} Marsh</a>'
        "<tr><td>Price:<td>{tag}"
    ),
    "citations": cards("<p>Marsh, {who}. <i>{name}</i>. London: Fenwick, 1950. {about}. <b>{tag}</b></p>"),
    "names only in pictures": "<table>"
    + "".join(
        "<tr>" + cards(cell, part=slice(at, at + 3))
        for at in range(0, 12, 3)
        for cell in ('<td><img src="/{at}.jpg" alt="{name}">', "<td>{tag}")
    ),
    "columns whose last cell has three amounts and a button": "".join(
        "<table>"
        + "".join(
            "<tr>" + cards(f"<td>{cell}", part=slice(at, at + 3))
            for cell in (
                "{picture}",
                "{link}",
                "Why pay: ${dearer}?<br>Our Price:<div>{tag}</div>You Save: $300"
                '<div><a href="/addtocart?id={at}"><img src="/b.gif" alt="Buy {name} Now!"></a></div>',
            )
        )
        + "</table>"
        for at in range(0, 12, 3)
    ),
    "cards never closed": cards(CARD.removesuffix("</div>")) + PROSE,
    "tables never closed": cards("<table><tr><td>{link}<td>{tag}<tr><td colspan=2>"),
    "lists never closed": cards("<ul><li>{link}<br>{tag}"),
}


@pytest.mark.parametrize("body", BUILDS.values(), ids=BUILDS)
def test_each_product_is_read_once_under_its_own_name(body):
    assert shops.pairs(body) == PAIRS


def in_parts(card, series):
    """Products whose first line, a series or a brand, says too little."""
    named = [(series[at % len(series)], *pair) for at, pair in enumerate(PAIRS)]
    markup = (card.format(at=at, first=each[0], kind=each[1], price=each[2]) for at, each in enumerate(named))
    return "".join(markup), [(f"{first} {kind}", price) for first, kind, price in named]


NAMED_IN_PARTS = {
    "a series and a kind that the picture joins": in_parts(
        '<div><a href="/p/{at}"><img src="/{at}.jpg" alt="{first} {kind}, 40 cm wide and 25 cm deep">'
        '<p class="name">{first}</p><p class="desc">{kind}</p></a><p>${price}</p></div>',
        ["NORVA", "NORVA", "ELMO", "TORVIK", "SUND"],
    ),
    "a title and its subtitle": in_parts(
        '<div><a href="/p/{at}"><img src="/{at}.jpg"></a><a href="/p/{at}"><h4>{first}</h4><h5>{kind}</h5>'
        "</a><p>${price}</p></div>",
        ["Harbour Days", "Harbour Days", "Harbour Days", "The Long Field", "The Long Field"],
    ),
}


@pytest.mark.parametrize(("body", "wanted"), NAMED_IN_PARTS.values(), ids=NAMED_IN_PARTS)
def test_a_name_in_two_parts_is_joined(body, wanted):
    assert shops.pairs(body) == wanted


def test_a_badge_in_the_link_is_no_part_of_the_name():
    card = '<li><img src="/{at}.jpg" alt="{name}"><a href="/{at}"><span>Just in</span> {name}</a><p>{tag}'
    assert shops.pairs(cards(card)) == PAIRS


def test_a_pictures_text_may_differ_from_the_name_in_its_spaces():
    card = '<dt><img src="/{at}.jpg" alt=" {name} ">{link}<dd>{tag}'
    assert shops.pairs(f"<dl>{cards(card)}</dl>") == PAIRS


def test_a_currency_code_in_a_title_is_no_sign():
    titles = ["やさしい型", "PHP ではじめる掲示板", "入門 PHP 5 第4版", "図解 ごみ集め", "構文解析の手引き"]
    rows = (
        f'<li><a href="/{at}">{title}</a> <b class="price">2,{at}80</b>' for at, title in enumerate(titles)
    )
    assert shops.pairs("".join(rows)) == [(title, 2080 + 100 * at) for at, title in enumerate(titles)]


@pytest.mark.parametrize(
    ("url", "link", "following"),
    [
        ("https://shop.test/k", '<a href="?page=2">Visa fler</a>', "https://shop.test/k?page=2"),
        ("https://shop.test/k?page=3", '<a href="?page=2">Tillbaka</a>', None),
        ("https://shop.test/k", '<a href="/news?page=2">Nyheter</a>', None),
    ],
)
def test_a_page_number_leads_on_in_any_language(url, link, following):
    assert next_page(shops.page_of(cards() + link, url)) == following


def test_a_telephone_code_settles_the_peso():
    offers = shops.read(cards(tag="${price}.990") + "<p>Ver carrito</p><p>+56 2 5550 0100</p>").offers
    assert {offer.currency for offer in offers} == {"CLP"}


@pytest.mark.parametrize(
    "tag",
    [
        "{untaxed},00 € + porez<br>S porezom: {price},00 €",
        "{price},00 €<br>Veleprodaja: {untaxed},00 €",
        '<span class="price">from {price}.00</span>',
        "<select><option>Large ${dearer}.00<option>Small ${price}.00<option>Gift box (+$2.00)</select>",
        '<form><input type="submit" value="Buy for ${price}.00"></form>',
        "${price}.00 (new), ${untaxed}.00 (used)",
        "${price}.00 per month",
        "{price}.00 у.е.",
        "</p><div>{price}</div><div>,00</div><div>€</div><p>",
        "</p><div>{price}</div><div>,00 €</div><p>",
    ],
    ids=[
        "tax in unknown words",
        "a remark after a bare price",
        "from, with no sign",
        "a drop-down list",
        "a button",
        "new and used",
        "rent",
        "a sign with stops",
        "cents apart",
        "cents with the sign",
    ],
)
def test_a_price_that_no_known_word_points_to(tag):
    assert shops.pairs(cards(tag=tag)) == PAIRS


def test_list_prices_found_by_their_caption_hide_no_sign_in_letters():
    rows = cards("<tr><td>{link}<td>{dearer} zł<td>{price} zł")
    assert shops.pairs(f"<table><tr><th>Item<th>List price<th>Teraz</tr>{rows}</table>") == PAIRS


def test_a_record_starts_at_its_heading_however_many_paragraphs_follow():
    card = '<h3>{name}</h3><p><img src="/{at}.jpg">{about}.</p>MORE<p>Price: {tag} plus $4.00 shipping</p>'
    rows = (
        cards(card.replace("MORE", "<p>Boxed.</p>" * (at % 3 == 1)), part=slice(at, at + 1))
        for at in range(12)
    )
    assert shops.pairs(f"<div>{''.join(rows)}</div>") == PAIRS


def test_cents_in_a_block_of_their_own():
    found = shops.pairs(cards(tag="</p><div>${price}</div><div>.50</div><p>"))
    assert found == [(name, price + 0.5) for name, price in PAIRS]
