"""What a table's headings say of its cells."""

import re
from collections import defaultdict
from itertools import islice

from sigcrawl.miner.grid import Cell, table_cells
from sigcrawl.page import Element

_LONGEST_HEADING = 30
_AMOUNT = re.compile(r"\d\d[\d,.]|\d[,.]\d")


def column_headings(captions: list[Element], price_heading: re.Pattern[str]) -> dict[Element, str]:
    """The heading above, or else beside, each cell of the tables in which a caption has a cell to itself."""
    tables: dict[Element, set[Element]] = defaultdict(set)
    for caption in captions:
        cell = caption.closest("td, th")
        if cell and len(_text(cell)) <= _LONGEST_HEADING and (table := cell.closest("table")):
            tables[table].add(cell)
    headings: dict[Element, str] = {}
    for table, heads in tables.items():
        headings |= _headings(table_cells(table), heads, price_heading)
    return headings


def _headings(cells: list[Cell], heads: set[Element], price_heading: re.Pattern[str]) -> dict[Element, str]:
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        rows[cell.row].append(cell)
    above: dict[int, str] = {}
    found: dict[Element, str] = {}
    after_heading = False
    for row in rows.values():
        texts = [_text(cell.element) for cell in row] if any(cell.element in heads for cell in row) else []
        if texts and not any(_AMOUNT.search(text.replace("%", "").replace("10", "")) for text in texts):
            above = _over(row, texts, above if after_heading else {})
            after_heading = True
            continue
        after_heading = False
        beside = ""
        for at, cell in enumerate(row):
            if texts and cell.element in heads and price_heading.search(texts[at]):
                beside = texts[at]
            elif heading := beside or (cell.columns == 1 and above.get(cell.column)):
                found[cell.element] = heading
    return found


def _over(row: list[Cell], texts: list[str], upper: dict[int, str]) -> dict[int, str]:
    lower = {
        column: text
        for cell, text in zip(row, texts, strict=True)
        for column in range(cell.column, cell.column + cell.columns)
    }
    return upper | {column: upper.get(column, "")[:_LONGEST_HEADING] + text for column, text in lower.items()}


def _text(cell: Element) -> str:
    """Japanese headings are often spaced out, as in 品　名."""
    text = " ".join(" ".join(islice(cell.stripped_strings, 6))[:100].split())
    return text if text.isascii() else text.replace(" ", "")
