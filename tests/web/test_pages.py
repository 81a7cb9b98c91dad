import json
import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import icalendar
import pytest
from parsel import Selector

from sigcrawl.store.database import Database
from sigcrawl.web.app import create_app
from sigcrawl.web.language import LANGUAGES, MESSAGES
from tests.search.library import MARKUP, talk
from tests.store.building import Archive, listing, offer, program

ATOM = {"": "http://www.w3.org/2005/Atom"}
SECTIONS = ("/", "/meetings", "/upcoming", "/offers", "/drops", "/sites")


def client_of(database):
    return create_app(database, clock=lambda: datetime(2024, 3, 15, tzinfo=UTC)).test_client()


@pytest.fixture
def client(library):
    return client_of(library)


def get(client, address, status=200, language="en"):
    response = client.get(address, headers={"Accept-Language": language})
    assert response.status_code == status
    return Selector(response.text)


def texts(page, css):
    return [" ".join(found.xpath("string()").get().split()) for found in page.css(css)]


def follow(client, page, text):
    return get(client, page.xpath("//a[contains(., $text)]/@href", text=text).get())


def test_results_are_a_table_for_each_meeting_under_its_commondata(client):
    page = get(client, "/?author=森&affiliation=東大&until=2024")
    [meeting] = page.css(".meeting")
    assert texts(page, "h1") == ["2 talks"]
    assert texts(meeting, "dd") == [
        "Mar 14 – 15, 2024",
        "並列処理研究会 No. 12",
        "東京大学 本郷キャンパス",
        "情報処理学会",
    ]
    assert meeting.css(".away").attrib["href"] == "https://pp.example/12"
    assert texts(meeting, "mark") == ["森", "東京大学", "森", "東大"]
    assert page.css("[name=author]").attrib["value"] == "森"


def test_talks_is_another_name_for_the_front_page(client):
    assert texts(Selector(client.get("/talks?q=並列", follow_redirects=True).text), "h1") == ["2 talks"]


def test_each_count_leads_to_that_many_talks(client):
    links = get(client, "/?q=森&since=2023-06").css(".facets a")
    assert len(links) == 5
    for link in links:
        assert texts(get(client, link.attrib["href"]), "h1")[0].split()[0] == texts(link, "b")[0]


def test_a_persons_page_joins_spellings(client):
    page = follow(client, get(client, "/?q=分散"), "森花子")
    assert texts(page, "h1") == ["森 花子"]
    assert texts(page, ".panels .tally li") == [
        *("東京大学 2024–2025 3", "京都大学 2023 1"),
        *("髙橋 一郎 2024 1", "山﨑 翼 2024 1", "渡邊 健 2023 1"),
    ]
    assert page.css(".years a::attr(title)").getall() == ["2023: 1 talk", "2024: 2 talks", "2025: 1 talk"]


def test_each_count_of_a_person_or_an_institution_opens_that_many_talks(client):
    person = get(client, "/person?name=森　花子")
    institution = follow(client, person.css(".panels"), "京都大学")
    assert texts(institution, ".tally li") == ["森花子 2023 1", "髙橋 一郎 2024 1"]
    for page in (person, institution):
        for link in page.css(".years a, .linked a + a"):
            count = texts(link, "b") or link.attrib["title"].split()[1:2]
            assert texts(get(client, link.attrib["href"]), "h1")[0].split()[:1] == count


def test_every_coauthor_is_shown_and_namesakes_are_offered(tmp_path):
    archive = Archive(tmp_path / "crowd.sqlite")
    with archive.store:
        crowd = talk("大勢の発表", "森 花子", "田中", *(f"<i>著者 {number}号" for number in range(600)))
        archive.night({"https://a.example/": program(crowd, talk("別の話題", "田中"), number=1)})
        client = client_of(archive.store.database)
        page = get(client, "/person?name=森花子")
        assert (len(page.css(".linked li")), page.css("i")) == (500, [])
        assert len(follow(client, page, "Show them all").css(".linked li")) == 601
        assert texts(get(client, "/person?name=田中"), ".tally a") == ["田中 1", "田中 1"]


