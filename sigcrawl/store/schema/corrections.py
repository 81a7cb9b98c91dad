"""The user's corrections."""

from sqlalchemy import Column, Table

from sigcrawl.store.schema.columns import Int, key, metadata, optional, required

correction = Table(
    "correction",
    metadata,
    key("correction_id"),  # the user's count from 1, and a page that a site list denies is below 0
    Column("turn", Int, nullable=False, index=True),  # see `Turn`: 0 for talks, or a shop's id
    required("made_at"),
    required("action"),  # set, hide, page, merge, split or remove
    required("record"),  # talk, meeting, offer, person, institution, page or site
    required("record_id", Int),  # for a page, its site's, or 0 in any site
    required("name"),  # the record's title or name, or the page's address
    required("arguments"),  # JSON
    *optional("said", "says"),  # JSON: what pages said of it then, and say now; null if it is gone
    required("undo_log"),  # JSON; see corrections/overlay.py
    required("touched"),  # JSON: the meetings or offers that it changes
    sqlite_autoincrement=True,
)
