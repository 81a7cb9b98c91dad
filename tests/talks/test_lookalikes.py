"""Ordinary programs that look a little like a side box, a list of news, a banquet or a list of books."""

import pytest

from sigcrawl.records import Host
from tests.talks.programs import read

TITLES = ["樹木の年輪を音波で数える試み", "濡れた古文書の乾かし方について", "干潟の動きを写真から測る方法"]
NAMES = ["鷹村 奏一", "鷺山 栞子", "鳩川 楠雄"]
NAME = "<h1>第41回 森林観測研究会</h1>"
FACTS = "<p>日時：2024年3月7日(木)<p>会場：見本会館</p>"
ROWS = "<tr><th>日時<td>2024年3月7日(木)<tr><th>会場<td>見本会館"


def talks(form="<p>({n}) {title}<br>{name}（霧丘大学）</p>"):
    pairs = enumerate(zip(TITLES, NAMES, strict=True), 1)
    return [form.format(n=n, title=title, name=name) for n, (title, name) in pairs]


PROGRAM = "".join(talks())


@pytest.mark.parametrize(
    "head",
    [
        f"{NAME}<div>{FACTS}<p>過去の研究会はこちら</div>",
        f"{NAME}<div>{FACTS}<p>第40回の優秀発表賞の表彰式も行います。</div>",
        f"{NAME}<div><p>共催：第12回海洋計測研究会{FACTS}</div>",
        f"{NAME}<div><h2>開催予定</h2>{FACTS}</div>",
        f"{NAME}<table>{ROWS}<tr><th>関連学会<td>見本学会</table>",
        f"{NAME}<table><tr><th>テーマ<td>今後の森林観測{ROWS}</table>",
        f"{NAME}<table><tr><th>共催<td>第12回海洋計測研究会{ROWS}</table>",
        f"{NAME}<h2>研究会および懇親会のご案内</h2>{FACTS}",
        f"{NAME}<div><h2>今後の森林観測を考える</h2>{FACTS}</div>",
        f"{NAME}<div><h2>第3回 森林データシンポジウム</h2>{FACTS}</div>",
        f"<title>森林観測研究会 (1998年設立)</title><h1>森林観測研究会</h1><div><h2>第41回</h2>{FACTS}</div>",
        f"<title>森林観測研究会 - 次回は第47回</title><h1>3月の研究会</h1><div><p>第41回{FACTS}</div>",
        f"{NAME}<p>本日の研究会：2024年3月7日(木)<p>会場：見本会館</p>",
        f"{NAME}<p>日時：2024年3月7日(木)<p>意見交換会あり<p>場所：見本会館</p>",
        f"<h1>第41回研究会・見学会</h1>{FACTS}",
        f"<h1>第41回 森林技術交流会</h1>{FACTS}",
    ],
)
def test_a_meeting_keeps_its_own_facts(head):
    meeting = read(head + PROGRAM).meeting
    assert (meeting.hosts[0].number, meeting.start_date, meeting.venue) == (41, "2024-03-07", "見本会館")


@pytest.mark.parametrize(
    "body",
    [
        f"<p>2024年3月7日</p>{PROGRAM}<p>2024年2月1日 更新",
        f"<ul><li>2024年3月7日(木) 研究会<li>2024年2月1日(木) 原稿締切</ul>{PROGRAM}",
    ],
)
def test_an_earlier_date_below_the_meetings_makes_no_list_of_news(body):
    assert read(NAME + body).meeting.start_date == "2024-03-07"


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><th>回<th>開催日（申込締切）<th>場所<tr><td>第42回研究会<td>2024年6月6日(木)<td>霧丘大学",
        "<tr><td>第42回研究会<td>開催 2024年6月6日(木) 申込受付中<td>霧丘大学",
    ],
)
def test_a_column_that_mentions_deadlines_may_hold_the_meetings_dates(rows):
    rows += "<tr><td>第41回研究会<td>2024年3月7日(木)<td>見本会館"
    rows += "<tr><td>第40回研究会<td>2023年12月7日(木)<td>見本会館"
    mentions = read(f"<h1>森林観測研究会</h1><table>{rows}</table>").mentions
    assert {"2024-03-07", "2023-12-07"} <= {each.meeting.start_date for each in mentions}


