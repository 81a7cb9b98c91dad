"""Whether a format still fits a page: are its values what they should be, and is any record left unread?"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from typing import Protocol, cast

from sigcrawl.records import Kind
from sigcrawl.text import clean
from sigcrawl.wrapper.applying import REGION, Application, can_be
from sigcrawl.wrapper.matching import find_pattern
from sigcrawl.wrapper.misses import describe_misses
from sigcrawl.wrapper.notation import EOF, SOF
from sigcrawl.wrapper.source import Span
from sigcrawl.wrapper.unread import unread_stretches

Row = dict[str, str]

_QUOTED_CHARACTERS = 60
_BYTES_AROUND = 400
_RECORD_END = re.compile(rb"</(?:tr|li|div|dl|article)>")


class Checks(Protocol):
    """The interface of the modules `sigcrawl.talks.checks` and `sigcrawl.offers.checks`."""

    ANCHOR: str  # what an anchor is, for a message
    SHARE_OF_ODD_ROWS: float  # that a healthy page may have

    def is_record(self, row: Row) -> bool:
        """False for a break, a placeholder or a product with no price, which give no record and no alarm."""

    def fault(self, row: Row) -> tuple[str, str] | None:
        """An item that is surely wrong, and what is wrong with it."""

    def oddity(self, row: Row) -> tuple[str, str] | None:
        """An item that looks wrong, as a few on a healthy page do."""

    def outdone(self, row: Row, text_around: Callable[[], str]) -> tuple[str, str] | None:
        """An item that could be right, were there no likelier value beside it."""

    def anchors(self, text: str, rows: Sequence[Row]) -> list[str]:
        """The lines of a text that seem to belong to records other than `rows`."""


@cache
def checks_for(kind: Kind) -> Checks:
    return cast(Checks, import_module(f"sigcrawl.{kind}.checks"))


def record_rows(application: Application) -> list[Row]:
    return list(filter(checks_for(application.format.kind).is_record, application.fields.rows))


def find_doubts(
    application: Application, rows: list[Row], miner_finds_records: Callable[[], bool]
) -> list[str]:
    """Why the format, which read `rows`, seems not to fit. The miner is asked only if it read none."""
    if rows:
        lost = [miss.cause for miss in describe_misses(application, patterns=False)]
        if odd := _misshapen(application.fields.common):
            lost.append(f"commondata.{odd[0]} {odd[1]}: {_quoted(application.fields.common[odd[0]])}")
        return [*lost, *_wrong_values(rows, application), *_outdone(application), *_unread(application, rows)]
    bounds = application.format.region
    fenced = REGION not in application.misses and (bounds.head != SOF or bounds.tail != EOF)
    unread = _unread(application, rows) if fenced else []
    if not unread and not miner_finds_records():
        return []
    causes = [miss.cause for miss in describe_misses(application)]
    return ["it read no records, though the page has some", *causes, *unread]


def _wrong_values(rows: list[Row], application: Application) -> list[str]:
    checks = checks_for(application.format.kind)
    wrong = [(row, fault) for row in rows if (fault := checks.fault(row))]
    if not wrong:
        wrong = [(row, odd) for row in rows if (odd := checks.oddity(row) or _misshapen(row))]
        if len(wrong) <= checks.SHARE_OF_ODD_ROWS * len(rows):
            return []
    row, (item, cause) = wrong[0]
    return [f"{{{item}}} {cause} in {len(wrong)} of {len(rows)} records, as in {_quoted(row[item])}"]


def _outdone(application: Application) -> list[str]:
    checks = checks_for(application.format.kind)
    for at, row in enumerate(application.fields.rows):
        if found := checks.outdone(row, partial(_text_around_price, application, at)):
            return [f"{{{found[0]}}} {found[1]}, as in {_quoted(row[found[0]])}"]
    return []


def _text_around_price(application: Application, at: int) -> str:
    """The neighbouring cells of a record's price, up to the end of its row or card, less what is ignored."""
    source, record = application.source, application.records[at]
    if "price" not in record.pattern.items:
        return ""
    price = record.span("price")
    limit = min([price.end + _BYTES_AROUND, *(later.start for later in application.records[at + 1 : at + 2])])
    closed = _RECORD_END.search(source.folded, price.end, limit)
    start, end = max(record.start, price.start - _BYTES_AROUND), closed.start() if closed else price.end
    text = source.text(start, end)
    for pattern in application.format.ignore:
        for match in find_pattern(pattern, source, Span(start, limit)):
            text = text.replace(source.text(match.start, match.end), "")
    return text


def _misshapen(row: Row) -> tuple[str, str] | None:
    return next(
        ((item, f"is no {item.removesuffix('s')}") for item, value in row.items() if not can_be(item, value)),
        None,
    )


def unread_anchors(application: Application, rows: list[Row]) -> list[tuple[Span, str]]:
    """Each text that seems to belong to an unread record, with the stretch that it is in."""
    source, checks = application.source, checks_for(application.format.kind)
    texts = ((span, source.text(*span)) for span in unread_stretches(application))
    return [(span, line) for span, text in texts if text for line in checks.anchors(text, rows)]


def _unread(application: Application, rows: list[Row]) -> list[str]:
    source, checks = application.source, checks_for(application.format.kind)
    found = unread_anchors(application, rows)
    if not found:
        return []
    span, line = found[0]
    more = f" and {len(found) - 1} more" if len(found) > 1 else ""
    where = f"after line {source.line_number(span.start)}"
    return [f"it left {checks.ANCHOR} unread in the region, {where}: {_quoted(line)}{more}"]


def _quoted(text: str) -> str:
    text = clean(text)
    return f'"{text[:_QUOTED_CHARACTERS]}{"…" * (len(text) > _QUOTED_CHARACTERS)}"'
