import asyncio
import gzip
import threading

import pytest

from sigcrawl import limits
from sigcrawl.crawling.problems import Cause
from sigcrawl.crawling.reactor import reactor_loop
from sigcrawl.crawling.run import crawl_sites
from sigcrawl.crawling.session import Session
from sigcrawl.crawling.setup import load_settings
from sigcrawl.errors import Exit
from sigcrawl.pipelines import extract
from sigcrawl.store.writing import Store
from sigcrawl.wrapper import Formats
from tests.crawl.pages import links, page, program, shop_site, sig_site
from tests.server import Reply, redirect

FAULTS = {
    "/1.html": (Reply(fault="reset"), "reset"),
    "/2.html": (Reply(fault="stall"), "timed out"),
    "/3.html": (Reply(program(3), fault="truncate"), "truncated"),
    "/4.html": (redirect("/4.html"), "in a loop"),
    "/5.html": (Reply(status=403), "refused: HTTP 403"),
    "/6.html": (Reply(status=429), "refused: HTTP 429"),
    "/7.html": (Reply(status=503), "HTTP 503"),
}


@pytest.mark.parametrize("healthy_nights_before", [0, 1])
def test_after_a_healthy_night_no_trace_of_the_faults_is_left(
    project, undisturbed, serve, site, healthy_nights_before
):
    sig, shop = serve(sig_site(8)), serve(shop_site())
    sites = site(sig), site(shop, "offers")
    undisturbed.crawl(*sites)
    for _ in range(healthy_nights_before):
        project.crawl(*sites)

    sig.pages |= {path: reply for path, (reply, _) in FAULTS.items()}
    shop.pages["/?page=2"] = Reply(fault="reset")
    outcome = project.crawl(*sites, DOWNLOAD_TIMEOUT=2, RETRY_TIMES=0)
    assert outcome.status == Exit.ATTENTION
    messages = {problem.url: problem.message for problem in outcome.sites[0].problems}
    assert [path for path, (_, words) in FAULTS.items() if words not in messages[sig.url(path)]] == []
    assert project.meetings() == (undisturbed.meetings() if healthy_nights_before else [8])

    sig.pages, shop.pages = sig_site(8), shop_site()
    assert project.crawl(*sites).status == Exit.OK
    assert project.records() == undisturbed.records()
    assert len(project.rows("SELECT * FROM changes")) == len(undisturbed.rows("SELECT * FROM changes"))


def test_one_sites_trouble_never_stops_the_others(project, serve, site):
    healthy = serve(sig_site(20))
    finished = threading.Event()
    healthy.pages["/20.html"] = lambda hit: finished.set() or program(20)
    slow = serve({"/": lambda hit: program(21) if finished.wait(30) else None})
    others = site("http://nowhere.example/", id="lost"), site(serve({"/": Reply(status=403)}), id="shut")
    outcome = project.crawl(site(slow, id="slow"), *others, site(healthy), RETRY_TIMES=0)
    assert outcome.status == Exit.ATTENTION
    assert {site.site.id for site in outcome.sites if site.status == Exit.FAILED} == {"lost", "shut"}
    assert project.meetings() == list(range(1, 22))


def test_downloads_go_on_while_a_large_page_is_read(project, serve, site, monkeypatch):
    reading, others_done = threading.Event(), threading.Event()
    large = serve({"/": program(9, extra=f"<!--{' ' * 300_000}-->")})
    other = serve(sig_site())
    other.pages["/"] = lambda hit: reading.wait(30) and sig_site()["/"]
    other.pages["/3.html"] = lambda hit: others_done.set() or program(3)
    extract_fields = extract.extract_fields

    def slowly(page, *rest):
        if page.url == large.url():
            reading.set()
            assert others_done.wait(30)
        return extract_fields(page, *rest)

    monkeypatch.setattr(extract, "extract_fields", slowly)
    assert project.crawl(site(large, id="large"), site(other)).status == Exit.OK


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply(b" " * (limits.PAGE_BYTES + 1)), "16 MiB"),
        (
            Reply(gzip.compress(b" " * (2 * limits.PAGE_BYTES), 1), headers={"Content-Encoding": "gzip"}),
            "16 MiB",
        ),
        (Reply(page("<div>" * 5000 + "text")), "nested deeper"),
    ],
    ids=["size", "size after decompression", "nesting"],
)
def test_a_page_past_a_limit_is_refused_by_name_and_the_crawl_goes_on(project, serve, site, reply, words):
    server = serve(sig_site() | {"/2.html": reply})
    outcome = project.crawl(site(server))
    [problem] = outcome.sites[0].problems
    assert (outcome.status, problem.url, project.meetings()) == (
        Exit.ATTENTION,
        server.url("/2.html"),
        [1, 3],
    )
    assert words in problem.message


def test_a_site_past_its_limit_of_pages_loses_nothing(project, serve, site):
    server = serve(shop_site(4))
    project.crawl(site(server, "offers"))
    outcome = project.crawl(site(server, "offers", max_pages=3))
    assert "max_pages = 3" in outcome.sites[0].problems[0].message
    assert project.offers("gone") == set()
    assert project.crawl(site(server, "offers", max_pages=4)).status == Exit.OK


def test_a_site_past_its_time_is_stopped(project, serve, site):
    outcome = project.crawl(site(serve({"/": Reply(fault="stall")})), SIGCRAWL_SITE_SECONDS=0.2)
    assert [problem.cause for problem in outcome.sites[0].problems] == [Cause.LIMIT]


def test_an_item_lost_in_a_pipeline_fails_the_run_and_only_that_page(project, serve, site, monkeypatch):
    server, extract_fields = serve(sig_site()), extract.extract_fields
    monkeypatch.setattr(
        extract,
        "extract_fields",
        lambda page, *rest: 1 / 0 if "2.html" in page.url else extract_fields(page, *rest),
    )
    outcome = project.crawl(site(server))
    assert (outcome.status, project.meetings()) == (Exit.FAILED, [1, 3])
    assert server.url("/2.html") in outcome.failure
    monkeypatch.setattr(extract, "extract_fields", extract_fields)
    assert (project.crawl(site(server)).status, project.meetings()) == (Exit.OK, [1, 2, 3])


def test_a_worker_runs_many_crawls_in_one_run_and_may_cancel_one(project, serve, site):
    stalled = serve({"/": page(links("/a")), "/a": Reply(fault="stall")})
    sites = [site(serve({"/": program(n)}), id=f"sig{n}") for n in (1, 2, 3)]

    async def work(store):
        run_id, settings = store.start_run("nightly"), load_settings({})
        doomed = Session(store, Formats(), run_id)
        cancelled = asyncio.create_task(crawl_sites([site(stalled)], doomed, settings))
        outcomes = await asyncio.gather(
            *(crawl_sites([one], Session(store, Formats(), run_id), settings) for one in sites)
        )
        cancelled.cancel()
        await asyncio.wait([cancelled])
        assert (cancelled.cancelled(), doomed.finished) == (True, [])
        return [outcome.status for outcome in outcomes]

    with Store.open(str(project.database)) as store:
        assert reactor_loop().run_until_complete(work(store)) == [Exit.OK] * 3
    assert project.meetings() == [1, 2, 3]
    assert len(project.rows("SELECT DISTINCT run_id FROM runs")) == 1
