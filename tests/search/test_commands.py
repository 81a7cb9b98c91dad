"""`search` and `export`, with each format read back by a reader that is not ours."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import icalendar
import pybtex.database
import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from sigcrawl.cli import main
from sigcrawl.store.database import Database
from tests.search.library import ESCAPE, FORMULA
from tests.store.building import Archive, program

SIGCRAWL = [sys.executable, "-m", "sigcrawl"]


def run(database, *arguments):
    return CliRunner().invoke(main, [*arguments, "--db", str(database)], catch_exceptions=False)


def output(database, *arguments):
    result = run(database, *arguments)
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout_bytes.decode()


def on_terminal(database, *arguments):
    reader, terminal = pty.openpty()
    environment = {**os.environ, "COLUMNS": "200", "TERM": "dumb"}
    with subprocess.Popen([*SIGCRAWL, *arguments, "--db", database], stdout=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(reader, 4096):
                shown += chunk
    os.close(reader)
    return shown.decode()


@pytest.mark.parametrize("kind", ["talks", "offers"])
def test_search_prints_the_views_rows(library, library_url, kind):
    printed = [json.loads(line) for line in output(library_url, "search", kind).splitlines()]
    with library.reading() as connection:
        view = connection.exec_driver_sql(f"SELECT * FROM {kind} ORDER BY 1").mappings().all()
    assert sorted(printed, key=lambda row: row[f"{kind[:-1]}_id"]) == [dict(row) for row in view]
    assert json.loads(output(library_url, "export", kind, "--to", "json")) == printed


def test_the_manuals_examples_run(library_file):
    manual = (Path(__file__).parents[2] / "docs" / "search.md").read_text(encoding="utf-8")
    examples = re.findall(r"^sigcrawl ((?:search|export) .*)", manual, re.MULTILINE)
    printed = [output(library_file, *example.split()) for example in examples]
    assert len(printed) == 7
    assert "並列ガベージコレクションの評価" in printed[0]


def test_options_given_twice_must_both_match(library_file):
    [line] = output(library_file, "search", "talks", "--author", "森", "--author", "山崎").splitlines()
    assert json.loads(line)["title"] == "ＧＰＵ向けＣ＋＋ライブラリ"
    assert len(output(library_file, "search", "talks", "--limit", "2").splitlines()) == 2


def test_a_terminal_gets_an_aligned_table(library_file):
    heading, _, *rows, more = on_terminal(library_file, "search", "talks", "森", "--limit", "3").splitlines()
    authors = ["森 花子", "森 花子", "山﨑 翼"]
    columns = {cell_len(row[: row.index(name)]) for row, name in zip(rows, authors, strict=True)}
    assert columns == {heading.index("authors")}
    assert "--limit" in more


def test_crawled_text_cannot_command_a_terminal(library_file):
    shown = on_terminal(library_file, "search", "talks", "--title", "alert")
    assert "Red [31malert [bold]now[/bold]" in shown
    lines = output(library_file, "search", "talks", "--title", "red")
    assert not {"\x1b", "\x9b"} & set(shown + lines + output(library_file, "export", "talks"))
    assert json.loads(lines)["title"] == ESCAPE


def test_offers_on_a_terminal_show_their_prices(library_file):
    shown = on_terminal(library_file, "search", "offers")
    assert all(text in shown for text in ("4,980 JPY", "6,000", "129.50 USD", "gone"))


def test_csv_opens_in_excel_with_no_formula(library_url):
    text = output(library_url, "export", "talks", "--to", "csv")
    assert text.startswith("\ufefftalk_id,")
    titles = [row["title"] for row in csv.DictReader(io.StringIO(text))]
    assert {"並列ガベージコレクションの評価", f"'{FORMULA}"} <= set(titles)
    assert len(titles) == 12


def test_an_export_of_nothing_is_still_a_whole_file(library_url):
    assert output(library_url, "export", "offers", "鯨").startswith("\ufeffoffer_id,shop,name,price")
    assert json.loads(output(library_url, "export", "talks", "鯨", "--to", "json")) == []


def test_bibtex(library_url):
    text = output(library_url, "export", "talks", "--to", "bibtex")
    entries = {
        e.fields["title"][1:3]: e for e in pybtex.database.parse_string(text, "bibtex").entries.values()
    }
    assert len(entries) == 12
    assert [str(person) for person in entries["並列"].persons["author"]] == ["{森 花子}", "{髙橋 一郎}"]
    assert (entries["並列"].fields["year"], entries["並列"].fields["url"]) == (
        "2024",
        "https://pp.example/12",
    )
    assert entries["Ca"].persons["author"][0].last_names == ["Müller"]
    assert len(entries["\\t"].persons["author"]) == 1
    assert r"100\%\_off \textbraceleft{}a\textbraceright{} \textbackslash{}input \#1" in text
    assert "javascript" not in text


def test_a_persons_talks_as_a_plain_list(library_url):
    assert output(
        library_url, "export", "talks", "--person", "森花子", "--until", "2024", "--to", "text"
    ) == (
        "森 花子, 髙橋 一郎: 並列ガベージコレクションの評価. 並列処理研究会 #12, 2024-03-14.\n"
        "山﨑 翼, 森 花子: ＧＰＵ向けＣ＋＋ライブラリ. 並列処理研究会 #12, 2024-03-14.\n"
        "森花子, 渡邊 健: 分散ｶﾞｲﾄﾞの設計. 並列処理研究会 #11 / 言語研究会 #40, 2023-06-01.\n"
    )


def test_meetings_are_searched_and_exported(library_file):
    [found] = map(
        json.loads, output(library_file, "search", "meetings", "本郷", "--since", "2024").splitlines()
    )
    assert (found["number"], found["talks"]) == (12, 3)
    assert "東京大学 本郷キャンパス" in on_terminal(library_file, "search", "meetings", "本郷")
    assert len(output(library_file, "export", "meetings", "--sig", "言語").splitlines()) == 3
    assert (
        output(library_file, "export", "meetings", "--since", "2020", "--to", "ics").count("BEGIN:VEVENT")
        == 4
    )
    assert run(library_file, "watch", "add", "meetings").exit_code == 2


def test_icalendar(library_url):
    result = run(library_url, "export", "talks", "--to", "ics")
    assert result.stderr == "1 talk has no date, and could not be put in the calendar.\n"
    text = result.stdout_bytes.decode()
    assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
    events = {str(event["SUMMARY"]): event for event in icalendar.Calendar.from_ical(text).walk("VEVENT")}
    assert len({event["UID"] for event in events.values()}) == 11
    timed = events["並列ガベージコレクションの評価"]
    assert timed.start == datetime(2024, 3, 14, 9, 30)
    assert timed["DESCRIPTION"].splitlines()[2] == "停止時間を測り、三つの方式を比べる。" * 5
    assert (events[FORMULA].start, events[FORMULA].end) == (date(2020, 1, 10), date(2020, 1, 11))
    assert events["取りやめた発表の記録"]["STATUS"] == "CANCELLED"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export offers --to bibtex", "is not for offers"),
        ("search offers --author 森", "--author does not apply to offers"),
        ("search talks --since yesterday", "--since: “yesterday” is not a date"),
        ("search talks --since 2021 --until 2020", "--until: “2020” is not at least 2021-01-01"),
        ("search talks --number 1 --number 2", "only once"),
    ],
)
def test_wrong_usage_names_the_option(library_file, arguments, message):
    result = run(library_file, *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("arguments", ["search talks", "export talks", "serve"])
def test_a_missing_database_says_what_to_run_and_stays_missing(tmp_path, arguments):
    result = run(tmp_path / "new" / "none.sqlite", *arguments.split())
    assert result.exit_code == 1
    assert "sigcrawl crawl" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_empty_database_says_what_to_run(database_url):
    Database.open(database_url).close()
    result = run(database_url, "search", "offers")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "sigcrawl crawl shops" in result.stderr


def test_a_closed_pipe_is_no_error(database_url):
    archive = Archive(database_url)
    with archive.store:
        archive.night({"https://a.example/": program(*(f"題目 {n}" for n in range(1500)), number=1)})
    command = [*SIGCRAWL, "export", "talks", "--to", "jsonl", "--db", database_url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["title"] == "題目 0"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_search_does_not_load_the_miner(library_file):
    arguments = ["search", "talks", "--person", "森花子", "--db", library_file]
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *SIGCRAWL[1:], *arguments], capture_output=True, text=True
    )
    assert "並列" in ran.stdout
    assert "sigcrawl.talks" not in ran.stderr
