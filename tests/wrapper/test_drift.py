import pytest

from sigcrawl import offers, talks
from sigcrawl.wrapper.notation import Bounds
from tests.wrapper.pages import OFFERS, TALKS, doubts, format_of, listing, program, titles

ROW = "<tr><td>{title}</td><td>{authors}</td></tr>"
TABLE = '<table class="talks">{}</table>'
PROGRAM = format_of("talks", ROW, region=Bounds('<table class="talks">', "</table>"))
CARD = '<div class="card"><h3>{name}</h3><p class="price">{price}円</p></div>'
SHOP = format_of("offers", '<h3>{name}</h3>{_}<p class="price">{price}</p>')


def with_row(extra):
    return program(ROW, around=TABLE.replace("{}", "{}" + extra))


def test_a_page_that_fits_is_not_mined(monkeypatch):
    monkeypatch.setattr(talks, "mine", None)
    monkeypatch.setattr(offers, "mine", None)
    assert doubts(program(ROW, around=TABLE), PROGRAM) is None
    assert doubts(listing(CARD), SHOP) is None


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>休憩</td><td>10分</td></tr>",
        "<tr><td>午後の部</td><td>座長：田中 一郎（北嶺大学）</td></tr>",
        "<tr><th>座長：田中 一郎（北嶺大学）</th></tr>",
        "<tr><td><s>{}</s></td><td><s>{}</s></td></tr>".format(*TALKS[5]),
    ],
)
def test_breaks_chairs_and_struck_talks_are_neither_records_nor_drift(row):
    assert titles(with_row(row), PROGRAM) == [title for title, _ in TALKS[:4]]
    assert doubts(with_row(row), PROGRAM) is None


@pytest.mark.parametrize(
    "html",
    [
        listing(CARD.replace("</div>", '<p class="maker">通常価格 {was}円</p><p>単品 {was}円</p></div>')),
        listing(CARD, side="<ol><li>人気の湯のみ 1,200円</li></ol>"),
        listing(
            CARD, around='<div>{}<div class="card"><h3>茶筒</h3><p class="price">売り切れ</p></div></div>'
        ),
    ],
)
def test_further_prices_in_a_card_or_a_side_bar_are_not_drift(html):
    assert doubts(html, SHOP) is None


def test_wrapped_titles_may_end_alike():
    assert doubts(program(ROW.replace("{title}", "{title}<br>に向けて"), around=TABLE), PROGRAM) is None


def test_a_page_with_no_records_yet_is_not_drift():
    assert doubts(program(ROW, [], around=TABLE), PROGRAM) is None
    assert doubts(program(ROW, [], around="<p>プログラムは後日掲載します。</p>"), PROGRAM) is None
    assert doubts(listing(CARD, [], around="<p>該当する商品はありません。</p>"), SHOP) is None


@pytest.mark.parametrize(
    ("html", "doubt"),
    [
        (program(ROW, around='<table class="new">{}</table>'), 'records.r_head: `<table class="talks">`'),
        (program("<tr><td>{authors}</td><td>{title}</td></tr>", around=TABLE), "{title} is people"),
        (program("<tr><td>{title}</td><td>第{n}会議室</td></tr>", around=TABLE), "{authors} is not people"),
        (program(ROW.replace("{title}", "{title} <i>学生枠</i>"), around=TABLE), '{title} ends in "学生枠"'),
        (with_row('<tr class="new"><th>{}<br>{}</th></tr>'.format(*TALKS[4])), "left people unread"),
    ],
)
def test_a_changed_program_is_doubted(html, doubt):
    assert doubt in doubts(html, PROGRAM)


@pytest.mark.parametrize(
    ("html", "doubt"),
    [
        (
            listing('<div><h3>{name}</h3><p class="price">{was}円</p><p>特価 {price}円</p></div>'),
            "lower sale",
        ),
        (listing(CARD.replace("price", "cost", 1)), 'the delimiter `<p class="price">` was not found'),
        (listing('<div><h3>{price}円</h3><p class="price">{name}</p></div>'), "{name} is a price"),
        (listing('<div><h3>{name}</h3><p class="price">残り3点</p><p>{price}円</p></div>'), "is no price"),
        (listing('<div><h3>{name}</h3><p class="price">3</p><p>{price}円</p></div>'), "bare number"),
        (listing(CARD, around="<div>{{}}<div><b>{}</b> {}円</div></div>".format(*OFFERS[5])), "left a price"),
    ],
)
def test_a_changed_listing_is_doubted(html, doubt):
    assert doubt in doubts(html, SHOP)


def test_lost_or_misplaced_commondata_is_doubted():
    def with_dates(head):
        format_ = format_of("talks", ROW, commondata={"dates": Bounds(head, "</td>")})
        return doubts(program(ROW, around=TABLE), format_)

    assert with_dates("<th>日時</th>") is None
    assert "commondata.dates.head" in with_dates("<th>開催日</th>")
    assert "commondata.dates is no date" in with_dates("<th>会場</th>")


def test_a_name_may_open_with_a_price():
    name = "1円～ 漆塗りの汁椀 五客そろい 木箱つき 未使用 長期保管品 ふちに小さな欠けあり 写真をご覧ください"
    assert doubts(listing(CARD, [*OFFERS[:3], (name, 500)]), SHOP) is None
