"""Corrections through real crawls, `reextract`, `copy` and an upgrade."""

import json
from pathlib import Path

import pytest
from alembic import command as alembic

from sigcrawl.store import migrations
from tests.ops.pages import program_page, shop_page, write_list
from tests.ops.test_nightly import PRICES, TALKS
from tests.server import Server, go_offline
from tests.store.building import Archive, listing, offer

PROSE = (
    "<html><title>春の集まり</title><body><p>今回は森さんと林さんに話していただきました。</p></body></html>"
)


@pytest.fixture(autouse=True)
def server(run, tmp_path, monkeypatch):
    go_offline(monkeypatch)
    program = program_page(TALKS).replace("</body>", '<a href="spring.html">プログラム</a></body>')
    with Server({"/shop/": shop_page(PRICES), "/sig/": program, "/sig/spring.html": PROSE}) as server:
        write_list(tmp_path / "data" / "sigs.toml", {"mihon": server.url("/sig/")})
        write_list(tmp_path / "data" / "shops.toml", {"chaya": server.url("/shop/")})
        for kind in ("talks", "offers"):
            run("watch", "add", kind)
        run("nightly")
        yield server


def saved(typed):
    Path("page.json").write_text(json.dumps(typed, ensure_ascii=False), encoding="utf-8")
    return "page.json"


def without_times(views):
    return {name: rows for name, rows in views.items() if name != "offers"}


def test_a_corrected_program_stands_until_undone(archive, run, server, shown):
    url, before = server.url("/sig/"), without_times(shown())
    typed = json.loads(run("extract", "talks", url))
    typed["meeting"] |= {"number": "6", "venue": "南浜会館"}
    typed["talks"][0]["authors"][0]["name"] = "森 千影"
    typed["talks"][1:] = [{"title": "手で書き足した発表", "start": "13時", "authors": "○谷 三郎（九州大学）"}]
    run("fix", "page", url.rstrip("/"), saved(typed))
    query = "SELECT number, venue, speaker, start, extracted_by FROM talks ORDER BY position"
    right = [
        (6, "南浜会館", "森 千影", "10:00", "correction"),
        (6, "南浜会館", "谷 三郎", "13:00", "correction"),
    ]
    assert archive.rows(query) == right
    assert "手で書き足した発表" in run("search", "talks", "書き足した")
    run("reextract", "--jobs", 1)
    original, server.pages["/sig/"] = server.pages["/sig/"], server.pages["/sig/"] + "<!-- touched -->"
    assert run("nightly") == ""
    assert "changed since" not in run("fix", "list")
    server.pages["/sig/"] = original.replace("北嶺大学", "東丘大学")
    assert (run("nightly"), archive.rows(query)) == ("", right)
    assert "the page has changed since" in run("status")
    server.pages["/sig/"] = original
    run("nightly")
    run("fix", "undo", 1)
    assert without_times(shown()) == before
    assert run("nightly") == ""


def test_a_page_where_nothing_was_found_can_be_given_talks(archive, run, server):
    url = server.url("/sig/spring.html")
    typed = {
        "meeting": {"number": 4, "start_date": "2030/4/1"},
        "talks": [{"title": "春の話", "authors": ["林 一郎"]}],
    }
    run("fix", "page", url, saved(typed))
    run("reextract", "--jobs", 1)
    server.pages["/sig/spring.html"] += "<!-- touched -->"
    assert run("nightly") == ""
    assert archive.rows("SELECT number, date, authors FROM talks WHERE title = '春の話'") == [
        (4, "2030-04-01", "林 一郎")
    ]
    run("fix", "undo", 1)
    assert archive.values("SELECT number FROM meetings") == [5]


def test_a_corrected_listing_stands_until_undone(archive, run, server):
    url, query = server.url("/shop/"), "SELECT offer_id, name, price, first_seen FROM offers ORDER BY 1"
    before, typed = archive.rows(query), json.loads(run("extract", "offers", url))
    typed["offers"][0]["price"] = 440
    typed["offers"][1:] = [{"name": "茶托", "price": "1,200円", "currency": "JPY", "url": "/item/茶托 大"}]
    run("fix", "page", url, saved(typed))
    run("reextract", "--jobs", 1)
    server.pages["/shop/"] += "<!-- touched -->"
    assert run("nightly") == ""
    assert [row[1:3] for row in archive.rows(query)] == [("朱泥の急須", 440), ("茶托", 1200)]
    run("fix", "undo", 1)
    assert (archive.rows(query), run("nightly")) == (before, "")


