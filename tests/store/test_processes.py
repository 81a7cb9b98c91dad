"""Several writers at once, and writers that are killed."""

import subprocess
import sys
from pathlib import Path

from tests.store.building import Archive
from tests.store.writer import PAGES, RECORDS_A_PAGE, write

RECORDS = PAGES * RECORDS_A_PAGE
COUNTS = "SELECT " + ", ".join(
    f"(SELECT count(*) FROM {name})"
    for name in ("meetings", "talks", "search_talks", "offers", "price_history", "search_offers")
)


def start(location, name):
    command = [sys.executable, "-m", "tests.store.writer", location, name]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE)


def test_writers_that_race_to_create_and_fill_a_database_store_each_meeting_once(database_url):
    writers = [start(database_url, name) for name in "abc"]
    for writer in writers:
        writer.communicate()

    assert [writer.returncode for writer in writers] == [0, 0, 0]
    archive = Archive(database_url)
    with archive.store:
        assert archive.rows(COUNTS) == [(PAGES, RECORDS, RECORDS, 3 * RECORDS, 3 * RECORDS, 3 * RECORDS)]


def test_a_killed_writer_leaves_whole_pages_and_the_next_finishes(database_url):
    with start(database_url, "a") as writer:
        for _ in range(5):
            writer.stdout.readline()
        writer.kill()

    archive = Archive(database_url)
    with archive.store:
        stored = f"{RECORDS_A_PAGE} * (SELECT count(*) FROM account) + (SELECT count(*) FROM price)"
        whole = f"SELECT {stored}, count(*) FROM page"
        ((records, pages),) = archive.rows(whole)
        assert records == pages * RECORDS_A_PAGE >= 10 * RECORDS_A_PAGE

        write(database_url, "a")
        assert archive.rows(COUNTS) == [(PAGES, *[RECORDS] * 5)]
