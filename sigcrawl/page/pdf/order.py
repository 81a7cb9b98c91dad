"""The order in which a sheet is read: a column of text at a time, and a table row by row."""

from itertools import pairwise

from sigcrawl.page.pdf.paragraphs import Paragraph

Cell = list[Paragraph]
Row = list[Cell]

_LEAST_PARAGRAPHS = 5  # in a column
_MOST_SPANNING = 0.2  # the share of paragraphs, such as headings, that may cross a gutter
_MOST_CROSSINGS = 0.3  # a table's cells are written row by row, and so cross the gutter in every row
_GUTTERS = (0.5, 0.48, 0.52, 0.46, 0.54, 0.44, 0.56, 0.33, 0.31, 0.35)  # as shares of the text's width


def rows_in_order(paragraphs: list[Paragraph]) -> list[Row]:
    gutter = _gutter(paragraphs)
    if gutter is None:
        return _rows(paragraphs)
    rows: list[Row] = []
    left: list[Paragraph] = []
    right: list[Paragraph] = []
    for paragraph in sorted(paragraphs, key=lambda each: each.box.top):
        box = paragraph.box
        if box.left < gutter < box.right:
            rows += [*_rows(left), *_later_columns(right, paragraphs), [[paragraph]]]
            left, right = [], []
        else:
            (left if box.left < gutter else right).append(paragraph)
    return [*rows, *_rows(left), *_later_columns(right, paragraphs)]


def _later_columns(some: list[Paragraph], in_file_order: list[Paragraph]) -> list[Row]:
    members = set(some)
    return rows_in_order([paragraph for paragraph in in_file_order if paragraph in members])


def _gutter(paragraphs: list[Paragraph]) -> float | None:
    """Where the first of two or three columns of running text ends."""
    if len(paragraphs) < 2 * _LEAST_PARAGRAPHS:
        return None
    boxes = [paragraph.box for paragraph in paragraphs]
    start, end = min(box.left for box in boxes), max(box.right for box in boxes)
    found: list[tuple[int, int, float]] = []
    for share in _GUTTERS:
        x = start + share * (end - start)
        sides = [box.left > x for box in boxes if not box.left < x < box.right]
        fewer, spanning = min(sides.count(True), sides.count(False)), len(boxes) - len(sides)
        crossings = sum(one != other for one, other in pairwise(sides))
        widest_right = max((box.right - box.left for box in boxes if box.left > x), default=0)
        if (
            fewer >= _LEAST_PARAGRAPHS
            and spanning <= _MOST_SPANNING * len(boxes)
            and crossings <= max(2, _MOST_CROSSINGS * fewer)
            and widest_right > 0.25 * (end - start)
        ):
            found.append((spanning, len(found), x))
    return min(found)[2] if found else None


def _rows(paragraphs: list[Paragraph]) -> list[Row]:
    """Paragraphs that stand side by side are the cells of a row."""
    bands: list[list[Paragraph]] = []
    bottom = float("-inf")
    for paragraph in sorted(paragraphs, key=lambda each: each.box.top):
        box = paragraph.box
        if box.top > bottom - 0.3 * paragraph.lines[0].size:
            bands.append([])
        bands[-1].append(paragraph)
        bottom = max(bottom, box.bottom)
    return list(map(_cells, bands))


def _cells(band: list[Paragraph]) -> Row:
    cells: Row = []
    right = float("-inf")
    for paragraph in sorted(band, key=lambda each: each.box.left):
        if paragraph.box.left > right:
            cells.append([])
        cells[-1].append(paragraph)
        right = max(right, paragraph.box.right)
    return [sorted(cell, key=lambda each: each.box.top) for cell in cells]
