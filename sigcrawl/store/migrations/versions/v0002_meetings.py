"""Meetings are derived from whole sites, and gain a status, a year and revisions."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Text

from sigcrawl.store.schema.columns import Int

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _extend_records()
    _keep_sites_views()


def _extend_records() -> None:
    op.add_column("meeting", Column("status", Text, nullable=False, server_default="scheduled"))
    op.add_column("meeting", Column("year", Int))
    op.add_column("meeting", Column("revision", Int, nullable=False, server_default="0"))
    op.add_column("meeting", Column("revised_at", Text, nullable=False, server_default=""))
    op.execute("UPDATE meeting SET revised_at = first_seen, year = CAST(substr(start_date, 1, 4) AS INTEGER)")
    op.add_column("talk", Column("other_title", Text))
    op.add_column("talk_author", Column("other_name", Text))
    op.drop_column("meeting_host", "stated_sig")


def _keep_sites_views() -> None:
    op.drop_table("account_key")
    op.drop_column("account", "series")
    op.drop_column("account", "number")
    op.execute("ALTER TABLE account RENAME COLUMN outline TO description")
    op.add_column("account", Column("revision", Int, nullable=False, server_default="0"))
    op.add_column("account", Column("changed_run", Int, nullable=False, server_default="0"))
    op.create_table(
        "page_note",
        Column("page_id", Int, ForeignKey("page.page_id"), primary_key=True),
        Column("looks_like_program", Int, nullable=False),
        Column("mentions", Text, nullable=False),
    )
    op.create_table(
        "site_meeting",
        Column("digest", Int, primary_key=True, autoincrement=False),
        Column("site_id", Int, ForeignKey("site.site_id"), nullable=False, index=True),
        Column("meeting_id", Int, nullable=False, index=True),
        Column("content", Text, nullable=False),
    )
    op.create_table(
        "site_meeting_key",
        Column("key", Int, primary_key=True),
        Column("digest", Int, primary_key=True),
        sqlite_with_rowid=False,
    )
