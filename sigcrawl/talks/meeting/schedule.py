"""Each talk's day, time, session and abstract, from the pieces around it and from its table's headings."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from sigcrawl.miner.grid import Cell
from sigcrawl.page import Element
from sigcrawl.talks.characters import DASH
from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.meeting.dates import written_days
from sigcrawl.talks.meeting.lead_ins import with_lead_ins_read
from sigcrawl.talks.meeting.stated_dates import is_held
from sigcrawl.talks.meeting.surroundings import is_in_margin, is_link, is_stamp
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.titles.events import SESSION
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, is_prose, title_score
from sigcrawl.text import fold

_DASH = re.compile(f"[{DASH}|｜]")
_PARTICLE = re.compile("[にはと]|の.{7}")  # not 24日のプログラム
_NUMBERED = re.compile(r"\D{1,24}\d+(?:-?[A-Z\d]\b)?")
_MOST_SESSION = 80
_LEAST_ABSTRACT = 60
_HEADING_LINES = 4  # a cell that holds more is part of the page's layout


@dataclass(slots=True)
class When:
    """When a piece takes place."""

    day: str = ""
    slot: Piece | None = None  # the piece that gives the time
    session: str = ""


class _Overview:
    """The days of the sessions, from a table that stands before all the talks."""

    def __init__(self) -> None:
        self.is_over = False  # the talks have begun
        self._days: dict[str, set[str]] = defaultdict(set)

    def pass_day(self) -> None:
        if self.is_over:  # the talks have day headings of their own
            self._days.clear()

    def day_of(self, session: str, piece: Piece, current: str) -> str:
        numbered = _NUMBERED.match(session)
        if numbered is None:
            return current
        days = self._days[fold(numbered[0])]
        if piece.line.cell is None:
            return next(iter(days)) if len(days) == 1 else current
        if current and not self.is_over:
            days.add(current)
        return current


class Timetable:
    """The setting of every piece: what the nearest day, time and session before it say."""

    def __init__(self, pieces: list[Piece], records: list[TalkRecord]) -> None:
        self._at = {piece: at for at, piece in enumerate(pieces)}
        self._owner = {member.piece: record for record in records for _, member in record.members}
        self._pieces = pieces = with_lead_ins_read(pieces, self._owner, list(map(self._span, records)))
        in_cells = [piece for piece in pieces if piece.line.cell]
        sizes = Counter([piece.line.cell for piece in in_cells])
        brief = [p for p in in_cells if (p.day or p.time) and sizes[p.line.cell] <= _HEADING_LINES]
        self._days = _Headings([piece for piece in brief if piece.day])
        self._times = _Headings([piece for piece in brief if piece.time and not piece.text])
        self._settings = self._read_on()
        self._after = {record: self._following(record) for record in records}
        self._records = {record: self._setting_of(record) for record in records}
        self._tracks = {record: self._track(record) for record in records}
        self._sharing = Counter(self._tracks.values())

    def setting(self, piece: Piece) -> When:
        read = self._settings[self._at[piece]]
        if piece.line.cell is None:
            return read
        day = (self._days.beside(piece) or self._days.above(piece)) if self._days else None
        in_cell = read.slot is not None and read.slot.line.cell is piece.line.cell
        slot = read.slot if in_cell else self._times.beside(piece) or read.slot
        return When(day.day if day else read.day, slot, read.session)

    def fields(self, record: TalkRecord) -> dict[str, str]:
        setting = self._records[record]
        alone = setting.slot and self._sharing[self._tracks[record]] == 1
        return {
            "date": setting.day,
            "time": setting.slot.time if setting.slot and alone else "",
            "session": setting.session,
            "abstract": _abstract(self._after[record]),
        }

    def is_scheduled(self, record: TalkRecord) -> bool:
        return self._records[record].slot is not None

    def _span(self, record: TalkRecord) -> range:
        return range(self._at[record.members[0][1].piece], self._at[record.members[-1][1].piece] + 1)

    def _read_on(self) -> list[When]:
        settings = []
        current = When()
        heads_one = False
        rank = day_rank = ""  # a heading of this rank ends the day
        overview = _Overview()
        for before, piece in zip([None, *self._pieces], self._pieces, strict=False):
            free = piece not in self._owner
            tag = piece.line.tag
            if piece.day and piece.field != "time" and self._heads_a_day(piece):
                if piece.day != current.day:
                    current = When(piece.day)
                    overview.pass_day()
                day_rank = f"h{int(tag[1]) - 1}" if tag in HEADINGS else min(rank, "h3")
            elif piece.field == "dates" and free and current.slot is None:
                current = When(piece.day)
            elif current.day and not overview.is_over and _dates_meeting(piece, current.day):
                current = When()  # the day above was when the page was written
            elif tag in HEADINGS and tag <= day_rank and free and not (piece.time or _session(piece)):
                current = When()
            rank = tag if tag in HEADINGS else rank
            # 10:00, ～ and 10:30 may stand on three lines.
            ends_range = piece.time and before is not None and _DASH.fullmatch(before.whole)
            if piece.time and piece.field in ("", "title", "people", "officials") and not ends_range:
                is_event = free and _is_event(piece)
                ends = is_event or (heads_one and piece.cohesion < 0)
                current = When(current.day, None if is_event else piece, "" if ends else current.session)
            elif free and current.slot and _ends_slot(current.slot, piece):
                current = When(current.day, None, current.session)
            if free and (session := _session(piece)):
                current = When(overview.day_of(session, piece, current.day), current.slot, session)
                heads_one = not piece.text and piece.cohesion > 0  # such as 招待講演 within a row
            overview.is_over |= not free
            settings.append(current)
        return settings

    def _heads_a_day(self, piece: Piece) -> bool:
        """Not as the head of a column does, as a word in a sentence, as a post's date or in a menu."""
        is_aside = _PARTICLE.match(piece.text) or is_stamp(piece) or (is_link(piece) and is_in_margin(piece))
        return not (is_aside or self._days.heads_column(piece))

    def _setting_of(self, record: TalkRecord) -> When:
        setting = self.setting(record.members[0][1].piece)
        span = [self._pieces[at] for at in self._span(record)]
        span = [piece for piece in span if self._owner.get(piece, record) is record]
        after = [piece for piece in self._after[record][:6] if piece.field in ("time", "dates")]
        timed = next((piece for piece in span + after if piece.time), setting.slot)
        day = next((piece.day for piece in after if piece.day), setting.day)
        return When(day, timed, setting.session)

    def _track(self, record: TalkRecord) -> object:
        """Talks side by side in a table do not share a slot."""
        slot = self._records[record].slot
        cell = record.members[0][1].piece.line.cell
        beside = slot and cell and slot.line.table == record.members[0][1].piece.line.table
        return slot, cell.column if cell and beside else None

    def _following(self, record: TalkRecord) -> list[Piece]:
        """What stands between the talk's end and whatever starts next."""
        at = self._span(record).stop
        following = []
        while at < len(self._pieces) and (piece := self._pieces[at]) not in self._owner:
            starts = piece.serial or piece.kind or piece.time or piece.day or piece.line.tag in HEADINGS
            if starts and piece.field not in ("time", "dates", "abstract"):
                break
            following.append(piece)
            at += 1
        return following


