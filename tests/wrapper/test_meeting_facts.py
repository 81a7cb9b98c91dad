"""A program that a format reads still says what no format has items for."""

from sigcrawl.extraction import read_with_format
from sigcrawl.wrapper.notation import Bounds
from tests.wrapper.pages import format_of, page, program

ROW = "<li><b>{title}</b><br>{authors}</li>"
FORMAT = format_of("talks", ROW, commondata={"meeting": Bounds("<h1>", "</h1>")})
MENU = '<ul><li><a href="/10">第10回研究会</a></li><li><a href="/11">第11回研究会</a></li></ul>'


def read(html):
    reading = read_with_format(page(html, "https://sig.example/12"), FORMAT)
    assert not reading.drift
    return reading.content


def test_a_notice_calls_the_meeting_off():
    html = program(ROW)
    assert read(html).meeting.status == "scheduled"
    cancelled = html.replace("</h1>", "</h1><p>台風のため、本研究会は中止となりました。</p>")
    assert read(cancelled).meeting.status == "cancelled"


def test_links_to_other_meetings_are_mentions():
    mentions = read(program(ROW).replace("</body>", MENU)).mentions
    assert [(each.meeting.hosts[0].number, each.links) for each in mentions] == [
        (10, ("https://sig.example/10",)),
        (11, ("https://sig.example/11",)),
    ]


def test_a_page_with_no_talks_yet_gives_its_meeting_and_mentions():
    content = read(program(ROW, [], around=MENU))
    assert (content.meeting.start_date, len(content.mentions)) == ("2024-03-12", 2)
