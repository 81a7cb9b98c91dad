"""People and institutions. The upgrade fills them from the talks afterwards."""

from alembic import op
from sqlalchemy import Column, Index, Text, text

from sigcrawl.store.schema.columns import Int

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for record in ("person", "institution"):
        op.create_table(
            f"{record}_spelling",
            Column(f"{record}_spelling_id", Int, primary_key=True),
            Column("name", Text, nullable=False),
            Column("scope", Text, nullable=False),
            Column("key", Int, nullable=False, index=True),
            Column(f"{record}_id", Int, nullable=False, index=True),
            sqlite_autoincrement=True,
        )
    is_paired = text("romanised_id IS NOT NULL")
    op.create_table(
        "authorship",
        Column("talk_id", Int, primary_key=True),
        Column("position", Int, primary_key=True),
        Column("meeting_id", Int, nullable=False, index=True),
        Column("written", Text, nullable=False),
        Column("person_spelling_id", Int, nullable=False),
        *(Column(name, Int) for name in ("romanised_id", "institution_spelling_id", "year")),
        Index("authorship_by_romanised", "romanised_id", sqlite_where=is_paired, postgresql_where=is_paired),
        Index("authorship_by_person", "person_spelling_id", "institution_spelling_id", "year"),
        Index("authorship_by_institution", "institution_spelling_id", "person_spelling_id", "year"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "decision",
        Column("decision_id", Int, primary_key=True),
        Column("record", Text, nullable=False),
        *(Column(name, Int) for name in ("spelling_id", "other_spelling_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "split_talk",
        Column("talk_id", Int, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("decision_id", Int, primary_key=True),
    )
