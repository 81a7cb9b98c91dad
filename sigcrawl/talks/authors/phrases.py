"""A stretch of an author line with no separator in it: a name, an affiliation, or several between spaces."""

import re
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.names import NOT_A_NAME, name_score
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
_ENDS_NO_NAME = _HONORIFIC_ENDS + "大研"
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
RUN_ON = re.compile(f"(.{{2,40}}(?:大学院?|研究所|研究科|学部|専攻|教授|株式会社|センター))({KANJI}{{3,5}})")
_WORD = re.compile(r"\S+")
_SHORT_NAME = 7
_MOST_WORDS = 40
_WORDS_IN_NAME = 4


# Its start, its end, its text less any honorific, and its scores as a name and as an affiliation.
Phrase = tuple[int, int, str, float, float]


@lru_cache(maxsize=4096)
def phrases_of(stretch: str) -> tuple[tuple[Phrase, ...], str | None]:
    """And, where the stretch is one name in two scripts, the second spelling."""
    word = stretch.strip()
    if word[:1].isalpha() and word[-1].isalpha():
        start = stretch.index(word[0])
        end = start + len(word)
    elif core := _CORE.search(stretch):
        start, end = core.span()
    else:
        return (), None
    whole = _phrase(stretch, start, end)
    as_name = whole[3]
    if as_name >= CLEAR or (as_name > 1 and whole[4] < 0 and len(word) < _SHORT_NAME):
        return (whole,), None
    if _NOBODY.fullmatch(stretch, start, end):
        return (), None
    if stretch.isascii() or not has_japanese(stretch):
        return _name_and_department(stretch, start, end) or (whole,), None
    spans = [word.span() for word in _WORD.finditer(stretch, start, end)]
    if len(spans) == 1 and end - start > 6 and (run_on := RUN_ON.fullmatch(stretch, start, end)):
        spans = [run_on.span(1), run_on.span(2)]
    phrases = _grouped(stretch, spans, as_name) if 1 < len(spans) < _MOST_WORDS else ()
    if len(phrases) == 2:
        (*_, first_score, _), (_, _, second, second_score, _) = phrases
        if min(first_score, second_score) > 0 and not has_japanese(second):
            return phrases[:1], second
    return phrases or (whole,), None


def without_honorifics(text: str) -> str:
    if before := text[0] in _HONORIFIC_STARTS and _HONORIFIC_BEFORE.match(text):
        text = text[before.end() :]
    return _HONORIFIC_AFTER.sub("", text).strip() if text[-1:] in _HONORIFIC_ENDS else text


def _phrase(stretch: str, start: int, end: int) -> Phrase:
    text = stretch[start:end]
    score = name_score(text)
    if score >= CLEAR and text[-1] > "一" and text[-1] not in _ENDS_NO_NAME:
        return start, end, text, score, -1.0
    name = without_honorifics(text)
    if name != text and name and name_score(name) + _HONORIFIC > score:
        return start, end, name, name_score(name) + _HONORIFIC, affiliation_score(name)
    return start, end, text, score, affiliation_score(text) if score < 3.5 else -1.0


def _name_and_department(stretch: str, start: int, end: int) -> tuple[Phrase, ...]:
    gap = _BEFORE_DEPARTMENT.search(stretch, start, end)
    if gap is None:
        return ()
    _, _, text, as_name, as_affiliation = name = _phrase(stretch, start, gap.start())
    if as_name <= 1 or " " not in text or as_affiliation >= 0:
        return ()
    place = _phrase(stretch, gap.end(), end)
    return (name, place) if place[4] > -1 or gap[0] == " of " else ()


def _grouped(stretch: str, spans: list[tuple[int, int]], as_one_name: float) -> tuple[Phrase, ...]:
    """The words grouped so that the names among them score best. Empty if that gains nothing."""
    best: list[tuple[float, tuple[Phrase, ...]]] = [(0.0, ())]
    for last, (start, end) in enumerate(spans):
        word = stretch[start:end]
        as_place = affiliation_score(word)
        total = best[last][0] + (as_place >= ORGANISATION) - 1.5 * (len(word) == 1)
        phrases = (*best[last][1], (start, end, word, NOT_A_NAME, as_place))
        for first in range(max(last + 1 - _WORDS_IN_NAME, 0), last + 1):
            *_, as_name, as_place = name = _phrase(stretch, spans[first][0], end)
            so_far, before = best[first]
            so_far += max(as_name - 0.7, 0.1) + 0.1 * (last - first)
            if as_name > -0.9 and so_far > total:
                ends_affiliation = end == spans[-1][1] and any(phrase[4] > 0 for phrase in before)
                if as_name - max(as_place, 0.0) > (-0.9 if ends_affiliation else 0.5):
                    total, phrases = so_far, (*before, name)
        best.append((total, phrases))
    has_name = any(phrase[3] != NOT_A_NAME for phrase in phrases)
    return phrases if has_name and total > as_one_name else ()
