"""What a page states once about its meeting: its name, its dates and its venue, as raw fields."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from sigcrawl.miner.lines import HEADINGS
from sigcrawl.talks.affiliations import affiliation_score
from sigcrawl.talks.affixes import find_affixes
from sigcrawl.talks.dates import written_days
from sigcrawl.talks.hosts import MEETING_WORD, ORDINAL
from sigcrawl.talks.people import people_score
from sigcrawl.talks.pieces import NOT_THE_MEETING, Piece
from sigcrawl.talks.titles import NOT_A_TITLE, is_prose, title_score

_HEAD_PIECES = 400
_LEAST_DATES = 1.4  # what a statement must score to outweigh the program's own day headings
_SCORE = attrgetter("score")
_SIDE_EVENT = re.compile(r"懇親会|次回|宿泊|Banquet|Dinner|Next")
_AT = re.compile(r"^[\s,，、|｜/／·]*(?:[＠@]|於[:：]?|at\s)?\s*")
_REMARK = re.compile(r"\s*[(（][^()（）]*(?:ます|です|ください|https?:)[^()（）]*[)）]|\s*https?://\S+")
_HAS_DAY = re.compile(
    r"\d\s*[月/／.\-]\s*\d|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)", re.IGNORECASE
).search
_HELD = re.compile(r"開催|行[いわな]|\bheld\b|take place")
_OTHER_MEETING = re.compile(r"次回|前回|過去|併設|併催|Next|Previous|Past")
_ONLINE = r"オンライン(?:開催)?|[Oo]nline|Zoom|ZOOM"
_PLACE = re.compile(
    rf"キャンパス|会館|会議[場室]|ホール|講堂|教室|講義室|号室|セミナー室|[号記念書物]館|ホテル|センター|プラザ|メッセ|フォーラム$|温泉|ビル|ハウス|[山別]荘|^(?:{_ONLINE})$"
    r"|\b(?:Hall|Hotel|Cent(?:er|re)|Campus|Room|Building|Auditorium|House|Resort)\b"
)
_VENUE_IN_PROSE = re.compile(
    r"会場は([^。、，,]{2,40}?)(?:で|と|に)|「([^「」]{2,40})」(?:にて|で|において)(?:開催|行)"
    r"|[、，,]\s*([^。、，,をは]{2,40}?)\s*(?:にて|で|において)\s*(?:第\s*\d+\s*回.{0,30})?(?:開催|行[いわ])"
    r"|(オンライン)(?:イベント|形式)?(?:で|にて|として)?開催|\b(?:held|take place)\b.{0,50}?\bat (?:the )?([A-Z].{3,60}?)(?:,|(?<=\w\w)\.|$| in | on | from )"
)
_NOT_A_VENUE = re.compile(
    r"〒|https?:|^\W*(?:地図|アクセス|住所|TEL|電話|こちら|未定|TB[AD])|^\W*$", re.IGNORECASE
)
_ATTENDANCE = re.compile(
    r"^.{0,12}?(?:オフライン|現地|対面|リアル|オンサイト|On-?site).{0,4}?[:：]\s*", re.IGNORECASE
)
_PROPER_NOUNS = re.compile(r"[A-Z][\w.-]+(?:,? (?:[A-Z][\w.-]+|of|de)){1,7}")
_HYBRID = re.compile(r"ハイブリッ|対面|現地|Hybrid", re.IGNORECASE)
_ADDRESS_FIRST = re.compile(r"^〒\s?[\d\-−－]{3,8}\s*\S*\s*")
_ADDRESS_AFTER = re.compile(
    r"[\s,，、(（]*(?:〒|https?://|[＋+]\s?オンライン|TEL|Tel|住所|[(（][^()（）]*(?:[都道府県市区町].*\d|[都道府県]\w*[市区郡]|地図|アクセス|[Mm]ap)).*",
    re.DOTALL,
)


class Outline(NamedTuple):
    pieces: list[Piece]
    program: range  # the pieces from the first talk to the last
    days: list[str]  # the day headings under which there are talks
    title: str


class _Found(NamedTuple):
    score: float
    text: str
    at: int


def common_fields(outline: Outline) -> dict[str, str]:
    name = max(_names(outline), key=_SCORE)
    dates = max(_dates(outline, name.at), key=_SCORE)
    venue = max(_venues(outline, dates.at), key=_SCORE)
    return {
        key: found.text
        for key, found in (("meeting", name), ("dates", dates), ("venue", venue))
        if found.text
    }


def without_address(venue: str) -> str:
    return _ADDRESS_AFTER.sub("", _ADDRESS_FIRST.sub("", venue))


def _is_link(piece: Piece) -> bool:
    return all(run.path.tag == "a" for run in piece.line.runs) and piece.line.tag not in HEADINGS


def _names(outline: Outline) -> Iterator[_Found]:
    yield _Found(_name_score(outline.title) + 1.2 if outline.title else 0.0, outline.title, 0)
    head = outline.pieces[: min(outline.program.start, _HEAD_PIECES)]
    for at, piece in enumerate(head):
        text = piece.whole
        if len(text) > 160 or not (
            ORDINAL.search(text) or MEETING_WORD.search(text) or piece.line.tag == "h1"
        ):
            continue
        if len(text) < 8 and ORDINAL.search(text) and at + 1 < len(head):
            text += " " + head[at + 1].whole
        score = _name_score(text) + (1.5 if piece.line.tag in HEADINGS else 1.3 if at < 8 else 0.0)
        yield _Found(score - 4.5 * (_is_link(piece) or piece.struck) - 2.5 * is_prose(text), text, at)


def _name_score(text: str) -> float:
    score = 3.0 * bool(ORDINAL.search(text)) + 1.0 * bool(MEETING_WORD.search(text))
    return (
        score
        - 4.0 * bool(_OTHER_MEETING.search(text))
        - 1.0 * (title_score(text) == NOT_A_TITLE and not score)
    )


def _value(pieces: list[Piece], at: int) -> list[Piece]:
    """The pieces that the field name at `at` introduces."""
    value = [pieces[at]]
    for later in pieces[at + 1 : at + 5]:
        apart = later.cohesion < 0 or later.line.table != value[-1].line.table
        if later.field or (apart and any(piece.text or piece.day for piece in value)):
            break
        value.append(later)
    return [piece for piece in value if not piece.struck]


def _standing(outline: Outline, at: int) -> float:
    """How likely a statement at this place is to be about the meeting as a whole."""
    score = 0.5 if at < outline.program.start else -2.5 if at in outline.program else -0.5
    for back, (later, piece) in enumerate(pairwise(reversed(outline.pieces[max(at - 5, 0) : at + 1]))):
        if later.line.tag in HEADINGS or later.whole.startswith(("■", "●", "◆")):
            break
        introduces = back < 2 or piece.line.tag in HEADINGS
        if introduces and len(piece.whole) < 20 and not _is_link(piece) and _SIDE_EVENT.search(piece.whole):
            return score - 4.0
    return score


def _dates(outline: Outline, name_at: int) -> Iterator[_Found]:
    pieces = outline.pieces
    held = {(day.month, day.day) for text in outline.days for day in written_days(text)}
    headings = [piece.day for piece in pieces if piece.day and not piece.field and len(piece.text) < 12]
    yield _Found(_LEAST_DATES, "\n".join(dict.fromkeys([*outline.days, *headings])) if held else "", name_at)
    statements = [(0.0, outline.title, name_at)]
    for at, piece in enumerate(pieces):
        if piece.field == "dates":
            lines = [part.whole for part in _value(pieces, at) if _HAS_DAY(part.whole)]
            more = [line for line in lines[1:] if len(line) < 48 and not NOT_THE_MEETING.search(line)]
            statements.append((3.5 + _standing(outline, at), "\n".join(lines[:1] + more), at))
        elif (
            at not in outline.program
            and not piece.field
            and not piece.struck
            and _HAS_DAY(piece.whole, 0, 200)
        ):
            sentence = piece.whole[:300].split("。")[0]
            prose = is_prose(piece.whole)
            if not NOT_THE_MEETING.search(sentence) and (not prose or _HELD.search(piece.whole)):
                statements.append(
                    (_standing(outline, at) - 0.5 * prose - 2.0 * _is_link(piece), sentence, at)
                )
    for score, text, at in statements:
        if days := written_days(text):
            score += 0.8 * bool(days[0].year) + 0.8 * (len(days) > 1) + 1.0 * (0 <= at - name_at < 6)
            first, last = min(day[1:3] for day in days), max(day[1:3] for day in days)
            covered = [first <= day <= last for day in held]
            yield _Found(
                score + (0.0 if not held else 1.5 if all(covered) else -1.5 if any(covered) else -3.0),
                text,
                at,
            )


def _venues(outline: Outline, dates_at: int) -> Iterator[_Found]:
    pieces = outline.pieces
    yield _Found(0.0, "", 0)
    named = [at for at, piece in enumerate(pieces) if piece.field == "venue" and not _is_link(piece)]
    for at in named:
        score = 2.8 + _standing(outline, at) + 1.0 * (abs(at - dates_at) < 8) - 0.5 * (len(named) > 2)
        for piece in _value(pieces, at):
            text = _ATTENDANCE.sub("", without_address(_REMARK.sub("", piece.text)))
            if found := is_prose(text) and _VENUE_IN_PROSE.search(text[:400]):
                yield _Found(score - 1.0, found[found.lastindex or 0], at)
            elif text and not _NOT_A_VENUE.search(text[:8]) and not is_prose(text) and len(text) < 120:
                vague = _HYBRID.match(text) and not _PLACE.search(text)
                yield _Found(score - 0.5 * bool(vague), text, at)
                if not vague:
                    break
    for at in range(max(dates_at - 3, 0), min(dates_at + 4, outline.program.start)):
        piece = pieces[at]
        text = piece.whole if piece.day else piece.text
        days = written_days(text[:80])
        if days:  # the place follows the dates, or else precedes them
            text = text[days[-1].end :].strip(" .") or text[: days[0].start].rstrip(" ,、")
        text = _AT.sub("", text[find_affixes(text).start :])
        nearness = -0.1 * abs(at - dates_at - 1)
        if is_prose(piece.whole):
            if found := _VENUE_IN_PROSE.search(piece.whole[:400]):
                yield _Found(1.0 + nearness, found[found.lastindex or 0], at)
        elif (
            piece.field in ("", "dates")
            and len(text) < 120
            and not MEETING_WORD.search(text.replace("セミナー室", ""))
        ):
            if _PLACE.search(text):
                yield _Found(1.5 + nearness, text, at)
            elif at >= dates_at and affiliation_score(text) > 2 and people_score(text) < 0:
                yield _Found(0.8 + nearness, text, at)
            elif (at == dates_at and days) or (
                at == dates_at + 1 and pieces[at].line.tag == pieces[dates_at].line.tag
            ):
                yield _Found(0.5 * bool(_PROPER_NOUNS.fullmatch(text)) - 0.1, text, at)
