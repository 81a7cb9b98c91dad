"""Step 3: recognise a region's records, by the edit distance between label sequences.

The layouts are (a) one record a row, (b) several a row, (c) one record over several rows, and (d) several
side by side, each over several rows. In a and b a record is one element, and the regions already hold
those. In c the lines are cut into records; d is c again, in each column of the grid.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, islice, pairwise
from operator import attrgetter

from sigcrawl.miner.cutting import cut
from sigcrawl.miner.grid import Cell, table_cells
from sigcrawl.miner.regions import Anchors, Region
from sigcrawl.miner.styles import Styles
from sigcrawl.page import Element, Path, Run, text_runs

RunLine = list[Run]

_LINE = attrgetter("line")
_LONGEST_SPANNING_TEXT = 200  # a longer cell beside the rows is a side bar, and no part of them


class Layout(Enum):
    ELEMENTS = "one record to an element (layout a or b)"
    NESTED = "one record to an element that is never closed (layout a)"
    LINES = "one record to a line (layout a)"
    ROWS = "one record over several rows (layout c)"
    COLUMNS = "records side by side, each over several rows (layout d)"


@dataclass(slots=True)
class Record:
    lines: list[RunLine]
    element: Element | None = None  # where one element is the whole record


class Recogniser:
    """Reads one page's regions. Paths start at a region's rows, so a row's own classes split no label."""

    def __init__(self, anchors: Anchors) -> None:
        self.styles = Styles()
        self._anchors = anchors
        self._roots: dict[str, Path] = {}
        self._walked: dict[tuple[Element, Path], list[RunLine]] = {}
        self._reaching: dict[Element, dict[object, list[Element]]] = {}

    def records(self, region: Region, layout: Layout) -> list[Record]:
        if layout is Layout.ELEMENTS:
            return [self.record_of(row) for row in region.rows]
        if layout is Layout.NESTED:
            return self._nested(region.rows)
        if layout is Layout.LINES:
            return [
                Record([line])
                for row in region.rows
                for line in self._lines(row)
                if self._anchors.among(line)
            ]
        if layout is Layout.COLUMNS:
            anchored = set(region.rows)
            return [record for grid in _grids(region) for record in self._side_by_side(grid, anchored)]
        strips = [self._strip(block, rows) for block, rows in region.blocks.items()]
        marked = [[at for at, line in enumerate(lines) if self._anchors.among(line)] for lines in strips]
        return [
            Record(lines[span])
            for lines, spans in zip(strips, self._cut(strips, marked), strict=True)
            for span in spans
        ]

    def record_of(self, element: Element) -> Record:
        return Record(self._lines_of_row(element), element)

    def _nested(self, chain: list[Element]) -> list[Record]:
        """Each element's lines, less those of the next. The last may hold the rest of the page as well."""
        walked = [self._lines(element) for element in chain]
        records = []
        for lines, inner in pairwise(walked):
            start = inner[0][0].element if inner else None
            end = next((at for at, line in enumerate(lines) if line[0].element is start), len(lines))
            records.append(Record(lines[:end]))
        return [*records, Record(walked[-1][: max(len(record.lines) for record in records)])]

    def _root(self, name: str) -> Path:
        if name not in self._roots:
            self._roots[name] = Path(name, preformatted=name == "pre")
        return self._roots[name]

    def _lines(self, element: Element, path: Path | None = None) -> list[RunLine]:
        """One element may be read in several layouts, and is walked once."""
        key = element, path or self._root(element.tag)
        if key not in self._walked:
            self._walked[key] = [list(line) for _, line in groupby(text_runs(*key, pictures=True), _LINE)]
        return self._walked[key]

    def _strip(self, block: Element, rows: list[Element]) -> list[RunLine]:
        """Where only a style sheet breaks the lines, each of the block's children is taken for one."""
        lines = self._lines(block)
        if len(rows) < 2 or len(lines) > len(rows) // 2:
            return lines
        parted: list[RunLine] = []
        for run in (run for line in lines for run in line):
            if not parted or not run.shared_depth:
                parted.append([])
            parted[-1].append(run)
        return parted

    def _lines_of_row(self, element: Element) -> list[RunLine]:
        """In a table, a cell with no class is labelled by its column, so that an empty one shifts nothing."""
        if element.tag != "tr":
            return self._lines(element)
        table = element.closest("table") or element
        if table not in self._reaching:
            self._reaching[table] = _with_cells_from_above(table, self._anchors)
        lines = []
        for column, cell in enumerate(self._reaching[table].get(element) or children(element)):
            classes = cell.attr("class")
            row = self._root("tr" if classes else f"tr[{column + 1}]")
            lines += self._lines(cell, row.child(cell.tag, classes or ""))
        return lines

    def _side_by_side(self, cells: list[Cell], anchored: set[Element]) -> list[Record]:
        placed = [
            [(cell.row, line) for cell in column for line in self._lines(cell.element)]
            for column in _columns(cells, anchored)
        ]
        strips = [[line for _, line in column] for column in placed]
        marked = list(map(self._first_anchor_of_each_cell, placed))
        found = [
            (self._anchor_row(column[span]), at, Record(lines[span]))
            for at, (column, lines, spans) in enumerate(
                zip(placed, strips, self._cut(strips, marked), strict=True)
            )
            for span in spans
        ]
        return [record for *_, record in sorted(found, key=lambda place: place[:2])]

    def _first_anchor_of_each_cell(self, placed: list[tuple[int, RunLine]]) -> list[int]:
        """A cell's further anchors, such as a list price, start no record."""
        firsts: dict[int, int] = {}
        for at, (row, line) in enumerate(placed):
            if self._anchors.among(line):
                firsts.setdefault(row, at)
        return list(firsts.values())

    def _anchor_row(self, placed: list[tuple[int, RunLine]]) -> int:
        return next(row for row, line in placed if self._anchors.among(line))

    def _cut(self, strips: list[list[RunLine]], marked: list[list[int]]) -> list[list[slice]]:
        numbers: dict[Hashable, int] = {}
        return cut(
            [[numbers.setdefault(self._label(line), len(numbers)) for line in lines] for lines in strips],
            marked,
        )

    def _label(self, line: RunLine) -> Hashable:
        """A line's label is its first text's, with any caption such as `Maker:` that leads it."""
        first = next((run for run in line if run.path.tag != "img"), line[0])
        caption, colon, _ = first.text[:16].replace("：", ":").partition(":")
        return self.styles[first.path].label, colon and caption.strip()


