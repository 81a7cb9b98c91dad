"""Invented sites for the crawl benchmarks: pages of about 60 kB with 30 records, each different."""

import random
import re

RECORDS_A_PAGE = 30
PAGES_A_SECTION = 100

PROGRAM_FORMAT = """\
kind = "talks"
urls = ["{origin}/meeting/*"]

[commondata.meeting]
head = "<h1>"
tail = "</h1>"

[commondata.dates]
head = '<dd class="dates">'
tail = "</dd>"

[commondata.venue]
head = '<dd class="venue">'
tail = "</dd>"

[records]
r_head = '<table class="program">'
r_tail = "</table>"
patterns = ['<td class="time">{{time}}</td><td><p class="title">{{title}}</p>\
<p class="people">{{authors}}</p><p class="abstract">{{abstract}}</p>']
"""

_GOODS = "急須 湯呑 茶碗 マグカップ 大皿 小鉢 花瓶 土鍋 箸置き 徳利 ケトル 保存容器".split()
_QUALITIES = "白磁 青磁 粉引 黒釉 手びねり 耐熱 軽量 古伊万里風 北欧風 業務用".split()
_TOPICS = "並列処理 型推論 分散合意 画像検索 音声合成 経路探索 文書要約 暗号通信 仮想記憶 強化学習".split()
_AIMS = "の高速化 の省電力化 に関する一考察 の設計と実装 の性能評価 の自動化に向けて".split()
_FAMILIES = "青木 井上 上田 遠藤 岡田 加藤 木村 工藤 小林 斎藤 清水 鈴木 高橋 中村 西田 野口 橋本".split()
_GIVENS = "太郎 花子 次郎 直子 健一 美咲 翔太 陽子 大輔 真理 拓也 恵 誠 彩 浩二 由美".split()
_PLACES = "架空大学 北都工業大学 南海情報研究所 東雲電機 西原大学大学院 中央計算センター".split()
_NUMBERED = re.compile(r"/(category|archive|meeting)/(\d+)/(?:\?page=(\d+))?")


def _framed(title: str, main: str, menu: str) -> str:
    style = "".join(f".u-{n}{{margin:{n}px;padding:{n % 7}px {n % 5}px;color:#{n:03d}}}" for n in range(150))
    script = "".join(f"window.t{n}=function(e){{return track('event-{n}',e.target)}};" for n in range(120))
    footer = "".join(
        f'<li class="footer-item"><a href="/help/{n}.pdf">ご案内 {n}</a></li>' for n in range(30)
    )
    return (
        f'<!doctype html><html lang="ja"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{style}</style><script>{script}</script></head><body>"
        f'<header><a href="/">トップ</a><nav><ul class="menu">{menu}</ul></nav></header>'
        f'<main>{main}</main><footer><ul class="footer-links">{footer}</ul></footer></body></html>'
    )


