"""`serve --edit`: its guards, and its forms in Chromium with no scripts."""

import socket
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from sigcrawl.cli import main
from sigcrawl.store.database import Database
from sigcrawl.web.app import create_app
from sigcrawl.web.language import MESSAGES
from tests.store.building import TITLES, Archive, listing, offer, program, talk
from tests.web.test_browser import LEAST_CONTRAST, browser  # noqa: F401

MEETINGS = {
    "https://sig.example/1.html": program(talk(TITLES[0], "森 花子"), TITLES[1], number=1, day="2023-03-15"),
    "https://sig.example/2.html": program(talk(TITLES[2], "森 花子"), number=2, day="2023-09-01"),
}
SHOP = {"https://shop.example/": listing(offer("万年筆", 19_800), offer("青インク", 800))}
RETITLING = {"action": "set", "title": "<b>正しい題目</b>"}


@pytest.fixture
def archive(tmp_path):
    archive = Archive(str(tmp_path / "edited.sqlite"))
    with archive.store:
        archive.night(MEETINGS)
        archive.night(SHOP)
        yield archive


@pytest.fixture
def client(archive):
    with Database.open(archive.location, "read") as database:
        writer = partial(Database.open, archive.location, "update")
        yield create_app(database, ["localhost"], open_for_writing=writer).test_client()


def corrections(archive):
    return archive.values("SELECT count(*) FROM correction")[0]


def test_editing_is_off_by_default(archive):
    client = create_app(archive.store.database).test_client()
    assert "/fix" not in client.get("/meetings/1").text
    assert client.post("/fix/talk/1", data=RETITLING).status_code == 404
    assert corrections(archive) == 0


def test_editing_is_refused_before_listening_beyond_loopback(archive, monkeypatch):
    monkeypatch.delattr(socket, "create_server")
    result = CliRunner().invoke(main, ["serve", "--edit", "--host", "0.0.0.0", "--db", archive.location])
    assert (result.exit_code, "loopback only" in result.output) == (2, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    ],
)
def test_another_origin_is_refused(archive, client, headers):
    assert (
        client.post("/fix/talk/1", data=RETITLING, headers={"Origin": "http://localhost"}).status_code == 303
    )
    for path in ("/fix/talk/2", "/fix/1/undo"):
        assert client.post(path, data=RETITLING, headers=headers).status_code in (400, 403)
    assert corrections(archive) == 1


def test_what_was_typed_stays_text(client):
    client.post("/fix/talk/1", data=RETITLING)
    for path in ("/fix", "/fix/talk/1", "/meetings/1"):
        assert "&lt;b&gt;正しい題目" in (page := client.get(path).text)
        assert "<b>正しい題目" not in page


@pytest.mark.parametrize(
    ("path", "sent", "status"),
    [
        ("/fix/talk/99", RETITLING, 404),
        ("/fix/7/undo", {}, 404),
        ("/fix/talk/1", {"action": "merge", "other": "2"}, 400),
        ("/fix/meeting/1", {"action": "merge", "other": "two"}, 400),
        ("/fix/meeting/1", {"action": "split"}, 400),
        ("/fix/talk/1", {"action": "set", "title": "as shown", "was_title": "as shown"}, 303),
    ],
)
def test_a_form_that_corrects_nothing_changes_nothing(archive, client, path, sent, status):
    assert (client.post(path, data=sent).status_code, corrections(archive)) == (status, 0)


@pytest.mark.parametrize(("language", "width"), [("en", 1280), ("ja", 360), ("en", 360)])
def test_mending_records_in_a_browser(archive, serving, browser, tmp_path, language, width):  # noqa: F811
    def say(name):
        return MESSAGES[name][language]

    def press(name):
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(LEAST_CONTRAST) >= 4.5
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        page.get_by_role("button", name=say(name), exact=True).first.click()

    def field(name):
        return page.get_by_label(say(f"field {name}"), exact=True)

    def open_forms(path, record):
        page.goto(site + path)
        page.get_by_text(say(f"correct {record}")).click()

    viewport = {"width": width, "height": 800}
    with (
        serving(archive.location, "--edit") as site,
        browser.new_context(java_script_enabled=False, locale=language, viewport=viewport) as context,
    ):
        page = context.new_page()
        page.goto(f"{site}?q={TITLES[0]}")
        page.get_by_role("cell").get_by_role("link", name=say("correct"), exact=True).click()
        field("title").fill("正しい題目")
        field("start").fill("25:99")
        field("start").press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(say("not_saved"))
        expect(field("start")).to_be_focused()
        field("start").fill("9:30")
        press("save")
        expect(page.get_by_role("row", name="正しい題目")).to_contain_text("09:30")

        open_forms("offers/1", "offer")
        field("price").fill("1,980円")
        page.get_by_role("button", name=say("save")).click()
        expect(page.locator(".figures strong")).to_contain_text("1,980")
        open_forms("offers/2", "offer")
        press("hide")
        expect(page.get_by_role("listitem")).to_have_count(3)
        press("undo")
        expect(page.get_by_role("heading", level=1)).to_have_text("青インク")

        open_forms("people/1", "person")
        page.get_by_text(say("split person")).click()
        page.get_by_label(TITLES[2]).check()
        press("split")
        open_forms("meetings/1", "meeting")
        page.locator("[name=other]").fill("2")
        press("merge")
        expect(page.locator("td.title")).to_have_count(3)
    archive.night(MEETINGS | {"https://sig.example/3.html": program(TITLES[3], number=3, day="2023-12-01")})
    assert archive.values("SELECT talks FROM meetings ORDER BY meeting_id") == [3, 1]
    assert archive.values("SELECT talks FROM people WHERE name = '森 花子'") == [1, 1]
    assert archive.rows("SELECT title, authors FROM talks WHERE talk_id = 1") == [("正しい題目", "森 花子")]


def test_a_form_on_another_site_cannot_correct(archive, serving, browser):  # noqa: F811
    class Elsewhere(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f'<form method=post action="{site}fix/talk/1"><button name=action value=hide>Go'.encode()
            )

    with (
        serving(archive.location, "--edit") as site,
        HTTPServer(("127.0.0.1", 0), Elsewhere) as other,
        browser.new_context() as context,
    ):
        Thread(target=other.handle_request, daemon=True).start()
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        page.get_by_role("button").click()
        expect(page.locator("body")).to_contain_text("only from this page's own forms")
    assert corrections(archive) == 0
