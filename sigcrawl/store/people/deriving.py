"""Giving each author of a meeting's talks a person and an institution."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from sigcrawl.records import Author
from sigcrawl.store.bulk import insert_tuples
from sigcrawl.store.meetings.stored import StoredMeeting, StoredTalk
from sigcrawl.store.people.affiliations import institution_of
from sigcrawl.store.people.names import by_family_name, is_bare, is_romanised, name_key
from sigcrawl.store.people.spellings import INSTITUTIONS, PEOPLE, Spelling, split_scope, talk_scope
from sigcrawl.store.schema.meetings import talk
from sigcrawl.store.schema.people import authorship, split_talk
from sigcrawl.store.sql import Sql, among, integers

_SPLITS = Sql(select(split_talk).where(among(split_talk.c.talk_id, "ids")).order_by(split_talk.c.decision_id))
_EXISTING = Sql(select(talk.c.talk_id).where(among(talk.c.talk_id, "ids")))
_TAKE = Sql(
    delete(authorship)
    .where(among(authorship.c.talk_id, "ids"))
    .returning(authorship.c.person_spelling_id, authorship.c.romanised_id)
)

_Splits = dict[tuple[int, str], str]  # the scope that a split gave to a name in a talk
_TalkAuthor = tuple[int, Author]  # an author, with the talk's id


class _Authorship(NamedTuple):
    talk_id: int
    position: int
    name: Spelling
    romanised: Spelling | None
    institution: Spelling | None
    year: int | None


def derive_people(
    connection: Connection, meetings: Collection[StoredMeeting], former_talks: Collection[int] = ()
) -> None:
    """Make `authorship` tell of these meetings' talks, and forget their former ones that are gone."""
    deleted = {*former_talks} - {*_EXISTING.run(connection, ids=integers(former_talks)).scalars()}
    talk_ids = integers([*deleted, *(row["talk_id"] for each in meetings for row, _ in each.talks)])
    splits = {
        (talk_id, name_key(name)): split_scope(decision_id)
        for talk_id, name, decision_id in _SPLITS.rows(connection, ids=talk_ids)
    }
    found = [each for meeting in meetings for each in _authorships(meeting, splits)]
    people = PEOPLE.ids(connection, (name for each in found for name in (each.name, each.romanised) if name))
    places = INSTITUTIONS.ids(connection, (each.institution for each in found if each.institution))
    rows = [
        (talk_id, position, people[name], romanised and people[romanised], place and places[place], year)
        for talk_id, position, name, romanised, place, year in found
    ]
    former = _TAKE.rows(connection, ids=talk_ids)
    insert_tuples(connection, authorship, rows)
    pairs = {(people[each.name], people[each.romanised]) for each in found if each.romanised}
    unsettled = {key for pair in pairs ^ {pair for pair in former if pair[1]} for key in pair}
    split_off = {key for (_, scope), key in people.items() if scope in splits.values()}
    PEOPLE.regroup(connection, unsettled | split_off)


def _authorships(meeting: StoredMeeting, splits: _Splits) -> Iterator[_Authorship]:
    in_full = _in_full(meeting.talks)
    for row, authors in meeting.talks:
        talk_id, year = row["talk_id"], int(row["date"][:4]) if row["date"] else meeting.row["year"]
        for position, author in enumerate(authors, 1):
            meant = talk_id, author
            if in_full and (talk_id, name_key(author.name)) not in splits:
                meant = in_full.get(meant, meant)
            name, place = _spelling(*meant, splits), institution_of(author.affiliation)
            pair = _pair(author) if not name[1] else None
            romanised, institution = (pair[1], "") if pair else None, (place, "") if place else None
            yield _Authorship(talk_id, position, name, romanised, institution, year)


def _spelling(talk_id: int, author: Author, splits: _Splits) -> Spelling:
    scope = talk_scope(talk_id) if is_bare(author.name) else ""
    if splits:
        scope = splits.get((talk_id, name_key(author.name)), scope)
    return pair[0] if (pair := _pair(author)) else author.name, scope


def _pair(author: Author) -> tuple[str, str] | None:
    """The Japanese and the romanised name, where the page gives both in full."""
    if not author.other_name or is_romanised(author.name) == is_romanised(author.other_name):
        return None
    japanese, romanised = sorted((author.name, author.other_name), key=is_romanised)
    return None if is_bare(japanese) or is_bare(romanised) else (japanese, romanised)


def _in_full(talks: Sequence[StoredTalk]) -> dict[_TalkAuthor, _TalkAuthor]:
    """For each bare family name, the one author of another talk on its page whom it can mean."""
    found = {}
    for url in {row["url"] for row, authors in talks for author in authors if is_bare(author.name)}:
        page = [(row["talk_id"], author) for row, authors in talks if row["url"] == url for author in authors]
        by_name = defaultdict(list)
        for talk_id, author in page:
            if not is_bare(author.name):
                by_name[author.name].append((talk_id, author))
        families = by_family_name(by_name)
        for talk_id, author in page:
            names = families[name_key(author.name)] if is_bare(author.name) else set()
            others = [other for name in sorted(names) for other in by_name[name]]
            institutions = {institution_of(other.affiliation) for _, other in others} - {None}
            if (
                len(set(map(name_key, names))) == 1
                and all(other_talk != talk_id for other_talk, _ in others)
                and (not institutions or institution_of(author.affiliation) in {None, *institutions})
            ):
                found[talk_id, author] = others[0]
    return found
