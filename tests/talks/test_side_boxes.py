"""What a site repeats on every page is not the page's own meeting."""

import re

import pytest

from sigcrawl.page import Page
from sigcrawl.records import Host
from tests.store.sites import read, talks

OWN = "<h2>第22回 森林観測研究会</h2><p>2024年9月2日(月)<p>見本会館"
FACTS = "<p>日時：2031年3月5日(水)<p>会場：北浜ホール"
BOXES = [
    f"<div><h2>次回の研究会</h2><p>第40回研究会{FACTS}</div>",
    f"<div><h2>第40回研究会</h2>{FACTS}</div>",
    f"<div><h3>次回開催</h3>{FACTS}</div>",
    "<table><tr><td><b>次回</b><br>第40回研究発表会<br>2031年3月5日(水)<br>於 北浜ホール</table>",
    "<aside><h1>Upcoming</h1><p>The 7th Workshop on Moss<p>March 5, 2031<p>Venue: North Hall</aside>",
    "<div><h2>MOSS 2031</h2><p>Date: March 5, 2031<p>Venue: North Hall</div>",
    f"<div><h2>次回</h2><p>第23回研究会{FACTS}<h2>報告</h2><p>第22回の資料を掲載しました</div>",
    "<ul><li>2031.1.20 第40回研究会を企画中です<li>2030.11.2 サイトを移転しました</ul>",
    "<dl><dt>2031年1月20日<dd>第40回研究会の案内<dt>2030年11月2日<dd>幹事の交代</dl>",
]


def facts(html):
    program = read(html)
    meeting = program.meeting
    return meeting.hosts, meeting.start_date, meeting.venue, {talk.date for talk in program.talks}


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("layout", ["{box}{own}", "{own}{box}", "{box}<div>{own}</div>"])
def test_a_box_beside_a_program_changes_nothing(box, layout):
    page = layout.format(box=box, own=OWN + talks())
    assert facts(page) == ((Host("森林観測研究会", 22),), "2024-09-02", "見本会館", {"2024-09-02"})


@pytest.mark.parametrize("box", [*BOXES, "<div><p>本日は2031年1月2日(木)です<p>ようこそ</div>"])
def test_nor_does_it_fill_in_what_the_page_leaves_out(box):
    page = f"<title>第22回 森林観測研究会 (2024)</title>{box}<h1>プログラム</h1>{talks()}"
    assert facts(page)[1:] == (None, None, {None})


def test_a_front_page_is_about_the_next_meeting():
    meeting = read(f"<h1>森林観測研究会</h1>{BOXES[0]}<p>{'森の観測について語り合う会です。' * 9}").meeting
    assert (meeting.hosts[0].number, meeting.start_date, meeting.venue) == (40, "2031-03-05", "北浜ホール")


def test_a_title_left_standing_does_not_overrule_the_heading():
    page = f"<title>第21回 森林観測研究会</title><div>{OWN}</div><h3>プログラム</h3>{talks()}"
    assert facts(page)[:3] == ((Host("森林観測研究会", 22),), "2024-09-02", "見本会館")


def test_days_that_run_backward_still_head_their_talks():
    page = f"<h1>森林セミナー</h1><h2>2024年9月3日</h2>{talks()}<h2>2024年9月2日</h2>{talks(4)}"
    assert facts(page)[3] == {"2024-09-03", "2024-09-02"}


@pytest.mark.parametrize(
    "layout",
    [
        "<table><tr><td><a href=/>Home</a><br><b>2030-12-20</b><td>{}</table>",
        "<h1>森林研究会</h1><div class='widget Blog'>{}</div>",
    ],
)
def test_the_frame_around_a_program_is_no_box(layout):
    page = f"<h2>第22回 (2024)</h2><h3>9月2日</h3>{talks()}<h3>9月3日</h3>{talks(4)}"
    assert facts(layout.format(page)) == facts(page)


def test_a_side_event_takes_only_the_facts_in_its_own_box():
    party = "<div><h3>情報交換会</h3><p>場所：北浜亭</div>"
    assert facts(f"<h1>第22回 研究会</h1>{party}<p>日時：2024年9月2日{talks()}")[1:3] == ("2024-09-02", None)


def test_the_last_meetings_venue_is_not_this_ones():
    assert facts(f"<h1>森林観測研究会</h1><p>前回は11月2日に見本大学で開催されました。{talks()}")[2] is None


@pytest.mark.parametrize("box", BOXES[:2])
def test_a_box_seldom_changes_a_real_page(shared, box):
    pages = [Page(path.read_bytes()).source for path in shared.glob("corpus/tune/programs/*/*.html")]
    boxed = {page: re.sub("(?i)<body[^>]*>", rf"\g<0>{box}", page, count=1) for page in pages}
    kept = [facts(page) == facts(other) for page, other in boxed.items() if page != other]
    assert sum(kept) >= 0.9 * len(kept) > 0


def test_a_box_gives_no_year_to_days_that_lack_one():
    assert facts(f"{BOXES[0]}<h1>第22回 森林観測研究会</h1><p>日時：9月2日{talks()}")[1] is None


def test_a_posts_date_makes_no_side_box_of_the_meetings_own_facts():
    table = "<table><tr><td>第22回<tr><td>期日<td>2024年9月2日(月)<tr><td>会場<td>見本会館</table>"

    assert facts(f"<h1>9月の研究会</h1><p>2024年7月1日</p>{table}{talks()}")[1] == "2024-09-02"
