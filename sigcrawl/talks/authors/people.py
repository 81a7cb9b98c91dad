"""An author line split into people, their affiliations and the speaker, with a score for the reading."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from sigcrawl.records import Author
from sigcrawl.talks.authors.assigning import Assigner
from sigcrawl.talks.authors.footnotes import Legend, bare_legend, opening_legend
from sigcrawl.talks.authors.names import is_romanised, may_be_spelled
from sigcrawl.talks.authors.parts import Part, parts_of
from sigcrawl.talks.authors.tokens import Token, between, enclosures, tokens_of
from sigcrawl.talks.characters import has_japanese, is_bracketed, unwrap
from sigcrawl.text import clean, composed, fold

NOBODY = -8.0

_TWO_LANGUAGES = re.compile(r"(.*[^\x00-\x7f\s/／(（]|[A-Z]+)\s*(?:[/／][ -~]*[a-z][ -~]*|[(（][ -~]+[)）])")
_JOINT_WORK = re.compile(r"[,;.]? (?:[Jj]oint (?:work )?|[Ww]ork )with [^()]*(?:\([^()]*\)[^()]*)*+$")
_IN_BRACKETS = -0.5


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
    if len(places) == len(people):
        return "\n".join(f"{line} ({place})" for line, place in zip(people, places, strict=True))
    return f"{names} ({' '.join(places)})"


def has_affiliation(text: str) -> bool:
    return any(name.affiliation for name in read_people(text).names)


def people_score(text: str) -> float:
    return read_people(text).score


@lru_cache(maxsize=4096)
def read_people(text: str) -> People:
    text = composed(text)
    return people_in(text, tokens_of(text), 0, len(text))


def people_in(text: str, tokens: list[Token], start: int, end: int) -> People:
    """The people between two places in a line, from the tokens of the whole."""
    if joint_work := "with " in text and _JOINT_WORK.search(text, start, end):
        end = joint_work.start()
    if start or end < len(text):
        tokens = between(tokens, start, end)
    legend: Legend = {}
    if "note" in [kind for _, _, kind, _ in tokens]:
        start, end, legend = bare_legend(text, start, end, enclosures(tokens))
        tokens = between(tokens, start, end)
    parts = parts_of(text, tokens)
    if len(parts) == 1 and parts[0].kind == "bracket" and (parts[0].start, parts[0].end) == (start, end):
        inner = read_people(parts[0].text)
        return replace(inner, score=max(inner.score + _IN_BRACKETS, NOBODY), is_plain=False)
    scores = [part.score for part in parts if part.kind == "name"]
    if not scores:
        return People(parts, [], NOBODY)
    assigner = Assigner(parts, legend)
    score, names = assigner.score(), assigner.names
    is_plain = not assigner.has_bare and not assigner.stray and min(scores) > 0.5
    names = _in_one_language(names) if "\n" in text else names
    return People(parts, names, score, sum(scores), is_plain, assigner.stray, bool(legend))


def _author(name: Part) -> Author:
    place, other = name.affiliation, name.other_name
    if place and other and (both := _TWO_LANGUAGES.fullmatch(place)):
        place = both[1]
    return Author(clean(name.text), _cleaned(place) if place else None, name.marked, other and clean(other))


@lru_cache(maxsize=1024)
def _cleaned(place: str) -> str:
    return clean(unwrap(place))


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
