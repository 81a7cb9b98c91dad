"""Finding the record that a correction names."""

from sqlalchemy import Table

from sigcrawl.errors import ConfigError
from sigcrawl.store.corrections.overlay import Overlay
from sigcrawl.store.schema.meetings import meeting, talk
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.sql import Row

TABLES = {table.name: table for table in (talk, meeting, offer)}

_LARGEST_ID = 2**63 - 1


class MisfitError(ConfigError):
    """A correction that the records do not allow: at first a refusal, and later something to report."""


def find(overlay: Overlay, of: Table, record_id: int) -> Row:
    rows = overlay.rows(of, **{f"{of.name}_id": record_id}) if 0 < record_id <= _LARGEST_ID else []
    if not rows:
        raise MisfitError(f"there is no {of.name} {record_id}: the view `{of.name}s` has their ids")
    return rows[0]
