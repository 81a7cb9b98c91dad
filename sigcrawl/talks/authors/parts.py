"""An author line cut into names, brackets and bare affiliations."""

import re
from dataclasses import dataclass
from typing import Literal

from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score, is_place
from sigcrawl.talks.authors.names import NOT_A_NAME, is_family_name, is_romanised, name_score
from sigcrawl.talks.authors.phrases import CLEAR, phrases_of
from sigcrawl.talks.authors.tokens import SEPARATORS, Token
from sigcrawl.talks.characters import JAPANESE, KANJI, KATAKANA, has_japanese, unwrap

_LATIN_WORD = r"[^\W\d_a-z][^\W\d_]+(?:[-'’][^\W\d_]+)?"
_INVERTED_NAME = re.compile(
    rf"""
    (?:(?i:van|von|de|der|di|da|le)\ ){{0,2}} {_LATIN_WORD} (?:[,，]\s*|\s+)
    (?![A-Z]{{2,}}$) (?: {_LATIN_WORD}(?:\ [A-Z][a-z]{{1,3}})? | [A-Z]\.? ) (?:[ -]?[A-Z]\.)*
    """,
    re.VERBOSE,
)
_NAME_WITH_COMMA = re.compile(
    rf"""
    [^,]+,\s(?:[JS]r\.?|II+)
    | [{KATAKANA}]{{2,9}} [,，]\s? [{KATAKANA}]{{2,9}}
    | {KANJI}{{2}} [,，]\s? {KANJI}                                      # a comma typed for a space
    """,
    re.VERBOSE,
)
_NO_NAME_SHAPE = re.compile(rf"\d|{KANJI}{{7}}|{JAPANESE}.{{15}}|.{{36}}|(?: .*){{4}}").search
_WITHIN_NAME = (",", "，", " ", "\n", ",\n")
_STARS = ("*", "＊")
_OTHER_MARKS = ("△", "▲", "☆", "★")
_LONGEST_BARE = 400  # far past any affiliation
_LONGEST_RANK = 5

# What its place in the line adds to a stretch's own look of a name.
ODD_NAME = -3.4  # the least that any short stretch scores
_NEUTRAL = -1.6  # a stretch that looks like neither is a name down to here
_MARKED = 3.0
_BEFORE_BRACKET = 1.0
_BEFORE_ORGANISATION = 3.0
_IN_LIST = 2.0
_AFTER_ORGANISATION = -3.6
_AFTER_LONE_NAME = -1.5
_PLAINLY_ORGANISATION = 6.0


@dataclass(slots=True)
class Part:
    kind: Literal["name", "bracket", "bare"]
    text: str
    start: int
    end: int
    gap: str  # the separator before it
    as_name: float = 0.0
    as_affiliation: float = 0.0
    score: float = 0.0  # as what it is taken for
    marked: bool = False  # as the speaker
    other_name: str | None = None  # the same name again, in another script
    notes: tuple[str, ...] = ()
    affiliation: str | None = None


def parts_of(text: str, tokens: list[Token]) -> list[Part]:
    parts, is_clear = _cut(tokens)
    if is_clear:
        return parts
    if len(parts) > 1:
        parts = _join_halves(parts, text)
    return _join_bare(parts, text) if _tell_names(parts) else parts


def _cut(tokens: list[Token]) -> tuple[list[Part], bool]:
    """And whether all but its brackets are clear names."""
    parts: list[Part] = []
    gap, marked, is_clear = "", False, True
    notes_lead, notes = False, tuple[str, ...]()  # as in `¹山田, ²佐藤`
    for at, words, kind, sign in tokens:
        if words:
            phrases, spelling = phrases_of(words)
            for start, end, name, as_name, as_place in phrases:
                part = Part("name", name, at + start, at + end, gap, as_name, as_place, as_name, marked)
                part.other_name, part.notes = spelling, notes
                if as_name < CLEAR or as_place >= 0 or "@" in gap or "＠" in gap:
                    part.kind, is_clear = "bare", False
                parts.append(part)
                gap, marked, notes = "", marked and as_place > max(as_name, 0.0), ()
            at += len(words)
        if kind in ("bracket", "quote"):
            parts.append(_enclosed(kind, sign, at, gap))
            gap, is_clear = "", is_clear and kind == "bracket"
        elif kind in SEPARATORS:
            if marked and not gap:
                _mark_last(parts)
            gap, marked = gap + (sign.strip(" \u3000\xa0\t") or " "), marked and bool(gap)
        elif kind == "mark" or (sign in _STARS and (gap or not parts)):
            marked = sign not in _OTHER_MARKS
        elif kind == "note" and (notes_lead or not parts):
            notes_lead, notes = True, notes + footnotes.keys(sign)
        elif kind == "note":
            follows_bracket = sign in _STARS and parts[-1].kind == "bracket" and len(parts) > 1
            parts[-1 - follows_bracket].notes += footnotes.keys(sign)
    if marked and not gap:
        _mark_last(parts)
    return parts, is_clear


