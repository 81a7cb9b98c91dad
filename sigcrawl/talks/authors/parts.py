"""An author line cut into names, brackets and bare affiliations."""

import re
from dataclasses import dataclass
from typing import Literal

from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score, is_place
from sigcrawl.talks.authors.names import NOT_A_NAME, is_romanised, name_score
from sigcrawl.talks.authors.phrases import CLEAR, phrases_of
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, KANJI, KATAKANA, SPEAKER_MARKS, has_japanese

COMPANY_FORM = r"[(（][株有独財社][)）]"
# Words in which no token starts are passed over whole.
_WORDS = r"(?: \ ?(?:[A-Z][a-z]++|[一-鿿]++) | [ぁ-でど-んァ-ヺー]++ )*+"
_STRETCH_AND_TOKEN = re.compile(
    rf"""
    (?!\Z) (?P<stretch> {_WORDS} (?: (?:[A-Za-z]++|.) {_WORDS} )*? )
    (?: \Z
      | (?P<gap>
          [,，、､;；\n/／|｜:：＆＠…]\ ? | @(?![a-z_\d]+$)(?!(?<=\s@)[a-z_\d]) | \.{{3,}}
          | [・･] (?: (?<![{KATAKANA}A-Z.].) | (?![{KATAKANA}]|[A-Z][.・]) )      # not within a foreign name
          | [.．] (?<={KANJI}.|[)）].) (?=\s?(?:{KANJI}|[(（]))
          | と(?<=[氏生)）].) | \s (?<=[a-z].) (?:\s+|(?<=\u3000)) (?=[A-Z])
          | and\s (?<![A-Za-z]....) | \s(?:&|[{DASH}]+|および)\s )
      | (?P<note> {footnotes.REFERENCE} )
      | (?P<bracket>
          (?!{COMPANY_FORM}|.[{SPEAKER_MARKS}].) {BRACKET}
          | [(（] (?!.[)）]) [^()（）\n]*$                                    # never closed
          | [\[［〔【<＜〈] [^\]］〕】>＞〉]{{0,200}} [\]］〕】>＞〉] )
      | (?P<mark>
          [{SPEAKER_MARKS}△▲☆★] (?!印\W|印$) | [(（][{SPEAKER_MARKS}][)）]
          | [oOＯ] (?<![^\W\d].) (?=\s?{KANJI}|(?<=o)\s?[A-Z][a-z]) )       # a letter for a circle
      | (?P<handle> @(?<=\s@) [a-z_\d]+ )
    )
    """,
    re.VERBOSE,
)
_IN_NAME = rf"(?:{JAPANESE}|[ \u3000]){{0,6}}"
_BROKEN_NAME = re.compile(rf"({KANJI}{_IN_NAME})\n\s*({JAPANESE}{_IN_NAME})")
_WITH_FORMER_NAME = re.compile(
    rf"(?<!{KANJI})({KANJI}{{1,3}})[(（]({KANJI}{{1,3}})[)）](\s?{JAPANESE}{{1,3}})(?!{JAPANESE})"
)
_MAY_HOLD_FORMER_NAME = re.compile(rf"[)）]\s?{JAPANESE}").search
_JOINT_WORK = re.compile(r"[,;.]? (?:[Jj]oint (?:work )?|[Ww]ork )with [^()]*(?:\([^()]*\)[^()]*)*+$")
_NICKNAME = re.compile(r"(?:^|(?<=, ))([A-Z][a-z]+) \([A-Z][a-z]+\)(?= [A-Z][a-z]+(?:$|,| \())")
_BROKEN_LATIN_NAME = re.compile(
    r"(?<![A-Za-z.])([A-Z][\w.'-]*(?: [\w.'-]+){0,3}) *\n\s*([A-Za-z][\w.'-]*(?: [\w.'-]+){0,3})"
)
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


def parts_of(text: str) -> list[Part]:
    if "\n" in text:
        text = _BROKEN_LATIN_NAME.sub(_mend_latin_name, _BROKEN_NAME.sub(_mend_name, text))
    if "with " in text:
        text = _JOINT_WORK.sub("", text)
    if ") " in text:
        text = _NICKNAME.sub(r"\1", text)
    if _MAY_HOLD_FORMER_NAME(text):
        text = _WITH_FORMER_NAME.sub(_drop_former_name, text)
    parts, is_clear = _cut(text)
    if is_clear:
        return parts
    if len(parts) > 1:
        parts = _join_halves(parts, text)
    return _join_bare(parts, text) if _tell_names(parts) else parts


def _drop_former_name(found: re.Match[str]) -> str:
    """The bracket in `鷹村(鷺山)栞子` is no affiliation."""
    family, former, given = found.groups()
    is_name = name_score(family + given) > 0 and name_score(former + given) > CLEAR
    return family + given if is_name and affiliation_score(former) < 0 else found[0]


def _mend_name(broken: re.Match[str]) -> str:
    left, right = broken[1], broken[2]
    apart = min(name_score(left.strip()), max(name_score(right.strip()), affiliation_score(right.strip())))
    return left + right if apart < 1 and name_score((left + right).strip()) > apart else broken[0]


