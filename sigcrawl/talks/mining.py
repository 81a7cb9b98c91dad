"""Reading a program with no format: lines, pieces, evidence, one search, and then the meeting around it."""

from typing import NamedTuple

from sigcrawl.miner.labels import Labeller
from sigcrawl.page import Page, text_runs
from sigcrawl.records import Fields
from sigcrawl.talks.layout.lines import Piece, labelled_lines, refuse_if_too_long
from sigcrawl.talks.layout.pieces import pieces_of
from sigcrawl.talks.meeting.heading import is_meeting_page
from sigcrawl.talks.meeting.reading import read_meetings
from sigcrawl.talks.search.candidates import Candidate, candidates_of
from sigcrawl.talks.search.evidence import (
    consult_labels,
    follow_labels,
    leaves_doubt,
    place_affiliations,
    weigh,
)
from sigcrawl.talks.search.features import talks_among
from sigcrawl.talks.search.grammar import TalkRecord, find_records
from sigcrawl.talks.search.tables import in_reading_order, with_spanning_cells

_BY_SETTLED_LABEL = 1.5, 1.0  # for the role that a first search gave the rest of a label, and against others


class Survey(NamedTuple):
    labeller: Labeller
    pieces: list[Piece]
    candidates: list[Candidate]
    proposed: list[TalkRecord]
    records: list[TalkRecord]  # those that are talks


def survey(page: Page) -> Survey:
    refuse_if_too_long(page)
    labeller = Labeller()
    pieces = pieces_of(labelled_lines(text_runs(page.root), labeller), page.style_sheets)
    candidates = candidates_of(pieces)
    weigh(candidates)
    candidates = in_reading_order(candidates)
    on_meeting_page = is_meeting_page(pieces)
    records = find_records(candidates)
    talks = talks_among(records, candidates, on_meeting_page)
    settled = {member: role for record in talks for role, member in record.members if role != "skip"}
    if place_affiliations(candidates, settled) or leaves_doubt(candidates, settled):
        consult_labels(candidates, settled, *_BY_SETTLED_LABEL)
        follow_labels(candidates, settled)
        records = find_records(candidates)
        talks = talks_among(records, candidates, on_meeting_page)
    return Survey(labeller, pieces, candidates, records, with_spanning_cells(talks, candidates))


def mine(page: Page) -> Fields:
    _, pieces, candidates, _, records = survey(page)
    return read_meetings(pieces, candidates, records, page.title)