def _enclosed(kind: str, sign: str, at: int, gap: str) -> Part:
    if kind == "quote":
        return Part("bare", sign, at, at + len(sign), gap, NOT_A_NAME, affiliation_score(sign))
    inner = sign[1:-1] if sign[-1] in ")）]］〕】>＞〉" else sign[1:]
    return Part("bracket", inner.strip(), at, at + len(sign), gap)


def _ends_in_rank(parts: list[Part]) -> bool:
    """A word between a name and its bracket, such as 委員 or 弁護士, is no part of either."""
    if len(parts) < 2 or (last := parts[-1]).gap or last.as_name > NOT_A_NAME:
        return False
    return parts[-2].as_name > 0 > last.as_affiliation and len(last.text) <= _LONGEST_RANK


def _mark_last(parts: list[Part]) -> None:
    """A mark with no name after it belongs to the name before."""
    if last := next((part for part in reversed(parts) if part.kind != "bracket"), None):
        last.marked = True


def _join_halves(parts: list[Part], text: str) -> list[Part]:
    """A line break, a comma or a bracket may stand within one name."""
    joined = parts[:1]
    for part in parts[1:]:
        if part.kind == "bracket":
            joined[len(joined) - _ends_in_rank(joined) :] = [part]
        elif name := _whole_name(joined, part, text):
            del joined[len(joined) - (joined[-1].kind == "bracket") :]
            last = joined[-1]
            last.kind, last.text, last.end, last.notes = "bare", name, part.end, part.notes
            last.as_name, last.as_affiliation = _as_one_name(name), affiliation_score(name)
        else:
            joined.append(part)
    return joined


def _whole_name(before: list[Part], part: Part, text: str) -> str:
    """The name that began in the parts before this one, if it is the end of one."""
    last = before[-1]
    if last.kind == "bracket":  # a former name or a nickname: `鷹村(鷺山)栞子`, `Mara (Mo) Okonkwo`
        if len(before) < 2 or part.gap or last.gap or not (before[-2].text + last.text + part.text).isalpha():
            return ""
        name = unwrap(f"{before[-2].text}\n{part.text}")
        is_other_name = name.isascii() or name_score(last.text + part.text) > CLEAR
        return name if is_other_name and name_score(name) > 0 > affiliation_score(last.text) else ""
    if part.gap not in _WITHIN_NAME or (last.as_name >= 1 and max(part.as_name, part.as_affiliation) >= 1):
        return ""
    if part.gap == "\n":
        name = unwrap(f"{last.text}\n{part.text}")
        if " " not in last.text and " " in part.text and is_family_name(name.partition(" ")[0]):
            return name  # it was wrapped within its family name
        is_whole = last.as_affiliation > 0 or (part.as_name > 1 and " " in part.text and "." not in part.text)
        apart = max(min(last.as_name, part.as_name), -1.0)
        return name if not is_whole and name_score(name) > apart else ""
    name = last.text + text[last.end : part.end]
    # `Family, Given` is one name, unless it goes on from an affiliation or from another name.
    goes_on = len(before) > 1 and last.gap in (",", "，", "/") and before[-2].kind != "bracket"
    may_be_inverted = not (goes_on or has_japanese(name) or is_place(part.text))
    is_inverted = may_be_inverted and _INVERTED_NAME.fullmatch(name)
    has_comma = is_inverted or (_NAME_WITH_COMMA.fullmatch(name) and (last.as_name < 1 or name[-1].isascii()))
    return name if has_comma and _as_one_name(name) > -1.2 and affiliation_score(name) < ORGANISATION else ""


