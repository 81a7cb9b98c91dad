"""The user's corrections."""

from alembic import op
from sqlalchemy import Column, Text

from sigcrawl.store.schema.columns import Int

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "correction",
        Column("correction_id", Int, primary_key=True),
        Column("turn", Int, nullable=False, index=True),
        *(Column(name, Text, nullable=False) for name in ("made_at", "action", "record")),
        Column("record_id", Int, nullable=False),
        *(Column(name, Text, nullable=False) for name in ("name", "arguments")),
        *(Column(name, Text) for name in ("said", "says")),
        *(Column(name, Text, nullable=False) for name in ("undo_log", "touched")),
        sqlite_autoincrement=True,
    )
