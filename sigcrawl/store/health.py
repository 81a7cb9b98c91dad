"""How each site's latest crawl went."""

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, ScalarSelect, case, cast, func, select

from sigcrawl.records import Kind
from sigcrawl.store.locks import is_alive
from sigcrawl.store.reports import Problem
from sigcrawl.store.schema.corrections import correction
from sigcrawl.store.schema.meetings import meeting, talk
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.runs import run, site, visit
from sigcrawl.store.times import PATIENCE, before

_UNWELL = ("attention", "failed", "interrupted")


@dataclass(frozen=True, slots=True)
class SiteHealth:
    kind: Kind
    site: str
    name: str | None
    status: str  # ok, attention, failed, running, interrupted or removed; `imported` if it was never crawled
    pages: int | None  # of the latest crawl, as `records` is
    records: int | None
    stored: int  # talks or offers of all time
    last_run: str | None
    last_success: str | None
    problem: str | None  # a line each
    trouble_since: str | None  # the first crawl after the last one that was ok
    problems: list[Problem]
    notes: list[Problem]  # what needs no attention


@dataclass(frozen=True, slots=True)
class RunSummary:
    run_id: int
    command: str
    started_at: str
    finished_at: str | None
    sites: int
    pages: int
    records: int
    added: int
    changed: int
    lost: int


def latest_crawl(connection: Connection) -> RunSummary | None:
    """The totals of the latest run that crawled, over all the workers that took part."""
    latest = select(visit.c.run_id).where(visit.c.crawled == 1).order_by(visit.c.run_id.desc()).limit(1)
    counts = visit.c["pages", "records", "added", "changed", "lost"]
    totals = (cast(func.coalesce(func.sum(count), 0), BigInteger) for count in counts)
    query = select(run, func.count(), *totals).join(visit).group_by(*run.c)
    row = connection.execute(query.where(run.c.run_id == latest.correlate(None).scalar_subquery())).first()
    return RunSummary(*row) if row else None


def current_since(connection: Connection) -> str:
    """A site not crawled since then is off its list: a whole night, or a week of crawls, left it out."""
    latest = connection.scalar(
        select(func.max(run.c.started_at)).where(run.c.command.not_in(["import", "reextract"]))
    )
    nights = select(func.max(run.c.started_at)).where(
        run.c.command == "nightly", run.c.finished_at.is_not(None)
    )
    return max(before(latest, PATIENCE) if latest else "", connection.scalar(nights) or "")


def latest_visit(*conditions: ColumnElement[bool]) -> ScalarSelect[Any]:
    """The id of the enclosing query's site's latest crawl that meets the conditions."""
    query = select(visit.c.visit_id).where(
        visit.c.site_id == site.c.site_id, visit.c.crawled == 1, *conditions
    )
    return query.order_by(visit.c.visit_id.desc()).limit(1).correlate(site).scalar_subquery()


def site_health(connection: Connection) -> list[SiteHealth]:
    last, success = visit.alias("last"), visit.alias("success")
    talks = select(func.count()).select_from(meeting.join(talk)).where(meeting.c.site_id == site.c.site_id)
    offers = select(func.count()).select_from(offer).where(offer.c.site_id == site.c.site_id)
    succeeded = (visit.c.status == "ok") | (
        (visit.c.status == "attention") & (visit.c.collapsed == 0) & (visit.c.records > 0)
    )
    running = select(last.c.run_id).select_from(site).join(last, last.c.visit_id == latest_visit())
    run_ids = connection.scalars(running.where(last.c.status == "running").distinct()).all()
    killed_runs = [run_id for run_id in run_ids if not is_alive(connection, run_id)]
    is_killed = (last.c.status == "running") & last.c.run_id.in_(killed_runs)
    last_ok = func.coalesce(latest_visit(visit.c.status == "ok"), 0)
    since = visit.alias("since")
    trouble_since = select(func.min(since.c.started_at)).where(
        since.c.site_id == site.c.site_id, since.c.crawled == 1, since.c.visit_id > last_ok
    )
    is_removed = site.c.site_id.in_(select(correction.c.record_id).where(correction.c.action == "remove"))
    query: Any = (
        select(
            *site.c["kind", "key", "name"],
            case(
                (is_removed, "removed"),
                (is_killed, "interrupted"),
                else_=func.coalesce(last.c.status, "imported"),
            ),
            *last.c["pages", "records"],
            case((site.c.kind == "talks", talks.scalar_subquery()), else_=offers.scalar_subquery()),
            last.c.started_at,
            success.c.finished_at,
            last.c.problem,
            trouble_since.scalar_subquery(),
            last.c.problems,
        )
        .select_from(site)
        .outerjoin(last, last.c.visit_id == latest_visit())
        .outerjoin(success, success.c.visit_id == latest_visit(succeeded))
        .order_by(site.c.kind.desc(), site.c.key)
    )
    return [_health(*row) for row in connection.execute(query)]


def _health(kind: Kind, key: str, name: str | None, status: str, *columns: Any) -> SiteHealth:
    pages, records, stored, last_run, last_success, problem, since, problems = columns
    if status == "removed":
        problem = problems = None
    return SiteHealth(
        *(kind, key, name, status, pages, records, stored, last_run, last_success, problem),
        trouble_since=since if status in _UNWELL else None,
        problems=stored_problems(problems),
        notes=stored_problems(problems, notes=True),
    )


def stored_problems(stored: str | None, notes: bool = False) -> list[Problem]:
    """From a visit's `problems`: its trouble, or else its notes."""
    found = json.loads(stored or "[]")
    return [
        Problem(each["cause"], each["url"], each["message"]) for each in found if each["is_note"] == notes
    ]
