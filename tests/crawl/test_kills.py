"""SIGCRAWL_TEST_KILLS=50 runs the full series."""

import os
import random
import signal
import threading
import time

import pytest

from tests.crawl.pages import program, shop_site, sig_site
from tests.server import Reply

KILLS = int(os.environ.get("SIGCRAWL_TEST_KILLS", "2"))
PAGES = 30
CRAWLS = {
    "sigpro": (
        "talks",
        sig_site(PAGES),
        "SELECT count(*) FROM talks JOIN talk_authors USING (talk_id) GROUP BY url",
        6,
    ),
    "shops": (
        "offers",
        shop_site(PAGES),
        "SELECT count(*) FROM offers JOIN price_history USING (offer_id) GROUP BY rtrim(name, '0123')",
        4,
    ),
}


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_at_any_moment_loses_nothing(project, undisturbed, serve, site, seed):
    spider = list(CRAWLS)[seed % 2]
    kind, pages, rows_a_page, whole = CRAWLS[spider]
    chance, reached = random.Random(seed), threading.Event()
    fatal = chance.choice(list(pages))
    server = serve(pages | {fatal: lambda hit: reached.set() or pages[fatal]})

    with project.start_scrapy(spider, "-a", f"url={server.url()}") as process:
        assert reached.wait(60)
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
    assert project.column("PRAGMA integrity_check") == ["ok"]
    assert set(project.column(rows_a_page)) <= {whole}

    same = site(server, kind, id=server.url())
    assert project.crawl(same).status == undisturbed.crawl(same).status == 0
    assert project.records() == undisturbed.records()
    assert project.column(rows_a_page) == [whole] * PAGES


def test_ctrl_c_ends_cleanly_without_waiting_for_downloads(project, serve):
    reached = threading.Event()
    server = serve(
        {"/": program(1, extra='<a href="/2">2</a>'), "/2": lambda hit: reached.set() or Reply(fault="stall")}
    )
    with project.start_scrapy("sigpro", "-a", f"url={server.url()}", "-s", "DOWNLOAD_TIMEOUT=600") as process:
        assert reached.wait(60)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, project.meetings()) == (1, [1])
    assert said.splitlines()[:-1] == ["sigcrawl: interrupted; the pages read so far are stored"]
