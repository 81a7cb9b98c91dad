"""Which delimiter of a format was not found, and the source near where it should have been."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sigcrawl.text import clean
from sigcrawl.wrapper.applying import REGION, Application
from sigcrawl.wrapper.delimiters import compile_delimiters
from sigcrawl.wrapper.files import BOUNDS_KEYS, REGION_KEYS
from sigcrawl.wrapper.matching import Miss, Scan
from sigcrawl.wrapper.notation import Bounds, Pattern
from sigcrawl.wrapper.source import Source

_CHARACTERS_BEFORE = 60
_CHARACTERS_AFTER = 180
_SHORTEST_PART = 2


@dataclass(frozen=True, slots=True)
class MissReport:
    cause: str
    line: int
    nearby: str


def describe_misses(application: Application, patterns: bool = True) -> Iterator[MissReport]:
    """The bounds that are missing and, with `patterns`, each pattern that matches nowhere."""
    format_, source = application.format, application.source
    for item, miss in application.misses.items():
        if item == REGION:
            yield _of_bounds(format_.region, [f"records.{key}" for key in REGION_KEYS], miss, source)
        else:
            keys = [f"commondata.{item}.{key}" for key in BOUNDS_KEYS]
            yield _of_bounds(format_.commondata[item], keys, miss, source)
    if patterns and REGION not in application.misses:
        for name, listed in format_.listed_patterns().items():
            for number, pattern in enumerate(listed, 1):
                if report := _of_pattern(pattern, f"records.{name}[{number}]", application):
                    yield report


def _of_bounds(bounds: Bounds, keys: list[str], miss: Miss, source: Source) -> MissReport:
    literal, wanted = (bounds.tail, bounds.t_num) if miss.index else (bounds.head, bounds.h_num)
    key, count_key = keys[2 * miss.index : 2 * miss.index + 2]
    found = list(bounds.delimiters[miss.index].finditer(source.folded, miss.at))
    if found:
        times = "once" if len(found) == 1 else f"{len(found)} times"
        cause = f"{count_key}: is {wanted}, but {_shown(literal)} was found only {times}"
        return _report(cause, found[-1].start(), source)
    at = miss.at if miss.index else _nearest(literal, source, miss.at)
    return _report(f"{key}: {_shown(literal)} was not found{' after the head' * miss.index}", at, source)


def _of_pattern(pattern: Pattern, key: str, application: Application) -> MissReport | None:
    source, region = application.source, application.region
    outcomes = list(Scan(pattern, source, region))
    misses = [outcome for outcome in outcomes if isinstance(outcome, Miss)]
    if len(misses) < len(outcomes):
        return None
    if not misses:
        cause = f"{key}: the first delimiter, {_shown(pattern.literals[0])}, was not found in the region"
        return _report(cause, _nearest(pattern.literals[0], source, region.start), source)
    miss = max(misses, key=lambda miss: miss.index)
    literal, item = pattern.literals[miss.index], pattern.items[miss.index - 1]
    return _report(f"{key}: the delimiter {_shown(literal)} was not found after {{{item}}}", miss.at, source)


def _nearest(literal: str, source: Source, start: int) -> int:
    """Where the longest beginning or ending of a delimiter stands."""
    size = len(literal)
    while (size := size * 3 // 4) >= _SHORTEST_PART:
        for part in compile_delimiters([literal[:size]]) + compile_delimiters([literal[-size:]]):
            if found := part.search(source.folded, start):
                return found.start()
    return start


def _report(cause: str, at: int, source: Source) -> MissReport:
    nearby = source.markup[max(0, at - _CHARACTERS_BEFORE) : at + _CHARACTERS_AFTER]
    return MissReport(cause, source.line_number(at), clean(nearby))


def _shown(literal: str) -> str:
    return f"`{json.dumps(literal, ensure_ascii=False)[1:-1]}`".replace('\\"', '"')


def explain_application(application: Application) -> list[str]:
    """What each part of a format found on a page, as lines to print."""
    format_, source = application.format, application.source
    lines = [f"commondata.{item}: {clean(value)}" for item, value in application.fields.common.items()]
    if REGION not in application.misses:
        first, last = map(source.line_number, application.region)
        lines.append(f"region: lines {first} to {last}")
    counts = Counter(match.pattern for match in application.records + application.other_matches)
    for name, listed in format_.listed_patterns().items():
        numbered = enumerate(listed, 1)
        lines += [
            f"records.{name}[{n}]: matches: {counts[pattern]}" for n, pattern in numbered if counts[pattern]
        ]
    for miss in describe_misses(application):
        lines += [miss.cause, f"  near line {miss.line}: {miss.nearby}"]
    return lines
