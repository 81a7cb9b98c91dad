import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from sigcrawl.errors import Exit
from tests.crawl.pages import links, page, program, sig_site, talk_table, titles_of
from tests.server import Reply, redirect


def test_programs_are_found_through_frames_refreshes_redirects_and_archives(project, serve, site):
    server = serve(
        {
            "/": '<meta http-equiv="refresh" content="0; url=top.html">',
            "/top.html": '<frameset><frame src="menu.html"></frameset>',
            "/menu.html": page(links("past", text="過去の研究会")),
            "/past": redirect("/past/", 301),
            "/past/": page('<base href="/old/">' + links("1.html", "2.html#top", "gone.html")),
            "/old/1.html": program(1),
            "/old/2.html": program(2).encode("shift_jis"),
        }
    )
    outcome = project.crawl(site(server))
    assert project.meetings() == [1, 2]
    assert set(project.column("SELECT title FROM talks")) == {*titles_of(1), *titles_of(2)}
    assert outcome.status == Exit.OK
    assert [note.url for note in outcome.sites[0].notes] == [server.url("/old/gone.html")]


def test_it_stays_on_the_site_but_for_what_is_allowed(project, serve, site):
    society = serve(
        {"/event/": page(links("2.html", "/join.html")), "*": program(2, extra=links("other-sig.html"))}
    )
    stranger = serve({"*": program(3)})
    away = links(society.url("/event/"), stranger.url(), "/out", "/members/4.html", text="プログラム")
    server = serve({"/": program(1, extra=away), "/out": redirect(stranger.url())})
    project.crawl(site(server, allow=[society.url("/event/*")], deny=["*/members/*"]))
    assert project.meetings() == [1, 2]
    assert (server.paths, society.paths, stranger.hits) == (["/", "/out"], ["/event/", "/event/2.html"], [])


def test_a_sig_in_a_folder_does_not_crawl_its_whole_host(project, serve, site):
    home = links("/") + links("/events/", text="過去の研究会")
    server = serve(
        {"/sig/a/": page(home), "/events/": page(links("1", text="第1回")), "/events/1": program(1)}
    )
    project.crawl(site(server.url("/sig/a/")))
    assert project.meetings() == [1]
    assert "/" not in server.paths


def test_binaries_tools_and_other_schemes_are_skipped(project, serve, site, tmp_path):
    (tmp_path / "local.html").write_text(program(9), encoding="utf-8")
    skipped = (
        "a.PDF",
        "b.zip?v=1",
        "?cmd=edit",
        "mailto:a@a.example",
        "http://[",
        (tmp_path / "local.html").as_uri(),
    )
    slides = Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"})
    server = serve({"/": program(1, extra=links(*skipped, "slides")), "/slides": slides})
    assert project.crawl(site(server)).status == Exit.OK
    assert (server.paths, project.meetings()) == (["/", "/slides"], [1])


def test_likely_links_come_first(project, serve, site):
    front = links(*(f"/note-{letter}" for letter in "abcdefghij")) + links("/b", text="過去の研究会")
    server = serve({"/": page(front), "/b": page(links("/x", "/y", text="プログラム")), "*": page("")})
    server.pages |= {"/x": program(1), "/y": program(2)}
    project.crawl(site(server, max_pages=4))
    assert server.paths == ["/", "/b", "/x", "/y"]


@pytest.mark.parametrize("address", ["/calendar?month=m{0}", "/calendar/{0}/", "deeper/"])
def test_an_endless_calendar_ends(project, serve, site, address):
    numbers = count(2030)
    server = serve(
        sig_site() | {"*": lambda hit: page(links(*(address.format(next(numbers)) for _ in "ab")))}
    )
    server.pages["/"] = page(links("/1.html", "/calendar/"))
    assert project.crawl(site(server)).status == Exit.OK
    assert project.meetings() == [1]
    assert len(server.paths) < 80


def test_a_maze_of_unlike_addresses_ends(project, serve, site, monkeypatch):
    monkeypatch.setattr("sigcrawl.frontier.sigs._PATIENCE_WITH_ALL_SHAPES", 30)
    server = serve({"*": lambda hit: page(links(f"{hit.path}a", f"{hit.path}b"))})
    project.crawl(site(server))
    assert 30 <= len(server.paths) < 40


