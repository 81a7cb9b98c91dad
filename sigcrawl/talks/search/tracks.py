"""Parallel tracks whose talks each take several rows (layout d) are read a column at a time."""

from collections import Counter, defaultdict
from itertools import groupby

from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.evidence import best_role

_IN_COLUMN = 0.8
_NEW_COLUMN = -1.5


def in_reading_order(candidates: list[Candidate]) -> list[Candidate]:
    ordered = []
    for table, group in groupby(candidates, lambda candidate: candidate.piece.line.table):
        members = list(group)
        ordered += _by_column(members) if table and _has_rows_of_one_role(members) else members
    return ordered


def _place(candidate: Candidate) -> tuple[int, int]:
    cell = candidate.piece.line.cell
    assert cell is not None
    return cell.column, cell.row


def _has_rows_of_one_role(members: list[Candidate]) -> bool:
    """Titles side by side in one row, and people side by side in the row above or below."""
    columns: dict[tuple[int, str | None], set[int]] = defaultdict(set)
    for member in members:
        column, row = _place(member)
        columns[row, best_role(member)].add(column)
    rows = Counter(
        "apart" if (row, "title") not in columns else "together" for row, role in columns if role == "people"
    )
    side_by_side = any(
        len(found & columns.get((row + step, "title"), set())) > 1
        for (row, role), found in columns.items()
        if role == "people" and (row, "title") not in columns
        for step in (-1, 1)
    )
    return side_by_side and rows["apart"] > rows["together"]


def _by_column(members: list[Candidate]) -> list[Candidate]:
    ordered = sorted(members, key=_place)
    for before, member in zip([None, *ordered], ordered, strict=False):
        if before is None or _place(before)[0] != _place(member)[0]:
            member.cohesion = _NEW_COLUMN
        elif _place(before) != _place(member):
            member.cohesion, member.serial, member.timed = (
                _IN_COLUMN,
                member.piece.serial,
                bool(member.piece.time),
            )
    return ordered
