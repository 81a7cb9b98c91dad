"""Small pages with invented people and shops, and formats written in place."""

from sigcrawl.extraction import read_with_format
from sigcrawl.page import Page
from sigcrawl.wrapper import Format, apply_format
from sigcrawl.wrapper.notation import Pattern

TALKS = [
    ("潮位の記録から船の遅れを予測する手法の提案", "青柳 健太（北嶺大学）"),
    ("手書きの楽譜を読み取るための画像処理の検討", "森下 真由美，石橋 直樹（南浜大学）"),
    ("果樹園における害虫の自動計数システムの開発", "大久保 翔太（白樺台大学）"),
    ("雪道を歩く人のための経路案内の設計と評価", "西田 陽子（青葉野工業大学），中川 誠（北嶺大学）"),
    ("古い地図の地名を検索する索引の構築について", "藤田 直子（瀬戸内情報大学）"),
    ("図書館の貸出履歴を用いた書架配置の最適化", "松井 大輔，岡本 恵（南浜大学）"),
    ("町内放送の聞き取りやすさを高める音声合成の研究", "長谷川 拓也（白樺台大学）"),
    ("畑の土壌水分を測る低消費電力センサの試作", "村上 由美（北嶺大学）"),
]
OFFERS = [
    ("藍染の手さげ袋", 2800),
    ("檜の弁当箱 二段", 6600),
    ("南部鉄の急須", 12100),
    ("真鍮の箸置き", 990),
    ("漆塗りの汁椀", 4400),
    ("麻のふろしき 大", 3300),
    ("竹の茶こし", 770),
    ("白磁の花びん", 8250),
]


def page(html, url=None):
    return Page(html.encode(), url)


def format_of(kind, *patterns, context=(), ignore=(), **rest):
    listed = (tuple(map(Pattern, texts)) for texts in (patterns, context, ignore))
    return Format(kind, next(listed), context=next(listed), ignore=next(listed), **rest)


def rows(html, *patterns, kind="talks", **rest):
    return apply_format(format_of(kind, *patterns, **rest), page(html)).fields.rows


def pairs(html, *patterns, **rest):
    return [(row.get("title"), row.get("authors")) for row in rows(html, *patterns, **rest)]


def program(row, talks=TALKS[:4], around="<ul>{}</ul>", number=12):
    listed = "\n".join(row.format(title=t, authors=a, n=n, hour=9 + n) for n, (t, a) in enumerate(talks, 1))
    return (
        f"<html><head><title>第{number}回 海辺情報研究会</title></head>"
        f"<body><h1>第{number}回 海辺情報研究会</h1><table><tr><th>日時</th><td>2024年3月{number}日</td></tr>"
        f"<tr><th>会場</th><td>北嶺大学 {number}号館</td></tr></table>"
        f"<h2>プログラム</h2>{around.format(listed)}<p>幹事：田中 一郎（北嶺大学）</p></body></html>"
    )


def listing(row, offers=OFFERS[:4], around='<div class="goods">{}</div>', side=""):
    listed = "\n".join(row.format(name=name, price=f"{p:,}", was=f"{p * 2:,}", n=p) for name, p in offers)
    return (
        "<html><head><title>器と道具 | 月見商店</title></head><body><header>5,500円以上で送料無料</header>"
        f"<aside>{side}</aside><main><h1>器と道具</h1>{around.format(listed)}</main></body></html>"
    )


def titles(html, format_):
    return [talk.title for talk in read_with_format(page(html), format_).content.talks]


def prices(html, format_):
    return [(offer.name, offer.price) for offer in read_with_format(page(html), format_).content.offers]


def doubts(html, format_):
    drift = read_with_format(page(html), format_).drift
    return " | ".join(drift.doubts) if drift else None
