"""A pause is checked only from below, which no slow machine can fail."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from scrapy.http import Response

from sigcrawl.crawling.fetch import fetch_pages
from sigcrawl.crawling.problems import Cause
from sigcrawl.errors import Exit
from sigcrawl.middlewares.guard import is_public
from sigcrawl.middlewares.pace import retry_after
from tests.crawl.pages import links, page, program, sig_site
from tests.server import Reply, in_turn, redirect


def causes(outcome):
    return [problem.cause for site in outcome.sites for problem in (*site.problems, *site.notes)]


def span(server):
    """From the answer to robots.txt, which every other request waits for, to the last request."""
    return server.hits[-1].time - server.hits[0].time


def test_robots_txt_is_obeyed_and_we_say_who_we_are(project, serve, site):
    server = serve(sig_site() | {"/robots.txt": "\ufeffUser-agent: sigcrawl\r\nDisallow: /2"})
    outcome = project.crawl(site(server))
    assert (outcome.status, causes(outcome), project.meetings()) == (Exit.OK, [Cause.ROBOTS], [1, 3])
    assert "/2.html" not in server.paths
    assert all(hit.headers["User-Agent"].startswith("sigcrawl/") for hit in server.hits)


@pytest.mark.parametrize(
    ("pages", "message", "asked"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "refused: robots.txt", []),
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 86400"}, "Crawl-delay of 86400 s", []),
        ({"/robots.txt": Reply(status=500)}, "robots.txt cannot be read", []),
        ({"/": Reply(status=403)}, "refused: HTTP 403", ["/"]),
        ({"/": Reply(status=429, headers={"Retry-After": "86400"})}, "until the next run", ["/"]),
    ],
)
def test_a_refusal_is_reported_and_never_worked_around(project, serve, site, pages, message, asked):
    server = serve(sig_site() | pages)
    outcome = project.crawl(site(server), RETRY_TIMES=1)
    assert (outcome.status, server.paths) == (Exit.FAILED, asked)
    assert message in outcome.sites[0].problems[0].message


def test_a_named_host_gets_a_request_a_second(project, serve, site, names):
    server = serve(sig_site(1))
    names["sig.example"] = server.host
    project.crawl(site(server.url(name="sig.example")))
    assert span(server) > 1.5


@pytest.mark.parametrize(
    ("robots", "keys"),
    [("User-agent: *\nCrawl-delay: 0.2", {}), ("", {"delay": 0.2}), ("", {"hosts": {"127.0.0.1": 0.2}})],
)
def test_a_hosts_delay_holds_across_its_sites(project, serve, site, robots, keys):
    server = serve(sig_site(1) | {"/robots.txt": robots})
    project.crawl(site(server, id="a", **keys), site(server, id="b", **keys))
    assert len(server.paths) == 4
    assert span(server) > 0.6


def test_retry_after_is_waited_out_and_retries_back_off(project, serve, site):
    busy, broken = Reply(status=429, headers={"Retry-After": "1"}), Reply(status=500)
    server = serve({"/": in_turn(busy, broken, program(1))})
    assert project.crawl(site(server)).status == Exit.OK
    assert [later.time - hit.time >= 1 for hit, later in pairwise(server.hits[1:])] == [True, True]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("Mon, 01 Jan 2024 00:01:00 GMT", 60), ("soon", 0), ("-5", 0), (None, 0)],
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(header, seconds):
    headers = {"Retry-After": header, "Date": "Mon, 01 Jan 2024 00:00:00 GMT"}
    assert retry_after(Response("http://a.example/", headers=headers)) == seconds


def test_retry_after_holds_back_the_requests_that_were_waiting(project, serve, site):
    busy = Reply(status=503, headers={"Retry-After": "1"})
    server = serve(sig_site() | {"/1.html": in_turn(busy, program(1))})
    project.crawl(site(server), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    at = [hit.status for hit in server.hits].index(503)
    assert server.hits[at + 1].time - server.hits[at].time > 0.99
    assert project.meetings() == [1, 2, 3]


def test_a_host_that_never_accepts_is_soon_given_up(project, site, monkeypatch):
    monkeypatch.setattr("sigcrawl.extensions.leniency._CONNECT_SECONDS", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as full,
        socket.create_connection(full.getsockname()),
    ):
        outcome = project.crawl(site(f"http://127.0.0.1:{full.getsockname()[1]}/"))
    assert causes(outcome) == [Cause.UNREACHABLE]


def test_a_host_that_turns_to_refusing_is_left_alone(project, serve, site):
    front = page(links(*(f"/{n}" for n in range(200))))
    server = serve({"/": in_turn(front, Reply(status=403)), "*": Reply(status=403)})
    assert project.crawl(site(server)).status == Exit.ATTENTION
    assert len(server.paths) < 40


def test_a_closed_folder_does_not_hide_the_rest_of_its_host(project, serve, site):
    front = page(links(*(f"/closed/{n}" for n in range(50)), "/open"))
    project.crawl(site(serve({"/": front, "/open": program(1), "*": Reply(status=403)})))
    assert project.meetings() == [1]


def test_a_public_site_cannot_lead_to_a_private_address(project, serve, site, names):
    inner = serve({"*": program(9)}, host="127.0.0.2")
    beside = serve({"*": program(9)})
    targets = [
        inner.url(),
        inner.url(name="intranet.example"),
        beside.url(name="localhost"),
        beside.url(name="sig.example"),
    ]
    outer = serve({f"/{n}": redirect(f"{target}moved") for n, target in enumerate(targets)})
    outer.pages["/"] = program(1, extra=links(*outer.pages, *targets))
    outer.pages["/robots.txt"] = redirect(inner.url("/robots.txt"))
    names |= {"sig.example": outer.host, "intranet.example": inner.host}

    outcome = project.crawl(site(outer.url(name="sig.example"), allow="*", delay=0))
    assert (inner.hits, beside.hits, project.meetings()) == ([], [], [1])
    assert causes(outcome) == [Cause.PRIVATE_ADDRESS] * 8


def test_a_loopback_site_never_leaves_loopback(project, serve, site, names):
    outside = serve({"*": program(9)})
    names["sig.example"] = outside.host
    server = serve({"/": program(1, extra=links(outside.url(name="sig.example")))})
    assert causes(project.crawl(site(server, allow="*"))) == [Cause.OFF_SITE]
    assert outside.hits == []


def test_which_addresses_are_public():
    private = "10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fe80::1 fd00::1"
    disguised = "::ffff:127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert list(filter(is_public, f"{private} {disguised} 133.0.0.1 2400::1".split())) == [
        "133.0.0.1",
        "2400::1",
    ]


def test_an_unverified_certificate_is_refused(project, serve, site, tmp_path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    )
    pem = serialization.Encoding.PEM
    (tmp_path / "own.pem").write_bytes(
        certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem")
    server = serve(sig_site(), tls=tls)
    assert (causes(project.crawl(site(server))), server.hits) == ([Cause.CERTIFICATE], [])
    assert project.crawl(site(server), DOWNLOAD_VERIFY_CERTIFICATES=False).status == Exit.OK


def test_a_proxy_is_used_for_all_but_loopback(project, serve, site, monkeypatch):
    proxy, local = serve({"http://sig.example/": program(1)}), serve({"/": program(2)})
    monkeypatch.setenv("http_proxy", proxy.url())
    project.crawl(site("http://sig.example/", id="far", delay=0), site(local))
    assert project.meetings() == [1, 2]
    assert proxy.paths == ["http://sig.example/robots.txt", "http://sig.example/"]


def test_a_single_page_is_fetched_with_the_same_manners(serve, names):
    inner = serve({"*": program(9)})
    server = serve({"/robots.txt": "User-agent: *\nDisallow: /no", "/": redirect("/1"), "/1": program(1)})
    outer = serve({"/": redirect(inner.url())})
    names["sig.example"] = outer.host
    found, forbidden, guarded = fetch_pages(
        [server.url(), server.url("/no"), outer.url(name="sig.example")]
    ).values()
    assert (found.url, found.source) == (server.url("/1"), program(1))
    assert "robots.txt" in forbidden
    assert "private" in guarded
    assert inner.hits == []


@pytest.mark.parametrize(
    ("agent", "group", "is_obeyed"),
    [
        ("Mozilla/5.0 (compatible; sigcrawl/0.1; +mailto:me@example.org)", "sigcrawl", True),
        ("Mozilla/5.0 (compatible; Teabot; +https://example.org)", "teabot", True),
        ("sigcrawl/0.2", "SigCrawl/0.1 (from the log)", True),
        ("sigcrawl/0.1 (a crawler; obeys robots.txt)", "crawler", False),
    ],
)
def test_robots_txt_counts_with_any_2xx_and_finds_our_name(project, serve, site, agent, group, is_obeyed):
    rules = Reply(f"User-agent: {group}\nDisallow: /2", 202)
    project.crawl(site(serve(sig_site() | {"/robots.txt": rules})), USER_AGENT=agent, ROBOTSTXT_OBEY=False)
    assert (2 not in project.meetings()) == is_obeyed


def test_a_name_cannot_change_its_address_between_the_check_and_the_connection(
    project, serve, site, names, monkeypatch
):
    checked, start = serve({"/": program(2)}, host="127.0.0.2"), serve()
    start.pages["/"] = program(1, extra=links(checked.url(name="other.example"), text="プログラム"))
    names |= {"sig.example": start.host, "other.example": checked.host}

    def is_public_once(address):
        names["other.example"] = "127.0.0.3"
        return address == checked.host

    monkeypatch.setattr("sigcrawl.middlewares.guard.is_public", is_public_once)
    project.crawl(site(start.url(name="sig.example"), allow="*", delay=0), DOWNLOAD_DELAY=0)
    assert project.meetings() == [1, 2]
