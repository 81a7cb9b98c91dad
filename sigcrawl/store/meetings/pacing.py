"""When a crawl derives meetings: now and then during a first crawl, and at the end if anything changed."""

import time

from sqlalchemy import bindparam, func, insert, select

from sigcrawl.store.corrections.applying import uncorrected
from sigcrawl.store.corrections.pages import derive_unhidden
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.account_rows import derived_mark, mark_stale
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.schema.runs import mark, visit
from sigcrawl.store.sql import Sql, Turn, bound

_PAUSE_FACTOR = 50

_MARK = Sql(select(mark.c.value).where(mark.c.name == bindparam("name")))
_SET_MARK = Sql(insert(mark).values(bound("name", "value")))
_PAGES_SEEN = Sql(
    select(func.count(), func.sum(page.c.page_id))
    .select_from(page.join(page_seen).join(visit, visit.c.visit_id == page_seen.c.visit_id))
    .where(page.c.site_id == bindparam("site_id"), visit.c.run_id == bindparam("run_id"))
)


class Pace:
    """Deriving takes longer as the site grows, and so is done less often."""

    def __init__(self) -> None:
        self._due = 0.0

    def derive_if_due(self, journal: Journal, origin: Origin) -> None:
        if (started := time.monotonic()) >= self._due:
            _derive(journal, origin)
            self._due = started + _PAUSE_FACTOR * (time.monotonic() - started)


def derive_if_stale(journal: Journal, origin: Origin) -> None:
    """Unless no account has changed since last time, nor the site's name, nor which of its pages are live."""
    connection, name = journal.connection, derived_mark(origin.site_id)
    seen = _PAGES_SEEN.rows(connection, site_id=origin.site_id, run_id=journal.run_id)
    state = hash_text(f"{origin}{seen}")
    if _MARK.value(connection, name=name) != state:
        _derive(journal, origin)
        mark_stale(connection, origin.site_id)
        _SET_MARK.run(connection, name=name, value=state)


def _derive(journal: Journal, origin: Origin) -> None:
    with uncorrected(journal, Turn.MEETINGS):
        derive_unhidden(journal, origin)
