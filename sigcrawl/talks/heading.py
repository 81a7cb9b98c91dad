"""What a page states once about its meeting: its name, its dates and its venue, as raw fields."""

import re
from collections.abc import Iterator
from itertools import islice

from sigcrawl.miner.lines import HEADINGS
from sigcrawl.talks.affiliations import affiliation_score
from sigcrawl.talks.dates import written_days
from sigcrawl.talks.hosts import MEETING_WORD, ORDINAL
from sigcrawl.talks.pieces import NOT_THE_MEETING, Piece
from sigcrawl.talks.titles import is_prose

_HEAD_PIECES = 400
_HAS_DAY = re.compile(
    r"\d\s*[月/／.\-]\s*\d|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)", re.IGNORECASE
).search
_HELD = re.compile(r"開催|行[いわな]|\bheld\b|take place")
_OTHER_MEETING = re.compile(r"次回|前回|過去|併設|併催|Next|Previous|Past")
_ONLINE = r"オンライン(?:開催)?|[Oo]nline|Zoom|ZOOM"
_PLACE = re.compile(
    rf"キャンパス|会館|会議[場室]|ホール|講堂|教室|講義室|[号記念書物]館|ホテル|センター|プラザ|メッセ|フォーラム$|温泉|ビル|^(?:{_ONLINE})$"
    r"|\b(?:Hall|Hotel|Cent(?:er|re)|Campus|Room|Building|Auditorium)\b"
)
_VENUE_IN_PROSE = re.compile(
    r"会場は([^。、，,]{2,40}?)(?:で|と|に)|「([^「」]{2,40})」(?:にて|で|において)(?:開催|行)"
    r"|[、，,]\s*([^。、，,をは]{2,40}?)\s*(?:にて|で|において)\s*(?:第\s*\d+\s*回.{0,30})?(?:開催|行[いわ])"
    r"|(オンライン)(?:イベント|形式)?(?:で|にて|として)?開催|\bheld\b.{0,40}?\bat (?:the )?([A-Z][^.,]{3,60}?)(?:[.,]|$| in | on )"
)
_NOT_A_VENUE = re.compile(
    r"〒|https?:|^\W*(?:地図|アクセス|住所|TEL|電話|こちら|未定|TB[AD])|^\W*$", re.IGNORECASE
)
_ATTENDANCE = re.compile(r"^(?:オフライン|現地(?:会場)?|対面|オンサイト|On-?site)\s*[:：]\s*", re.IGNORECASE)


def common_fields(pieces: list[Piece], first_talk: int, page_title: str) -> dict[str, str]:
    """`first_talk` is the index of the piece with which the talks begin."""
    head = [piece for piece in pieces[:_HEAD_PIECES] if not piece.struck]
    name, name_at = _name(head[: max(first_talk, 1)], page_title)
    dates, dates_at = _dates(head, first_talk, name_at, page_title)
    fields = {"meeting": name, "dates": dates, "venue": _venue(head, first_talk, dates_at)}
    return {key: value for key, value in fields.items() if value}


def _is_link(piece: Piece) -> bool:
    return all(run.path.tag == "a" for run in piece.line.runs)


def _name(head: list[Piece], page_title: str) -> tuple[str, int]:
    best, best_at, best_score = page_title, 0, _name_score(page_title) + 1.2 if page_title else 0.0
    for at, piece in enumerate(head):
        text = piece.whole
        if len(text) > 160 or not (
            ORDINAL.search(text) or MEETING_WORD.search(text) or piece.line.tag == "h1"
        ):
            continue
        if len(text) < 8 and ORDINAL.search(text) and at + 1 < len(head):
            text += " " + head[at + 1].whole
        score = _name_score(text) + (1.5 if piece.line.tag in HEADINGS else 1.3 if at < 8 else 0.0)
        score -= (3.0 if _is_link(piece) and piece.line.tag not in HEADINGS else 0.0) + (
            2.5 if is_prose(text) else 0.0
        )
        if score > best_score:
            best, best_at, best_score = text, at, score
    return best, best_at


def _name_score(text: str) -> float:
    score = 3.0 * bool(ORDINAL.search(text)) + 1.0 * bool(MEETING_WORD.search(text))
    return score - 4.0 * bool(_OTHER_MEETING.search(text))


def _values(head: list[Piece], field: str) -> Iterator[tuple[int, list[Piece]]]:
    """The pieces that each field name introduces."""
    for at, piece in enumerate(head):
        if piece.field == field and not _is_link(piece) and not (at and _is_side_event(head[at - 1], piece)):
            value = [piece]
            for later in islice(head, at + 1, at + 4):
                if later.field or (later.cohesion < 0 and any(p.text or p.day for p in value)):
                    break
                value.append(later)
            yield at, value


def _is_side_event(before: Piece, piece: Piece) -> bool:
    return (
        piece.cohesion >= 0
        and len(before.whole) < 16
        and bool(re.search("懇親会|次回|Banquet", before.whole))
    )


def _dates(head: list[Piece], first_talk: int, name_at: int, page_title: str) -> tuple[str, int]:
    for at, value in _values(head, "dates"):
        lines = [piece.whole for piece in value if _HAS_DAY(piece.whole)]
        if lines and written_days(lines[0]):
            more = [line for line in lines[1:] if len(line) < 40 and not NOT_THE_MEETING.search(line)]
            return "\n".join(lines[:1] + more), at
    best, best_at, best_score = "", name_at, 0.0
    for at, text in [
        (name_at, page_title),
        *((at, piece.whole) for at, piece in enumerate(head[:first_talk])),
    ]:
        sentence = re.split("。", text[:300])[0]
        days = written_days(sentence) if _HAS_DAY(sentence) else []
        if not days or NOT_THE_MEETING.search(sentence) or (is_prose(text) and not _HELD.search(text)):
            continue
        score = (
            1.0 * bool(days[0].year)
            + 1.0 * (len(days) > 1)
            + 1.0 * (0 <= at - name_at < 6)
            - 0.5 * is_prose(text)
        )
        if score > max(best_score, 1.2):
            best, best_at, best_score = sentence, at, score
    return best, best_at


def _venue(head: list[Piece], first_talk: int, dates_at: int) -> str:
    for at, value in _values(head, "venue"):
        if (
            at > first_talk
            and (head[at].line.cell or abs(at - dates_at) > 8)
            and head[at].line.tag not in HEADINGS
        ):
            continue
        for piece in value:
            if (
                piece.text
                and not _NOT_A_VENUE.search(piece.text[:8])
                and not is_prose(re.sub(r"[(（]?https?:\S+", "", piece.text))
            ):
                return _ATTENDANCE.sub("", piece.text)
    near = head[max(dates_at - 2, 0) : min(dates_at + 3, first_talk)]
    for piece in near:
        text = piece.text
        days = written_days(text)
        text = text[days[-1].end :].strip(" ,、＠@") if days else text
        is_place = _PLACE.search(text) or (
            affiliation_score(text) > 2 and piece is not near[0] and not MEETING_WORD.search(text)
        )
        if is_place and not piece.field and len(text) < 120 and not is_prose(text):
            return text
    for piece in head[dates_at : min(dates_at + 2, first_talk)]:
        if found := _VENUE_IN_PROSE.search(piece.whole[:400]):
            return found[found.lastindex or 0]
    return ""
