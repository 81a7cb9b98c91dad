"""A stretch of an author line with no separator in it: a name, an affiliation, or several between spaces."""

import re
from functools import lru_cache
from typing import NamedTuple

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.names import NOT_A_NAME, is_romanised, name_score
from sigcrawl.talks.characters import KANJI, has_japanese

CLEAR = 2.2  # a name that needs no help from its neighbours

_HONORIFIC = 1.5
_HONORIFIC_BEFORE = re.compile(
    r"""
    (?: (?:Assoc(?:iate)?|Assist(?:ant)?|Prof(?:essor)?|Dr|Mr|Mr?s) (?:\.\s*|\s+) ){1,3}
    | (?:[Pp]resented\ |[Gg]iven\ )? [Bb]y\s+
    """,
    re.VERBOSE,
)
_HONORIFIC_AFTER = re.compile(
    r"""
    (?: \s? (?: 氏|先生|様|さん|君|殿|博士 | (?:名誉|特任|客員|准|助)?教授 | 講師|助教|(?:主任)?研究員
              | Ph\.?D\.? | [BMD]\d ) ){1,3} $
    | \s? (?:ほか|他\d*名?|et\ al\.?) $
    """,
    re.VERBOSE,
)
_HONORIFIC_STARTS = "APDMpGgBb"
_HONORIFIC_ENDS = "氏生様ん君殿士授師教員D.123456か他名l"
_NOBODY = re.compile(
    r"et al\.?|(?:他|ほか)(?:\d+名)?|Ph\.?D\.?|M\.?D\.?|敬称略|氏|先生|様|さん|学生|オンライン"
)
_BEFORE_DEPARTMENT = re.compile(
    r"""
    \ (?:of|from|at)\ (?=[A-Z])
    | (?<=[a-z])\ (?=[A-Z]{3,6}$)
    | \ (?= (?:The\ )?University\ of | (?:Department|Faculty)\ of | Dept\. | Graduate\ Sch )
    """,
    re.VERBOSE,
)
_CORE = re.compile(
    r"[\w(（㈱](?:.*(?:[\w)）]|(?<=[A-Z])\.|(?<=Inc|Ltd|niv|Lab|\sal|\sCo|orp)\.|(?<=[JS]r)\.))?", re.DOTALL
)
_RUN_ON = re.compile(
    f"(.{{2,40}}(?:大学院?|研究所|研究科|学部|専攻|教授|株式会社|センター))([{KANJI}]{{3,5}})"
)
_WORD = re.compile(r"\S+")
_MOST_WORDS = 40
_WORDS_IN_NAME = 4


class Part(NamedTuple):
    start: int
    end: int
    name: str  # its text less any honorific
    as_name: float
    as_affiliation: float
    other_name: str | None = None  # the same name again, in another script


@lru_cache(maxsize=8192)
def parts_of(stretch: str) -> tuple[Part, ...]:
    core = _CORE.search(stretch)
    if core is None or _NOBODY.fullmatch(core[0]):
        return ()
    whole = _part(stretch, *core.span())
    if whole.as_name >= CLEAR:
        return (whole,)
    if not has_japanese(stretch):
        gap = _BEFORE_DEPARTMENT.search(stretch, whole.start, whole.end)
        if gap is None:
            return (whole,)
        name, place = _part(stretch, whole.start, gap.start()), _part(stretch, gap.end(), whole.end)
        is_placed = name.as_name > 1 and " " in name.name and name.as_affiliation < 0
        return (name, place) if is_placed and (place.as_affiliation > -1 or gap[0] == " of ") else (whole,)
    spans = [word.span() for word in _WORD.finditer(stretch, *core.span())]
    if len(spans) == 1 and (run_on := _RUN_ON.fullmatch(stretch, *core.span())):
        spans = [run_on.span(1), run_on.span(2)]
    if not 1 < len(spans) < _MOST_WORDS:
        return (whole,)
    total, parts = _best_grouping(stretch, spans)
    if total <= whole.as_name or all(part.as_name == NOT_A_NAME for part in parts):
        return (whole,)
    is_respelled = (
        len(parts) == 2
        and min(parts[0].as_name, parts[1].as_name) > 0
        and (not has_japanese(parts[1].name) or (parts[0].name.isascii() and is_romanised(parts[0].name)))
    )
    return (parts[0]._replace(other_name=parts[1].name),) if is_respelled else parts


def _part(stretch: str, start: int, end: int) -> Part:
    text = stretch[start:end]
    before = text[0] in _HONORIFIC_STARTS and _HONORIFIC_BEFORE.match(text)
    name = text[before.end() :] if before else text
    if text[-1] in _HONORIFIC_ENDS:
        name = _HONORIFIC_AFTER.sub("", name).strip()
    score = name_score(text)
    if name and name != text and name_score(name) + _HONORIFIC > score:
        return Part(start, end, name, name_score(name) + _HONORIFIC, affiliation_score(name))
    return Part(start, end, text, score, affiliation_score(text) if score < 3.5 else -1.0)


def _best_grouping(stretch: str, spans: list[tuple[int, int]]) -> tuple[float, tuple[Part, ...]]:
    """The words grouped so that the names among them score best. The other words can be no names."""
    best: list[tuple[float, tuple[Part, ...]]] = [(0.0, ())]
    for last, (start, end) in enumerate(spans):
        word = Part(start, end, stretch[start:end], NOT_A_NAME, affiliation_score(stretch[start:end]))
        total = best[last][0] + (word.as_affiliation >= ORGANISATION) - 1.5 * (end - start == 1)
        parts = (*best[last][1], word)
        for first in range(max(last + 1 - _WORDS_IN_NAME, 0), last + 1):
            name = _part(stretch, spans[first][0], end)
            so_far, before = best[first]
            ends_affiliation = end == spans[-1][1] and any(part.as_affiliation > 0 for part in before)
            gain = max(name.as_name - 0.7, 0.1) + 0.1 * (last - first)
            is_name = name.as_name - max(name.as_affiliation, 0.0) > (-0.9 if ends_affiliation else 0.5)
            if is_name and so_far + gain > total:
                total, parts = so_far + gain, (*before, name)
        best.append((total, parts))
    return best[-1]
