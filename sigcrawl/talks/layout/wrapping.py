"""Lines that were wrapped inside a bracket, a quotation or a name, joined again."""

import re

from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.characters import SPEAKER_MARKS, has_japanese, unwrap
from sigcrawl.talks.layout.lines import Piece

_BRACKETS = re.compile("[()（）「」『』]").findall
_OPENERS = "(（「『"
_BETWEEN_NAMES = re.compile(rf"[,，、・()（）\n^{SPEAKER_MARKS}]")
_MOST_WRAPS = 3
_LONGEST = 400
_FULL_LINE = 28  # bytes of UTF-8


def join_wrapped(pieces: list[Piece]) -> list[Piece]:
    joined = pieces[:1]
    at = 1
    while at < len(pieces):
        piece, last = pieces[at], joined[-1]
        taken = piece.cohesion >= 0 and len(last.text) <= _LONGEST and _wraps(last.text, pieces, at)
        if taken:
            more = "".join([f"\n{each.text}" for each in pieces[at : at + taken]])
            last.whole = last.text = last.text + more
            last.tail = 0
        else:
            joined.append(piece)
        at += taken or 1
    return joined


def _wraps(text: str, pieces: list[Piece], at: int) -> int:
    """How many of the pieces from this place on belong to the text before them."""
    if not _is_open(text):
        more = pieces[at]
        return more.line.place > 0 and (_is_cut_in_name(text, more.text) or _is_last_letter(text, more.text))
    for taken, more in enumerate(pieces[at : at + _MOST_WRAPS], 1):
        text += more.text
        if more.cohesion < 0:
            break
        if not _is_open(text):
            return taken
    return 0


def _is_cut_in_name(text: str, following: str) -> bool:
    if not (following[:1].isalpha() and _BETWEEN_NAMES.search(text)) or text[-1] in ",，、・)）。":
        return False
    left, right = _BETWEEN_NAMES.split(text)[-1].strip(), _BETWEEN_NAMES.split(following, 1)[0].strip()
    if right == following and " " in left and name_score(left) > 1:
        return False  # a word alone under a whole name is likelier a company
    return bool(left and right) and name_score(unwrap(f"{left}\n{right}")) > max(name_score(right), 0.0)


def _is_last_letter(text: str, following: str) -> bool:
    """One letter has no role by itself."""
    return len(following) == 1 and len(text.encode()) >= _FULL_LINE and bool(has_japanese(following))


def _is_open(text: str) -> bool:
    depth = 0
    for char in _BRACKETS(text):
        depth = depth + 1 if char in _OPENERS else max(depth - 1, 0)
    return depth > 0
