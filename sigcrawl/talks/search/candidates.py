"""The pieces that have a body, each with what introduces it: a number, a field name or a heading."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby

from sigcrawl.page import Element
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.footnotes import has_references
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.search.sections import with_sections
from sigcrawl.talks.titles.splitting import Split

ROLES = ("title", "people", "affiliation", "title_people", "people_title")

_NAMES_TITLES = re.compile(
    r"内容|プログラム|講演|発表|論文|テーマ|(?i:talk|paper|topic|program|session|event|presentation|poster)"
).search


@dataclass(slots=True, eq=False)
class Candidate:
    piece: Piece
    cohesion: float  # with the candidate before it
    field: str = ""  # its own field name, or one that stood alone just before it
    column: str = ""  # the field name that heads its column
    serial: bool = False
    timed: bool = False
    announced: bool = False  # by a word such as 招待講演
    coauthors: bool = False  # its field name says that the people before it are the speakers
    off_program: bool = False  # under a heading such as 委員 or References
    in_program: bool = False  # under a heading such as プログラム or Accepted Papers
    untitled_table: bool = False  # its table's headings name people or their affiliations, and no title
    label: Hashable = None
    scores: list[float] | None = None  # one for each role; None if it can have none
    splits: tuple[Split | None, Split | None] = (None, None)

    def split(self, role: str) -> Split | None:
        """Its title and people, if `role` is one of the two that has both."""
        return self.splits[role == "people_title"] if "_" in role else None

    @property
    def introduced(self) -> bool:
        return self.serial or self.timed or self.announced


def candidates_of(pieces: list[Piece]) -> list[Candidate]:
    """A piece with no body, such as a time or a field name in a cell of its own, introduces the next."""
    headings, untitled = _column_headings(pieces)
    candidates: list[Candidate] = []
    pending = None
    for piece, off_program, in_program in with_sections(pieces):
        heading = headings.get((piece.line.table, piece.line.cell.column)) if piece.line.cell else None
        if heading is piece:
            continue
        pending = pending or Candidate(piece, piece.cohesion)
        pending.cohesion = min(pending.cohesion, piece.cohesion)
        pending.serial |= piece.serial
        pending.announced |= bool(piece.kind)
        pending.timed |= (
            bool(piece.time) and piece.field != "time" and not (piece.time_follows and piece.line.place)
        )
        if piece.cohesion < 0 or piece.time or piece.day or (piece.serial and pending.field != "people"):
            pending.field = ""
        if piece.text or not (piece.time or piece.day):
            pending.field = piece.field or pending.field
        if not piece.text:
            continue
        pending.piece, pending.off_program, pending.in_program = piece, off_program, in_program
        pending.untitled_table = piece.line.table in untitled
        if (
            pending.field == "abstract" != piece.field
            and len(piece.text) < 60
            and people_score(piece.text) > 2
        ):
            pending.field = ""  # the word headed a section of abstracts
        if heading and heading.field not in ("time", "dates"):
            pending.column = heading.field
        pending.coauthors = "coauthors" in (pending.field, pending.column)
        pending.field = pending.field.replace("coauthors", "people")
        pending.column = pending.column.replace("coauthors", "people")
        if piece.serial and candidates and _is_footnote(candidates[-1].piece, piece):
            piece.text, pending.serial = piece.whole, False
        if candidates and _lists_more_officials(candidates[-1], pending):
            pending.field = candidates[-1].field
        candidates.append(pending)
        pending = None
    return candidates


def _is_footnote(before: Piece, piece: Piece) -> bool:
    """`(1) 東大` under `山田(1)` is no new talk."""
    return piece.cohesion >= 0 and affiliation_score(piece.text) > 0 and has_references(before.text)


def _lists_more_officials(before: Candidate, candidate: Candidate) -> bool:
    if before.field != "officials" or candidate.field or candidate.introduced or candidate.cohesion < 1:
        return False
    line = candidate.piece.line
    indented = line.indent > before.piece.line.indent + 3 or (
        line.place > 1 and not before.piece.field and line.indent == before.piece.line.indent > 0
    )
    return before.piece.text[-1] in ",，、" or (indented and people_score(candidate.piece.text) > 0)


def _column_headings(pieces: list[Piece]) -> tuple[dict[object, Piece], set[Element | None]]:
    """The field names in table rows that hold two or more and no time, and the tables that have no titles."""
    headings: dict[object, Piece] = {}
    untitled = set()
    placed = [(piece.line.table, piece.line.cell, piece) for piece in pieces if piece.line.cell]
    for (table, number), group in groupby(placed, lambda place: (place[0], place[1].row)):
        row = [(cell, piece) for _, cell, piece in group]
        named = {(table, cell.column): piece for cell, piece in row if piece.field and not piece.text}
        if not named or any(piece.time for _, piece in row):
            continue
        if len(named) > 1 and all(len(piece.text) < 8 or piece.line.tag == "th" for _, piece in row):
            for place, piece in named.items():
                headings.setdefault(place, piece)
        fields = {piece.field for piece in named.values()}
        heads_people = (
            not number and len(row) > 2 and fields <= {"people", "affiliation", "officials", "aside"}
        )
        if heads_people and not any(_NAMES_TITLES(piece.whole) for _, piece in row):
            untitled.add(table)
    return headings, untitled
