"""An author line split into people, their affiliations and the speaker, with a score for the reading."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import zip_longest

from sigcrawl.records import Author
from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.mentions import AuthorPart, mentions
from sigcrawl.talks.authors.names import is_romanised, may_be_spelled, name_score
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.characters import HIRAGANA, KATAKANA, has_japanese, is_bracketed, unwrap
from sigcrawl.talks.meeting.dates import find_time
from sigcrawl.talks.titles.events import OFFICIAL_ROLE
from sigcrawl.text import clean, composed, fold

NOBODY = -8.0

# Japanese with no break in it, or English with no two capitals in a row and no punctuation.
_ONE_PHRASE = re.compile(
    rf"(?=.*[{HIRAGANA}])(?:[^\W〇]|(?<=[A-Za-z])-){{15,}}|[A-Z][a-z]*(?: [a-z][a-z-]*+){{4,}}"
).fullmatch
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
_LEAD_IN = re.compile(r"\A(?:以上[,，、\s]*|(?:from|at) )")
_COMMA = re.compile(r"([,，、]\s*)")
_IS_KATAKANA = re.compile(f"[{KATAKANA}]{{2}}").match
_IN_BRACKETS = -0.5
NO_AFFILIATION = "-"  # in a bracket, it keeps a name from taking the next one's affiliation


@dataclass(slots=True)
class Person:
    mention: AuthorPart
    speaker: bool
    affiliation: str | None = None
    other_name: str | None = None


@dataclass
class People:
    """Most readings are only weighed, so their authors are made on demand."""

    found: list[Person]
    score: float  # log-odds that the text is a list of people and nothing else
    weight: float = 0.0  # the scores of its names, summed
    is_plain: bool = False  # it holds nothing but clear names and their brackets
    stray: float = 0.0  # how much of it is neither a name nor an affiliation

    @cached_property
    def authors(self) -> tuple[Author, ...]:
        return tuple(map(_author, _in_one_language(self.found)))


_NO_PEOPLE = People([], NOBODY)


def with_affiliations(people: list[str], places: list[str]) -> str:
    """Lines of names and lines of affiliations, as one author line."""
    if not places:
        return "\n".join(people)
    people = [line[1:-1] if is_bracketed(line) else line for line in people]
    names = "\n".join(people)
    if places[0][0] in "^*†‡(（¹" or places[0][0].isdigit():
        return "\n".join((names, *places))
    if len(places) == len(people):
        return "\n".join(f"{line} ({place})" for line, place in zip(people, places, strict=True))
    return f"{names} ({' '.join(places)})"


def has_affiliation(text: str) -> bool:
    return any(person.affiliation for person in read_people(text).found)


def people_score(text: str) -> float:
    return read_people(text).score


@lru_cache(maxsize=16_384)
def read_people(text: str) -> People:
    if not text or _ONE_PHRASE(text):
        return _NO_PEOPLE
    if text[0] in "(（" and is_bracketed(text):
        inner = read_people(text[1:-1].strip())
        return People(inner.found, max(inner.score + _IN_BRACKETS, NOBODY), inner.weight, False, inner.stray)
    head, legend = footnotes.split_legend(text if text.isascii() else composed(text))
    found = mentions(head)
    scores = [mention.score for mention in found if mention.kind == "name"]
    if not scores:
        return _NO_PEOPLE
    reader = _Reader()
    for mention, following in zip_longest(found, found[1:]):
        reader.take(mention, following)
    for person in reader.people:
        if person.mention.notes:
            _resolve_notes(person, legend)
    is_plain = not reader.has_bare and not reader.stray and min(scores) > 0.5
    return People(reader.people, reader.score(bool(legend)), sum(scores), is_plain, reader.stray)


def _author(person: Person) -> Author:
    place = person.affiliation
    if place and person.other_name and (both := _TWO_LANGUAGES.fullmatch(place)):
        place = both[1]
    return Author(
        clean(person.mention.text),
        clean(unwrap(place)) if place else None,
        person.speaker,
        clean(person.other_name) if person.other_name else None,
    )


class _Reader:
    """Gives each affiliation to the names before it or, where the line opens with one, to those after it."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self.waiting: list[Person] = []
        self.leading: str | None = None
        self.support = 0.0
        self.stray = 0.0
        self.has_bare = False

    def take(self, mention: AuthorPart, following: AuthorPart | None) -> None:
        if mention.kind == "name":
            slashed = mention.gap.strip() in ("/", "／") and self.people and mention.score > 0
            if slashed and has_japanese(self.people[-1].mention.text) and not has_japanese(mention.text):
                self.people[-1].other_name = mention.text
                return
            self.people.append(Person(mention, mention.marked, self.leading, mention.part.other_name))
            self.waiting.append(self.people[-1])
        elif mention.kind == "bracket":
            self.take_bracket(mention.text, following is not None and following.kind != "name")
        else:
            self.has_bare = True
            self.take_bare(mention)

    def take_bracket(self, text: str, affiliation_follows: bool) -> None:
        last = self.people[-1] if self.people else None
        note, text = _bracket_note(text)
        if note == "time":
            self.stray += 2.0
        elif note == "speaker" and last:
            last.speaker = True
        elif text == NO_AFFILIATION:
            self.waiting = []
        elif not note:
            if last and self.waiting:
                spelling, rest = _second_spelling(last.mention.text, text, affiliation_follows)
                last.other_name, text = spelling or last.other_name, rest
            if text:
                score = affiliation_score(text)
                support = 2.0 if score >= ORGANISATION else 0.8 if score > -3 else 0.0
                self.support = max(self.support, support)
                self.stray += 1.0 if score < -3 else 0.0
                if self.waiting or score > -3:
                    self.give(text)

    def take_bare(self, mention: AuthorPart) -> None:
        if mention.score < 0 and OFFICIAL_ROLE.search(mention.text[-14:]):
            self.stray += 3.0
        if mention.score > 0:
            self.support = max(self.support, 0.6 * mention.score)
        else:
            self.stray += -1.3 * mention.score + (0.0 if self.waiting else 2.2)
        if mention.score > -3 and (self.waiting or self.leading or not self.people):
            self.give(mention.text)
        elif mention.score > 0 and mention.gap.strip() in ("/", "／") and self.people[-1].affiliation:
            self.people[-1].affiliation += f"/{mention.text}"  # a second one, after the bracket

    def give(self, affiliation: str) -> None:
        affiliation = _LEAD_IN.sub("", affiliation)
        if self.leading or not self.people:
            self.leading = affiliation
        else:
            for person in self.waiting:
                person.affiliation = affiliation
        self.waiting = []

    def score(self, has_legend: bool) -> float:
        names = [person.mention for person in self.people]
        scores = [min(name.score, 3.0) for name in names]
        mean = 0.75 * sum(scores) / len(scores) + 0.25 * min(scores)
        marked = any(name.marked or name.notes for name in names)
        support = 2.0 if has_legend else self.support
        if (
            support
            and not has_legend
            and self.waiting
            and self.waiting[-1].mention.score < CLEAR
            and not self.leading
        ):
            support -= 2.0  # what follows the last affiliation is more likely a title
        return mean + support + (1.0 if marked else 0.0) + 0.4 * min(len(names) - 1, 3) - self.stray


