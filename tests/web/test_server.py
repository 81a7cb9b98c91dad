import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from sigcrawl.cli import main
from tests.store.building import Archive, program


def request(url, path="/", method="GET", **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:8000", 200), ("evil.example", 400), ("localhost.evil.example", 400)],
)
@pytest.mark.parametrize("path", ["/", "/talks.json"])
def test_on_loopback_only_its_own_names_are_answered(site, path, host, status):
    assert urlsplit(site).hostname == "127.0.0.1"
    given, body = request(site, path, Host=host)
    assert (given, "並列" in body) == (status, status == 200)


def test_nothing_can_be_posted(site):
    assert request(site, method="POST")[0] == 405


def test_a_port_in_use_is_named(site, library_file):
    result = CliRunner().invoke(main, ["serve", "--port", str(urlsplit(site).port), "--db", library_file])
    assert result.exit_code == 1
    assert "already in use; try another --port" in result.stderr


def test_it_answers_during_a_write_and_shows_each_new_page(serving, database_url):
    def titles():
        return [talk["title"] for talk in json.loads(request(url, "/talks.json?q=t")[1])]

    archive = Archive(database_url)
    with archive.store, serving(database_url) as url:
        archive.night({"https://a.example/1": program("first", number=1, day="2020-01-01")})
        with archive.store.database.writing() as connection:
            connection.exec_driver_sql("UPDATE talk SET title = 'first, corrected'")
            assert titles() == ["first"]
        archive.night({"https://a.example/2": program("next", number=2, day="2021-01-01")})
        assert titles() == ["next", "first, corrected"]
