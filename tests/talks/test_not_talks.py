import pytest

from sigcrawl import talks
from sigcrawl.page import Page
from tests.talks.programs import read

PROGRAM = """<h2>プログラム</h2>
<p>10:00 樹木の年輪を音波で数える試み<br>鷹村 奏一（霧丘大学）</p>
<p>10:30 濡れた古文書の乾かし方について<br>鷺山 栞子（見本大学）</p>"""

NOT_TALKS = {
    "chair": "<p>11:00 河川の計測と制御の最前線<br>座長：鳩川 楠雄（朝凪高専）</p>",
    "chair, named first": "<h3>河川の計測と制御の最前線</h3><p>鳩川 楠雄（朝凪高専）［座長］</p>",
    "break": "<p>11:00 開会の挨拶<br>鳩川 楠雄（朝凪高専）</p>",
    "struck out": "<p>11:00 <s>雪の重みを測る屋根瓦の試作</s><br>鳩川 楠雄（朝凪高専）</p>",
    "called off": "<p>11:00 雪の重みを測る屋根瓦の試作（取り下げ）<br>鳩川 楠雄（朝凪高専）</p>",
    "committee": "<h2>運営委員</h2><p>森林の観測を担当する班<br>鳩川 楠雄（朝凪高専）</p>",
    "award": "<h2>優秀論文賞</h2><p>雪の重みを測る屋根瓦の試作<br>鳩川 楠雄（朝凪高専）</p>",
    "its prize": "<h2>第3回研究会 学生奨励賞</h2><p>鳩川 楠雄（朝凪高専）「雪の重みを測る屋根瓦の試作」",
    "legend": "<p>1人当たりの持ち時間は準備を含めて20分．発表者には○印（3月1日 更新）</p>",
    "convener": "<p>11:00 河川の計測と制御の最前線<br>コンビーナー：鳩川 楠雄（朝凪高専）</p>",
    "job": "<h3>Mara Okonkwo (Example Labs)</h3><p>Head of Water and Weather Research</p>",
    "reference": "<p>[1] M. Okonkwo: A theory of canals, J. Water 12 (2010), pp. 1-9.</p>",
    "book": "<p>鳩川 楠雄 著「雪の重みを測る屋根瓦の話」見本書店</p>",
    "edited book": "<p>鳩川 楠雄（編）：雪の重みを測る屋根瓦の話</p>",
    "published": '<p>Mara Okonkwo, "A Theory of Canals and Locks", Elmwood Press, 2010</p>',
    "contact": "<p>研究会についての問い合わせ先<br>鳩川 楠雄（朝凪高専）</p>",
    "secretary": "<p>河川と湖沼の観測研究会幹事<br>鳩川 楠雄（朝凪高専）</p>",
    "grant": "<p>科学研究費補助金 基盤研究(C) 研究代表者 鳩川 楠雄（朝凪高専）</p>",
    "footer": "<footer><p>雪の重みを測る屋根瓦の試作<br>鳩川 楠雄（朝凪高専）</p></footer>",
    "office": "<p>Publicity and Web Chairs<br>Mara Okonkwo (Example Labs)</p>",
    "prize": "<p>最優秀発表賞：雪の重みを測る屋根瓦の試作<br>鳩川 楠雄（朝凪高専）</p>",
    "winners": "<h2>昨年度の研究会における受賞論文の一覧と選考の経緯について</h2>"
    "<p>雪の重みの測り方について<br>鳩川 楠雄（朝凪高専）",
    "example": "<p>題目：○○に関する研究<br>著者：鳩川 楠雄（朝凪高専）</p>",
    "example within": "<p>題目：森林における〇〇の研究<br>著者：鳩川 楠雄（朝凪高専）</p>",
    "summing up": "<p>11:00 まとめ<br>鳩川 楠雄（朝凪高専）</p>",
    "next meeting": "<p>11:00 次回研究会について<br>鳩川 楠雄（朝凪高専）</p>",
    "special issue": "<h2>特集号 採録論文</h2><p>雪の重みを測る屋根瓦の試作<br>鳩川 楠雄（朝凪高専）</p>",
    "cited": "<p>参考：見本庁「雪の重みを測る手続について」</p>",
    "repeat": "<h2>要旨</h2><h3>濡れた古文書の乾かし方について</h3><p>鷺山 栞子（見本大学 理学部）</p>",
}


@pytest.mark.parametrize("extra", NOT_TALKS.values(), ids=NOT_TALKS)
def test_only_the_talks_come_out(extra):
    assert [talk.authors[0].name for talk in read(PROGRAM + extra).talks] == ["鷹村 奏一", "鷺山 栞子"]


