"""docs/database.md tells the truth."""

import re
import shutil
import subprocess

import pytest

from sigcrawl.store.views import VIEWS
from tests.ops.manual import ROOT, blocks
from tests.store.building import Archive
from tests.store.story import tell

PAGE = ROOT / "docs" / "database.md"
QUERIES = [query for block in blocks(PAGE, "sql") for query in block.strip().split("\n\n")]


def test_every_query_finds_something(archive):
    tell(archive)
    assert len(QUERIES) >= 12
    assert [query for query in QUERIES if not archive.rows(query)] == []


def test_the_views_have_the_columns_that_are_listed(archive):
    rows = re.findall(
        r"^\| `(\w+)` \|.*\| (`(?:\w+_id|site)`, .*) \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE
    )
    with archive.store.database.reading() as connection:
        columns = {view: list(connection.exec_driver_sql(f"SELECT * FROM {view}").keys()) for view in VIEWS}
    assert {view: re.findall(r"\w+", listed) for view, listed in rows} == columns


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_the_queries_run_in_a_plain_shell(empty_file):
    archive = Archive(empty_file())
    with archive.store:
        tell(archive)
    script = "\n".join([*QUERIES, *(f"SELECT * FROM {view};" for view in VIEWS)])

    shown = subprocess.check_output(["sqlite3", "-bail", archive.location], input=script, encoding="utf-8")

    assert "万年筆|3000|2500|17.0\n" in shown
    assert "|インク|8.5|" in shown
