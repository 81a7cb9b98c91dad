"""Each list of words does its job, word by word."""

import pytest

from sigcrawl.talks.authors import affiliations
from sigcrawl.talks.authors.english import commonness
from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.layout.affixes import find_affixes, without_affixes
from sigcrawl.talks.layout.field_names import next_field
from sigcrawl.talks.search.sections import names_no_talks
from sigcrawl.talks.titles import events
from sigcrawl.talks.titles.cleaning import clean_title, is_unfinished
from sigcrawl.talks.titles.scoring import is_citation, is_prose, title_score
from tests.talks.programs import read

TITLE = "年輪の数え方"


def words(text):
    return [word.replace("_", " ") for word in text.split()]


def failing(check, listed):
    return [word for word in words(listed) if not check(word)]


FIELD_NAMES = {
    "title": "題目 題\u3000目 タイトル 講演題目 論文題名 演題 表題 論題 講演名 Title Paper_Title",
    "people": """講演者 招待講演者 発表予定者 登壇者 報告者 演者 著者名 話題提供者 講師 氏名 名前 話者
        スピーカー Speaker Invited_Speakers Author(s) Presenter Lecturer Name Presented_by""",
    "coauthors": "共著 共著者 共同発表者 共同研究者氏名 連名者 Co-authors",
    "affiliation": "所属 ご所属 所属機関 Affiliation Institution",
    "abstract": "概要 講演要旨 梗概 あらまし アブストラクト Abstract Summary",
    "time": "時間 時刻 講演時間 Time",
    "dates": "日時 開催日程 期日 期間 時期 開催日 実施日 会期 日付 月日 とき Period Date_and_Time When",
    "venue": "場所 実施場所 開催会場 開催地 開催形式 於 ところ Venue Place Location Where",
    "officials": """座長 チャット座長 司会 委員長 幹事 世話人 発起人 代表者 主査 担当 責任者 講評 チェア
        コーディネータ コメンテーター コンビーナー ファシリテーター オーガナイザー モデレーター 指導教員
        受賞者 連絡先 照会先 送信先 申込先 問い合わせ先 パネリスト パネラー ディスカッサント 指定討論者 引率
        提案者 進行 代表 主催 共催 後援 協賛 Chair Session_Chairs Moderator Organizers Panelists Discussant
        Convener Proposer Program_Committee Contact""",
    "aside": """テーマ 議題 趣旨 略歴 経歴 プロフィール キーワード 参加費 備考 資料 動画 参考文献 主な著書
        住所 電話 対象 定員 地図 最終更新日 Keywords Bio Room E-mail URL DOI Tel Fax Twitter Theme Note
        Last_updated""",
}


@pytest.mark.parametrize("field", FIELD_NAMES)
def test_field_names(field):
    names = [name.replace("_", " ") for name in FIELD_NAMES[field].replace("\n", " ").split(" ") if name]

    assert {name: find_affixes(f"{name}：{TITLE}").field for name in names} == dict.fromkeys(names, field)


def test_field_names_within_a_line():
    listed = "題目 講演者 所属 概要 会場 座長 司会 Title Speaker Affiliation Abstract Chair"

    assert failing(lambda name: next_field(f"鷹村 奏一 {name}: {TITLE}", 0) == 6, listed) == []
    assert next_field("What Is in a Name: A Study of Rivers", 0) is None


def test_kinds_of_talk():
    listed = """招待講演 若手招待講演2 基調講演 特別報告 一般発表 ショートトーク 受賞記念講演 第2報告
        チュートリアル キーノート ポスター 話題提供 ライトニングトーク Invited_Talk Plenary_Lecture
        Full_Paper Keynote Tutorial Talk_3 Presentation_1"""

    assert failing(lambda kind: find_affixes(f"{kind}: {TITLE}").kind == kind, listed) == []


def test_four_digits_in_a_bracket_are_a_number_unless_a_year():
    assert [find_affixes(f"({digits}) {TITLE}").serial for digits in (1234, 2010)] == [True, False]


def test_remarks_and_link_words():
    listed = """仮 仮題 予定 招待 一般 学生 ショート ロング デモ オンライン 現地 英語 LT spotlight oral short
        invited contributed poster demo remote tentative non-archival work_in_progress in_English 120KB
        15+5 20分 10_min 学生賞候補 pp._3-9 スライド 発表資料 予稿 アブスト レジュメ 詳細 pdf slides abstract
        video doi arxiv bibtex handout rings.pdf"""

    assert failing(lambda remark: without_affixes(f"{TITLE} ({remark})") == TITLE, listed) == []


def test_japanese_events():
    assert failing(lambda word: title_score(f"{word}（全員）") < -5, events.WORDS) == []
    assert failing(events.is_event, "開会の辞 閉会式 表彰式 参加者一覧 問い合わせ先 以上 午前 目次") == []
    assert not events.is_event("休憩時間の過ごし方の分析")


