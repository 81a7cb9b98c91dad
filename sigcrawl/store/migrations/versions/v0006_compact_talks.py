"""An account's talks are compressed, and the index and the people no longer lag behind a crawl."""

import sys

from alembic import op
from sqlalchemy import Column, LargeBinary, text

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.drop_table("backlog")
    op.drop_index("ix_authorship_meeting_id")
    for name in ("written", "meeting_id"):
        op.drop_column("authorship", name)
    op.execute("ALTER TABLE account RENAME COLUMN talks TO plain")
    op.add_column("account", Column("talks", LargeBinary))
    connection = op.get_bind()
    for key in connection.scalars(text("SELECT account_id FROM account WHERE plain <> '[]'")).all():
        plain = connection.scalar(text("SELECT plain FROM account WHERE account_id = :key"), {"key": key})
        values = {"key": key, "talks": zstd.compress(plain.encode(), level=1)}
        connection.execute(text("UPDATE account SET talks = :talks WHERE account_id = :key"), values)
    op.drop_column("account", "plain")
