"""Corrections of talks, meetings and people."""

import json
import re

import pytest

from sigcrawl.records import Author, Talk
from tests.store.building import TITLES, program, talk

ONE, TWO = "https://sig.example/1.html", "https://sig.example/2.html"
FIRST = Talk(
    TITLES[0], (Author("森 花子", "京都大学", True), Author("林 一朗", "北山工業大学")), start="10:00"
)


def site(first=FIRST, *more, venue="北山会館"):
    return {
        ONE: program(first, TITLES[1], *more, number=1, day="2023-03-15", venue=venue),
        TWO: program(talk(TITLES[2], "森 花子"), TITLES[3], number=2, day="2023-09-01", until="2023-09-02"),
    }


def changed_site():
    return site(FIRST, "後から加わった発表")


@pytest.fixture(autouse=True)
def crawled(archive):
    archive.night(site())


def found(run, *words):
    return [json.loads(line)["talk_id"] for line in run("search", "talks", *words, "--json").splitlines()]


@pytest.mark.parametrize(
    ("record", "typed", "columns", "right"),
    [
        ("talk", ["title=正しい題目", "session=午前"], "title, session", ("正しい題目", "午前")),
        ("talk", ["date=２０２３年３月１６日", "Start=2pm"], "date, start", ("2023-03-16", "14:00")),
        ("talk", ["start=", "status=Withdrawn"], "start, status", (None, "withdrawn")),
        ("talk", ["meeting_id=2"], "number, position", (2, 3)),
        ("talk", ["speaker=林一朗"], "speaker", ("林 一朗",)),
        ("talk", ["speaker=代理 太郎"], "speaker, authors", ("代理 太郎", "森 花子, 林 一朗")),
        ("talk", ["affiliations=南大学"], "affiliations", ("南大学",)),
        ("talk", ["affiliation=CS, Kita Univ.; 南大学"], "affiliations", ("CS, Kita Univ., 南大学",)),
        (
            "talk",
            ["authors=森 花子、林 一郎"],
            "authors, speaker, affiliations",
            ("森 花子, 林 一郎", "森 花子", "京都大学, 北山工業大学"),
        ),
        (
            "talk",
            ["authors=Aya Mori (CS, Kita Univ.), Li Wei, and ○Ken Ito"],
            "authors, speaker, affiliations",
            ("Aya Mori, Li Wei, Ken Ito", "Ken Ito", "CS, Kita Univ."),
        ),
        ("meeting", ["sig=分散研究会", "number=第41回"], "sig, number", ("分散研究会", 41)),
        (
            "meeting",
            ["title=春の会", "venue=", "status=中止"],
            "title, venue, status",
            ("春の会", None, "cancelled"),
        ),
        ("meeting", ["start_date=2022/3/15"], "start_date, end_date", ("2022-03-15", "2022-03-15")),
        ("meeting", ["dates=2023年3月15日～16日"], "start_date, end_date", ("2023-03-15", "2023-03-16")),
    ],
)
def test_a_field_stays_corrected_until_undone(archive, run, shown, record, typed, columns, right):
    query, before = f"SELECT {columns} FROM {record}s WHERE {record}_id = 1", shown()
    assert "Correction 1" in run("fix", "set", record, 1, *typed)
    assert archive.rows(query) == [right]
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "set", record, 1, *typed)
    archive.night(changed_site())
    assert archive.rows(query) == [right]
    assert archive.changes() == [("added", "後から加わった発表", None, None, None)]
    assert "page" not in run("fix", "list")