def _mend_latin_name(broken: re.Match[str]) -> str:
    left, right = broken[1].rpartition(" and ")[2], broken[2].partition(" and")[0]
    whole = " " in left.strip() and " " in right.strip() and not left.endswith(".") and right[0].isupper()
    return broken[0] if whole or name_score(f"{left} {right}") < 0 else f"{broken[1]} {broken[2]}"


def _cut(text: str) -> tuple[list[Part], bool]:
    """And whether all but its brackets are clear names."""
    parts: list[Part] = []
    at, gap, marked, is_clear = 0, "", False, True
    for stretch, separator, note, bracket, mark, handle in _STRETCH_AND_TOKEN.findall(text):
        if stretch:
            phrases, spelling = phrases_of(stretch)
            for start, end, name, as_name, as_place in phrases:
                part = Part(
                    "name", name, at + start, at + end, gap, as_name, as_place, as_name, marked, spelling
                )
                if as_name < CLEAR or as_place >= 0 or "@" in gap or "＠" in gap:
                    part.kind, is_clear = "bare", False
                parts.append(part)
                gap, marked = "", marked and as_place > max(as_name, 0.0)
            at += len(stretch)
        if separator:
            if marked and not gap:
                _mark_last(parts)
            gap, marked = gap + separator.rstrip(" "), marked and bool(gap)
        elif bracket:
            if not is_clear and _ends_in_rank(parts):
                parts.pop()
            inner = bracket[1:-1] if bracket[-1] in ")）]］〕】>＞〉" else bracket[1:]
            parts.append(Part("bracket", inner.strip(), at, at + len(bracket), gap))
            gap = ""
        elif mark or (note in _STARS and (gap or not parts)):
            marked = mark not in _OTHER_MARKS
        elif note and parts:
            follows_bracket = note in _STARS and parts[-1].kind == "bracket" and len(parts) > 1
            parts[-1 - follows_bracket].notes += footnotes.keys(note)
        at += len(separator or bracket or mark or note or handle)
    if marked and not gap:
        _mark_last(parts)
    return parts, is_clear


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
    """`Family, Given` is one name, unless it goes on from an affiliation or from another name."""
    joined = parts[:1]
    for part in parts[1:]:
        last = joined[-1]
        if part.kind != "bracket" != last.kind and (last.as_name < 1 or part.as_name < 1):
            both = text[last.start : part.end]
            goes_on = len(joined) > 1 and last.gap in (",", "，") and "," not in joined[-2].text
            if _NAME_WITH_COMMA.fullmatch(both) and (last.as_name < 1 or both[-1].isascii()):
                score = name_score(both.replace(",", " ").replace("，", " "))
            elif (goes_on and joined[-2].kind != "bracket") or not _INVERTED_NAME.fullmatch(both):
                score = NOT_A_NAME
            else:
                score = NOT_A_NAME if has_japanese(both) or is_place(part.text) else name_score(both) - 0.5
            if score > -1.2 and (as_affiliation := affiliation_score(both)) < ORGANISATION:
                last.kind, last.text, last.end, last.notes = "bare", both, part.end, part.notes
                last.as_name, last.as_affiliation = score, as_affiliation
                continue
        joined.append(part)
    return joined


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
        if at and part.gap.strip() in ("@", "＠"):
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
    support = _MARKED * bool(part.marked or part.notes)
    if before and before.kind == "bare" and before.score > 0 and _is_within_affiliation(parts, at):
        return _AFTER_ORGANISATION
    if after and after.kind == "bracket":
        return support + (_BEFORE_ORGANISATION if affiliation_score(after.text) > 0 else _BEFORE_BRACKET)
    if before and before.kind == "bare" and before.score > 0:
        return support + _AFTER_ORGANISATION * _continues_affiliation(parts, at)
    if before and before.kind == "name" and "and" in part.gap:
        return support + _BEFORE_BRACKET
    is_amid_names = before and after and after.as_name > 0 < parts[-1].as_name
    if after and after.gap and (parts[-1].kind == "bracket" or is_amid_names):
        return support + _IN_LIST
    return support + _AFTER_LONE_NAME * (after is None and before is not None and before.score > CLEAR - 1)


def _is_within_affiliation(parts: list[Part], at: int) -> bool:
    """The last word of `Science and Technology (AIST)`, or the second place in `… @ 霧丘大／見本研 (MRI)`."""
    part = parts[at]
    joins = "and" in part.gap or part.gap.strip() in ("/", "／", "&")
    return joins and part.as_name < 1 and not (part.marked or part.notes)


def _continues_affiliation(parts: list[Part], at: int) -> bool:
    part = parts[at]
    after = parts[at + 1] if at + 1 < len(parts) else None
    if is_place(part.text):
        return True
    if parts[0].kind == "bare":
        return after is not None and after.gap.strip() in "・" and after.as_name > part.as_name + 1
    if part.gap.strip(" ") in (";", "；", "\n") or is_romanised(part.text):
        return False
    if after and after.as_affiliation >= ORGANISATION and part.as_name > 1:
        return False
    if "and" in part.gap:
        return " " not in part.text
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
