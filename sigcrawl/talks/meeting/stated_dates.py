"""The dates that a page gives its meeting, as against its deadlines, its news and its update stamps."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from sigcrawl.records.programs import Basis
from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import Day, has_day, other_occasion, written_days
from sigcrawl.talks.meeting.hosts import MEETING_WORD, edition_in, find_ordinal, names_another
from sigcrawl.talks.meeting.moves import current_days, may_give_status
from sigcrawl.talks.meeting.surroundings import Found, Surroundings, is_in_margin, is_link, is_stamp

_LEAST_SCORE = 1.1  # what a statement must score to outweigh the program's own day headings
_NEAR_NAME = 6
_FIRST_FACTS = 3  # lines after the name, where any caption may be the meeting's
SENTENCE_END = re.compile(r"。|．(?!\d)|[!！]|(?<=[a-z\d]{4})\. (?=[A-Z])")
# Labels that are no field names: they head both the dates and the venue, or one row among deadlines.
_LABEL = re.compile(
    r"""\W*+(?:[\d.\s]*+(?:開催)?(?:(?:日時|日程|期日|会期)\s?(?:[・と、/]|および|及び)\s?(?:開催)?(?:場所|会場)
      |(?:場所|会場)\s?[・と、/]\s?(?:日時|日程))
    |(?:Dates?|Time|When)\ (?:and|&)\ (?:Venue|Place|Location|Where)|(?:Venue|Place)\ (?:and|&)\ Dates?
    |(?:Main\ )?(?:Workshop|Conference|Symposium|Meeting|Event)(?:\ (?:dates?|days?))?(?=\s*[:：]|$)
    |(?:Workshop|Conference|Symposium|Meeting|Event)\ (?:dates?|days?)
    |(?:本会議|研究会|シンポジウム|ワークショップ)(?:開催日?|当日)?(?=\s*[:：]|$)|開催(?=\s*[:：]|$))""",
    re.VERBOSE | re.IGNORECASE,
)
_PROCEDURE = re.compile(
    r"""募集|受付|追記|開始|終了|採否|採録|査読|原稿|参加費|料金|\d円|予備戦|本戦|まで\W*$|[〜～~]$
    |camera|accept|review|rebuttal|early|late\b|fees?\b|open|clos|extend|announc|availab|AoE""",
    re.VERBOSE | re.IGNORECASE,
)
_OTHER_DATES_HEADING = re.compile(
    r"重要|申し?込|投稿|募集要|参加費|登録|締め?切|新着|お知らせ|更新|ニュース|履歴|important|news?\b|update|regist",
    re.IGNORECASE,
)
is_held = re.compile(r"開催(?!案内|報告|概要|の)|開き|held|takes? place|took place").search
_SURE_LABEL = re.compile("日時|開催|会期")
_CAPTION = re.compile(r"\D{2,24}[:：]\s*")
_OF_MEETING = re.compile(rf"{MEETING_WORD.pattern}|開催|実施|[日期]\W*$|(?i:date|day|when)", re.VERBOSE)
_NUMERIC = re.compile(r"[\d\s./\-:]+")
_EITHER = re.compile(r"\d\w*,? or \d|日\W*(?:または|もしくは)|during|TB[AD]")


def find_dates(page: Surroundings, name: Found) -> list[Found]:
    """The best statement first, and then the others that give the same days."""
    held = {day[1:3] for text in page.days for day in written_days(text)}
    dated = [piece for _, piece in page.own if piece.day and not piece.field and len(piece.text) < 12]
    labels = {piece.line.label for piece in dated if piece.day in page.days}
    headings = [piece.day for piece in dated if piece.line.label in labels]
    written = "\n".join(dict.fromkeys([*page.days, *headings])) if held else _overview_days(page)
    by_headings = Found(_LEAST_SCORE + 0.5 * bool(held), written, name.at, Basis.DAY_HEADINGS)
    scored: list[tuple[Found, object]] = [(by_headings, None)]
    for found in () if page.is_of_side_event else _statements(page, name):
        days, has_moved = current_days(found.text)
        if not days:
            continue
        score = found.score + 0.8 * bool(days[0].year) + 0.8 * (len(days) > 1)
        score += 1.0 * (0 <= found.at - name.at < _NEAR_NAME)
        score += 5.0 if has_moved else _agreement(days, held)
        scored.append((found._replace(score=score), days[0][1:3]))
    scored.sort(key=lambda each: -each[0].score)
    return [found for found, first in scored if first == scored[0][1]]


def _overview_days(page: Surroundings) -> str:
    """The days of a timetable that stands apart from the talks, or of one whose talks were not found."""
    days = [
        piece.day
        for piece, following in pairwise(page.pieces)
        if piece.day and not piece.field and len(piece.text) < 12
        if following.time or following.field == "time"
    ]
    return "\n".join(dict.fromkeys(days)) if page.program else ""


def _agreement(days: list[Day], held: set[tuple[int, int]]) -> float:
    first, last = min(day[1:3] for day in days), max(day[1:3] for day in days)
    covered = [first <= day <= last for day in held]
    return 0.0 if not held else 1.5 if all(covered) else -1.5 if any(covered) else -3.0


def _statements(page: Surroundings, name: Found) -> Iterator[Found]:
    yield Found(0.0, page.title, name.at, Basis.HEADING)
    for at, piece in page.own:
        if piece.field == "dates" or (at not in page.program and _LABEL.match(piece.whole)):
            yield from _labelled(page, at)
        elif not (at in page.program or piece.field or piece.struck) and has_day(piece.whole, 0, 200):
            yield from _unlabelled(page, at, name)


def _labelled(page: Surroundings, at: int) -> Iterator[Found]:
    if page.heads_column(at) and not any(piece.field == "venue" for piece in page.row(at)):
        return  # a table of deadlines or of fees
    value = list(dropwhile(lambda piece: not written_days(piece.whole), page.value(at)))
    value = [piece for piece in value if piece.day or written_days(piece.whole)]  # `25日(木)` may follow
    lines = [before_other_dates(unstruck(piece)) for piece in value]
    more = [line for line in lines[1:] if len(line) < 48 and (line[:1] not in "(（" or current_days(line)[1])]
    if not lines or not lines[0] or _EITHER.search(lines[0]):
        return
    label, first = page.pieces[at], page.pieces.index(value[0], at)
    if first > at + 1 and _is_captioned_otherwise(page, first, ""):
        return  # the label heads a list of deadlines
    is_of_procedure = label.field and _is_under_other_dates(page, at) and not _SURE_LABEL.search(label.whole)
    if page.follows_side_event(at) or (is_of_procedure and "期間" in label.whole):
        return
    score = (1.0 if is_of_procedure else 3.5) + page.prominence(at) - 2.0 * is_in_margin(value[0])
    basis = Basis.PROSE if score < 2.5 else Basis.LABELLED
    yield Found(score, "\n".join(lines[:1] + more), first, basis)


def _is_under_other_dates(page: Surroundings, at: int) -> bool:
    heading = page.heading_over(at)
    return bool(_OTHER_DATES_HEADING.search(heading)) and not MEETING_WORD.search(heading)


def unstruck(piece: Piece) -> str:
    """The text, with an arrow after a date that is struck out."""
    text = piece.whole
    for run in piece.line.runs:
        if run.path.struck and (struck := run.text.strip()) and has_day(struck):
            text = (
                text.replace(struck, "", 1)
                if text.endswith(struck)
                else text.replace(struck, f"{struck} 変更 →", 1)
            )
    return text


def before_other_dates(line: str) -> str:
    """The line up to a remark about a deadline or a banquet. Empty if its only date is that remark's."""
    other = other_occasion(line)
    if other is None:
        return line
    head = line[: other.start()]
    days = written_days(head)
    gap = head[days[-1].end :] if days else ""
    opens_remark = gap.endswith(("(", "（")) and has_day(line, other.end())
    return head if opens_remark or re.search(r"[※(（,，、/\s]", gap[:-1]) else ""


