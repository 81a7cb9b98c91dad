"""A site changes between two crawls: the stored records stay right, and the drift is reported."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.server import Server, offline_environment
from tests.wrapper.pages import OFFERS, TALKS, listing, program

TALK = '<tr class="talk"><td>{title}</td><td>{authors}</td></tr>'
OFFER = '<tr class="item"><td>{name}</td><td>{price}円</td></tr>'
TABLE = "<table>{}</table>"
NEW_TALK = '<tr class="invited"><td><b>{}</b></td><td>{}</td></tr>'.format(*TALKS[4])
NEW_OFFER = '<tr class="sale"><td>{}</td><td>{:,}円</td></tr>'.format(*OFFERS[4])
SITES = {
    "talks": (
        program,
        TALK,
        TALKS,
        NEW_TALK,
        "SELECT title, extracted_by FROM talks WHERE status = 'listed'",
    ),
    "offers": (listing, OFFER, OFFERS, NEW_OFFER, "SELECT name, price FROM offers WHERE status = 'listed'"),
}


def redesigned(kind, change):
    render, row, records, new_row, _ = SITES[kind]
    if change == "new kind of row":
        return render(row, records[:4], TABLE.replace("{}", "{}" + new_row))
    opening, first, second = row.removesuffix("</tr>").split("<td>")
    row = (
        row.replace('class="', 'class="x-')
        if change == "renamed classes"
        else f"{opening}<td>{second}<td>{first}</tr>"
    )
    return render(row, records[:5], TABLE)


@pytest.mark.parametrize("change", ["renamed classes", "swapped columns", "new kind of row"])
@pytest.mark.parametrize("kind", SITES)
def test_a_redesign_between_two_crawls(kind, change, tmp_path):
    render, row, records, _, query = SITES[kind]
    database = tmp_path / "site.sqlite"

    def crawl():
        spider = ["sigpro" if kind == "talks" else "shops", "-a", f"url={server.url('/')}"]
        settings = ["-s", f"SIGCRAWL_DATABASE={database}", "-s", f"SIGCRAWL_FORMATS={tmp_path}"]
        environment = offline_environment() | {"SCRAPY_SETTINGS_MODULE": "sigcrawl.settings"}
        command = [sys.executable, "-m", "scrapy", "crawl", *spider, *settings]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        with closing(sqlite3.connect(database)) as connection:
            return done, sorted(connection.execute(query))

    def expected(count, reader):
        return sorted((name, reader if kind == "talks" else price) for name, price in records[:count])

    with Server({"/": render(row, records[:4], TABLE)}) as server:
        common = '[commondata.meeting]\nhead = "<h1>"\ntail = "</h1>"\n' * (kind == "talks")
        text = f"kind = '{kind}'\nurls = ['{server.url('/')}']\n{common}[records]\npatterns = ['{row}']\n"
        (tmp_path / "site.toml").write_text(text, encoding="utf-8")
        first, stored = crawl()
        assert (first.returncode, stored) == (0, expected(4, "site")), first.stderr
        server.pages["/"] = redesigned(kind, change)
        second, stored = crawl()
    assert (second.returncode, stored) == (3, expected(5, "miner")), second.stderr
    said = second.stdout + second.stderr
    assert f"the format site does not fit {server.url('/')}" in said
    assert f"sigcrawl format learn {kind} {server.url('/')} -o {tmp_path / 'site.toml'}" in said
