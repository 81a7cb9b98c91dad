"""What a format is learned from: pages, and what some of their records should read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from sigcrawl.config.tomlfile import read_text
from sigcrawl.errors import ConfigError
from sigcrawl.page import Page
from sigcrawl.records import Kind
from sigcrawl.wrapper.notation import REQUIRED, Row


class ExampleRules(Protocol):
    """The interface of the modules `talks` and `offers` in this package."""

    EXTRA_ITEMS: tuple[str, ...]  # that a record may have besides the two it needs
    CONTEXT_ITEMS: tuple[str, ...]
    STRUCTURE_VARIES: bool  # whether a record may well stand in other markup than the examples

    def example(self, record: dict[str, Any]) -> Row:
        """A record as `extract` prints it, by item. Several names are on a line each."""

    def common_example(self, page: dict[str, Any]) -> Row: ...

    def find(self, item: str, wanted: str, line: str) -> list[tuple[int, int]] | None:
        """Where a line states a value that can be written in many ways. None for one that is plain text."""

    def agreement(self, item: str, wanted: Row, row: Row) -> float:
        """From 0 to 1: how nearly an item's raw text gives what the example has."""

    def is_implied(self, common: Row, item: str, wanted: Row) -> bool:
        """Whether other COMMONDATA imply an item, as a meeting's name may its society."""

    def plausibility(self, row: Row) -> float:
        """From -1 to 1: how much a row that no example describes looks like a record."""

    def guesses(self, lines: list[str], rows: list[Row]) -> Iterator[list[Row]]:
        """For each record in unread text, its possible examples. They have names if the structure varies."""


def rules_for(kind: Kind) -> ExampleRules:
    return cast(ExampleRules, import_module(f"{__package__}.{kind}"))


@dataclass(frozen=True, slots=True)
class ExamplePage:
    """A page with some of its records, and what it states once for all of them."""

    page: Page
    examples: list[Row] = field(default_factory=list)
    common: Row = field(default_factory=dict)


def example_page(page: Page, described: dict[str, Any], kind: Kind) -> ExamplePage:
    """`described` has the shape that `extract` prints."""
    rules = rules_for(kind)
    return ExamplePage(page, list(map(rules.example, described[kind])), rules.common_example(described))


def read_examples(path: Path, page: Page, kind: Kind) -> ExamplePage:
    """Of several objects, as `extract` prints for several pages, the first counts. Raises `ConfigError`."""
    try:
        described, _ = json.JSONDecoder(parse_float=str).raw_decode(read_text(path).lstrip())
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid JSON: {error}") from error
    if isinstance(described, list):
        described = {kind: described}
    records = described.get(kind) if isinstance(described, dict) else None
    if not records or not isinstance(records, list):
        raise ConfigError(f'{path}: needs a list of records under "{kind}", as `sigcrawl extract` prints it')
    try:
        given = example_page(page, described, kind)
    except (AttributeError, KeyError, TypeError) as error:
        raise ConfigError(f"{path}: has not the shape that `sigcrawl extract {kind}` prints") from error
    for number, example in enumerate(given.examples, 1):
        for item in REQUIRED[kind]:
            if item not in example:
                raise ConfigError(f'{path}: {kind}[{number}]: has no "{item}"')
    return given