def _unlabelled(page: Surroundings, at: int, name: Found) -> Iterator[Found]:
    piece = page.pieces[at]
    sentences = SENTENCE_END.split(unstruck(piece)[:400])
    sentence = next(filter(written_days, filter(has_day, sentences)), "")
    if not sentence or other_occasion(sentence) or _EITHER.search(sentence):
        return
    if names_another(sentence, name.text):
        return
    score = page.prominence(at) - 2.0 * is_link(piece) - 0.5 * is_in_margin(piece)
    if current_days(sentence)[1]:
        if not _PROCEDURE.search(sentence):
            yield Found(score, sentence, at, Basis.CHANGED)
        return
    days = written_days(sentence)
    rest = sentence[days[-1].end :]
    is_bare = len(days) == 1 and days[0].weekday is None and not (days[0].start or rest)
    if is_bare and not page.program and ("変更" in name.text or may_give_status(name.text)):
        return  # the day on which the change was posted
    says_held = bool(is_held(sentence))
    beside = [each.whole for each in _beside(page, at)]
    if any(map(_LABEL.match, beside)):
        yield Found(score + 3.0, sentence, at, Basis.LABELLED)
        return
    is_news = days[0].start < 3 and len(days) == 1 and (rest.lstrip(" )）]")[:1] in ":：" and len(rest) > 4)
    if is_news or at in page.news or any(other_occasion(text) or _PROCEDURE.search(text) for text in beside):
        return
    if not says_held and (_PROCEDURE.search(sentence) or _is_under_other_dates(page, at)):
        return
    is_near_name = 0 <= at - name.at < _NEAR_NAME
    is_first_fact = is_near_name and at - name.at < _FIRST_FACTS and piece.line.tag != "dd"
    if is_stamp(piece) or (
        not is_first_fact and _is_captioned_otherwise(page, at, sentence[: days[0].start])
    ):
        return
    is_plain = len(days) == 1 and _NUMERIC.fullmatch(sentence) is not None  # as update stamps are
    is_whole_line = days[0].weekday is not None and len(rest) + days[0].start < 24
    is_sure = (says_held or is_near_name or is_whole_line) and not (is_plain or is_in_margin(piece))
    basis = Basis.HEADING if is_sure else Basis.PROSE
    score += 0.6 * (says_held and days[0].weekday is not None)  # which a post's own date seldom has
    score += 0.6 * says_held + 0.3 * is_whole_line - 0.8 * is_plain - 0.3 * (len(sentences) > 1)
    yield Found(score, sentence, at, basis)


def _is_captioned_otherwise(page: Surroundings, at: int, lead: str) -> bool:
    """A word before a colon, or a list's term, says what the date is, and names no meeting."""
    terms = _beside(page, at) if not lead and page.pieces[at].line.tag == "dd" else []
    caption = terms[0].whole if terms else lead if _CAPTION.fullmatch(lead) else ""
    return bool(caption) and not (_OF_MEETING.search(caption) or find_ordinal(caption) or edition_in(caption))


def _beside(page: Surroundings, at: int) -> list[Piece]:
    """What says which date this is: the rest of its row, its term, or a label on the line before."""
    if row := page.row(at):
        return [piece for piece in row if len(piece.whole) < 60]
    piece, before, after = page.pieces[at], page.pieces[at - 1 : at], page.pieces[at + 1 : at + 2]
    if piece.line.tag == "dt":
        return after
    return [
        each
        for each in before
        if len(each.whole) < 40 and not written_days(each.whole) and not is_link(each)
        if piece.line.tag == "dd" or each.whole.endswith((":", "："))
    ]
