"""The day and the time that a line above a talk states."""

import pytest

from tests.talks.programs import read

HEAD = "<h1>第9回 森林観測研究会</h1><p>日時：2019年7月24日(水)～26日(金)<h2>プログラム</h2>"
FIRST = "<p>(1) 樹木の年輪を音波で数える試み<br>鷹村 奏一（霧丘大学）</p>"
SECOND = "<p>(2) 濡れた古文書の乾かし方について<br>鷺山 栞子（見本大学）</p>"
BOTH = [("2019-07-24", "09:00"), ("2019-07-25", "13:00")]


def when(program):
    return [(talk.date, talk.start) for talk in read(HEAD + program).talks]


def filled(form):
    return (
        form.format(day=24, nth=1, weekday="水", name="Wednesday", time="9:00～9:30"),
        form.format(day=25, nth=2, weekday="木", name="Thursday", time="13:00～13:30"),
    )


@pytest.mark.parametrize("tag", ["p", "h3"])
@pytest.mark.parametrize(
    "form",
    [
        "■セッション{nth}：森林の計測と保全（7月{day}日 {time}）",
        "■セッション{nth}：森林の計測と保全（7/{day} {time}）座長：鳩川 楠雄（見本工大）",
        "● FO-{nth} 樹木と土壌の計測【{day}日 {time} A会場】",
        "[特別講演 7月{day}日 {time}]",
        "[7/{day} ({weekday}) {time}] 計測セッション (1 件)（1 件 30 分：25 分講演, 5 分質疑）",
        "7月{day}日<br>【一般講演：{time}】",
        "7月{day}日<br>＜{time}＞",
        "7月{day}日<br>◆森林の計測 {time} (大会議室)",
        "7月{day}日<br>一般セッション<br>時間：{time}<br>座長：鳩川 楠雄",
        "セッションA<br>日時：7月{day}日({weekday}) {time}<br>場所：A会場",
        "■{nth}日目（{day}日）午前の部<br>{time}",
        "【第{nth}日】 {time}",
        "7月{day}日({weekday})のプログラム<br>{time}",
        "{name} (7/{day})<br>{time}",
    ],
)
def test_a_line_above_a_talk_may_state_its_day_and_time_anywhere(form, tag):
    first, second = filled(form)

    assert when(f"<{tag}>{first}</{tag}>{FIRST}<{tag}>{second}</{tag}>{SECOND}") == BOTH


def test_a_time_field_in_the_row_above_is_not_the_previous_talks():
    table = "<table><tr><td colspan=2>1A-{} (時間: {})<tr><td>題名<td>{}<tr><td>著者<td>{}</table>"
    program = table.format(1, "13:00 - 13:20", "樹木の年輪を音波で数える試み", "鷹村 奏一（霧丘大学）")
    program += table.format(2, "13:20 - 13:40", "濡れた古文書の乾かし方について", "鷺山 栞子（見本大学）")

    assert when(program) == [(None, "13:00"), (None, "13:20")]


def test_time_fields_below_talks_stay_theirs_when_the_last_has_none():
    first, second = filled("<p>講演時間：7/{day} {time}")
    last = "<p>(3) 干潟の動きを写真から測る方法<br>鳩川 楠雄（見本工大）"

    assert when(FIRST + first + SECOND + second + last) == [*BOTH, (None, None)]


@pytest.mark.parametrize(
    "line",
    ["スライドの提出締切は 7月25日 12:00 （厳守）", "会場の受付は7月25日の9:00から一階のロビーで行います。"],
)
def test_a_notice_above_a_talk_gives_it_no_day_or_time(line):
    assert when(f"<p>{line}{FIRST}") == [(None, None)]


def test_a_time_that_ends_each_talks_card_is_not_the_next_talks():
    program = f"<div>{FIRST}<p>9:00-9:30</div><div>{SECOND}<p>13:00-13:30</div>"

    assert when(program) == [(None, "09:00"), (None, "13:00")]


def test_a_closing_time_leaves_the_times_above_the_talks_theirs():
    assert when(f"<p>9:00{FIRST}<p>13:00{SECOND}<p>13:30") == [(None, "09:00"), (None, "13:00")]
