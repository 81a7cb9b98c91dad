from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.miner.grid import table_cells
from sigcrawl.page import Page, text_runs

TEXT = "第12回 森林観測研究会のプログラムです。樹木の年輪を音波で数える試みについて発表します。"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp"])
def test_an_unlabelled_page_is_read_in_its_own_encoding(encoding):
    assert Page(f"<p>{TEXT}".encode(encoding)).source == f"<p>{TEXT}"


def test_vendor_characters_survive():
    assert Page("①㈱髙".encode("cp932"), charset="Shift_JIS").source == "①㈱髙"


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("Shift_JIS", "utf-8"), ("iso-8859-1", "euc_jp"), ("iso-8859-1", "utf-8"), ("utf-8", "cp932")],
)
def test_a_lying_label_is_reported_and_can_be_overridden(label, encoding):
    body = f'<meta charset="{label}"><p>{TEXT}'.encode(encoding)

    with pytest.raises(UnreadablePageError, match="garbled"):
        _ = Page(body).source
    assert TEXT in Page(body, charset=encoding.replace("_", "-").replace("cp932", "sjis")).source


def test_western_accents_are_not_garbled():
    text = "<p>Café crème à 3 €, Größe «très» élevée, déjà vu; naïve façade, señor.</p>" * 5

    assert Page(text.encode("cp1252"), charset="iso-8859-1").source == text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"%PDF-1.7", "a broken PDF"),
        (b" \n", "empty"),
        (b"\0\1\2" * 9, "binary"),
        (b"a" * (limits.PAGE_BYTES + 1), "limit"),
    ],
    ids=["pdf", "empty", "binary", "huge"],
)
def test_what_is_no_page_is_refused_with_the_cause(body, cause):
    with pytest.raises(UnreadablePageError, match=cause):
        _ = Page(body).source


def test_deep_nesting_and_huge_spans_are_refused():
    with pytest.raises(UnreadablePageError, match="nested"):
        text_runs(Page(b"<div>" * 50_000 + b"text").root)
    spans = b"<table><tr>" + b"<td colspan=1000 rowspan=0>" * 10 + b"<tr>" * 1000
    with pytest.raises(UnreadablePageError, match="table"):
        table_cells(Page(spans).root.select_one("table"))


def test_runs_know_their_lines_and_outlast_a_stray_end_tag():
    page = Page(b"<p>one <b>line</b><br><br>apart</p></html><script>no</script><pre>a\n b</pre>")

    runs = [(run.text, run.line) for run in text_runs(page.root)]

    assert runs == [("one ", 0), ("line", 0), ("apart", 2), ("a", 3), (" b", 4)]


@settings(max_examples=500)
@given(st.sampled_from([None, "http://shop.example/a/b?c", "/a/"]), st.text("/.a?#=%-", max_size=8))
def test_links_resolve_as_the_standard_library_resolves_them(url, href):
    page = Page(b"<p>x", url)

    assert page.resolve(href) == urljoin(page.base_url, href)
