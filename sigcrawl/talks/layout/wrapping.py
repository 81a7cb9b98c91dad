"""Lines that were wrapped inside a bracket, a quotation or a name, joined again."""

import re

from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.characters import SPEAKER_MARKS, has_japanese, unwrap
from sigcrawl.talks.layout.lines import Line
from sigcrawl.talks.layout.markup import Marked

_BRACKETS = re.compile("[()（）「」『』]").findall
_OPENERS = "(（「『"
_LISTS_PEOPLE = re.compile(rf"[)）]\s?[,，、・]|[{SPEAKER_MARKS}]").search
_BETWEEN_NAMES = re.compile(rf"[,，、・()（）\n^{SPEAKER_MARKS}]")
_MOST_WRAPS = 3
_LONGEST = 400
_FULL_LINE = 28  # bytes of UTF-8


def join_wrapped(lines: list[tuple[Line, Marked]]) -> list[tuple[Line, Marked]]:
    joined = []
    at = 0
    while at < len(lines):
        line, marked = lines[at]
        at += 1
        while taken := _wraps(marked.text, lines[at : at + _MOST_WRAPS]):
            marked = marked._replace(
                text="\n".join([marked.text, *(more.text for _, more in lines[at : at + taken])])
            )
            at += taken
        joined.append((line, marked))
    return joined


def _wraps(text: str, following: list[tuple[Line, Marked]]) -> int:
    """How many of the following lines belong to this one."""
    if not following or following[0][0].cohesion < 0 or len(text) > _LONGEST:
        return 0
    if not _is_open(text):
        line, more = following[0]
        return line.place > 0 and (_is_cut_in_name(text, more.text) or _is_last_letter(text, more.text))
    for taken, (line, more) in enumerate(following, 1):
        text += more.text
        if line.cohesion < 0:
            break
        if not _is_open(text):
            return taken
    return 0


def _is_cut_in_name(text: str, following: str) -> bool:
    stretches = _BETWEEN_NAMES.split(text.lstrip(SPEAKER_MARKS))
    is_full_list = len(text.encode()) >= _FULL_LINE and _LISTS_PEOPLE(text)
    if not is_full_list and (len(stretches) == 1 or name_score(stretches[0]) < 1):
        return False
    left, right = stretches[-1].strip(), _BETWEEN_NAMES.split(following, 1)[0].strip()
    return bool(left and right) and name_score(unwrap(f"{left}\n{right}")) > max(name_score(right), 0.0)


def _is_last_letter(text: str, following: str) -> bool:
    """One letter has no role by itself."""
    return len(following) == 1 and len(text.encode()) >= _FULL_LINE and bool(has_japanese(following))


def _is_open(text: str) -> bool:
    depth = 0
    for char in _BRACKETS(text):
        depth = depth + 1 if char in _OPENERS else max(depth - 1, 0)
    return depth > 0
