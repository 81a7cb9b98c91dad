import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sigcrawl import limits
from tests.ops.pages import program_page, shop_page, write_list
from tests.server import Reply, Server, offline_environment

PRICES = {"朱泥の急須": 4400, "白磁の急須": 3300, "桜皮の茶筒": 8800, "竹の茶さじ": 550}
TALKS = {
    "並列ごみ集めの停止時間を短くする方式": "○森 千景（北嶺大学）",
    "料理レシピからの手順グラフの抽出": "○藤代 圭吾，大庭 悠里（白樺台大学）",
    "視線で頁をめくる電子楽譜の試作": "○篠原 湊人（南浜大学）",
}


@pytest.fixture
def server(tmp_path):
    with Server({"/shop/": shop_page(PRICES), "/sig/": program_page(TALKS)}) as server:
        write_list(tmp_path / "data" / "sigs.toml", {"mihon": server.url("/sig/")})
        write_list(tmp_path / "data" / "shops.toml", {"chaya": server.url("/shop/")})
        yield server


@pytest.fixture
def night(sigcrawl, server):
    def run(*options):
        result = sigcrawl("nightly", *options)
        return result.exit_code, result.output

    return run


def test_both_lists_make_one_run_and_neither_a_first_nor_a_quiet_night_is_news(sigcrawl, night):
    sigcrawl("watch", "add", "talks")
    sigcrawl("watch", "add", "offers")
    assert [night(), night()] == [(0, ""), (0, "")]
    with closing(sqlite3.connect("data/sigcrawl.sqlite")) as database:
        runs = database.execute("SELECT run_id, site, records FROM runs ORDER BY 1, 2").fetchall()
    assert runs == [(1, "chaya", 4), (1, "mihon", 3), (2, "chaya", 4), (2, "mihon", 3)]


def test_add_says_that_a_new_list_brings_the_shipped_sigs_into_the_night(sigcrawl, server, tmp_path):
    (tmp_path / "data" / "sigs.toml").unlink()
    server.pages["/other/"] = program_page(TALKS)
    first, second = (sigcrawl("add", "talks", server.url(path)).output for path in ("/sig/", "/other/"))
    assert "sites that come with sigcrawl" in first
    assert "Added" in second and "come with sigcrawl" not in second


def test_a_site_is_told_of_when_it_breaks_and_when_it_recovers(night, server):
    night()
    healthy, server.pages["/shop/"] = server.pages["/shop/"], Reply("No", 403)
    status, news = night()
    assert status == 3
    assert news.startswith("Site chaya (offers) broke\n  ") and "403" in news and "mihon" not in news
    assert night() == (3, "")
    server.pages["/shop/"] = healthy
    assert night() == (0, "Site chaya (offers) recovered\n")


def test_a_second_kind_of_trouble_is_told_and_the_first_is_not_told_again(night, server):
    words = ("pots", "cups", "tea")
    menu = " ".join(f'<a href="/shop/{word}">{word}</a>' for word in words)
    server.pages |= {
        "/shop/": f"<nav>{menu}</nav>",
        **{
            f"/shop/{word}": shop_page({f"{name} {word}": price for name, price in PRICES.items()})
            for word in words
        },
    }
    night()
    del server.pages["/shop/pots"]
    assert "/shop/pots" in night()[1]
    healthy, server.pages["/shop/cups"] = server.pages["/shop/cups"], Reply("No", 403)
    _, news = night()
    assert news.startswith("Site chaya (offers) has new trouble\n")
    assert "/shop/cups" in news and "/shop/pots" not in news
    server.pages["/shop/cups"] = healthy
    assert night() == (3, "")


def test_a_new_talk_is_told_once_to_the_watch_that_it_matches(
    sigcrawl, night, server, database_url, monkeypatch
):
    monkeypatch.setenv("SIGCRAWL_DATABASE", database_url)
    sigcrawl("watch", "add", "talks", "並列", "--name", "parallel")
    sigcrawl("watch", "add", "talks", "--author", "篠原")
    night()
    added = {
        "疎行列の並列解法における負荷分散": "○渡邊 朔也（青葉野工業大学）",
        "俳句の類似句検索": "○東 玲司（南浜大学）",
    }
    server.pages["/sig/"] = program_page(TALKS | added)
    assert night()[1].splitlines() == [
        "Watch “parallel”: 1 new",
        "- 疎行列の並列解法における負荷分散",
        "  渡邊 朔也",
        "  2031-03-14 13:00, 見本研究会 #5, 北嶺大学",
        f"  {server.url('/sig/')}",
    ]
    assert night() == (0, "")


