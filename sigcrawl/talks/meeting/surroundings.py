"""The text around a page's talks, in which it tells of its meeting."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sigcrawl.page import Element
from sigcrawl.records.programs import Basis
from sigcrawl.talks.layout.lines import HEADINGS, ROW_CONTINUED, Piece, is_margin
from sigcrawl.talks.meeting.dates import has_day, other_occasion

HEAD_PIECES = 400

_STAMP_CLASS = re.compile(
    r"(?:post|entry|article)[-_](?:meta|date|info)|(?<![\w-])(?:published|posted|byline|updated)"
)
_GATHERING = "(?:懇親|懇談|交流|交換|見学)会"
_SIDE_EVENT = re.compile(
    rf"{_GATHERING}(?!場|.?[あ有]り)|次回|宿泊|Banquet|Dinner|Reception|Excursion|Next|Accommodation"
)
_CAPTION = re.compile(rf"\W*(?:(?P<side>{_GATHERING})|研究会)の?(?:会場|場所|日時)").match
_IS_MEETING_TOO = re.compile(
    rf"研究会\W?(?:[・&＆と]|および|及び)|第\w+回\s?(?!.*(?:研究会|懇親会))\w*{_GATHERING}"
).search
_BRACKET = re.compile("[(（]")
_NEXT = ("次回", "Next")
_LOOK_BACK = 5
_STAMP_LEVELS = 4
_LONGEST_LABEL = 20
_LEVELS_TO_BOX = {"td": 2, "th": 2}


class Found(NamedTuple):
    score: float
    text: str
    at: int
    basis: Basis = Basis.PROSE


@dataclass(frozen=True)
class Surroundings:
    pieces: list[Piece]
    program: range  # the pieces from the first talk to the last
    days: list[str]  # the day headings under which there are talks
    title: str
    listed: frozenset[int] = frozenset()  # the pieces that are about other meetings
    news: frozenset[int] = frozenset()

    @cached_property
    def own(self) -> list[tuple[int, Piece]]:
        """The pieces that may be about the page's own meeting. Among the talks, only facts are."""
        return [
            (at, piece)
            for at, piece in enumerate(self.pieces)
            if at not in self.listed and (piece.field or piece.day or at not in self.program)
        ]

    def value(self, at: int) -> list[Piece]:
        """The pieces that the field name at `at` introduces: those after it, or the cell under it."""
        label = self.pieces[at]
        if self.heads_column(at):
            cell = label.line.cell
            assert cell is not None
            below = ((piece, piece.line.cell) for piece in self.pieces[at + 1 : at + 24])
            place = cell.row + 1, cell.column
            return (
                [] if self.is_archive else [p for p, own in below if own and (own.row, own.column) == place]
            )
        value = [label]
        for later in self.pieces[at + 1 : at + 5]:
            is_nested = later.line.tag == "li" and later.line.runs[0].shared_depth >= label.line.path.depth
            is_loose = later.cohesion < ROW_CONTINUED and not is_nested
            apart = is_loose or later.line.table != value[-1].line.table
            if later.field or (apart and any(piece.text or piece.day for piece in value)):
                break
            value.append(later)
        return [piece for piece in value if not piece.struck]

    @cached_property
    def is_archive(self) -> bool:
        return not self.program and sum(self.pieces[at].line.cell is not None for at in self.listed) > 1

    @cached_property
    def main_headings(self) -> list[str]:
        headings = [piece.whole for piece in self.pieces[:HEAD_PIECES] if piece.line.tag == "h1"]
        return headings[:2]  # a blog's front page has one for each post

    def heads_column(self, at: int) -> bool:
        label = self.pieces[at]
        row = self.row(at)
        return not label.text and bool(row) and all(piece.line.tag == "th" or piece.field for piece in row)

    def row(self, at: int) -> list[Piece]:
        """The other cells of the same table row, as far as they are near."""
        line = self.pieces[at].line
        if line.cell is None:
            return []
        return [
            piece
            for piece in self.pieces[max(at - 3, 0) : at + 4]
            if (cell := piece.line.cell) and piece.line.table == line.table
            if cell.row == line.cell.row and cell is not line.cell
        ]

    def heading_over(self, at: int) -> str:
        """The nearest heading before the piece, below the page's own."""
        return self._headings[at]

    @cached_property
    def _headings(self) -> list[str]:
        over, heading = [], ""
        for piece in self.pieces:
            over.append(heading)
            if not piece.day and (piece.line.tag in HEADINGS or piece.line.tag == "caption"):
                heading = piece.whole if piece.line.tag != "h1" and len(piece.whole) < 24 else ""
        return over

    @cached_property
    def venue_columns(self) -> dict[Element | None, int]:
        """For each table that has one, the column that is headed as the venues'."""
        cells = (piece.line for piece in self.pieces if piece.field == "venue" and not piece.text)
        return {line.table: line.cell.column for line in cells if line.cell}

    def is_under_deadline(self, piece: Piece) -> bool:
        """Its column is headed as one of deadlines or the like."""
        cell = piece.line.cell
        return cell is not None and (piece.line.table, cell.column) in self._deadline_columns

    @cached_property
    def _deadline_columns(self) -> set[tuple[Element | None, int]]:
        heads = ((piece, piece.line.cell) for piece in self.pieces if piece.line.cell and not piece.day)
        return {
            (piece.line.table, cell.column)
            for piece, cell in heads
            if cell and not cell.row and cell.columns == 1 and not has_day(piece.whole)
            if other_occasion(_BRACKET.split(piece.whole[:_LONGEST_LABEL])[0])  # not 開催日（申込締切）
        }

    def prominence(self, at: int) -> float:
        """How likely a statement at this place is to be about the meeting as a whole."""
        score = 0.5 if at < self.program.start else -2.5 if at in self.program else -0.5
        return score - 4.0 * self.follows_side_event(at)

    def follows_side_event(self, at: int) -> bool:
        """A heading or a label just before the piece, and in its box, is a banquet's or a hotel's."""
        own = self.pieces[at]
        if caption := _CAPTION(own.whole):  # it says whose date or place it gives
            return caption["side"] is not None
        shared_depth = own.line.path.depth
        for back in range(min(at, _LOOK_BACK)):
            later, piece = self.pieces[at - back], self.pieces[at - back - 1]
            if later.line.tag in HEADINGS or later.whole.startswith(("■", "●", "◆")):
                break
            shared_depth = min(shared_depth, later.line.runs[0].shared_depth)
            is_label = len(piece.whole) < _LONGEST_LABEL and (back < 2 or piece.line.tag in HEADINGS)
            if is_label and not is_link(piece) and (event := _side_event(piece.whole)):
                box_depth = piece.line.block_depth - _LEVELS_TO_BOX.get(piece.line.tag, 1)
                is_aside = event not in _NEXT or not self._is_about_next(at - back - 1)
                return is_aside and shared_depth >= box_depth and at - back - 1 not in self.listed
        return False

    def _is_about_next(self, at: int) -> bool:
        """A front page is. It may have the program too, with no other meeting's dates above that."""
        return not self.program or at < self._end_of_undated_head

    @cached_property
    def _end_of_undated_head(self) -> int:
        """Just past the first day above the program, if only one label there introduces dates."""
        above = self.pieces[: self.program.start]
        if sum(piece.field == "dates" for piece in above) != 1:
            return 0
        dated = (at for at, piece in enumerate(above) if at not in self.news and has_day(piece.whole))
        return next(dated, len(above) - 1) + 1

    @cached_property
    def is_of_side_event(self) -> bool:
        """The whole page is about a banquet or a hotel, whose date and place are not the meeting's."""
        events = (_side_event(text.title()) for text in (self.title, *self.main_headings))
        return not self.program and any(event and event not in _NEXT for event in events)


def _side_event(label: str) -> str:
    """Its word. A meeting may share a heading with one, or be a numbered 交流会 itself."""
    found = _SIDE_EVENT.search(label)
    return found[0] if found and not _IS_MEETING_TOO(label) else ""


def is_link(piece: Piece) -> bool:
    line = piece.line
    return line.path.tag == "a" and line.tag not in HEADINGS and all(run.path.tag == "a" for run in line.runs)


def is_in_margin(piece: Piece) -> bool:
    """In a menu, a sidebar or a footer, which every page of the site may repeat."""
    return is_margin(piece.line.path)


def is_stamp(piece: Piece) -> bool:
    """Marked up as the day on which a blog's post was written."""
    path = piece.line.path
    while path.parent and path.depth > piece.line.path.depth - _STAMP_LEVELS:
        if _STAMP_CLASS.search(path.classes):
            return True
        path = path.parent
    return False
