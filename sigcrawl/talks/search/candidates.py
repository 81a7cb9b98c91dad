"""The pieces that have a body, each with what introduces it: a number, a field name or a heading."""

import re
from dataclasses import dataclass
from itertools import groupby

from sigcrawl.page import Element
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.footnotes import opening_legend, opens_with_key, references
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.lines import BEFORE_HEADING, Piece
from sigcrawl.talks.search.sections import with_sections
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.talks.titles.splitting import NO_SPLITS, Split, Splits

_SAME_FIELD = 0.5
_IS_RULE = re.compile(r"(\W)\1+").fullmatch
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
    introduced: bool = False  # by a number, a time or such a word
    label: int = 0  # shared by the lines that have the same markup and the same place in a record
    scores: tuple[float, ...] | None = None  # one for each role; None if it can have none
    splits: Splits = NO_SPLITS

    def split(self, role: str) -> Split | None:
        """Its title and people, if `role` is one of the two that has both."""
        return self.splits[role == "people_title"] if "_" in role else None


def candidates_of(pieces: list[Piece]) -> list[Candidate]:
    """A piece with no body, such as a time or a field name in a cell of its own, introduces the next."""
    headings, untitled = _column_headings(pieces)
    candidates: list[Candidate] = []
    pending, footnotes = None, list[Piece]()
    for piece, off_program, in_program in with_sections(pieces):
        line = piece.line
        heading = headings.get((line.table, line.cell.column)) if headings and line.cell else None
        if heading is piece:
            continue
        candidate = pending or Candidate(piece, piece.cohesion)
        if pending or piece.text != piece.whole:
            _introduce(candidate, piece)
        if not piece.text and _IS_RULE(piece.whole) and not _underlines(piece):
            candidate.cohesion = BEFORE_HEADING
        pending = None if piece.text else candidate
        if pending:
            continue
        candidate.piece, candidate.off_program, candidate.in_program = piece, off_program, in_program
        candidate.untitled_table = line.table in untitled
        if heading and heading.field not in ("time", "dates"):
            candidate.column = heading.field
        if candidate.field or candidate.column:
            _settle_field(candidate)
            if candidates and _repeats_field(candidates[-1], candidate):
                candidate.cohesion = max(candidate.cohesion, _SAME_FIELD)
        has_key = candidates and opens_with_key(piece.whole)
        if has_key and _is_footnote(piece, candidates[-1 - len(footnotes)].piece, footnotes):
            piece.text, candidate.serial, candidate.field = piece.whole, False, "affiliation"
            footnotes.append(piece)
        elif footnotes:
            footnotes = []
        candidate.introduced = candidate.serial or candidate.timed or candidate.announced
        if candidates and candidates[-1].field == "officials" and _lists_more(candidates[-1], candidate):
            candidate.field = "officials"
        candidates.append(candidate)
    return candidates


def _introduce(candidate: Candidate, piece: Piece) -> None:
    """By the affixes of its own piece, or of one before it that has no body."""
    if piece.cohesion < candidate.cohesion:
        candidate.cohesion = piece.cohesion
    if piece.serial:
        candidate.serial = True
    if piece.kind:
        candidate.announced = True
    if piece.time and piece.field != "time" and not (piece.time_follows and piece.line.place):
        candidate.timed = True
    if piece.cohesion < 0 or piece.time or piece.day or (piece.serial and candidate.field != "people"):
        candidate.field = ""
    if piece.field and (piece.text or not (piece.time or piece.day)):
        candidate.field = piece.field


def _underlines(rule: Piece) -> bool:
    """It stands right under the first line of a paragraph, which may be a title."""
    return rule.line.place == 1 and rule.cohesion > 0


def _settle_field(candidate: Candidate) -> None:
    piece = candidate.piece
    if candidate.field == "people" and people_score(piece.text) < 0 < affiliation_score(piece.text):
        candidate.field = ""  # the name is on the next line
    if "coauthors" in (candidate.field, candidate.column):
        candidate.coauthors = True
        candidate.field = candidate.field.replace("coauthors", "people")
        candidate.column = candidate.column.replace("coauthors", "people")


def _repeats_field(before: Candidate, candidate: Candidate) -> bool:
    """In a table with a row for each field, a second title or a second author is the same talk's."""
    table = candidate.piece.line.table
    is_same = candidate.field == before.field and table == before.piece.line.table
    return is_same and bool(candidate.field) and table is not None and not candidate.serial


def _is_footnote(piece: Piece, people: Piece, earlier: list[Piece]) -> bool:
    """`(1) 東大` under `山田(1)` is no new talk. `earlier` are the footnotes between the two."""
    if piece.cohesion < 0 or piece.time or not (keys := references(people.text)):
        return False
    legend = opening_legend(piece.whole)
    keys = keys.difference(*(opening_legend(each.whole) for each in earlier))
    may_be_next_talk = piece.serial and not earlier and "1" not in legend
    if keys and min(keys) in legend and not may_be_next_talk:
        return title_score(legend[min(keys)]) < 1  # the next key in turn may be any company's
    return any(affiliation_score(legend[key]) > 0 for key in keys & legend.keys())


def _lists_more(before: Candidate, candidate: Candidate) -> bool:
    if candidate.field or candidate.introduced or candidate.cohesion < 1:
        return False
    line, above = candidate.piece.line, before.piece.line
    is_indented = line.indent > above.indent + 3 or (
        not before.piece.field and line.indent == above.indent > 0
    )
    return before.piece.text[-1] in ",，、" or (is_indented and people_score(candidate.piece.text) > 0)


def _column_headings(pieces: list[Piece]) -> tuple[dict[object, Piece], set[Element | None]]:
    """The field names in table rows that hold two or more and no time, and the tables that have no titles."""
    headings: dict[object, Piece] = {}
    untitled = set()
    tables = {piece.line.table for piece in pieces if piece.field and not piece.text}
    placed = [(p.line.table, p.line.cell, p) for p in pieces if p.line.cell and p.line.table in tables]
    for (table, number), group in groupby(placed, lambda place: (place[0], place[1].row)):
        row = [(cell, piece) for _, cell, piece in group]
        named = {(table, cell.column): piece for cell, piece in row if piece.field and not piece.text}
        if not named or any(piece.time for _, piece in row):
            continue
        if len(named) > 1 and all(len(piece.text) < 8 or piece.line.tag == "th" for _, piece in row):
            for place, piece in named.items():
                headings.setdefault(place, piece)
        fields = {piece.field for piece in named.values()}
        heads_people = len(row) > 2 and fields <= {"people", "affiliation", "officials", "aside"}
        if heads_people and not number and not any(_NAMES_TITLES(piece.whole) for _, piece in row):
            untitled.add(table)
    return headings, untitled
