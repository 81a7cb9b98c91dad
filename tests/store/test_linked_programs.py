"""Programs that do not say which meeting they are of."""

import pytest

from tests.store.sites import crawl, meetings, talks

FACTS = "<h1>第{}回 研究会</h1><p>日時：2019年{}月4日<br>会場：見本会館"
LINK = "<p>プログラムは<a href=/files/a.html>こちら</a>"


def numbers(archive, pages):
    """Beside an earlier meeting, since a site of one meeting lends it every page."""
    crawl(archive, {"/m/old.html": FACTS.format(40, 1) + talks(8, size=5)} | pages)
    return [number for number, size in meetings(archive, "number, talks") if size == 4]


@pytest.mark.parametrize(
    "link", [LINK, "<p><a href=/files/a.html>プログラム（暫定版）</a>", "<iframe src=/files/a.html></iframe>"]
)
def test_a_program_is_of_the_meeting_whose_page_links_to_it(archive, link):
    assert numbers(archive, {"/m/spring.html": FACTS.format(41, 3) + link, "/files/a.html": talks()}) == [41]
    assert meetings(archive)[-1] == (41, "2019-03-04", "2019-03-04", "見本会館", 4)


@pytest.mark.parametrize(
    "link",
    [
        "<p><a href=/files/a.html>前回のプログラム</a>",
        "<nav><a href=/files/a.html>プログラム</a></nav>",
        "<p><a href=/files/a.html>プログラムの書き方</a>",
    ],
)
def test_other_links_lend_a_program_nothing(archive, link):
    pages = {"/m/spring.html": FACTS.format(41, 3) + link, "/files/a.html": talks()}

    assert numbers(archive, pages) == [None]


def test_a_program_that_every_meetings_page_links_to_is_left_to_the_archives_row(archive):
    pages = {
        "/m/spring.html": FACTS.format(41, 3) + LINK,
        "/m/summer.html": FACTS.format(42, 7) + LINK,
        "/files/a.html": talks(),
    }

    assert numbers(archive, pages) == [None]
    assert numbers(archive, pages | {"/m/all.html": "<p><a href=/files/a.html>第42回研究会</a>"}) == [42]


def test_a_linked_program_that_names_another_meeting_is_that_ones(archive):
    pages = {"/m/a.html": FACTS.format(42, 7) + LINK, "/files/a.html": FACTS.format(41, 3) + talks()}

    assert numbers(archive, pages) == [41]


def test_a_call_that_recalls_the_last_meeting_leaves_its_folder_to_this_one(archive):
    pages = {
        "/fsw43/": "<h1>The 43rd Forest Sensing Workshop</h1><p>Date: January 25, 2020",
        "/fsw43/cfp.html": "<p>After the 40th Forest Sensing Workshop held in Oslo, we invite papers.",
        "/fsw43/program.html": talks(english=True),
    }

    assert numbers(archive, pages) == [43]


def test_an_archives_column_of_deadlines_dates_no_meeting(archive):
    row = "<tr><td>第{0}回<td>2019年{1}月5日<td>2019年{2}月4日<td><a href=/p/{0}.html>プログラム</a>"
    table = f"<table><tr><th>回<th>申込締切<th>開催日<th>{row.format(41, 1, 3)}{row.format(42, 5, 7)}</table>"
    crawl(archive, {"/m/all.html": table, "/p/41.html": talks(), "/p/42.html": talks(4)})

    assert meetings(archive, "number, start_date") == [(41, "2019-03-04"), (42, "2019-07-04")]


def test_a_programs_second_page_is_of_the_meeting_at_its_path(archive):
    pages = {"/m/41": FACTS.format(41, 3) + talks(size=2), "/m/41?page=2": talks(2, size=2)}

    assert numbers(archive, pages) == [41]
