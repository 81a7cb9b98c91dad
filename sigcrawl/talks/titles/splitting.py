"""Where one line passes from a title to its people, or from people to their title."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, KANJI, KATAKANA, SPEAKER_MARKS, is_bracketed
from sigcrawl.talks.titles.events import OFFICIAL_ROLE
from sigcrawl.talks.titles.scoring import title_score

_JOINTS = re.compile(
    rf"""
    (?=[\W〇])
    (?: (?P<quote> 「(?:[^「」]|「[^「」]*」)*+[」｣] | 『[^『』]*』 | ｢[^｢]*[」｣] | [“”"][^“”"]{{4,}}[”"] )
      | (?P<bracket> {BRACKET} )
      | (?P<by> ,?\s+ (?:presented\s|given\s)? (?=by\s+(?:[A-Z@]|\S+$|[^\x00-\x7f])) )
      | (?P<mark> (?<![,，、・]) (?<![,，、]\ ) (?=[{SPEAKER_MARKS}]) )
      | (?P<rule> \s* (?: [:：/／|｜…‥]+|\.{{3,}}|・{{2,}} | (?<=\s)[{DASH}]+(?=\s) | [{DASH}]{{2,}} ) \s* )
      | (?P<comma> \s* (?: [,，、;；．。?？] | (?<=\w\w|.[{JAPANESE}]) (?<!Inc|Ltd|niv) \.(?=\s) ) \s* )
      | (?P<gap> \s{{2,}} | [\u3000\t\n] )
      | (?P<space>
          (?<=[{JAPANESE}])\  | \ (?=[{JAPANESE}])
          | \ (?= [A-Z][\w.]*\ (?:[A-Z]\.\ |[a-z]{{2,3}}\ )? [A-Z]\w+ (?:[,，、]|\ and\ |\ ?[(（]) ) )
    )
    """,
    re.VERBOSE,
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
_MAY_HIDE_PEOPLE = re.compile(
    r"[「『｢“\"?？。．…]|[)）]\s*\w|\. | by | [-–—] |[a-z] [A-Z]\w+ [A-Z]\w+,"
).search
_SPACED_RULE = re.compile(rf"\s[{DASH}/|]\s").search
_PHRASE = re.compile(
    rf"""
    [{KANJI}{KATAKANA}] (?: を | に[おつよ関対向] | の[たァ-ヺ] | する | [のとへ][{KANJI}]{{5}} )
    | (?:\ [a-z]++){{4}}
    """,
    re.VERBOSE,
).search
_BRACKETS = re.compile(BRACKET)
_ENDS_MID_PHRASE = re.compile(r"(?:^| )(?:and|&|by|by [A-Z][\w.]*)$").search
_MARKUP = 0.8
_LAST_BRACKET = re.compile(f"{BRACKET}$").search
_LONGEST_BRACKET = 400
_EDGES = " \u3000\t\n,，、:：;；/／|｜"
_LEAST_PEOPLE = -2.0
_HOPELESS = -3.0
_SHORTEST_TITLE = 2
_SHORTEST = 8
_ODD_NAME = -1.5
_MOST_MISSES = 3
_MOST_JOINTS = 60
_JOINTS_NEAR_END = 20


class Split(NamedTuple):
    title: str
    people: str
    title_score: float
    people_score: float
    joint: float  # how plainly the line is cut there
    mark: str = ""  # the rule or colon at which it is cut

    @property
    def merit(self) -> float:
        return self.title_score + 0.7 * self.people_score + 0.4 * read_people(self.people).weight + self.joint


class _Joint(NamedTuple):
    start: int
    end: int
    weight: float
    mark: str


_IN_BRACKETS = _Joint(0, 0, 0.0, "")


def best_splits(text: str, cuts: Sequence[int]) -> tuple[Split | None, Split | None]:
    """The best reading as a title and then people, and the best as people and then a title."""
    if len(text) < _SHORTEST:
        return None, None
    whole = read_people(text)
    names = [person.mention.score for person in whole.found]
    if names and not whole.stray and min(names) >= CLEAR:
        return None, None
    if (names and max(names) > _ODD_NAME) or cuts or _MAY_HIDE_PEOPLE(text):
        joints = _joints(text, cuts)
        if len(joints) > _MOST_JOINTS:
            return _splits_of_long_list(text, joints)
        title_first = _best([(text[: joint.start], text[joint.end :], joint) for joint in reversed(joints)])
        people_first = _best([(text[joint.end :], text[: joint.start], joint) for joint in joints])
    else:
        title_first = people_first = None
    if text[-1] in ")）" and (last := _LAST_BRACKET(text, max(len(text) - _LONGEST_BRACKET, 1))):
        bracketed = _best([(text[: last.start()], last[0][1:-1], _IN_BRACKETS)])
        if bracketed and (title_first is None or bracketed.merit > title_first.merit):
            title_first = bracketed
    return title_first, people_first


def _splits_of_long_list(text: str, joints: list[_Joint]) -> tuple[Split | None, Split | None]:
    """A title is near one end of the line, so the cut is sought with only the people at that end."""
    head, tail = joints[_JOINTS_NEAR_END].start, joints[-_JOINTS_NEAR_END].end
    if people_score(text[head:tail]) < 0:
        return None, None
    title_first, people_first = best_splits(text[:head], ())[0], best_splits(text[tail:], ())[1]
    return (
        title_first and title_first._replace(people=title_first.people + text[head:]),
        people_first and people_first._replace(people=text[:tail] + people_first.people),
    )


def split_at(text: str, mark: str, title_first: bool) -> Split | None:
    """The line cut at this mark, if it has the mark just once and names someone on that side."""
    joints = [joint for joint in _joints(text, ()) if joint.mark == mark]
    if len(joints) != 1:
        return None
    before, after = text[: joints[0].start], text[joints[0].end :]
    return _best([(before, after, joints[0]) if title_first else (after, before, joints[0])])


def _best(readings: Iterable[tuple[str, str, _Joint]]) -> Split | None:
    """The people grow from one reading to the next, so the search ends once they stop being people."""
    best, misses, seen_people = None, 0, False
    for title, people, joint in readings:
        title, people = title.strip(_EDGES), people.strip(_EDGES)
        if len(title) < _SHORTEST_TITLE or _holds_a_phrase(people):
            break
        score = people_score(people)
        if score > _LEAST_PEOPLE:
            split = Split(title, people, _as_title(title), score, joint.weight, joint.mark)
            if split.title_score > _HOPELESS and (best is None or split.merit > best.merit):
                best = split
            misses, seen_people = 0, score > 1
        elif (misses := misses + 1) > (1 if seen_people else _MOST_MISSES):
            break
    return best


def _holds_a_phrase(people: str) -> bool:
    """Outside brackets. It would stay on that side at every further cut."""
    return _PHRASE(people) is not None and _PHRASE(_BRACKETS.sub("", people)) is not None


def _as_title(text: str) -> float:
    if _ENDS_MID_PHRASE(text[-20:]) or is_bracketed(text) or OFFICIAL_ROLE.search(text[-14:]):
        return _HOPELESS
    if not text.isascii() and affiliation_score(text) >= ORGANISATION:
        return _HOPELESS
    score = title_score(text)
    return max(score, -0.3) if score > -1.6 else score


def _joints(text: str, cuts: Sequence[int]) -> list[_Joint]:
    joints: dict[int, _Joint] = {}
    enclosed = []

    def add(start: int, end: int, weight: float, mark: str = "") -> None:
        while start and text[start - 1] in _EDGES:
            start -= 1
        if start and end < len(text):
            other = joints.get(start)
            joints[start] = (
                _Joint(start, max(end, other.end), max(weight, other.weight) + 0.2, mark or other.mark)
                if other
                else _Joint(start, end, weight, mark)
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
            mark = found[0].strip() if kind == "rule" else ""
            weight = _WEIGHTS["by" if len(mark) > 2 else "rule" if stop else kind]  # dot leaders are plain
            add(start + (stop and text[start] in "?？"), end, weight, mark)
    for cut in cuts[:_MOST_JOINTS]:
        if not any(cut in span for span in enclosed):
            add(cut, cut, _MARKUP)
    if _SPACED_RULE(text):  # where a dash or a bar parts the line, its commas do not
        return sorted(j._replace(weight=j.weight - 1) if j.weight < 0 else j for j in joints.values())
    return sorted(joints.values())