def test_old_programs_are_found_below_many_meetings_with_none(project, serve, site):
    archive = page(links(*(f"/m/{n}" for n in range(90, 0, -1)), text="研究会"))
    server = serve(
        {"/": page(links("/past")), "/past": archive, "/m/1": program(1), "*": page("See the PDF")}
    )
    project.crawl(site(server))
    assert project.meetings() == [1]


def test_a_long_archive_is_not_taken_for_a_calendar(project, serve, site):
    server = serve()
    for n in range(70):
        server.pages[f"/page/{n}/"] = page(links(f"/page/{n + 1}/") + links(f"/m/{n + 1}", text="プログラム"))
        server.pages[f"/m/{n + 1}"] = program(n + 1)
    server.pages["/"] = page(links("/page/0/"))
    project.crawl(site(server))
    assert project.meetings() == list(range(1, 71))


@pytest.mark.parametrize(
    ("follow", "within"),
    [("#menu a", "#main"), ("#menu", "//div[@id='main']"), ("//div[@id='menu']//a/@href", "#main tr")],
)
def test_selectors_say_which_links_to_take_and_which_part_to_read(project, serve, site, follow, within):
    front = f'<div id="menu">{links("/1")}</div></html>{links("/2")}<a class="older" href="/3">x</a>'
    both = page(f'<div id="main">{talk_table(1)}</div><div>{talk_table(5)}</div>')
    server = serve({"/": page(front), "/1": both, "*": page("")})
    project.crawl(site(server, follow=follow, next="a.older::attr(href)", within=within))
    assert sorted(server.paths) == ["/", "/1", "/3"]
    assert set(project.column("SELECT title FROM talks")) == set(titles_of(1))


def test_a_selector_that_leaves_nothing_is_named(project, serve, site):
    outcome = project.crawl(site(serve({"/": program(1)}), within="#absent"))
    assert "`within`" in outcome.sites[0].problems[0].message


def test_a_lying_charset_is_reported_until_the_list_names_the_encoding(project, serve, site):
    server = serve(
        {"/": Reply(program(1).encode("euc_jp"), headers={"Content-Type": "text/html; charset=utf-8"})}
    )
    outcome = project.crawl(site(server))
    assert "garbled" in outcome.sites[0].problems[0].message
    assert project.meetings() == []
    assert "remove `encoding`" in project.crawl(site(server, encoding="utf-8")).sites[0].problems[0].message
    assert project.crawl(site(server, encoding="euc-jp")).status == Exit.OK
    assert project.meetings() == [1]


def test_a_site_with_no_talks_needs_attention_and_says_where_they_may_be(project, serve, site):
    server = serve({"/": page(links("https://society.example/1", text="プログラム"))})
    outcome = project.crawl(site(server))
    assert outcome.status == Exit.ATTENTION
    assert "https://society.example/1, which only `allow`" in outcome.sites[0].problems[0].message


def test_a_page_for_the_next_meeting_may_wait_for_its_program(project, serve, site):
    server = serve()
    for html in (
        program(1),
        program(2, talks=0),
        program(2, talks=0),
        program(2, talks=0, extra="<p>Soon</p>"),
    ):
        server.pages["/"] = html
        assert project.crawl(site(server)).status == Exit.OK
    server.pages["/"] = page("Under construction")
    assert project.crawl(site(server)).status == Exit.ATTENTION
    assert project.column("SELECT status FROM talks") == ["listed"] * 3


def test_a_real_sigs_site(project, site, shared):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=shared / "sites" / "sig-fpai")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        fpai = site(f"http://127.0.0.1:{server.server_port}/")
        first = project.crawl(fpai)
        records = project.records()
        second = project.crawl(fpai)
        server.shutdown()
    assert (first.status, second.status) == (Exit.OK, Exit.OK)
    assert len(project.column("SELECT DISTINCT number FROM talks WHERE number IS NOT NULL")) >= 106
    assert project.records() == records
    assert second.sites[0].report.unchanged == first.sites[0].report.pages
