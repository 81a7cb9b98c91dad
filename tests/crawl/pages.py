"""Small invented sites to crawl."""

_TOPICS = "並列処理 型推論 分散合意 画像検索 音声合成 経路探索 文書要約 暗号通信".split()
_PEOPLE = "青木太郎 井上花子 上田次郎 遠藤直子 岡田健一 加藤美咲 木村翔太".split()


def page(body, title="架空研究会"):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


def links(*hrefs, text="link"):
    return "".join(f'<p><a href="{href}">{text}</a></p>' for href in hrefs)


def titles_of(number, talks=3):
    return [f"{_TOPICS[(number + n) % 8]}のための手法{number}-{n}の提案と評価" for n in range(talks)]


def talk_table(number, talks=3):
    rows = "".join(
        f"<tr><td>{10 + n % 12}:00-{10 + n % 12}:30</td><td>{title}</td>"
        f"<td>○{_PEOPLE[n % 7]}，{_PEOPLE[(n + 3) % 7]}（架空大学）</td></tr>"
        for n, title in enumerate(titles_of(number, talks))
    )
    return f"<h2>プログラム</h2><table>{rows}</table>"


def program(number, talks=3, extra=""):
    heading = f"第{number}回架空研究会"
    facts = f"<p>日時: {1990 + number // 12}年{number % 12 + 1}月10日</p><p>会場: 架空大学 講堂</p>"
    return page(f"<h1>{heading}</h1>{facts}{talk_table(number, talks)}{extra}", heading)


def sig_site(meetings=3):
    programs = {f"/{number}.html": program(number) for number in range(1, meetings + 1)}
    return {"/": page(links(*programs, text="プログラム")), **programs}


def listing(prices, next_href=None, extra=""):
    cards = "".join(
        f'<li class="card"><a href="/item/{name}"><img src="/{name}.jpg"><h3>Teapot {name}</h3></a>'
        f'<p class="price">{price:,}円</p></li>'
        for name, price in prices.items()
    )
    pager = f'<div class="pager"><a href="{next_href}">次へ</a></div>' if next_href else ""
    return page(f'<h1>Teapots</h1><ul class="products">{cards}</ul>{pager}{extra}', "Teapots")


def stock(letter, count=4):
    return {f"{letter}{n}": 1000 + 110 * n for n in range(count)}


def shop_site(pages=3):
    return {
        "/" if n == 1 else f"/?page={n}": listing(stock(f"P{n}x"), f"/?page={n + 1}" if n < pages else None)
        for n in range(1, pages + 1)
    }
