import pytest

from sigcrawl import extraction
from sigcrawl.errors import Exit
from tests.crawl.pages import program, shop_site, sig_site
from tests.server import Reply

DATE = "Mon, 01 Jan 2024 00:00:00 GMT"


@pytest.fixture
def both(serve, site):
    def build(**options):
        sig, shop = serve(sig_site(), **options), serve(shop_site(), **options)
        return (sig, shop), (site(sig), site(shop, "offers"))

    return build


@pytest.mark.parametrize(("etags", "status"), [(True, 304), (False, 200)])
def test_an_unchanged_night_reads_nothing_and_changes_nothing(project, both, monkeypatch, etags, status):
    servers, sites = both(etags=etags)
    project.crawl(*sites)
    before = project.records(), project.rows("SELECT * FROM changes")
    for server in servers:
        server.hits.clear()
    monkeypatch.setattr("sigcrawl.page.document.decode", lambda *_: pytest.fail("a page was read"))

    assert project.crawl(*sites).status == Exit.OK
    for server in servers:
        assert {hit.path: hit.status for hit in server.hits[1:]} == dict.fromkeys(server.pages, status)
    assert (project.records(), project.rows("SELECT * FROM changes")) == before


def test_a_change_behind_an_unchanged_page_is_found(project, serve, site):
    server = serve(sig_site())
    project.crawl(site(server))
    server.pages["/2.html"] = program(2, talks=4)
    report = project.crawl(site(server)).sites[0].report
    assert (report.pages, report.unchanged, report.records, report.added) == (4, 3, 10, 1)


def test_last_modified_is_sent_back(project, serve, site):
    server = serve({"/": Reply(program(1), headers={"Last-Modified": DATE})}, etags=False)
    project.crawl(site(server))
    project.crawl(site(server))
    assert server.hits[-1].headers["If-Modified-Since"] == DATE


def test_new_extractors_read_each_stored_page_again(project, both, monkeypatch):
    servers, sites = both()
    project.crawl(*sites)
    for server in servers:
        server.hits.clear()
    monkeypatch.setattr(extraction, "_extractors_version", lambda kind: "newer")
    assert [site.report.unchanged for site in project.crawl(*sites).sites] == [0, 0]
    assert {hit.status for server in servers for hit in server.hits[1:]} == {304}


def test_a_new_format_reads_its_pages_again_and_its_drift_is_told_each_night(
    project, serve, site, tmp_path, monkeypatch
):
    server = serve(sig_site())
    project.crawl(site(server))
    (tmp_path / "mine.toml").write_text(
        f'kind = "talks"\nurls = ["{server.url("/2.html")}"]\n'
        '[records]\npatterns = ["<tr><td>{time}</td><td>{title}</td><td>{authors}</td></tr>"]'
    )
    monkeypatch.setenv("SIGCRAWL_FORMATS", str(tmp_path))
    assert project.crawl(site(server)).sites[0].report.unchanged == 3
    assert project.column("SELECT DISTINCT extracted_by FROM talks WHERE url LIKE '%2.html'") == ["mine"]

    server.pages["/2.html"] = program(2).replace("<td>", "<td class=new>")
    for _ in range(2):
        outcome = project.crawl(site(server))
        assert outcome.status == Exit.ATTENTION
        assert "sigcrawl format learn" in outcome.sites[0].problems[0].message
