"""What a crawl prints: progress on a terminal, and a closing summary. Both go to standard error."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from shlex import quote
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from sigcrawl.crawling.outcome import Outcome, SiteOutcome
from sigcrawl.crawling.problems import Cause
from sigcrawl.errors import Exit
from sigcrawl.store.reports import Problem
from sigcrawl.text import clean

_REFRESH_SECONDS = 0.25
_ERASE_LINE = "\r\x1b[K"
_EXAMPLES = 5
_HEALTHY_SITES_SHOWN = 50
_VERDICTS = {Exit.OK: "ok", Exit.ATTENTION: "needs attention", Exit.FAILED: "failed"}
_NOTES: dict[str, str] = {
    Cause.DEAD_LINK: "dead link",
    Cause.NOT_A_PAGE: "link to no web page",
    Cause.OFF_SITE: "redirect to a login or off the site",
    Cause.SCRIPTED: "page drawn by scripts",
    Cause.ROBOTS: "link refused by robots.txt",
}


class ProgressExtension:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._refresh = create_looping_call(self._show)
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not sys.stderr.isatty():
            raise NotConfigured
        return cls(crawler)

    def _start(self) -> None:
        self._refresh.start(_REFRESH_SECONDS, now=False)

    def _show(self) -> None:
        # Only our spiders have it, and not in a quiet crawl.
        if progress := getattr(self._crawler.spider, "sigcrawl_progress", None):
            pages, records, finished, sites = progress
            counts = f"{_counted(pages, 'page')}, {_counted(records, 'record')}"
            _say(f"{_ERASE_LINE}Crawling: {counts}; {finished} of {_counted(sites, 'site')} done", end="")

    def _stop(self) -> None:
        if self._refresh.running:
            self._refresh.stop()
            _say(_ERASE_LINE, end="")


def print_summary(outcome: Outcome, database: str) -> None:
    sites = sorted(outcome.sites, key=lambda site: (site.status != Exit.OK, site.site.id))
    if len(sites) > 1 and all(map(_is_unreachable, sites)):
        _say(f"None of the {len(sites)} sites could be reached. Is the network up?")
        _say(f"  {clean(str(sites[0].problems[0]))}")
    else:
        for site in sites:
            if site.status != Exit.OK or len(sites) <= _HEALTHY_SITES_SHOWN:
                _say("\n".join(_site_lines(site)))
    if outcome.failure:
        _say(f"sigcrawl: {clean(outcome.failure)}")
    verdicts = Counter(site.status for site in sites)
    tally = ", ".join(f"{verdicts[status]} {word}" for status, word in _VERDICTS.items() if verdicts[status])
    word = "Failed" if outcome.status == Exit.FAILED else "Done"
    _say(f"{word}. Sites: {tally or 'none finished'}. Database: {database}")


def _site_lines(outcome: SiteOutcome) -> Iterator[str]:
    site, report = outcome.site, outcome.report
    figures = f"{_counted(report.pages, 'page')}{_aside(unchanged=report.unchanged)}"
    figures += f", {_counted(report.records, site.kind[:-1])}"
    figures += _aside(new=report.added, changed=report.changed, lost=report.lost)
    yield clean(f"{site.id}: {_VERDICTS[outcome.status]}" + (f"; {figures}" if report.pages else ""))
    for cause, problems in _by_cause(outcome.problems):
        yield from (f"  {clean(str(problem))}" for problem in problems[:_EXAMPLES])
        if len(problems) > _EXAMPLES:
            yield f"  and {len(problems) - _EXAMPLES:,} more ({cause})"
    for cause, notes in _by_cause(outcome.notes):
        if cause in _NOTES:
            yield f"  {_counted(len(notes), _NOTES[cause])}{', such as' if notes[1:] else ':'} {notes[0].url}"
        else:
            yield from (f"  {clean(str(note))}" for note in notes[:_EXAMPLES])
    if report.gaps:
        yield f"  {_counted(report.gaps, 'gap')}: see `sigcrawl gaps --site {quote(site.id)}`"


def _by_cause(problems: Sequence[Problem]) -> list[tuple[str, list[Problem]]]:
    ordered = sorted(problems, key=lambda problem: problem.cause)
    return [(cause, list(group)) for cause, group in groupby(ordered, lambda problem: problem.cause)]


def _is_unreachable(site: SiteOutcome) -> bool:
    return site.status == Exit.FAILED and all(problem.cause == Cause.UNREACHABLE for problem in site.problems)


def _counted(count: int, words: str) -> str:
    """`words` is in the singular, and its noun is `link`, or else its first word."""
    noun = "link" if "link" in words else words.split()[0]
    return f"{count:,} {words if count == 1 else words.replace(noun, f'{noun}s', 1)}"


def _aside(**counts: int) -> str:
    said = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
    return f" ({said})" if said else ""


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
