"""import, reextract, status, changes and copy."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import update

from sigcrawl.store.reports import Ending, Problem, SiteKey
from sigcrawl.store.schema.pages import source
from sigcrawl.store.views import VIEWS
from tests import pdfs
from tests.store.building import SHOP, Archive, fetched, listing, offer, program

TALKS = [
    ("疎行列積のための自動並列化手法の提案", "山田太郎，佐藤花子（北都大学）"),
    ("分散ハッシュ表における負荷均等化の評価", "鈴木一郎（南港大学）"),
    ("型推論に基づくデータ競合の検出", "高橋健，田中愛（北都大学）"),
    ("省電力を考慮したスケジューラの設計と実装", "伊藤翔太（西海研究所）"),
]
SIG_FORMAT = """kind = "talks"
urls = ["https://sig.example/*"]
commondata.number = { head = "<h1>第", tail = "回" }
records.patterns = ["<li><b>{title}</b><br>{authors}</li>"]
"""
SHOP_FORMAT = """kind = "offers"
urls = ["https://shop.example/*"]
[records]
patterns = ['<li><a href="{url}">{name}</a> <b>{price}</b></li>']
"""


def program_page(talks, number=7):
    rows = "".join(f"<li><b>{title}</b><br>{people}</li>" for title, people in talks)
    return f"<html><h1>第{number}回 並列処理研究会</h1><p>日時: 2023年3月15日</p><ol>{rows}</ol></html>"


def shop_page(price=3000):
    goods = [("金の万年筆 細字", price), ("青いインク 50ml", 800), ("和紙の便箋 30枚", 450)]
    rows = "".join(
        f'<li><a href="/item/{at}">{name}</a> <b>{cost:,}円</b></li>' for at, (name, cost) in enumerate(goods)
    )
    return f"<html><h1>文具</h1><ul>{rows}</ul></html>"


def save(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f'<meta charset="{encoding}">{text}', encoding=encoding)
    return name


def add_format(name, text):
    Path("formats").mkdir()
    Path(f"formats/{name}.toml").write_text(text, encoding="utf-8")


def test_a_folder_imported_twice_is_stored_once(sigcrawl, archive):
    save("saved/program.html", program_page(TALKS[:3]))
    save("saved/POSTERS.HTM", program_page(TALKS[2:]), "shift_jis")

    results = [sigcrawl("import", "talks", "saved", "--db", archive.location) for _ in range(2)]

    assert [result.exit_code for result in results] == [0, 0]
    assert "(4 new)" in results[0].stdout and "(0 new)" in results[1].stdout
    assert archive.rows("SELECT number, date, count(*) FROM talks GROUP BY 1, 2") == [(7, "2023-03-15", 4)]


def test_files_under_one_url_do_not_withdraw_each_others_talks(sigcrawl, archive):
    files = save("a.html", program_page(TALKS[:2])), save("b.html", program_page(TALKS[2:]))
    sigcrawl("import", "talks", *files, "--url", "https://me:s3cret@sig.example/", "--db", archive.location)
    assert archive.rows("SELECT DISTINCT status, url FROM talks ORDER BY url") == [
        ("listed", "https://sig.example/#a.html"),
        ("listed", "https://sig.example/#b.html"),
    ]


def test_an_imported_page_adds_to_the_history_of_a_crawled_shop(sigcrawl, archive):
    archive.night(
        {"https://shop.example/": listing(offer("金の万年筆 細字", 3500, "item/0"), offer("墨", 5))}
    )

    sigcrawl(
        "import",
        "offers",
        save("a.html", shop_page()),
        "--url",
        "https://shop.example/",
        "--db",
        archive.location,
    )

    assert archive.values("SELECT price FROM price_history WHERE offer_id = 1 ORDER BY seen_at") == [
        3500,
        3000,
    ]
    assert archive.rows("SELECT shop, status, count(*) FROM offers GROUP BY 1, 2") == [("bungu", "listed", 4)]


def test_an_imported_page_joins_a_listed_shop_and_takes_its_currency(sigcrawl, archive):
    Path("data").mkdir()
    Path("data/shops.toml").write_text(
        '[[site]]\nid = "toys"\nstart = "https://mall.example/toys/"\n'
        '[[site]]\nid = "pens"\nname = "Pen Works"\nstart = "https://mall.example/pens/"\ncurrency = "CAD"\n'
    )
    page = save("a.html", shop_page().replace("円", "").replace("<b>", "<b>$"))

    sigcrawl("import", "offers", page, "--url", "https://www.mall.example/pens/2", "--db", archive.location)

    assert archive.rows("SELECT DISTINCT shop, shop_name, currency FROM offers") == [
        ("pens", "Pen Works", "CAD")
    ]


def test_an_imported_page_joins_a_shop_that_refused_its_crawl(sigcrawl, archive):
    archive.open_site(SiteKey("offers", "https://shop.example/all")).close(Ending(False, failed=True))
    page = save("a.html", shop_page())
    sigcrawl("import", "offers", page, "--url", "https://shop.example/all?p=2", "--db", archive.location)
    assert archive.values("SELECT DISTINCT shop FROM offers") == ["https://shop.example/all"]


def test_a_folder_of_pdfs_is_imported_and_a_broken_one_is_named(sigcrawl, archive):
    talks = (line for at, (title, people) in enumerate(TALKS) for line in (f"({at + 1}) {title}", people, ""))
    Path("saved/2023").mkdir(parents=True)
    Path("saved/2023/7.pdf").write_bytes(pdfs.pdf(pdfs.lines(60, 60, ["第7回 並列処理研究会", "", *talks])))
    Path("saved/broken.pdf").write_bytes(b"%PDF-1.4\n")

    result = sigcrawl("import", "talks", "saved", "--url", "https://sig.example/", "--db", archive.location)

    assert (result.exit_code, "broken.pdf" in result.stderr) == (3, True)
    assert archive.values("SELECT title FROM talks ORDER BY talk_id") == [title for title, _ in TALKS]
    assert archive.rows("SELECT number, url FROM meetings") == [(7, "https://sig.example/2023/7.pdf")]


def test_a_file_that_is_no_page_is_named_and_the_rest_are_stored(sigcrawl):
    Path("paper.html").write_bytes(b"%PDF-1.7")
    alone = sigcrawl("import", "talks", "paper.html", "--db", "a.sqlite")
    assert (alone.exit_code, Path("a.sqlite").exists()) == (1, False)

    result = sigcrawl(
        "import", "talks", "paper.html", save("a.html", program_page(TALKS)), "--db", "a.sqlite"
    )
    assert result.exit_code == 3
    assert "paper.html: a broken PDF" in result.stderr
    assert "Stored 4 talks" in result.stdout


def test_reextract_mends_every_stored_version_and_keeps_ids(sigcrawl, archive):
    add_format("pp", SIG_FORMAT)
    for number, talks in ((7, TALKS[:2]), (8, TALKS[2:])):
        misread = program(talks[0][0], "座長のあいさつ", sig=None, number=number)
        archive.night(
            {"next": fetched("https://sig.example/next", misread, program_page(talks, number).encode())}
        )

    result = sigcrawl("reextract", "--db", archive.location)

    assert (result.exit_code, result.stdout) == (
        0,
        "Read 4 records from 2 stored page(s): 2 new, 2 changed, 2 removed.\n",
    )
    assert archive.rows("SELECT number, title, status FROM talks ORDER BY talk_id LIMIT 2") == [
        (7, TALKS[0][0], "listed"),
        (8, TALKS[2][0], "listed"),
    ]
    assert "0 new, 0 changed, 0 removed" in sigcrawl("reextract", "--db", archive.location).stdout


def test_reextract_uses_a_new_format_and_makes_no_history(sigcrawl, archive):
    sigcrawl(
        "import",
        "offers",
        save("a.html", shop_page()),
        "--url",
        "https://shop.example/",
        "--db",
        archive.location,
    )
    before = archive.rows("SELECT * FROM price_history"), archive.rows("SELECT last_seen FROM offers")
    add_format("bungu", SHOP_FORMAT)

    assert sigcrawl("reextract", "offers", "--db", archive.location).exit_code == 0

    assert archive.values("SELECT extracted_by FROM offers") == ["bungu"] * 3
    assert (
        archive.rows("SELECT * FROM price_history"),
        archive.rows("SELECT last_seen FROM offers"),
    ) == before


def test_reextract_keeps_what_it_can_no_longer_find(sigcrawl, archive):
    archive.night({"p1": fetched("https://shop.example/", listing(offer("墨", 5)), b"<p>Hello</p>")})
    result = sigcrawl("reextract", "--db", archive.location)
    assert (result.exit_code, archive.values("SELECT name FROM offers")) == (3, ["墨"])
    assert "https://shop.example/: no offers are found now" in result.stderr


def test_reextract_names_a_damaged_copy_and_reads_the_others(sigcrawl, archive):
    for number in (7, 8):
        page = save("a.html", program_page(TALKS[number - 7 :: 2], number))
        sigcrawl("import", "talks", page, "--url", f"https://sig.example/{number}", "--db", archive.location)
    with archive.store.database.writing() as connection:
        connection.execute(update(source).where(source.c.source_id == 1).values(body=b"damaged"))

    result = sigcrawl("reextract", "--jobs", 1, "--db", archive.location)

    assert result.exit_code == 3
    assert "https://sig.example/7: its stored copy is damaged" in result.stderr
    assert "Read 2 records from 1 stored page(s)" in result.stdout
    assert archive.values("SELECT count(*) FROM talks") == [4]


def test_status_says_what_went_wrong(sigcrawl, archive):
    archive.night({"p1": listing(offer("墨", 5))})
    assert sigcrawl("status", "--db", archive.location).exit_code == 0
    archive.open_site(SHOP).close(
        Ending(False, failed=True, problems=[Problem("refused", None, "403 \x1b[2J")])
    )

    result = sigcrawl("status", "--db", archive.location)

    assert result.exit_code == 3
    assert "bungu:\n  403 [2J\n" in result.stdout
    assert json.loads(sigcrawl("status", "--json", "--db", archive.location).stdout)["status"] == "failed"


def test_a_failed_site_that_the_night_leaves_out_needs_no_attention(sigcrawl, archive):
    archive.open_site(SHOP).close(Ending(False, failed=True))
    archive.now += timedelta(hours=1)
    archive.store.finish_run(archive.store.start_run("nightly"))
    result = sigcrawl("status", "--db", archive.location)
    assert (result.exit_code, "failed" in result.stdout) == (0, True)


def test_changes_lists_what_is_new_since_a_date(sigcrawl, archive):
    archive.night({"p1": listing(offer("墨", 500))})
    archive.now = datetime.now(UTC) - timedelta(days=3)
    archive.night({"p1": listing(offer("墨", 450))})

    def changes(*options):
        return sigcrawl("changes", "--db", archive.location, *options)

    assert changes().stdout.endswith(" bungu offer changed: 墨 (price: 500 → 450 JPY)\n")
    for since, count in (
        ("2023/12/1", 2),
        ("２０２４年２月", 1),
        ("2024-02-01T09:00+09:00", 1),
        ("3d", 1),
        ("12h", 0),
    ):
        assert len(changes("--since", since, "--site", "bungu").stdout.splitlines()) == count
    assert json.loads(changes("--json").stdout)["new"] == "450"
    assert changes("--since", "01/02/2024").exit_code == 2
    assert 'did you mean "bungu"' in changes("--site", "bung").stderr


@pytest.mark.parametrize("command", ["status", "changes", "reextract", "copy other.sqlite"])
def test_a_missing_database_is_an_error_and_is_not_created(sigcrawl, tmp_path, command):
    result = sigcrawl(*command.split(), "--db", "none.sqlite")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no database at" in result.stderr


def everything(location):
    archive = Archive(location)
    with archive.store:
        return {
            name: sorted(archive.rows(f"SELECT * FROM {name}"), key=repr)
            for name in (*VIEWS, "source", "search_talks")
        }


def test_a_copy_to_postgresql_and_back_is_the_same_and_can_be_crawled_into(sigcrawl, postgres_url):
    original = Archive("original.sqlite")
    with original.store:
        for price in ("19.99", 18):
            original.night({"p1": listing(offer("タブ\t\\N", price))})
        original.night({"p": program("疎行列積の自動並列化", number=7)})

    assert sigcrawl("copy", "original.sqlite", postgres_url).exit_code == 0
    assert sigcrawl("copy", "back.sqlite", "--db", postgres_url).exit_code == 0

    assert everything("back.sqlite") == everything("original.sqlite")
    copied = Archive(postgres_url)
    with copied.store:
        report = copied.night({"p1": listing(offer("タブ\t\\N", 18)), "p2": listing(offer("墨", 5))})
    assert (report.unchanged, report.added) == (1, 1)


def test_copy_overwrites_only_when_told_to_and_never_its_source(sigcrawl, archive):
    archive.night({"p1": listing(offer("墨", 5))})
    sigcrawl("import", "offers", save("a.html", shop_page()), "--db", "a.sqlite")

    assert "add --replace" in sigcrawl("copy", "a.sqlite", archive.location).stderr
    assert sigcrawl("copy", archive.location, archive.location, "--replace").exit_code == 2
    assert archive.values("SELECT count(*) FROM offers") == [1]

    assert sigcrawl("copy", "a.sqlite", archive.location, "--replace").exit_code == 0
    assert archive.rows("SELECT count(*), (SELECT count(*) FROM search_offers) FROM offers") == [(3, 3)]