def _dates_meeting(piece: Piece, above: str) -> bool:
    """It says when the meeting is held, or opens with several days of which that above is none."""
    days = written_days(piece.text)
    is_range = len(days) > 1 and days[0].start < 3
    is_other_range = is_range and {day[1:3] for day in days}.isdisjoint(
        day[1:3] for day in written_days(above)
    )
    return is_other_range or bool(is_held(piece.whole) and written_days(piece.whole))


def _ends_slot(slot: Piece, piece: Piece) -> bool:
    tag = piece.line.tag
    outranks = slot.line.tag not in HEADINGS or tag < slot.line.tag
    return tag in ("h1", "h2", "h3") and outranks and bool(piece.text)


def _session(piece: Piece) -> str:
    if piece.field or len(piece.text) > _MOST_SESSION:
        return ""
    if piece.kind and not piece.text:
        return piece.kind
    return piece.text if SESSION.match(piece.text) and not is_prose(piece.text) else ""


def _abstract(following: list[Piece]) -> str:
    first = next((piece for piece in following[:8] if piece.field == "abstract"), None)
    if first is None:
        first = next((piece for piece in following if piece.text and not piece.field), None)
        if not first or first.cohesion < 0 or len(first.text) < _LEAST_ABSTRACT:
            return ""
    lines: list[str] = []
    for piece in following[following.index(first) :]:
        if lines and (piece.field or piece.cohesion < 0 or _is_event(piece)):
            break
        if piece.text:
            lines.append(piece.text if piece.field else piece.whole)
    return "\n".join(lines)


def _is_event(piece: Piece) -> bool:
    """A break, a reception or the like."""
    return 1 < len(piece.text) < _LEAST_ABSTRACT and title_score(piece.text) == NOT_A_TITLE


class _Headings:
    """Pieces in table cells, found by the row or the column that they head."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._by_row: dict[tuple[Element | None, int], list[tuple[Cell, Piece]]] = defaultdict(list)
        self._by_column: dict[tuple[Element | None, int], list[tuple[Cell, Piece]]] = defaultdict(list)
        for piece in pieces:
            table, cell = piece.line.table, piece.line.cell
            assert cell is not None
            for row in range(cell.row, cell.row + cell.rows):
                self._by_row[table, row].append((cell, piece))
        for (table, _), row_cells in self._by_row.items():
            if len({cell.column for cell, _ in row_cells}) > 1:
                for cell, piece in row_cells:
                    for column in range(cell.column, cell.column + cell.columns):
                        self._by_column[table, column].append((cell, piece))
        self._column_heads = {piece for column in self._by_column.values() for _, piece in column}

    def __bool__(self) -> bool:
        return bool(self._by_row)

    def heads_column(self, piece: Piece) -> bool:
        return piece in self._column_heads

    def beside(self, piece: Piece) -> Piece | None:
        """The nearest to the left in the same row, or else the first to the right."""
        own = piece.line.cell
        assert own is not None
        row = [each for each in self._by_row.get((piece.line.table, own.row), ()) if each[0] is not own]
        left = sorted([each for each in row if each[0].column < own.column], key=lambda each: each[0].column)
        if len(left) > 1 and left[-2][0].rows == left[-1][0].rows and 0 < len(left[-2][1].time.strip()) < 6:
            return left[-2][1]  # two columns of single times are a start and an end
        return left[-1][1] if left else row[0][1] if row else None

    def above(self, piece: Piece) -> Piece | None:
        own = piece.line.cell
        assert own is not None
        column = self._by_column.get((piece.line.table, own.column), ())
        return next((other for cell, other in reversed(column) if cell.row < own.row), None)
