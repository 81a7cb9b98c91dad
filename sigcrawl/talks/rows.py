"""The miner's records as rows of raw fields, each talk once."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.assigning import NO_AFFILIATION, is_remark
from sigcrawl.talks.authors.footnotes import opening_legend, references
from sigcrawl.talks.authors.people import has_affiliation, read_people, with_affiliations
from sigcrawl.talks.characters import DASH, UNDERLINED
from sigcrawl.talks.duplicates import Row, complete_rows, without_duplicates
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.schedule import Timetable
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.titles.cleaning import clean_title
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.talks.titles.splitting import title_and_affiliation
from sigcrawl.talks.titles.tags import without_tags
from sigcrawl.text import fold

_OFF = (
    "キャンセル|取り?下げ|取り?消し?|中止|辞退|欠番|withdrawn|Withdrawn|WITHDRAWN|cancell?ed|Cancell?ed"
    "|CANCELL?ED"
)
_CALLED_OFF_WORD = re.compile(_OFF).search
_CALLED_OFF = re.compile(
    rf"(?:^|[(（\[【※＜<*])[^()（）]{{0,12}}(?:{_OFF})[ぁ-ん。]{{0,10}}\s*(?:[)）\]】＞>*]|$)"
)
_SUBTITLE = re.compile(f"[{DASH}]")
_NO_TITLE = -2.5
_CLEAR = 3.5
_MOST_FOOTNOTES = 30


def rows_of(
    records: list[TalkRecord], candidates: list[Candidate], pieces: list[Piece]
) -> list[dict[str, str]]:
    if not records:
        return []
    timetable = Timetable(pieces, records)
    following = dict(pairwise(candidates))
    taken = {member for record in records for _, member in record.members}
    others = [candidate for candidate in candidates if candidate not in taken]
    shared_footnotes = cache(partial(_footnotes, candidates))
    rows, called_off = [], set()
    for record, title in zip(records, without_tags(list(map(_title, records))), strict=True):
        after = following.get(record.members[-1][1])
        if _is_called_off(record, after):
            called_off.add(fold(clean_title(_CALLED_OFF.sub("", title))))
        elif "\n" not in title or title_score(clean_title(title)) >= _NO_TITLE:
            authors = _authors(record, after)
            if references(authors) and not read_people(authors).has_legend:
                authors += _footnotes(_lines_below(after, following, taken)) or shared_footnotes()
            rows.append(_row(record, title, authors, timetable))
    rows = without_duplicates([row for row in rows if row.title and row.title not in called_off])
    complete_rows(rows, others, timetable)
    return [{name: value for name, value in row.fields.items() if value} for row in rows]


def _row(record: TalkRecord, title: str, authors: str, timetable: Timetable) -> Row:
    first, (bare, place) = record.members[0][1], title_and_affiliation(title)
    if place and not has_affiliation(authors):
        title, authors = bare, f"{authors} ({place})"
    return Row(
        {"title": title, "authors": authors, **timetable.fields(record)},
        title=fold(clean_title(title)),
        names=[fold(name.text) for name in read_people(authors).names],
        label=first.label,
        scheduled=timetable.is_scheduled(record),
        introduced=first.timed or first.serial,
        attached=first.cohesion >= 1,
        invited=first.announced,
        clear=record.score > _CLEAR,
    )


def _lines_below(
    line: Candidate | None, following: dict[Candidate, Candidate], taken: set[Candidate]
) -> Iterator[Candidate]:
    """Up to the next talk. An abstract may stand between a talk's people and their footnotes."""
    while line and line not in taken:
        yield line
        line = following.get(line)


def _footnotes(candidates: Iterable[Candidate]) -> str:
    """The affiliations among these lines, as lines to put after authors. Empty if a key is used twice."""
    lines = [c.piece.whole for c in candidates if c.scores and not c.piece.whole[0].isalpha() and not c.timed]
    entries = [line for line in dict.fromkeys(lines) if opening_legend(line) and affiliation_score(line) > 0]
    keys = [key for line in entries for key in opening_legend(line)]
    return "".join(f"\n{line}" for line in entries) if len(set(keys)) == len(keys) < _MOST_FOOTNOTES else ""


def _title(record: TalkRecord) -> str:
    lines: list[str] = []
    for role, member in record.members:
        piece = member.piece
        if role == "title":
            lines.append(piece.whole if lines and _SUBTITLE.match(piece.whole) else piece.title)
        elif split := member.split(role):
            lines.append(split.title.removesuffix(piece.text[len(piece.title) :]))
    return "\n".join(lines)


def _authors(record: TalkRecord, after: Candidate | None) -> str:
    lines = [member for member in record.members + record.shared if member[0] not in ("title", "skip")]
    if len(lines) == 1:
        authors = _people_line(*lines[0])
    else:
        authors = "\n".join([with_affiliations(people, places) for people, places in _author_groups(lines)])
    if after and after.field == "people" and after.cohesion >= 0 and (name := after.piece.text) in authors:
        authors = authors.replace(name, UNDERLINED + name, 1)  # Presenter: one of them
    return authors


def _author_groups(members: list[tuple[str, Candidate]]) -> list[tuple[list[str], list[str]]]:
    """Lines of names, each with the lines of their affiliations."""
    groups: list[tuple[list[str], list[str]]] = []
    affiliation_first = False
    last = None
    for role, member in members:
        piece = member.piece
        if "people" in role:
            if last and groups[-1][0] and _follows_speakers(last, member):
                if member.coauthors and not last.coauthors:
                    groups[0][0][0] = UNDERLINED + groups[0][0][0]
                if not groups[-1][1] and member.piece.text[-1] in ")）":
                    groups[-1][1].append(NO_AFFILIATION)
            if not groups or (groups[-1][1] and not affiliation_first):
                groups.append(([], []))
            groups[-1][0].append(_people_line(role, member))
            last = member
        elif role == "affiliation" and not is_remark(piece.text):
            affiliation_first |= not groups
            if not groups or (affiliation_first and groups[-1][0]):
                groups.append(([], []))
            groups[-1][1].append(piece.whole if piece.serial or piece.bullet else piece.text)
    return groups


def _follows_speakers(last: Candidate, member: Candidate) -> bool:
    """Co-authors under a field name or in a column of their own."""
    return member.coauthors or (last.piece.line.cell is not member.piece.line.cell and member.cohesion >= 1)


def _people_line(role: str, member: Candidate) -> str:
    split = member.split(role)
    return split.people if split else member.piece.text


def _is_called_off(record: TalkRecord, after: Candidate | None) -> bool:
    pieces = []
    for role, member in record.members:
        if member.piece.struck and "title" in role:
            return True
        if role != "skip":
            pieces.append(member.piece)
    if after and after.cohesion >= 1 and not after.introduced and len(after.piece.whole) < 24:
        cells = {piece.line.cell for piece in pieces}
        pieces += [after.piece] if len(cells) > 1 or after.piece.line.cell in cells else []  # a remark
    for piece in pieces:
        found = _CALLED_OFF_WORD(piece.whole) and _CALLED_OFF.search(piece.whole)
        if found and (found[0][0] in "(（[【※＜<*" or len(piece.whole) < 12):
            return True
    return False
