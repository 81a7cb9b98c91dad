"""A page's raw fields: those of its talks, and what it says of their meeting and of others."""

import re
from dataclasses import replace

from sigcrawl.records import Fields
from sigcrawl.records.programs import Basis
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import written_days
from sigcrawl.talks.meeting.heading import find_name, find_site_sig, is_generic
from sigcrawl.talks.meeting.hosts import edition_in, find_ordinal, hosts_in, names_another
from sigcrawl.talks.meeting.mentions import find_mentions
from sigcrawl.talks.meeting.moves import changed_facts, current_days, may_give_status, status_in
from sigcrawl.talks.meeting.news import find_news
from sigcrawl.talks.meeting.sections import meeting_sections
from sigcrawl.talks.meeting.side_boxes import side_boxes
from sigcrawl.talks.meeting.stated_dates import SENTENCE_END, find_dates
from sigcrawl.talks.meeting.stated_venue import find_venue
from sigcrawl.talks.meeting.surroundings import Found, Surroundings, is_in_margin, is_link
from sigcrawl.talks.rows import rows_of
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import TalkRecord

Row = dict[str, str]

_NOTICE_PIECES = 80
_LEAST_SLOTS = 4
_AFTER_STAMP = re.compile(r"[\s.:：)）\]】]|追記|更新")
_PROGRAM = re.compile(
    r"プログラム(?!委員)|発表一覧|講演一覧|(?i:program(?:me)?\b(?! (?:co|chair))|accepted papers)"
)


def read_meetings(
    pieces: list[Piece], lines: list[Candidate], records: list[TalkRecord], title: str
) -> Fields:
    """On a page of several meetings, the rows of all but the first carry their own meeting's fields."""
    sections = meeting_sections(pieces, records)
    if sections[0][0] is pieces:
        fields = _read_one_meeting(pieces, lines, records, title)
    else:
        fields = _read_sections(sections, lines)
    names = {each.get("meeting", "") for each in (fields.common, *fields.rows)} - {""}
    hosts = [host for name in names for host in hosts_in(name)]
    if hosts and not any(host.sig for host in hosts) and (sig := find_site_sig(pieces, title)):
        fields.common["sig"] = sig
    return fields


def _read_sections(sections: list[tuple[list[Piece], list[TalkRecord]]], lines: list[Candidate]) -> Fields:
    line_of = {line.piece: line for line in lines}
    first, *later = (
        Fields(_common_fields(_surroundings(own, held, rows, "")), rows)
        for own, held in sections
        for rows in [rows_of(held, [line_of[piece] for piece in own if piece in line_of], own)]
        if rows or own is sections[0][0]
    )
    return Fields(first.common, first.rows + [row | fields.common for fields in later for row in fields.rows])


def _read_one_meeting(
    pieces: list[Piece], lines: list[Candidate], records: list[TalkRecord], title: str
) -> Fields:
    rows = rows_of(records, lines, pieces)
    page = _surroundings(pieces, records, rows, title)
    mentions = find_mentions(page)
    boxed = side_boxes(replace(page, listed=mentions.listed))
    aside = [pieces[at] for at in boxed | page.news]
    has_taken_days = any(piece.day in page.days for piece in aside)
    for piece in aside:
        piece.day = ""  # it heads none of the talks
    if has_taken_days:
        rows = rows_of(records, lines, pieces)
        page = _surroundings(pieces, records, rows, title)
    page = replace(page, listed=mentions.listed | boxed)
    common = _common_fields(page)
    if boxed:
        common["side boxes"] = "\n".join(pieces[at].whole for at in sorted(boxed))
    if not rows and _looks_like_program(page):
        common["unread"] = "program"
    return Fields(common, rows, mentions.fields)


def _surroundings(
    pieces: list[Piece], records: list[TalkRecord], rows: list[Row], title: str
) -> Surroundings:
    ends = (records[0].members[0], records[-1].members[-1]) if rows else ()
    first, last = (pieces.index(member.piece) for _, member in ends) if ends else (len(pieces), -1)
    days = list(dict.fromkeys(row["date"] for row in rows if "date" in row))
    program = range(first, last + 1)
    return Surroundings(pieces, program, days, title, news=find_news(pieces, program))


def _common_fields(page: Surroundings) -> Row:
    name = find_name(page)
    dates = find_dates(page, name)
    if is_generic(name.text):
        name = name._replace(basis=Basis.VAGUE)
    fields = {"edition": "" if edition_in(name.text) else page.title, "status": _status(page, name, dates[0])}
    changed = () if page.program else _announced_changes(page, name)
    for key, found in (("meeting", name), ("dates", dates[0]), ("venue", find_venue(page, name, dates))):
        if found.text:
            basis = Basis.CHANGED if key in changed and found.basis is Basis.LABELLED else found.basis
            fields |= {key: found.text, f"{key}_basis": basis.name}
    return {key: value for key, value in fields.items() if value}


def _announced_changes(page: Surroundings, name: Found) -> list[str]:
    """Of a fact that a notice gives twice, one is the old value."""
    facts = changed_facts(name.text)
    return [fact for fact in facts if sum(piece.field == fact for _, piece in page.own) == 1]


def _status(page: Surroundings, name: Found, dates: Found) -> str:
    """A meeting that is put off to a stated day is scheduled again."""
    head = enumerate(page.pieces[: min(page.program.start, name.at + _NOTICE_PIECES)])
    texts = [
        piece.whole
        for at, piece in head
        if may_give_status(piece.whole) and at not in page.listed
        if not (piece.time or piece.struck or piece.field not in ("", "dates") or is_in_margin(piece))
    ]
    days, has_moved = current_days(dates.text)
    for sentence in (part for text in (page.title, *texts) for part in SENTENCE_END.split(text[:400])):
        status = status_in(sentence)
        if status is None or names_another(sentence, name.text):
            continue
        old = {day[1:3] for day in written_days(sentence) if not _AFTER_STAMP.match(sentence, day.end)}
        is_of_other_day = bool(old and days) and days[0][1:3] not in old
        if not is_of_other_day and (status == "cancelled" or not has_moved):
            return status
    return ""


def _looks_like_program(page: Surroundings) -> bool:
    """It is headed as a program, or as one meeting, and has a timetable or a numbered list of some length."""
    slots = sum(bool(piece.time or piece.serial) and len(piece.text) > 12 for _, piece in page.own)
    slots += sum(
        bool(piece.time) and not piece.text and len(following.text) > 12
        for piece, following in zip(page.pieces, page.pieces[1:], strict=False)
    )
    if slots < _LEAST_SLOTS:
        return False
    headings = [piece.whole for piece in page.pieces if len(piece.whole) < 40 and not is_link(piece)]
    is_timed = sum(bool(piece.time) for piece in page.pieces) >= _LEAST_SLOTS
    return any(_PROGRAM.search(text) or (is_timed and find_ordinal(text)) for text in (page.title, *headings))
