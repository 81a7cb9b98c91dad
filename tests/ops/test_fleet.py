import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest
from sqlalchemy import text

from sigcrawl import limits
from sigcrawl.crawling.run import crawl_sites
from sigcrawl.store.database import Database
from tests.ops.pages import shop_page, write_list
from tests.postgres import Cluster
from tests.server import Reply, Server, in_turn, offline_environment

OFFERS = "SELECT shop, name, price, currency, url, status FROM offers ORDER BY 1, 2"
RUNS = "SELECT run_id, site, status, run_finished_at IS NOT NULL FROM runs ORDER BY 1, 2"
JOBS = "SELECT status::text FROM pgqueuer WHERE entrypoint = 'sigcrawl.crawl'"
ONE_HEALTHY_NIGHT = [(1, "a", "ok", True), (1, "b", "ok", True), (1, "c", "ok", True)]
DRAIN = ("worker", "--drain", "--patience", "1")


def rows(location, query):
    with Database.open(location, "read") as database, database.reading() as connection:
        return [tuple(row) for row in connection.execute(text(query))]


@pytest.fixture
def shops(tmp_path):
    """Shops a and b share a host, and c has its own. Each has two pages."""
    pages = {}
    for shop in "abc":
        pages[f"/{shop}/"] = shop_page({"朱泥の急須": 4400, "白磁の湯のみ": 2860}, "?page=2")
        pages[f"/{shop}/?page=2"] = shop_page({"桜皮の茶筒": 8800, "竹の茶さじ": 550})
    with Server(pages) as mall, Server(pages, host="127.0.0.2") as alone:
        starts = {"a": mall.url("/a/"), "b": mall.url("/b/"), "c": alone.url("/c/")}
        write_list(tmp_path / "data" / "shops.toml", starts)
        write_list(tmp_path / "data" / "sigs.toml", {})
        yield mall


@pytest.fixture
def fleet(postgres_url, monkeypatch):
    monkeypatch.setenv("SIGCRAWL_DATABASE", postgres_url)
    monkeypatch.setattr("sigcrawl.settings.RETRY_TIMES", 0)
    return postgres_url


