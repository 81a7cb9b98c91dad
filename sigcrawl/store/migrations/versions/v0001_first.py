"""The first schema. Released, so never edit it: add a migration."""

from alembic import op
from sqlalchemy import Column, ForeignKey, Index, LargeBinary, Text, UniqueConstraint, text

from sigcrawl.store.schema.columns import Int

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_sites_and_runs()
    _create_pages()
    _create_records()


def _create_sites_and_runs() -> None:
    op.create_table(
        "site",
        Column("site_id", Int, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("key", Text, nullable=False),
        Column("name", Text),
        Column("society", Text),
        Column("within", Text),
        Column("reported_state", Text),
        UniqueConstraint("kind", "key"),
    )
    op.create_table(
        "run",
        Column("run_id", Int, primary_key=True),
        Column("command", Text, nullable=False),
        Column("started_at", Text, nullable=False),
        Column("finished_at", Text),
    )
    op.create_table(
        "visit",
        Column("visit_id", Int, primary_key=True),
        Column("run_id", Int, ForeignKey("run.run_id"), nullable=False),
        Column("site_id", Int, ForeignKey("site.site_id"), nullable=False),
        Column("crawled", Int, nullable=False),
        Column("started_at", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("finished_at", Text),
        Column("problem", Text),
        Column("pages", Int),
        Column("unchanged", Int),
        Column("records", Int),
        Column("added", Int),
        Column("changed", Int),
        Column("lost", Int),
        Column("collapsed", Int),
        Index("visit_by_run", "run_id"),
        Index("visit_by_site", "site_id", "visit_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "change",
        Column("change_id", Int, primary_key=True),
        Column("run_id", Int, nullable=False),
        Column("site_id", Int, nullable=False),
        Column("at", Text, nullable=False),
        Column("record", Text, nullable=False),
        Column("record_id", Int, nullable=False),
        Column("event", Text, nullable=False),
        Column("field", Text),
        Column("old", Text),
        Column("new", Text),
        Column("news", Int, nullable=False),
        Index("change_by_run", "run_id", "site_id", "record_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watch",
        Column("name", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("query", Text, nullable=False),
    )
    op.create_table("mark", Column("name", Text, primary_key=True), Column("value", Int, nullable=False))
    op.create_table("backlog", Column("site_id", Int, nullable=False), Column("ids", Text, nullable=False))


def _create_pages() -> None:
    op.create_table(
        "source",
        Column("source_id", Int, primary_key=True),
        Column("fetched_at", Text, nullable=False),
        Column("charset", Text),
        Column("currency", Text),
        Column("body", LargeBinary, nullable=False),
    )
    op.create_table(
        "page",
        Column("page_id", Int, primary_key=True),
        Column("site_id", Int, ForeignKey("site.site_id"), nullable=False),
        Column("url_hash", Int, nullable=False),
        Column("url", Text, nullable=False),
        Column("source_id", Int, ForeignKey("source.source_id"), nullable=False),
        Column("body_hash", Int, nullable=False),
        Column("is_whole", Int, nullable=False),
        Column("etag", Text),
        Column("last_modified", Text),
        Column("drift", Text),
        Column("distrusted_since", Text),
        Column("reader", Text, nullable=False),
        Column("extracted_by", Text, nullable=False),
        Column("records", Int, nullable=False),
        Column("links", Text, nullable=False),
        Index("page_by_url", "site_id", "url_hash", unique=True),
    )
    op.create_table(
        "page_seen",
        Column("page_id", Int, ForeignKey("page.page_id"), primary_key=True),
        Column("visit_id", Int, nullable=False),
        Column("seen_at", Text, nullable=False),
    )
    op.create_table(
        "account",
        Column("account_id", Int, primary_key=True),
        Column("page_id", Int, ForeignKey("page.page_id"), nullable=False),
        Column("source_id", Int, ForeignKey("source.source_id"), nullable=False),
        Column("meeting_id", Int),
        Column("is_current", Int, nullable=False),
        Column("series", Int),
        Column("number", Int),
        Column("extracted_by", Text, nullable=False),
        Column("outline", Text, nullable=False),
        Column("talks", Text, nullable=False),
        Index("ix_account_meeting_id", "meeting_id"),
        Index("ix_account_page_id", "page_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "account_key",
        Column("key", Int, primary_key=True),
        Column("day", Int, primary_key=True),
        Column("account_id", Int, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "sighting",
        Column("page_id", Int, primary_key=True),
        Column("offer_id", Int, primary_key=True),
        Index("sighting_by_offer", "offer_id"),
        sqlite_with_rowid=False,
    )


def _create_records() -> None:
    op.create_table(
        "meeting",
        Column("meeting_id", Int, primary_key=True),
        Column("site_id", Int, ForeignKey("site.site_id"), nullable=False),
        Column("society", Text),
        Column("title", Text),
        Column("start_date", Text),
        Column("end_date", Text),
        Column("venue", Text),
        Column("url", Text, nullable=False),
        Column("first_seen", Text, nullable=False),
        Column("first_run", Int, nullable=False),
        Index("ix_meeting_site_id", "site_id"),
        Index("ix_meeting_start_date", "start_date"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "meeting_host",
        Column("meeting_id", Int, ForeignKey("meeting.meeting_id"), primary_key=True),
        Column("position", Int, primary_key=True),
        Column("sig", Text),
        Column("number", Int),
        Column("site_id", Int, nullable=False),
        Column("stated_sig", Text),
        Index("meeting_host_by_site", "site_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "talk",
        Column("talk_id", Int, primary_key=True),
        Column("meeting_id", Int, ForeignKey("meeting.meeting_id"), nullable=False),
        Column("position", Int, nullable=False),
        Column("date", Text),
        Column("start", Text),
        Column("session", Text),
        Column("title", Text, nullable=False),
        Column("authors", Text),
        Column("speaker", Text),
        Column("affiliations", Text),
        Column("status", Text, nullable=False),
        Column("url", Text, nullable=False),
        Column("extracted_by", Text, nullable=False),
        Column("first_seen", Text, nullable=False),
        Column("abstract", Text),
        Index("ix_talk_meeting_id", "meeting_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "talk_author",
        Column("talk_id", Int, ForeignKey("talk.talk_id"), primary_key=True),
        Column("position", Int, primary_key=True),
        Column("name", Text, nullable=False),
        Column("affiliation", Text),
        Column("speaker", Int, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "offer",
        Column("offer_id", Int, primary_key=True),
        Column("site_id", Int, nullable=False),
        Column("link_hash", Int),
        Column("name_hash", Int, nullable=False),
        Column("plain_link", Int, nullable=False, server_default=text("0")),
        Column("name", Text, nullable=False),
        Column("price", Int, nullable=False),
        Column("currency", Text),
        Column("tax_included", Int),
        Column("list_price", Int),
        Column("previous_price", Int),
        Column("price_changed_at", Text),
        Column("availability", Text),
        Column("url", Text),
        Column("image", Text),
        Column("status", Text, nullable=False),
        Column("page_id", Int, nullable=False),
        Column("first_seen", Text, nullable=False),
        Column("last_seen", Text, nullable=False),
        Index("ix_offer_currency", "currency"),
        Index("ix_offer_price", "price"),
        Index("ix_offer_site_id", "site_id"),
        Index(
            "offer_by_drop",
            "price_changed_at",
            sqlite_where=text("price < previous_price"),
            postgresql_where=text("price < previous_price"),
        ),
        Index("offer_by_link", "site_id", "link_hash"),
        Index(
            "offer_by_name",
            "site_id",
            "name_hash",
            sqlite_where=text("plain_link = 0"),
            postgresql_where=text("plain_link = 0"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "price",
        Column("offer_id", Int, primary_key=True),
        Column("position", Int, primary_key=True),
        Column("seen_at", Text, nullable=False),
        Column("price", Int, nullable=False),
        Column("currency", Text),
        sqlite_with_rowid=False,
    )
