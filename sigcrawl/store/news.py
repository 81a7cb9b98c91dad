"""What has happened since the user was last told."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from sigcrawl.records import Kind
from sigcrawl.store.health import latest_visit
from sigcrawl.store.runs import COLLAPSED
from sigcrawl.store.schema.runs import change, mark, site, visit

_REPORTED = "reported_change"


@dataclass(frozen=True, slots=True)
class SiteNews:
    kind: Kind
    site: str
    event: Literal["broke", "recovered"]
    problem: str | None
    state: str  # a site is news again only when this changes


@dataclass(frozen=True, slots=True)
class News:
    """Leaves out what a site's first crawl, an import or a re-reading brought."""

    sites: list[SiteNews]
    talk_ids: list[int]  # added
    offers: dict[int, Decimal | None]  # added, back or repriced; with the price before, if it changed
    last_change_id: int


def unreported(connection: Connection) -> News:
    reported = connection.scalar(select(mark.c.value).where(mark.c.name == _REPORTED)) or 0
    latest = connection.scalar(select(func.max(change.c.change_id))) or 0
    rows = connection.execute(
        select(*change.c["record", "record_id", "event", "old"])
        .where(change.c.change_id > reported, change.c.change_id <= latest, change.c.news == 1)
        .where(or_(change.c.event.in_(["added", "back"]), change.c.field == "price"))
        .order_by(change.c.change_id)
    )
    talk_ids = []
    offers: dict[int, Decimal | None] = {}
    for record, record_id, event, old in rows:
        if record == "talk" and event == "added":
            talk_ids.append(record_id)
        elif record == "offer" and offers.get(record_id) is None:
            offers[record_id] = Decimal(old) if old else None
    return News(_site_news(connection), talk_ids, offers, max(latest, reported))


def _site_news(connection: Connection) -> list[SiteNews]:
    last = visit.alias("last")
    rows = connection.execute(
        select(*site.c["kind", "key", "reported_state"], *last.c["status", "collapsed", "problem"])
        .select_from(site)
        .join(last, last.c.visit_id == latest_visit(visit.c.finished_at.is_not(None)))
        .order_by(site.c.kind.desc(), site.c.key)
    )
    return [
        SiteNews(
            kind, key, "recovered" if state == "ok" else "broke", None if state == "ok" else problem, state
        )
        for kind, key, reported, status, collapsed, problem in rows
        if (state := COLLAPSED if collapsed else status) != (reported or "ok")
    ]


def mark_reported(connection: Connection, news: News) -> None:
    connection.execute(delete(mark).where(mark.c.name == _REPORTED))
    connection.execute(insert(mark).values(name=_REPORTED, value=news.last_change_id))
    for each in news.sites:
        connection.execute(
            update(site)
            .where(site.c.kind == each.kind, site.c.key == each.site)
            .values(reported_state=each.state)
        )