def _as_one_name(text: str) -> float:
    return name_score(text.replace(",", " ").replace("，", " ")) - 0.5 * ("," in text and text.isascii())


def _tell_names(parts: list[Part]) -> bool:
    """Each doubtful part is a name or stays bare, by its own look and its neighbours'. True if any stays."""
    has_bare = False
    for at, part in enumerate(parts):
        if part.kind != "bare":
            continue
        as_name, as_affiliation = part.as_name, part.as_affiliation
        if part.marked and as_name == NOT_A_NAME:
            as_name = name_score(part.text)  # `phrases_of` left it over, not knowing of the mark
        if as_name < ODD_NAME and as_affiliation > -3 and not _NO_NAME_SHAPE(part.text):
            as_name = ODD_NAME
        rival = _NEUTRAL if as_affiliation < 0 else as_affiliation
        if as_affiliation >= ORGANISATION and part.text[-1] not in "大研理工文":
            rival = _PLAINLY_ORGANISATION
        sure = as_affiliation < 0 and (as_name >= CLEAR or (len(parts) == 1 and as_name >= ODD_NAME))
        if at and part.gap in ("@", "＠"):
            part.score, has_bare = max(as_affiliation, 1.0), True
        elif sure or as_name + _support(parts, at) > rival:
            part.kind, part.score = "name", max(as_name, _NEUTRAL) if len(parts) > 1 else as_name
        else:
            part.score, has_bare = as_affiliation, True
    return has_bare


def _support(parts: list[Part], at: int) -> float:
    part = parts[at]
    before = parts[at - 1] if at else None
    after = parts[at + 1] if at + 1 < len(parts) else None
    if before and before.kind != "bracket" and not part.gap and not part.marked and part.as_name < -1:
        return 0.0  # a word that `phrases_of` left over
    support = _MARKED * bool(part.marked or (part.notes and part.as_affiliation < ORGANISATION))
    follows_organisation = before and before.kind == "bare" and before.score > 0
    if follows_organisation and part.gap in ("and", "&", "/", "／") and part.as_name < 1 and not support:
        return _AFTER_ORGANISATION  # the last word of `Science and Technology (AIST)`
    if after and after.gap in (":", "：") and part.text.isalpha() and not is_family_name(part.text[:2]):
        return support - _PLAINLY_ORGANISATION  # a caption, or a company before its people
    if after and after.gap == "and" and after.as_affiliation >= ORGANISATION and part.as_name < 1:
        return _AFTER_ORGANISATION
    if after and after.kind == "bracket":
        return support + (_BEFORE_ORGANISATION if affiliation_score(after.text) > 0 else _BEFORE_BRACKET)
    if follows_organisation:
        return support + _AFTER_ORGANISATION * _continues_affiliation(parts, at)
    if before and before.kind == "name" and "and" in part.gap:
        return support + _BEFORE_BRACKET
    is_amid_names = before and after and after.as_name > 0 < parts[-1].as_name
    if after and after.gap and (parts[-1].kind == "bracket" or is_amid_names):
        return support + _IN_LIST
    return support + _AFTER_LONE_NAME * (after is None and before is not None and before.score > CLEAR - 1)


def _continues_affiliation(parts: list[Part], at: int) -> bool:
    part = parts[at]
    after = parts[at + 1] if at + 1 < len(parts) else None
    if is_place(part.text):
        return True
    if parts[0].kind == "bare":
        return after is not None and after.gap in "・" and after.as_name > part.as_name + 1
    if part.gap in (";", "；", "\n") or is_romanised(part.text):
        return False
    if after and after.as_affiliation >= ORGANISATION and part.as_name > 1:
        return False
    return bool(has_japanese(part.text)) or after is None or ";" in after.gap or is_place(after.text)


def _join_bare(parts: list[Part], text: str) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        last = joined[-1] if joined else None
        goes_on = last and (part.kind == "bare" or (part.kind == "bracket" and last.score > 0))
        if last and last.kind == "bare" and goes_on:
            last.end = part.end
            last.text = text[last.start : min(last.end, last.start + _LONGEST_BARE)]
            last.score = affiliation_score(last.text)
        else:
            if part.kind == "bare":
                part.text = text[part.start : part.end]
            joined.append(part)
    return joined
