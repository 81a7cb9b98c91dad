"""Reading a format file, and naming the key and the cause of any fault in it."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn

from sigcrawl import limits
from sigcrawl.config.tomlfile import read_toml, unknown_name
from sigcrawl.errors import ConfigError
from sigcrawl.records import MINER, Kind
from sigcrawl.wrapper.notation import EOF, ITEMS, REQUIRED, SKIP, SOF, Bounds, Format, Pattern

BOUNDS_KEYS = ("head", "h_num", "tail", "t_num")
REGION_KEYS = ("r_head", "rh_num", "r_tail", "rt_num")

_UNCLOSED_ITEM = re.compile(r"\{(\w++)|(?<!\w)(\w++)\}")


def read_format(path: Path) -> Format:
    """The format in a file, named after the file. Raises `ConfigError`."""
    if path.stem == MINER:
        raise ConfigError(f'{path}: "{MINER}" stands for reading with no format; rename the file')
    return _Reader(path).format(read_toml(path))


class _Reader:
    kind: Kind

    def __init__(self, path: Path) -> None:
        self.path = path

    def fail(self, key: str, cause: str) -> NoReturn:
        raise ConfigError(f"{self.path}: {key}: {cause}")

    def format(self, top: dict[str, Any]) -> Format:
        self.table(top, "top level", ("kind", "urls", "commondata", "records"))
        self.kind = self.read_kind(top.get("kind"))
        commondata = {
            item: self.commondata(table, f"commondata.{item}")
            for item, table in self.table(top.get("commondata", {}), "commondata", ITEMS[self.kind]).items()
        }
        records = self.table(
            top.get("records", {}), "records", (*REGION_KEYS, "patterns", "context", "ignore")
        )
        format_ = Format(
            self.kind,
            self.patterns(records, "patterns"),
            self.bounds(records, "records", REGION_KEYS),
            commondata,
            self.patterns(records, "context"),
            self.patterns(records, "ignore"),
            self.urls(top.get("urls", [])),
            self.path.stem,
            str(self.path),
        )
        self.require_items(format_)
        return format_

    def read_kind(self, value: object) -> Kind:
        if value is None:
            self.fail("kind", 'missing; write kind = "talks" or kind = "offers"')
        kind = next((kind for kind in ITEMS if str(value).strip().lower() == kind), None)
        if kind is None:
            self.fail("kind", f"unknown kind {unknown_name(str(value), ITEMS)}")
        return kind

    def table(self, value: object, key: str, known: Collection[str]) -> dict[str, Any]:
        if not isinstance(value, dict):
            self.fail(key, f"must be one table, written [{key}]")
        for name in value:
            if name not in known:
                self.fail(key, f"unknown key {unknown_name(name, known)}")
        return value

    def strings(self, value: object, key: str) -> list[str]:
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list):
            self.fail(key, "must be a list of strings in quotes")
        return [self.string(text, f"{key}[{number}]") for number, text in enumerate(values, 1)]

    def string(self, value: object, key: str) -> str:
        if not isinstance(value, str):
            self.fail(key, f"must be a string in quotes, not {value!r}")
        if not value:
            self.fail(key, "is empty")
        if len(value) > limits.PATTERN_CHARACTERS:
            self.fail(key, f"is longer than the limit of {limits.PATTERN_CHARACTERS} characters")
        return value

    def count(self, value: object, key: str) -> int:
        if type(value) is not int or value < 1:
            self.fail(key, f"must be a whole number from 1 up, with no quotes, not {value!r}")
        return value

    def urls(self, value: object) -> tuple[str, ...]:
        return tuple(url.strip() for url in self.strings(value, "urls"))

    def commondata(self, value: object, key: str) -> Bounds:
        table = self.table(value, key, BOUNDS_KEYS)
        for name, end in (("head", SOF), ("tail", EOF)):
            if name not in table:
                self.fail(f"{key}.{name}", f'missing; give a delimiter, or "{end}"')
        return self.bounds(table, key, BOUNDS_KEYS)

    def bounds(self, table: dict[str, Any], key: str, names: tuple[str, ...]) -> Bounds:
        head, h_num, tail, t_num = names
        bounds = Bounds(
            self.string(table.get(head, SOF), f"{key}.{head}"),
            self.string(table.get(tail, EOF), f"{key}.{tail}"),
            self.count(table.get(h_num, 1), f"{key}.{h_num}"),
            self.count(table.get(t_num, 1), f"{key}.{t_num}"),
        )
        if bounds.head == EOF:
            self.fail(f"{key}.{head}", f'nothing follows "{EOF}"; the start of the page is "{SOF}"')
        if bounds.tail == SOF:
            self.fail(f"{key}.{tail}", f'nothing precedes "{SOF}"; the end of the page is "{EOF}"')
        return bounds

    def patterns(self, records: dict[str, Any], name: str) -> tuple[Pattern, ...]:
        texts = self.strings(records.get(name, []), f"records.{name}")
        if len(texts) > limits.FORMAT_PATTERNS:
            self.fail(f"records.{name}", f"more than the limit of {limits.FORMAT_PATTERNS} patterns")
        patterns = tuple(map(Pattern, texts))
        for number, pattern in enumerate(patterns, 1):
            if cause := self.wrong_item(pattern) or self.wrong_shape(pattern, name):
                self.fail(f"records.{name}[{number}]", cause)
        return patterns

    def wrong_item(self, pattern: Pattern) -> str | None:
        known = ITEMS[self.kind]
        for item in pattern.items:
            if item != SKIP and item not in known:
                return f"unknown item {unknown_name(item, known)}"
            if item != SKIP and pattern.items.count(item) > 1:
                return f"{{{item}}} stands twice; skip one of them with {{_}}"
        for brace in _UNCLOSED_ITEM.finditer(" ".join(pattern.literals)):
            if (item := brace[1] or brace[2]) in known:
                return f"{{{item}}} lacks a brace"
        return None

    def wrong_shape(self, pattern: Pattern, name: str) -> str | None:
        key_item = REQUIRED[self.kind][0]
        if name == "patterns" and key_item not in pattern.items:
            return f"has no {{{key_item}}}, which every record needs"
        if not pattern.items or (name == "context" and not pattern.named):
            return "has no item; write one in braces where the text varies"
        for item, following, literal in zip(
            pattern.items, pattern.items[1:], pattern.literals[1:], strict=False
        ):
            if not literal:
                return f"no delimiter between {{{item}}} and {{{following}}}"
        if not pattern.literals[-1]:
            return f"no delimiter after {{{pattern.items[-1]}}}; add the tag, text or \\n that ends it"
        return None

    def require_items(self, format_: Format) -> None:
        first, second = REQUIRED[self.kind]
        if not format_.patterns:
            self.fail("records.patterns", f'missing; write, say, ["<li>{{{first}}}<br>{{{second}}}</li>"]')
        given = {item for pattern in format_.patterns + format_.context for item in pattern.items}
        if second not in given and second not in format_.commondata:
            self.fail("records.patterns", f"none has {{{second}}}, which every record needs")
