"""Lines as pieces of a program: a body of text, with the time, day and field name that introduce it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sigcrawl.talks.characters import DASH
from sigcrawl.talks.layout import repeats
from sigcrawl.talks.layout.affixes import Affixed, find_affixes
from sigcrawl.talks.layout.field_names import next_field
from sigcrawl.talks.layout.lines import Line
from sigcrawl.talks.layout.markup import Marked, legend_of, mark_up
from sigcrawl.talks.layout.wrapping import join_wrapped
from sigcrawl.talks.meeting.dates import names_a_day_of_meeting, written_days

SAME_LINE = 2.0

_MAY_NAME_A_DAY = re.compile(
    r"""
    [月/／日.\-JFMASONDTW]                                   # one class first makes the search quick
    (?: (?<=[\d ][月/／日]) | (?<=\d[.\-])\d\d?[.\-(（ ] | (?<=[一二三四五初]日)
      | (?<=[JFMASOND]) (?:an|eb|a[ry]|pr|u[nlg]|ep|ct|ov|ec|AY)
      | (?: (?<=M)on | (?<=T)(?:ues|hurs) | (?<=W)ednes | (?<=F)ri | (?<=S)(?:atur|un) ) day )
    """,
    re.VERBOSE,
).search
NOT_THE_MEETING = re.compile(
    r"""
    締め?切 | 〆 | 期限 | までに | 必着 | 更新 | 掲載 | 公開 | 改訂 | 現在 | 時点 | 通知 | 申し?込
    | 提出 | 投稿 | 登録 | 作成 | 日版 | 次回 | 前回 | 懇親会
    | deadline | due | update | modified | notif | posted | submi | regist | © | copyright | \d:\d\d:\d\d
    """,
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_DAY = re.compile(rf"(?:[\s】\]］>＞)）」:：,，.．{DASH}]|午[前後](?!\s?\d))*")
_DAY_LEAD = 14
_MOST_FIELDS = 8


@dataclass(slots=True, eq=False)
class Piece:
    line: Line
    whole: str  # with its affixes
    text: str
    cohesion: float
    time: str = ""
    time_follows: bool = False
    day: str = ""
    serial: bool = False
    bullet: str = ""
    kind: str = ""
    field: str = ""
    cuts: Sequence[int] = ()  # where the markup changes within `text`
    tail: int = 0  # how much of the end of `text` is a badge or a remark, if the text is a title
    struck: bool = False
    labelled: bool = False  # its bullet is a word that the page uses as a field's name

    def narrow(self, start: int, end: int) -> None:
        if self.cuts:
            self.cuts = [cut - start for cut in self.cuts if start < cut < end]
        if self.tail:
            tail = self.tail - (len(self.text) - end)
            self.tail = tail if 0 < tail < end - start else 0
        self.text = self.text[start:end]

    @property
    def parted(self) -> str:
        """The text with a separator wherever its markup changes."""
        edges = pairwise([0, *self.cuts, len(self.text)])
        return "|".join(self.text[start:end] for start, end in edges)

    @property
    def title(self) -> str:
        return self.text[: -self.tail].rstrip() if self.tail else self.text


def pieces_of(lines: list[Line], style_sheets: str) -> list[Piece]:
    legend = legend_of(lines, style_sheets)
    pieces: list[Piece] = []
    for line, marked in join_wrapped([(line, mark_up(line, legend)) for line in lines]):
        pieces += _pieces_in(line, marked)
    _take_repeats(pieces)
    for piece, following in pairwise(pieces):
        if (
            following.day
            and following.cohesion >= 1
            and len(piece.whole) < 16
            and NOT_THE_MEETING.search(piece.whole)
            and not piece.time
        ):
            following.day, following.field = "", "aside"
        if (
            piece.field == "time"
            and piece.time
            and piece.cohesion < min(following.cohesion, 0.5)
            and following.field in ("title", "people")
        ):
            piece.field = ""  # it opens a talk, as a time with no name does
    return pieces


def _pieces_in(line: Line, marked: Marked) -> list[Piece]:
    """One piece, or one for each field that the line names."""
    pieces: list[Piece] = []
    start = 0
    while True:
        whole = marked.text[start:]
        found = find_affixes(whole)
        may_go_on = found.field != "abstract" and len(pieces) < _MOST_FIELDS
        end = next_field(whole, found.start) if may_go_on else None
        if end:
            whole = whole[:end].rstrip()
            found = find_affixes(whole)
        piece = Piece(line, whole, whole, SAME_LINE if start else line.cohesion, struck=marked.struck)
        if marked.cuts:
            piece.cuts = [cut - start for cut in marked.cuts]
            piece.tail = max(start + len(whole) - marked.before_tail, 0) if marked.before_tail > start else 0
        _take(piece, found)
        pieces.append(piece)
        if not end:
            return pieces
        start += end


def _take(piece: Piece, found: Affixed) -> None:
    """Take these affixes off the piece's text, and a day that follows them."""
    piece.narrow(found.start, found.end)
    if found.time and not piece.time:
        piece.time, piece.time_follows = found.time, found.time_follows
    if found.start:
        piece.serial |= found.serial
        piece.bullet = piece.bullet or found.bullet
        piece.kind = piece.kind or found.kind
        piece.field = piece.field or found.field
    text = piece.text
    if (
        not piece.day
        and piece.field in ("", "time")
        and _MAY_NAME_A_DAY(text, 0, 40)
        and (end := _day_end(text))
    ):
        piece.day = text[:end]
        _take_up_to(piece, end)


def _take_up_to(piece: Piece, end: int) -> None:
    piece.narrow(end, len(piece.text))
    _take(piece, find_affixes(piece.text))


def _take_repeats(pieces: list[Piece]) -> None:
    for at, end in repeats.labels(["" if piece.field else piece.text for piece in pieces]):
        piece = pieces[at]
        piece.bullet = piece.text[:end].rstrip()
        piece.labelled = piece.bullet[0].isalpha()
        _take_up_to(piece, end)
    for at, end in repeats.codes([piece.whole if piece.serial else piece.text for piece in pieces]):
        if not pieces[at].serial:
            pieces[at].serial = True
            _take_up_to(pieces[at], end)
    for endings in (repeats.addresses, repeats.page_numbers):
        for at, start in endings([piece.text for piece in pieces]):
            pieces[at].narrow(0, len(pieces[at].text[:start].rstrip()))


def _day_end(text: str) -> int:
    """Where the day that heads the text ends, or 0 if none does."""
    head = text[:60]
    if NOT_THE_MEETING.search(head[:30]):
        return 0
    days = written_days(head)
    if len({(day.month, day.day) for day in days}) > 1:
        return 0
    if days:
        start, end = days[0].start, days[0].end
        if (
            start
            and head[start - 1] in "(="
            and head[start:end].isascii()
            and "/" in head[start:end]
            and head[:start].isascii()
        ):
            return 0  # a fraction in a formula
    elif named := names_a_day_of_meeting(head):
        start, end = named.start(), (names_a_day_of_meeting(head, named.end()) or named).end()
    else:
        return 0
    gap = _AFTER_DAY.match(text, end)
    assert gap is not None
    set_apart = gap.end() > end or end == len(text) or text[end - 1] in ")）" or not text[end].isalpha()
    return gap.end() if set_apart and (start < _DAY_LEAD or len(text) - end < 3) else 0
