"""Program pages that change from night to night."""

from dataclasses import replace

import pytest

from sigcrawl.records import Reading
from sigcrawl.store.saving import Reread
from tests.store.building import DAY, SIG, TITLES, fetched, program, talk

A, B, C, D = TITLES
TALKS = "SELECT title, status FROM talks ORDER BY talk_id"


def test_a_dropped_talk_is_withdrawn_and_can_come_back(archive):
    archive.night({"p": program(A, B, number=7)})
    archive.night({"p": program(B, C, number=7)})
    assert archive.rows(TALKS) == [(A, "withdrawn"), (B, "listed"), (C, "listed")]

    archive.night({"p": program(A, B, C, number=7)})
    assert archive.changes() == [("back", A, None, None, None)]


def test_a_talk_that_moves_to_another_page_stays_listed(archive):
    archive.night({"p": program(A, B, number=7)})
    archive.night({"p": program(A, number=7), "posters": program(B, number=7)})
    assert archive.rows(TALKS) == [(A, "listed"), (B, "listed")]
    assert archive.changes() == []


@pytest.mark.parametrize("title", [A.replace("並列", "平列"), "題目未定"])
def test_a_corrected_title_stays_the_same_talk_though_another_page_lags(archive, title):
    stale = program(talk(title, "森 一"), B, C, number=7)
    archive.night({"p": program(talk(title, "森 一"), B, number=7), "copy": stale})
    ids = archive.rows("SELECT talk_id, authors FROM talks ORDER BY 1")

    archive.night({"p": program(talk(A, "森 一"), B, number=7), "copy": stale})

    assert archive.changes() == [("changed", A, "title", title, A)]
    assert archive.rows("SELECT talk_id, authors FROM talks ORDER BY 1") == ids


@pytest.mark.parametrize(
    "said",
    [({"number": 7}, {"number": 8}), ({"day": DAY}, {"day": "2023-06-01"}), ({}, {})],
    ids=["number", "date", "neither"],
)
def test_an_address_reused_for_the_next_meeting_leaves_the_last_one_listed(archive, said):
    archive.night({"next": program(A, B, **said[0])})
    report = archive.night({"next": program(C, **said[1])})

    assert report.status == "ok"
    assert archive.rows("SELECT meeting_id, status FROM talks ORDER BY talk_id") == [
        (1, "listed"),
        (1, "listed"),
        (2, "listed"),
    ]
    assert archive.values("SELECT count(*) FROM source") == [2]


def test_an_address_that_turns_to_announcing_the_next_meeting_is_healthy(archive):
    archive.night({"next": program(A, B, number=7, day=DAY)})
    for _ in range(2):
        assert archive.night({"next": program(number=8, day="2024-06-01")}).status == "ok"
    assert archive.values("SELECT number FROM meetings ORDER BY 1") == [7, 8]


@pytest.mark.parametrize(
    "emptied", [program(sig=None), program(number=7, day=DAY), program(day="2024-01-09")]
)
def test_an_emptied_page_never_withdraws_however_long_it_lasts(archive, emptied):
    other = program(C, D, number=6)
    archive.night({"p": program(A, B, number=7, day=DAY, venue="北都大学"), "other": other})
    before = archive.rows("SELECT * FROM talks ORDER BY 1")

    statuses = [archive.night({"p": emptied, "other": other}).status for _ in range(10)]

    assert statuses == ["attention"] * 8 + ["ok"] * 2
    assert archive.rows("SELECT * FROM talks ORDER BY 1") == before


def test_a_program_that_returns_after_weeks_goes_on_from_where_it_was(archive):
    other = {"other": program(C, D, number=6)}
    for content in (program(A, B, number=7), *[program(number=7)] * 10, program(A, number=7)):
        archive.night({"p": content, **other})
    assert archive.changes() == [("withdrawn", B, None, None, None)]


def test_what_a_page_stops_saying_of_its_meeting_is_kept(archive):
    archive.night({"p": program(A, B, number=7, day=DAY, venue="北都大学")})
    archive.night({"p": program(A, B)})
    archive.night({"p": fetched("p", program(A, B), reader="newer")})
    assert archive.rows("SELECT number, start_date, venue FROM meetings") == [(7, DAY, "北都大学")]


def test_a_corrected_number_stays_the_same_meeting(archive):
    for number in (7, 8):
        archive.night({"p": program(A, B, number=number, day=DAY)})
    assert archive.rows("SELECT meeting_id, number FROM meetings") == [(1, 8)]