def test_search_people_and_the_calendar_follow_at_once(archive, run):
    def sequence():
        return max(map(int, re.findall(r"SEQUENCE:(\d+)", run("export", "talks", "--to", "ics"))), default=0)

    sequences = [sequence()]
    run("fix", "set", "talk", 1, "title=量子焼きなましの実装", "authors=谷 三郎 (九州大学)")
    run("fix", "set", "meeting", 1, "start_date=2021-03-15")
    sequences.append(sequence())
    assert found(run, "焼きなまし") == found(run, "--author", "谷三郎") == [1]
    assert found(run, TITLES[0]) == []
    assert archive.rows("SELECT talks, first_year FROM people WHERE name = '谷 三郎'") == [(1, 2021)]
    assert archive.values("SELECT date FROM talks WHERE meeting_id = 1") == ["2021-03-15"] * 2
    run("fix", "undo", 1)
    assert found(run, TITLES[0]) == [1]
    assert sequences[0] < sequences[1] < sequence()


def test_a_page_that_says_something_new_is_reported_and_is_no_news(archive, run):
    run("fix", "set", "meeting", 1, "venue=南山会館")
    run("fix", "set", "talk", 1, "start=11:00")
    moved = site(venue="東山会館")
    moved[ONE] = program(TITLES[1], number=1, day="2023-03-15", venue="東山会館")
    archive.night(moved)
    assert archive.values("SELECT venue FROM meetings WHERE meeting_id = 1") == ["南山会館"]
    assert [event for event, *_ in archive.changes()] == ["withdrawn"]
    for output in (run("fix", "list"), run("status")):
        assert "the page now says venue=東山会館" in output
        assert "the talk is gone" in output
    run("fix", "undo", 1)
    assert archive.values("SELECT venue FROM meetings WHERE meeting_id = 1") == ["東山会館"]


def test_corrections_of_one_field_are_undone_in_any_order(archive, run):
    for title in ("一つ目", "二つ目"):
        run("fix", "set", "talk", 1, f"title={title}")
    run("fix", "undo", 1)
    assert archive.values("SELECT title FROM talks WHERE talk_id = 1") == ["二つ目"]
    assert json.loads(run("fix", "list", "--json"))["note"] is None
    run("fix", "undo", 2)
    assert archive.values("SELECT title FROM talks WHERE talk_id = 1") == [TITLES[0]]


@pytest.mark.parametrize(
    ("which", "left"), [(("talk", 1), [2, 3, 4, 5]), (("meeting", 1), [3, 4]), (("page", ONE), [3, 4])]
)
def test_what_is_hidden_stays_hidden_and_comes_back_with_its_ids(archive, run, shown, which, left):
    before = shown()
    run("fix", "hide", *which)
    assert found(run, TITLES[0]) == []
    assert archive.values("SELECT name FROM people WHERE name = '林 一朗'") == []
    assert archive.values("SELECT count(*) FROM changes WHERE record = 'talk' AND record_id = 1") == [0]
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "hide", *which)
    report = archive.night(changed_site())
    assert archive.values("SELECT talk_id FROM talks ORDER BY 1") == left
    assert report.added == len(archive.changes()) == (5 in left)
    run("fix", "undo", 2)
    assert archive.values("SELECT talk_id FROM talks WHERE meeting_id = 1 ORDER BY position") == [1, 2, 5]


def test_a_correction_of_a_record_that_is_gone_says_so(run):
    run("fix", "set", "talk", 1, "title=正しい題目")
    run("fix", "hide", "page", ONE)
    assert "the record is gone" in run("status")
    run("fix", "undo", 2)
    assert "gone" not in run("status")
    assert found(run, "正しい題目") == [1]


def test_merged_meetings_stay_one_and_share_a_talk_once(archive, run, shown):
    second_day = {
        "https://sig.example/3.html": program(TITLES[1], "二日目の発表", number=9, day="2023-03-16")
    }
    archive.night(site() | second_day)
    before = shown()
    run("fix", "merge", "meeting", 1, 3)
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "merge", "meeting", 1, 3)
    second_day = {
        url: program(*each.talks, "追加の発表", number=9, day="2023-03-16")
        for url, each in second_day.items()
    }
    archive.night(site() | second_day)
    assert archive.rows("SELECT meeting_id, number, end_date, talks FROM meetings ORDER BY 1") == [
        (1, 1, "2023-03-16", 4),
        (2, 2, "2023-09-02", 2),
    ]
    assert len(found(run, "追加の発表", "--number", 1)) == 1


