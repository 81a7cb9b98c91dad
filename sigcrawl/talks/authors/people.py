"""An author line split into people, their affiliations and the speaker, with a score for the reading."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sigcrawl import limits
from sigcrawl.records import Author
from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.authors.mentions import Mention, mentions
from sigcrawl.talks.authors.names import is_romanised, name_score
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.characters import DASH, HIRAGANA, has_japanese, unwrap
from sigcrawl.talks.meeting.dates import find_time
from sigcrawl.talks.titles.events import OFFICIAL_ROLE
from sigcrawl.text import clean, composed

NOBODY = -8.0

_ONE_PHRASE = re.compile(rf"(?=.*[{HIRAGANA}])[^\W〇]{{15,}}")
_ENDS_A_LIST = re.compile(f"[:：/／{DASH}]")
_SPEAKER_NOTE = re.compile(r"発表者?|登壇者?|講演者|speaker|presenter", re.IGNORECASE)
_REMARK = re.compile(
    rf"[@＠]\w+|\S+@\S+|[{HIRAGANA}ー\s・]+|[BMD]\d|学生|非?会員|代理|予定|敬称略|順不同|オンライン.{{0,2}}"
    r"|online|remote"
    r"|\d+\s*(?:分|min).*|.{0,6}(?:発表|講演)|https?:.*|(?:joint )?(?:work )?with .*|.*共同研究.*"
    r"|[Ss]potlight|[Oo]ral|[Pp]oster|",
    re.IGNORECASE,
)


class People(NamedTuple):
    authors: tuple[Author, ...]
    score: float  # log-odds that the text is a list of people and nothing else
    weight: float = 0.0  # the scores of its names, summed
    is_plain: bool = False  # it holds nothing but clear names and their brackets


@dataclass(slots=True)
class _Person:
    mention: Mention
    speaker: bool
    affiliation: str | None = None


def people_score(text: str) -> float:
    return read_people(text).score


@lru_cache(maxsize=16_384)
def read_people(text: str) -> People:
    if len(text) > limits.AUTHOR_LINE or _ONE_PHRASE.fullmatch(text):
        return People((), NOBODY)
    head, legend = footnotes.split_legend(composed(text))
    reader = _Reader()
    for mention in mentions(head):
        reader.take(mention)
    if not reader.people:
        return People((), NOBODY)
    for person in reader.people:
        if person.mention.notes:
            _resolve_notes(person, legend)
    authors = tuple(
        Author(clean(p.mention.text), clean(unwrap(p.affiliation)) if p.affiliation else None, p.speaker)
        for p in _in_one_language(reader.people)
    )
    scores = [person.mention.score for person in reader.people]
    is_plain = not reader.has_bare and not reader.stray and min(scores) > 0.5
    return People(authors, reader.score(bool(legend)), sum(scores), is_plain)


class _Reader:
    """Gives each affiliation to the names before it or, where the line opens with one, to those after it."""

    def __init__(self) -> None:
        self.people: list[_Person] = []
        self.waiting: list[_Person] = []
        self.leading: str | None = None
        self.support = 0.0
        self.stray = 0.0
        self.has_bare = False

    def take(self, mention: Mention) -> None:
        if mention.kind == "name":
            slashed = mention.gap.strip() in ("/", "／") and self.people and mention.score > 0
            if slashed and has_japanese(self.people[-1].mention.text) and not has_japanese(mention.text):
                return  # a second spelling
            if self.people and mention.score < CLEAR and _ENDS_A_LIST.search(mention.gap):
                self.stray += 2.0
            self.people.append(_Person(mention, mention.marked, self.leading))
            self.waiting.append(self.people[-1])
        elif mention.kind == "bracket":
            self.take_bracket(mention.text)
        else:
            self.has_bare = True
            self.take_bare(mention)

    def take_bracket(self, text: str) -> None:
        last = self.people[-1].mention.text if self.people else ""
        note = _bracket_note(text)
        if note == "time":
            self.stray += 2.0
        elif note == "speaker" and last:
            self.people[-1].speaker = True
        elif not note and not _is_second_spelling(last, text):
            if "," in text and _is_second_spelling(last, text.partition(",")[0]):
                text = text.partition(",")[2]
            score = affiliation_score(text)
            self.support = max(self.support, 2.0 if score >= ORGANISATION else 0.8 if score > -3 else 0.0)
            self.stray += 1.0 if score < -3 else 0.0
            if self.waiting or score > -3:
                self.give(text)

    def take_bare(self, mention: Mention) -> None:
        if mention.score < 0 and OFFICIAL_ROLE.search(mention.text[-14:]):
            self.stray += 3.0
        if mention.score > 0:
            self.support = max(self.support, 0.6 * mention.score)
        else:
            self.stray += -1.3 * mention.score + (0.0 if self.waiting else 1.5)
        if mention.score > -3 and (self.waiting or self.leading or not self.people):
            self.give(mention.text)

    def give(self, affiliation: str) -> None:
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
def _bracket_note(text: str) -> str:
    """What a bracket holds, if it is no affiliation."""
    if find_time(text):
        return "time"
    return "speaker" if _SPEAKER_NOTE.fullmatch(text) else "remark" if _REMARK.fullmatch(text) else ""


def _is_second_spelling(name: str, text: str) -> bool:
    if not name or affiliation_score(text) > 0 or bool(has_japanese(name)) == bool(has_japanese(text)):
        return False
    return name_score(text) > 2 and is_romanised(text if has_japanese(name) else name)


def _resolve_notes(person: _Person, legend: dict[str, str]) -> None:
    notes = person.mention.notes
    if not legend and person.affiliation:
        legend = footnotes.trailing_legend(person.affiliation)
    places = [legend[key] for key in notes if key in legend]
    if places:
        person.affiliation = "/".join(places)
    if "*" in notes and "*" not in legend:
        person.speaker = True


def _in_one_language(people: list[_Person]) -> list[_Person]:
    """Without a second list that spells the same people in Latin letters."""
    half = len(people) // 2
    first, second = people[:half], people[half:]
    repeated = (
        half == len(second)
        and second[0].mention.gap.startswith("\n")
        and all(has_japanese(p.mention.text) for p in first)
        and all(p.mention.text.isascii() for p in second)
        and is_romanised(second[0].mention.text)
    )
    return first if repeated else people
