import json
import resource
from base64 import b64encode

import pytest
from click.testing import CliRunner

from sigcrawl.cli import main
from sigcrawl.crawling.sites import load_sites
from tests.crawl.pages import page, shop_site, sig_site, titles_of
from tests.server import Reply


@pytest.fixture
def sigcrawl(project, tmp_path, monkeypatch):
    """The command, run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, [*arguments, "--db", str(project.database)])


def test_scrapy_crawl_stores_a_site_keeps_its_password_and_writes_a_feed(project, serve, tmp_path):
    server = serve(sig_site())
    url = server.url().replace("//", "//me:hunter2@")
    feed = tmp_path / "out.jsonl"
    done = project.run_scrapy("sigpro", "-a", f"url={url}", "-O", str(feed), "-L", "DEBUG")
    assert (done.returncode, project.meetings()) == (0, [1, 2, 3])
    assert server.hits[-1].headers["Authorization"] == f"Basic {b64encode(b'me:hunter2').decode()}"
    assert b"hunter2" not in done.stderr.encode() + feed.read_bytes() + project.database.read_bytes()
    assert "listening" not in done.stderr.lower()
    pages = {page["file"]: page for page in map(json.loads, feed.read_text(encoding="utf-8").splitlines())}
    assert [talk["title"] for talk in pages[server.url("/2.html")]["talks"]] == titles_of(2)


def test_with_no_network_the_shipped_list_fails_and_says_why(project):
    done = project.run_scrapy("sigpro", timeout=120)
    assert (done.returncode, project.meetings()) == (1, [])
    assert "Is the network up?" in done.stderr
    assert "cannot resolve" in done.stderr
    assert len(done.stderr.splitlines()) == 3


def test_a_full_disk_is_a_failure(project, serve, site):
    server = serve(shop_site(1))
    project.crawl(site(server, "offers", id=server.url()))
    server.pages = shop_site(300)
    most = project.database.stat().st_size + 50_000
    done = project.run_scrapy(
        "shops",
        "-a",
        f"url={server.url()}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
    )
    assert done.returncode == 1
    assert "disk" in done.stderr
    assert "Traceback" not in done.stderr
    assert project.column("PRAGMA integrity_check") == ["ok"]


def test_the_summary_is_short_and_the_status_tells_of_a_site_in_trouble(sigcrawl, project, serve, tmp_path):
    good, shut = serve(sig_site() | {"/3.html": None}), serve({"/": Reply(status=403)})
    tables = (
        f'[[site]]\nid = "{name}"\nstart = ["{server.url()}"]\n'
        for name, server in (("good", good), ("shut", shut))
    )
    (tmp_path / "list.toml").write_text("".join(tables))
    done = sigcrawl("crawl", "sigpro", "-a", "sites=list.toml")
    assert done.exit_code == 3
    assert done.stderr.splitlines() == [
        "good: ok; 3 pages, 6 talks (6 new)",
        f"  1 dead link: {good.url('/3.html')}",
        "shut: failed",
        f"  {shut.url()}: refused: HTTP 403 Forbidden",
        f"Done. Sites: 1 ok, 1 failed. Database: {project.database}",
    ]
    assert sigcrawl("crawl", "talks", "--sites", "list.toml", "--only", "good").exit_code == 0


def test_a_feed_holds_unchanged_pages_too(sigcrawl, serve, tmp_path):
    server = serve(shop_site())
    for _ in range(2):
        assert sigcrawl("crawl", "shops", "--url", server.url(), "-O", "out.jsonl").exit_code == 0
        assert [len(json.loads(line)["offers"]) for line in (tmp_path / "out.jsonl").open("rb")] == [4, 4, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shops", "sigcrawl add offers URL"),
        ("shop", 'did you mean "shops"?'),
        ("sigpro -a ulr=x", 'did you mean "url"?'),
        ("sigpro --url file:///etc/passwd", "not a web address"),
        ("sigpro --sites absent.toml", "absent.toml: No such file"),
        ("sigpro --only por", 'did you mean "pro"?'),
        ("sigpro -s DOWNLOAD_DELAY=slow", "DOWNLOAD_DELAY takes a number"),
        ("sigpro -O out.what", "what"),
        ("sigpro -O /dev/null/out.jsonl", "cannot write /dev/null/out.jsonl"),
    ],
)
def test_wrong_usage_exits_with_2_and_creates_nothing(sigcrawl, project, arguments, message):
    done = sigcrawl("crawl", *arguments.split())
    assert (done.exit_code, project.database.exists()) == (2, False)
    assert message in done.stderr


def test_add_tries_a_site_and_lists_it_once(sigcrawl, project, serve, tmp_path):
    server = serve(shop_site(20))
    done = sigcrawl("add", "offers", server.url(), "--id", "pots", "--name", 'The "Pot"')
    assert (done.exit_code, len(server.paths), project.database.exists()) == (0, 6, False)
    assert "Teapot P1x0" in done.stdout
    assert "already" in sigcrawl("add", "offers", server.url()).stdout
    path = tmp_path / "data" / "shops.toml"
    assert [(site.id, site.name) for site in load_sites(path, "offers")] == [("pots", 'The "Pot"')]
    assert path.read_text().startswith("# The shops")
    assert sigcrawl("crawl", "shops").exit_code == 0
    assert len(project.offers()) == 80


def test_add_leaves_out_a_site_that_gives_nothing_unless_forced(sigcrawl, serve, tmp_path):
    arguments = ("add", "talks", serve({"/": page("Welcome")}).url(), "--sites", "list.toml")
    assert (sigcrawl(*arguments).exit_code, (tmp_path / "list.toml").exists()) == (3, False)
    assert sigcrawl(*arguments, "--force").exit_code == 0
    assert len(load_sites(tmp_path / "list.toml", "talks")) == 1


@pytest.mark.parametrize("command", ["crawl shops", "nightly", "add offers {url}?page=2"])
def test_every_command_that_crawls_reads_settings_toml_and_dash_s(sigcrawl, serve, tmp_path, command):
    server = serve(shop_site())
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "shops.toml").write_text(f'[[site]]\nid = "pots"\nstart = "{server.url()}"')
    (tmp_path / "data" / "settings.toml").write_text(
        'user_agent = "sigcrawl (file)"\n[DEFAULT_REQUEST_HEADERS]\nFrom = "me@example.org"'
    )
    done = sigcrawl(*command.format(url=server.url()).split(), "-s", "USER_AGENT=sigcrawl (given)")
    assert (
        done.exit_code == 0
    )  # so `nightly` has not gone to the shipped SIGs, whose names do not resolve here
    said = {(hit.headers["User-Agent"], hit.headers["From"]) for hit in server.hits}
    assert said == {("sigcrawl (given)", "me@example.org")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('RETRY_TIMES = "often"', "settings.toml: RETRY_TIMES takes a whole number"),
        ('USER_AGNET = "me"', 'did you mean "USER_AGENT"?'),
        ("USER_AGENT = 3", "USER_AGENT takes one line of text"),
        ("[settings]\nDOWNLOAD_DELAY = 2", "above any [table]"),
        ("DOWNLOAD_DELAY: 2", "settings.toml: not valid TOML"),
    ],
)
def test_a_faulty_settings_file_is_named(sigcrawl, serve, tmp_path, text, message):
    (tmp_path / "list.toml").write_text(f'[[site]]\nid = "pots"\nstart = "{serve().url()}"')
    (tmp_path / "settings.toml").write_text(text)
    done = sigcrawl("nightly", "--shops", "list.toml")
    assert done.exit_code == 2 and message in done.stderr
