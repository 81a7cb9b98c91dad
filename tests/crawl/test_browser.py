"""`browser = true`, in a real Chromium."""

import json
import shutil
from itertools import pairwise

import pytest

from sigcrawl import limits
from sigcrawl.errors import Exit
from tests.crawl.pages import page
from tests.server import Reply, redirect

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")

SHOW = """let next = 1;
async function more(options) {
  const answer = await (await fetch('/api/' + next, options)).json();
  next++;
  for (const [name, price] of answer.items) list.insertAdjacentHTML('beforeend',
    `<li class="card" style="height: 300px"><a href="/item/${name}"><h3>Teapot ${name}</h3></a>` +
    `<p class="price">${price}円</p></li>`);
  if (answer.last) document.querySelector('button')?.remove();
}
more();"""
BUTTON = """<button onclick="more({method: 'POST', body: 'x'})">もっと見る</button>"""
SCROLLER = """<div id="end">.</div><footer style="height: 2000px"></footer><script>
new IntersectionObserver(([end]) => end.isIntersecting && next > 1 && next < 4 && more()).observe(end)
</script>"""
ALL = {f"急{batch}x{n}" for batch in (1, 2, 3) for n in range(4)}


def as_json(value):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json"})


def batch(number, last=3):
    return as_json({"items": [[f"急{number}x{n}", 1000 + 110 * n] for n in range(4)], "last": number == last})


def drawn_shop(extra=BUTTON):
    front = f'<h1>Teapots</h1><ul class="products" id="list"></ul><script src="/app.js"></script>{extra}'
    script = Reply(SHOW, headers={"Content-Type": "text/javascript; charset=utf-8"})
    return {"/": page(front, "Teapots"), "/app.js": script, **{f"/api/{n}": batch(n) for n in (1, 2, 3)}}


def problems(outcome):
    return "\n".join(map(str, outcome.sites[0].problems))


def test_load_more_is_pressed_under_our_name_and_at_our_pace(project, serve, site):
    server = serve(drawn_shop(f'{BUTTON}<img src="/logo.png">'))
    outcome = project.crawl(site(server, "offers", browser=True, delay=0.4))
    assert (outcome.status, project.offers()) == (Exit.OK, ALL)
    assert server.paths == ["/", "/app.js", "/api/1", "/api/2", "/api/3"]
    assert all(hit.headers["User-Agent"].startswith("sigcrawl/") for hit in server.hits)
    assert server.hits[-1].time - server.hits[0].time > 0.3 * len(list(pairwise(server.hits)))


def test_a_listing_is_scrolled_to_its_end_and_drawn_again_though_its_source_is_unchanged(
    project, serve, site
):
    server = serve(drawn_shop(SCROLLER))
    shop = site(server, "offers", browser=True)
    assert (project.crawl(shop).status, project.offers()) == (Exit.OK, ALL)
    server.pages["/api/3"] = batch(9)
    project.crawl(shop)
    assert "急9x0" in project.offers()


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ({"/api/3": Reply(status=403)}, "/api/3: refused: HTTP 403"),
        (drawn_shop(SCROLLER) | {"/robots.txt": "User-agent: *\nDisallow: /api/3"}, "robots.txt forbids"),
    ],
)
def test_a_refused_request_for_more_is_reported_and_not_repeated(project, serve, site, pages, words):
    server = serve(drawn_shop() | pages)
    outcome = project.crawl(site(server, "offers", browser=True))
    assert (outcome.status, len(project.offers())) == (Exit.ATTENTION, 8)
    assert words in problems(outcome)
    assert server.paths.count("/api/3") == ("/robots.txt" not in pages)


def test_a_refused_login_or_widget_is_no_trouble(project, serve, site):
    asides = "<script>fetch('/me'); onscroll = () => fetch('/recommended')</script>"
    refusals = {"/me": Reply(status=401), "/robots.txt": "User-agent: *\nDisallow: /recommended"}
    outcome = project.crawl(site(serve(drawn_shop(BUTTON + asides) | refusals), "offers", browser=True))
    assert (outcome.status, project.offers()) == (Exit.OK, ALL)


def test_a_listing_that_never_ends_stops_at_the_limit(project, serve, site, monkeypatch):
    monkeypatch.setattr(limits, "BROWSER_STEPS", 1)
    assert "limit of 1 presses" in problems(project.crawl(site(serve(drawn_shop()), "offers", browser=True)))


def test_a_page_reaches_nothing_that_the_crawl_would_not(project, serve, site):
    other = serve({"*": "secret"}, host="127.0.0.2")
    there = other.url("/x")
    ways_out = f"""<a id="popup" target="_blank" href="{there}"></a>
      <iframe src="{there}"></iframe><script src="{there}"></script>
      <link rel=prefetch href="{there}">
      <script>
      fetch("{there}"); fetch("/moved"); navigator.sendBeacon("{there}"); popup.click();
      new WebSocket("{there.replace("http", "ws")}"); new WebSocket("ws://" + location.host + "/socket");
      new Worker(URL.createObjectURL(new Blob(['fetch("{there}")'])));
      navigator.serviceWorker.register("/worker.js");
      setTimeout(() => location = "{there}", 100);
      </script>"""
    server = serve(drawn_shop(BUTTON + ways_out) | {"/moved": redirect(there)})
    outcome = project.crawl(site(server, "offers", browser=True))
    assert (other.hits, project.offers(), problems(outcome)) == ([], ALL, "")
    assert {"/socket", "/worker.js"}.isdisjoint(server.paths)


def test_scripts_from_another_host_need_allow(project, serve, site):
    files = serve(drawn_shop(), host="127.0.0.2")
    pages = drawn_shop()
    server = serve(pages | {"/": pages["/"].replace("/app.js", files.url("/app.js"))})
    assert "`allow`" in problems(project.crawl(site(server, "offers", browser=True)))
    project.crawl(site(server, "offers", browser=True, allow=files.url("/*")))
    assert project.offers() == ALL


def test_a_challenge_is_not_run(project, serve, site):
    challenge = page("<h1>Checking your browser</h1><script>fetch('/pass')</script>", "Just a moment")
    server = serve({"/": challenge})
    assert project.crawl(site(server, "offers", browser=True)).status != Exit.OK
    assert server.paths == ["/"]


def test_a_missing_browser_or_extra_is_named(project, serve, site, monkeypatch):
    shop = site(serve(drawn_shop()), "offers", browser=True)
    assert "SIGCRAWL_BROWSER names /no/such" in problems(project.crawl(shop, SIGCRAWL_BROWSER="/no/such"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", "/no/such")
    assert "needs Chromium" in problems(project.crawl(shop))
    monkeypatch.setattr("sigcrawl.middlewares.browser.find_spec", lambda name: None)
    assert "`browser` extra" in problems(project.crawl(shop))
