"""Tables typed as text, with bars between their cells, as one line for each cell."""

import re
from dataclasses import replace

from sigcrawl.talks.layout.lines import Line

_BARS = "|│｜┃"
_BAR = re.compile(f"[{_BARS}]")
_RULE = re.compile(r"[\s+\-=:—─-╿|]+")
_LEAST_BARS = 3
_NEW_ROW = -1.0
_NEXT_CELL = 1.0


def with_typed_cells(lines: list[Line]) -> list[Line]:
    """A row whose first cell is empty carries on the cells of the row above it."""
    result: list[Line] = []
    row: dict[int, Line] = {}
    for line in lines:
        is_row = line.text[0] in _BARS or "|:" in line.text or "|--" in line.text  # Markdown, run together
        if not is_row or len(cells := _BAR.split(line.text.lstrip(_BARS))) < _LEAST_BARS:
            row = {}
            result.append(line)
            continue
        if cells[0].strip():
            row = {}
        for column, text in enumerate(map(str.strip, cells)):
            if not text or _RULE.fullmatch(text):
                continue
            if column in row:
                row[column].runs[0].text = row[column].text = f"{row[column].text}\n{text}"
                continue
            runs = [replace(line.runs[0], text=text)]
            cohesion = _NEXT_CELL if row else _NEW_ROW
            row[column] = replace(line, runs=runs, text=text, indent=2 * column, cohesion=cohesion, place=0)
            result.append(row[column])
    return result
