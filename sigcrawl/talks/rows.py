"""The miner's records as rows of raw fields, each talk once."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.fuzz import partial_ratio

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.footnotes import has_references, split_legend
from sigcrawl.talks.authors.people import people_score, read_people, with_affiliations
from sigcrawl.talks.characters import DASH, UNDERLINED
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.meeting.dates import start_time
from sigcrawl.talks.meeting.schedule import Timetable
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import Record
from sigcrawl.talks.titles.cleaning import clean_title
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.talks.titles.tags import without_tags
from sigcrawl.text import fold

__all__ = ["rows_of", "with_affiliations"]

_OFF = (
    "キャンセル|取り?下げ|取り?消し?|中止|辞退|欠番|withdrawn|Withdrawn|WITHDRAWN|cancell?ed|Cancell?ed"
    "|CANCELL?ED"
)
_CALLED_OFF_WORD = re.compile(_OFF).search
_CALLED_OFF = re.compile(
    rf"(?:^|[(（\[【※＜<*])[^()（）]{{0,12}}(?:{_OFF})[ぁ-ん。]{{0,10}}\s*(?:[)）\]】＞>*]|$)"
)
_SUBTITLE = re.compile(f"[{DASH}]")
_SAME_TITLE = 80
_NO_TITLE = -2.5
_PLAIN = 3.5
_MOST_FOOTNOTES = 30
_MOST_NAMESAKES = 20


@dataclass(slots=True)
class _Row:
    fields: dict[str, str]
    title: str  # folded, as are the names
    names: list[str]
    rank: tuple[bool, ...]
    label: Hashable = None


def rows_of(records: list[Record], candidates: list[Candidate], timetable: Timetable) -> list[dict[str, str]]:
    rows = []
    following = dict(pairwise(candidates))
    taken = {member for record in records for _, member in record.members}
    others = [candidate for candidate in candidates if candidate.scores and candidate not in taken]
    legend = _shared_footnotes(candidates)
    own = [_own_fields(record) for record in records]
    for record, written, title in zip(
        records, own, without_tags([each["title"] for each in own]), strict=True
    ):
        fields = written | {"title": title} | timetable.fields(record)
        after = following.get(record.members[-1][1])
        if (
            after
            and after.field == "people"
            and after.cohesion >= 0
            and (name := after.piece.text) in fields["authors"]
        ):
            fields["authors"] = fields["authors"].replace(
                name, UNDERLINED + name, 1
            )  # Presenter: one of them
        if legend and has_references(fields["authors"]) and not split_legend(fields["authors"])[1]:
            fields["authors"] += legend
        if "\n" in fields["title"] and title_score(clean_title(fields["title"])) < _NO_TITLE:
            continue
        if not _is_called_off(record, after):
            names = [fold(author.name) for author in read_people(fields["authors"]).authors]
            rank = timetable.is_scheduled(record), bool(fields["date"]), record.score > _PLAIN
            rows.append(
                _Row(fields, fold(clean_title(fields["title"])), names, rank, record.members[0][1].label)
            )
        else:
            rows.append(_Row({}, fold(clean_title(_CALLED_OFF.sub("", fields["title"]))), [], (True, True)))
    called_off = {row.title for row in rows if not row.fields}
    rows = _without_repeats([row for row in rows if row.fields and row.title and row.title not in called_off])
    _complete_from_mentions(rows, others, timetable)
    return [{name: value for name, value in row.fields.items() if value} for row in rows]


def _shared_footnotes(candidates: list[Candidate]) -> str:
    """Affiliations that the page gives once for all its talks, as lines to put after their authors."""
    lines = [c.piece.whole for c in candidates if c.scores and not c.piece.whole[0].isalpha() and not c.timed]
    legends = {line: split_legend(f"*\n{line}") for line in lines if affiliation_score(line) > 0}
    entries = [line for line, (head, _) in legends.items() if head == "*\n"]
    keys = [key for line in entries for key in legends[line][1]]
    return "".join(f"\n{line}" for line in entries) if len(set(keys)) == len(keys) < _MOST_FOOTNOTES else ""


def _own_fields(record: Record) -> dict[str, str]:
    titles: list[str] = []
    groups: list[tuple[list[str], list[str]]] = []  # lines of names, with their lines of affiliations
    affiliation_first = False
    for role, member in record.members:
        piece = member.piece
        split = member.split(role)
        if (
            role == member.field == "people"
            and (lead := member.splits[1])
            and lead.people_score > people_score(piece.text) + 2
        ):
            piece = replace(piece, text=lead.people)
        if split or role == "title":
            titles.append(
                _split_title(piece, split.title, role) if split else _title_line(piece, bool(titles))
            )
        if split or role == "people":
            if member.coauthors and groups and groups[0][0]:
                groups[0][0][0] = UNDERLINED + groups[0][0][0]
            if not groups or (groups[-1][1] and not affiliation_first):
                groups.append(([], []))
            groups[-1][0].append(split.people if split else piece.text)
        elif role == "affiliation":
            affiliation_first |= not groups
            if not groups or (affiliation_first and groups[-1][0]):
                groups.append(([], []))
            groups[-1][1].append(piece.whole if piece.serial or piece.bullet else piece.text)
    authors = "\n".join(with_affiliations(people, places) for people, places in groups)
    return {"title": "\n".join(titles), "authors": authors}


def _split_title(piece: Piece, title: str, role: str) -> str:
    return title[: -piece.tail].rstrip() or title if piece.tail and role == "people_title" else title


def _title_line(piece: Piece, continues: bool) -> str:
    if continues and _SUBTITLE.match(piece.whole):
        return piece.whole
    return piece.title


def _is_called_off(record: Record, after: Candidate | None) -> bool:
    pieces = [member.piece for role, member in record.members if role != "skip"]
    if any(member.piece.struck for role, member in record.members if "title" in role):
        return True
    cells = {piece.line.cell for piece in pieces}
    is_remark = after and (len(cells) > 1 or after.piece.line.cell in cells) and len(after.piece.whole) < 24
    if after and is_remark and after.cohesion >= 1 and not after.introduced:
        pieces.append(after.piece)
    return any(
        _CALLED_OFF_WORD(piece.whole)
        and (found := _CALLED_OFF.search(piece.whole))
        and (found[0][0] in "(（[【※＜<*" or len(piece.whole) < 12)
        for piece in pieces
    )


def _without_repeats(rows: list[_Row]) -> list[_Row]:
    """Announcements and abstracts repeat talks. The scheduled one stays, and gains what it lacked."""
    kept: list[_Row] = []
    by_key = defaultdict[str, list[_Row]](list)
    for row in sorted(rows, key=lambda row: row.rank, reverse=True):
        keys = [row.title, *row.names[:1]]
        first = next(
            (other for key in keys for other in by_key[key][-_MOST_NAMESAKES:] if _repeats(other, row)), None
        )
        if first is None:
            kept.append(row)
            for key in keys:
                by_key[key].append(row)
            continue
        first.fields["abstract"] = first.fields["abstract"] or row.fields["abstract"]
        if first.names == row.names and not _has_affiliation(first) and _has_affiliation(row):
            first.fields["authors"] = row.fields["authors"]
    order = {id(row): at for at, row in enumerate(rows)}
    return sorted(kept, key=lambda row: order[id(row)])


def _repeats(first: _Row, row: _Row) -> bool:
    if not set(first.names) & set(row.names):
        return first.title == row.title and first.rank[0] > row.rank[0]
    times = first.fields["time"], row.fields["time"]
    if all(times) and start_time(times[0]) != start_time(times[1]):
        return first.title == row.title and first.rank != row.rank
    if first.title == row.title:
        return True
    return (
        first.label != row.label
        and first.rank[:2] != row.rank[:2]
        and partial_ratio(first.title, row.title) > _SAME_TITLE
    )


def _has_affiliation(row: _Row) -> bool:
    return any(author.affiliation for author in read_people(row.fields["authors"]).authors)


def _complete_from_mentions(rows: list[_Row], others: list[Candidate], timetable: Timetable) -> None:
    """A timetable or a list of speakers may name the person alone, and give their time or affiliation."""
    lone = defaultdict[str, list[Piece]](list)
    for candidate in others:
        text = candidate.piece.text
        if len(text) < 60 and candidate.scores and candidate.scores[0] < 1.5:
            authors = read_people(text).authors
            lone[fold(authors[0].name if len(authors) == 1 else text)].append(candidate.piece)
    for row in rows if lone else ():
        authors = read_people(row.fields["authors"]).authors
        if not authors:
            continue
        keys = dict.fromkeys(map(fold, (authors[0].name, *authors[0].name.split())))
        mentions = [piece for key in keys for piece in lone.get(key, ())]
        slots = [
            s
            for piece in mentions
            if (piece.line.cell or piece.time) and (s := timetable.setting(piece)).slot
        ]
        if len(slots) == 1 and slots[0].slot and not row.fields["time"]:
            row.fields |= {"date": slots[0].day, "time": slots[0].slot.time}
        if len(authors) == 1 and not authors[0].affiliation:
            named = (
                author for piece in lone.get(row.names[0], ()) for author in read_people(piece.text).authors
            )
            row.fields["affiliation"] = next(
                (author.affiliation for author in named if author.affiliation), ""
            )
