"""What a page's statements give its meeting, and what they do not."""

import pytest

from sigcrawl.records import Host
from sigcrawl.records.programs import Basis, YearlessDay
from sigcrawl.talks.meeting.dates import start_time
from tests.store.sites import HOST, read, talks

NAME = "<h1>第22回 森林観測研究会</h1>"


def dates(html):
    meeting = read(html).meeting
    return meeting.start_date, meeting.end_date


@pytest.mark.parametrize(
    "statement",
    [
        "<p>申込締切：2024年9月1日(日)",
        "<h2>重要な日程</h2><table><tr><th>日程<th>内容<tr><td>2024年9月1日(日)<td>受付開始</table>",
        "<table><tr><td>原稿提出<td>2024年9月1日(日)</table>",
        "<table><tr><th>期間<th>会員<tr><td>2024年9月1日～9月30日<td>5,000円</table>",
        "<dl><dt>Notification<dd>September 1, 2024</dl>",
        "<p>Camera-ready:<br>September 1, 2024",
        "<h2>新着情報</h2><ul><li>2024年9月1日(日) ページを新しくしました</ul>",
        "<ul><li>Sep. 1, 2024: The site is up</ul>",
        "<div class=entry-meta>2024年9月1日</div>",
        "<p>第23回は2025年3月4日に開催します。",
        "<p>日時：2024年9月1日または9月8日",
        "<h2>懇親会</h2><p>日時：2024年9月1日(日)",
        "<h2>見学会</h2><p>日時：2024年9月1日(日)",
        "<p>ようこそ<p>どなたでも参加できます<p>冬季休業：2024年12月29日～2025年1月3日",
        "<h2>Dates</h2><dl><dt>Decisions<dd>September 1, 2024</dl>",
        "<h2>参加申込</h2><p>期間：2024年8月1日～8月10日",
    ],
)
def test_what_never_dates_a_meeting(statement):
    assert dates(NAME + statement) == (None, None)


@pytest.mark.parametrize(
    "statement",
    [
        "<h2>日時・場所</h2><ul><li>2024年9月2日(月)～3日(火) ※終了後に懇親会があります</ul>",
        "<table><tr><td>Papers due<td>June 1, 2024<tr><td>Workshop<td>September 2-3, 2024</table>",
        "<table><tr><th>日時<th>会場<tr><td>2024.9.2-9.3<td>見本会館</table>",
        "<ul><li>会期<ul><li>初日 2024年9月2日<li>最終日 2024年9月3日</ul></ul>",
        "<p>日時：2024年9月2日(月)・3日(火)<br>（9月4日(水)の海底測量研究会と連続開催）",
        "<p>2024年10月1日</p><p>2024年9月2日から3日まで、見本会館で開催しました。",
        "<p>日時：2024年9月2日(月) → 3日(火)",
        "<p>日時：2024年9月2日13:00より3日15:00まで",
        "<p>日にち：2024年9月2日～3日",
        "<p>2024.9.2 Mon – 9.3 Tue",
        "<p>Monday 2nd and Tuesday 3rd September 2024",
    ],
)
def test_what_does(statement):
    assert dates(NAME + statement + talks()) == ("2024-09-02", "2024-09-03")


def test_a_meeting_ends_no_earlier_than_its_last_talk_unless_that_day_is_a_slip():
    page = f"{NAME}<p>日時：2024年9月2日(月)から<h2>9月2日(月)</h2>{talks()}<h2>{{}}</h2>{talks(4)}"
    assert dates(page.format("9月4日(水)")) == ("2024-09-02", "2024-09-04")
    assert dates(page.format("9月4日(月)")) == ("2024-09-02", "2024-09-02")


def test_days_with_no_year_are_kept_for_the_site_to_date():
    program = read(
        f"<h2>2月29日(月)</h2>{talks()}<p>1970年代から続く{'観測と、' * 40}</p><h2>3月1日</h2>{talks(4)}"
    )

    assert program.meeting.start_date is None
    assert program.meeting.yearless == (YearlessDay(2, 29, 0), YearlessDay(3, 1))
    assert {(talk.date, talk.day) for talk in program.talks} == {(None, (2, 29, None)), (None, (3, 1, None))}


