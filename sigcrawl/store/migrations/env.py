"""Alembic runs this file to apply the migrations."""

from alembic import context

from sigcrawl.store.schema import VERSION_TABLE

connection = context.config.attributes["connection"]
# A transaction that is already open is one that Alembic leaves to its owner.
if not connection.in_transaction():
    connection.begin()
context.configure(connection=connection, version_table=VERSION_TABLE)
context.run_migrations()
