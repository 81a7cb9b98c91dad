"""A table's cells in their rows and columns, with spans laid out as a browser lays them."""

import re
from typing import NamedTuple

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Element

_LEADING_NUMBER = re.compile(r"\s*\+?0*(\d{1,9})")


class Cell(NamedTuple):
    element: Element
    row: int
    column: int
    rows: int
    columns: int


def table_cells(table: Element) -> list[Cell]:
    """The table's own cells in page order. Those of nested tables are left to their own call."""
    cells: list[Cell] = []
    first_row = area = 0
    for group in _children(table, ("thead", "tbody", "tfoot")):
        rows = _children(group, ("tr",))
        busy_until: dict[int, int] = {}
        for at, row in enumerate(rows):
            column = 0
            for element in _children(row, ("td", "th")):
                while busy_until.get(column, 0) > at:
                    column += 1
                rows_left = len(rows) - at
                height = min(_span(element, "rowspan") or rows_left, rows_left)
                width = min(_span(element, "colspan") or 1, limits.TABLE_SPAN)
                area += height * width
                if area > limits.TABLE_CELLS:
                    raise UnreadablePageError(
                        f"a table spans more than the limit of {limits.TABLE_CELLS:,} cells"
                    )
                if height > 1:
                    busy_until.update(dict.fromkeys(range(column, column + width), at + height))
                cells.append(Cell(element, first_row + at, column, height, width))
                column += width
        first_row += len(rows)
    return cells


def _children(parent: Element, tags: tuple[str, ...]) -> list[Element]:
    return [child for child in parent if type(child) is Element and child.tag in tags]


def _span(cell: Element, name: str) -> int:
    written = cell.attr(name)
    number = _LEADING_NUMBER.match(written) if written else None
    return int(number[1]) if number else 1
