"""The name that a page gives its meeting."""

import re
from collections.abc import Iterator

from sigcrawl.records.programs import Basis
from sigcrawl.talks.layout.lines import HEADINGS, Piece
from sigcrawl.talks.meeting.dates import has_day
from sigcrawl.talks.meeting.hosts import (
    MEETING_WORD,
    ORDINAL,
    SENTENCE,
    edition_in,
    find_ordinal,
    hosts_in,
    name_in_sentence,
)
from sigcrawl.talks.meeting.surroundings import HEAD_PIECES, Found, Surroundings, is_in_margin, is_link

LONGEST_NAME = 160
_MOST_HOSTS = 6

OTHER_MEETING = re.compile(
    r"""次回|前回|過去|併設|併催|連続(?:して)?開催|Next|Previous|Past|Main\ Conference
    |(?P<after>(?i:in\ conjunction|co-?located|part\ of|held\ with))""",
    re.VERBOSE,
)
_PROGRAM_HEADING = re.compile(
    r"第\s?\d+\s?回|プログラム\W*$|[Pp]rogram(?:me)?\W*$|Schedule|Timetable|Talks|Papers|Session"
)
_GENERIC = re.compile(
    r"""\W*(?:(?:Workshop|Conference|Meeting|Symposium|研究会|大会|シンポジウム)\s?)?(?:開催|発表|講演)?
    (?:Program(?:me)?|Schedule|Information|Organi[sz]ers|Dates?|Overview|プログラム|スケジュール|一覧|概要)?\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_SIG = re.compile(r".{3,}(?<![ぁ-ん])研究会")  # not これまでの研究会
_UNFINISHED = re.compile(r"(?:\b(?:on|of|for|and|in|the)|[・&,]|に関する|ための)$", re.IGNORECASE)


def is_meeting_page(pieces: list[Piece]) -> bool:
    return any(
        piece.field in ("dates", "venue")
        or (len(piece.whole) < 60 and _PROGRAM_HEADING.search(piece.whole) and not is_link(piece))
        for piece in pieces[:HEAD_PIECES]
    )


def find_name(page: Surroundings) -> Found:
    """A heading that only numbers the meeting gives way to one with that number and the SIG's name too."""
    names = sorted(_names(page), key=lambda found: -found.score)
    hosts = hosts_in(names[0].text)
    if len(hosts) == 1 and not hosts[0].sig:
        for found in names:
            is_fuller = [host.number for host in hosts_in(found.text) if host.sig] == [hosts[0].number]
            if is_fuller and found.basis is Basis.HEADING and found.score > names[0].score - 1:
                return found
    return names[0]


def find_site_sig(pieces: list[Piece], title: str) -> str | None:
    """The SIG that the page's main heading or its title names, with no number."""
    texts = (*(piece.whole for piece in pieces[:HEAD_PIECES] if piece.line.tag == "h1"), title)
    sigs = (
        host.sig
        for text in texts[:3]
        for host in hosts_in(text[:LONGEST_NAME])
        if host.sig and not host.number
    )
    return next((sig for sig in sigs if _PLAIN_SIG.fullmatch(sig) and not OTHER_MEETING.search(sig)), None)


def _names(page: Surroundings) -> Iterator[Found]:
    yield Found(_name_score(page.title) + 1.2 if page.title else 0.0, page.title, 0, Basis.HEADING)
    head = page.pieces[: min(page.program.start, HEAD_PIECES)]
    timetable = next((at for at, piece in enumerate(head) if _is_slot(piece)), len(head))
    own = (
        (at, piece)
        for at, piece in enumerate(head)
        if at not in page.listed and at not in page.news
        if not (page.title and is_link(piece))  # a menu's, which only a page with no title may have to go by
    )
    for before, (at, piece) in enumerate(own):
        text, is_heading = piece.whole, piece.line.tag in HEADINGS
        if len(text) > LONGEST_NAME or (piece.day and not piece.text):
            continue
        is_name = MEETING_WORD.search(text) or find_ordinal(text) or (is_heading and edition_in(text))
        if not (is_name or (piece.line.tag == "h1" and not piece.field)):
            continue
        if at + 1 < len(head) and _goes_on(text, piece, head[at + 1]):
            text += " " + head[at + 1].whole
        elif find_ordinal(text):
            text = "・".join(_joint_hosts(head[at : at + _MOST_HOSTS]))
        name = name_in_sentence(text)
        score = _name_score(name) + (1.5 if is_heading else 1.3 if before < 8 and not piece.field else 0.0)
        score -= 4.5 * (is_link(piece) or piece.struck) + 2.0 * (is_in_margin(piece) or at >= timetable)
        if name == text and not SENTENCE.search(text):
            yield Found(score, text, at, Basis.HEADING)
        else:
            leads = text.find(name) < 3 and not OTHER_MEETING.search(text)
            yield Found(score - (1.4 if leads else 3.5), name, at, Basis.PROSE)


def _is_slot(piece: Piece) -> bool:
    return bool(piece.time) and not (piece.day or piece.field or has_day(piece.whole))


def _goes_on(text: str, piece: Piece, following: Piece) -> bool:
    """A name that is broken over two lines."""
    if following.field or following.day or len(following.whole) > LONGEST_NAME:
        return False
    if ORDINAL.fullmatch(text) or _UNFINISHED.search(text):
        return True
    is_open = text.count("（") + text.count("(") > text.count("）") + text.count(")")
    in_one_heading = piece.line.tag in HEADINGS and piece.line.runs[0].block == following.line.runs[0].block
    return is_open or (in_one_heading and bool(find_ordinal(text)) != bool(MEETING_WORD.search(text)))


def _joint_hosts(pieces: list[Piece]) -> Iterator[str]:
    """The first line, and each like line after it that numbers another SIG's meeting."""
    yield pieces[0].whole
    sigs = {host.sig for host in hosts_in(pieces[0].whole)}
    for piece in pieces[1:]:
        text = piece.text
        is_alike = piece.line.label == pieces[0].line.label and piece.cohesion >= 0 and not is_link(piece)
        if not (is_alike and len(text) < LONGEST_NAME and find_ordinal(text)) or has_day(text):
            return
        own = {host.sig for host in hosts_in(text)}
        are_new_sigs = all(sig and sig.endswith("研究会") and sig not in sigs for sig in own)
        if not are_new_sigs or SENTENCE.search(text) or OTHER_MEETING.search(text):
            return
        sigs |= own
        yield text


def is_generic(name: str) -> bool:
    return _GENERIC.fullmatch(name) is not None


def _name_score(text: str) -> float:
    if is_generic(text):
        return -1.0
    score = 3.0 * bool(find_ordinal(text)) + bool(MEETING_WORD.search(text))
    score += 0.0 if score > 1 else bool(edition_in(text))
    other = OTHER_MEETING.search(text)
    own = text[: other.start()] if other and other["after"] else ""
    is_of_other = other and not (MEETING_WORD.search(own) or edition_in(own))
    return score - 4.0 * bool(is_of_other)