def test_a_mistyped_date_loses_no_other_filter(client):
    page = get(client, "/?person=森花子&host=言語研究会&institution_id=1&since=きのう", 400)
    kept = {box.attrib["name"]: box.attrib["value"] for box in page.css("[type=hidden]")}
    assert kept == {"host": "言語研究会", "person": "森花子", "institution_id": "1"}
    assert texts(page, ".chip")[-1] == "Institution: 東京大学 ×"


def test_a_match_in_an_abstract_is_shown(client):
    assert texts(get(client, "/?q=停止時間"), "details[open] mark") == ["停止時間"] * 5
    assert not get(client, "/?q=ガベージ").css("td details[open]")


def test_meetings_are_searched_and_counted(client):
    page = get(client, "/meetings?q=Kyoto+University")
    assert texts(page, "h1, .meeting h2") == ["1 meeting", "並列処理研究会 #11 / 言語研究会 #40"]
    for link in get(client, "/meetings").css(".facets a"):
        assert texts(get(client, link.attrib["href"]), "h1")[0].split()[0] == texts(link, "b")[0]
    get(client, "/meetings?status=listed", 400)


def test_with_only_offers_the_front_page_shows_them(tmp_path):
    archive = Archive(tmp_path / "my shops.sqlite")
    with archive.store:
        archive.night({"https://s.example/": listing(offer("万年筆", 100))})
        client = client_of(archive.store.database)
        offers = get(client, client.get("/").location)
        assert texts(offers, "h1") == ["1 offer"]
        advice = texts(follow(client, offers, "Talks"), "pre")[0]
        assert advice == f"sigcrawl crawl sigpro --db '{archive.location}'"


def test_a_meetings_page_has_its_whole_program(client):
    page = follow(client, get(client, "/?q=ガベージ"), "並列処理研究会 #12")
    assert len(page.css("td.title")) == 4
    assert texts(page, ".session") == ["処理系"]
    assert texts(page, ".withdrawn .badge") == ["Withdrawn"]


def test_upcoming_meetings_include_one_under_way(client):
    page = get(client, "/upcoming")
    assert texts(page, "h2") == ["並列処理研究会 #12", "並列処理研究会 #13"]
    assert texts(page, ".program") == ["3 talks", "1 talk"]
    events = icalendar.Calendar.from_ical(client.get("/upcoming.ics").data).walk("VEVENT")
    assert [str(event.end) for event in events] == ["2024-03-16", "2025-03-11"]


def test_offers_drops_and_the_chart(client):
    assert texts(get(client, "/offers?q=黒&sort=cheapest"), "td.price") == ["¥990", "¥4,980"]
    drops = get(client, "/drops")
    assert texts(drops, "td.before") == ["¥6,000 −17%"]
    page = follow(client, drops, "万年筆")
    assert texts(page, "td.price") == ["¥4,980", "¥6,000", "¥5,500"]
    middle, top, bottom = (float(y[:-1]) for y in page.css("circle::attr(cy)").getall())
    assert top < middle < bottom


def test_sites_in_trouble_come_first(client):
    first, *others = get(client, "/sites").css("tbody tr")
    assert texts(first, ".badge") == ["Failed"]
    assert "the site answers <403>" in texts(first, ".note")[0]
    assert [texts(row, ".badge") for row in others] == [["OK"]] * 3


def test_every_link_works_and_crawled_text_stays_text(library_file):
    with Database.open(library_file, "read") as database:
        client, waiting, seen = client_of(database), set(SECTIONS), set()
        while waiting:
            seen.add(address := waiting.pop())
            response = client.get(address)
            assert response.status_code == 200, address
            if response.mimetype == "text/html":
                page = Selector(response.text)
                links = page.css("a::attr(href)").getall()
                assert not page.css("script, u, i, td b, [src^=http]"), address
                assert all(link.startswith(("/", "#", "https://")) for link in links), address
                waiting |= {link for link in links if link[0] == "/" and "&" not in link} - seen
        assert len(seen) > 100
        assert MARKUP in texts(get(client, "/?q=<script>"), "td.title")


def test_downloads_hold_the_search(client):
    page = get(client, "/?q=並列")
    links = {link.css("::text").get(): link.attrib["href"] for link in page.css(".downloads a")}
    assert len(json.loads(client.get(links["JSON"]).data)) == 2
    assert len(client.get(links["CSV"]).text.splitlines()) == 3
    assert client.get("/offers.bib").status_code == 404


