import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from sigcrawl.crawling.run import CrawlOptions, crawl
from sigcrawl.crawling.setup import load_settings
from sigcrawl.crawling.sites import site_from
from tests.server import Server, go_offline, offline_environment

ROOT = Path(__file__).resolve().parents[2]
RECORDS = (
    "SELECT sig, number, title, start_date, venue FROM meetings",
    "SELECT number, date, start, title, authors, affiliations, status FROM talks",
    "SELECT shop, name, price, currency, url, status FROM offers",
    "SELECT shop, name, history.price FROM price_history history JOIN offers USING (offer_id)",
)


class Project:
    """A database, and the ways to crawl into it."""

    def __init__(self, database):
        self.database = database

    def crawl(self, *sites, **settings):
        return crawl(sites, str(self.database), CrawlOptions(quiet=True, settings=load_settings(settings)))

    def scrapy(self, *arguments):
        return [
            sys.executable,
            "-m",
            "scrapy",
            "crawl",
            *arguments,
            "-s",
            f"SIGCRAWL_DATABASE={self.database}",
        ]

    def run_scrapy(self, *arguments, **options):
        return subprocess.run(
            self.scrapy(*arguments),
            cwd=ROOT,
            env=offline_environment(),
            capture_output=True,
            text=True,
            **options,
        )

    def start_scrapy(self, *arguments):
        return subprocess.Popen(
            self.scrapy(*arguments), cwd=ROOT, env=offline_environment(), stderr=subprocess.PIPE, text=True
        )

    def rows(self, query):
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(query).fetchall()

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def meetings(self):
        return self.column("SELECT number FROM meetings ORDER BY 1")

    def offers(self, status="listed"):
        return set(self.column(f"SELECT substr(name, 8) FROM offers WHERE status = '{status}'"))

    def records(self):
        return [sorted(self.rows(query), key=repr) for query in RECORDS]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """No test here can resolve a name, unless it puts the name and a loopback address in this."""
    known = {}
    go_offline(monkeypatch, known)
    return known


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "crawl.sqlite")


@pytest.fixture
def undisturbed(tmp_path):
    return Project(tmp_path / "undisturbed.sqlite")


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Server(*arguments, **options))


@pytest.fixture
def site():
    def build(start, kind="talks", hosts=None, **keys):
        url = start.url() if isinstance(start, Server) else start
        return site_from({"id": kind, "start": url, **keys}, kind, hosts)

    return build