@pytest.mark.parametrize(
    "above",
    [
        "<p>山田 太郎 先生（朝凪高専）<br>雪国の屋根をめぐる最近の話題について</p>",
        "<p>11:00 招待講演：山田先生『雪の重みを測る屋根瓦』</p>",
    ],
)
def test_a_guest_who_is_announced_above_the_program_speaks_once(above):
    guest = "<p>11:00 招待講演：雪の重みを測る屋根瓦の試作<br>山田 太郎（朝凪高専）</p>"

    names = [talk.authors[0].name for talk in read(above + PROGRAM + guest).talks]

    assert names == ["鷹村 奏一", "鷺山 栞子", "山田 太郎"]


@pytest.mark.parametrize("caption", ["当番校", "配信元", "運営"])
def test_a_caption_before_an_organisation_is_no_speaker(caption):
    facts = f"<h1>第22回 森林観測研究会</h1><p>今回の話題：森林の観測と制御<br>{caption}：北浜大学</p>"

    assert len(read(facts + PROGRAM).talks) == 2


def test_a_list_of_many_people_under_a_heading_is_no_talk():
    names = ("鷹村 奏一", "鷺山 栞子", "鳩川 楠雄", "森 健", "林 雄介")
    items = "".join(f"<li>{name}（霧丘大学）" for name in names)

    assert read(f"<h1>第3回研究会</h1><h2>森林の観測を支えた人々</h2><ul>{items}</ul>").talks == ()


def test_an_archive_keeps_the_talks_of_its_meetings():
    talks = (
        "<p>樹木の年輪を音波で数える試み<br>鷹村 奏一（霧丘大学）<p>古文書の乾かし方<br>鷺山 栞子（見本大学）"
    )

    assert len(read(f"<h1>これまでの例会</h1><h2>第3回例会</h2>{talks}").talks) == 2


CALL_FOR_PAPERS = """<h1>第12回 森林観測研究会 発表募集</h1>
<p>日時：2024年3月15日（金）</p><p>テーマ：森林の観測と制御および一般</p>
<p>主査：鷹村 奏一（霧丘大学）<br>幹事：鷺山 栞子（見本大学），<br>鳩川 楠雄（朝凪高専）</p>
<p>発表を希望する方は，題目と著者を下記までお送りください．</p><p>照会先：鷺山 栞子（見本大学）</p>"""


def test_a_call_for_papers_gives_its_meeting_and_no_talks():
    program = read(CALL_FOR_PAPERS)

    assert (program.talks, program.meeting.start_date) == ((), "2024-03-15")


def test_explain_names_the_roles_and_labels_or_says_why_there_are_none():
    found = "\n".join(talks.explain(Page(PROGRAM.encode())))
    nothing = talks.explain(Page(CALL_FOR_PAPERS.encode()))

    assert "region 1: 2 talks" in found
    assert "people (2): label body > p: 鷹村 奏一（霧丘大学）" in found
    assert nothing[0].startswith("no talks:")


def test_explain_says_what_weighed_against_a_talk():
    lines = talks.explain(Page((PROGRAM + NOT_TALKS["footer"]).encode()))

    assert "  雪の重みを測る屋根瓦の試作: in the margin" in lines


def test_a_title_that_looks_like_a_citation_is_kept_among_its_like():
    talk = "<p>11:00 雪の観測史 第3巻を読み直す試み<br>鳩川 楠雄（朝凪高専）</p>"

    assert len(read(PROGRAM + talk).talks) == 3


def test_a_signature_under_a_rule_is_no_author():
    mail = (
        "<h1>第3回研究会</h1><pre>13:00 河床の測り方について 鷹村 奏一(霧丘大学)\n"
        "13:30 干潟の測り方について 鷺山 栞子(見本大学)\n\n-- \n鳩川 楠雄\n朝凪大学 大学院 情報科学研究科"
    )

    assert [len(talk.authors) for talk in read(mail).talks] == [1, 1]


@pytest.mark.parametrize(
    "head",
    [
        "<h1>第43回 運営委員会 議事録</h1><p>日時：2026年6月11日（木）",
        "<h1>論文誌「森林観測システム」特集号</h1><p>2026年2月15日発行",
    ],
)
def test_minutes_and_a_special_issue_list_no_talks(head):
    items = """<li>2026年度の活動計画について<br>鷹村 奏一（霧丘大学）
    <li>濡れた古文書の乾かし方について<br>鷺山 栞子（見本大学）"""

    assert read(f"{head}<ol>{items}</ol>").talks == ()
