"""Whether a format still fits a page: are its values what they should be, and is any record left unread?"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from sigcrawl.records import Kind
from sigcrawl.text import clean
from sigcrawl.wrapper.applying import REGION, Application, can_be
from sigcrawl.wrapper.misses import describe_misses
from sigcrawl.wrapper.notation import EOF, SOF, Row
from sigcrawl.wrapper.source import Span
from sigcrawl.wrapper.unread import unread_texts

_QUOTED_CHARACTERS = 60


class Checks(Protocol):
    """The interface of the modules `sigcrawl.talks.checks` and `sigcrawl.offers.checks`."""

    ANCHOR: str  # what gives a record away, for a message
    SHARE_OF_ODD_ROWS: float  # that a healthy page may have

    def is_record(self, row: Row) -> bool:
        """False for a break, a placeholder or a product with no price."""

    def fault(self, row: Row) -> tuple[str, str] | None:
        """An item that is surely wrong, and what is wrong with it."""

    def oddity(self, row: Row) -> tuple[str, str] | None:
        """An item that looks wrong, as a few on a healthy page do."""

    def may_hold_record(self, text: str) -> bool:
        """A quick test. If it is false, `anchors` finds nothing in any part of the text."""

    def anchors(self, text: str, rows: Sequence[Row]) -> list[str]:
        """The lines of a text that seem to belong to records other than `rows`."""


@cache
def checks_for(kind: Kind) -> Checks:
    return cast(Checks, import_module(f"sigcrawl.{kind}.checks"))


def record_rows(application: Application) -> list[Row]:
    return list(filter(checks_for(application.format.kind).is_record, application.fields.rows))


def unread_anchors(
    application: Application, rows: list[Row], texts: Iterable[tuple[Span, str]] | None = None
) -> list[tuple[Span, str]]:
    """Each line that seems to belong to an unread record, with the stretch that it is in."""
    checks = checks_for(application.format.kind)
    texts = unread_texts(application, checks.may_hold_record) if texts is None else texts
    return [(span, line) for span, text in texts for line in checks.anchors(text, rows)]


def doubts_about_rows(application: Application, rows: list[Row]) -> Iterator[str]:
    """What is wrong with the values that a format read."""
    checks, common = checks_for(application.format.kind), application.fields.common
    yield from (miss.cause for miss in describe_misses(application, patterns=False))
    if odd := _misshapen(common):
        yield f"commondata.{odd[0]} {odd[1]}: {quoted(common[odd[0]])}"
    wrong = [(row, fault) for row in rows if (fault := checks.fault(row))] or _too_many_odd(rows, checks)
    for row, (item, cause) in wrong[:1]:
        yield f"{{{item}}} {cause} in {len(wrong)} of {len(rows)} records, as in {quoted(row[item])}"


def doubts_about_unread(application: Application, anchors: list[tuple[Span, str]]) -> Iterator[str]:
    for span, line in anchors[:1]:
        what = checks_for(application.format.kind).ANCHOR
        more = f" and {len(anchors) - 1} more" if len(anchors) > 1 else ""
        where = f"after line {application.source.line_number(span.start)}"
        yield f"it left {what} unread in the region, {where}: {quoted(line)}{more}"


def doubts_about_no_rows(application: Application, miner_finds_records: bool) -> list[str]:
    """A page with no records yet is no drift."""
    bounds = application.format.region
    is_bounded = REGION not in application.misses and (bounds.head != SOF or bounds.tail != EOF)
    anchors = unread_anchors(application, []) if is_bounded else []
    if not anchors and not miner_finds_records:
        return []
    causes = [miss.cause for miss in describe_misses(application)]
    return [
        "it read no records, though the page has some",
        *causes,
        *doubts_about_unread(application, anchors),
    ]


def _too_many_odd(rows: list[Row], checks: Checks) -> list[tuple[Row, tuple[str, str]]]:
    """The odd rows, if there are more than a healthy page has."""
    most = checks.SHARE_OF_ODD_ROWS * len(rows)
    odd: list[tuple[Row, tuple[str, str]]] = []
    for at, row in enumerate(rows):
        if len(odd) + len(rows) - at <= most:
            break
        if oddity := checks.oddity(row) or _misshapen(row):
            odd.append((row, oddity))
    return odd if len(odd) > most else []


def _misshapen(row: Row) -> tuple[str, str] | None:
    return next(
        ((item, f"is no {item.removesuffix('s')}") for item, value in row.items() if not can_be(item, value)),
        None,
    )


def quoted(text: str) -> str:
    text = clean(text)
    return f'"{text[:_QUOTED_CHARACTERS]}{"…" * (len(text) > _QUOTED_CHARACTERS)}"'