def test_a_wrong_file_is_refused_with_its_place(run, server, shown):
    before = shown()
    for typed, message in [
        ([], "one object"),
        ({"offers": []}, 'needs a list under "talks"'),
        ({"talks": "none"}, "talks: is not a list"),
        ({"talks": [{"titel": "x"}]}, 'talks[1]: unknown key "titel"; did you mean "title"'),
        ({"talks": [{"title": "x", "authors": [{"name": ""}]}]}, "talks[1].authors[1].name"),
        ({"talks": [{"title": "x"}, {"title": "y", "date": "soon"}]}, "page.json: talks[2].date: “soon”"),
        ({"talks": [], "meeting": {"start_date": "2030-04-02", "end_date": "2030-04-01"}}, "before"),
    ]:
        assert message in run("fix", "page", server.url("/sig/"), saved(typed), status=2)
    assert "missing.json" in run("fix", "page", server.url("/sig/"), "missing.json", status=2)
    assert shown() == before


def test_a_page_denied_in_the_site_list_stops_counting(archive, run, server):
    server.pages["/sig/spring.html"] = (
        program_page(
            {"春の発表の題目について": "林 一郎（南浜大学）", "夏の発表の題目について": "谷 三郎（南浜大学）"}
        )
        .replace("第5回", "第4回")
        .replace("2031", "2030")
    )
    run("nightly")
    assert archive.values("SELECT number FROM meetings ORDER BY 1") == [4, 5]
    with Path("data/sigs.toml").open("a") as sites:
        sites.write('deny = "*spring*"\n')
    assert (run("nightly"), archive.values("SELECT number FROM meetings")) == ("", [5])


def test_corrections_outlive_reextract_a_copy_and_an_upgrade(
    archive, run, sigcrawl, shown, server, empty_file, monkeypatch
):
    run("fix", "set", "talk", 1, "title=正しい題目")
    run("fix", "split", "meeting", 1, 2)
    run("fix", "hide", "talk", 3)
    run("fix", "set", "offer", 1, "price=440")
    run("fix", "hide", "offer", 4)
    corrected = shown()
    run("reextract", "--jobs", 1)
    assert shown() == corrected
    copied = empty_file()
    assert sigcrawl("copy", archive.location, copied).exit_code == 0
    with (copy := Archive(copied)).store, copy.store.database.writing() as connection:
        # As a later version's migration might, which every row that a correction put aside has to follow.
        monkeypatch.setattr(migrations, "REVISION", "later")
        monkeypatch.setattr(
            alembic, "upgrade", lambda *_: connection.exec_driver_sql("UPDATE offer SET image = 'new'")
        )
        migrations.upgrade(connection)
    assert sigcrawl("copy", copied, archive.location, "--replace").exit_code == 0
    assert without_times(shown()) == without_times(corrected)
    archive.night({"https://shop.example/": listing(offer("定規", 200))})
    run("fix", "undo", 5)
    assert archive.rows(
        "SELECT offer_id, price, image FROM offers WHERE offer_id NOT IN (2, 3) ORDER BY 1"
    ) == [
        (1, 440, "new"),
        (4, 550, "new"),
        (5, 200, None),
    ]
    server.pages["/shop/"] = shop_page(PRICES | {"朱泥の急須": 4000})
    assert run("nightly") == ""


@pytest.mark.parametrize(
    ("kind", "sites", "records"),
    [("talks", "sigs", [{"title": "春の話"}]), ("offers", "shops", [{"name": "茶托", "price": 1200}])],
)
def test_a_site_whose_only_records_were_typed_is_well(run, server, tmp_path, kind, sites, records):
    server.pages["/prose/"] = PROSE
    write_list(tmp_path / "data" / f"{sites}.toml", {"prose": server.url("/prose/")})
    run("nightly", status=3)
    run("fix", "page", server.url("/prose/"), saved({kind: records}))
    assert "recovered" in run("nightly")
    server.pages["/prose/"] += "<!-- touched -->"
    assert run("nightly") == ""
    assert next(iter(records[0].values())) in run("search", kind)


def test_learning_that_gives_up_points_to_a_correction(run, server):
    assert "sigcrawl fix page" in run(
        "format", "learn", "talks", server.url("/sig/spring.html"), "-o", "f.toml", status=1
    )
