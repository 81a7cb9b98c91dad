"""A view's rows as CSV and JSON."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from sigcrawl.text import clean

_Rows = Iterable[Mapping[str, Any]]

# Without this mark Excel reads UTF-8 as the system's code page.
BYTE_ORDER_MARK = "\ufeff"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# JSON lets these stand, but some readers end a line at them and terminals obey them.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def as_csv(columns: Sequence[str], rows: _Rows) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    yield BYTE_ORDER_MARK
    for cells in chain([columns], ([csv_cell(row[column]) for column in columns] for row in rows)):
        writer.writerow(cells)
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value if value.isprintable() else clean(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def as_json_lines(rows: _Rows) -> Iterator[str]:
    return (f"{_json(row)}\n" for row in rows)


def as_json_array(rows: _Rows) -> Iterator[str]:
    yield "["
    yield from (f"{',' if count else ''}\n{_json(row)}" for count, row in enumerate(rows))
    yield "\n]\n"


def _json(row: Mapping[str, Any]) -> str:
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", _encode(row))