def test_sessions_take_their_days_from_an_overview():
    overview = "".join(
        f"<table><tr><th colspan=2>{day}<tr><td>10:00<td>セッション{n}: 計測 [60分]</table>"
        for n, day in ((1, "9/2"), (2, "9/3"))
    )
    sessions = f"<h2>セッション1</h2>{talks(0, 2, timed=False)}<h2>セッション2</h2>{talks(2, 2, timed=False)}"
    program = read(f"<h1>CanalSys 2024</h1>{overview}{sessions}")
    assert [talk.date for talk in program.talks] == ["2024-09-02"] * 2 + ["2024-09-03"] * 2


def test_sessions_that_are_counted_anew_each_day_keep_their_days():
    day = "<h2>9月{}日</h2><table><tr><td>セッション1<tr><td>{}</table>"
    program = read(
        f"<h1>CanalSys 2024</h1>{day.format(2, talks(0, 2))}<h2>9月3日</h2><h3>セッション1</h3>{talks(2, 2)}"
    )
    assert [talk.date for talk in program.talks] == ["2024-09-02"] * 2 + ["2024-09-03"] * 2


@pytest.mark.parametrize(
    ("written", "start"),
    [("14h-14h50", "14:00"), ("10h30", "10:30"), ("1330--1400", "13:30"), ("2.35 – 3.10 PM", "14:35")],
)
def test_times(written, start):
    assert start_time(written) == start


@pytest.mark.parametrize(
    "statement",
    [
        "<p>日時：2024年3月8日(金) → 4月19日(金)に変更",
        "<p>日時：2024年3月8日 ⇒ 2024年4月19日",
        "<p>日時：<s>2024年3月8日(金)</s> 4月19日(金)",
        "<p>日時：2024年4月19日(金) <del>2024年3月8日(金)</del>",
        "<p>日時：2024年4月19日(金)（3月8日から変更になりました）",
        "<p>日時：2024年4月19日(金)<br>※当初は3月8日の予定でした",
        "<p>日時：2024年3月8日(金)（4月19日(金)に延期）",
        "<p>日時：2024年3月8日から4月19日へ変更しました",
        "<p>日時：2024年3月8日(金)<p>【2月20日】開催日を4月19日(金)に変更しました。",
        "<p>日時：2024年3月8日(金)<br>変更後：2024年4月19日(金)",
        "<p>Date: March 8, 2024 -> April 19, 2024",
        "<p>Date: April 19, 2024 (originally March 8)",
        "<p>Date: March 8, 2024<p>The meeting has been postponed to April 19, 2024.",
        "<p>Date: rescheduled from March 8 to April 19, 2024",
    ],
)
def test_a_move(statement):
    program = read(NAME + statement + talks())

    assert (program.meeting.start_date, program.meeting.end_date) == ("2024-04-19", "2024-04-19")
    assert program.meeting.status == "scheduled"
    assert {talk.date for talk in program.talks} == {"2024-04-19"}


@pytest.mark.parametrize(
    "notice",
    [
        "申込締切を2月9日に変更しました。",
        "会場を南港大学に変更しました。",
        "懇親会は3月9日に変更になりました。",
        "The deadline has been moved to February 9, 2024.",
    ],
)
def test_another_change_is_no_move(notice):
    assert dates(f"{NAME}<p>日時：2024年3月8日(金)<p>{notice}</p>{talks()}")[0] == "2024-03-08"


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("<h1>【中止】第22回 森林観測研究会</h1>", "cancelled"),
        ("<h1>第22回 森林観測研究会（開催延期）</h1>", "postponed"),
        ("<h1>The 22nd Forest Meeting - CANCELLED</h1>", "cancelled"),
        (f"{NAME}<p>台風のため、本研究会は中止といたします。", "cancelled"),
        (f"{NAME}<p>3月8日の開催を見送ります。", "cancelled"),
        (f"{NAME}<p>開催を取りやめることになりました。発表は次回に回します。", "cancelled"),
        (f"{NAME}<h2>開催延期のお知らせ</h2>", "postponed"),
        (f"{NAME}<p>延期となりました（日程未定）", "postponed"),
        (f"{NAME}<p>本研究会は延期とし、新しい日程は追ってお知らせします。", "postponed"),
        (f"{NAME}<p>This workshop has been cancelled due to the storm.", "cancelled"),
        (f"{NAME}<p>The meeting is postponed until further notice.", "postponed"),
        (f"{NAME}<p>荒天の場合は中止します。", "scheduled"),
        (f"{NAME}<p>懇親会は中止となりました。", "scheduled"),
        (f"{NAME}<p>懇親会（中止）", "scheduled"),
        (f"{NAME}<p>現地開催を中止し、オンラインで行います。", "scheduled"),
        (f"{NAME}<p>第21回は中止となりました。", "scheduled"),
        (f"{NAME}<p>1月12日の回は延期しました。", "scheduled"),
        (f"{NAME}<p>昨秋に延期となった研究会を、あらためて開きます。", "scheduled"),
        (f"{NAME}<p>The keynote has been cancelled.", "scheduled"),
        (f"{NAME}<p>Registrations cancelled after March 1 are not refunded.", "scheduled"),
    ],
)
def test_status(head, status):
    assert read(f"{head}<p>日時：2024年3月8日(金)</p>{talks()}").meeting.status == status


