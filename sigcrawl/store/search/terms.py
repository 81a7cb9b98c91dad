"""Records and searches as *terms*: folded text with its field's tag between all the characters.

The title 並列 is `·並·列·`, where `·` is the title's tag. Its three-character windows are then single
characters (`·並·`) and pairs (`並·列`), so a trigram index finds words of any length, field by field.
A record has one string of terms, with a line for each person or SIG.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.records import Author, Host
from sigcrawl.store.people.institution_names import full_name, short_names, unmistakable_full_name
from sigcrawl.store.search.filters import MeetingFilter, OfferFilter, ProgramFilter, TalkFilter
from sigcrawl.store.search.folding import fold_words
from sigcrawl.store.sql import Row

_SPACES = re.compile(" ")
_NAME_SEPARATORS = re.compile("[,、;]")
_LINE, _COLUMN = "\n", "\t"


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    tag: str  # a control character, which folded text never holds
    ignored: re.Pattern[str] = _SPACES
    institution: Callable[[str], str | None] | None = None  # what a word stands for in this field

    def tagged(self, folded: str) -> str:
        return folded.replace("", self.tag) if folded else self.tag * 2

    def terms(self, text: str | None) -> str:
        """A stored value, followed by the full name of each institution that it shortens."""
        if not text:
            return ""
        folded = fold_words(text)
        searched = self.ignored.sub("", folded) if " " in folded or "・" in folded else folded
        if self.institution:
            for _, name in short_names(folded):
                searched += f" {name}"
        return self.tagged(searched)

    def needle(self, folded: str) -> "Needle":
        institution = self.institution and self.institution(folded)
        if institution and institution.startswith(folded):
            institution = None  # 東京大 finds 東京大学 as it is, and 東京大会 too
        return Needle(self, institution or self.ignored.sub("", folded) or folded)

    def whole(self, text: str) -> "Needle":
        return Needle(self, self.needle(fold_words(text)).text, whole=True)

    def needles(self, text: str) -> list["Needle"]:
        """One for each word, unless the words together name an institution."""
        folded = fold_words(text)
        is_one_name = self.institution and self.institution(folded)
        return [self.needle(word) for word in ([folded] if is_one_name else folded.split())]


# A title keeps the spaces between Latin words, so that "AND" is not found in "Japan data".
TITLE = Field("\x01", re.compile(" (?:(?<![!-~] )|(?![!-~]))"), unmistakable_full_name)
NAME = Field("\x02", re.compile("[ ・]"))
AFFILIATION = Field("\x03", institution=full_name)
SIG = Field("\x04")
NUMBER = Field("\x05")
SOCIETY = Field("\x06")
VENUE = Field("\x07", institution=full_name)
ABSTRACT = Field("\x08", TITLE.ignored)
PRODUCT = Field("\x01")
SHOP = Field("\x02")

_name_terms = lru_cache(maxsize=16_384)(NAME.terms)
_affiliation_terms = lru_cache(maxsize=4_096)(AFFILIATION.terms)


@dataclass(frozen=True, slots=True)
class Needle:
    """Folded text to find in one field."""

    field: Field
    text: str
    whole: bool = False  # all of the first column of a line: a SIG's name

    @property
    def terms(self) -> str:
        tagged = self.field.tagged(self.text)
        return f"{_LINE}{tagged}{_COLUMN}" if self.whole else tagged

    @property
    def trigrams(self) -> list[str]:
        """Windows that every match holds. Single characters add nothing to the pairs that hold them."""
        terms = self.terms
        windows = dict.fromkeys(terms[start : start + 3] for start in range(len(terms) - 2))
        return [window for window in windows if window[1] == self.field.tag] or list(windows)


@dataclass(frozen=True, slots=True)
class Demand:
    """What a record's terms must hold: a needle from each choice, and a match for the pattern."""

    choices: tuple[tuple[Needle, ...], ...] = ()
    pattern: str | None = None  # in the syntax that Python and PostgreSQL share

    @property
    def needles(self) -> list[Needle]:
        return [needle for choice in self.choices for needle in choice]


