"""Step 3: recognise a region's records, by the edit distance between label sequences.

The layouts are (a) one record a row, (b) several a row, (c) one record over several rows, and (d) several
side by side, each over several rows. In a and b a record is one element, and the regions already hold
those. In c the lines are cut into records; d is c again, in each column of the grid.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby, pairwise
from operator import attrgetter

from rapidfuzz.distance import Indel, Levenshtein

from sigcrawl.miner.grid import Cell, table_cells
from sigcrawl.miner.labels import Labeller
from sigcrawl.miner.regions import Anchors, Region
from sigcrawl.page import Element, Path, Run, text_runs

Line = list[Run]

_LINE = attrgetter("line")
_LONGEST_HEAD = 12
_COMMON_SHARE = 0.25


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
        self.labeller = Labeller()
        self._anchors = anchors
        self._roots: dict[str, Path] = {}

    def records(self, region: Region, layout: Layout) -> list[Record]:
        if layout is Layout.ELEMENTS:
            return [Record(self._lines(row), row) for row in region.rows]
        if layout is Layout.COLUMNS:
            return [record for grid in _grids(region) for record in self._side_by_side(grid, region)]
        strips = [self._lines(row) for row in (region.rows if layout is Layout.LINES else region.blocks)]
        if layout is Layout.LINES:
            return [Record([line]) for lines in strips for line in lines if self._anchors.among(line)]
        return [
            Record(lines[span])
            for lines, spans in zip(strips, self._cut(strips), strict=True)
            for span in spans
        ]

    def _lines(self, element: Element) -> list[Line]:
        tag = "td" if element.tag == "th" else element.tag
        root = self._roots.get(tag) or self._roots.setdefault(tag, Path(tag, preformatted=tag == "pre"))
        return [list(line) for _, line in groupby(text_runs(element, root, pictures=True), _LINE)]

    def _side_by_side(self, cells: list[Cell], region: Region) -> list[Record]:
        columns = _columns(cells, set(region.rows))
        placed = [
            [(cell, line) for cell in column for line in self._lines(cell.element)] for column in columns
        ]
        strips = [[line for _, line in column] for column in placed]
        found = [
            (column[span.start][0].row, at, Record(lines[span]))
            for at, (column, lines, spans) in enumerate(zip(placed, strips, self._cut(strips), strict=True))
            for span in spans
        ]
        return [record for *_, record in sorted(found, key=lambda place: place[:2])]

    def _cut(self, strips: list[list[Line]]) -> list[list[slice]]:
        """Each strip of lines as records, all cut to the same pattern."""
        numbers: dict[Hashable, int] = {}
        labels = [[numbers.setdefault(self._label(line), len(numbers)) for line in lines] for lines in strips]
        marked = [[at for at, line in enumerate(lines) if self._anchors.among(line)] for lines in strips]
        sequences = _sequences(labels, marked)
        pattern = _pattern(sequences)
        return [list(_spans(sequence, pattern)) for sequence in sequences]

    def _label(self, line: Line) -> Hashable:
        """A line's label is its first text's, with any caption such as `Maker:` that leads it."""
        first = next((run for run in line if run.path.tag != "img"), None)
        if first is None:
            return None
        caption, colon, _ = first.text[:16].replace("：", ":").partition(":")
        return self.labeller.label(first.path), colon and caption.strip()


@dataclass(frozen=True, slots=True)
class _Sequence:
    labels: list[int]
    anchors: list[int]  # the places of the lines that show one

    def gaps(self) -> Iterator[list[int]]:
        return (self.labels[one + 1 : other] for one, other in pairwise(self.anchors))


@dataclass(frozen=True, slots=True)
class _Pattern:
    """The labels of a typical record's lines before its first anchor, and from one record to the next."""

    head: Sequence[int]
    gap: Sequence[int]


def _sequences(labels: list[list[int]], marked: list[list[int]]) -> list[_Sequence]:
    """An anchor whose label is rare, as in a name or a note, says nothing of where records lie."""
    counts = Counter(row[at] for row, places in zip(labels, marked, strict=True) for at in places)
    lines = Counter(label for row in labels for label in row)
    least = _COMMON_SHARE * max(counts.values(), default=0)
    telling = {label for label, count in counts.items() if count >= least or count == lines[label]}
    return [
        _Sequence(row, [at for at in places if row[at] in telling])
        for row, places in zip(labels, marked, strict=True)
    ]


def _pattern(sequences: list[_Sequence]) -> _Pattern:
    sequences = [sequence for sequence in sequences if sequence.anchors]
    if not sequences:
        return _Pattern((), ())
    longest = max(sequences, key=lambda sequence: len(sequence.anchors))
    lead = longest.labels[: longest.anchors[0]][-_LONGEST_HEAD:]
    trail = longest.labels[longest.anchors[-1] + 1 :]
    gaps = Counter(tuple(gap) for sequence in sequences for gap in sequence.gaps() if gap)
    if not gaps:
        return _Pattern(lead, lead + trail[:_LONGEST_HEAD])
    # Between records lie the gaps that end as the first record starts; the others lie within records.
    gap = max(
        (gap for gap, _ in gaps.most_common(8)),
        key=lambda gap: gaps[gap] * (0.3 + _shared_ending(lead, gap)),
    )
    head = _shared_ending(lead, gap)
    tail = next((at for at, label in enumerate(gap) if trail[at : at + 1] != [label]), len(gap))
    if head < len(lead) and 0 < len(gap) - tail < head:
        head = len(gap) - tail
    return _Pattern(gap[len(gap) - head :], gap)


def _shared_ending(lead: Sequence[int], gap: Sequence[int]) -> int:
    """How many of a gap's last lines match the lines before the first anchor."""

    def agreement(length: int) -> float:
        ending = gap[len(gap) - length :]
        return length - 0.7 * min(Indel.distance(ending, lead[-size:]) for size in range(1, length + 3))

    return max(range(min(len(gap), _LONGEST_HEAD) + 1), key=lambda length: length and agreement(length))


def _spans(sequence: _Sequence, pattern: _Pattern) -> Iterator[slice]:
    starts: list[int] = []
    last_anchors: list[int] = []
    previous = -1
    for anchor in sequence.anchors:
        gap = sequence.labels[previous + 1 : anchor]
        length = _head_length(gap[-_LONGEST_HEAD - 2 :], pattern.head)
        if not starts or _parts_records(gap, length, pattern):
            starts.append(anchor - length)
            last_anchors.append(anchor)
        last_anchors[-1] = previous = anchor
    reach = len(pattern.gap) - len(pattern.head) + 2
    for (start, following), last in zip(pairwise([*starts, len(sequence.labels)]), last_anchors, strict=True):
        yield slice(start, min(following, last + reach))


def _head_length(gap: list[int], head: Sequence[int]) -> int:
    """How many of the gap's last lines are nearest, by edit distance, to a typical record's first."""
    if gap[len(gap) - len(head) :] == list(head):
        return len(head)
    return min(
        range(min(1, len(gap)), len(gap) + 1),
        key=lambda length: (
            Levenshtein.distance(gap[len(gap) - length :], head) + abs(length - len(head)) / 100
        ),
    )


def _parts_records(gap: list[int], head_length: int, pattern: _Pattern) -> bool:
    if not gap:
        return False
    head = gap[len(gap) - head_length :]
    return 4 * len(gap) >= 3 * len(pattern.gap) or Indel.normalized_similarity(head, pattern.head) >= 0.5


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
