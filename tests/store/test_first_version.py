"""Every later version must open what the first one wrote. Never regenerate `first_version/`.

Its database is the `sqlite3` shell's dump of what `story.tell` stored.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.building import SHOP, Archive, listing, offer
from tests.store.story import MEETINGS

FOLDER = Path(__file__).with_name("first_version")
PAGE = """<table><tr><td>第7回</td><td>北都大学</td></tr></table>
<h2>プログラム</h2><h3>2023年3月15日</h3>
<li><b>疎行列積の自動並列化</b><br>山田太郎（北都大学）</li>
<li><i>招待</i>佐藤花子: 型推論による競合検出</li>"""


@pytest.fixture
def first_version(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "first.sqlite")) as connection:
        connection.executescript((FOLDER / "database.sql").read_text(encoding="utf-8"))
    return path


def test_its_database_is_searched(first_version, sigcrawl):
    for search, expected in (("talks --author 山田", "疎行列積の自動並列化"), ("offers 万年筆", "万年筆")):
        found = json.loads(sigcrawl("search", *search.split(), "--db", first_version).stdout)
        assert expected in found.values()


def test_its_database_gets_todays_schema(first_version, empty_file):
    schemas = []
    for location in (first_version, empty_file()):
        archive = Archive(location)
        with archive.store:
            columns = "SELECT m.name, c.name FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c"
            schemas.append(set(archive.rows(columns)))
    assert schemas[0] == schemas[1]


def test_its_records_keep_their_identity_in_later_crawls(first_version, sigcrawl, database_url):
    assert sigcrawl("copy", first_version, database_url).exit_code == 0
    archive = Archive(database_url)
    with archive.store:
        visit = archive.open_site(SHOP)
        known = visit.known("https://shop.example/")
        assert known.has_body(archive.stored_page(SHOP, known).body)
        archive.night({"moved": listing(offer("万年筆", 2000, "pen"))})
        archive.night({f"{url}/moved": content for url, content in MEETINGS.items()})

        assert archive.rows("SELECT talk_id, number, status FROM talks ORDER BY 1") == [
            (1, 7, "listed"),
            (2, 7, "withdrawn"),
        ]
        assert archive.values("SELECT number FROM meeting_sigs ORDER BY 1") == [7, 31, 99]
        assert archive.values("SELECT price FROM price_history WHERE offer_id = 1 ORDER BY position") == [
            3000,
            2500,
            2000,
        ]


def test_its_offers_absences_are_worked_out_from_their_changes(first_version):
    with closing(sqlite3.connect(first_version)) as connection, connection:
        connection.execute(
            "INSERT INTO change (run_id, site_id, at, record, record_id, event, field, old, news)"
            " VALUES (5, 2, '2024-01-05', 'offer', 1, 'changed', 'availability', 'out_of_stock', 1)"
        )
    archive = Archive(first_version)
    with archive.store:
        assert archive.rows(
            "SELECT offer_id, reason, substr(started_at, 1, 10), ended_at FROM offer_absences ORDER BY 1"
        ) == [(1, "out_of_stock", "2024-01-04", "2024-01-05"), (2, "gone", "2024-01-06", None)]


def test_its_format_file_reads_the_same(sigcrawl):
    Path("page.html").write_text(PAGE, encoding="utf-8")
    read = json.loads(sigcrawl("extract", "talks", "page.html", "--format", FOLDER / "format.toml").stdout)

    assert read["meeting"]["venue"] == "北都大学"
    assert [(talk["title"], talk["date"], talk["authors"][0]["name"]) for talk in read["talks"]] == [
        ("疎行列積の自動並列化", "2023-03-15", "山田太郎"),
        ("型推論による競合検出", "2023-03-15", "佐藤花子"),
    ]
