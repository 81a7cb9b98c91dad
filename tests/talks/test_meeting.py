import pytest

from sigcrawl.records import Host
from tests.talks.programs import read

TALK = "<p>樹木の年輪を音波で数える試み<br>鷹村 奏一（霧丘大学）</p>"
OTHER = "<p>濡れた古文書の乾かし方について<br>鷺山 栞子（見本大学）</p>"


@pytest.mark.parametrize(
    ("head", "start", "end"),
    [
        ("日時：令和元年７月１９日（金）<p>平成31年4月10日 掲載", "2019-07-19", "2019-07-19"),
        ("申込締切：2019年6月1日<br>日時：2019年7月31日(水)～1日(木)", "2019-07-31", "2019-08-01"),
        ("日時：2019年7月24日(水) 13:00-18:00<br>25日(木) 9:00-12:00", "2019-07-24", "2019-07-25"),
        ("<table><tr><th>日時<td>2019年7月24日<tr><td><td>2019年7月25日</table>", "2019-07-24", "2019-07-25"),
        ("日時：'19年7月24日～25日", "2019-07-24", "2019-07-25"),
        ("日時：2019年7月24日（水）（予備日：7月25日（木））", "2019-07-24", "2019-07-24"),
        ("<p>2026年12月20日 更新<p>日時：3月12日（金）", "2027-03-12", "2027-03-12"),
        ("日時：2027年3月12日（金）13:00～17:00 表彰式あり", "2027-03-12", "2027-03-12"),
        ("<p>設立：1998年<p>日時：3月12日（金）", None, None),
        ("<p>表彰式：2027年3月5日（金）", None, None),
        ("日時：97年7月24日", "1997-07-24", "1997-07-24"),
        ("期間：2019年12月30日～1月2日", "2019-12-30", "2020-01-02"),
        ("<h1>2019年度 第2回 森林研究会</h1>【日\u3000時】1月19日（日）", "2020-01-19", "2020-01-19"),
        ("<h1>森林研究会（2022年）</h1>日程：4月18日・19日<p>Copyright 2025", "2022-04-18", "2022-04-19"),
        ("2019年7月19日(金)から21日(日)まで、見本会館にて開催します。", "2019-07-19", "2019-07-21"),
        ("Date: 19 (Fri) - 21 (Sun) July, 2019", "2019-07-19", "2019-07-21"),
        ("<h1>Canal Workshop</h1>July 30 - August 2, 2019", "2019-07-30", "2019-08-02"),
        ("日時：7月19日（金）<p>Copyright 2019", None, None),
        ("日時：7月19日（金）<p>2020年の研究会もあります", None, None),  # a Sunday in that year
    ],
)
def test_dates(head, start, end):
    meeting = read(head + TALK + OTHER).meeting

    assert (meeting.start_date, meeting.end_date) == (start, end)


@pytest.mark.parametrize(
    ("name", "society", "hosts"),
    [
        ("見本学会 第１２回 森林観測研究発表会", "見本学会", [("森林観測研究会", 12)]),
        ("第二十三回森林観測研究会のご案内", None, [("森林観測研究会", 23)]),
        ("森林観測研究会（第5回）", None, [("森林観測研究会", 5)]),
        ("第252回ABC・第68回XYZ合同研究発表会", None, [("ABC", 252), ("XYZ", 68)]),
        ("第9回森林観測・第4回海底測量合同研究発表会", None, [("森林観測研究会", 9), ("海底測量研究会", 4)]),
        ("森林観測研究会 165回研究発表会", None, [("森林観測研究会", 165)]),
        ("2019年度 第2回（通算第9回）森林観測研究会", None, [("森林観測研究会", 9)]),
        ("第9回（2019年度第2回）森林観測研究会", None, [("森林観測研究会", 9)]),
        ("2019年度第2回 森林観測研究会", None, [("森林観測研究会", 2)]),
        ("第60回森林観測研究会 / The 60th SIG-FO", None, [("森林観測研究会", 60)]),
        ("2019年2月研究会（第145回）", None, [(None, 145)]),
        ("SIG-FO #9", None, [("SIG-FO", 9)]),
        ("The 3rd Workshop on Canals", None, [("Workshop on Canals", 3)]),
    ],
)
def test_society_sigs_and_numbers(name, society, hosts):
    meeting = read(f'<a href="old">第1回 別の研究会</a><h1>{name}</h1>{TALK}').meeting

    assert (meeting.society, meeting.hosts) == (society, tuple(Host(*host) for host in hosts))


