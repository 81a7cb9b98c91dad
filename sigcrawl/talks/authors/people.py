"""An author line split into people, their affiliations and the speaker, with a score for the reading."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from sigcrawl.records import Author
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.footnotes import Legend, bare_legend, legend_in, opening_legend, references
from sigcrawl.talks.authors.names import is_romanised, may_be_spelled, name_score
from sigcrawl.talks.authors.parts import Part, parts_of
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.authors.tokens import Token, between, enclosures, tokens_of
from sigcrawl.talks.characters import HIRAGANA, KATAKANA, has_japanese, is_bracketed, unwrap
from sigcrawl.talks.meeting.dates import find_time
from sigcrawl.talks.titles.events import ends_in_office
from sigcrawl.text import clean, composed, fold

NOBODY = -8.0

_SPEAKER_NOTE = re.compile(r"発表者?|登壇者?|講演者|speaker|presenter", re.IGNORECASE)
_REMARK = re.compile(
    rf"""
    [@＠]\w+ | \S+@\S+ | https?:.* | [{HIRAGANA}ー\s・]+                # a handle, an address or a reading
    | [BMD]\d | 学生 | 非?会員 | 代理 | 予定 | 敬称略 | 順不同 | 招待 | (?:オンライン|現地|遠隔).{{0,2}}
    | (?:online|remote|virtual|in.person|on.?site|invited|keynote) (?:\ (?:talk|speaker|presentation))?
    | zoom | room\ \w{{1,4}}
    | \d+\s*(?:分|min).* | .{{0,6}}(?:発表|講演)\s?\d? | spotlight | oral | poster
    | (?:joint\ )?(?:work\ )?with\ .* | .*共同研究.*
    |
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TWO_LANGUAGES = re.compile(r"(.*[^\x00-\x7f\s/／(（]|[A-Z]+)\s*(?:[/／][ -~]*[a-z][ -~]*|[(（][ -~]+[)）])")
_LEAD_IN = re.compile(r"\A(?:(?:以上|ともに|いずれも)[,，、\s]*|(?:(?:both|all|from|at) )+)")
_JOINT_WORK = re.compile(r"[,;.]? (?:[Jj]oint (?:work )?|[Ww]ork )with [^()]*(?:\([^()]*\)[^()]*)*+$")
_COMMA = re.compile(r"([,，、／]\s*)")
_IS_KATAKANA = re.compile(f"[{KATAKANA}]{{2}}").match
_SLASHES = ("/", "／")
_IN_BRACKETS = -0.5
_SURE = 3.0  # no name counts for more
NO_AFFILIATION = "-"  # in a bracket, it keeps a name from taking the next one's affiliation


@dataclass(slots=True)
class People:
    parts: list[Part]
    names: list[Part]
    score: float  # log-odds that the text is a list of people and nothing else
    weight: float = 0.0  # the scores of its names, summed
    is_plain: bool = False  # it holds nothing but clear names and their brackets
    stray: float = 0.0  # how much of it is neither a name nor an affiliation
    has_legend: bool = False

    @property
    def authors(self) -> tuple[Author, ...]:
        return tuple(map(_author, self.names))


NO_PEOPLE = People([], [], NOBODY)


def with_affiliations(people: list[str], places: list[str]) -> str:
    """Lines of names and lines of affiliations, as one author line."""
    if not places:
        return "\n".join(people)
    people = [line[1:-1] if is_bracketed(line) else line for line in people]
    names = "\n".join(people)
    if places[0][0] in "(（" or opening_legend(places[0]):
        return "\n".join((names, *places))
    if len(places) == len(people) == 1 and (in_turn := _in_turn(names, places[0])):
        return in_turn
    if len(places) == len(people):
        return "\n".join(f"{line} ({place})" for line, place in zip(people, places, strict=True))
    return f"{names} ({' '.join(places)})"


def _in_turn(names: str, line: str) -> str:
    """A line or a cell of affiliations that lists one for each name."""
    places = re.split("[;；]" if line.isascii() else "[;；,，、]", line)
    parts = read_people(names).parts if len(places) > 1 and not references(names) else []
    if len(parts) != len(places) or min(map(affiliation_score, places)) <= 0:
        return ""
    starts = [0, *(part.end for part in parts)]
    return "".join(f"{names[a:b]} ({place})" for (a, b), place in zip(pairwise(starts), places, strict=True))


def is_remark(text: str) -> bool:
    return _REMARK.fullmatch(text) is not None


def has_affiliation(text: str) -> bool:
    return any(name.affiliation for name in read_people(text).names)


def people_score(text: str) -> float:
    return read_people(text).score


