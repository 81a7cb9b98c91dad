"""Meetings that move or are called off, and pages that move or are reused."""

import pytest

from tests.store.building import TITLES, program
from tests.store.sites import crawl, meetings, talks

A, B, C, D = TITLES
E, F = "仮想記憶の先読み", "文字列照合の高速化"
MARCH, JUNE = "2024-03-08", "2024-06-14"


def page(dates="2024年3月8日(金)", heading="第41回 森林観測研究会", notice=""):
    return f"<h1>{heading}</h1>{notice}<p>日時：{dates}</p><p>会場：霧丘大学</p>{talks()}"


def test_a_move_is_a_change_and_a_revision_and_takes_the_talks_along(archive):
    crawl(archive, {"/next": page()})
    crawl(archive, {"/next": page("2024年3月8日(金) → 4月19日(金)に変更")})

    changed = [change[2:] for change in archive.changes() if change[2] in ("start_date", "end_date")]
    assert changed == [("start_date", MARCH, "2024-04-19"), ("end_date", MARCH, "2024-04-19")]
    assert archive.rows("SELECT revision, revised_at > first_seen, status FROM meeting") == [
        (1, 1, "scheduled")
    ]
    assert archive.values("SELECT DISTINCT date FROM talks") == ["2024-04-19"]


def test_a_move_that_only_the_front_page_tells_of_overrules_the_program(archive):
    front = (
        "<ul><li><a href=41>第41回研究会</a> 2024年3月8日{}<li><a href=40>第40回研究会</a> 2023年9月1日</ul>"
    )
    crawl(archive, {"/": front.format(""), "/41": page()})
    crawl(archive, {"/": front.format(" → 4月19日に変更"), "/41": page()})
    assert meetings(archive, "meeting_id, start_date, talks") == [(1, "2024-04-19", 4)]


def test_a_meeting_is_put_off_and_then_gets_a_new_date(archive):
    statuses = []
    for version in (page(), page(notice="<p>本研究会は延期します。</p>"), page("2024年11月1日(金)")):
        crawl(archive, {"/next": version})
        statuses += meetings(archive, "meeting_id, status, start_date")
    assert statuses == [(1, "scheduled", MARCH), (1, "postponed", MARCH), (1, "scheduled", "2024-11-01")]


def test_a_notice_of_postponement_is_outdated_by_a_page_with_the_new_date(archive):
    front = "<ul><li><a href=call>第41回研究会</a>（延期）<li><a href=40>第40回研究会</a></ul>"
    call = page(heading="【延期】第41回 森林観測研究会").replace(talks(), "")
    crawl(archive, {"/": front, "/call": call, "/program": page("2024年6月14日")})
    assert meetings(archive, "start_date, status") == [(JUNE, "scheduled")]


@pytest.mark.parametrize("heading", ["第41回 森林観測研究会", "お知らせ"])
def test_a_notice_that_replaces_the_program_is_no_fault_and_withdraws_nothing(archive, heading):
    crawl(archive, {"/41": page()})
    report = crawl(archive, {"/41": f"<h1>{heading}</h1><p>大雪のため、研究会は中止します。"})
    assert meetings(archive, "meeting_id, status, start_date, talks") == [(1, "cancelled", MARCH, 4)]
    assert not [doubt for doubt in report.doubts if doubt.cause == "distrusted"]


@pytest.mark.parametrize(
    ("notice", "is_archived", "is_trouble"),
    [
        ("<h1>次回</h1><p>決まり次第お知らせします。<a href=/>戻る</a>", True, False),
        ("<h1>次回</h1><p>決まり次第お知らせします。<a href=/>戻る</a>", False, True),
        ("<h1>次回</h1><p>メンテナンス中です。<a href=/>戻る</a>", True, True),
    ],
)
def test_a_program_may_move_to_the_archive_and_leave_a_notice(archive, notice, is_archived, is_trouble):
    copy = {"/41": page()} if is_archived else {}
    crawl(archive, {"/next": page()})
    crawl(archive, {"/next": page()} | copy)
    report = crawl(archive, copy | {"/next": notice})
    assert meetings(archive, "meeting_id, talks") == [(1, 4)]
    assert any(doubt.cause == "distrusted" for doubt in report.doubts) == is_trouble


@pytest.mark.parametrize(
    ("heading", "text", "changed"),
    [
        ("の中止について", "3月8日に予定していた研究会は中止します。", ("cancelled", MARCH, "霧丘大学")),
        (" 日程変更のお知らせ", "日時：2024年6月14日(金)", ("scheduled", JUNE, "霧丘大学")),
        ("の会場変更について", "会場：見本会館", ("scheduled", MARCH, "見本会館")),
        ("の会場の変更はありません", "会場：見本会館", ("scheduled", MARCH, "霧丘大学")),
        ("の会場変更について", "会場：見本会館<p>会場：朝凪高専", ("scheduled", MARCH, "霧丘大学")),
        (" 受付場所の変更について", "場所：見本会館", ("scheduled", MARCH, "霧丘大学")),
    ],
)
def test_a_post_may_change_a_meeting_whose_own_page_stays_as_it_was(archive, heading, text, changed):
    crawl(archive, {"/41": page()})
    crawl(archive, {"/41": page(), "/post": f"<h1>第41回研究発表会{heading}</h1><p>2024年1月9日<p>{text}"})
    assert meetings(archive, "status, start_date, venue") == [changed]


