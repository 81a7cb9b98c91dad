import shlex
import socket
import sqlite3
from contextlib import closing, suppress

from tests.ops.manual import ROOT, blocks
from tests.ops.pages import shop_page

VIEWS = ("meetings", "talks", "talk_authors", "offers", "price_history", "changes")


def ask(query):
    with closing(sqlite3.connect("data/demo.sqlite")) as database:
        return database.execute(query).fetchall()


def counts():
    return {view: ask(f"SELECT count(*) FROM {view}")[0][0] for view in VIEWS}


def test_the_demo_reads_every_sample_and_its_suggestions_work(sigcrawl, tmp_path, monkeypatch):
    monkeypatch.setenv("SIGCRAWL_DATABASE", "mine.sqlite")
    result = sigcrawl("demo")
    assert result.exit_code == 0, result.output
    assert not (tmp_path / "mine.sqlite").exists()
    in_readme = blocks(ROOT / "README.md", "text")[0].splitlines()
    assert [line for line in in_readme if line not in result.output.splitlines()] == []
    assert dict(ask("SELECT site, records FROM runs WHERE run_id = 2")) == {
        "sig-kotoba": 35,
        "sig-taiwa": 25,
        "sig-heiretsu": 15,
        "web-data": 18,
        "shop-bungu": 15,
        "shop-chaya": 14,
        "shop-denki": 10,
        "shop-outdoor": 11,
    }
    # The joint meeting and its five talks are stored once, and ten prices changed.
    assert [counts()[view] for view in ("meetings", "talks", "price_history")] == [16, 88, 60]
    assert ask("SELECT date, speaker FROM talks WHERE title LIKE '広域網%その通信遅延の%'") == [
        ("2002-01-18", "柴崎典江")
    ]
    assert len(ask("SELECT extracted_by FROM talks UNION SELECT extracted_by FROM offers")) == 4
    suggested = [shlex.split(line)[1:] for line in result.output.partition("Try next:\n")[2].splitlines()]
    tried = [sigcrawl(*words) for words in suggested if words[0] in ("search", "extract")]
    assert [(each.exit_code, bool(each.stdout)) for each in tried] == [(0, True)] * 3


def test_another_demo_adds_nothing_even_when_its_port_is_taken(sigcrawl):
    sigcrawl("demo")
    first = counts()
    port = int(ask("SELECT url FROM meetings")[0][0].split(":")[2].partition("/")[0])
    assert (sigcrawl("demo").exit_code, counts()) == (0, first)
    with socket.socket() as squatter:
        with suppress(OSError):  # another demo has it, which serves as well
            squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            squatter.bind(("127.0.0.1", port))
            squatter.listen()
        assert sigcrawl("demo").exit_code == 0
    assert counts() | {"changes": 0} == first | {"changes": 0}


def test_a_database_of_real_records_is_refused(sigcrawl, tmp_path):
    (tmp_path / "saved.html").write_text(
        shop_page({"朱泥の急須": 4400, "桜皮の茶筒": 8800}), encoding="utf-8"
    )
    sigcrawl("import", "offers", "saved.html", "--db", "data/demo.sqlite")
    before = counts()
    result = sigcrawl("demo")
    assert (result.exit_code, counts()) == (2, before)
    assert before["offers"] == 2 and "name another database with --db" in result.output
