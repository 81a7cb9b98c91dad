"""Which of a SIG's pages and PDFs are taken, and what is reported."""

from secrets import token_hex

import pytest

from sigcrawl.frontier.sitemaps import read_sitemap
from sigcrawl.page import Page
from sigcrawl.talks.links import ranked_links
from tests.crawl.pages import links, page, program, sig_site, titles_of
from tests.frontier.shop import causes
from tests.pdfs import lines, pdf
from tests.server import Reply, redirect

TOKENS = [f"3f9a1c7e5b2d4f6{n}" for n in range(6)]


@pytest.mark.parametrize("values", [["am", "pm", "evening", "posters"], range(20270301, 20270305), TOKENS])
@pytest.mark.parametrize("is_chain", [False, True])
def test_a_parameter_that_chooses_the_program_is_kept(project, serve, site, values, is_chain):
    paths = [f"/p.php?session={value}" for value in values]
    server = serve({"/": page(links(*paths[: 1 if is_chain else None]))})
    for n, path in enumerate(paths):
        server.pages[path] = program(n + 1, extra=links(*paths[n + 1 : n + 2]) if is_chain else "")
    for _ in range(2):
        assert causes(project.crawl(site(server))) == []
    assert project.meetings() == list(range(1, len(paths) + 1))
    assert project.column("SELECT DISTINCT status FROM talks") == ["listed"]


def test_a_new_session_id_in_each_answer_makes_no_new_pages(project, serve, site):
    def answer(hit):
        menu = links(*(f"/{n}?PHPSESSID={token}" for token in [token_hex(16)] for n in range(1, 11)))
        number = hit.path[1:].partition("?")[0]
        return program(int(number), extra=menu) if number else page(menu)

    server = serve({"*": answer})
    for _ in range(2):
        server.hits.clear()
        project.crawl(site(server))
        assert len(server.paths) <= 11 + 8
    assert sorted(project.column("SELECT url FROM page")) == sorted(
        server.url(f"/{n or ''}") for n in range(11)
    )


def test_framesets_that_differ_only_in_their_frames_are_no_copies(project, serve, site):
    paths = {f"/p?session={n}": f'<frameset><frame src="/{n}"></frameset>' for n in (1, 2, 3, 4)}
    server = serve({"/": page(links(*paths)), **paths} | {f"/{n}": program(n) for n in (1, 2, 3, 4)})
    project.crawl(site(server))
    assert project.meetings() == [1, 2, 3, 4]


def test_a_folder_written_without_its_slash_is_still_the_sigs_home(project, serve, site):
    server = serve({"/sig": redirect("/sig/", 301), "/sig/": program(1, extra=links("/other/"))})
    project.crawl(site(server.url("/sig")))
    assert server.paths == ["/sig", "/sig/"]


def test_a_captcha_in_place_of_a_program_is_reported(project, serve, site):
    captcha = page('<p>続けるには確認が必要です</p><div class="h-captcha"></div>')
    server = serve({"/": page(links("/1", "/2")), "/1": program(1), "/2": captcha})
    assert causes(project.crawl(site(server))) == ["challenge page"]


def test_a_page_limit_is_reported_whatever_the_links_say(project, serve, site):
    server = serve({"/": program(1, extra=links("/x", text="委員会")), "/x": program(2)})
    assert causes(project.crawl(site(server, max_pages=1))) == ["limit"]


def test_a_sitemap_finds_a_program_that_no_page_links_to(project, serve, site):
    server = serve({"/sig/": program(1), "/sig/old/2.html": program(2), "/other/3.html": program(3)})
    server.pages["/robots.txt"] = Reply(
        f"Sitemap: {server.url('/map.txt')}\nSitemap: {server.url('/no.xml')}"
    )
    listed = "\n".join(map(server.url, ["/sig/old/2.html", "/other/3.html", "/sig/paper.pdf"]))
    server.pages["/map.txt"] = Reply(listed, headers={"Content-Type": "text/plain"})
    assert causes(project.crawl(site(server.url("/sig/")))) == []
    assert set(project.column("SELECT title FROM talks")) == {*titles_of(1), *titles_of(2)}
    assert "/sig/paper.pdf" not in server.paths


