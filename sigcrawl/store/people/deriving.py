"""Giving each author of a meeting's talks a person and an institution."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Integer, cast, delete, func, select

from sigcrawl.store.people.affiliations import institution_of
from sigcrawl.store.people.names import by_family_name, is_bare, is_romanised, name_key
from sigcrawl.store.people.spellings import INSTITUTIONS, PEOPLE, Spelling, split_scope, talk_scope
from sigcrawl.store.schema.meetings import meeting, talk, talk_author
from sigcrawl.store.schema.people import authorship, split_talk
from sigcrawl.store.sql import Sql, among, insert_rows, integers

_YEAR = func.coalesce(cast(func.substr(talk.c.date, 1, 4), Integer), meeting.c.year)
_AUTHORS = Sql(
    select(
        *talk_author.c["talk_id", "position", "name", "other_name", "affiliation"],
        *talk.c["meeting_id", "url"],
        _YEAR,
    )
    .select_from(talk_author.join(talk).join(meeting))
    .where(among(talk.c.meeting_id, "ids"))
    .order_by(talk_author.c.talk_id, talk_author.c.position)
)
_SPLITS = Sql(select(split_talk).where(among(split_talk.c.talk_id, "ids")).order_by(split_talk.c.decision_id))
_TAKE = Sql(
    delete(authorship)
    .where(among(authorship.c.meeting_id, "meetings") | among(authorship.c.talk_id, "talks"))
    .returning(authorship.c.person_spelling_id, authorship.c.romanised_id)
)


class _Author(NamedTuple):
    talk_id: int
    position: int
    name: str
    other_name: str | None
    affiliation: str | None
    meeting_id: int
    url: str
    year: int | None

    @property
    def institution(self) -> str | None:
        return institution_of(self.affiliation) if self.affiliation else None

    @property
    def pair(self) -> tuple[str, str] | None:
        """The Japanese and the romanised name, where the page gives both in full."""
        if not self.other_name or is_romanised(self.name) == is_romanised(self.other_name):
            return None
        japanese, romanised = sorted((self.name, self.other_name), key=is_romanised)
        return None if is_bare(japanese) or is_bare(romanised) else (japanese, romanised)

    @property
    def full_name(self) -> str:
        return pair[0] if (pair := self.pair) else self.name


def derive_people(connection: Connection, meeting_ids: Collection[int]) -> None:
    """Make `authorship` say what the tables now say of these meetings, which may have been deleted."""
    authors = list(map(_Author._make, _AUTHORS.rows(connection, ids=integers(meeting_ids))))
    talk_ids = integers({author.talk_id for author in authors})
    splits = {
        (talk_id, name_key(name)): split_scope(decision_id)
        for talk_id, name, decision_id in _SPLITS.rows(connection, ids=talk_ids)
    }
    names = dict(_spellings(authors, splits))
    romanised = {
        author: Spelling(author.pair[1]) for author in authors if author.pair and not names[author].scope
    }
    places = {author: Spelling(name) for author in authors if (name := author.institution)}
    person_ids = PEOPLE.ids(connection, [*names.values(), *romanised.values()])
    institution_ids = INSTITUTIONS.ids(connection, places.values())
    rows = [
        {
            "talk_id": author.talk_id,
            "position": author.position,
            "meeting_id": author.meeting_id,
            "written": author.name,
            "person_spelling_id": person_ids[names[author]],
            "romanised_id": person_ids[romanised[author]] if author in romanised else None,
            "institution_spelling_id": institution_ids[places[author]] if author in places else None,
            "year": author.year,
        }
        for author in authors
    ]
    former = _TAKE.rows(connection, meetings=integers(meeting_ids), talks=talk_ids)
    insert_rows(connection, authorship, rows)
    former_pairs = {pair for pair in former if pair[1]}
    pairs = {(person_ids[names[author]], person_ids[other]) for author, other in romanised.items()}
    unsettled = {spelling_id for pair in pairs ^ former_pairs for spelling_id in pair}
    split_off = {person_ids[name] for name in names.values() if name.scope in splits.values()}
    PEOPLE.regroup(connection, unsettled | split_off)


def _spellings(
    authors: list[_Author], splits: dict[tuple[int, str], str]
) -> Iterator[tuple[_Author, Spelling]]:
    def of(author: _Author) -> Spelling:
        own_scope = talk_scope(author.talk_id) if is_bare(author.name) else ""
        return Spelling(author.full_name, splits.get((author.talk_id, name_key(author.name)), own_scope))

    pages = defaultdict(list)
    for author in authors:
        pages[author.meeting_id, author.url].append(author)
    for page in pages.values():
        in_full = _in_full(page)
        for author in page:
            is_split = (author.talk_id, name_key(author.name)) in splits
            yield author, of(author if is_split else in_full.get(author, author))


def _in_full(page: list[_Author]) -> dict[_Author, _Author]:
    """For each bare family name, the one author of another talk on the page whom it can mean."""
    bare = [author for author in page if is_bare(author.name)]
    if not bare:
        return {}
    by_name = defaultdict(list)
    for author in page:
        if not is_bare(author.name):
            by_name[author.name].append(author)
    families = by_family_name(by_name)
    found = {}
    for author in bare:
        names = families[name_key(author.name)]
        others = [other for name in sorted(names) for other in by_name[name]]
        institutions = {other.institution for other in others} - {None}
        if (
            len(set(map(name_key, names))) == 1
            and all(other.talk_id != author.talk_id for other in others)
            and (not institutions or author.institution in {None, *institutions})
        ):
            found[author] = others[0]
    return found
