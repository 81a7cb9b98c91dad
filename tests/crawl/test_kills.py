"""SIGCRAWL_TEST_KILLS=50 runs the full series."""

import os
import random
import signal
import threading
import time
from typing import NamedTuple

import pytest

from tests.crawl.pages import program, shop_site, sig_site
from tests.server import Reply

KILLS = int(os.environ.get("SIGCRAWL_TEST_KILLS", "4"))
PAGES = 20


class Story(NamedTuple):
    spider: str
    kind: str
    last_night: dict
    tonight: dict
    rows_a_page: str
    whole: set  # the numbers of rows that a page has after either night


STORIES = [
    Story(
        "sigpro",
        "talks",
        sig_site(PAGES) | {f"/{n}.html": program(n, talks=2) for n in range(1, PAGES + 1)},
        sig_site(PAGES),
        "SELECT count(*) FROM talks JOIN talk_authors USING (talk_id) GROUP BY url",
        {4, 6},
    ),
    Story(
        "shops",
        "offers",
        {path: html.replace("1,", "2,") for path, html in shop_site(PAGES).items()},
        shop_site(PAGES),
        "SELECT count(*) FROM offers JOIN price_history USING (offer_id) GROUP BY rtrim(name, '0123')",
        {4, 8},
    ),
]


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_at_any_moment_loses_nothing(project, undisturbed, serve, site, seed):
    story, chance, server = STORIES[seed % 2], random.Random(seed), serve()
    same = site(server, story.kind, id=server.url())
    if seed % 4 >= 2:
        server.pages = story.last_night
        project.crawl(same)
        undisturbed.crawl(same)
        server.hits.clear()
    server.pages = story.tonight

    # Some are killed as they create the database; the rest during or after a random page.
    requests = 0 if seed % 8 == 4 else chance.randint(1, PAGES)
    with project.start_scrapy(story.spider, "-a", f"url={server.url()}") as process:
        while not (project.database.exists() and len(server.paths) >= requests):
            assert process.poll() is None
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.005 if requests else 0.2))
        process.kill()
    assert project.column("PRAGMA integrity_check") == ["ok"]
    if requests:
        assert set(project.column(story.rows_a_page)) <= story.whole

    assert project.crawl(same).status == undisturbed.crawl(same).status == 0
    assert project.records() == undisturbed.records()
    assert len(project.column(story.rows_a_page)) == PAGES


@pytest.mark.parametrize(
    ("path", "reply", "meetings"),
    [
        ("/2", Reply(fault="stall"), [1]),
        ("/2", Reply(status=429, headers={"Retry-After": "250"}), [1]),
        ("/robots.txt", Reply(fault="stall"), []),
    ],
)
def test_ctrl_c_ends_cleanly_without_waiting_for_downloads(project, serve, path, reply, meetings):
    reached = threading.Event()
    server = serve({"/": program(1, extra='<a href="/2">2</a>'), path: lambda hit: reached.set() or reply})
    with project.start_scrapy("sigpro", "-a", f"url={server.url()}", "-s", "DOWNLOAD_TIMEOUT=600") as process:
        assert reached.wait(60)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, project.meetings()) == (1, meetings)
    assert said.splitlines()[:-1] == ["sigcrawl: interrupted; the pages read so far are stored"]


def test_a_site_that_stalls_has_its_pages_stored_meanwhile(project, serve):
    server = serve(shop_site(61) | {"/?page=61": Reply(fault="stall")})
    with project.start_scrapy("shops", "-a", f"url={server.url()}", "-s", "DOWNLOAD_TIMEOUT=600") as process:
        give_up = time.monotonic() + 60
        while time.monotonic() < give_up and ("/?page=61" not in server.paths or len(project.offers()) < 240):
            time.sleep(0.05)
        process.kill()
    assert len(project.offers()) == 240
