"""Meetings as records, and how a move or a cancellation reaches those who follow one."""

import json
from dataclasses import replace
from datetime import date, datetime
from xml.etree import ElementTree

import icalendar
import pytest

from sigcrawl.store.database import Database
from tests.pdfs import lines, pdf
from tests.search.library import talk
from tests.store.building import Archive, fetched, program
from tests.web.test_pages import ATOM, client_of, follow, get, texts

URL = "https://pp.example/7"
TALKS = (
    talk("疎行列積の自動並列化", "森 花子", start="10:00"),
    talk("型推論の高速化", "林 次郎", start="10:20"),
)


class Calendar:
    """Takes an event as RFC 5546 tells a reader to: only if it is newer than the one it holds."""

    def __init__(self):
        self.events = {}

    def refresh(self, data):
        for event in icalendar.Calendar.from_ical(data).walk("VEVENT"):
            held = self.events.get(event.uid)
            if not held or (event.sequence > held.sequence and event.stamp > held.stamp):
                self.events[event.uid] = event

    @property
    def shown(self):
        return [(event.start, event.end, event["STATUS"]) for event in self.events.values()]


@pytest.fixture
def client(archive):
    with Database.open(archive.location, "read") as database:
        yield client_of(database)


def announce(archive, day, talks=TALKS, **details):
    archive.night({URL: program(*talks, number=7, day=day, **details)})


def entries(client, address):
    feed = ElementTree.fromstring(client.get(address).data)
    return {
        entry.findtext("id", None, ATOM): entry.findtext("title", None, ATOM)
        for entry in feed.findall("entry", ATOM)
    }


def test_a_move_reaches_the_pages_the_feed_and_a_calendar(archive, client):
    meetings, talks = Calendar(), Calendar()
    seen = {}
    for day in ("2024-04-12", "2024-05-16"):
        announce(archive, day)
        meetings.refresh(client.get("/upcoming.ics").data)
        talks.refresh(client.get("/talks.ics").data)
        seen |= entries(client, "/meetings.atom")

    assert meetings.shown == [(date(2024, 5, 16), date(2024, 5, 17), "CONFIRMED")]
    assert talks.shown == [
        (datetime(2024, 5, 16, 10, 0), datetime(2024, 5, 16, 10, 20), "CONFIRMED"),
        (datetime(2024, 5, 16, 10, 20), datetime(2024, 5, 16, 10, 50), "CONFIRMED"),
    ]
    assert list(seen.values()) == ["並列処理研究会 #7", "Moved from Apr 12, 2024 · 並列処理研究会 #7"]
    for address in ("/upcoming", "/meetings", "/meetings/1"):
        assert texts(get(client, address), "dd")[0] == "May 16, 2024 Moved from Apr 12, 2024"


@pytest.mark.parametrize(
    ("status", "in_calendar", "japanese"),
    [("cancelled", "CANCELLED", "中止"), ("postponed", "TENTATIVE", "延期")],
)
def test_a_meeting_that_is_called_off_says_so_everywhere(archive, client, status, in_calendar, japanese):
    calendar = Calendar()
    for details in ({}, {"status": status}):
        announce(archive, "2024-04-12", **details)
        for address in ("/upcoming.ics", "/talks.ics"):
            calendar.refresh(client.get(address).data)

    assert [state for _, _, state in calendar.shown] == [in_calendar] * 3
    assert texts(get(client, "/upcoming"), "h2") == ["Postponed or cancelled", "並列処理研究会 #7"]
    assert texts(get(client, "/meetings/1", language="ja"), ".badge") == [japanese]
    assert list(entries(client, "/meetings.atom").values()) == [f"{status.title()} · 並列処理研究会 #7"]
    assert len(json.loads(client.get(f"/meetings.json?status={status}").text)) == 1
    assert client.get("/talks.txt").text.count(f"{status.title()}.\n") == 2


def test_a_talk_that_moves_or_is_withdrawn_is_updated_alone(archive, client):
    calendar = Calendar()
    for talks in (TALKS, [replace(TALKS[0], start="15:00")]):
        announce(archive, "2024-04-12", talks)
        calendar.refresh(client.get("/talks.ics").data)
    assert [(start.hour, state) for start, _, state in calendar.shown] == [
        (15, "CONFIRMED"),
        (10, "CANCELLED"),
    ]


def test_a_calendar_with_no_events_is_valid_and_says_what_it_lacks(archive, client):
    announce(archive, None)
    calendar = icalendar.Calendar.from_ical(client.get("/talks.ics").data)
    assert [(part.name, part.errors) for part in calendar.subcomponents] == [("VTIMEZONE", [])]
    assert calendar["X-WR-CALDESC"].startswith("2 talks have no date")
    for address, count in (("/", 2), ("/?q=型", 1), ("/meetings/1", 2), ("/meetings", 1)):
        assert texts(get(client, address), ".downloads small") == [
            f"The calendar leaves out {count} with no date."
        ]


@pytest.mark.parametrize(
    ("title", "booktitle"),
    [
        ("第7回 並列処理研究会 プログラム", "第7回 並列処理研究会 (2024)"),
        ("PPW2024発表プログラム（暫定版）", "PPW2024（暫定版）"),
        ("プログラム | 並列処理の集い ２０２４", "並列処理の集い ２０２４"),
        ("Parallel Workshop 2024: Technical Program", "Parallel Workshop 2024"),
        ("プログラム解析の集い", "プログラム解析の集い (2024)"),
        ("Workshop on Program Analysis", "Workshop on Program Analysis (2024)"),
        ("第7回研究会のプログラム", "並列処理研究会 第7回研究会 (2024)"),
        ("プログラム", r"並列処理研究会 \#7 (2024)"),
    ],
)
def test_the_booktitle_names_the_meeting_and_its_year(tmp_path, title, booktitle):
    archive = Archive(tmp_path / "one.sqlite")
    with archive.store:
        announce(archive, "2024-04-12", title=title)
        assert f"booktitle = {{{booktitle}}}," in client_of(archive.store.database).get("/talks.bib").text


def test_a_past_date_that_is_corrected_is_no_move(archive, client):
    for day in ("2020-04-12", "2020-04-13"):
        announce(archive, day)
    assert texts(get(client, "/meetings/1"), "dd")[0] == "Apr 13, 2020"


def test_the_stored_copy_of_a_pdf_is_its_text(archive, client):
    body = pdf(lines(50, 700, ["第7回 <b>", "疎行列積の自動並列化" * 3]))
    archive.night({URL: fetched(URL, program(*TALKS, number=7), body)})
    assert texts(get(client, "/meetings/1/source"), "pre") == ["第7回 <b> " + "疎行列積の自動並列化" * 3]


def test_the_stored_copy_is_the_pages_text_and_nothing_that_runs(archive, client):
    body = "<h1>第7回</h1><script>alert(1)</script><p onclick=x>疎行列積 &lt;img src=x&gt;</p>".encode()
    content = program(*TALKS, number=7, day="2024-04-12")
    archive.night({URL: fetched(URL, content, body), "en": fetched(f"{URL}/en", content, b"<p>The 7th</p>")})
    copies = [follow(client, get(client, "/meetings/1"), "Stored copy")]
    copies.append(get(client, f"/meetings/1/source{copies[0].css('.copies a').attrib['href']}"))

    assert sorted(texts(copy, "pre")[0] for copy in copies) == ["The 7th", "第7回 疎行列積 <img src=x>"]
    assert not any(copy.css("pre *, script") for copy in copies)
    for address in ("/meetings/1/source?copy=3", "/meetings/2/source", "/offers/1/source"):
        get(client, address, 404)
