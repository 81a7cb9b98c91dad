"""Whether a format still fits a page: are its values what they should be, and is any record left unread?"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from sigcrawl.page import Page
from sigcrawl.records import Fields, Kind
from sigcrawl.text import clean
from sigcrawl.wrapper.applying import REGION, Application, apply_format, can_be
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.misses import describe_misses
from sigcrawl.wrapper.notation import EOF, SOF, Format, Row
from sigcrawl.wrapper.source import Span

_QUOTED_CHARACTERS = 60


class Checked(NamedTuple):
    fields: Fields
    doubts: list[str]


def read_checked(format_: Format, page: Page, mined: Callable[[], Fields]) -> Checked | None:
    """None if a listing's format meets one product's page. `mined` is called only when in doubt."""
    reader = import_module(f"sigcrawl.wrapper.{format_.kind}")  # each is slow to import
    return cast(Checked | None, reader.read(apply_format(format_, page), mined))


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

    def anchors(self, text: str, rows: Sequence[Row]) -> list[str]:
        """The lines of a text that seem to belong to records other than `rows`."""


@cache
def checks_for(kind: Kind) -> Checks:
    return cast(Checks, import_module(f"sigcrawl.{kind}.checks"))


def record_rows(application: Application) -> list[Row]:
    return list(filter(checks_for(application.format.kind).is_record, application.fields.rows))


def doubts_about_rows(application: Application, rows: list[Row]) -> Iterator[str]:
    """What is wrong with the values that a format read."""
    checks, common = checks_for(application.format.kind), application.fields.common
    yield from (miss.cause for miss in describe_misses(application, patterns=False))
    if odd := _misshapen(common):
        yield f"commondata.{odd[0]} {odd[1]}: {quoted(common[odd[0]])}"
    wrong = [(row, fault) for row in rows if (fault := checks.fault(row))] or _too_many_odd(rows, checks)
    for row, (item, cause) in wrong[:1]:
        yield f"{{{item}}} {cause} in {len(wrong)} of {len(rows)} records, as in {quoted(row[item])}"


def doubts_about_unread(
    application: Application, rows: list[Row], unread: list[tuple[Span, str]]
) -> list[str]:
    """Whether any of the `unread` texts seems to belong to a record other than `rows`."""
    checks = checks_for(application.format.kind)
    anchors = [(span, line) for span, text in unread for line in checks.anchors(text, rows)]
    if not anchors:
        return []
    (span, line), more = anchors[0], f" and {len(anchors) - 1} more" * (len(anchors) > 1)
    where = f"after line {application.source.line_number(span.start)}"
    return [f"it left {checks.ANCHOR} unread in the region, {where}: {quoted(line)}{more}"]


def doubts_about_no_rows(cards: RecordCards, miner_finds_records: bool) -> list[str]:
    """A page with no records yet is no drift."""
    application, bounds = cards.application, cards.application.format.region
    is_bounded = REGION not in application.misses and (bounds.head != SOF or bounds.tail != EOF)
    unread = doubts_about_unread(application, [], cards.unread_texts()) if is_bounded else []
    if not unread and not miner_finds_records:
        return []
    causes = [miss.cause for miss in describe_misses(application)]
    return ["it read no records, though the page has some", *causes, *unread]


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
