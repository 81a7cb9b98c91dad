import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigcrawl.config import locations
from sigcrawl.config.url_patterns import UrlPatterns
from sigcrawl.crawling.addresses import host_of, lasting_url, web_url
from sigcrawl.crawling.sites import Site, choose_sites, load_sites, site_at, site_from
from sigcrawl.errors import ConfigError
from sigcrawl.middlewares.pace import site_delay

LIST = """\
# 研究会の一覧
[hosts]
"slow.example" = 12

[[site]]
id = "pro"
name = "プログラミング研究会"
society = "情報処理学会"
start = ["https://sig.example/"]
allow = ["https://slow.example/events/*"]
deny = ["*/members/*"]
max_pages = 50
delay = 2
encoding = "Shift_JIS"
currency = "jpy"
follow = ".menu a"
next = "//a[@rel='next']"
within = "#main"

[[site]]
id = "os"
start = "https://os.example"
within = ""
"""
ONE = '[[site]]\nid = "a"\nstart = ["https://a.example/"]\n'


@pytest.fixture
def written(tmp_path):
    def write(content):
        path = tmp_path / "sites.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_every_key_is_read(written):
    pro, os = load_sites(written(LIST), "talks")
    assert pro == Site(
        "pro", "talks", ("https://sig.example/",), "プログラミング研究会", "情報処理学会",
        ("https://slow.example/events/*",), ("*/members/*",), 50, 2.0, "Shift_JIS", "JPY",
        (".menu a",), ("//a[@rel='next']",), ("#main",), host_delays={"slow.example": 12.0},
    )  # fmt: skip
    assert pro.hosts == {"sig.example", "slow.example"}
    assert Site.from_json(pro.as_json()) == pro
    assert (os.start, os.within) == (("https://os.example/",), ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_list_reads_the_same_however_it_was_saved(written, encoding):
    clean = load_sites(written(LIST), "talks")
    assert load_sites(written(LIST.replace("\n", "\r\n").encode(encoding)), "talks") == clean


@pytest.mark.parametrize(
    "line", ['"b.example" = 5', "b.example = 5", '"B.example" = {delay = 5}', '"https://b.example/" = 5']
)
def test_a_hosts_delay_may_be_written_in_several_ways(written, line):
    assert load_sites(written(f"[hosts]\n{line}\n{ONE}"), "talks")[0].host_delays == {"b.example": 5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE + "max_page = 3", 'unknown key "max_page"; did you mean "max_pages"?'),
        (ONE.replace("[[site]]", "[[sites]]"), 'did you mean "site"?'),
        (ONE.replace("[[site]]", "[site]"), "double brackets"),
        (ONE.replace("[[site]]", ""), "belongs under a [[site]] line"),
        (ONE + ONE, "duplicate id `a`: sites 1 and 2"),
        ('[[site]]\nid = "a"', "site 'a': `start` is missing"),
        (ONE.replace("https", "ftp"), "'ftp://a.example/' is not a web address"),
        (ONE + "delay = -1", "`delay`: expected a number of seconds"),
        (ONE + 'max_pages = "many"', "`max_pages`: expected a whole number"),
        (ONE + 'encoding = "shiftjs"', 'did you mean "shift_jis"?'),
        (ONE + 'currency = "yen"', "not a currency code"),
        (ONE + 'follow = "a[["', "neither CSS nor XPath"),
        (ONE + 'within = "//div["', "neither CSS nor XPath"),
        (ONE + "deny = ['\\.pdf$']", "looks like a regular expression"),
        (ONE + '[hosts]\n"b.example" = {dealy = 5}', 'did you mean "delay"?'),
        ("[[site]\n", "not valid TOML"),
    ],
)
def test_a_fault_is_named_with_its_file(written, text, message):
    with pytest.raises(ConfigError, match=rf"sites\.toml: .*{re.escape(message)}"):
        load_sites(written(text), "talks")


def test_only_picks_sites_and_names_a_wrong_one(written):
    path = str(written(LIST))
    assert [site.id for site in choose_sites("talks", sites=path, only="os, pro")] == ["os", "pro"]
    with pytest.raises(ConfigError, match='did you mean "pro"'):
        choose_sites("talks", sites=path, only="por")


def test_a_password_is_no_part_of_a_sites_identity():
    site = site_at("https://me:hunter2@a.example", "talks")
    assert site.id == "https://a.example/"
    assert "hunter2" not in repr(site)


def test_no_shipped_site_is_crawled_faster_than_the_default():
    sites = load_sites(locations.shipped("data/sigs.toml"), "talks")
    program = "https://ken.ieice.org/ken/program/index.php?tgs_regid=0a&tgid=IEICE-SS"
    for site in sites:
        assert site_delay(site, host_of(site.start[0]), usual=1) >= 1
        assert site_delay(site, host_of(program), usual=1) == 12
        assert UrlPatterns(site.allow).match(program)
    assert len(sites) == 36


def test_the_lists_in_the_docs_are_valid(written):
    text = (Path(__file__).parents[2] / "docs" / "site-lists.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    assert examples
    assert all(load_sites(written(example), "talks") for example in examples)


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("https://a.example/x/*.html", "https://a.example/x/y/z.html", "http://a.example/x/z.html"),
        ("https://a.example", "https://a.example/x", "https://a.example.evil.example/"),
        ("https://*.example/*", "https://a.example/x", "https://evil.test/a.example/x"),
        ("a.example/x", "http://a.example/x/y", "http://b.example/x"),
        ("/members/", "http://a.example/members/1", "http://a.example/x/members/"),
        ("*/members/*", "http://a.example/x/members/", "http://a.example/members"),
        ("*?sort=*", "http://a.example/x?sort=1", "http://a.example/xsort=1"),
        ("*.php", "http://a.example/x.php", "http://a.example/x.php5"),
        ("/過去/", "http://a.example/%E9%81%8E%E5%8E%BB/1", "http://a.example/past/"),
    ],
)
def test_url_patterns(pattern, matched, unmatched):
    assert UrlPatterns([pattern]).match(matched)
    assert not UrlPatterns([pattern]).match(unmatched)


@given(st.text("ab/?&=;%2F.:@# あ[]\\", max_size=20))
def test_an_address_has_one_spelling(rest):
    url = web_url(f"http://a.example/{rest}")
    assert web_url(url) == url
    assert lasting_url(lasting_url(url)) == lasting_url(url)


def test_browser_is_true_or_false():
    table = {"id": "a", "start": "https://a.example/"}
    assert site_from(table | {"browser": True}, "offers").browser
    with pytest.raises(ValueError, match="`browser`: expected true or false"):
        site_from(table | {"browser": "no"}, "offers")
