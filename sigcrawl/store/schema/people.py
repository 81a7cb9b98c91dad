"""People and institutions: the spellings that have been met, where each stands, and the user's decisions."""

from sqlalchemy import Column, Index, Table, Text

from sigcrawl.store.schema.columns import Int, key, metadata, only_where, optional, required
from sigcrawl.store.schema.meetings import talk_author


def _spellings(record: str) -> Table:
    """Rows are never deleted. A record's id is that of its oldest spelling, so it lasts too."""
    return Table(
        f"{record}_spelling",
        metadata,
        key(f"{record}_spelling_id"),
        required("name"),
        required("scope"),  # see people/spellings.py
        Column("key", Int, nullable=False, index=True),  # a hash of the folded name
        Column(f"{record}_id", Int, nullable=False, index=True),
        sqlite_autoincrement=True,
    )


person_spelling = _spellings("person")
institution_spelling = _spellings("institution")

authorship = Table(
    "authorship",  # derived from `talk_author`, row for row
    metadata,
    Column("talk_id", Int, primary_key=True),
    Column("position", Int, primary_key=True),
    Column("person_spelling_id", Int, nullable=False),
    *optional("romanised_id", "institution_spelling_id", "year", kind=Int),
    Index("authorship_by_romanised", "romanised_id", **only_where("romanised_id IS NOT NULL")),
    Index("authorship_by_person", "person_spelling_id", "institution_spelling_id", "year"),
    Index("authorship_by_institution", "institution_spelling_id", "person_spelling_id", "year"),
    sqlite_with_rowid=False,
)

WITH_AUTHOR = (authorship.c.talk_id == talk_author.c.talk_id) & (
    authorship.c.position == talk_author.c.position
)

decision = Table(
    "decision",  # a user's merge of two spellings' records, or split of a person
    metadata,
    key("decision_id"),
    required("record"),  # person or institution
    *optional("spelling_id", "other_spelling_id", kind=Int),  # for a merge
    sqlite_autoincrement=True,
)

split_talk = Table(
    "split_talk",  # in this talk, the author of this name is the person that the decision made
    metadata,
    Column("talk_id", Int, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("decision_id", Int, primary_key=True),
)