def test_a_split_meeting_keeps_its_id_and_its_own_corrections(archive, run, shown):
    before = shown()
    assert "into meeting 3" in run("fix", "split", "meeting", 1, 2)
    run("fix", "set", "meeting", 3, "number=7", "date=2023-06-01")
    run("fix", "undo", 2)
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", "split", "meeting", 1, 2)
    run("fix", "set", "meeting", 4, "number=7", "date=2023-06-01")
    archive.night(
        changed_site() | {"https://sig.example/3.html": program("次の発表", number=3, day="2023-12-01")}
    )
    assert archive.rows("SELECT meeting_id, number, date FROM talks WHERE talk_id = 2") == [
        (4, 7, "2023-06-01")
    ]
    assert archive.values("SELECT talks FROM meetings ORDER BY meeting_id") == [2, 2, 1, 1]


@pytest.mark.parametrize(
    ("typed", "view", "gain"),
    [
        (("merge", "person", 1, 2), "people", -1),
        (("merge", "institution", 1, 2), "institutions", -1),
        (("split", "person", 1, 3), "people", 1),
    ],
)
def test_people_stay_merged_or_split(archive, run, shown, typed, view, gain):
    before = shown()
    run("fix", *typed)
    run("fix", "undo", 1)
    assert shown() == before
    run("fix", *typed)
    archive.night(site(venue="東山会館"))
    assert len(shown()[view]) == len(before[view]) + gain


def test_a_corrected_number_and_date_close_gaps(archive, run):
    archive.night(site() | {"https://sig.example/3.html": program("次の発表", number=4)})
    assert sorted(archive.values("SELECT kind FROM gaps")) == ["missing_number", "no_date"]
    run("fix", "set", "meeting", 3, "number=3", "date=1 December 2023")
    assert archive.values("SELECT kind FROM gaps") == []


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (("set", "talk", 99, "title=x"), "there is no talk 99"),
        (("set", "talk", 10**30, "title=x"), "there is no talk"),
        (("set", "talk", 1, "titel=x"), 'did you mean "title"'),
        (("set", "talk", 1, "venue=x"), "fix set meeting"),
        (("set", "talk", 1, "title"), "FIELD=VALUE"),
        (("set", "talk", 1, "title= "), "cannot be empty"),
        (("set", "talk", 1, f"title={'x' * 30_000}"), "20,000 characters"),
        (("set", "talk", 1, "title=x", "date=2023-02-30"), "date: “2023-02-30” is not a date"),
        (("set", "talk", 1, "date=3/4/2023"), "is not a date"),
        (("set", "talk", 1, "date=3月15日"), "is not a date"),
        (("set", "talk", 1, "start=25:99"), "is not a time"),
        (("set", "talk", 1, "status=gone"), "listed, withdrawn"),
        (("set", "talk", 1, "affiliations=甲, 乙, 丙"), "3 were given for 2 authors"),
        (("set", "talk", 1, "url=javascript:alert(1)"), "http://"),
        (("set", "meeting", 1, "number=9", "end_date=2020-01-01"), "before the meeting's start"),
        (("set", "meeting", 1, "number=many"), "whole number"),
        (("hide", "meeting", "x"), "not a valid integer"),
        (("hide", "page", "https://sig.example/9.html"), "no page is stored"),
        (("merge", "meeting", 1, 1), "one meeting already"),
        (("merge", "meeting", 1, 9), "there is no meeting 9"),
        (("merge", "person", 1, 99), "there is no person 99"),
        (("split", "meeting", 1, 3), "talk 3 is not in meeting 1"),
        (("split", "meeting", 1, 1, 2), "not all of them"),
        (("undo", 1), "there is no correction 1"),
    ],
)
def test_a_wrong_correction_changes_nothing(run, shown, typed, message):
    before = shown()
    assert message in run("fix", *typed, status=2)
    assert shown() == before
    assert run("fix", "list") == "There are no corrections.\n"