@pytest.mark.parametrize(
    ("limit", "price", "is_news"),
    [
        ("--max-price=4000", 4200, False),
        ("--max-price=4000", 3980, True),
        ("--max-price=5000", 3980, True),
        ("--max-price=5000", 4800, False),
        ("--min-price=4500", 4800, True),
    ],
)
def test_a_price_is_news_when_it_comes_into_range_or_drops_within_it(
    sigcrawl, night, server, limit, price, is_news
):
    sigcrawl("watch", "add", "offers", "急須", limit)
    night()
    server.pages["/shop/"] = shop_page(PRICES | {"朱泥の急須": price, "竹の茶さじ": 440})
    told = ["- 朱泥の急須", f"  {price:,} JPY (was 4,400) at chaya"]
    assert night()[1].splitlines()[1:3] == (told if is_news else [])


def test_a_change_of_currency_is_no_price_drop(sigcrawl, night, server):
    sigcrawl("watch", "add", "offers", "朱泥", "--max-price=4000")
    night()
    server.pages["/shop/"] = shop_page(dict.fromkeys(PRICES, 29)).replace("円", " USD")
    assert night() == (0, "")


def test_a_limit_with_no_currency_applies_to_the_currencies_of_its_scale(sigcrawl, night, server, tmp_path):
    def news(percent):
        for name, (count, price) in shops.items():
            prices = dict.fromkeys(list(PRICES)[:count], price * percent // 100)
            server.pages[f"/{name}/"] = shop_page(prices).replace("円", f" {name}")
        sections = (section.splitlines() for section in night()[1].split("\n\n") if section)
        return {lines[0]: {line.split()[-1] for line in lines if " at " in line} for lines in sections}

    shops = {"USD": (4, 100), "EUR": (3, 90), "JPY": (3, 4400)}
    write_list(tmp_path / "data" / "shops.toml", {name: server.url(f"/{name}/") for name in shops})
    for limit in ("4000", "95", "85"):  # with no offers yet, they are saved with no currency
        sigcrawl("watch", "add", "offers", "--max-price", limit, "--name", limit)
    assert news(100) == {}
    assert news(90) == {
        "Watch “4000”: 3 new": {"JPY"},
        "Watch “95”: 7 new": {"USD", "EUR"},
        "Watch “85”: 3 new": {"EUR"},
    }


def test_one_offer_is_watched_for_its_drops_and_its_return_to_stock(sigcrawl, night, server):
    def news(price, teapot=""):
        page = shop_page(PRICES | {"朱泥の急須": price, "白磁の急須": price - 1})
        page = page.replace(f"{price:,}円", teapot or f"{price:,}円").replace("円", "円（税抜）")
        server.pages["/shop/"] = page
        return night()[1].splitlines()[1:-1]

    news(4400)
    assert "there is no offer 99" in sigcrawl("watch", "add", "offers", "--offer", 99).output
    added = sigcrawl("watch", "add", "offers", "--offer", 1, "--max-price", 4000).output
    assert "“朱泥の急須 (max price: 4000, offer: 1)”" in added and "No offers match" in added
    assert "4,400 JPY before tax" in sigcrawl("watch", "add", "offers", "朱泥", "--min-price", 4300).output
    assert news(4200) == []
    assert news(3800) == ["- 朱泥の急須", "  3,800 JPY before tax (was 4,200) at chaya"]
    assert news(3800, teapot="SOLD OUT") == []
    assert news(3900) == ["- 朱泥の急須", "  3,900 JPY before tax (was 3,800) at chaya (back in stock)"]
    assert news(3900) == []
    assert "(price: 3800 → 3900 JPY before tax)" in sigcrawl("changes").output


@pytest.mark.parametrize(
    ("year", "old", "new", "told"),
    [
        (2091, "3月14日", "4月16日", "has moved from 2091-03-14 to 2091-04-16"),
        (2091, "会場：北嶺大学", "会場：南浜会館", "has moved from 北嶺大学 to 南浜会館"),
        (2091, "<h1>", "<h1>【中止】", "is cancelled"),
        (2091, "<h1>", "<h1>【延期】", "is postponed"),
        (2091, "会場：北嶺大学", "会場：北嶺大学 3号館", None),
        (2011, "3月14日", "3月15日", None),
    ],
)
def test_a_change_to_a_coming_meeting_is_told_once(night, server, year, old, new, told):
    server.pages["/sig/"] = page = program_page(TALKS).replace("2031", str(year))
    night()
    server.pages["/sig/"] = page.replace(old, new)
    headline = night()[1].partition("\n")[0]
    assert (headline.startswith("Meeting") and headline.endswith(told)) if told else not headline
    assert night() == (0, "")


def test_what_a_plain_crawl_found_is_told_by_the_next_night(sigcrawl, night, server, monkeypatch):
    monkeypatch.setattr(limits, "WATCH_MATCHES", 1)
    sigcrawl("watch", "add", "offers", "鉄瓶")
    night()
    server.pages["/shop/"] = shop_page(PRICES | {"南部の鉄瓶": 19800, "小さな鉄瓶": 12000})
    sigcrawl("crawl", "shops")
    lines = night()[1].splitlines()
    assert (lines[0], lines[-1]) == ("Watch “鉄瓶”: 2 new", "- and 1 more: see `sigcrawl changes`")


def test_a_second_run_leaves_at_once_and_a_killed_one_leaves_no_lock(
    sigcrawl, night, server, database_url, tmp_path
):
    def shop_status():
        return json.loads(sigcrawl("status", "--json", "--db", database_url).stdout.splitlines()[-1])[
            "status"
        ]

    asked = threading.Event()
    healthy = server.pages["/shop/"]
    server.pages["/shop/"] = lambda hit: asked.set() or Reply(fault="stall")
    command = [sys.executable, "-m", "sigcrawl", "nightly", "--db", database_url]
    with subprocess.Popen(command, env=offline_environment()) as first:
        try:
            assert asked.wait(120)
            hits = len(server.hits)
            status, said = night("--db", database_url)
            assert (status, len(server.hits)) == (1, hits)
            assert "another `sigcrawl nightly` is already running" in said
            assert shop_status() == "running"
        finally:
            first.kill()
    assert shop_status() == "interrupted"
    server.pages["/shop/"] = healthy
    assert night("--db", database_url) == (0, "")
    assert not list(tmp_path.rglob("*.run-*.lock"))


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.messages.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        )
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


