"""An author line cut into names, brackets and bare affiliations."""

import re
from dataclasses import dataclass
from typing import Literal

from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score, is_place
from sigcrawl.talks.authors.names import NOT_A_NAME, is_romanised, name_score
from sigcrawl.talks.authors.phrases import CLEAR, Part, parts_of
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, KANJI, KATAKANA, SPEAKER_MARKS, has_japanese

_COMPANY_FORM = r"[(（][株有独財社][)）]"
_TOKEN = re.compile(
    rf"""
    (?= [^\w ] | [\d¹²³⁴-⁹〇とＯ] | [a-fA-FoO](?![a-z]) | and | \s[^A-Za-z\u3400-\u9fff] )    # for speed
    (?: (?P<handle> (?<=\s)@[a-z_\d]+ )
      | (?P<note> {footnotes.REFERENCE} )
      | (?P<bracket>
          (?!{_COMPANY_FORM}|.[{SPEAKER_MARKS}].) {BRACKET}
          | [(（] (?!.[)）]) [^()（）\n]*$                                    # never closed
          | [\[［〔【<＜〈] [^\]］〕】>＞〉]{{0,200}} [\]］〕】>＞〉] )
      | (?P<mark>
          [{SPEAKER_MARKS}△▲☆★] (?!印\W|印$) | [(（][{SPEAKER_MARKS}][)）]
          | (?<![^\W\d]) (?: [oOＯ](?=\s?[{KANJI}]) | o(?=\s?[A-Z][a-z]) ) )   # a letter for a circle
      | (?P<gap>
          [,，、､;；\n/／|｜:：＆＠…] | @(?![a-z_\d]+$) | \.{{3,}}
          | (?<![{KATAKANA}A-Z.])[・･] | [・･](?![{KATAKANA}]|[A-Z][.・])      # not within a foreign name
          | (?<=[{KANJI})）]) [.．] (?=\s?[{KANJI}(（])
          | (?<=[氏生)）])と | (?<=[a-z])(?:\s{{2,}}|\u3000)(?=[A-Z])
          | (?<![A-Za-z])and\s | \s(?:&|[{DASH}]+|および)\s )
    )
    """,
    re.VERBOSE,
)
_BROKEN_NAME = re.compile(
    rf"([{KANJI}][{JAPANESE} \u3000]{{0,6}})\n\s*([{JAPANESE}][{JAPANESE} \u3000]{{0,6}})"
)
_WITH_FORMER_NAME = re.compile(
    rf"(?<![{KANJI}])([{KANJI}]{{1,3}})[(（]([{KANJI}]{{1,3}})[)）](\s?[{JAPANESE}]{{1,3}})(?![{JAPANESE}])"
)
_MAY_HOLD_FORMER_NAME = re.compile(rf"[)）]\s?[{JAPANESE}]").search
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
    | [{KANJI}]{{2}} [,，]\s? [{KANJI}]                                      # a comma typed for a space
    """,
    re.VERBOSE,
)
_NO_NAME_SHAPE = re.compile(rf"\d|[{KANJI}]{{7}}|[{JAPANESE}].{{15}}|.{{36}}|(?: .*){{4}}")
_LONGEST_BARE = 400  # far past any affiliation
_LONGEST_RANK = 5

# What its place in the line adds to a stretch's own look of a name.
_ODD_NAME = -3.4  # the least that any short stretch scores
_NEUTRAL = -1.6  # a stretch that looks like neither is a name down to here
_MARKED = 3.0
_BEFORE_BRACKET = 1.0
_BEFORE_ORGANISATION = 3.0
_IN_LIST = 2.0
_AFTER_ORGANISATION = -3.6
_AFTER_LONE_NAME = -1.5
_PLAINLY_ORGANISATION = 6.0


@dataclass(slots=True)
class AuthorPart:
    kind: Literal["name", "bracket", "bare"]
    text: str
    start: int
    end: int
    gap: str  # the separator before it
    part: Part
    score: float = 0.0  # as what it is taken for
    marked: bool = False
    notes: tuple[str, ...] = ()


_NO_PART = Part(0, 0, "", 0.0, 0.0)


def mentions(text: str) -> list[AuthorPart]:
    if "\n" in text:
        text = _BROKEN_LATIN_NAME.sub(_mend_latin_name, _BROKEN_NAME.sub(_mend_name, text))
    if "with " in text:
        text = _JOINT_WORK.sub("", text)
    if ") " in text:
        text = _NICKNAME.sub(r"\1", text)
    if _MAY_HOLD_FORMER_NAME(text):
        text = _WITH_FORMER_NAME.sub(_drop_former_name, text)
    found = _cut(text)
    if len(found) > 1:
        found = _join_halves(found, text)
    _tell_names(found)
    return _join_bare(found, text)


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


def _cut(text: str) -> list[AuthorPart]:
    found: list[AuthorPart] = []
    at, gap, marked = 0, "", False
    for token in (*_TOKEN.finditer(text), None):
        stretch = text[at : token.start()] if token else text[at:]
        for part in parts_of(stretch) if stretch else ():
            found.append(
                AuthorPart("bare", part.name, at + part.start, at + part.end, gap, part, marked=marked)
            )
            gap, marked = "", marked and part.as_affiliation > max(part.as_name, 0.0)
        if token is None:
            break
        at, written = token.end(), token[0]
        if token.lastgroup == "gap":
            if marked and not gap:
                _mark_last(found)
            gap, marked = gap + written, marked and bool(gap)
        elif token.lastgroup == "bracket":
            if _ends_in_rank(found):
                found.pop()
            inner = written[1:-1] if written[-1] in ")）]］〕】>＞〉" else written[1:]
            found.append(AuthorPart("bracket", inner.strip(), token.start(), at, gap, _NO_PART))
            gap = ""
        elif token.lastgroup == "mark" or (written in "*＊" and (gap or not found)):
            marked = written not in "△▲☆★"
        elif written in "*＊" and found[-1].kind == "bracket" and len(found) > 1:
            found[-2].notes += ("*",)
        elif found and token.lastgroup == "note":
            found[-1].notes += tuple(footnotes.keys(written))
    if marked and not gap:
        _mark_last(found)
    return found


def _ends_in_rank(found: list[AuthorPart]) -> bool:
    """A word between a name and its bracket, such as 委員 or 弁護士, is no part of either."""
    if len(found) < 2 or (last := found[-1]).gap or last.part.as_name > NOT_A_NAME:
        return False
    return found[-2].part.as_name > 0 > last.part.as_affiliation and len(last.text) <= _LONGEST_RANK


def _mark_last(found: list[AuthorPart]) -> None:
    """A mark with no name after it belongs to the name before."""
    if last := next((mention for mention in reversed(found) if mention.kind != "bracket"), None):
        last.marked = True


def _join_halves(found: list[AuthorPart], text: str) -> list[AuthorPart]:
    """`Family, Given` is one name, unless it goes on from an affiliation or from another name."""
    joined = found[:1]
    for mention in found[1:]:
        last = joined[-1]
        if mention.kind != "bracket" != last.kind and (last.part.as_name < 1 or mention.part.as_name < 1):
            both = text[last.start : mention.end]
            goes_on = len(joined) > 1 and last.gap in (",", "，") and not joined[-2].text.count(",")
            if _NAME_WITH_COMMA.fullmatch(both) and (last.part.as_name < 1 or both[-1].isascii()):
                score = name_score(both.replace(",", " ").replace("，", " "))
            elif has_japanese(both) or (goes_on and joined[-2].kind == "bare") or is_place(mention.text):
                score = NOT_A_NAME
            else:
                score = name_score(both) - 0.5 if _INVERTED_NAME.fullmatch(both) else NOT_A_NAME
            if score > -1.2 and (as_affiliation := affiliation_score(both)) < ORGANISATION:
                last.text, last.end, last.notes = both, mention.end, mention.notes
                last.part = Part(0, 0, both, score, as_affiliation)
                continue
        joined.append(mention)
    return joined


def _tell_names(found: list[AuthorPart]) -> None:
    """Each stretch is a name or an affiliation, by its own look and by its neighbours."""
    closed_by_bracket = bool(found) and found[-1].kind == "bracket"
    for at, mention in enumerate(found):
        if mention.kind == "bracket":
            continue
        as_name, as_affiliation = mention.part.as_name, mention.part.as_affiliation
        if mention.marked and as_name == NOT_A_NAME:
            as_name = name_score(mention.text)  # `parts_of` left it over, not knowing of the mark
        if as_name < _ODD_NAME and as_affiliation > -3 and not _NO_NAME_SHAPE.search(mention.text):
            as_name = _ODD_NAME
        if at and mention.gap.strip() in ("@", "＠"):
            mention.score = max(as_affiliation, 1.0)
            continue
        rival = _NEUTRAL if as_affiliation < 0 else as_affiliation
        if as_affiliation >= ORGANISATION and mention.text[-1] not in "大研理工文":
            rival = _PLAINLY_ORGANISATION
        sure = as_affiliation < 0 and (as_name >= CLEAR or (len(found) == 1 and as_name >= _ODD_NAME))
        if sure or as_name + _support(found, at, closed_by_bracket) > rival:
            mention.kind, mention.score = "name", max(as_name, _NEUTRAL) if len(found) > 1 else as_name
        else:
            mention.score = as_affiliation


def _support(found: list[AuthorPart], at: int, closed_by_bracket: bool) -> float:
    mention = found[at]
    before = found[at - 1] if at else None
    after = found[at + 1] if at + 1 < len(found) else None
    if (
        before
        and before.kind != "bracket"
        and not mention.gap
        and not mention.marked
        and mention.part.as_name < -1
    ):
        return 0.0  # a word that `parts_of` left over
    support = _MARKED * bool(mention.marked or mention.notes)
    if before and before.kind == "bare" and before.score > 0 and _is_within_affiliation(found, at):
        return _AFTER_ORGANISATION
    if after and after.kind == "bracket":
        return support + (_BEFORE_ORGANISATION if affiliation_score(after.text) > 0 else _BEFORE_BRACKET)
    if before and before.kind == "bare" and before.score > 0:
        return support + _AFTER_ORGANISATION * _continues_affiliation(found, at)
    if before and before.kind == "name" and "and" in mention.gap:
        return support + _BEFORE_BRACKET
    if (
        after
        and after.gap
        and (closed_by_bracket or (before and after.part.as_name > 0 < found[-1].part.as_name))
    ):
        return support + _IN_LIST
    return support + _AFTER_LONE_NAME * (after is None and before is not None and before.score > CLEAR - 1)


def _is_within_affiliation(found: list[AuthorPart], at: int) -> bool:
    """The last word of `Science and Technology (AIST)`, or the second place in `… @ 霧丘大／見本研 (MRI)`."""
    mention = found[at]
    joins = "and" in mention.gap or mention.gap.strip() in ("/", "／", "&")
    return joins and mention.part.as_name < 1 and not (mention.marked or mention.notes)


def _continues_affiliation(found: list[AuthorPart], at: int) -> bool:
    mention = found[at]
    after = found[at + 1] if at + 1 < len(found) else None
    if is_place(mention.text):
        return True
    if found[0].kind == "bare":
        return (
            after is not None and after.gap.strip() in "・" and after.part.as_name > mention.part.as_name + 1
        )
    if mention.gap.strip(" ") in (";", "；", "\n") or is_romanised(mention.text):
        return False
    if after and after.part.as_affiliation >= ORGANISATION and mention.part.as_name > 1:
        return False
    if "and" in mention.gap:
        return " " not in mention.text
    return bool(has_japanese(mention.text)) or after is None or ";" in after.gap or is_place(after.text)


def _join_bare(found: list[AuthorPart], text: str) -> list[AuthorPart]:
    joined: list[AuthorPart] = []
    for mention in found:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == "bare"
            and (mention.kind == "bare" or (mention.kind == "bracket" and last.score > 0))
        ):
            last.end = mention.end
            last.text = text[last.start : min(last.end, last.start + _LONGEST_BARE)]
            last.score = affiliation_score(last.text)
        else:
            if mention.kind == "bare":
                mention.text = text[mention.start : mention.end]
            joined.append(mention)
    return joined