def _with_cells_from_above(table: Element, anchors: Anchors) -> dict[object, list[Element]]:
    """Where cells span rows, each row's cells together with the captions that reach down into it."""
    if not table.select_one(":scope > * > tr > [rowspan]"):
        return {}
    cells = table_cells(table)
    row_at = {cell.row: cell.element.parent for cell in cells}
    covering: dict[object, list[Element]] = defaultdict(list)
    for cell in sorted(cells, key=attrgetter("column")):
        is_shared = cell.rows > 1 and cell.element not in anchors.branches
        reach = cell.rows if is_shared and 0 < len(cell.element.text.strip()) < _LONGEST_SPANNING_TEXT else 1
        for at in range(cell.row, cell.row + reach):
            covering[row_at.get(at)].append(cell.element)
    return covering


def _grids(region: Region) -> Iterator[list[Cell]]:
    """The tables, or the runs of sibling rows, whose cells are the region's elements."""
    for holder in dict.fromkeys(map(_grid_holder, region.blocks)):
        if holder.tag == "table":
            yield table_cells(holder)
        else:
            yield [
                Cell(cell, at, column, 1, 1)
                for at, row in enumerate(map(_as_row, children(holder)))
                for column, cell in enumerate(children(row))
            ]


def rows_beside(row: Element) -> list[Element]:
    """A few of the rows above and below one."""
    single = _is_a_table_of_its_own(row)
    start = (row.closest("table") or row) if single else row
    near = [node for side in (start.previous_siblings, start.next_siblings) for node in islice(side, 6)]
    return [_as_row(node) for node in near if type(node) is Element]


def _is_a_table_of_its_own(row: Element) -> bool:
    return row.matches("tbody:only-child > tr:only-child")


def _grid_holder(row: Element) -> Element:
    table = row.closest("table") if row.tag == "tr" else None
    if table and not _is_a_table_of_its_own(row):
        return table
    parent = (table or row).parent
    return parent if isinstance(parent, Element) else row


def _as_row(element: Element) -> Element:
    return element.select_one(":scope > tbody:only-child > tr:only-child") or element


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
    return list(columns.values())


def children(element: Element) -> list[Element]:
    return [child for child in element if type(child) is Element]