@lru_cache(maxsize=1024)
def _bracket_note(text: str) -> tuple[str, str]:
    """What a bracket holds if it is no affiliation, and its text less the remarks at either end."""
    parts = _COMMA.split(text)  # with the commas between them
    while len(parts) > 1 and _REMARK.fullmatch(parts[-1]):
        del parts[-2:]
    while len(parts) > 1 and _REMARK.fullmatch(parts[0]):
        del parts[:2]
    text = "".join(parts)
    if find_time(text):
        return "time", text
    return "speaker" if _SPEAKER_NOTE.fullmatch(text) else "remark" if _REMARK.fullmatch(text) else "", text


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


def _resolve_notes(person: Person, legend: dict[str, str]) -> None:
    notes = person.mention.notes
    if not legend and person.affiliation:
        legend = footnotes.trailing_legend(person.affiliation)
    places = [legend[key] for key in notes if key in legend]
    if places:
        person.affiliation = "/".join(places)
    if "*" in notes and "*" not in legend:
        person.speaker = True


def _in_one_language(people: list[Person]) -> list[Person]:
    """A second list that spells the same people in the other script gives their other names."""
    half = len(people) // 2
    if not people or 2 * half != len(people) or "\n" not in people[half].mention.gap:
        return people
    pairs = list(zip(people[:half], people[half:], strict=True))
    names = [(first.mention.text, second.mention.text) for first, second in pairs]
    same = are_respelled(names)
    if not (is_romanised(" ".join(names[0])) if same is None else same):
        return people
    for first, second in pairs:
        if first.mention.text != second.mention.text:
            first.other_name = second.mention.text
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
