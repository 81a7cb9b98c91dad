"""Alembic's migrations. Imported only when a database is new, or of another version."""

import json
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect, select

from sigcrawl.store.corrections.applying import apply_all
from sigcrawl.store.corrections.overlay import revert
from sigcrawl.store.indexing import rebuild
from sigcrawl.store.schema import REVISION, VERSION_TABLE
from sigcrawl.store.schema.corrections import correction
from sigcrawl.store.search.schema import create_index, drop_index
from sigcrawl.store.views import create_views, drop_views

_FOLDER = Path(__file__).parent


def knows(revision: str) -> bool:
    return any(script.revision == revision for script in ScriptDirectory(_FOLDER).walk_revisions())


def upgrade(connection: Connection) -> None:
    """Runs inside the caller's transaction, so of two processes that race, the second finds nothing to do.

    Migrations change only the tables. What today's code derives from those is made anew afterwards.
    """
    stored = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
    if stored.get_current_revision() == REVISION:
        return
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    drop_views(connection)
    drop_index(connection)
    if inspect(connection).has_table(correction.name):  # their logs are of the old tables
        logs = select(correction.c.undo_log).order_by(correction.c.correction_id.desc())
        for log in connection.scalars(logs).all():
            revert(connection, json.loads(log))
    command.upgrade(config, "head")
    apply_all(connection)
    create_views(connection)
    create_index(connection)
    rebuild(connection)
