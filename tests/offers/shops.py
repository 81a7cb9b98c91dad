"""Invented shops: products, the markup of `markup.toml` around them, and the pages around that."""

import random
import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from sigcrawl import offers
from sigcrawl.page import Page

MARKUP = {
    f"{money}.{name}": {"money": money, **style}
    for money, styles in tomllib.loads(Path(__file__).with_name("markup.toml").read_text()).items()
    for name, style in styles.items()
}
CURRENCY = {"yen": "JPY", "dollars": "USD", "euros": "EUR"}
_WORDS = {
    "yen": (
        "藍染の 檜の 手編み 南部鉄 小さな 真鍮の 春色 漆塗り".split(),
        "湯のみ 弁当箱 手さげ袋 ふろしき 急須 花びん 箸置き 茶筒".split(),
        "霧島堂 月見工房 あおば製作所 こだま屋 北窓舎".split(),
    ),
    "other": (
        ["Walnut ", "Linen ", "Copper ", "Folding ", "Enamel ", "Striped ", "Pocket ", "Garden "],
        ["Desk Lamp", "Tea Towel", "Watering Can", "Bread Knife", "Camp Stool", "Door Mat", "Wall Clock"],
        ["Harrow Works", "Finch and Daughter", "Oxbow", "Marlpit Supply", "Tern"],
    ),
}


@dataclass(frozen=True)
class Product:
    number: int
    name: str
    brand: str
    net: Decimal

    @property
    def price(self):
        return self.net * Decimal("1.1")

    @property
    def url(self):
        return f"/item/{self.number}"


def products(count, money="yen", seed=0, first=1):
    chance = random.Random(seed)
    kinds, things, brands = _WORDS["yen" if money == "yen" else "other"]
    names = chance.sample([kind + thing for kind in kinds for thing in things], min(count, 50))
    unit = Decimal(100) if money == "yen" else Decimal("0.1")
    return [
        Product(
            first + at,
            names[at % 50] + (f" {at // 50}" if at >= 50 else ""),
            chance.choice(brands),
            unit * chance.randint(8 if money == "yen" else 100, 400),
        )
        for at in range(count)
    ]


def card(style, product):
    def written(amount):
        text = f"{amount:,.0f}" if style["money"] == "yen" else f"{amount:,.2f}"
        return text.translate(str.maketrans(",.", ".,")) if style["money"] == "euros" else text

    whole, _, cents = written(product.price).partition(".")
    return style["card"].format(
        n=product.number,
        parity="odd" if product.number % 2 else "even",
        sometimes="店長の一押し" if product.number % 3 == 1 else "",
        letters="".join("abcdefghij"[int(digit)] for digit in str(product.number)),
        name=product.name,
        start=product.name[:9],
        brand=product.brand,
        url=product.url,
        image=f"/photo/{product.number}.jpg",
        price=written(product.price),
        whole=whole,
        cents=cents,
        net=written(product.net),
        tax=written(product.net / 10),
        was=written(product.net * Decimal("1.5")),
        small=written(product.net * Decimal("0.15")),
    )


def listing(style, goods):
    cards = [card(style, product) for product in goods]
    if "row" in style:
        cards = [style["row"].format("".join(cards[at : at + 3])) for at in range(0, len(cards), 3)]
    return style.get("list", '<div class="all">{}</div>').format("".join(cards))


def plain(main, style):
    return f"<h1>{_say(style, '台所の道具', 'Kitchen')}</h1>{main}"


def modern(main, style):
    """A header with a cart, a ranking beside the listing, and recommendations in its very markup below."""
    return f"""<header><a href="/"><img src="/logo.png" alt="Shop"></a><p>{_notice(style)}</p></header>
    <div class="wrap has-sidebar"><aside><h2>{_say(style, "人気ランキング", "Best sellers")}</h2>
    {_ranking(style)}</aside>
    <main>{plain(main, style)}<section><h2>{_say(style, "最近チェックした商品", "You may also like")}</h2>
    {listing(style, products(4, style["money"], seed=8, first=80))}</section></main></div>"""


def tabled(main, style):
    """Nested tables with no class anywhere, and a picture for the side bar's heading."""
    title = _say(style, "売れ筋商品", "Top sellers")
    return f"""<table><tr><td colspan="2"><h1><a href="/">Shop</a></h1>{_notice(style)}</td></tr>
    <tr><td width="160"><table><tr><td><img src="/t.gif" alt="{title}"></td></tr>
    <tr><td>{_ranking(style)}</td></tr></table></td>
    <td><h2>{_say(style, "台所の道具", "Kitchen")}</h2>{main}</td></tr></table>"""


FRAMES = (plain, modern, tabled)


def _say(style, japanese, english):
    return japanese if style["money"] == "yen" else english


def _notice(style):
    return _say(style, "5,000円以上で送料無料 カートの中 0円", "Free shipping over $50. Cart: $0.00")


def _ranking(style):
    sign = {"yen": "{price}円", "dollars": "${price}", "euros": "{price} €"}[style["money"]]
    entry = '<li><a href="{url}"><img src="{image}">{name}</a><br>' + sign + "</li>"
    return listing(
        {**style, "card": entry, "list": "<ol>{}</ol>", "row": "{}"}, products(5, style["money"], 9, 90)
    )


def without_classes(markup):
    return re.sub(r' (?:class|id)="[^"]*"', "", markup)


def page_of(body, url=None, head=""):
    return Page(f'<!DOCTYPE html><meta charset="utf-8">{head}<body>{body}'.encode(), url)


def read(body, url=None, head=""):
    page = page_of(body, url, head)
    return offers.normalise(offers.mine(page), page)


def pairs(body):
    return [(offer.name, offer.price) for offer in read(body).offers]
