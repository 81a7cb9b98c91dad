"""A meeting's status, year and revisions, and second spellings of titles and names."""

from alembic import op
from sqlalchemy import Column, Text

from sigcrawl.store.schema.columns import Int

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("meeting", Column("status", Text, nullable=False, server_default="scheduled"))
    op.add_column("meeting", Column("year", Int))
    op.add_column("meeting", Column("revision", Int, nullable=False, server_default="0"))
    op.add_column("meeting", Column("revised_at", Text, nullable=False, server_default=""))
    op.execute("UPDATE meeting SET revised_at = first_seen, year = CAST(substr(start_date, 1, 4) AS INTEGER)")
    op.add_column("talk", Column("other_title", Text))
    op.add_column("talk_author", Column("other_name", Text))