@pytest.mark.parametrize(
    ("head", "hosts"),
    [
        ("<p>3月に開催予定の第88回研究会を、中止します。", [(None, 88)]),
        ("<p>見本学会 第80回森林観測研究会のプログラムが決まりました。", [("森林観測研究会", 80)]),
        ("<h1>6th Workshop on<br>Canal Systems</h1>", [("Workshop on Canal Systems", 6)]),
        ("<h1>第3回 同位体はかり研究会</h1>", [("同位体はかり研究会", 3)]),
        ("<h1>6th International Workshop on</h1>", [(None, 6)]),
        ("<h1>2023年度 森林観測シンポジウム</h1>", [("森林観測シンポジウム", None)]),
        ("<h1>CanalSys 2024</h1><p>見本学会第30回年次大会 併設ワークショップ", []),
        (f"<nav><p>第23回 森林観測研究会</nav>{NAME}", [("森林観測研究会", 22)]),
        (
            "<pre>第6回年輪シンポジウム（第75回 森林観測\n研究会）を開きます。\n\n"
            "本会は、第108回 海底測量研究会と連続開催です。</pre>",
            [("年輪シンポジウム", 6), ("森林観測研究会", 75)],
        ),
    ],
)
def test_sigs(head, hosts):
    assert read(head + talks()).meeting.hosts == tuple(Host(*host) for host in hosts)


@pytest.mark.parametrize(
    ("statement", "venue", "basis"),
    [
        (
            "<p>会場：ハイブリッド開催<br>オンライン会場はZoom、現地会場は見本会館を予定しています。",
            "見本会館",
            Basis.LABELLED,
        ),
        ("<p>会場：第2会議室", "第2会議室", Basis.VAGUE),
        ("<p>形式：オンライン", "オンライン", Basis.HEADING),
        (
            "<h2>Venue</h2><p><a href=map>Directions</a><p>見本会館 / Mihon Community Hall",
            "見本会館",
            Basis.LABELLED,
        ),
        ("<p><i>location_on</i> Delft, Netherlands", "Delft, Netherlands", Basis.HEADING),
        ("<p>会場：霧丘大学 → オンライン開催に変更", "オンライン開催", Basis.LABELLED),
        ("<p>会場：<del>霧丘大学</del> 見本会館に変更しました", "見本会館", Basis.LABELLED),
        ("<p>会場：現地とオンラインのハイブリッド開催<br>（現地）見本会館", "見本会館", Basis.LABELLED),
        ("<p>会場：霧丘大学から見本会館に変更しました", "見本会館", Basis.LABELLED),
        ("<p>会場：霧丘大学（1号館から2号館に変更）", "霧丘大学（1号館から2号館に変更）", Basis.LABELLED),
        ("<p>CanalSys 2024", None, Basis.LABELLED),
        ("<h2>実行委員</h2><dl><dt>会場<dd>鷹村 奏一（霧丘大学）</dl>", None, Basis.LABELLED),
    ],
)
def test_venues(statement, venue, basis):
    meeting = read(f"{NAME}<p>日時：2024年3月8日(金){statement}").meeting
    assert (meeting.venue, meeting.venue_basis) == (venue, basis)