@pytest.mark.parametrize("kind", ["talks", "offers"])
def test_feeds_are_well_formed_and_keep_markup_as_text(client, kind):
    feed = ElementTree.fromstring(client.get(f"/{kind}.atom").data)
    entries = feed.findall("entry", ATOM)
    assert any(entry.findtext("title", "", ATOM).startswith(MARKUP) for entry in entries)
    assert len({entry.findtext("id", "", ATOM) for entry in entries}) == len(entries)
    assert all(entry.find("link", ATOM).get("href").startswith("http") for entry in entries)
    assert datetime.fromisoformat(feed.findtext("updated", "", ATOM)).tzinfo


def test_a_feed_tells_of_a_late_found_talk_and_of_a_new_price(database_url):
    def entries(address):
        feed = ElementTree.fromstring(client.get(address).data)
        return {
            e.findtext("id", "", ATOM): e.findtext("title", "", ATOM) for e in feed.findall("entry", ATOM)
        }

    archive = Archive(database_url)
    with archive.store, Database.open(database_url, "read") as database:
        client = client_of(database)
        archive.night({"https://a.example/2": program("新しい並列", number=2, day="2024-01-01")})
        archive.night({"https://s.example/": listing(offer("ペン", 100))})
        talks, offers = entries("/talks.atom?q=並列"), entries("/offers.atom")
        archive.night({"https://a.example/1": program("古い並列", "別件", number=1, day="1999-01-01")})
        archive.night({"https://s.example/": listing(offer("ペン", 80))})
        later = entries("/talks.atom?q=並列")
        assert list(later.values()) == ["古い並列", "新しい並列"]
        assert talks.items() < later.items()
        assert [title for id, title in entries("/offers.atom").items() if id not in offers] == ["ペン · ¥80"]


@pytest.mark.parametrize("start", ["/", "/?q=題目"])
def test_paging_shows_each_talk_once(database_url, start):
    titles = [f"題目 {n}" for n in range(120)]
    archive = Archive(database_url)
    with archive.store:
        archive.night({"https://a.example/": program(*titles, number=1)})
        client, address, shown = client_of(archive.store.database), start, []
        while address:
            page = get(client, address)
            shown += texts(page, "td.title")
            address = page.css("[rel=next]::attr(href)").get()
    assert shown == titles


@pytest.mark.parametrize(
    "address",
    [
        "/?page=2",
        "/?page=-1",
        f"/?page={'9' * 30}",
        "/person",
        "/person?name=鯨",
        f"/meetings/{'9' * 30}",
        "/offers/99",
    ],
)
def test_what_is_not_there_is_a_404(client, address):
    assert "nothing at this address" in texts(get(client, address, 404), "main")[0]


def test_a_field_that_cannot_be_read_is_named_and_kept(client):
    page = get(client, "/?since=昨日&q=森", 400, "ja")
    assert texts(page, "[role=alert]")[0].startswith("開始日: 「昨日」")
    assert page.css("[aria-invalid]").attrib["value"] == "昨日"
    assert "before it starts" in texts(get(client, "/offers?min_price=5&max_price=0", 400), "h1")[0]
    assert "cheap" in texts(get(client, "/offers.csv?max_price=cheap", 400), "main")[0]


@pytest.mark.parametrize(
    ("asked", "given"),
    [("ja-JP", "ja"), ("en-US,ja;q=0.8", "en"), ("fr,en;q=0.1,ja;q=0.5", "ja"), ("de", "en")],
)
def test_the_language_is_the_browsers(client, asked, given):
    page = get(client, "/", language=asked)
    assert (page.attrib["lang"], texts(page, "button")) == (given, [MESSAGES["search"][given]])


def test_every_message_is_in_both_languages_with_the_same_blanks():
    for name, message in MESSAGES.items():
        english, japanese = (set(re.findall(r"{\w+", message[language])) for language in LANGUAGES)
        assert english == japanese, name


def test_an_empty_database_says_what_to_run(database_url):
    with Database.open(database_url) as database:
        commands = [texts(get(client_of(database), address), "pre")[0] for address in SECTIONS]
    assert all(command.startswith("sigcrawl ") for command in commands)