@pytest.fixture
def start():
    """Starts a command in a process of its own."""
    with ExitStack() as stack:

        def started(*arguments):
            command = [sys.executable, "-m", "sigcrawl", *arguments]
            process = subprocess.Popen(
                command,
                env=offline_environment(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield started


def stall_once(server, path):
    """An event that is set when a crawl has got stuck on that page."""
    asked, page = threading.Event(), server.pages[path]
    server.pages[path] = lambda hit: page if asked.is_set() else asked.set() or Reply(fault="stall")
    return asked


def test_a_night_is_queued_once_by_host_and_makes_one_run(sigcrawl, shops, fleet):
    assert sigcrawl("nightly", "--queue").output == ""
    again = sigcrawl("nightly", "--queue")
    assert again.exit_code == 0 and "nothing was added" in again.output
    assert (sigcrawl("nightly").exit_code, shops.hits) == (1, [])
    assert rows(fleet, JOBS) == [("queued",)] * 2
    assert sigcrawl(*DRAIN).exit_code == 0
    assert (rows(fleet, RUNS), rows(fleet, JOBS)) == (ONE_HEALTHY_NIGHT, [])
    sigcrawl("nightly", "--db", "alone.sqlite")
    assert len(rows(fleet, OFFERS)) == 12
    assert rows(fleet, OFFERS) == rows("alone.sqlite", OFFERS)


def test_a_worker_runs_jobs_side_by_side(sigcrawl, shops, fleet):
    both_asked = threading.Barrier(2, timeout=30)
    page = shops.pages["/a/"]
    shops.pages["/a/"] = shops.pages["/c/"] = lambda hit: (both_asked.wait(), page)[1]
    sigcrawl("nightly", "--queue")
    sigcrawl(*DRAIN)
    assert rows(fleet, RUNS) == ONE_HEALTHY_NIGHT


def test_a_failing_site_is_tried_alone_then_held_and_told_of(sigcrawl, shops, fleet):
    healthy = shops.pages["/b/"]
    shops.pages["/b/"], shops.pages["/c/"] = Reply("Down", 500), Reply("No", 403)
    sigcrawl("nightly", "--queue")
    log = sigcrawl(*DRAIN).output
    assert [
        log.count(f"\n{site}: {status}") for site, status in (("a", "ok"), ("b", "failed"), ("c", "failed"))
    ] == [1, limits.JOB_ATTEMPTS, 1]
    assert rows(fleet, JOBS) == [("failed",)]
    assert rows(fleet, RUNS) == [(1, "a", "ok", True), (1, "b", "failed", True), (1, "c", "failed", True)]
    assert "held after 3 tries" in sigcrawl("status").output
    shops.pages["/b/"] = healthy
    assert "held after 3 tries" in sigcrawl("nightly", "--queue").output
    sigcrawl(*DRAIN)
    assert sigcrawl("nightly", "--queue").output == "Site b (offers) recovered\n"


def test_a_site_that_fails_once_is_mended_within_the_night(sigcrawl, shops, fleet):
    shops.pages["/b/"] = in_turn(Reply("Down", 500), shops.pages["/b/"])
    sigcrawl("nightly", "--queue")
    assert "b: failed" in sigcrawl(*DRAIN).output
    assert rows(fleet, RUNS) == ONE_HEALTHY_NIGHT


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_stopped_workers_sites_are_crawled_again(sigcrawl, shops, fleet, start, ending):
    sigcrawl("watch", "add", "offers")
    asked = stall_once(shops, "/b/?page=2")
    sigcrawl("nightly", "--queue")
    worker = start("worker")
    assert asked.wait(60)
    getattr(worker, ending)()
    if worker.wait(120) != -9:
        assert (worker.returncode, set(rows(fleet, JOBS))) == (0, {("queued",)})
    sigcrawl(*DRAIN)
    assert (rows(fleet, RUNS), len(rows(fleet, OFFERS))) == (ONE_HEALTHY_NIGHT, 12)
    assert sigcrawl("nightly", "--queue").output == ""


def test_a_job_whose_workers_keep_dying_is_held(sigcrawl, shops, fleet, start, monkeypatch):
    monkeypatch.setattr(limits, "JOB_DEATHS", 1)
    asked = stall_once(shops, "/b/?page=2")
    sigcrawl("nightly", "--queue")
    worker = start("worker")
    assert asked.wait(60)
    worker.kill()
    sigcrawl(*DRAIN)
    assert (1, "b", "failed", True) in rows(fleet, RUNS)
    assert "died" in rows(fleet, "SELECT problem FROM runs WHERE site = 'b'")[0][0]


def test_a_busy_crawl_does_not_hold_up_the_heartbeat(sigcrawl, shops, fleet, monkeypatch):
    beats = set()

    async def busy_crawl(*arguments):
        deadline = time.monotonic() + 30
        while len(beats) < 2 and time.monotonic() < deadline:
            beats.update(rows(fleet, "SELECT heartbeat FROM pgqueuer WHERE id = 1"))
            time.sleep(0.05)
        await crawl_sites(*arguments)

    monkeypatch.setattr("sigcrawl.fleet.site_jobs.crawl_sites", busy_crawl)
    sigcrawl("nightly", "--queue")
    sigcrawl(*DRAIN)
    assert (len(beats), rows(fleet, RUNS)) == (2, ONE_HEALTHY_NIGHT)


def test_a_crawl_that_raises_is_reported(sigcrawl, shops, fleet, monkeypatch):
    monkeypatch.setattr(limits, "JOB_ATTEMPTS", 1)
    monkeypatch.setattr("sigcrawl.crawling.run.Crawler", None)
    sigcrawl("nightly", "--queue")
    sigcrawl(*DRAIN)
    assert rows(fleet, RUNS) == [(1, site, "failed", True) for site in "abc"]
    assert "a fault in sigcrawl: TypeError" in sigcrawl("nightly", "--queue").output


@pytest.mark.usefixtures("postgres")
def test_a_worker_and_a_waiting_nightly_outlast_a_crash_of_the_database(shops, start):
    with Cluster() as cluster:
        database = cluster.new_database()
        asked = stall_once(shops, "/b/?page=2")
        worker = start("worker", "--patience", "2", "--db", database)
        nightly = start("nightly", "--queue", "--wait", "--db", database)
        assert asked.wait(60), (worker.poll(), nightly.poll())
        cluster.restart("immediate")
        assert (nightly.communicate(timeout=120)[0], nightly.returncode) == ("", 0)
        assert (rows(database, RUNS), len(rows(database, OFFERS))) == (ONE_HEALTHY_NIGHT, 12)
        worker.terminate()
        log = worker.communicate(timeout=120)[0]
    assert "waiting for it to come back" in log and "Traceback" not in log


def test_waiting_for_no_worker_ends_and_leaves_the_night_queued(sigcrawl, shops, fleet, monkeypatch):
    monkeypatch.setattr("sigcrawl.fleet.night._NO_WORKER_SECONDS", 0.1)
    result = sigcrawl("nightly", "--queue", "--wait")
    assert result.exit_code == 1 and "start `sigcrawl worker`" in result.output
    assert rows(fleet, JOBS) == [("queued",)] * 2


def test_a_worker_takes_settings_and_keeps_to_robots_txt(sigcrawl, shops, fleet, tmp_path):
    shops.pages["/robots.txt"] = "User-agent: sigcrawl\nDisallow: /b/"
    (tmp_path / "data" / "settings.toml").write_text('[DEFAULT_REQUEST_HEADERS]\nFrom = "me@example.org"')
    sigcrawl("nightly", "--queue")
    sigcrawl(*DRAIN, "-s", "USER_AGENT=sigcrawl/1 (ours)")
    said = {(hit.headers["User-Agent"], hit.headers["From"]) for hit in shops.hits}
    assert (said, shops.paths) == ({("sigcrawl/1 (ours)", "me@example.org")}, ["/a/", "/a/?page=2"])


@pytest.mark.usefixtures("postgres")
def test_a_waiting_nightly_takes_its_lock_again_after_a_restart(sigcrawl, shops, start):
    def wait_for(query):
        while not rows(database, query):
            assert nightly.poll() is None
            time.sleep(0.05)

    with Cluster() as cluster:
        database = cluster.new_database()
        sigcrawl("nightly", "--queue", "--db", database)
        nightly = start("nightly", "--queue", "--wait", "--db", database)
        wait_for(
            "SELECT 1 FROM pg_stat_activity WHERE application_name = 'sigcrawl' AND query LIKE '%activity%'"
        )
        cluster.restart("immediate")
        wait_for("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'")
        assert "already running" in sigcrawl("nightly", "--queue", "--db", database).output


def test_a_worker_needs_postgresql(sigcrawl, tmp_path):
    result = sigcrawl("worker")
    assert result.exit_code == 2 and "postgresql://" in result.output
    assert list(tmp_path.iterdir()) == []
