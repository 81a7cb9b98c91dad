"""Where one line passes from a title to its people, or from people to their title."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, SPEAKER_MARKS
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.titles.events import OFFICIAL_ROLE
from sigcrawl.talks.titles.scoring import title_score

_JOINTS = re.compile(
    r"(?=[\W〇])(?:(?P<quote>「(?:[^「」]|「[^「」]*」)*+[」｣]|『[^『』]*』|｢[^｢]*[」｣]"
    r"|[“”\"][^“”\"]{4,}[”\"])"
    rf"|(?P<bracket>{BRACKET})"
    rf"|(?P<by>,?\s+(?:presented\s|given\s)?(?=by\s+(?:[A-Z@]|\S+$|[^\x00-\x7f])))"
    rf"|(?P<mark>(?<![,，、・])(?<![,，、] )(?=[{SPEAKER_MARKS}]))"
    rf"|(?P<rule>\s*(?:[:：/／|｜…‥]+|\.{{3,}}|・{{2,}}|(?<=\s)[{DASH}]+(?=\s)|[{DASH}]{{2,}})\s*)"
    rf"|(?P<comma>\s*(?:[,，、;；．。?？]|(?<=\w\w)\.(?=\s))\s*)"
    rf"|(?P<gap>\s{{2,}}|[\u3000\t\n])"
    rf"|(?P<space>(?<=[{JAPANESE}]) | (?=[{JAPANESE}])| (?=[A-Z][\w.]* (?:[A-Z]\. "
    r"|[a-z]{2,3} )?[A-Z]\w+(?:[,，、]| and | ?[(（]))))"
)
_WEIGHTS = {
    "quote": 1.0,
    "bracket": 0.3,
    "by": 1.2,
    "mark": 1.2,
    "rule": 0.3,
    "comma": -0.5,
    "gap": 0.3,
    "space": -0.6,
}
_MID_SENTENCE = re.compile(
    r"(?:氏|様|先生|さん)\s*[にのがはを]|(?:「.*」)?(?:[とをがはのに][^ぁ-ん]|による)|(?:by|and)$|by [A-Z]"
    r"|[(（][^()（）]*[)）]\s*[A-Z][a-z]|[(（].*[)）]$"
).match
_MAY_HIDE_PEOPLE = re.compile(r"[(（「『｢“\"?？。．…]|\. | by | [-–—] |[a-z] [A-Z]\w+ [A-Z]\w+,").search
_HALF_A_NAME = re.compile(r"\bby [A-Z][\w.]*$").search
_MARKUP = 0.8
_IN_BRACKETS = 0.0
_EDGES = " \u3000\t\n,，、:：;；/／|｜"
_LEAST_PEOPLE = -2.0
_HOPELESS = -3.0
_MOST_MISSES = 3
_MOST_JOINTS = 120


class Split(NamedTuple):
    title: str
    people: str
    title_score: float
    people_score: float
    joint: float  # how plainly the line is cut there

    @property
    def merit(self) -> float:
        return self.title_score + 0.7 * self.people_score + 0.4 * read_people(self.people).weight + self.joint


class _Joint(NamedTuple):
    start: int
    end: int
    weight: float


def best_splits(piece: Piece) -> tuple[Split | None, Split | None]:
    """The best reading as a title and then people, and the best as people and then a title."""
    text = piece.text
    if not (read_people(text).authors or piece.cuts or _MAY_HIDE_PEOPLE(text)):
        return None, None
    joints = _joints(text, piece.cuts)
    if not joints or len(joints) > _MOST_JOINTS:
        return None, None
    title_first = _best((text[: joint.start], text[joint.end :], joint.weight) for joint in reversed(joints))
    people_first = _best((text[joint.end :], text[: joint.start], joint.weight) for joint in joints)
    if text[-1] in ")）" and joints[-1].end < len(text) and text[joints[-1].end] in "(（":
        bracketed = _best(iter([(text[: joints[-1].start], text[joints[-1].end + 1 : -1], _IN_BRACKETS)]))
        title_first = max(filter(None, (title_first, bracketed)), key=lambda split: split.merit, default=None)
    return title_first, people_first


def _best(readings: Iterator[tuple[str, str, float]]) -> Split | None:
    """The people grow from one reading to the next, so the search ends once they stop being people."""
    best, misses, seen_people = None, 0, False
    for title, people, weight in readings:
        title, people = title.strip(_EDGES), people.strip(_EDGES)
        score = people_score(people) if people and title else _HOPELESS
        if score > _LEAST_PEOPLE:
            split = Split(title, people, _as_title(title), score, weight)
            if split.title_score > _HOPELESS and (best is None or split.merit > best.merit):
                best = split
            misses, seen_people = 0, score > 1
        elif (misses := misses + 1) > (1 if seen_people else _MOST_MISSES):
            break
    return best


def _as_title(text: str) -> float:
    score = title_score(text)
    if text.endswith((" and", " &")) or _HALF_A_NAME(text) or OFFICIAL_ROLE.search(text[-14:]):
        return _HOPELESS
    return (max(score, -0.3) if score > -1.6 else score) - 4.0 * bool(_MID_SENTENCE(text))


def _joints(text: str, cuts: Sequence[int]) -> list[_Joint]:
    joints: dict[int, _Joint] = {}
    enclosed = []

    def add(start: int, end: int, weight: float) -> None:
        while start and text[start - 1] in _EDGES:
            start -= 1
        if start and end < len(text):
            other = joints.get(start)
            joints[start] = (
                _Joint(start, max(end, other.end), max(weight, other.weight) + 0.2)
                if other
                else _Joint(start, end, weight)
            )

    for found in _JOINTS.finditer(text):
        kind = found.lastgroup or ""
        start, end = found.span()
        if kind in ("quote", "bracket"):
            enclosed.append(range(start + 1, end))
            leads = kind == "quote" or text[end:].lstrip().startswith(tuple(SPEAKER_MARKS))
            add(start, start, _WEIGHTS["quote"] if leads else -1.0)
            add(end, end, _WEIGHTS[kind])
        else:
            stop = kind == "comma" and text[start] in ".?？．。"
            add(start + (stop and text[start] in "?？"), end, _WEIGHTS["rule" if stop else kind])
    for cut in cuts[:_MOST_JOINTS]:
        if not any(cut in span for span in enclosed):
            add(cut, cut, _MARKUP)
    return sorted(joints.values())
