"""For each piece with a body, how well it would serve in each role: by its own text, and by its label."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby

from sigcrawl.miner.lines import HEADINGS
from sigcrawl.miner.roles import label_opinions
from sigcrawl.talks import footnotes
from sigcrawl.talks.affiliations import affiliation_score
from sigcrawl.talks.people import people_score
from sigcrawl.talks.pieces import Piece
from sigcrawl.talks.splitting import Split, best_splits
from sigcrawl.talks.titles import is_prose, title_score

ROLES = ("title", "people", "affiliation", "title_people", "people_title")
NEVER = -9.0

_SURE = 3.0  # no single piece of evidence counts for more
_NAMED = 3.5  # a field's name, such as 題目
_COLUMN = 2.0  # the same as a column's heading
_LABEL = 1.6
_OFF_PROGRAM = -4.0
_HAS_ROLE = ("", "title", "people", "affiliation")

_NOT_TALKS = re.compile(
    r"委員|幹事|役員|世話人|主査|運営|組織|会員|名簿|受賞(?!.*講演)|表彰|賞$|文献|業績|著書|参加者|謝辞|連絡先|問い?合|スポンサー|協賛|新着|更新履歴|リンク|写真"
    r"|committee|organi[sz]|award|references|bibliograph|publications|participants|members|sponsors|acknowledg|contact|news|what.s new",
    re.IGNORECASE,
)
_PROGRAM = re.compile(
    r"プログラム(?!委員)|講演|発表|セッション|研究会|program(?!m?e? c)|schedule|session|talks", re.IGNORECASE
)


@dataclass(slots=True, eq=False)
class Candidate:
    piece: Piece
    cohesion: float  # with the candidate before it
    field: str  # its own field name, or one that stood alone just before it
    numbered: bool  # a serial number, a time or a word such as 招待講演 introduces it
    timed: bool
    column: str = ""
    label: Hashable = None
    scores: list[float] | None = None  # one for each of ROLES; None if it can have no role
    splits: tuple[Split | None, Split | None] = (None, None)


def weigh(pieces: list[Piece]) -> list[Candidate]:
    candidates = list(_with_introductions(pieces))
    off_program = _off_program(pieces)
    place = 0
    for candidate in candidates:
        piece, line = candidate.piece, candidate.piece.line
        place = 0 if candidate.numbered or candidate.cohesion < 0 else min(place + 1, 3)
        column = line.cell.column if line.cell else None
        candidate.label = (line.label, column, line.indent // 2, place, candidate.field, piece.bullet)
        if candidate.field in _HAS_ROLE and candidate.column in _HAS_ROLE:
            _score(candidate)
    scored = [candidate for candidate in candidates if candidate.scores]
    votes = [_vote(candidate) for candidate in candidates]
    opinions = dict(zip(candidates, label_opinions([c.label for c in candidates], votes), strict=True))
    for candidate in scored:
        shift = _OFF_PROGRAM if candidate.piece in off_program else 0.0
        candidate.scores = [
            min(own, _SURE) + _LABEL * (opinion if opinion > 0 else opinion / 2) + shift
            for own, opinion in zip(candidate.scores or (), opinions[candidate], strict=True)
        ]
    return candidates


def _with_introductions(pieces: list[Piece]) -> Iterator[Candidate]:
    """A piece with no body, such as a time or a field name in a cell of its own, introduces the next."""
    headings = _column_headings(pieces)
    field, numbered, timed, cohesion = "", False, False, None
    last = None
    for piece in pieces:
        cell = piece.line.cell
        place = (piece.line.table, cell.column) if cell and headings else None
        if place in headings and headings[place] is piece:
            continue
        cohesion = piece.cohesion if cohesion is None else min(cohesion, piece.cohesion)
        numbered |= piece.serial or bool(piece.kind)
        timed |= bool(piece.time) and piece.field != "time"
        if not piece.text:
            spent = (
                piece.time
                or piece.day
                or piece.field in ("abstract", "aside")
                and len(piece.whole) < 5
                and piece.line.runs[0].path.tag == "a"
            )
            field = "" if spent else piece.field or field
            continue
        field = piece.field or ("" if piece.time or piece.serial or piece.day else field)
        if (
            last
            and last.field == "officials"
            and not field
            and not (numbered or timed)
            and _carries_on(last.piece, piece)
        ):
            field = last.field
        column = headings[place].field if place in headings else ""
        last = Candidate(
            piece,
            cohesion,
            field,
            numbered or timed,
            timed,
            column if column not in ("time", "dates") else "",
        )
        yield last
        field, numbered, timed, cohesion = "", False, False, None


def _carries_on(before: Piece, piece: Piece) -> bool:
    indented = piece.line.indent > before.line.indent + 3
    return piece.cohesion >= 1 and (before.text[-1] in ",，、" or (indented and people_score(piece.text) > 0))


def _column_headings(pieces: list[Piece]) -> dict[object, Piece]:
    """The field names in table rows that hold two or more, and no time."""
    headings: dict[object, Piece] = {}
    in_cells = (piece for piece in pieces if piece.line.cell)
    for _, group in groupby(
        in_cells, lambda piece: (piece.line.table, piece.line.cell and piece.line.cell.row)
    ):
        row = list(group)
        named = {(p.line.table, p.line.cell.column): p for p in row if p.field and not p.text and p.line.cell}
        if len(named) > 1 and all(len(piece.text) < 8 and not piece.time for piece in row):
            headings = named | headings
    return headings


def _off_program(pieces: list[Piece]) -> set[Piece]:
    """The pieces under a heading such as 委員 or References."""
    found = set()
    until = None
    for piece in pieces:
        tag = piece.line.tag
        if until and (piece.time or piece.day and not piece.text or (tag in HEADINGS and tag <= until)):
            until = None
        elif until == "h7" and len(piece.whole) < 24 and _PROGRAM.search(piece.whole):
            until = None
        if until:
            found.add(piece)
        elif (
            len(piece.whole) < 24
            and _is_heading(piece)
            and _NOT_TALKS.search(piece.whole)
            and not _PROGRAM.search(piece.whole)
        ):
            until = tag if tag in HEADINGS else "h7"
    return found


def _is_heading(piece: Piece) -> bool:
    if piece.time or piece.serial or (piece.field and piece.text) or title_score(piece.text) > 1.2:
        return False
    if piece.line.tag in HEADINGS:
        return True
    boxed = piece.whole[:1] in "■□●◆【＜<[" and not piece.line.cell
    return boxed and piece.line.runs[0].path.tag != "a"


def _score(candidate: Candidate) -> None:
    piece = candidate.piece
    text = piece.text
    named = candidate.field or candidate.column
    if not named and is_prose(text):
        return
    people = people_score(text)
    title = title_score(text[: len(text) - piece.linked_tail].rstrip()) - 1.5 * max(people, 0.0)
    affiliation = _affiliation_score(text) - max(people, 0.0)
    if people < 4.5 or piece.cuts or "「" in text or ":" in text:
        candidate.splits = best_splits(piece)
    joint = [
        min(split.title_score, _SURE)
        + min(split.people_score, _SURE)
        + split.joint
        - _SURE
        - max(people - split.people_score + 1, 0.0)
        if split
        else NEVER
        for split in candidate.splits
    ]
    title -= max(max(joint), 0.0) * 1.5
    if len(text) < 24 and title < 1:
        people = max(people, -3.0)
    scores = [title, people, affiliation, *joint]
    if named:
        weight = _NAMED if candidate.field else _COLUMN
        at = ROLES.index(named)
        scores = [
            score + weight if role == at else score - weight if role < 3 else score - 1.0
            for role, score in enumerate(scores)
        ]
    if max(scores) > -3.5:
        candidate.scores = scores


def _affiliation_score(text: str) -> float:
    if text[0] in "(（" and text[-1] in ")）":
        return affiliation_score(text[1:-1]) + 1.5
    head, legend = footnotes.split_legend("*\n" + text)
    if legend and len(head) < 3:
        return _SURE if text[0] == "^" else max(map(affiliation_score, legend.values())) + 0.5
    return affiliation_score(text)


_ABSTAIN = (0.0,) * len(ROLES)
_VOTES = [
    tuple(1.0 if role == winner else -1.0 for role in range(len(ROLES))) for winner in range(len(ROLES))
]


def _vote(candidate: Candidate) -> tuple[float, ...]:
    best = max(candidate.scores) if candidate.scores else NEVER
    return _VOTES[candidate.scores.index(best)] if candidate.scores and best > 1.0 else _ABSTAIN
