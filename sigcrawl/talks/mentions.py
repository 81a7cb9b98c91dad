"""An author line cut into names, brackets and other stretches of text."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sigcrawl.talks import footnotes
from sigcrawl.talks.affiliations import ORGANISATION, affiliation_score, is_place
from sigcrawl.talks.names import is_romanised, name_score
from sigcrawl.talks.scripts import BRACKET, DASH, JAPANESE, KANJI, KATAKANA, SPEAKER_MARKS, has_japanese

_COMPANY_FORM = r"[(（][株有独財社][)）]"
_TOKEN = re.compile(
    rf"(?P<note>{footnotes.REFERENCE})"
    rf"|(?P<bracket>(?!{_COMPANY_FORM}){BRACKET}|[(（](?!.[)）])[^()（）\n]*$|[\[［〔【][^\]］〕】]*[\]］〕】])"
    rf"|(?P<mark>[{SPEAKER_MARKS}△▲☆★]|(?<![^\W\d])o(?=\s?[{KANJI}]|\s?[A-Z][a-z]))"
    rf"|(?P<gap>[,，、､;；\n/／|｜:：＆@＠]|(?<![{KATAKANA}A-Z.])[・･]|[・･](?![{KATAKANA}]|[A-Z][.・])"
    rf"|(?<![A-Za-z])and\s|\s(?:&|[{DASH}]+|および|及び)\s)"
)
_TITLE_BEFORE = re.compile(
    r"(?:(?:Assoc(?:iate)?|Assist(?:ant)?|Prof(?:essor)?|Dr|Mr|Mr?s)(?:\.\s*|\s+))+|by\s+"
)
_TITLE_AFTER = re.compile(
    r"(?:\s*(?:氏|先生|様|さん|君|殿|博士|(?:名誉|特任|客員|准|助)?教授|講師|助教|(?:主任)?研究員))+$|\s*(?:ほか|他|et al\.?)$"
)
_DECORATION = re.compile(r"^[^\w(（㈱]+|(?:[^\w.)）]|(?<=[a-z]{2})\.|(?<=[^\x00-\x7f])\.)+$")
_RUN_ON = re.compile(f"(.{{2,}}(?:大学院?|研究所|研究科|学部|専攻|教授|株式会社|センター))([{KANJI}]{{3,5}})")
_WORD = re.compile(r"\S+")
_BROKEN_NAME = re.compile(
    rf"([{KANJI}][{JAPANESE} \u3000]{{0,6}})\n\s*([{JAPANESE}][{JAPANESE} \u3000]{{0,6}})"
)
_BROKEN_LATIN_NAME = re.compile(r"((?:^|[,，、・]\s*|and\s+)[A-Z][\w.]*(?: [A-Z]\.)?) *\n\s*(?=[A-Z])")
_SINGLE_LATIN = re.compile(r"[^\W\d_a-z][^\W\d_]+(?:-[^\W\d_]+)?")
_GIVEN_LATIN = re.compile(r"(?:[^\W\d_a-z][^\W\d_]+(?:-[^\W\d_]+)?|[A-Z]\.?)(?:[ -]?[A-Z]\.)*")

_PLAUSIBLE = -1.6
_CLEAR = 2.2


@dataclass(slots=True)
class Mention:
    kind: Literal["name", "bracket", "bare"]
    text: str
    score: float = 0.0
    start: int = 0
    end: int = 0
    gap: str = ""  # the separator before it
    marked: bool = False
    notes: tuple[str, ...] = ()

    @property
    def opens_line(self) -> bool:
        return "\n" in self.gap


def mentions(text: str) -> list[Mention]:
    if "\n" in text:
        text = _BROKEN_LATIN_NAME.sub(r"\1 ", _BROKEN_NAME.sub(_mend_name, text))
    found = _cut(text)
    if len(found) > 1:
        found = _join_inverted_names(found, text)
        _settle_by_neighbours(found)
    return _join_bare(found, text)


def _mend_name(broken: re.Match[str]) -> str:
    left, right = broken[1], broken[2]
    apart = min(name_score(left.strip()), max(name_score(right.strip()), affiliation_score(right.strip())))
    return left + right if apart < 1 and name_score((left + right).strip()) > apart else broken[0]


def _cut(text: str) -> list[Mention]:
    found: list[Mention] = []
    at, gap, marked = 0, "", False
    for token in (*_TOKEN.finditer(text), None):
        stretch = text[at : token.start()] if token else text[at:]
        if stretch and not stretch.isspace():
            for kind, start, end, score, part in _parts(stretch):
                found.append(Mention(kind, part, score, at + start, at + end, gap, marked and kind == "name"))
                gap, marked = "", marked and kind != "name" and score > 0
        if token is None:
            break
        at = token.end()
        if token.lastgroup == "gap":
            gap += token[0]
        elif token.lastgroup == "bracket":
            inner = token[0][1:-1] if token[0][-1] in ")）]］〕】" else token[0][1:]
            found.append(Mention("bracket", inner.strip(), 0.0, token.start(), at, gap))
            gap = ""
        elif token.lastgroup == "mark" or (token[0] in "*＊" and (gap or not found)):
            marked = token[0] not in "△▲☆★"
        elif found:
            found[-1].notes += tuple(footnotes.keys(token[0]))
    if marked and not gap and found:
        found[-1].marked = True
    return found


_Part = tuple[Literal["name", "bare"], int, int, float, str]


@lru_cache(maxsize=8192)
def _parts(stretch: str) -> tuple[_Part, ...]:
    """A stretch with no separator: one name, one affiliation, or several of them between spaces."""
    text = _DECORATION.sub("", stretch.strip())
    if text in ("", "et al", "et al.", "他", "ほか"):
        return ()
    start = stretch.find(text)
    end = start + len(text)
    score, name = _titled_name(text)
    if score >= _CLEAR:
        return (("name", start, end, score, name),)
    if has_japanese(text):
        spans = [(start + word.start(), start + word.end()) for word in _WORD.finditer(text)]
        if len(spans) == 1 and (run_on := _RUN_ON.fullmatch(text)):
            spans = [(start, start + run_on.end(1)), (start + run_on.end(1), end)]
        if 1 < len(spans) < 40 and (parts := _best_split(stretch, spans, score)):
            return parts
    elsewhere = affiliation_score(text)
    if score > _PLAUSIBLE and elsewhere < ORGANISATION:
        return (("name", start, end, score, name),)
    return (("bare", start, end, elsewhere, text),)


def _titled_name(text: str) -> tuple[float, str]:
    before = _TITLE_BEFORE.match(text)
    name = _TITLE_AFTER.sub("", text[before.end() :] if before else text)
    score = name_score(name) if name else -9.0
    if name != text and name_score(text) > score + 1:
        return name_score(text), text
    if score > -3 and affiliation_score(name) >= ORGANISATION and (score < _CLEAR or name[-1] not in "大研"):
        score -= 4.0
    return score + (1.5 if name != text else 0.0), name


def _best_split(stretch: str, spans: list[tuple[int, int]], as_one: float) -> tuple[_Part, ...]:
    """The words grouped so that the names among them score best, if that beats reading them as one name."""
    best: list[tuple[float, tuple[_Part, ...]]] = [(0.0, ())]
    for last, (start, end) in enumerate(spans):
        word = stretch[start:end]
        elsewhere = affiliation_score(word)
        choices = [
            (
                best[last][0] + (1.0 if elsewhere > 0 else 0.0),
                (*best[last][1], ("bare", start, end, elsewhere, word)),
            )
        ]
        for first in range(max(last - 3, 0), last + 1):
            score, name = _titled_name(stretch[spans[first][0] : end])
            if score > (
                -0.8
                if first == last == len(spans) - 1 and affiliation_score(stretch[spans[0][0] : start]) > 0
                else 0.5
            ):
                choices.append(
                    (
                        best[first][0] + max(score - 0.7, 0.1),
                        (*best[first][1], ("name", spans[first][0], end, score, name)),
                    )
                )
        best.append(max(choices, key=lambda choice: choice[0]))
    total, parts = best[-1]
    if any(part[0] == "name" for part in parts) and total > as_one:
        return _without_second_spelling(parts)
    return ()


def _without_second_spelling(parts: tuple[_Part, ...]) -> tuple[_Part, ...]:
    if len(parts) == 2 and parts[0][0] == parts[1][0] == "name" and not has_japanese(parts[1][4]):
        return parts[:1]
    return parts


def _join_inverted_names(found: list[Mention], text: str) -> list[Mention]:
    """`Family, Given` is one name."""
    joined = found[:1]
    for mention in found[1:]:
        last = joined[-1]
        if (
            mention.gap in (",", "，")
            and "bracket" not in (last.kind, mention.kind)
            and (
                len(joined) == 1
                or joined[-2].kind != "bare"
                and (last.gap.strip() not in ",，" or "," in joined[-2].text or joined[-2].kind == "bracket")
            )
            and not has_japanese(last.text + mention.text)
            and _SINGLE_LATIN.fullmatch(last.text)
            and _GIVEN_LATIN.fullmatch(mention.text)
            and max(affiliation_score(last.text), affiliation_score(mention.text)) < ORGANISATION
            and not (is_place(mention.text) or re.fullmatch("[A-Z]{2,}", mention.text))
            and (score := name_score(f"{last.text}, {mention.text}")) > 0
        ):
            last.kind, last.text, last.score, last.end = (
                "name",
                f"{last.text}, {mention.text}",
                score - 0.5,
                mention.end,
            )
            last.notes = mention.notes
        else:
            joined.append(mention)
    return joined


def _settle_by_neighbours(found: list[Mention]) -> None:
    """An unclear stretch is a name among names, and part of an affiliation beside one."""
    for at, mention in enumerate(found):
        before = found[at - 1] if at else None
        after = found[at + 1] if at + 1 < len(found) else None
        bracketed = after is not None and after.kind == "bracket"
        if (
            mention.kind == "bare"
            and mention.score > 0
            and bracketed
            and before
            and name_score(mention.text) > 1
        ):
            mention.kind = "name" if before.kind == "bracket" or found[0].kind == "name" else "bare"
        elif mention.kind == "bare" and _could_be_name(mention):
            listed = (
                before
                and after
                and before.kind != "bare"
                and after.kind == "name"
                and after.gap == mention.gap != ""
            )
            introduced = bracketed and after and affiliation_score(after.text) > 0
            if (introduced and (before is None or mention.gap)) or (listed and found[-1].kind != "bare"):
                mention.kind, mention.score = "name", -1.5
        elif (
            mention.kind == "name"
            and (mention.score < _CLEAR or is_place(mention.text))
            and not (mention.marked or bracketed)
        ):
            if before and before.kind == "bare" and before.score > 0 and _continues_affiliation(found, at):
                mention.kind = "bare"
            elif (
                before
                and after is None
                and before.kind == "name"
                and mention.score < min(before.score - 2, 0)
            ):
                mention.kind, mention.score = "bare", -0.5


def _could_be_name(mention: Mention) -> bool:
    short = len(mention.text) < (14 if has_japanese(mention.text) else 30) and mention.text.count(" ") < 3
    return short and -3 < mention.score < 0 and not re.search(rf"\d|[{KANJI}]{{6}}", mention.text)


def _continues_affiliation(found: list[Mention], at: int) -> bool:
    mention = found[at]
    if found[0].kind == "bare":
        return any(
            later.kind == "name" and later.score > mention.score + 1 and later.gap.strip() in "・"
            for later in found[at + 1 : at + 2]
        )
    if is_place(mention.text):
        return True
    if mention.gap.strip(" ") in (";", "；", "\n", "and") or is_romanised(mention.text):
        return False
    if has_japanese(mention.text):
        return True
    following = [later for later in found[at + 1 : at + 2] if ";" not in later.gap]
    return not following or is_place(following[0].text)


def _join_bare(found: list[Mention], text: str) -> list[Mention]:
    joined: list[Mention] = []
    for mention in found:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == "bare"
            and (mention.kind == "bare" or (mention.kind == "bracket" and last.score > 0))
        ):
            last.end = mention.end
            last.text = text[last.start : last.end]
            last.score = affiliation_score(last.text)
        else:
            joined.append(mention)
    return joined
