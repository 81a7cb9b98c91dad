"""A meeting's facts come from wherever its site states them best."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.store.building import SIG, Archive
from tests.store.sites import crawl, meetings, talks, title

MENU = "<nav><a href=/>ホーム</a> <a href=/about/>研究会について</a></nav>"


def post(heading, posted, body):
    return f"""<title>{heading} | 森林観測研究会</title>
    <header><p class=site-title><a href=/>森林観測研究会</a></header>
    {MENU}<main><article><h1 class=entry-title>{heading}</h1>
    <div class=entry-meta><time class=entry-date>{posted}</time></div>{body}</article></main>
    <aside><h2>最近の投稿</h2><ul><li><a href=/2023/10/02/report9/>第9回研究会 開催報告</a> 2023年10月2日
    <li><a href=/2023/06/01/call9/>第9回研究会 発表募集</a> 2023年6月1日
    <li><a href=/2023/01/20/program8/>第8回研究会 プログラム</a> 2023年1月20日</ul></aside>
    <footer>© 2023 森林観測研究会</footer>"""


BLOG = {
    "/": post("お知らせ", "2023年10月2日", "<p>年に二回、研究会を開いています。"),
    "/2023/10/02/report9/": post(
        "第9回研究会 開催報告",
        "2023年10月2日",
        f"<p>9月14日から15日にかけて、白樺荘で第9回研究会を開催しました。<h2>発表</h2>{talks(4)}",
    ),
    "/2023/06/01/call9/": post(
        "第9回研究会 発表募集",
        "2023年6月1日",
        "<ul><li>日程：2023年9月14日（木）～15日（金）<li>会場：白樺荘<li>申込締切：2023年8月1日（火）</ul>",
    ),
    "/2023/01/20/program8/": post(
        "第8回研究会 プログラム", "2023年1月20日", f"<h2>3月3日（金）</h2>{talks()}"
    ),
}


def wiki_page(name, body):
    return f"""<title>{name} - SIG-FOR</title><div id=menubar><ul><li><a href="?FrontPage">トップ</a>
    <li><a href="?m31">第31回</a><li><a href="?m30">第30回</a></ul></div><h1>{name}</h1>{body}
    <div>Last-modified: 2023-11-20 (月) 10:12:03</div>"""


WIKI = {
    "/?FrontPage": wiki_page(
        "FrontPage",
        """<h3>2022年度</h3><table><tr><td>回<td>開催日<td>会場<td>申込締切
        <tr><td><a href="?m31">31</a><td>2/16-17<td>霧丘大学<td>1/10
        <tr><td><a href="?m30">30</a><td>11/25<td>オンライン<td>10/20</table>""",
    ),
    "/?m31": wiki_page("プログラム", f"<h3>1日目</h3>{talks(4)}<h3>2日目</h3>{talks(8)}"),
    "/?m30": wiki_page("プログラム", talks()),
}

SOCIETY = {
    "/": """<h1>見本学会 森林観測研究会</h1><h2>今後の予定</h2><dl>
    <dt>2024年3月7日(木)～8日(金)<dd>第122回研究発表会（見本市民会館）
    <dt>2024年5月20日(月)<dd>第45回 海底測量シンポジウム（協賛）</dl>
    <h2>過去の研究発表会</h2><dl>
    <dt>2023年11月9日(木)<dd><a href=for121.html>第121回研究発表会</a>（南港大学 臨海キャンパス）
    <dt>2023年7月6日(木)<dd><a href=for120.html>第120回研究発表会</a>（霧丘大学）</dl>""",
    "/for121.html": f"""<h1>第64回海底測量・第121回森林観測合同研究発表会</h1>
    <pre>日程：11月9日(木)\n発表申込締切：9月8日(金)</pre>{talks(4)}""",
    "/for120.html": f"""<h1>第120回森林観測研究発表会</h1>
    <pre>日程：7月6日(木)\n会場：第2会議室</pre>{talks()}""",
}


def year_folder(year, number, dates, town, first):
    menu = "<a href=./>Home</a> <a href=program.html>Program</a> <a href=dinner.html>Dinner</a>"
    return {
        f"/{year}/": f"""<title>CanalSys {year}</title>{menu}
        <h1>The {number} Workshop on<br>Canal Systems</h1>
        <p>{dates}, {year}<p>{town}<h2>News</h2><ul><li>May 2, {year}: The program is online.</ul>
        <h2>Important Dates</h2>
        <dl><dt>Papers due<dd>March 1, {year}<dt>Camera-ready<dd>April 9, {year}</dl>""",
        f"/{year}/program.html": f"<title>Program</title>{menu}<h1>Program</h1>{talks(first, english=True)}",
        f"/{year}/dinner.html": f"<title>Dinner</title>{menu}<h1>Dinner</h1><p>Venue: The Lock Keeper's Arms",
    }


FOLDERS = {
    "/": "<h1>CanalSys</h1><a href=2022/>2022</a> <a href=2023/>2023</a>",
    **year_folder(2022, "2nd", "June 13-14", "Delft, Netherlands", 0),
    **year_folder(2023, "3rd", "June 5", "Ghent, Belgium", 4),
}

NUMBERED_FOLDERS = {
    "/": """<h1>観測の集い</h1><ul><li><a href=52/>第52回</a> (2021/1/8-10, オンライン)
    <li><a href=51/>第51回</a> (2020/1/10-12, ホテル白樺)</ul>""",
    "/52/": "<h1>ご案内</h1><a href=talks.html>発表</a> <a href=posters.html>ポスター</a>",
    "/52/talks.html": f"<h1>発表</h1><h2>1/8</h2>{talks(4)}",
    "/52/posters.html": f"<h1>ポスター</h1>{talks(8, timed=False)}",
    "/51/": "<h1>ご案内</h1><a href=talks.html>発表</a>",
    "/51/talks.html": f"<h1>発表</h1>{talks()}",
}

ONE_CONFERENCE = {
    "/": """<h1>森林観測シンポジウム2023</h1><table><tr><th>会期<td>2023年8月28日（月）〜30日（水）
    <tr><th>会場<td>見本国際会議場</table><p>次回は2024年8月26日に南港大学で開催します。""",
    "/fees.html": """<h1>参加登録</h1><table><tr><th>期間<th>区分<th>金額
    <tr><td>2023年7月1日～7月31日<td>Early Bird<td>8,000円</table><p>2023.06.01""",
    "/program.html": f"<h1>プログラム</h1><h2>8月29日（火）</h2>{talks()}",
}

FRAMES = {
    "/": "<frameset cols=20%,*><frame src=menu.html><frame src=main.html></frameset>",
    "/main.html": "<h1>第3回 年輪の会</h1><p>とき：平成12年7月14日（金）<br>ところ：見本会館",
    "/talks.html": f"<h1>講演一覧</h1>{talks()}",
}

SEVERAL_SIGS = {
    "/2022/": "<h1>2022年 夏の観測ワークショップ</h1><p>日程：2022年7月27日～28日<p>会場：見本会館",
    "/2022/program/": f"""<h1>プログラム</h1><h2>7/27(水)</h2><h3>第88回 海底測量研究会</h3>{talks()}
    <h2>7/28(木)</h2>{talks(4)}""",
}

ONE_PAGE = {
    "/": f"""<h1>例会の記録</h1>
    <h2>秋の研究会</h2><p>日時：2023年10月6日<br>会場：霧丘大学</p>{talks(4, timed=False)}
    <h2>春の研究会</h2><p>日時：2023年4月7日<br>会場：見本会館</p>{talks(timed=False)}""",
}

BY_DATES = {
    "/": """<table><tr><th>年<th>開催日<th>開催地<th>申込締切<th>
    <tr><td>2023<td>5月19日<td>霧丘大<td>3月10日<td><a href=p?id=2>プログラム</a>
    <tr><td>2022<td>7月20日-21日<td>見本会館<td>5月10日<td><a href=p?id=1>プログラム</a></table>""",
    "/p?id=1": f"<h1>開催プログラム</h1><h2>7月20日(水)</h2>{talks()}",
    "/p?id=2": f"<h1>開催プログラム</h1>{talks(4)}",
}

FISCAL_YEARS = {
    "/": """<h2>平成28年度</h2><ul><li><a href=b>第1回</a> 1月20日 霧丘大学</ul>
    <h2>平成27年度</h2><ul><li><a href=c>第2回</a> 12月4日<li><a href=a>第1回</a> 7月3日 見本会館</ul>""",
    "/a": f"<h1>第1回 森林観測研究会</h1>{talks()}",
    "/b": f"<h1>第1回 森林観測研究会</h1>{talks(4)}",
}

DAY_PAGES = {
    "/": "<h1>第12回 観測大会</h1><p>2023年3月1日(水)～2日(木) 於 白樺荘",
    "/first.html": f"<h1>1日目</h1>{talks()}",
    "/second.html": f"<h1>2日目</h1>{talks(4)}",
    "/posters.html": f"<h1>ポスター</h1>{talks(8, timed=False)}",
}

SITES = {
    "a table by dates": (
        BY_DATES,
        [(None, "2022-07-20", "2022-07-21", "見本会館", 4), (None, "2023-05-19", "2023-05-19", "霧丘大", 4)],
    ),
    "a count for each fiscal year": (
        FISCAL_YEARS,
        [(1, "2015-07-03", "2015-07-03", "見本会館", 4), (1, "2017-01-20", "2017-01-20", "霧丘大学", 4)],
    ),
    "a page for each day": (DAY_PAGES, [(12, "2023-03-01", "2023-03-02", "白樺荘", 12)]),
    "frames": (FRAMES, [(3, "2000-07-14", "2000-07-14", "見本会館", 4)]),
    "several SIGs' workshop": (SEVERAL_SIGS, [(88, "2022-07-27", "2022-07-28", "見本会館", 8)]),
    "one page": (
        ONE_PAGE,
        [
            (None, "2023-04-07", "2023-04-07", "見本会館", 4),
            (None, "2023-10-06", "2023-10-06", "霧丘大学", 4),
        ],
    ),
    "a blog": (
        BLOG,
        [(8, "2023-03-03", "2023-03-03", None, 4), (9, "2023-09-14", "2023-09-15", "白樺荘", 4)],
    ),
    "a wiki": (
        WIKI,
        [(30, "2022-11-25", "2022-11-25", "オンライン", 4), (31, "2023-02-16", "2023-02-17", "霧丘大学", 8)],
    ),
    "a society's SIG": (
        SOCIETY,
        [
            (120, "2023-07-06", "2023-07-06", "霧丘大学", 4),
            (121, "2023-11-09", "2023-11-09", "南港大学 臨海キャンパス", 4),
            (122, "2024-03-07", "2024-03-08", "見本市民会館", 0),
        ],
    ),
    "a folder for each year": (
        FOLDERS,
        [
            (2, "2022-06-13", "2022-06-14", "Delft, Netherlands", 4),
            (3, "2023-06-05", "2023-06-05", "Ghent, Belgium", 4),
        ],
    ),
    "a folder for each number": (
        NUMBERED_FOLDERS,
        [
            (51, "2020-01-10", "2020-01-12", "ホテル白樺", 4),
            (52, "2021-01-08", "2021-01-10", "オンライン", 8),
        ],
    ),
    "one conference": (ONE_CONFERENCE, [(None, "2023-08-28", "2023-08-30", "見本国際会議場", 4)]),
}


@pytest.fixture
def archive(empty_file):
    """These tests are of the rules, so one database is enough."""
    archive = Archive(empty_file())
    with archive.store:
        yield archive


@pytest.mark.parametrize("style", SITES)
def test_a_site_gives_its_meetings_whole(archive, style):
    pages, expected = SITES[style]
    crawl(archive, pages)
    assert meetings(archive) == expected


@settings(max_examples=12)
@given(
    st.sampled_from(list(SITES.values())).flatmap(lambda s: st.tuples(st.just(s), st.permutations([*s[0]])))
)
def test_the_order_of_the_pages_and_of_the_nights_does_not_matter(empty_file, case):
    (pages, expected), order = case
    archive = Archive(empty_file())
    with archive.store:
        for seen in (order[: len(order) // 2], order):
            crawl(archive, {path: pages[path] for path in seen})
        assert meetings(archive) == expected


def test_talks_get_the_days_that_only_the_site_can_date(archive):
    crawl(archive, WIKI)
    assert archive.rows("SELECT date, count(*) FROM talks GROUP BY 1 ORDER BY 1") == [
        ("2022-11-25", 4),
        ("2023-02-16", 4),
        ("2023-02-17", 4),
    ]


def numbered(number, dates, first=0, more=""):
    return f"<h1>第{number}回 森林観測研究会</h1><p>日時：{dates}</p>{more}{talks(first)}"


@pytest.mark.parametrize(
    ("dates", "start"),
    [
        ("3月4日(金)", "2016-03-04"),
        ("9月1日", "2015-09-01"),
        ("2014年9月1日(火)", "2015-09-01"),
        ("4月1日", None),
    ],
    ids=["by weekday", "by order", "last year's left standing", "two years fit"],
)
def test_the_neighbours_settle_a_year(archive, dates, start):
    crawl(
        archive,
        {
            "/a": numbered(4, "2015年1月9日"),
            "/b": numbered(5, dates, 4),
            "/c": numbered(6, "2016年7月1日", 8),
        },
    )
    assert archive.values("SELECT start_date FROM meetings WHERE number = 5") == [start]


def test_a_meeting_with_no_dates_still_gives_its_talks_a_year(archive):
    crawl(archive, {"/p": f"<h1>CanalSys 2019</h1>{talks(english=True)}"})
    assert archive.rows("SELECT DISTINCT date, year FROM talks") == [(None, 2019)]


def test_the_edition_before_the_second_is_the_first(archive):
    first = f"<h1>CanalSys 2021</h1><p>June 7, 2021</p>{talks(8, english=True)}"
    crawl(archive, FOLDERS | {"/2021/": first})
    assert archive.values("SELECT number FROM meetings ORDER BY start_date") == [1, 2, 3]


def test_a_symposium_keeps_the_number_that_the_sites_own_sig_gives_it(archive):
    front = """<ul><li>2015年10月29日(木) <a href=b>第75回研究会</a>
    <li>2015年7月22日(水) <a href=a>第74回研究会</a></ul>"""
    symposium = f"<h1>第6回 年輪シンポジウム</h1><p>日時：2015年10月29日</p>{talks(4)}"
    pages = {"/": front, "/a": numbered(74, "2015年7月22日"), "/b": symposium}

    crawl(archive, pages, replace(SIG, name="森林観測研究会 (SIG-FOR)"))

    assert archive.rows("SELECT sig, number, position FROM meeting_sigs ORDER BY number") == [
        ("年輪シンポジウム", 6, 2),
        ("森林観測研究会 (SIG-FOR)", 74, 1),
        ("森林観測研究会 (SIG-FOR)", 75, 1),
    ]


def test_a_stale_link_does_not_renumber_a_reused_page(archive):
    front = "<ul><li><a href=next>第41回研究会</a>（霧丘大学）<li><a href=old>第40回研究会</a></ul>"
    crawl(archive, {"/": front, "/next": numbered(42, "2023年6月9日")})
    assert archive.rows(
        "SELECT number, venue FROM meeting_sigs JOIN meetings USING (meeting_id, number)"
    ) == [(42, None)]


def test_a_front_page_that_announces_the_next_meeting_does_not_take_the_old_programs(archive):
    front = "<h1>第9回 森林観測研究会</h1><p>日時：2024年6月7日<p>会場：霧丘大学"
    crawl(archive, {"/": front, "/spring.html": talks(), "/autumn.html": talks(4)})
    assert sorted(meetings(archive, "coalesce(number, 0), talks")) == [(0, 4), (0, 4), (9, 0)]


def test_what_only_a_list_of_recent_meetings_said_outlasts_its_place_there(archive):
    crawl(archive, NUMBERED_FOLDERS)
    before = meetings(archive)
    shorter = NUMBERED_FOLDERS["/"].replace("51", "53").replace("2020/", "2022/")
    crawl(archive, NUMBERED_FOLDERS | {"/": shorter})
    assert (meetings(archive), archive.changes()) == (before, [])

    crawl(archive, NUMBERED_FOLDERS | {"/": shorter}, reader="newer")
    assert meetings(archive) == before


@pytest.mark.parametrize("timed", [True, False])
def test_a_program_in_two_languages_is_one_set_of_talks(archive, timed):
    japanese = f"<h1>第7回 森林観測研究会</h1><p>日時：2023年9月27日</p>{talks(0, 5, timed=timed)}"
    english = f"<h1>The 7th Forest Meeting</h1><p>Date: September 27, 2023</p>{talks(0, 5, True, timed)}"
    crawl(archive, {"/ja": japanese, "/english": english})
    assert archive.rows("SELECT title, other_title FROM talks ORDER BY position") == [
        (title(number), title(number, english=True)) for number in range(5)
    ]


def test_an_international_track_at_the_same_hours_is_no_translation(archive):
    track = f"<h1>The 7th Forest Meeting</h1><p>Date: September 27, 2023</p>{talks(5, english=True)}"
    crawl(archive, {"/ja": numbered(7, "2023年9月27日"), "/track": track})
    assert meetings(archive, "talks") == [(8,)]


@pytest.mark.parametrize(
    "headings",
    [
        ("2022年度 第1回 森林観測研究会", "2023年度 第1回 森林観測研究会", "2022年12月2日", "2023年5月12日"),
        ("森林観測研究会 東北支部例会", "森林観測研究会 九州支部例会", "2023年5月12日", "2023年5月12日"),
    ],
)
def test_two_meetings_that_look_alike_stay_two(archive, headings):
    page = "<h1>{}</h1><p>日時：{}<p>会場：{}</p>{}"
    one, other = (
        page.format(*headings[::2], "霧丘大学", talks()),
        page.format(*headings[1::2], "南港大学", talks(4)),
    )
    crawl(archive, {"/a": one, "/b": other})
    assert meetings(archive, "talks") == [(4,), (4,)]


def test_a_list_of_titles_with_no_time_at_all_is_no_meeting_among_dated_ones(archive):
    slides = {"/slides": f"<h1>資料</h1><h2>招待講演</h2>{talks(16, timed=False)}"}
    crawl(archive, slides)
    assert meetings(archive, "number") == [(None,)]

    crawl(archive, slides | {f"/{n}": numbered(n, f"201{n}年3月4日", 4 * n) for n in (1, 2, 3)})
    assert meetings(archive, "number") == [(1,), (2,), (3,)]


def test_an_invited_talk_that_the_call_gave_another_title_counts_once(archive):
    call = """<h1>第7回 森林観測研究会 発表募集</h1><h2>招待講演</h2>
    <p>題目：森を測る技術のこれから<br>講演者：鷹村 奏一（霧丘大学）</p>"""
    crawl(archive, {"/call": call})
    assert meetings(archive, "talks") == [(1,)]

    crawl(archive, {"/call": call, "/program": numbered(7, "2023年9月27日")})
    assert archive.values("SELECT title FROM talks ORDER BY position") == [title(n) for n in range(4)]


def test_a_list_of_awards_adds_no_talks_to_the_meeting_that_heads_it(archive):
    awards = "".join(f"<h2>第{n}回研究会</h2>{talks(4 * n, 2, timed=False)}" for n in (3, 2, 1))
    programs = {f"/{n}": numbered(n, f"201{n}年3月4日", 4 * n) for n in (1, 2, 3)}
    crawl(archive, programs | {"/best": awards})
    assert meetings(archive, "number, talks") == [(1, 4), (2, 4), (3, 4)]


def test_the_front_page_names_the_sig_of_programs_that_have_only_numbers(archive):
    crawl(archive, {"/": "<h1>森林観測研究会</h1>", "/7": f"<h1>第7回研究会</h1>{talks()}"})
    assert meetings(archive, "sig, number") == [("森林観測研究会", 7)]


def test_the_room_of_one_session_is_not_the_meetings_venue(archive):
    front = "<h1>CanalSys 2023</h1><p>2023年8月28日(月)～30日(水)<p>見本会館"
    posters = f"<h1>CanalSys 2023</h1><p>8月29日(火)に、北ラウンジで開催します。</p>{talks(timed=False)}"
    crawl(archive, {"/": front, "/posters": posters})
    assert meetings(archive) == [(None, "2023-08-28", "2023-08-30", "見本会館", 4)]


def test_a_page_that_runs_two_programs_together_spoils_neither(archive):
    programs = {f"/{n}": numbered(n, f"201{n}年3月4日", 4 * n) for n in (1, 2)}
    crawl(archive, programs | {"/category": numbered(2, "2012年3月4日", 8) + talks(4)})
    assert meetings(archive, "number, talks") == [(1, 4), (2, 4)]


def test_the_site_lists_name_wins(archive):
    crawl(archive, {"/7": numbered(7, "2023年9月27日")}, replace(SIG, name="年輪と気候の研究グループ"))
    assert meetings(archive, "sig, number") == [("年輪と気候の研究グループ", 7)]