@pytest.mark.parametrize(("abbreviated", "sigs"), [({42}, 1), ({42, 43}, 1), ({44}, 1), ({40, 41}, 2)])
def test_an_abbreviation_within_a_sigs_count_is_that_sig(archive, abbreviated, sigs):
    heading = {
        number: "FO研究発表会" if number in abbreviated else "森林観測研究会" for number in range(40, 45)
    }
    row = "<h1>第{0}回{1}</h1><p>日時：19{0}年3月8日"
    row += "<p>10:00 樹木の年輪を数える試み その{0}<br>鷹村 奏一（霧丘大学）"
    crawl(archive, {f"/{number}": row.format(number, name) for number, name in heading.items()})
    assert len(set(meetings(archive, "sig"))) == sigs


def test_a_later_edit_of_the_program_overrules_a_posts_venue(archive):
    post = {"/post": "<h1>第41回研究会 会場変更のお知らせ</h1><p>会場：見本会館"}
    moved = page().replace("会場：霧丘大学", "会場：朝凪高専")
    venues = []
    for version in (page(), moved, f"{moved}<p>お待ちしています。"):
        crawl(archive, {"/41": version} | post)
        venues += meetings(archive, "venue")
    assert venues == [("見本会館",), ("朝凪高専",), ("朝凪高専",)]


def test_two_copies_that_vanish_together_do_not_excuse_each_other(archive):
    crawl(archive, {"/41": page(), "/print": page()})
    report = crawl(archive, dict.fromkeys(("/41", "/print"), "<h1>会員専用</h1><a href=/>戻る</a>"))
    assert sum(doubt.cause == "distrusted" for doubt in report.doubts) == 2


def test_a_cancellation_in_an_archives_row_is_a_change(archive):
    front = "<ul><li><a href=41>第41回研究会</a>{}<li><a href=40>第40回研究会</a></ul>"
    crawl(archive, {"/": front.format(""), "/41": page()})
    crawl(archive, {"/": front.format("（中止）"), "/41": page()})
    assert [change[2:] for change in archive.changes()] == [("status", "scheduled", "cancelled")]


def test_an_announcement_put_off_by_most_of_a_year_is_one_meeting(archive):
    for day in (MARCH, "2024-12-06"):
        archive.night({"next": program(number=41, day=day)})
    assert meetings(archive, "meeting_id, start_date") == [(1, "2024-12-06")]


@pytest.mark.parametrize("number", [41, None])
def test_the_copy_at_a_pages_old_address_never_outvotes_the_live_page(archive, number):
    first = program(A, B, C, D, number=number, day=MARCH, venue="霧丘大学")
    archive.night({"old address": first})
    archive.night({"new": first})
    archive.night({"new": program(A, B, C, number=number, day="2024-04-19", venue="南港大学")})

    assert meetings(archive, "meeting_id, start_date, venue, url") == [(1, "2024-04-19", "南港大学", "new")]
    assert archive.values("SELECT title FROM talks WHERE status = 'withdrawn'") == [D]


@pytest.mark.parametrize(
    "halfway",
    [
        program(A, B, C, number=42, day=JUNE),
        program(D, E, F, number=41, day=MARCH),
        program(D, E, F, number=41, day=JUNE),
    ],
    ids=["heading first", "talks first", "number last"],
)
def test_a_page_updated_over_two_nights_ends_as_two_meetings(archive, halfway):
    for content in (program(A, B, C, number=41, day=MARCH), halfway, program(D, E, F, number=42, day=JUNE)):
        archive.night({"next": content})

    assert archive.rows("SELECT number, title, status FROM talks ORDER BY number, position") == [
        *((41, title, "listed") for title in (A, B, C)),
        *((42, title, "listed") for title in (D, E, F)),
    ]


def test_a_new_date_after_the_meeting_was_held_is_the_next_meetings(archive):
    for titles, day in (((A, B, C), "2023-12-01"), ((A, B, C), MARCH), ((D, E, F), MARCH)):
        archive.night({"next": program(*titles, day=day)})
    assert meetings(archive, "meeting_id, start_date, talks") == [(1, "2023-12-01", 3), (2, MARCH, 3)]
    assert archive.values("SELECT DISTINCT status FROM talks") == ["listed"]


@pytest.mark.parametrize("day", ["2023-12-01", MARCH], ids=["held", "still to come"])
def test_a_front_page_that_changes_its_date_before_its_number_moves_no_meeting(archive, day):
    following = "2024-05-10"
    for number, announced in ((41, day), (41, following), (42, following)):
        archive.night(
            {"front": program(number=number, day=announced), "41": program(A, B, C, number=41, day=day)}
        )
    assert meetings(archive, "number, start_date") == [(41, day), (42, following)]
