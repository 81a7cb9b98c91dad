"""Step 3: recognise a region's records, by the edit distance between label sequences.

The layouts are (a) one record a row, (b) several a row, (c) one record over several rows, and (d) several
side by side, each over several rows. In a and b a record is one element, and the regions already hold
those. In c the lines are cut into records; d is c again, in each column of the grid.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from operator import attrgetter

from sigcrawl.miner.cutting import cut
from sigcrawl.miner.grid import Cell, table_cells
from sigcrawl.miner.regions import Anchors, Region
from sigcrawl.miner.typesetting import Typesetting
from sigcrawl.page import Element, Path, Run, text_runs

Line = list[Run]

_LINE = attrgetter("line")
_LONGEST_SPANNING_TEXT = 200  # a longer cell beside the rows is a side bar, and no part of them


class Layout(Enum):
    ELEMENTS = "one record to an element (layout a or b)"
    LINES = "one record to a line (layout a)"
    ROWS = "one record over several rows (layout c)"
    COLUMNS = "records side by side, each over several rows (layout d)"


@dataclass(slots=True)
class Record:
    lines: list[Line]
    element: Element | None = None  # where one element is the whole record


class Recogniser:
    """Reads one page's regions. Paths start at a region's rows, so a row's own classes split no label."""

    def __init__(self, anchors: Anchors) -> None:
        self.typesetting = Typesetting()
        self._anchors = anchors
        self._roots: dict[str, Path] = {}

    def records(self, region: Region, layout: Layout) -> list[Record]:
        if layout is Layout.COLUMNS:
            anchored = set(region.rows)
            return [record for grid in _grids(region) for record in self._side_by_side(grid, anchored)]
        if layout is Layout.ELEMENTS and region.rows[0].tag == "tr":
            strips = [self._lines_of_cells(cells) for cells in _cells_of(region.rows)]
        else:
            strips = [self._lines(row) for row in (region.blocks if layout is Layout.ROWS else region.rows)]
        self._label_paths()
        if layout is Layout.ELEMENTS:
            return list(map(Record, strips, region.rows))
        if layout is Layout.LINES:
            return [Record([line]) for lines in strips for line in lines if self._anchors.among(line)]
        return [
            Record(lines[span])
            for lines, spans in zip(strips, self._cut(strips), strict=True)
            for span in spans
        ]

    def _root(self, name: str) -> Path:
        if name not in self._roots:
            self._roots[name] = Path(name, preformatted=name == "pre")
        return self._roots[name]

    def _label_paths(self) -> None:
        for root in self._roots.values():
            self.typesetting.learn(root)
        self._roots = {}

    def _lines(self, element: Element, path: Path | None = None) -> list[Line]:
        runs = text_runs(element, path or self._root(element.tag), pictures=True)
        return [list(line) for _, line in groupby(runs, _LINE)]

    def _lines_of_cells(self, cells: list[Element]) -> list[Line]:
        """A cell with no class is labelled by its column, so that an empty one shifts nothing."""
        lines = []
        for column, cell in enumerate(cells):
            classes = cell.attr("class")
            row = self._root("tr" if classes else f"tr[{column + 1}]")
            lines += self._lines(cell, row.child(cell.tag, classes or ""))
        return lines

    def _side_by_side(self, cells: list[Cell], anchored: set[Element]) -> list[Record]:
        placed = [
            [(cell.row, line) for cell in column for line in self._lines(cell.element)]
            for column in _columns(cells, anchored)
        ]
        self._label_paths()
        strips = [[line for _, line in column] for column in placed]
        found = [
            (self._anchor_row(column[span]), at, Record(lines[span]))
            for at, (column, lines, spans) in enumerate(zip(placed, strips, self._cut(strips), strict=True))
            for span in spans
        ]
        return [record for *_, record in sorted(found, key=lambda place: place[:2])]

    def _anchor_row(self, placed: list[tuple[int, Line]]) -> int:
        return next(row for row, line in placed if self._anchors.among(line))

    def _cut(self, strips: list[list[Line]]) -> list[list[slice]]:
        numbers: dict[Hashable, int] = {}
        return cut(
            [[numbers.setdefault(self._label(line), len(numbers)) for line in lines] for lines in strips],
            [[at for at, line in enumerate(lines) if self._anchors.among(line)] for lines in strips],
        )

    def _label(self, line: Line) -> Hashable:
        """A line's label is its first text's, with any caption such as `Maker:` that leads it."""
        first = next((run for run in line if run.path.tag != "img"), line[0])
        caption, colon, _ = first.text[:16].replace("：", ":").partition(":")
        return self.typesetting.settings[first.path].label, colon and caption.strip()


def _cells_of(rows: list[Element]) -> list[list[Element]]:
    """Each table row's cells, with those that reach down into it from above."""
    covering: dict[object, list[Cell]] = defaultdict(list)
    for table in {row.closest("table") for row in rows}:
        if table and table.select_one("[rowspan]"):
            cells = table_cells(table)
            row_at = {cell.row: cell.element.parent for cell in cells}
            for cell in cells:
                reach = cell.rows if cell.rows > 1 and len(cell.element.text) < _LONGEST_SPANNING_TEXT else 1
                for at in range(cell.row, cell.row + reach):
                    covering[row_at.get(at)].append(cell)
    return [
        [cell.element for cell in sorted(covering[row], key=attrgetter("column"))]
        if row in covering
        else children(row)
        for row in rows
    ]


def _grids(region: Region) -> Iterator[list[Cell]]:
    """The tables, or the runs of sibling rows, whose cells are the region's elements."""
    for group in dict.fromkeys(row.parent for row in region.blocks):
        if not isinstance(group, Element):
            continue
        if group.tag == "tbody" and isinstance(table := group.parent, Element):
            yield table_cells(table) if group is table.select_one("tbody") else []
        else:
            yield [
                Cell(cell, at, column, 1, 1)
                for at, row in enumerate(children(group))
                for column, cell in enumerate(children(row))
            ]


def _columns(cells: list[Cell], anchored: set[Element]) -> list[list[Cell]]:
    """The cells above and below each column of anchors. A cell across several, such as an advert, is left."""
    spans = {(cell.column, cell.columns) for cell in cells if cell.element in anchored}
    columns: dict[int, list[Cell]] = {start: [] for start, _ in sorted(spans)}
    for cell in cells:
        if (cell.column, cell.columns) in spans:
            columns[cell.column].append(cell)
            continue
        covered = [start for start in range(cell.column, cell.column + cell.columns) if start in columns]
        if len(covered) == 1:
            columns[covered[0]].append(cell)
        elif not covered and cell.rows > 1 and cell.column + cell.columns in columns:
            columns[cell.column + cell.columns].append(cell)  # a picture beside its record's rows
    return list(columns.values())


def children(element: Element) -> list[Element]:
    return [child for child in element if type(child) is Element]
