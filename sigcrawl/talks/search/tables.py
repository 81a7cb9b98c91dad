"""What a table says by its shape alone: parallel tracks, and cells that serve several talks."""

from collections import defaultdict
from itertools import groupby

from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.evidence import best_role
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.search.line_scores import ROLES
from sigcrawl.talks.titles.cleaning import is_translation

_IN_COLUMN = 0.8
_NEW_COLUMN = -1.5


def in_reading_order(candidates: list[Candidate]) -> list[Candidate]:
    """Parallel tracks whose talks each take several rows (layout d) are read a column at a time."""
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
    people = _columns(members, "people")
    if all(len(columns) < 2 for columns in people.values()):
        return False
    titles = _columns(members, "title")
    apart = {row: columns for row, columns in people.items() if row not in titles}
    side_by_side = any(
        len(apart[row] & titles.get(row + step, set())) > 1 for row in apart for step in (-1, 1)
    )
    return side_by_side and 2 * len(apart) > len(people)


def _columns(members: list[Candidate], role: str) -> dict[int, set[int]]:
    """For each row, those in which a line plainly has this role."""
    at, columns = ROLES.index(role), defaultdict[int, set[int]](set)
    for member in members:
        if member.scores and 1 < member.scores[at] == max(member.scores) and (cell := member.piece.line.cell):
            columns[cell.row].add(cell.column)
    return columns


def _by_column(members: list[Candidate]) -> list[Candidate]:
    ordered = sorted(members, key=_place)
    for before, member in zip([None, *ordered], ordered, strict=False):
        if before is None or _place(before)[0] != _place(member)[0]:
            member.cohesion = _NEW_COLUMN
        elif _place(before) != _place(member):
            member.cohesion = _IN_COLUMN
            member.serial, member.timed = member.piece.serial, bool(member.piece.time)
            member.introduced = member.serial or member.timed or member.announced
    return ordered


def with_spanning_cells(records: list[TalkRecord], candidates: list[Candidate]) -> list[TalkRecord]:
    """People or an affiliation in a cell that spans rows serve the titles of all those rows."""
    if not any(line.piece.line.cell.rows > 1 for line in candidates if line.piece.line.cell):
        return records
    lenders = [(record, shared) for record in records if (shared := _spanning(record))]
    owner = {member: record for record in records for _, member in record.members}
    by_cell = defaultdict[object, list[Candidate]](list)
    for candidate in candidates:
        if candidate.piece.line.cell:
            by_cell[candidate.piece.line.table, *_place(candidate)].append(candidate)
    added = []
    for record, shared in lenders:
        title = next(member for role, member in record.members if "title" in role)
        span = shared[0][1].piece.line.cell
        assert span is not None
        for row in range(span.row + 1, span.row + span.rows):
            below = by_cell.get((title.piece.line.table, _place(title)[0], row), [])
            if borrower := next((owner[line] for line in below if line in owner), None):
                lacks = {role for role, _ in shared} - {role for role, _ in borrower.members}
                borrower.shared = [member for member in shared if member[0] in lacks]
            elif below and shared[0][0] == "people" and _is_another_title(below[0], title):
                added.append(TalkRecord([("title", below[0])], record.score, shared))
    order = {candidate: at for at, candidate in enumerate(candidates)}
    return sorted(records + added, key=lambda record: order[record.members[0][1]])


def _spanning(record: TalkRecord) -> list[tuple[str, Candidate]]:
    """Its people and affiliations in cells that are taller than its title's, people first."""
    if not all(member.piece.line.cell for _, member in record.members):
        return []
    heights = {member: cell.rows for _, member in record.members if (cell := member.piece.line.cell)}
    least = min(heights[member] for role, member in record.members if "title" in role)
    taller = [
        each for each in record.members if each[0] in ("people", "affiliation") and heights[each[1]] > least
    ]
    return sorted(taller, key=lambda each: each[0] != "people")


def _is_another_title(line: Candidate, title: Candidate) -> bool:
    is_alike = line.piece.line.label == title.piece.line.label and best_role(line) == "title"
    return is_alike and not is_translation(title.piece.text, line.piece.text)
