"""Which of a line's affiliations is whose, and what else its brackets say."""

import re
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.footnotes import Legend, legend_in
from sigcrawl.talks.authors.names import is_romanised, name_score
from sigcrawl.talks.authors.parts import Part
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.characters import HIRAGANA, KATAKANA, has_japanese
from sigcrawl.talks.meeting.dates import find_time
from sigcrawl.talks.titles.events import ends_in_office

_SPEAKER_NOTE = re.compile(r"発表者?|登壇者?|講演者|speaker|presenter", re.IGNORECASE)
_REMARK = re.compile(
    rf"""
    [@＠]\w+ | \S+@\S+ | https?:.*                                    # a handle or an address
    | (?P<reading> [{HIRAGANA}ー\s・]{{4,}} )                         # of the name, so never after a place
    | [BMD]\d | 学生 | 非?会員 | 代理 | 予定 | 敬称略 | 順不同 | 招待 | (?:オンライン|現地|遠隔).{{0,2}}
    | (?:online|remote|virtual|in.person|on.?site|invited|keynote) (?:\ (?:talk|speaker|presentation))?
    | zoom | room\ \w{{1,4}}
    | \d+\s*(?:分|min).* | .{{0,6}}(?:発表|講演)\s?\d? | spotlight | oral | poster
    | (?:joint\ )?(?:work\ )?with\ .* | .*共同研究.*
    |
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LEAD_IN = re.compile(r"\A(?:(?:以上|ともに|いずれも)[,，、\s]*|ご?所属[:：]\s*|(?:(?:both|all|from|at) )+)")
_COMMA = re.compile(r"([,，、／]\s*)")
_IS_KATAKANA = re.compile(f"[{KATAKANA}]{{2}}").match
_SLASHES = ("/", "／")
_SURE = 3.0  # no name counts for more
NO_AFFILIATION = "-"  # in a bracket, it keeps a name from taking the next one's affiliation


class Assigner:
    """Gives each affiliation to the names before it or, where the line opens with one, to those after it."""

    __slots__ = ("has_bare", "leading", "legend", "names", "stray", "support", "waiting")

    def __init__(self, parts: list[Part], legend: Legend) -> None:
        """`legend` gains the footnotes that stand in brackets."""
        self.names: list[Part] = []
        self.waiting: list[Part] = []
        self.leading: str | None = None
        self.support = self.stray = 0.0
        self.has_bare = False
        self.legend = legend
        keys = {key for part in parts for key in part.notes}
        if keys:
            has_keyless = any(part.kind == "name" and not part.notes for part in parts)
            parts = [part for part in parts if not self.takes_legend(part, keys, has_keyless)]
        self.read(parts)
        for name in self.names if keys else ():
            places = [legend[key] for key in name.notes if key in legend]
            name.affiliation = "/".join(places) or name.affiliation or legend.get("")
            name.marked |= "*" in name.notes and "*" not in legend

    def takes_legend(self, part: Part, keys: set[str], has_keyless: bool) -> bool:
        legend = legend_in(part.text, has_keyless) if part.kind == "bracket" else {}
        if explains_keys := not keys.isdisjoint(legend):
            self.legend |= legend
        return explains_keys

    def read(self, parts: list[Part]) -> None:
        names = self.names
        for at, part in enumerate(parts, 1):
            if part.kind == "bracket":
                self.take_bracket(part, parts[at] if at < len(parts) else None)
            elif part.kind == "bare":
                self.take_bare(part)
            elif names and part.gap in _SLASHES and _respells(part, names[-1]):
                names[-1].other_name = part.text
            else:
                part.affiliation = self.leading
                names.append(part)
                self.waiting.append(part)

    def take_bracket(self, part: Part, after: Part | None) -> None:
        note, text, score = _bracket_note(part.text)
        if note == "time":
            self.stray += 2.0
        elif note == "speaker" and self.names:
            self.names[-1].marked = True
        elif text == NO_AFFILIATION:
            self.waiting = []
        elif not note:
            if self.waiting and (score < ORGANISATION or "," in text):
                last = self.names[-1]
                spelling, text = _second_spelling(last.text, text, bool(after and after.kind != "name"))
                last.other_name, score = spelling or last.other_name, affiliation_score(text)
            ends_person = not part.gap and (not after or after.gap)
            if self.leading and ends_person and score > affiliation_score(self.leading):
                self.leading = None  # in `ABC: 山田 (東大)`, the bracket says more
            if text and score > -3:
                self.support = max(self.support, 2.0 if score >= ORGANISATION else 0.8)
            if text and (score > -3 or self.waiting):
                self.give(text, is_second=score > 0 and part.gap in ("", "\n"))
            self.stray += score < -3

    def take_bare(self, part: Part) -> None:
        self.has_bare = True
        if part.score > 0:
            self.support = max(self.support, 0.6 * part.score)
        else:
            self.stray += -1.3 * part.score + (0.0 if self.waiting else 2.2) + 3.0 * ends_in_office(part.text)
        if part.score > -3:
            self.give(part.text, is_second=part.score > 0 and part.gap in _SLASHES)

    def give(self, affiliation: str, is_second: bool = False) -> None:
        if affiliation[0] in "以といご所fab":
            affiliation = _LEAD_IN.sub("", affiliation)
        if self.leading or not self.names:
            self.leading = affiliation
        elif self.waiting:
            for name in self.waiting:
                name.affiliation = affiliation
        elif is_second and self.names[-1].affiliation:
            self.names[-1].affiliation += f"/{affiliation}"
        self.waiting = []

    def score(self) -> float:
        total, least, marked = 0.0, _SURE, 0.0
        for name in self.names:
            total += name.score if name.score < _SURE else _SURE
            if name.score < least:
                least = name.score
            if name.marked or name.notes:
                marked = 1.0
        support = 2.0 if self.legend else self.support
        if self.waiting and support and not (self.legend or self.leading) and self.waiting[-1].score < CLEAR:
            support -= 2.0  # what follows the last affiliation is more likely a title
        count = len(self.names)
        return 0.75 * total / count + 0.25 * least + support + marked + 0.4 * min(count - 1, 3) - self.stray


def _respells(second: Part, first: Part) -> bool:
    return second.score > 0 and bool(has_japanese(first.text)) and not has_japanese(second.text)


@lru_cache(maxsize=4096)
def _bracket_note(text: str) -> tuple[str, str, float]:
    """What a bracket holds if it is no affiliation, its text less remarks at either end, and its score."""
    parts = _COMMA.split(text)  # with the commas between them
    while len(parts) > 1 and (last := _REMARK.fullmatch(parts[-1])) and not last["reading"]:
        del parts[-2:]
    while len(parts) > 1 and _REMARK.fullmatch(parts[0]):
        del parts[:2]
    text = "".join(parts)
    if find_time(text):
        return "time", text, 0.0
    note = "speaker" if _SPEAKER_NOTE.fullmatch(text) else "remark" if _REMARK.fullmatch(text) else ""
    return note, text, affiliation_score(text)


def _second_spelling(name: str, text: str, affiliation_follows: bool) -> tuple[str | None, str]:
    """The name in another script, if its bracket opens with that, and the rest of the bracket."""
    is_japanese = bool(has_japanese(name))
    for spelling, rest in ((text, ""), text.partition(",")[::2]) if "," in text else ((text, ""),):
        if bool(has_japanese(spelling)) == is_japanese or affiliation_score(spelling) >= ORGANISATION:
            continue
        score = name_score(spelling)
        is_foreign = is_japanese and score > 1 and (affiliation_follows or _IS_KATAKANA(name))
        if is_foreign or (score > 2 and is_romanised(spelling if is_japanese else name)):
            return spelling, rest.strip()
    return None, text


def is_remark(text: str) -> bool:
    return _REMARK.fullmatch(text) is not None