@pytest.mark.parametrize(
    ("head", "hosts"),
    [
        (
            "2023年度 第41回森林観測研究会・第12回海洋計測研究会",
            [("森林観測研究会", 41), ("海洋計測研究会", 12)],
        ),
        (
            "第12回海洋計測研究会・2023年度第4回森林観測研究会",
            [("海洋計測研究会", 12), ("森林観測研究会", 4)],
        ),
        ("森林観測研究会</h1><p>毎年 4回 研究会を開催", [("森林観測研究会", None)]),
    ],
)
def test_each_host_keeps_its_number(head, hosts):
    assert read(f"<h1>{head}</h1>{FACTS}{PROGRAM}").meeting.hosts == tuple(Host(*each) for each in hosts)


def test_a_day_or_a_time_within_a_phrase_is_not_the_next_talks():
    first, second, third = talks()
    theme, notice = "<h4>10:00-11:00 特別企画「3月11日の記憶」</h4>", "<p>※会場は18:00に閉まります</p>"
    theme += "<p>セッション1（3月8日から移動）</p>"
    program = read(f"{NAME}{FACTS}{theme}{first}<h4>11:00-12:00 一般</h4>{second}{notice}{third}")
    assert {talk.date for talk in program.talks} == {"2024-03-07"}
    assert [talk.start for talk in program.talks] == ["10:00", None, None]


def test_times_stand_above_the_talks_if_the_first_has_a_label():
    first, second, _ = talks()
    program = read(f"{NAME}{FACTS}<p>時間：10:00</p>{first}<p>10:30</p>{second}<p>11:00<p>休憩")
    assert program.talks[1].start == "10:30"


@pytest.mark.parametrize(
    "form", ["<p>({n}) {title}<br>{name}（朝凪新聞社）", "<p>招待講演：{title}<br>{name}（見本出版）"]
)
def test_a_speaker_may_work_for_a_publisher(form):
    assert [talk.title for talk in read(NAME + FACTS + "".join(talks(form))).talks] == TITLES


@pytest.mark.parametrize("frame", ["<div class='container sidebar'>{}</div>", "<h2>特集号連動企画</h2>{}"])
def test_a_programs_frame_may_sound_like_something_else(frame):
    assert [talk.title for talk in read(NAME + FACTS + frame.format(PROGRAM)).talks] == TITLES


def test_the_next_talks_number_is_no_footnote():
    program = f"<p>1. {TITLES[0]}<br>{NAMES[0]}<sup>2</sup><br>2. 大学図書館の未来<br>{NAMES[1]}<sup>1</sup>"
    found = read(f"{NAME}{FACTS}{program}<p>1 霧丘大学<br>2 見本大学").talks
    assert [talk.title for talk in found] == [TITLES[0], "大学図書館の未来"]


def test_a_rule_may_underline_a_title():
    titles = ["On the Complexity of Moss", "A Note on Secure Sorting of Trees", "Learning to Count Leaves"]
    people = ["Mara Okonkwo", "Ken Hori", "Aoi Onodera"]
    text = "".join(
        f"{a}\n==========\n{b} (Elmwood University)\n\n" for a, b in zip(titles, people, strict=True)
    )
    assert [talk.title for talk in read(f"<h1>3rd Workshop on Forests</h1><pre>{text}</pre>").talks] == titles


def test_years_that_tell_titles_apart_are_no_tags():
    program = "".join(talks("<p>({n}) {title}（202{n}年版）<br>{name}（霧丘大学）"))
    assert [talk.title[-7:-1] for talk in read(NAME + FACTS + program).talks] == [
        f"202{n}年版" for n in "123"
    ]


@pytest.mark.parametrize(("label", "count"), [("", 1), ("最新の", 0), ("併催の海洋計測研究会の", 0)])
def test_a_page_claims_only_its_own_program(label, count):
    assert len(read(f"{NAME}{FACTS}<p><a href=p2.html>{label}プログラム</a>").mentions) == count


@pytest.mark.parametrize("title", ["屋外で読める表示装置の試作（電子ペーパー）", "まとめ サイトの文章の分析"])
def test_a_title_may_look_a_little_like_a_remark_or_a_closing(title):
    program = f"{NAME}{PROGRAM}<p>(4) {title}<br>森 翼（霧丘大学）"

    assert read(program).talks[-1].title == title