@pytest.mark.parametrize(
    ("markup", "is_taken"),
    [
        ('<a href="a.pdf">プログラム（PDF，120KB）</a>', True),
        ('<a href="a.pdf">プログラム（暫定）</a>', True),
        ('<a href="a.pdf">プログラム確定版をダウンロード</a>', True),
        ('<a href="a.pdf">第12回研究会</a>', True),
        ('<a href="a.pdf">Final programme [pdf]</a>', True),
        ('<p>当日のプログラムは<a href="a.pdf">こちら</a></p>', True),
        ('<table><tr><td>第12回</td><td><a href="a.pdf">PDF</a></td></tr></table>', True),
        ('<a href="2024/prog_12.PDF?v=2">2024年3月</a>', True),
        ('<a href="a.pdf">関数型プログラムの検証</a>', False),
        ('<li>Program synthesis by example <a href="a.pdf">[PDF]</a></li>', False),
        ('<a href="program/3-1.pdf">予稿</a>', False),
        ('<a href="program_slides.pdf">PDF</a>', False),
        ('<a href="programming.pdf">PDF</a>', False),
        ('<a href="cfp.pdf">第12回研究会</a>', False),
    ],
)
def test_a_pdf_is_taken_if_it_looks_like_a_program(markup, is_taken):
    assert bool(ranked_links(Page(markup.encode(), "https://sig.example/", "utf-8"))) is is_taken


def test_a_program_in_pdf_is_read_and_a_paper_is_not(project, serve, site):
    talks = [line for title in titles_of(2) for line in (title, "○青木太郎，井上花子（架空大学）", "")]
    sheet = pdf(lines(60, 60, ["第2回架空研究会", "日時: 2026年3月5日", "", "プログラム", "", *talks]))
    reply = Reply(sheet, headers={"Content-Type": "application/pdf"})
    front = (
        links("/2.pdf", text="プログラム") + links("/p.pdf", text="予稿") + links("/get?id=1", text="資料")
    )
    server = serve({"/": page(front), "*": reply})
    assert causes(project.crawl(site(server))) == []
    assert project.rows("SELECT DISTINCT url, number FROM talks") == [(server.url("/2.pdf"), 2)]
    assert project.column("SELECT url FROM page ORDER BY 1") == [server.url(), server.url("/2.pdf")]
    assert "/p.pdf" not in server.paths


def test_a_program_in_a_broken_pdf_is_reported(project, serve, site):
    broken = Reply(b"%PDF-1.4 and no more", headers={"Content-Type": "application/pdf"})
    server = serve({"/": program(1, extra=links("/2.pdf", text="プログラム")), "/2.pdf": broken})
    [problem] = project.crawl(site(server)).sites[0].problems
    assert (problem.url, "broken PDF" in problem.message) == (server.url("/2.pdf"), True)


@pytest.mark.parametrize(
    "body", [b"", b"<", b"\x1f\x8bno gzip", b"\0\xff<a", b"<html><p>Not found", b"<urlset><url><loc>x</loc>"]
)
def test_a_broken_sitemap_names_no_pages(body):
    assert read_sitemap(body) == ([], [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h1>You are in line</h1><p>The wait is two minutes.</p>", ["error page"]),
        ('<p>Slide the piece into its place.</p><script src="/p.js"></script>', ["error page"]),
        ("<p>工事中です。しばらくお待ちください。</p>", []),
        ("<p>To be announced.</p>", []),
        ("", ["error page"]),
        ("<h1>第3回架空研究会 Are you a robot?</h1><p>日時: 2027年9月5日</p><p>会場: 架空大学</p>", []),
    ],
)
def test_a_few_words_among_the_programs_on_the_first_night(project, serve, site, body, expected):
    pages = {"/1.html": program(1), "/2.html": program(2), "/3.html": page(body)}
    server = serve(pages | {"/": page(links(*pages, text="プログラム"))})
    assert causes(project.crawl(site(server))) == expected