def test_apprise_sends_the_same_news_and_news_that_was_not_delivered_is_told_again(
    night, server, monkeypatch
):
    with HTTPServer(("127.0.0.1", 0), Webhook) as hook:
        hook.messages, hook.status = [], 500
        threading.Thread(target=hook.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("SIGCRAWL_NOTIFY", f"json://me:s3cret@127.0.0.1:{hook.server_port}/")
        assert (night(), hook.messages) == ((0, ""), [])
        server.pages["/shop/"] = Reply("No", 403)
        status, said = night()
        assert status == 1 and "could not send the news by JSON" in said and "s3cret" not in said
        hook.messages, hook.status = [], 200
        status, news = night()
        hook.shutdown()
    assert (status, hook.messages) == (3, [news.strip()])
    assert "chaya" in news


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--notify", "nosuch://s3cret"], "does not understand URL number 1"),
        (["--wait"], "--wait goes with --queue"),
        (["--queue"], "the queue lives in PostgreSQL"),
        (["--shops", "missing.toml"], "missing.toml"),
        (["--shops", "empty.toml"], "no sites are listed in empty.toml"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_happens(night, server, tmp_path, options, said):
    (tmp_path / "empty.toml").touch()
    status, output = night(*options)
    assert (status, server.hits) == (2, [])
    assert said in output and "s3cret" not in output
    assert not (tmp_path / "data" / "sigcrawl.sqlite").exists()


def test_a_named_list_is_the_only_one_crawled(night, server):
    assert night("--shops", "data/shops.toml") == (0, "")
    assert server.paths == ["/shop/"]


def test_watches_are_listed_and_removed_by_name_or_number(sigcrawl):
    sigcrawl("watch", "add", "offers", "急須", "--max-price", "4,000円", "--name", "teapot")
    sigcrawl("watch", "add", "talks", "--author", "森")
    assert sigcrawl("watch", "add", "talks", "--name", "teapot").exit_code == 2
    rows = [line.split(None, 1) for line in sigcrawl("watch", "list").output.splitlines()[2:]]
    assert [number for number, _ in rows] == ["1", "2"]
    assert " ".join(rows[1][1].split()) == "teapot offers 急須, max price: 4000, currency: JPY"
    mistyped = sigcrawl("watch", "remove", "tepot")
    assert mistyped.exit_code == 2 and 'did you mean "teapot"' in mistyped.output
    assert sigcrawl("watch", "remove", "teapot").exit_code == 0
    assert sigcrawl("watch", "remove", "1").output == "Removed “author: 森”.\n"
    assert sigcrawl("watch", "list").output.startswith("No searches are saved")