@lru_cache(maxsize=4096)
def read_people(text: str) -> People:
    if not text:
        return NO_PEOPLE
    text = composed(text)
    return people_in(text, tokens_of(text), 0, len(text))


def people_in(text: str, tokens: list[Token], start: int, end: int) -> People:
    """The people between two places in a line, from the tokens of the whole."""
    if joint_work := "with " in text and _JOINT_WORK.search(text, start, end):
        end = joint_work.start()
    if start or end < len(text):
        tokens = between(tokens, start, end)
    if tokens and tokens[0][2] == "bracket" and len(tokens[0][3]) == end - start:
        inner = read_people(text[start + 1 : end - 1].strip())
        return replace(inner, score=max(inner.score + _IN_BRACKETS, NOBODY), is_plain=False)
    reader = _Reader()
    if has_notes := "note" in [token[2] for token in tokens]:
        start, end, reader.legend = bare_legend(text, start, end, enclosures(tokens))
        tokens = between(tokens, start, end)
    parts = parts_of(text, tokens)
    scores = [part.score for part in parts if part.kind == "name"]
    if not scores:
        return People(parts, [], NOBODY)
    reader.read(reader.without_legends(parts) if has_notes else parts)
    score, names = reader.score(), reader.names
    for name in names if has_notes else ():
        _resolve_notes(name, reader.legend)
    is_plain = not reader.has_bare and not reader.stray and min(scores) > 0.5
    names = _in_one_language(names) if "\n" in text else names
    return People(parts, names, score, sum(scores), is_plain, reader.stray, bool(reader.legend))


def _author(name: Part) -> Author:
    place, other = name.affiliation, name.other_name
    if place and other and (both := _TWO_LANGUAGES.fullmatch(place)):
        place = both[1]
    return Author(clean(name.text), _cleaned(place) if place else None, name.marked, other and clean(other))


@lru_cache(maxsize=1024)
def _cleaned(place: str) -> str:
    return clean(unwrap(place))


class _Reader:
    """Gives each affiliation to the names before it or, where the line opens with one, to those after it."""

    __slots__ = ("has_bare", "leading", "legend", "names", "stray", "support", "waiting")

    def __init__(self) -> None:
        self.names: list[Part] = []
        self.waiting: list[Part] = []
        self.leading: str | None = None
        self.support = self.stray = 0.0
        self.has_bare = False
        self.legend: Legend = {}

    def without_legends(self, parts: list[Part]) -> list[Part]:
        """Takes the brackets that explain the names' keys."""
        notes = [part.notes for part in parts if part.kind == "name"]
        keys, kept = {key for each in notes for key in each}, []
        for part in parts:
            legend = legend_in(part.text, not all(notes)) if part.kind == "bracket" else {}
            if keys.isdisjoint(legend):
                kept.append(part)
            else:
                self.legend |= legend
        return kept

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
            if (
                self.leading
                and not part.gap
                and (not after or after.gap)
                and score > affiliation_score(self.leading)
            ):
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
        if affiliation[0] in "以といfab":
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
    while len(parts) > 1 and _REMARK.fullmatch(parts[-1]):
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


def _resolve_notes(person: Part, legend: Legend) -> None:
    notes = person.notes
    if places := [legend[key] for key in notes if key in legend]:
        person.affiliation = "/".join(places)
    elif not person.affiliation:
        person.affiliation = legend.get("")
    if "*" in notes and "*" not in legend:
        person.marked = True


def _in_one_language(people: list[Part]) -> list[Part]:
    """A second list that spells the same people in the other script gives their other names."""
    half = len(people) // 2
    if not people or 2 * half != len(people) or "\n" not in people[half].gap:
        return people
    pairs = list(zip(people[:half], people[half:], strict=True))
    names = [(first.text, second.text) for first, second in pairs]
    same = are_respelled(names)
    if not (is_romanised(" ".join(names[0])) if same is None else same):
        return people
    for first, second in pairs:
        if first.text != second.text:
            first.other_name = second.text
    return people[:half]


def are_respelled(pairs: list[tuple[str, str]]) -> bool | None:
    """Whether one side's names are the other's in Latin letters, or None if no reading of them is known.

    A foreign name may be the same on both sides.
    """
    differing = [pair for pair in pairs if fold(pair[0]) != fold(pair[1])]
    scripts = {(bool(has_japanese(first)), bool(has_japanese(second))) for first, second in differing}
    if scripts not in ({(True, False)}, {(False, True)}):
        return False
    ordered = [pair if has_japanese(pair[0]) else pair[::-1] for pair in differing]
    known = [same for pair in ordered if (same := may_be_spelled(*pair)) is not None]
    return 2 * sum(known) >= len(known) if known else None
