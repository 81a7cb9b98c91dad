"""The first schema."""

from alembic import op

from sigcrawl.store.schema import metadata
from sigcrawl.store.search.schema import create_index
from sigcrawl.store.views import create_views

revision = "0001"
down_revision = None


def upgrade() -> None:
    metadata.create_all(op.get_bind())
    create_views(op.get_bind())
    create_index(op.get_bind())