def _menu(folder: str, pages: int, label: str) -> str:
    sections = range(-(-pages // PAGES_A_SECTION))
    return "".join(f'<li class="menu-item"><a href="/{folder}/{n}/">{label} {n}</a></li>' for n in sections)


def shop_paths(pages: int) -> list[str]:
    places = (divmod(n, PAGES_A_SECTION) for n in range(pages))
    return [f"/category/{section}/" + (f"?page={n + 1}" if n else "") for section, n in places]


def shop_page(path: str, pages: int) -> str | None:
    """A front page that leads to categories, each a listing of many pages."""
    if path == "/":
        return _framed("うつわの店", "<h1>うつわの店</h1>", _menu("category", pages, "カテゴリ"))
    if not (place := _NUMBERED.fullmatch(path)):
        return None
    section, number = int(place[2]), int(place[3] or 1)
    serial = section * PAGES_A_SECTION + number
    chance = random.Random(serial)
    cards = "".join(_card(serial * RECORDS_A_PAGE + n, chance) for n in range(RECORDS_A_PAGE))
    last = min(PAGES_A_SECTION, pages - section * PAGES_A_SECTION)
    pager = "".join(
        f"<span>{n}</span>" if n == number else f'<a href="?page={n}">{n}</a>'
        for n in range(max(2, number - 3), min(last, number + 3) + 1)
    )
    pager += f'<a class="next" href="?page={number + 1}">次へ</a>' if number < last else ""
    main = f'<h1>カテゴリ {section}</h1><ul class="products">{cards}</ul><div class="pager">{pager}</div>'
    return _framed(f"カテゴリ {section}", main, _menu("category", min(pages, 2000), "カテゴリ"))


def long_listing(offers: int) -> str:
    chance = random.Random(0)
    return _framed(
        "全商品", f'<ul class="products">{"".join(_card(n, chance) for n in range(offers))}</ul>', ""
    )


def _card(item: int, chance: random.Random) -> str:
    name = f"{chance.choice(_QUALITIES)} {chance.choice(_GOODS)} {chance.randrange(8, 30)}cm No.{item}"
    price = chance.randrange(30, 3000) * 10
    sizes = ", ".join(f"/images/products/{item}/main_{width}.jpg {width}w" for width in range(160, 1300, 160))
    note = f"毎日の食卓に合う、{chance.choice(_QUALITIES)}の{chance.choice(_GOODS)}です。"
    was = f'<del class="price-was">{price + 500:,}円</del>' if chance.random() < 0.2 else ""
    return f"""
    <li class="product-card grid-item" data-product-id="{item}"
        data-tracking='{{"list":"category","id":{item}}}'>
      <div class="product-card__media">
        <a href="/item/{item}" class="product-card__link" tabindex="-1">
          <img src="/images/products/{item}/main.jpg" srcset="{sizes}" alt="{name}" loading="lazy">
        </a>
      </div>
      <div class="product-card__body">
        <h3 class="product-card__name"><a href="/item/{item}">{name}</a></h3>
        <p class="product-card__note">{note}</p>
        <div class="product-card__prices">{was}
          <span class="price">{price:,}円</span><small>(税込)</small></div>
        <p class="product-card__stock">{"在庫あり" if chance.random() < 0.9 else "売り切れ"}</p>
        <form action="/cart" method="post"><input type="hidden" name="id" value="{item}">
          <button class="button button--primary" type="submit">カートに入れる</button></form>
      </div>
    </li>"""


def program_paths(pages: int) -> list[str]:
    return [f"/meeting/{number}/" for number in range(1, pages + 1)]


def sig_page(path: str, pages: int) -> str | None:
    """A front page that leads to archives, each a list of many meetings."""
    if path == "/":
        return _framed("架空研究会", "<h1>架空研究会</h1>", _menu("archive", pages, "過去の研究会"))
    if not (place := _NUMBERED.fullmatch(path)):
        return None
    number, menu = int(place[2]), _menu("archive", min(pages, 2000), "過去の研究会")
    if place[1] == "archive":
        meetings = range(number * PAGES_A_SECTION + 1, min(pages, (number + 1) * PAGES_A_SECTION) + 1)
        items = "".join(f'<li><a href="/meeting/{n}/">第{n}回</a></li>' for n in meetings)
        return _framed("過去の研究会", f'<ul class="meetings">{items}</ul>', menu)
    chance = random.Random(number)
    title = f"第{number}回架空研究会"
    day = f"{1980 + number // 48 % 45}年{number // 4 % 12 + 1}月{number % 4 * 7 + 1}日"
    venue = chance.choice(_PLACES)
    facts = f'<dl><dt>日時</dt><dd class="dates">{day}</dd><dt>会場</dt><dd class="venue">{venue}</dd></dl>'
    rows = "".join(_talk(n, chance) for n in range(RECORDS_A_PAGE))
    return _framed(title, f'<h1>{title}</h1>{facts}<table class="program">{rows}</table>', menu)


def _talk(position: int, chance: random.Random) -> str:
    start, end = (
        f"{minutes // 60}:{minutes % 60:02d}" for minutes in (540 + 20 * position, 560 + 20 * position)
    )
    first, second, third = chance.sample(_TOPICS, 3)
    people = "，".join(chance.choice(_FAMILIES) + chance.choice(_GIVENS) for _ in range(chance.randint(1, 4)))
    abstract = "".join(
        f"本研究では{chance.choice(_TOPICS)}に着目し，"
        f"従来より{chance.randrange(5, 60)}%少ない資源で動くことを示す．"
        for _ in range(12)
    )
    return (
        f'\n<tr class="talk"><td class="time">{start}-{end}</td><td>'
        f'<p class="title">{first}と{second}を用いた{third}{chance.choice(_AIMS)}</p>'
        f'<p class="people">○{people}（{chance.choice(_PLACES)}）</p>'
        f'<p class="abstract">{abstract}</p></td></tr>'
    )
