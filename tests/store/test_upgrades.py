"""What becomes of the first version's readings when their pages are read anew."""

from dataclasses import replace

import pytest

from tests.store.building import DAY, TITLES, fetched, program, talk

BODY = b"the same</html>"


def store_as_the_first_version(archive, content):
    archive.night({"real": program(*TITLES[:2], number=7), "p": fetched("p", content, BODY)})
    with archive.store.database.writing() as connection:
        connection.exec_driver_sql("UPDATE account SET changed_run = 0")
        for table in ("site_meeting", "site_meeting_key"):
            connection.exec_driver_sql(f"DELETE FROM {table}")


def read_anew(archive, content):
    archive.night({"p": fetched("p", content, BODY, reader="today's")})


@pytest.mark.parametrize("today", [program(sig=None), program(sig=None, day="2020-05-01")])
def test_a_false_meeting_goes_when_its_page_gives_no_talks(archive, today):
    store_as_the_first_version(archive, program("会計担当の幹事", sig=None, day="2020-05-01"))

    read_anew(archive, today)

    assert archive.rows("SELECT number, talks FROM meetings") == [(7, 2)]
    assert archive.values("SELECT DISTINCT event FROM changes WHERE run_id = 2") == ["removed"]


@pytest.mark.parametrize(
    ("then", "today"),
    [
        (program(talk(TITLES[2], start="10:00"), number=8), program(sig=None)),
        (program("海底の砂紋を数える", *TITLES[2:], number=8, day=DAY), program(sig=None)),
        (program(TITLES[2], number=8), replace(program(sig=None), looks_like_program=True)),
    ],
)
def test_a_likely_program_outlasts_a_reading_that_finds_nothing(archive, then, today):
    store_as_the_first_version(archive, then)

    read_anew(archive, today)

    assert archive.rows("SELECT number, talks FROM meetings ORDER BY 1") == [(7, 2), (8, len(then.talks))]