@pytest.mark.parametrize(
    "head",
    [
        "<p>会\u3000場：見本会館（〒100-0001 架空区1-1）",
        "<p>会場：「見本会館」",
        "<p>会場：見本会館 [<a href=map>地図</a>]",
        "<p>会場：<s>架空大学</s> → 見本会館",
        "<p>開催地：架空市<br>会場：見本会館",
        "<p>懇親会会場：ホテル架空<br>研究会会場：見本会館",
        "<dl><dt>場所 / Venue<dd>見本会館</dl>",
        "<h3>懇親会</h3><p>会場：架空食堂<h3>開催場所</h3><p>ハイブリッド開催<br>現地会場：見本会館",
        "<h1>森林研究会</h1><p>2019年7月19日(金) 於 見本会館",
        "<h1>森林研究会</h1><p>2019年7月19日(金)、見本会館にて開催します。",
    ],
)
def test_venue(head):
    assert read(f"{head}<h2>プログラム</h2>{TALK}{OTHER}").meeting.venue == "見本会館"


def when(program):
    return [(talk.date, talk.start) for talk in program.talks]


def test_a_talk_takes_the_time_of_a_slot_only_if_it_is_alone_there():
    third = TALK.replace("樹木", "竹林")
    html = f"日時：2024年3月15日～16日<h2>1日目</h2>10:00-11:00{TALK}{OTHER}<h2>16日(土)</h2>1:30 PM{third}"

    assert when(read(html)) == [("2024-03-15", None), ("2024-03-15", None), ("2024-03-16", "13:30")]


def test_days_head_the_columns_and_the_rows_of_a_table():
    head = "日時：2024年3月15日～16日"
    columns = f"<table><tr><th><th>3/15<th>3/16<tr><td>10:00<td>{TALK}<td>{OTHER}</table>"
    rows = f"<table><tr><td>3/15<td rowspan=2>換気<td>10:00<td>{TALK}<tr><td>3/16<td>10:00<td>{OTHER}</table>"

    for table in (columns, rows):
        assert when(read(head + table)) == [("2024-03-15", "10:00"), ("2024-03-16", "10:00")]


def test_a_timetable_of_names_gives_the_times_of_a_list_of_talks():
    timetable = "<table><tr><td>9:00<td>鷺山 栞子<tr><td>9:30<td>鷹村 奏一</table>"

    program = read(f"日時：2024年3月15日{timetable}<h2>講演の内容</h2>{TALK}{OTHER}")

    assert [talk.start for talk in program.talks] == ["09:30", "09:00"]


def test_session_and_abstract():
    program = read(f"<h3>セッション1: 計測</h3>{TALK}<p>概要：水位を測る。<br>精度も示す。</p>{OTHER}")

    assert [(talk.session, talk.abstract) for talk in program.talks] == [
        ("セッション1: 計測", "水位を測る。精度も示す。"),
        ("セッション1: 計測", None),
    ]


def test_an_archive_page_gives_each_talk_its_own_meeting():
    html = f"""<h1>過去の研究会</h1>
    <h2>第6回研究会</h2><p>日時：2024年3月15日<br>会場：見本会館</p>{TALK}
    <h2>第5回研究会</h2><p>日時：2023年9月1日</p>{OTHER}"""

    program = read(html)

    meetings = [talk.meeting or program.meeting for talk in program.talks]
    assert [(m.hosts, m.venue) for m in meetings] == [
        ((Host(None, 6),), "見本会館"),
        ((Host(None, 5),), None),
    ]
    assert [talk.date for talk in program.talks] == ["2024-03-15", "2023-09-01"]


def test_the_words_before_a_programs_day_are_no_venue():
    head = "<h1>Canal Workshop 2019</h1><div>PROGRAM FOR WEDNESDAY, JULY 24TH</div>"

    assert read(head + TALK + OTHER).meeting.venue is None


@pytest.mark.parametrize(
    ("above", "facts"),
    [
        ("", ("2019-03-04", "2019-03-05", "見本会館")),
        ("<p>2018年11月1日(木)", ("2018-11-01", "2018-11-01", None)),
    ],
)
def test_the_program_under_the_next_meetings_facts_is_that_meetings(above, facts):
    notice = "<h2>次回の研究会</h2><p>日時：2019年3月4日(月)～5日(火)<br>会場：見本会館"
    meeting = read(f"<h1>森林観測研究会</h1>{above}{notice}{TALK}{OTHER}").meeting

    assert (meeting.start_date, meeting.end_date, meeting.venue) == facts


def test_the_next_meetings_heading_is_no_affiliation_of_the_talk_above():
    head = "<hr><b>第{}回研究会</b><br>2019年{}月4日～5日\u3000於 見本大学 百年記念館"
    program = read(head.format(45, 3) + TALK + head.format(46, 6) + OTHER)

    assert [talk.authors[0].affiliation for talk in program.talks] == ["霧丘大学", "見本大学"]
    assert program.talks[1].meeting.hosts[0].number == 46


