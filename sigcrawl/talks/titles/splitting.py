"""Where one line passes from a title to its people, or from people to their title."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.parts import Part
from sigcrawl.talks.authors.people import People, people_in, read_people
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.authors.screening import holds_a_phrase, may_name_someone
from sigcrawl.talks.authors.tokens import Token, enclosures, tokens_of
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, SPEAKER_MARKS, has_japanese, is_bracketed
from sigcrawl.talks.titles.events import ends_in_office
from sigcrawl.talks.titles.scoring import title_score

# The places between words, besides the signs that part a line's tokens.
_BETWEEN_WORDS = re.compile(
    rf"""
    (?=[\s.．。?？])
    (?: (?P<by> \s+ (?:presented\s|given\s)? (?=by\s+(?:[A-Z@]|\S+$|[^\x00-\x7f])) )
      | (?P<stop> (?: [．。] | (?<=\w\w|.{JAPANESE}) (?<!Inc|Ltd|niv) \.(?=\s) | [?？] ) \s* )
      | (?P<gap> \s{{2,}} | [\u3000\t] )
      | (?P<space>
          (?<={JAPANESE})\  | \ (?={JAPANESE})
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
    "stop": 0.3,
    "comma": -0.5,
    "gap": 0.3,
    "space": -0.6,
}
_SPACED_RULE = re.compile(rf"\s[{DASH}/|]\s").search
_ENDS_MID_PHRASE = re.compile(r"(?:^| )(?:and|&|by|by [A-Z][\w.]*)$").search
_ENDS_LIST = re.compile(rf"""[「」『』“”":：/／|｜.．…{DASH}]""").search
_MARKUP = 0.8
_OPENS_WITH_PLACE = re.compile(r"""[(（@] | [^|"“「]{2,24} (?: \ \| | ,\ ["“「] )""", re.VERBOSE).match
_BEFORE_PLACE = -1.5  # what stands apart between a name and a title is likelier the name's affiliation
_LAST_BRACKET = re.compile(f"{BRACKET}$").search
_LONGEST_BRACKET = 400
_EDGES = " \u3000\t\n,，、:：;；/／|｜"
_LEAST_PEOPLE = -2.0
_HOPELESS = -3.0
_SHORTEST_TITLE = 2
_SHORTEST = 8
_LIKELY_NAME = 0.8
_MOST_MISSES = 3
_MOST_JOINTS = 60
_FEW_JOINTS = 6


class Split(NamedTuple):
    title: str
    people: str
    title_score: float
    people_score: float
    joint: float  # how plainly the line is cut there
    merit: float


Splits = tuple[Split | None, Split | None]  # as a title and then people, and as people and then a title
NO_SPLITS: Splits = None, None

_Joint = tuple[int, int, float]  # its start, its end and its weight


def best_splits(text: str, cuts: Sequence[int], whole: People) -> Splits:
    """`cuts` are where its markup changes, and `whole` is its reading as people alone."""
    is_all_people = whole.names and not whole.stray and all(map(_is_no_title, whole.names))
    if len(text) < _SHORTEST or (is_all_people and (whole.is_plain or not _SPACED_RULE(text))):
        return NO_SPLITS
    joints = _joints(text, cuts)
    # No joint inside the list of people at either end need be tried.
    parts = whole.parts or (read_people(text).parts if len(joints) > _FEW_JOINTS else [])
    first, last = _last_of_list(text, parts), _last_of_list(text, reversed(parts))
    # Nor need a line be read the other way round if it has people at one end only.
    before = [each for each in joints if not last or each[0] <= last.start]
    after = [each for each in joints if not first or each[1] >= first.end]
    title_first = _best(text, before, title_first=True) if last or not first else None
    return title_first, _best(text, after, title_first=False) if first or not last else None


def _is_no_title(name: Part) -> bool:
    """Capitals say less than kanji do."""
    return name.score >= (_LIKELY_NAME if has_japanese(name.text) else CLEAR)


def _last_of_list(text: str, parts: Iterable[Part]) -> Part | None:
    """The last name that surely belongs to the list of people with which these parts begin."""
    sure = name = before = None
    for part in parts:
        between = text[min(part.end, before.end) : max(part.start, before.start)] if before else ""
        if _ENDS_LIST(between) or (part.kind == "bare" and part.score < ORGANISATION):
            break
        if part.kind == "name":
            # A title may look like a name, but not amid names.
            sure = part if _is_no_title(part) else name if name and name.score > 1 else sure
            name = part
        before = part
    return sure


def best_split(text: str, title_first: bool) -> Split | None:
    """Of a line that is known to hold both, however much it looks like a title or people alone."""
    return _best(text, _joints(text, ()), title_first)


def _in_last_bracket(text: str) -> Split | None:
    bracket = _last_bracket(text)
    title, names = text[:bracket].strip(_EDGES), text[bracket + 1 : -1].strip(_EDGES)
    is_likely = len(title) >= _SHORTEST_TITLE and not holds_a_phrase(names) and may_name_someone(names)
    return _split(title, names, read_people(names), 0.0) if is_likely else None


def _best(text: str, joints: list[_Joint], title_first: bool) -> Split | None:
    """The people grow from one joint to the next, so the search ends once they stop being people."""
    best, misses = _in_last_bracket(text) if title_first else None, 0
    tokens, first, last = tokens_of(text), len(text) - len(text.lstrip(_EDGES)), len(text.rstrip(_EDGES))
    for start, end, weight in (joints[::-1] if title_first else joints)[:_MOST_JOINTS]:
        before, after = text[first:start], text[end:last].lstrip(_EDGES)
        title, names = (before, after) if title_first else (after, before)
        if len(title) < _SHORTEST_TITLE or holds_a_phrase(names):
            break
        span = (last - len(after), last) if title_first else (first, start)
        people = people_in(text, tokens, *span)
        if people.score > _LEAST_PEOPLE:
            lacks_place = not title_first and not people.names[-1].affiliation
            if lacks_place and _OPENS_WITH_PLACE(title):
                weight += _BEFORE_PLACE
            split = _split(title, names, people, weight, may_end_in_place=lacks_place and weight > 0)
            if split and (best is None or split.merit > best.merit):
                best = split
            misses = _MOST_MISSES - 1 if people.score > 1 else 0
        elif (misses := misses + 1) > _MOST_MISSES:
            break
    return best


def _split(
    title: str, names: str, people: People, weight: float, may_end_in_place: bool = False
) -> Split | None:
    if people.score + min(weight, 0.0) <= _LEAST_PEOPLE:
        return None
    score = _as_title(title_and_affiliation(title)[0] if may_end_in_place else title)
    merit = score + 0.7 * people.score + 0.4 * people.weight + weight
    return Split(title, names, score, people.score, weight, merit) if score > _HOPELESS else None


def title_and_affiliation(text: str) -> tuple[str, str]:
    """In `Speaker: Title (University)`, the bracket is the speaker's."""
    bracket = _last_bracket(text)
    is_place = bracket and affiliation_score(text[bracket + 1 : -1]) >= ORGANISATION
    return (text[:bracket].rstrip(), text[bracket + 1 : -1]) if is_place else (text, "")


def _last_bracket(text: str) -> int:
    """Where the bracket opens that ends the text, or 0."""
    found = text[-1:] in ")）" and _LAST_BRACKET(text, max(len(text) - _LONGEST_BRACKET, 1))
    return found.start() if found else 0


def _as_title(text: str) -> float:
    if _ENDS_MID_PHRASE(text[-20:]) or is_bracketed(text) or ends_in_office(text):
        return _HOPELESS
    if not text.isascii() and affiliation_score(text) >= ORGANISATION:
        return _HOPELESS
    score = title_score(text)
    return max(score, -0.3) if score > -1.6 else score


def _joints(text: str, cuts: Sequence[int]) -> list[_Joint]:
    """In order. Where two fall together, the line is the more plainly cut."""
    tokens = tokens_of(text)
    enclosed = {at for span in enclosures(tokens) for at in span[1:]} if cuts else ()
    by_markup = [(cut, cut, _MARKUP) for cut in cuts[:_MOST_JOINTS] if cut not in enclosed]
    joints: dict[int, _Joint] = {}
    for start, end, weight in (*_joints_among(text, tokens), *by_markup):
        while start and text[start - 1] in _EDGES:
            start -= 1
        if start in joints:
            _, other_end, other_weight = joints[start]
            end, weight = max(end, other_end), max(weight, other_weight) + 0.2
        if start and end < len(text):
            joints[start] = start, end, weight
    is_ruled = _SPACED_RULE(text) is not None  # where a dash or a bar parts the line, its commas do not
    return [
        (start, end, weight - (is_ruled and weight < 0)) for start, end, weight in sorted(joints.values())
    ]


def _joints_among(text: str, tokens: list[Token]) -> Iterator[_Joint]:
    before = ""  # the kind of the sign before these words
    for at, words, kind, sign in tokens:
        start, end = at + len(words), at + len(words) + len(sign)
        for found in _BETWEEN_WORDS.finditer(text, at, end + 1) if words and not words.isalnum() else ():
            if found.start() < start:
                yield found.start() + (found[0][0] in "?？"), found.end(), _WEIGHTS[found.lastgroup or ""]
        if kind in ("quote", "bracket") or (kind == "note" and sign[0] in "(（["):
            leads = kind == "quote" or text[end : end + 8].lstrip().startswith(tuple(SPEAKER_MARKS))
            yield start, start, _WEIGHTS["quote"] if leads else -1.0
            yield end, end, _WEIGHTS["quote" if kind == "quote" else "bracket"]
        elif kind == "mark":
            if sign in SPEAKER_MARKS and (words or before not in ("comma", "link")):
                yield start, start, _WEIGHTS[kind]
        elif kind in _WEIGHTS:
            yield start, end, _WEIGHTS["by" if len(sign.strip()) > 2 else kind]  # dot leaders are as plain
        before = kind
