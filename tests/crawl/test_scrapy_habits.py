"""What a Scrapy user expects of a Scrapy project."""

import csv
import json
import subprocess
import sys

import pytest

from sigcrawl.errors import ConfigError, Exit
from tests.crawl.conftest import ROOT
from tests.crawl.pages import links, listing, page, program, shop_site, sig_site, titles_of
from tests.server import Reply, offline_environment

OURS = "tests.crawl.components"


@pytest.fixture
def python(project):
    def run(*arguments):
        environment = offline_environment() | {"SIGCRAWL_DATABASE": str(project.database)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)

    return run


def test_a_downloader_middleware_changes_requests_and_responses_and_displaces_none_of_ours(
    project, serve, site
):
    server = serve(shop_site() | {"/robots.txt": "User-agent: *\nDisallow: /?page=2"})
    project.crawl(site(server, "offers"), DOWNLOADER_MIDDLEWARES=json.dumps({f"{OURS}.Rename": 543}))
    assert (project.offers(), server.paths) == ({f"Q1x{n}" for n in range(4)}, ["/"])
    assert server.hits[-1].headers["X-Mine"] == "yes"


@pytest.mark.parametrize(
    ("table", "name", "meetings"),
    [
        ("DOWNLOADER_MIDDLEWARES", "Ignore", [1, *range(3, 11)]),
        ("SPIDER_MIDDLEWARES", "OnlyTenth", [10]),
        ("SPIDER_MIDDLEWARES", "DropSecond", [1, *range(3, 11)]),
    ],
)
def test_what_a_middleware_drops_is_left_out_and_reported(project, serve, site, table, name, meetings):
    server = serve(sig_site(10))
    outcome = project.crawl(site(server), **{table: {f"{OURS}.{name}": 543}})
    assert (outcome.status, project.meetings()) == (Exit.ATTENTION, meetings)
    assert server.url("/2.html") in [problem.url for problem in outcome.sites[0].problems]


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("SPIDER_MIDDLEWARES", "Collect"),
        ("SPIDER_MIDDLEWARES", "AddNote"),
        ("ITEM_PIPELINES", "Summarise"),
        ("ITEM_PIPELINES", "DropAfterStoring"),
    ],
)
def test_a_component_that_holds_adds_or_replaces_items_loses_no_stored_page(
    project, serve, site, table, name
):
    outcome = project.crawl(site(serve(sig_site(10))), **{table: {f"{OURS}.{name}": 543}})
    assert (outcome.status, project.meetings()) == (Exit.OK, list(range(1, 11)))


def test_a_middleware_that_raises_after_a_failed_download_costs_no_other_page(project, serve, site):
    server = serve(sig_site(10) | {"/robots.txt": "User-agent: *\nDisallow: /2\nDisallow: /3\nDisallow: /4"})
    outcome = project.crawl(site(server), SPIDER_MIDDLEWARES={f"{OURS}.AddNote": 543})
    assert (outcome.status, project.meetings()) == (Exit.OK, [1, *range(5, 11)])


def test_a_proxy_in_meta_carries_every_request(project, serve, site):
    proxy = serve({"http://sig.example/": program(1)})
    mine = {
        "DOWNLOADER_MIDDLEWARES": {f"{OURS}.Proxy": 350},
        "MY_PROXY": proxy.url().replace("//", "//me:pw@"),
    }
    project.crawl(site("http://sig.example/", delay=0), **mine)
    assert (project.meetings(), proxy.paths) == (
        [1],
        ["http://sig.example/robots.txt", "http://sig.example/"],
    )
    assert {hit.headers["Proxy-Authorization"] for hit in proxy.hits} == {"Basic bWU6cHc="}


def test_default_headers_are_sent_and_by_default_name_no_language(project, serve, site):
    server = serve(sig_site(1))
    project.crawl(site(server))
    project.crawl(site(server), DEFAULT_REQUEST_HEADERS='{"Accept-Language": "ja"}')
    assert [hit.headers["Accept-Language"] for hit in server.hits] == [None] * 3 + ["ja"] * 3
    assert {hit.headers["Referer"] for hit in server.hits} == {None}


@pytest.mark.parametrize(("enabled", "cookie"), [(True, "a=1"), (False, None)])
def test_cookies(project, serve, site, enabled, cookie):
    server = serve(sig_site(1) | {"/": Reply(sig_site(1)["/"], headers={"Set-Cookie": "a=1"})})
    project.crawl(site(server), COOKIES_ENABLED=enabled)
    assert server.hits[-1].headers["Cookie"] == cookie


def test_a_cookie_makes_no_request_for_the_public_suffix_list(python, serve, tmp_path, monkeypatch):
    monkeypatch.delenv("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS")
    monkeypatch.setenv("TLDEXTRACT_CACHE", str(tmp_path))
    server = serve({"/": Reply(program(1), headers={"Set-Cookie": "a=1"})})
    done = python("-m", "sigcrawl", "crawl", "sigpro", "--url", server.url(), "-s", "LOG_LEVEL=DEBUG")
    assert done.returncode == 0
    assert "publicsuffix.org" not in done.stderr.replace("publicsuffix.org-tlds", "")


