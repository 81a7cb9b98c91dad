"""One person's talks over the years, with their co-authors and affiliations."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection

from sigcrawl import limits
from sigcrawl.records import Author
from sigcrawl.store.people.institution_names import full_name
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.folding import fold_words
from sigcrawl.store.search.matching import Matches
from sigcrawl.store.search.records import talk_authors
from sigcrawl.store.search.schema import search_talks
from sigcrawl.store.search.talks import talk_ids
from sigcrawl.store.search.terms import NAME, people_of

_MOST_NAMES = 60  # of co-authors, and of the spellings of affiliations
_MOST_AFFILIATIONS = 12

_Mention = tuple[int, int]  # a talk's id, and a place in its list of authors


@dataclass(frozen=True, slots=True)
class Affiliation:
    name: str
    talks: int
    years: set[str]


@dataclass(frozen=True, slots=True)
class Person:
    """Everyone of one name: the pages say nothing that tells namesakes apart. Spellings are the latest."""

    name: str
    talks: Matches
    years: Counter[str]
    coauthors: list[tuple[str, int]]  # the most frequent first, as are the affiliations
    affiliations: list[Affiliation]


def find_person(connection: Connection, name: str) -> Person | None:
    """Counts in the index's terms, where spellings agree, and reads only the names to be shown."""
    found = talk_ids(connection, TalkFilter(person=name)).add_columns(
        search_talks.c.day, search_talks.c.terms
    )
    rows = connection.execute(found.limit(limits.SEARCH_TALKS + 1)).all()
    if not rows:
        return None
    talks = Matches.of([row[0] for row in rows], limits.SEARCH_TALKS)
    years = {talk_id: day[:4] for talk_id, day, _ in rows[: talks.total] if day}
    own_name = NAME.tagged(NAME.whole(name).text)
    names: defaultdict[str, list[_Mention]] = defaultdict(list)
    places: defaultdict[str, list[_Mention]] = defaultdict(list)
    for talk_id, _, terms in rows[: talks.total]:
        for position, (author, place) in enumerate(people_of(terms)):
            names[author].append((talk_id, position))
            if author == own_name and place:
                places[place].append((talk_id, position))
    own = names.pop(own_name)
    others = sorted(names.values(), key=len, reverse=True)[:_MOST_NAMES]
    usual_places = sorted(places.values(), key=len, reverse=True)[:_MOST_NAMES]
    authors = talk_authors(connection, [group[0][0] for group in (own, *others, *usual_places)])

    def latest(mentions: list[_Mention]) -> Author:
        """Nameless where a running crawl has changed the talk and the index has yet to follow."""
        talk_id, position = mentions[0]
        return authors[talk_id][position] if position < len(authors[talk_id]) else Author("")

    written = {latest(mentions).affiliation or "": mentions for mentions in usual_places}
    coauthors = [(latest(mentions).name, len(mentions)) for mentions in others]
    return Person(
        latest(own).name or name, talks, Counter(years.values()), coauthors, _affiliations(written, years)
    )


def _affiliations(written: dict[str, list[_Mention]], years: dict[int, str]) -> list[Affiliation]:
    """An institution's short name joins its full one."""
    institutions: dict[str, tuple[str, list[int]]] = {}
    for place, mentions in written.items():
        folded = fold_words(place)
        _, ids = institutions.setdefault(full_name(folded) or folded, (place, []))
        ids += [talk_id for talk_id, _ in mentions]
    largest = sorted(institutions.values(), key=lambda each: len(each[1]), reverse=True)[:_MOST_AFFILIATIONS]
    return [Affiliation(place, len(ids), {years[id] for id in ids if id in years}) for place, ids in largest]
