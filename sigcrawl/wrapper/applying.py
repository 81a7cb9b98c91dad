"""Applying a format to a page: COMMONDATA, the region, its records, and the context of each."""

import re
from bisect import bisect
from dataclasses import dataclass, field

from sigcrawl.page import Page
from sigcrawl.records import MEETING_ITEMS, Fields
from sigcrawl.wrapper.matching import Match, Miss, find_bounds, find_pattern, find_records
from sigcrawl.wrapper.notation import REQUIRED, Bounds, Format
from sigcrawl.wrapper.source import Source, Span

REGION = "records"

_OPEN_TAG = re.compile(r"<[a-zA-Z][^<>]*+\Z")
# Days, times and sessions often share one heading tag, so a heading counts only for what it can be.
_SHAPES = {
    "date": re.compile(
        r"\d\s?[月日]|\d[/／]\d|\d[-.]\d\d?[-.]\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|"
        r"(?:mon|tues|wednes|thurs|fri|satur|sun)?day)",
        re.IGNORECASE,
    ),
    "time": re.compile(r"\d[:：.]\d\d|\d\s?(?:時|[ap]\.?m\b)", re.IGNORECASE),
}
_SHAPES["dates"] = _SHAPES["date"]


@dataclass(frozen=True, slots=True)
class Application:
    """What a format read from a page, and where."""

    format: Format
    source: Source
    fields: Fields
    region: Span
    records: list[Match]  # one for each row of `fields`
    other_matches: list[Match] = field(default_factory=list)  # of `context` and `ignore`
    misses: dict[str, Miss] = field(default_factory=dict)  # by COMMONDATA item, or `REGION`


def apply_format(format_: Format, page: Page) -> Application:
    return apply_to_source(format_, Source(page))


def apply_to_source(format_: Format, source: Source) -> Application:
    common, misses = {}, {}
    for item, bounds in format_.commondata.items():
        found = find_bounds(bounds, source)
        if isinstance(found, Miss):
            misses[item] = found
        elif value := common_value(item, bounds, found, source):
            common[item] = value
    region = find_bounds(format_.region, source)
    if isinstance(region, Miss):
        whole = Span(region.at, len(source.markup))
        return Application(format_, source, Fields(common), whole, [], misses={**misses, REGION: region})

    records = find_records(format_.patterns, source, region, REQUIRED[format_.kind])
    ignored = [find_pattern(pattern, source, region) for pattern in format_.ignore]
    for matches in ignored:
        records = _outside(matches, records)
    context = [match for pattern in format_.context for match in find_pattern(pattern, source, region)]
    stated = {item: value for item, value in common.items() if item not in MEETING_ITEMS}
    rows = _rows(records, context, source, stated)
    if rows:
        common = {item: rows[0][item] for item in MEETING_ITEMS if item in rows[0]} | common
    others = context + [match for matches in ignored for match in matches]
    return Application(format_, source, Fields(common, rows), region, records, others, misses)


def common_value(item: str, bounds: Bounds, span: Span, source: Source) -> str:
    """A head may be the beginning of a tag, such as `<h1`, whose other attributes vary."""
    start = source.markup.find(">", *span) + 1 if _OPEN_TAG.search(bounds.head) else 0
    return source.value(item, start or span.start, span.end)


def _outside(ignored: list[Match], records: list[Match]) -> list[Match]:
    edges = [edge for match in ignored for edge in (match.start, match.last_value_end + 1)]
    return [record for record in records if bisect(edges, record.first_value) % 2 == 0]


def _rows(
    records: list[Match], context: list[Match], source: Source, stated: dict[str, str]
) -> list[dict[str, str]]:
    waiting = sorted(context, key=lambda match: match.first_value, reverse=True)
    holding = dict(stated)
    rows = []
    for record in records:
        while waiting and waiting[-1].first_value < record.first_value:
            for item, value in waiting.pop().row(source).items():
                if can_be(item, value):
                    holding[item] = value
        rows.append(holding | record.row(source))
    return rows


def can_be(item: str, value: str) -> bool:
    """Whether a value has the look of its item, for the items that have one."""
    return item not in _SHAPES or bool(_SHAPES[item].search(value))