def test_a_count_of_talks_is_no_title():
    assert title_score("一般の発表が5件") < -1.6 < title_score("5件の事故に見る雪の重み")


def test_english_events_and_sessions():
    listed = """Coffee_Break Opening_Remarks Lunch Panel_Discussion Best_Paper_Award Group_Photo Wrap-up
        Business_Meeting Q&A Welcome_Reception"""

    assert failing(events.is_event, listed) == []
    assert failing(events.SESSION.search, "セッション2 Session_A 第1部 午後の部 特集 Part_II Track_B") == []
    assert not events.is_event("Closing the Gap between Rivers")
    assert not events.SESSION.search("Session Types for Rivers")


def test_officials_are_no_speakers():
    listed = "担当 代表者 司会 座長 討論者 委員 幹事 世話人 コメンテーター hosted chaired organized edited"

    assert (
        failing(lambda role: read(f"<p>10:00 {TITLE} {role} 鷹村 奏一（霧丘大学）").talks == (), listed) == []
    )


def test_organisations():
    def is_organisation(text):
        return affiliations.affiliation_score(text) >= affiliations.ORGANISATION

    latin = """Univ. Institute College Academy Polytechnic Department Faculty Laboratories Labs Centre
        Inc. Ltd GmbH Corp. Agency Hospital Foundation Museum Research Technologies Professor
        Director CNRS NTT RIKEN"""

    assert (
        failing(lambda word: is_organisation(f"霧丘{word}"), affiliations.WORDS + affiliations.ENDINGS) == []
    )
    assert failing(is_organisation, "霧丘大 霧丘大院理 見本研 見本センター ミホン社 (株)見本 UT_Elmwood") == [
        "UT Elmwood"  # likely, but not sure
    ]
    assert failing(lambda word: is_organisation(f"Elmwood {word}"), latin) == []
    assert failing(affiliations.is_place, "USA Japan The_Netherlands New_Zealand Czech_Republic") == []
    assert failing(lambda text: not is_organisation(text), "誤差の増大 大学における雪の観測") == []


def test_honorifics_and_remarks_beside_a_name():
    def is_alone(line):
        return [(a.name, a.affiliation) for a in read_people(line).authors] == [("鷹村 奏一", "霧丘大学")]

    honorifics = "氏 先生 様 さん 君 博士 教授 名誉教授 講師 助教 研究員 M2 ほか 委員 弁護士"
    remarks = (
        "@taka たかむら D1 学生 非会員 予定 招待 オンライン remote invited Zoom Room_A 20分 ポスター発表"
    )

    assert failing(lambda word: is_alone(f"鷹村 奏一 {word}（霧丘大学）"), honorifics) == []
    assert failing(lambda word: is_alone(f"鷹村 奏一（{word}）（霧丘大学）"), remarks) == []
    assert (
        failing(lambda word: read_people(f"{word} Wei Li").authors[0].name == "Wei Li", "Prof. Dr by") == []
    )


def test_everyday_words_are_no_names():
    assert (
        failing(lambda word: name_score(word) < 0, "画像解析 午後 参加費 会議室 言語理論 東京都 全員") == []
    )
    assert failing(commonness, "Graph Networks Estimation Learning Cloud-based Topological") == []
    assert failing(lambda word: not commonness(word), "Okonkwo Lawrence Gregory") == []


def test_headings_over_other_matters():
    listed = """運営委員 役員 メンバー 参加者 受賞者 論文賞 参考文献 業績 謝辞 連絡先 スポンサー 新着情報
        リンク Committee Organizers People Awards Sponsors References Publications Contact News"""

    assert failing(names_no_talks, listed) == []
    assert failing(lambda text: not names_no_talks(text), "受賞記念講演 委員会企画セッション") == []


def test_words_that_call_a_talk_off():
    def is_off(word):
        return read(f"<h1>第3回研究会</h1><p>10:00 {TITLE}（{word}）<br>鷹村 奏一（霧丘大学）").talks == ()

    assert failing(is_off, "キャンセル 取り下げ 取消 中止 辞退 欠番 withdrawn CANCELLED その2") == ["その2"]


def test_signs_of_prose_citations_and_unfinished_titles():
    prose = "雪を測ります． ご参加ください 詳細は_https://example.org We_will_show_it. In_this_talk_I_count"
    unfinished = "年輪の 雪を 雪と Counting_of Rings_and Rings_using 年輪："

    assert failing(is_prose, prose) == []
    assert failing(is_citation, "Water,_pp._1-9 Water_Vol._3 水文_12巻 Water_(2010). ISBN_4 ©_Elmwood") == []
    assert failing(is_unfinished, unfinished) == []
    assert failing(lambda text: not clean_title(text), "未定 タイトル未定 調整中 TBA To_be_announced") == []