@pytest.mark.parametrize(
    "menu",
    [
        '<select><option value="">過去の回</option><option value="7.html">第7回</option></select>',
        """<input type="button" value="第7回" onclick="location.href='7.html'">""",
    ],
)
def test_a_drop_down_menu_or_a_button_leads_to_programs(project, serve, site, menu):
    project.crawl(site(serve({"/": page(menu), "/7.html": program(7)})))
    assert project.meetings() == [7]


@pytest.mark.parametrize(("last_words", "expected"), [("</table>", []), ("（架空", ["cut short"])])
def test_a_program_may_lack_its_end_tags_but_not_stop_within_its_text(
    project, serve, site, last_words, expected
):
    server = serve(sig_site(3))
    server.pages["/2.html"] = "".join(program(2).rpartition(last_words)[:2])
    assert causes(project.crawl(site(server))) == expected


@pytest.mark.parametrize(
    "script",
    ["location.href='/bbs.cgi?mode=del&no=3'", "if (confirm('削除しますか')) location.href='/del/3'"],
)
def test_a_button_that_may_change_something_is_not_pressed(project, serve, site, script):
    server = serve({"/": program(1, extra=f'<button onclick="{script}">削除</button>')})
    project.crawl(site(server))
    assert server.paths == ["/"]


@pytest.mark.parametrize(
    "way",
    [
        '<script>location.replace("/kai/1.html")</script>',
        """<a href="javascript:window.open('/kai/1.html')">第1回</a>""",
        """<a href="#" onclick="window.open('/kai/1.html', 'w'); return false">第1回</a>""",
        '<object data="/kai/1.html"></object>',
        r'<a href="kai\1.html">第1回</a>',
        '<a href="/kai.php?action=history&n=1">第1回研究会</a>',
    ],
)
def test_ways_to_a_program_that_are_no_plain_links(project, serve, site, way):
    server = serve({"/": page(way), "/kai/1.html": program(1), "/kai.php?action=history&n=1": program(1)})
    project.crawl(site(server))
    assert project.meetings() == [1]


def test_a_calendar_whose_days_all_look_like_meetings_is_left(project, serve, site):
    days = {
        f"/day/{n}": page(links(*(f"/day/{20 * n + day}" for day in range(20)), text="研究会"))
        for n in range(1, 40)
    }
    server = serve(days | {"/": page(links("/day/1", "/1.html", text="研究会")), "/1.html": program(1)})
    assert causes(project.crawl(site(server, max_pages=150))) == []


def test_a_wikis_page_is_asked_for_as_its_link_spells_it(project, serve, site):
    spelled = "/?Kai%2F1%20kai"
    server = serve({"/": page(links(spelled, spelled.replace("%2F", "%2f")))})
    project.crawl(site(server))
    assert server.paths == ["/", spelled]


def test_a_wikis_tools_are_not_fetched_under_a_meetings_name(project, serve, site):
    tools = links("/?plugin=related&page=1", "/?cmd=backup&page=1", text="第1回研究会")
    server = serve({"/": program(1, extra=tools)})
    project.crawl(site(server))
    assert server.paths == ["/"]


def test_a_late_archive_is_read_where_all_pages_have_one_shape(project, serve, site):
    others = {f"/?page_id={n}": page(f"<p>{n}</p>{links('/')}") for n in range(70)}
    server = serve(others | {"/": page(links(*others)), "/?page_id=99": program(1)})
    server.pages["/?page_id=69"] = page(links("/?page_id=99", text="第1回"))
    project.crawl(site(server))
    assert project.meetings() == [1]