ROWS = ((9, "2023年9月14日(木)", "霧丘大学"), (8, "2023年3月3日(金)", "見本会館"))


@pytest.mark.parametrize(
    ("before", "row"),
    [
        ("<ul>", "<li>{date} <a href={n}>第{n}回研究会</a> {venue}"),
        ("<ul>", "<li><a href={n}>第{n}回（{date}、{venue}）</a>のプログラムを掲載しました。"),
        ("<ul>", "<li>{date}<div><a href={n}>第{n}回研究会</a></div><div>{venue}</div>"),
        ("<dl>", "<dt>{date}<dd><a href={n}>第{n}回研究会</a>＠{venue}"),
        ("<table>", "<tr><td>第{n}回<td>{date}<td>{venue}<td><a href={n}>プログラム</a>"),
        ("<table><tr><th>回<th>期日<th>場所", "<tr><td><a href={n}>{n}</a><td>{date}<td>{venue}"),
        ("", "<h3>第{n}回研究会</h3><p>日時：{date}<br>場所：{venue}<p><a href={n}>詳細</a>"),
        ("<p>", "<a href={n}>第{n}回</a> {date} 於 {venue}<br>"),
        ("<p>", "{date}<br><a href={n}>第{n}回研究会</a><br>{venue}<br><br>"),
    ],
)
def test_an_archives_rows(before, row):
    rows = "".join(row.format(n=n, date=date, venue=venue) for n, date, venue in ROWS)
    program = read(f"<h1>過去の研究会</h1>{before}{rows}")

    assert [
        (m.meeting.hosts[0].number, m.meeting.start_date, m.meeting.venue, m.links) for m in program.mentions
    ] == [
        (9, "2023-09-14", "霧丘大学", (f"{HOST}/9",)),
        (8, "2023-03-03", "見本会館", (f"{HOST}/8",)),
    ]
    assert {host.sig for mention in program.mentions for host in mention.meeting.hosts} == {None}
    assert (program.meeting.start_date, program.meeting.venue) == (None, None)


@pytest.mark.parametrize(
    "item",
    [
        "<li>2023/10/02 <a href={n}>第{n}回研究会</a>の資料を公開しました",
        "<li><a href={n}>第{n}回研究会</a> <time>2023年10月2日</time>",
        "<li><a href={n}>第{n}回研究会</a>（申込締切 2023年10月2日）",
    ],
)
def test_the_day_of_a_news_item_or_a_deadline_is_not_its_meetings(item):
    mentions = read("<ul>" + item.format(n=9) + item.format(n=8)).mentions
    assert [(m.meeting.hosts[0].number, m.meeting.start_date) for m in mentions] == [(9, None), (8, None)]


def test_a_timetable_that_gave_no_talks_is_told_from_other_pages():
    slots = "".join(f"<li>1{n}:00 ▓▓▓▓▓▓▓▓ ▓▓▓▓▓▓▓▓▓▓" for n in range(5))
    assert read(f"<h1>プログラム</h1><ul>{slots}</ul>").looks_like_program
    assert not read(f"<h1>バスの時刻</h1><ul>{slots}</ul>").looks_like_program
    assert not read(f"<h1>プログラム</h1>{talks()}").looks_like_program


def test_an_archive_may_know_its_meetings_by_date_alone_and_their_venues_by_a_column():
    rows = "<tr><td><a href=9>2023年9月14日</a><td>霧ヶ原<tr><td><a href=8>2023年3月3日</a><td>朝凪"
    program = read(f"<h1>過去の研究会</h1><table><tr><th>期日<th>場所{rows}</table>")

    assert [(m.meeting.start_date, m.meeting.venue) for m in program.mentions] == [
        ("2023-09-14", "霧ヶ原"),
        ("2023-03-03", "朝凪"),
    ]


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("Twenty-Second Moss Workshop", 22),
        ("Thirteenth Moss Forum", 13),
        ("The 7th Annual Moss Gathering", 7),
    ],
)
def test_an_english_number(name, number):
    assert read(f"<h1>{name}</h1>{talks()}").meeting.hosts[0].number == number
