"""Sites, runs, and what each run changed."""

from sqlalchemy import (
    Column,
    Index,
    Table,
    Text,
    UniqueConstraint,
)

from sigcrawl.store.schema.columns import Int, key, metadata, optional, reference, required

site = Table(
    "site",
    metadata,
    key("site_id"),
    required("kind"),
    required("key"),  # the site list's id, or the start URL
    *optional("name", "society", "within"),
    Column("reported_state", Text),  # the health that `nightly` last told of
    UniqueConstraint("kind", "key"),
)

run = Table(
    "run", metadata, key("run_id"), required("command"), required("started_at"), *optional("finished_at")
)

visit = Table(
    "visit",  # one site in one run
    metadata,
    key("visit_id"),
    reference("run"),
    reference("site"),
    required("crawled", Int),  # imports and re-readings say nothing of a site's health
    required("started_at"),
    required("status"),
    *optional("finished_at", "problem"),
    Column("problems", Text),  # JSON: a list of {cause, url, message, is_note}
    *optional("pages", "unchanged", "records", "added", "changed", "lost", "collapsed", kind=Int),
    Index("visit_by_run", "run_id"),
    Index("visit_by_site", "site_id", "visit_id"),
    sqlite_autoincrement=True,
)

change = Table(
    "change",
    metadata,
    key("change_id"),
    required("run_id", Int),
    required("site_id", Int),
    required("at"),
    required("record"),  # meeting, talk or offer
    required("record_id", Int),
    required("event"),  # added, changed, withdrawn, gone, back, merged or removed
    *optional("field", "old", "new"),
    required("news", Int),
    Index("change_by_run", "run_id", "site_id", "record_id"),
    sqlite_autoincrement=True,
)

watch = Table("watch", metadata, Column("name", Text, primary_key=True), required("kind"), required("query"))

mark = Table("mark", metadata, Column("name", Text, primary_key=True), required("value", Int))
