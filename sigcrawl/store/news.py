"""What has happened since the user was last told."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, select, update

from sigcrawl.records import Kind
from sigcrawl.store.health import latest_visit, stored_problems
from sigcrawl.store.schema.runs import change, mark, site, visit

_REPORTED = "reported_change"


@dataclass(frozen=True, slots=True)
class SiteNews:
    kind: Kind
    site: str
    event: (
        Literal["broke", "has new trouble", "recovered"] | None
    )  # None if only some of its trouble has ended
    problem: str | None
    state: str  # its status and the causes of its trouble, a line each


@dataclass(slots=True)
class OfferNews:
    is_new: bool = False
    has_returned: bool = False  # after it was gone or sold out
    old_price: Decimal | None = None


@dataclass(frozen=True, slots=True)
class MeetingNews:
    day: str  # of its first change
    was: dict[str, str | None]  # each field that changed, as it was before


@dataclass(frozen=True, slots=True)
class News:
    """Leaves out what a site's first crawl, an import or a re-reading brought."""

    sites: list[SiteNews]
    talk_ids: list[int]  # added
    meetings: dict[int, MeetingNews]
    offers: dict[int, OfferNews]
    last_change_id: int


def unreported(connection: Connection) -> News:
    reported = connection.scalar(select(mark.c.value).where(mark.c.name == _REPORTED)) or 0
    latest = connection.scalar(select(func.max(change.c.change_id))) or 0
    rows = connection.execute(
        select(*change.c["record_id", "at", "record", "event", "field", "old"])
        .where(change.c.change_id > reported, change.c.change_id <= latest, change.c.news == 1)
        .order_by(change.c.change_id)
    )
    talk_ids = []
    meetings: dict[int, MeetingNews] = {}
    offers: defaultdict[int, OfferNews] = defaultdict(OfferNews)
    for record_id, at, record, event, field, old in rows:
        match record, field or event, old:
            case "talk", "added", _:
                talk_ids.append(record_id)
            case "meeting", "start_date" | "end_date" | "venue" | "status", _:
                meetings.setdefault(record_id, MeetingNews(at[:10], {})).was.setdefault(field, old)
            case "offer", "added", _:
                offers[record_id].is_new = True
            case ("offer", "back", _) | ("offer", "availability", "out_of_stock"):
                offers[record_id].has_returned = True
            case "offer", "price", _ if offers[record_id].old_price is None:
                offers[record_id].old_price = Decimal(old)
    return News(_site_news(connection), talk_ids, meetings, dict(offers), max(latest, reported))


def _site_news(connection: Connection) -> list[SiteNews]:
    last = visit.alias("last")
    rows = connection.execute(
        select(*site.c["kind", "key", "reported_state"], *last.c["status", "problem", "problems"])
        .select_from(site)
        .join(last, last.c.visit_id == latest_visit(visit.c.finished_at.is_not(None)))
        .order_by(site.c.kind.desc(), site.c.key)
    )
    return [news for row in rows if (news := _news_of_site(*row))]


def _news_of_site(
    kind: Kind, key: str, reported: str | None, status: str, summary: str | None, stored: str | None
) -> SiteNews | None:
    problems = stored_problems(stored)
    state = "\n".join([status, *sorted({problem.cause for problem in problems})])
    if state == (reported or "ok"):
        return None
    if status == "ok":
        return SiteNews(kind, key, "recovered", None, state)
    told_status, *told_causes = (reported or "ok").split("\n")
    if status != told_status:
        return SiteNews(kind, key, "broke", summary, state)
    untold = "\n".join(str(problem) for problem in problems if problem.cause not in told_causes)
    return SiteNews(kind, key, "has new trouble" if untold else None, untold, state)


def mark_reported(connection: Connection, news: News) -> None:
    connection.execute(delete(mark).where(mark.c.name == _REPORTED))
    connection.execute(insert(mark).values(name=_REPORTED, value=news.last_change_id))
    for each in news.sites:
        connection.execute(
            update(site)
            .where(site.c.kind == each.kind, site.c.key == each.site)
            .values(reported_state=each.state)
        )
