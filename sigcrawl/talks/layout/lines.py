"""A page as a column of labelled lines, each knowing how closely the markup binds it to the one before."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from operator import attrgetter

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.miner.grid import Cell, table_cells
from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.page import Element, Page, Path, Run
from sigcrawl.page.runs import BLOCKS, PREFORMATTED
from sigcrawl.talks.layout.editors import as_typed

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_MARGIN_TAGS = frozenset(("nav", "aside", "footer"))
_MARGIN_CLASS = re.compile(r"(?:^|\s)(?:side-?bar|widget-area|breadcrumbs?|footer)(?:\s|$)")
_ELEMENTS_A_LINE = 4
_CARD_LINES = 3
_LAYOUT_CELL_SHARE = 0.7

# Cohesion is in log-odds that two neighbouring lines belong to one record.
_NEXT_LINE = 1.0
_AFTER_EMPTY_LINE = -0.7
_INDENTED = 0.4
_OUTDENTED = -0.6
_BETWEEN_SIBLINGS = {
    ("td", "td"): 1.0,
    ("th", "td"): 1.0,
    ("td", "th"): 0.5,
    ("dt", "dd"): 1.0,
    ("dd", "dd"): 0.4,
    ("dd", "dt"): -1.2,
    ("dt", "dt"): -0.5,
    ("tr", "tr"): -1.0,
    ("li", "li"): -0.7,
}
ROW_CONTINUED = -0.1  # a row whose first cell is empty, or spanned from above
_BETWEEN_BLOCKS = 0.0
_BETWEEN_CONTAINERS = -0.8
_AFTER_HEADING = 0.3
BEFORE_HEADING = -1.5


@dataclass(slots=True, eq=False)
class TextLine:
    runs: list[Run]
    path: Path  # that of its first run
    text: str
    label: Label  # that of its first run too
    tag: str  # of its block
    indent: int
    cohesion: float = 0.0
    place: int = 0  # how many lines of its block, or since an empty line, stand before it
    table: Element | None = None
    cell: Cell | None = None

    @property
    def block_depth(self) -> int:
        path = self.path
        while path.tag != self.tag and path.parent:
            path = path.parent
        return path.depth


@dataclass(slots=True, eq=False)
class Piece:
    """A line, or one field of it: a body of text, with the time, day and field name that introduce it."""

    line: TextLine
    whole: str  # with its affixes
    text: str
    cohesion: float
    struck: bool = False
    cuts: tuple[int, ...] = ()  # where the markup changes within `text`
    tail: int = 0  # how much of the end of `text` is a badge or a remark, if the text is a title
    time: str = ""
    time_follows: bool = False
    day: str = ""
    serial: bool = False
    bullet: str = ""
    kind: str = ""
    field: str = ""

    def narrow(self, start: int, end: int) -> None:
        if self.cuts:
            self.cuts = tuple([cut - start for cut in self.cuts if start < cut < end])
        if self.tail:
            tail = self.tail - (len(self.text) - end)
            self.tail = tail if 0 < tail < end - start else 0
        self.text = self.text[start:end]

    @property
    def title(self) -> str:
        return self.text[: -self.tail].rstrip() if self.tail else self.text


@lru_cache(maxsize=64)  # most of a page's lines share a few paths
def is_margin(path: Path, frame_depth: int = 0) -> bool:
    """In a menu, a side bar or a footer, which every page of the site may repeat.

    Classes down to `frame_depth` are taken to tell of the page's layout as a whole.
    """
    if path.parent is None:
        return False
    has_class = path.depth > frame_depth and _MARGIN_CLASS.search(path.classes)
    return path.tag in _MARGIN_TAGS or bool(has_class) or is_margin(path.parent, frame_depth)


def refuse_if_too_long(page: Page) -> None:
    """Raises `UnreadablePageError`, before any work is done for each line."""
    most, root = limits.PROGRAM_LINES, page.root
    if len(page.source) <= most:
        return
    breaks = len(list(islice(root.iter_elements((*BLOCKS, "br")), most + 1)))
    if breaks <= most:
        breaks += sum(block.text.count("\n") for block in root.iter_elements(PREFORMATTED))
    if breaks > most or next(islice(root.iter_elements(), _ELEMENTS_A_LINE * most, None), None):
        raise UnreadablePageError(f"it has more than the limit of {most:,} lines for a program")


def labelled_lines(runs: list[Run], labeller: Labeller) -> list[TextLine]:
    """The lines that hold any text."""
    lines: list[TextLine] = []
    cells = _Cells()
    for _, group in groupby(as_typed(runs), attrgetter("line")):
        members = list(group)
        first = members[0]
        written = "".join([run.text for run in members]) if len(members) > 1 else first.text
        text = written.lstrip()
        if not text:
            continue
        indent = 0
        if margin := written[: len(written) - len(text)]:
            margin = margin if first.path.preformatted else margin.lstrip(" ")
            indent = len(margin.expandtabs()) + margin.count("\u3000")
        line = TextLine(
            members, first.path, text.rstrip(), labeller.label(first.path), first.block.tag, indent
        )
        if lines and lines[-1].runs[-1].block == first.block:
            _follow_in_block(lines[-1], line)
        else:
            line.table, line.cell = cells.around(first)
            line.cohesion = _across_blocks(lines, line) if lines else 0.0
        lines.append(line)
    _leave_layout_cell(lines)
    return lines


def _leave_layout_cell(lines: list[TextLine]) -> None:
    """A cell with headings and most of the page's text only sets that beside a menu."""
    cells = {line.cell for line in lines if line.cell and line.tag in HEADINGS}
    least = _LAYOUT_CELL_SHARE * sum(len(line.text) for line in lines) if cells else 0
    for cell in cells:
        if sum(map(len, cell.element.stripped_strings)) > least:
            for line in lines:
                if line.cell is cell:
                    line.table = line.cell = None


