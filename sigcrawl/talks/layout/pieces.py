"""Lines as pieces of a program: a body of text, with the time, day and field name that introduce it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sigcrawl.talks.characters import DASH
from sigcrawl.talks.layout.affixes import INNER_FIELD, Affixed, find_affixes
from sigcrawl.talks.layout.lines import Line
from sigcrawl.talks.layout.markup import Marked, legend_of, mark_up
from sigcrawl.talks.layout.wrapping import join_wrapped
from sigcrawl.talks.meeting.dates import names_a_day_of_meeting, written_days

SAME_LINE = 2.0

_MAY_NAME_A_DAY = re.compile(
    r"[月/／日.\-JFMASOND](?:(?<=[\d ][月/／日])|(?<=\d[.\-])\d\d?[.\-(（ ]|(?<=[一二三四五初]日)"
    r"|(?<=[A-Z])(?:an|eb|a[ry]|pr|u[nlg]|ep|ct|ov|ec|AY))|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
).search
NOT_THE_MEETING = re.compile(
    r"締め?切|〆|期限|までに|必着|更新|掲載|公開|改訂|現在|時点|通知|申し?込|提出|投稿|登録|作成|日版|次回"
    r"|前回|懇親会|deadline|due|update|modified|notif|posted|submi|regist|©|copyright|\d:\d\d:\d\d",
    re.IGNORECASE,
)
_AFTER_DAY = re.compile(rf"(?:[\s】\]］>＞)）」:：,，.．{DASH}]|午[前後](?!\s?\d))*")
_CODE = re.compile(r"([A-ZＡ-Ｚ]{0,3}\d{1,3}[A-Za-z]?\d{0,2})(?:\s*[.:：．]\s*|\s+|$)")
_MAY_HOLD_FIELD = re.compile(":|：|】|座|司|Chair").search
_DAY_LEAD = 14
_LONGEST_BODY = 4_000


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
    marked = join_wrapped([(line, mark_up(line, legend)) for line in lines])
    coded = _code_shapes([text.text for _, text in marked])
    pieces = []
    for line, text in marked:
        inner = len(text.text) < _LONGEST_BODY and _MAY_HOLD_FIELD(text.text)
        starts = [0, *(found.start() for found in INNER_FIELD.finditer(text.text))] if inner else [0]
        for start, end in pairwise([*starts, len(text.text)]):
            pieces.append(_piece(line, text, range(start, end), coded))
            if pieces[-1].field == "abstract":
                pieces[-1].text += text.text[end:]
                break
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


def _piece(line: Line, marked: Marked, span: range, coded: set[str]) -> Piece:
    whole = marked.text[span.start : span.stop].rstrip()
    piece = Piece(line, whole, "", SAME_LINE if span.start else line.cohesion, struck=marked.struck)
    at = _take(piece, find_affixes(whole), 0)
    if (
        piece.text
        and piece.field in ("", "time")
        and _MAY_NAME_A_DAY(piece.text, 0, 40)
        and (end := _day_end(piece.text))
    ):
        piece.day = piece.text[:end]
        at = _take(piece, find_affixes(piece.text[end:]), at + end)
    if coded and not piece.serial and (code := _CODE.match(piece.text)) and _shape(code[1]) in coded:
        piece.serial = True
        at = _take(piece, find_affixes(piece.text[code.end() :]), at + code.end())
    if marked.cuts:
        at += span.start
        piece.cuts = [cut - at for cut in marked.cuts if 0 < cut - at < len(piece.text)]
        piece.tail = max(at + len(piece.text) - marked.before_tail, 0) if marked.before_tail > at else 0
    return piece


def _take(piece: Piece, found: Affixed, at: int) -> int:
    piece.text = piece.whole[at + found.start : at + found.end]
    piece.time = piece.time or found.time
    piece.time_follows |= found.time_follows
    piece.serial |= found.serial
    piece.bullet = piece.bullet or found.bullet
    piece.kind = piece.kind or found.kind
    piece.field = piece.field or found.field
    return at + found.start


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


def _shape(code: str) -> str:
    return re.sub(r"[^\W\d]+", "A", re.sub(r"\d+", "9", code))


def _code_shapes(texts: list[str]) -> set[str]:
    """`P12` or `3` before a title is a serial number only if other lines start alike."""
    codes = {
        code[1]
        for text in texts
        if (
            code := _CODE.match(
                text, find_affixes(text).start if text[:1].isdigit() and ":" in text[:3] else 0
            )
        )
    }
    return {shape for shape, count in Counter(map(_shape, codes)).items() if count >= 3}
