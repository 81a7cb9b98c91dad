"""What each page said of a meeting, and the meetings and talks derived from that."""

from sqlalchemy import Column, Index, LargeBinary, Table, Text

from sigcrawl.store.schema.columns import Int, key, metadata, optional, reference, required

account = Table(
    "account",  # one page's account of one meeting
    metadata,
    key("account_id"),
    reference("page", index=True),
    reference("source"),
    Column("meeting_id", Int, index=True),
    required("is_current", Int),  # 0 once the address has moved on to another meeting
    required("extracted_by"),
    required("description"),  # JSON: what tells one meeting from another
    Column("revision", Int, nullable=False, server_default="0"),  # grows when the talks change
    Column("changed_run", Int, nullable=False, server_default="0"),
    Column("talks", LargeBinary),  # JSON in Zstandard, or null if there are none
    sqlite_autoincrement=True,
)

page_note = Table(
    "page_note",  # what a page says beside its own meeting; most pages have none
    metadata,
    reference("page", primary_key=True),
    required("looks_like_program", Int),  # and yet gave no talks
    required("mentions"),  # a line of JSON for each; those after an empty line, the page has dropped
)

site_meeting = Table(
    "site_meeting",  # a meeting as one site's pages together tell of it
    metadata,
    Column("digest", Int, primary_key=True, autoincrement=False),
    reference("site", index=True),
    Column("meeting_id", Int, nullable=False, index=True),
    required("content"),  # JSON
)

site_meeting_key = Table(
    "site_meeting_key",  # finds the other sites that may tell of the same meeting
    metadata,
    Column("key", Int, primary_key=True),
    Column("digest", Int, primary_key=True),
    sqlite_with_rowid=False,
)

meeting = Table(
    "meeting",
    metadata,
    key("meeting_id"),
    reference("site", index=True),
    *optional("society", "title"),
    Column("start_date", Text, index=True),
    *optional("end_date", "venue"),
    required("url"),
    required("first_seen"),
    required("first_run", Int),
    Column("status", Text, nullable=False, server_default="scheduled"),
    Column("year", Int),  # may be known where the dates are not
    Column("revision", Int, nullable=False, server_default="0"),  # how often a calendar's event has changed
    Column("revised_at", Text, nullable=False, server_default=""),
    sqlite_autoincrement=True,
)

meeting_host = Table(
    "meeting_host",
    metadata,
    reference("meeting", primary_key=True),
    Column("position", Int, primary_key=True),  # from 1
    Column("sig", Text),
    Column("number", Int),
    required("site_id", Int),
    Index("meeting_host_by_site", "site_id"),
    sqlite_with_rowid=False,
)

talk = Table(
    "talk",
    metadata,
    key("talk_id"),
    reference("meeting", index=True),
    required("position", Int),  # from 1
    *optional("date", "start", "session"),
    required("title"),
    *optional("authors", "speaker", "affiliations"),  # joined, for the view
    required("status"),
    required("url"),
    required("extracted_by"),
    required("first_seen"),
    *optional("abstract", "other_title"),
    sqlite_autoincrement=True,
)

talk_author = Table(
    "talk_author",
    metadata,
    reference("talk", primary_key=True),
    Column("position", Int, primary_key=True),  # from 1
    required("name"),
    Column("affiliation", Text),
    required("speaker", Int),
    Column("other_name", Text),
    sqlite_with_rowid=False,
)