def test_reading_a_page_better_removes_misreadings_but_not_history(archive):
    archive.night({"p": program(A, B, number=7)})
    archive.night({"p": fetched("p", program(A, "座長の挨拶", number=7, venue="締切"), b"same</html>")})
    archive.night({"p": fetched("p", program(A, C, number=7), b"same</html>", reader="better")})
    assert archive.rows(TALKS) == [(A, "listed"), (B, "withdrawn"), (C, "listed")]
    assert archive.values("SELECT venue FROM meetings") == [None]

    archive.night({"p": fetched("p", program(), b"same</html>", reader="broken")})
    assert archive.changes() == []


def test_the_next_program_under_a_stale_number_leaves_the_last_one_listed(archive):
    archive.night({"next": program(A, number=7, day=DAY)})
    for number in (7, 8):
        archive.night({"next": program(B, C, number=number, day="2023-06-01")})

    assert archive.rows("SELECT talk_id, meeting_id, number, date, status FROM talks ORDER BY 1") == [
        (1, 1, 7, DAY, "listed"),
        (2, 2, 8, "2023-06-01", "listed"),
        (3, 2, 8, "2023-06-01", "listed"),
    ]


def archive_page(first, *later):
    others = (replace(each, meeting=older.meeting) for older in later for each in older.talks)
    return replace(first, talks=(*first.talks, *others))


FIFTH, SIXTH, SEVENTH = program(A, B, number=5), program(C, number=6), program(D, number=7)
BY_MEETING = "SELECT talk_id, meeting_id, number, status FROM talks ORDER BY 1"


def test_an_archive_page_gains_a_meeting_at_the_top_and_drops_one_at_the_bottom(archive):
    archive.night({"past": archive_page(SIXTH, FIFTH)})
    archive.night({"past": archive_page(SEVENTH, SIXTH, FIFTH)})
    assert [event for event, *_ in archive.changes()] == ["added", "added"]

    report = archive.night({"past": archive_page(program(number=8), SEVENTH, SIXTH), "own page": SIXTH})

    assert (report.status, archive.changes()) == ("ok", [])
    assert archive.rows(BY_MEETING) == [
        (1, 1, 6, "listed"),
        (2, 2, 5, "listed"),
        (3, 2, 5, "listed"),
        (4, 3, 7, "listed"),
    ]


def test_an_archive_page_withdraws_only_from_the_meeting_that_dropped_the_talk(archive):
    archive.night({"past": archive_page(SIXTH, FIFTH)})
    archive.night({"past": archive_page(SEVENTH, SIXTH, program(A, number=5))})
    assert archive.rows("SELECT number, title FROM talks WHERE status = 'withdrawn'") == [(5, B)]


def test_reading_anew_splits_a_page_into_its_meetings_and_joins_them_again(archive):
    lumped = program(C, A, B, number=6)
    archive.night({"past": fetched("past", lumped, b"same")})

    archive.night({"past": fetched("past", archive_page(SIXTH, FIFTH), b"same", reader="better")})
    assert archive.rows(BY_MEETING) == [(1, 1, 6, "listed"), (2, 2, 5, "listed"), (3, 2, 5, "listed")]

    archive.night({"past": fetched("past", lumped, b"same", reader="worse")})
    assert archive.rows("SELECT number, status, count(*) FROM talks GROUP BY 1, 2") == [(6, "listed", 3)]
    assert archive.values("SELECT number FROM meetings") == [6]


def test_reading_an_archive_pages_earlier_source_brings_nothing_back(archive):
    earlier = archive_page(SIXTH, FIFTH)
    archive.night({"past": earlier})
    archive.night({"past": archive_page(SEVENTH, program(A, number=5))})
    before = archive.rows(BY_MEETING), archive.rows("SELECT count(*) FROM account")
    ((source_id, fetched_at),) = archive.rows("SELECT source_id, fetched_at FROM source ORDER BY 1 LIMIT 1")

    archive.open_site(SIG, crawled=False).reread([Reread(1, "past", source_id, fetched_at, Reading(earlier))])

    assert (archive.rows(BY_MEETING), archive.rows("SELECT count(*) FROM account")) == before


def test_an_announced_meeting_outlasts_a_reading_that_misses_its_date(archive):
    for reader, day in (("older", "2024-06-03"), ("newer", None)):
        page = fetched("https://sig.example/", program(number=9, day=day), b"<html></html>", reader=reader)
        archive.night({"front": page})
        assert archive.rows("SELECT meeting_id, number, start_date FROM meetings") == [(1, 9, day)]


def test_a_program_that_is_split_into_a_page_a_day_keeps_both_days(archive):
    first, second = "2023-03-15", "2023-03-16"
    archive.night({"p": program(A, B, C, number=7, day=first, until=second)})
    archive.night({"p": program(A, B, number=7, day=first), "q": program(C, number=7, day=second)})

    assert archive.rows("SELECT start_date, end_date, talks FROM meetings") == [(first, second, 3)]