def test_an_organisation_in_the_next_paragraph_is_no_second_affiliation():
    talks = read(f"<h1>第3回研究会</h1>{TALK}{OTHER}<p>朝凪大学 情報科学研究科").talks

    assert [talk.authors[0].affiliation for talk in talks] == ["霧丘大学", "見本大学"]


def test_an_archives_headings_may_give_the_dates_before_the_number():
    head = "<dt>2017年{}月26日(木)～27日(金) 第{}回（{}）<dd>"
    archive = head.format(1, 41, "見本会館") + TALK + head.format(10, 42, "霧丘大学 講堂") + OTHER
    program = read(f"<h1>これまでの研究会</h1><dl>{archive}</dl>")
    meetings = program.meeting, program.talks[1].meeting

    assert [(each.hosts[0].number, each.end_date, each.venue) for each in meetings] == [
        (41, "2017-01-27", "見本会館"),
        (42, "2017-10-27", "霧丘大学 講堂"),
    ]


def test_an_archive_table_may_number_its_meetings_under_a_header():
    row = "<tr><td rowspan=2>{}<td rowspan=2>2017年{}月26日(木)<td>{}<td>鷹村 奏一（霧丘大学）"
    row += "<tr><td>{}<td>鷺山 栞子（見本大学）"
    first = row.format(41, 1, "樹木の年輪を音波で数える試み", "濡れた古文書の乾かし方について")
    second = row.format(42, 10, "影の長さからの葉面積の推定", "林道における経路探索の高速化")
    program = read(f"<table><tr><th>回<th>開催日<th>題目<th>発表者{first}{second}</table>")
    meetings = [talk.meeting or program.meeting for talk in program.talks]

    assert [(each.hosts[0].number, each.start_date) for each in meetings] == [
        *[(41, "2017-01-26")] * 2,
        *[(42, "2017-10-26")] * 2,
    ]


def test_the_date_of_a_letter_is_not_its_meetings():
    letter = "<p>2017年9月26日<p>会員各位<h2>第42回研究会開催通知</h2><p>1．2017年10月26日(木)～27日(金)"

    assert read(letter + TALK + OTHER).meeting.start_date == "2017-10-26"


@pytest.mark.parametrize(
    ("second", "numbers"),
    [
        ("第41回 森林観測研究会", [101, 41]),
        ("第100回 海底測量研究会", [101]),
        ("併催：第3回 森林観測研究会", [101]),
    ],
)
def test_a_joint_meeting_may_name_each_host_on_a_line_of_its_own(second, numbers):
    meeting = read(f"<p>第101回 海底測量研究会<br>{second}<p>日時：2017年5月18日{TALK}{OTHER}").meeting

    assert [host.number for host in meeting.hosts] == numbers


def test_a_posts_date_gives_way_to_a_sentence_that_says_when_the_meeting_is_held():
    post = "<h1>第41回 森林観測勉強会</h1><p>Apr 28, 2017 • admin<p>5月18日(木)に見本会館で開催します。"

    assert read(f"{post}<p>2017年の初回です。<h2>発表</h2>{TALK}{OTHER}").meeting.start_date == "2017-05-18"


@pytest.mark.parametrize(("number", "sig"), [(43, "森林観測研究会"), (42, None)])
def test_a_wikis_page_name_gives_way_to_a_heading_that_names_the_sig(number, sig):
    meeting = read(f"<h1>第43回研究会</h1><h2>第{number}回 森林観測研究会</h2>{TALK}{OTHER}").meeting

    assert meeting.hosts == (Host(sig, 43),)


@pytest.mark.parametrize(
    ("head", "sig"),
    [
        ("<h1>第44回研究発表会の中止について</h1>", None),
        ("<h1>【重要】第44回研究発表会 日程変更のお知らせ</h1>", None),
        ("<h1>森林観測若手の集い 第44回</h1>", "森林観測若手の集い"),
        ("<p>トレース: • 第44回研究会", None),
        ("<title>第44回研究会 [森林観測研究会]</title>", "森林観測研究会"),
        ("<h1>情報処理学会 森林観測研究会</h1><h2>第44回研究会</h2>", "森林観測研究会"),
        ("<h1>これまでの研究会</h1><h2>第44回研究会</h2>", None),
    ],
)
def test_only_a_sigs_name_names_the_sig(head, sig):
    assert read(head + TALK + OTHER).meeting.hosts == (Host(sig, 44),)


def test_a_plan_takes_its_year_from_the_pages_heading():
    rows = "<tr><td>第44回<td>3月12日（金）<td>見本会館<tr><td>第45回<td>6月11日（金）<td>霧丘大学"
    mentions = read(f"<h1>2027年の開催予定</h1><table>{rows}</table>").mentions

    assert [each.meeting.start_date for each in mentions] == ["2027-03-12", "2027-06-11"]