def _follow_in_block(before: TextLine, line: TextLine) -> None:
    line.table, line.cell = before.table, before.cell
    if line.runs[0].line - before.runs[0].line > 1:
        line.cohesion = _AFTER_EMPTY_LINE
        return
    line.place = before.place + 1
    step = line.indent - before.indent
    line.cohesion = _NEXT_LINE + (_INDENTED if step > 1 else _OUTDENTED if step < -1 else 0.0)


def _across_blocks(lines: list[TextLine], line: TextLine) -> float:
    before, depth = lines[-1], line.runs[0].shared_depth + 1
    left, right = _ancestor(before.runs[-1].path, depth), _ancestor(line.path, depth)
    if line.tag in HEADINGS:
        if before.tag not in HEADINGS or line.tag < before.tag:
            # A card may give its time or its speaker above its title.
            is_in_card = any(each.runs[0].shared_depth < depth - 1 for each in lines[-_CARD_LINES:])
            return _BETWEEN_BLOCKS if is_in_card and before.tag not in HEADINGS else BEFORE_HEADING
        return _AFTER_HEADING if line.tag > before.tag else _BETWEEN_BLOCKS
    if right.tag == left.tag == "tr" and line.cell and line.cell.column > 0 and line.table == before.table:
        return ROW_CONTINUED
    known = _BETWEEN_SIBLINGS.get((left.tag, right.tag))
    if known is not None:
        return known
    if before.tag in HEADINGS or left.depth < depth:
        return _AFTER_HEADING
    holds_several = left.tag == right.tag and (before.place > 0 or before.block_depth > left.depth)
    return _BETWEEN_CONTAINERS if holds_several else _BETWEEN_BLOCKS


def _ancestor(path: Path, depth: int) -> Path:
    while path.depth > depth and path.parent:
        path = path.parent
    return path


class _Cells:
    def __init__(self) -> None:
        self._places: dict[Element, tuple[Element | None, Cell | None]] = {}
        self._outside: set[Path] = set()  # the paths that pass through no cell

    def around(self, run: Run) -> tuple[Element | None, Cell | None]:
        if run.path in self._outside:
            return None, None
        element = run.block if run.block.tag in ("td", "th") else run.block.closest("td, th")
        if element is None:
            self._outside.add(run.path)
            return None, None
        if element not in self._places and (table := element.closest("table")):
            self._places.update({cell.element: (table, cell) for cell in table_cells(table)})
        return self._places.get(element, (None, None))