def talk_terms(talk: Row, authors: Iterable[Author]) -> str:
    lines = [
        f"{_LINE}{_name_terms(a.name)}{_name_terms(a.other_name)}{_COLUMN}{_affiliation_terms(a.affiliation)}"
        for a in authors
    ]
    titles = TITLE.terms(talk["title"]), TITLE.terms(talk["other_title"])
    return "".join([*titles, ABSTRACT.terms(talk["abstract"]), *lines])


def meeting_terms(
    society: str | None, venue: str | None, hosts: Iterable[Host], aliases: Iterable[str]
) -> str:
    """`aliases` are other names by which people know the meeting's SIGs."""
    known_as = "".join(map(SIG.terms, aliases))
    lines = (f"{_LINE}{SIG.terms(host.sig)}{_COLUMN}{_number(host.number).terms}{known_as}" for host in hosts)
    return SOCIETY.terms(society) + VENUE.terms(venue) + "".join(lines)


def _number(number: int | None) -> Needle:
    return Needle(NUMBER, f"({number})")


def _anywhere(text: str, fields: tuple[Field, ...], place: Field) -> Iterator[tuple[Needle, ...]]:
    """A choice for each word. Those of a name such as Kyoto University are also met by that institution."""
    folded = fold_words(text)
    names = list(short_names(folded))
    for word in re.finditer("[^ ]+", folded):
        wholes = (name for found, name in names if " " in found[0] and _lies_in(word, found, folded))
        yield (
            *(field.needle(word[0]) for field in (*fields, place)),
            *(Needle(place, name) for name in wholes),
        )


def _lies_in(word: re.Match[str], name: re.Match[str], folded: str) -> bool:
    start = len(folded[: name.start()].removesuffix("the "))
    return start <= word.start() and word.end() <= name.end()


def talk_demand(query: TalkFilter) -> Demand:
    names = [
        NAME.needle(name) for name in map(str.strip, _NAME_SEPARATORS.split(fold_words(query.author))) if name
    ]
    affiliations = AFFILIATION.needles(query.affiliation)
    anywhere = _anywhere(query.words, (TITLE, ABSTRACT, NAME), AFFILIATION)
    placed = [(needle,) for needle in (*TITLE.needles(query.title), *names, *affiliations)]
    # With a person, the affiliation is that person's: see talks.py.
    one_person = [[name, *affiliations] for name in names if not query.names_a_person] or [affiliations]
    return Demand((*anywhere, *placed), _on_one_line(one_person))


def meeting_demand(query: ProgramFilter) -> Demand:
    host = SIG.needles(query.sig)
    if query.host:
        host.append(SIG.whole(query.host))
    if query.number is not None:
        host.append(_number(query.number))
    needles = (*host, *SOCIETY.needles(query.society), *VENUE.needles(query.venue))
    choices: list[tuple[Needle, ...]] = [(needle,) for needle in needles]
    if isinstance(query, MeetingFilter):
        choices += [(needle,) for needle in TITLE.needles(query.title)]
        choices += _anywhere(query.words, (TITLE, SIG, SOCIETY), VENUE)
    return Demand(tuple(choices), _on_one_line([host]))


def offer_demand(query: OfferFilter) -> Demand:
    return Demand(tuple((needle,) for needle in PRODUCT.needles(query.words)))


def _on_one_line(groups: list[list[Needle]]) -> str | None:
    """A pattern for some line that holds every needle of one of the groups."""
    if len(groups[0]) < 2:
        return None

    def ahead(needle: Needle) -> str:
        terms = re.escape(needle.terms.removeprefix(_LINE))
        return f"(?={terms})" if needle.whole else f"(?=[^{_LINE}]*{terms})"

    return f"{_LINE}(?:{'|'.join(''.join(map(ahead, group)) for group in groups)})"
