"""The pieces that have a body, each with what introduces it: a number, a field name or a heading."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.footnotes import has_references
from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.talks.titles.splitting import Split

_NOT_TALKS = re.compile(
    r"委員|幹事|役員|世話人|主査|運営|組織|会員|メンバー|構成員|スタッフ|名簿|受賞(?!.*講演)|表彰|賞$|文献"
    r"|業績|著書|参加者|謝辞|連絡先|問い?合"
    r"|スポンサー|協賛|新着|更新履歴|リンク|写真|過去の|これまでの|最近の|記入例|の声$|挨拶$|committee"
    r"|organi[sz]|award|references|bibliograph|publications"
    r"|participants|members|people|staff|sponsors|acknowledg|contact|news|what.s new|previous|past meetings"
    r"|recent posts|exhibit",
    re.IGNORECASE,
)
_PROGRAM = re.compile(
    r"プログラム(?!委員)|講演(?!賞)|発表(?!賞)|セッション|研究会(?!.{0,4}(?:委員|幹事|賞))"
    r"|program(?!(?:me)? c)|schedule|session|talks",
    re.IGNORECASE,
)
_BOXES = tuple("■□●◆【＜<[")
_LONGEST_HEADING = 24
_TYPED_HEADING = "h7"  # ranks below every heading tag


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
    headings = _column_headings(pieces)
    candidates: list[Candidate] = []
    pending = None
    for piece, off_program in _with_sections(pieces):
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
        pending.piece, pending.off_program = piece, off_program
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


def _column_headings(pieces: list[Piece]) -> dict[object, Piece]:
    """The field names in table rows that hold two or more, and no time."""
    headings: dict[object, Piece] = {}
    placed = [(piece.line.table, piece.line.cell, piece) for piece in pieces if piece.line.cell]
    for _, group in groupby(placed, lambda place: (place[0], place[1].row)):
        row = list(group)
        named = {(table, cell.column): piece for table, cell, piece in row if piece.field and not piece.text}
        if len(named) > 1 and all(len(piece.text) < 8 and not piece.time for *_, piece in row):
            for place, piece in named.items():
                headings.setdefault(place, piece)
    return headings


def _with_sections(pieces: list[Piece]) -> Iterator[tuple[Piece, bool]]:
    rank = None
    for piece in pieces:
        tag = piece.line.tag
        short = len(piece.whole) < _LONGEST_HEADING
        if rank and (
            piece.time
            or (tag in HEADINGS and tag <= rank)
            or (rank == _TYPED_HEADING and short and (piece.day or _PROGRAM.search(piece.whole)))
        ):
            rank = None
        yield piece, rank is not None
        if not rank and short and _is_heading(piece) and _heads_no_talks(piece):
            rank = tag if tag in HEADINGS else _TYPED_HEADING


def _is_heading(piece: Piece) -> bool:
    if piece.line.tag in HEADINGS:
        return True
    tag = piece.line.runs[0].path.tag
    return not piece.line.cell and tag != "a" and (piece.whole.startswith(_BOXES) or tag in ("b", "strong"))


def _heads_no_talks(piece: Piece) -> bool:
    if piece.time or piece.serial or (piece.field and piece.text) or not _NOT_TALKS.search(piece.whole):
        return False
    return not _PROGRAM.search(piece.whole) and (title_score(piece.text) <= 1.2 or piece.whole.endswith("賞"))