def test_depth_limit_counts_links_from_the_start_and_is_reported(project, serve, site):
    pages = sig_site(9) | {"/1.html": program(1, extra=links("/deep.html")), "/deep.html": program(10)}
    outcome = project.crawl(site(serve(pages)), DEPTH_LIMIT=1)
    assert project.meetings() == list(range(1, 10))
    assert "DEPTH_LIMIT = 1" in outcome.sites[0].problems[0].message


@pytest.mark.parametrize(("robots", "start_delay"), [("", 0.6), ("User-agent: *\nCrawl-delay: 0.2", 0)])
def test_autothrottle_slows_a_crawl_but_never_undercuts_crawl_delay(
    project, serve, site, robots, start_delay
):
    server = serve(sig_site(2) | {"/robots.txt": robots})
    project.crawl(
        site(server), AUTOTHROTTLE_ENABLED=True, AUTOTHROTTLE_START_DELAY=start_delay, DOWNLOAD_DELAY=0
    )
    assert server.hits[-1].time - server.hits[0].time > 0.4


def test_the_http_cache_serves_a_second_crawl(project, undisturbed, serve, site, tmp_path):
    server, cache = serve(sig_site()), {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    project.crawl(site(server))
    project.crawl(site(server), **cache)
    server.hits.clear()
    undisturbed.crawl(site(server), **cache)
    assert (server.hits, undisturbed.meetings()) == ([], [1, 2, 3])


@pytest.mark.parametrize(
    ("setting", "words"),
    [({"JOBDIR": "job"}, "JOBDIR is not needed"), ({"EXTENSIONS": {"no.Such": 1}}, "no.Such")],
)
def test_a_setting_that_cannot_work_is_refused_with_the_reason(project, serve, site, setting, words):
    with pytest.raises(ConfigError, match=words):
        project.crawl(site(serve(sig_site())), **setting)
    assert not project.database.exists()


def test_closespider_stops_a_crawl_which_then_does_not_pass_for_whole(project, serve, site):
    outcome = project.crawl(site(serve(shop_site(20)), "offers"), CLOSESPIDER_ITEMCOUNT=2)
    assert outcome.status == Exit.FAILED and "closespider_itemcount" in outcome.failure


def test_scrapy_parse_shows_a_page_and_stores_it_with_pipelines(python, project, serve):
    server = serve(shop_site())
    done = python("-m", "scrapy", "parse", "--spider", "shops", "--pipelines", server.url())
    assert (done.returncode, len(project.offers()), server.paths) == (0, 4, ["/"])
    assert "Teapot P1x0" in done.stdout


def test_scrapy_shell_fetches_a_page_and_opens_no_database(python, project, serve):
    code = "response.css('h1::text').get(), spider.name"
    done = python("-m", "scrapy", "shell", "--spider", "shops", serve(shop_site()).url(), "-c", code)
    assert (done.stdout, done.stderr, project.database.exists()) == ("('Teapots', 'shops')\n", "", False)


def test_a_script_crawls_by_name_and_gets_the_usual_stats(python, project, serve):
    script = f"""
import json
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings
process = AsyncCrawlerProcess(get_project_settings())
crawler = process.create_crawler("shops")
process.crawl(crawler, url="{serve(shop_site()).url()}")
process.start()
print(json.dumps(crawler.stats.get_stats(), default=str))"""
    stats = json.loads(python("-c", script).stdout)
    names = "downloader/response_status_count/200", "item_scraped_count", "request_depth_max"
    assert [stats[name] for name in (*names, "sigcrawl/exit_status")] == [3, 3, 2, 0]
    assert len(project.offers()) == 12
    assert project.rows("SELECT status, run_finished_at IS NOT NULL FROM runs") == [("ok", True)]


def test_a_spider_of_ones_own_hands_pages_to_the_pipelines(project, serve, tmp_path):
    arguments = "-a", f"url={serve(shop_site()).url()}", "-s", f"SPIDER_MODULES={OURS}"
    done = project.run_scrapy(
        "own", *arguments, "-s", f"JOBDIR={tmp_path}/job", "-O", f"{tmp_path}/out.jsonl"
    )
    assert (done.returncode, len(project.offers())) == (0, 12)
    assert done.stderr.startswith("own: ok; 3 pages, 12 offers")
    assert (tmp_path / "out.jsonl").read_text().count('{"heading": "Teapots"}') == 3


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_csv_feed_has_a_row_a_record_and_no_formula(project, serve, site, tmp_path):
    path = tmp_path / "out.csv"
    shop = serve({"/": listing({"A": 1100, "B": 1200, "C": 1300}).replace("Teapot A", "=Teapot(A)")})
    for _ in range(2):
        project.crawl(site(shop, "offers"), FEEDS={str(path): {"format": "csv"}})
    expected = [("'=Teapot(A)", "1100"), ("Teapot B", "1200"), ("Teapot C", "1300")]
    assert [(row["name"], row["price"]) for row in rows_of(path)] == expected * 2

    sig = serve({"/": page(links("/1.html")), "/1.html": program(1)})
    project.crawl(site(sig), FEEDS={str(path): {"format": "csv", "mode": "overwrite"}})
    assert [row["title"] for row in rows_of(path)] == titles_of(1)
    assert (rows_of(path)[0]["number"], rows_of(path)[0]["authors"]) == ("1", "青木太郎; 遠藤直子")
