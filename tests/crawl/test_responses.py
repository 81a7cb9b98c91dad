"""Answers as real servers give them."""

import pytest

from sigcrawl import extraction, limits
from sigcrawl.crawling.problems import Cause
from sigcrawl.errors import Exit
from tests.crawl.pages import links, program, sig_site
from tests.server import Reply


@pytest.mark.parametrize(
    "headers",
    [
        {"Served By": "web1"},
        {"Content-Security-Policy": "img-src " + "a.example " * 5000},
        {"Content-Type": None},
        {"Content-Type": "application/octet-stream"},
        {"Content-Type": "text/html; charset=nonsense"},
    ],
    ids=["space in a name", "long", "no type", "wrong type", "unknown charset"],
)
def test_an_untidy_header_does_not_cost_the_page(project, serve, site, headers):
    server = serve({"/": Reply(f"<style>p {{ margin: 0 }}</style>{program(1)}", headers=headers)})
    assert (project.crawl(site(server)).status, project.meetings()) == (Exit.OK, [1])


@pytest.mark.parametrize("media_type", ["video/mp4", "application/zip"])
def test_a_large_file_behind_a_plain_link_is_only_noted(project, serve, site, media_type):
    file = Reply(b"\0" * (limits.PAGE_BYTES + 1), headers={"Content-Type": media_type})
    outcome = project.crawl(site(serve({"/": program(1, extra=links("/get")), "/get": file})))
    assert (outcome.status, [note.cause for note in outcome.sites[0].notes]) == (Exit.OK, [Cause.NOT_A_PAGE])


@pytest.mark.parametrize(("status", "exit_status"), [(202, Exit.ATTENTION), (204, Exit.OK)])
def test_a_page_that_is_withheld_needs_attention_and_an_empty_answer_does_not(
    project, serve, site, status, exit_status
):
    assert project.crawl(site(serve(sig_site() | {"/2.html": Reply(status=status)}))).status == exit_status


def test_new_extractors_read_the_stored_pages_and_download_none(project, serve, site, monkeypatch):
    sjis = Reply(program(2).encode("cp932"), headers={"Content-Type": "text/html; charset=Shift_JIS"})
    server = serve(sig_site() | {"/2.html": sjis})
    project.crawl(site(server))
    before = project.records()
    monkeypatch.setattr(extraction, "_extractors_version", lambda kind: "newer")
    for unchanged in (0, 4):
        server.hits.clear()
        assert project.crawl(site(server)).sites[0].report.unchanged == unchanged
        assert ([hit.status for hit in server.hits[1:]], project.records()) == ([304] * 4, before)
