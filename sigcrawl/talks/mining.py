"""Reading a program with no format: lines, pieces, evidence, one search, and then each talk's setting."""

from typing import NamedTuple

from sigcrawl.miner.labels import Labeller
from sigcrawl.miner.lines import labelled_lines
from sigcrawl.page import Page, text_runs
from sigcrawl.records import Fields
from sigcrawl.talks.evidence import Candidate, weigh
from sigcrawl.talks.grammar import Record, find_records
from sigcrawl.talks.heading import common_fields
from sigcrawl.talks.pieces import Piece, pieces_of
from sigcrawl.talks.rows import rows_of
from sigcrawl.talks.schedule import Timetable


class Survey(NamedTuple):
    labeller: Labeller
    pieces: list[Piece]
    candidates: list[Candidate]
    records: list[Record]


def survey(page: Page) -> Survey:
    labeller = Labeller()
    pieces = pieces_of(labelled_lines(text_runs(page.root), labeller))
    candidates = weigh(pieces)
    return Survey(labeller, pieces, candidates, find_records(candidates))


def mine(page: Page) -> Fields:
    _, pieces, candidates, records = survey(page)
    rows = rows_of(records, candidates, Timetable(pieces, records))
    first_talk = pieces.index(records[0].members[0][1].piece) if records else len(pieces)
    return Fields(common_fields(pieces, first_talk, page.title), rows)


def explain(page: Page) -> list[str]:
    found = survey(page)
    return [f"{role}: {member.piece.text}" for record in found.records for role, member in record.members]
