"""Runs, and each site's part in one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    case,
    delete,
    distinct,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from sigcrawl.records import Kind
from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.reports import COUNTS, Ending, Problem, SiteKey, SiteReport, Status
from sigcrawl.store.schema.runs import change, run, site, visit
from sigcrawl.store.sql import Sql, bound, to_json, turn_of_site
from sigcrawl.store.times import PATIENCE, before
from sigcrawl.text import clean

COLLAPSED = "collapsed"

_LEAST_LOSS = 5  # a tiny site may well lose half of its records in a night
_PROBLEMS_KEPT = 10

_v = visit.c
_of_site = _v.site_id == bindparam("site_id")
_finished_crawls = (_of_site, _v.crawled == 1, or_(_v.status == "ok", _v.status == "attention"))

_START_RUN = Sql(insert(run).values(bound("command", "started_at")).returning(run.c.run_id))
_FINISH_RUN = Sql(update(run).where(run.c.run_id == bindparam("id")).values(bound("finished_at")))
_FIND_SITE = Sql(
    select(*site.c["site_id", "name", "society"]).where(
        site.c.kind == bindparam("kind"), site.c.key == bindparam("key")
    )
)
_ADD_SITE = Sql(
    insert(site).values(bound("kind", "key", "name", "society", "within")).returning(site.c.site_id)
)
_DESCRIBE_SITE = Sql(
    update(site).where(site.c.site_id == bindparam("id")).values(bound("name", "society", "within"))
)
_REPLACE_VISIT = Sql(delete(visit).where(_of_site, _v.run_id == bindparam("run_id")))
_interrupting = update(visit).where(_v.status == "running").values(status="interrupted")
_INTERRUPT = Sql(_interrupting.where(_v.site_id == bindparam("id")))
_INTERRUPT_VISIT = Sql(_interrupting.where(_v.visit_id == bindparam("id")))
_INTERRUPT_RUN = Sql(_interrupting.where(_v.run_id == bindparam("id")))
_WAS_CRAWLED = Sql(select(exists().where(*_finished_crawls, or_(_v.status == "ok", _v.records > 0))))
_OPEN_VISIT = Sql(
    insert(visit)
    .values(status="running", **bound("run_id", "site_id", "crawled", "started_at"))
    .returning(_v.visit_id)
)
_CLOSE_VISIT = Sql(
    update(visit)
    .where(_v.visit_id == bindparam("id"))
    .values(bound("finished_at", "status", "problem", "problems", "collapsed", *COUNTS))
)
_last_sound = select(func.max(_v.visit_id)).where(*_finished_crawls, _v.collapsed == 0).scalar_subquery()
_USUAL_YIELD = Sql(select(*_v["visit_id", "records"]).where(_v.visit_id == _last_sound.correlate(None)))
_COLLAPSED_SINCE = Sql(
    select(func.min(_v.started_at)).where(_of_site, _v.visit_id > bindparam("after"), _v.collapsed == 1)
)


def _records_with(*events: str) -> ColumnElement[int]:
    return func.count(
        distinct(case((or_(*(change.c.event == event for event in events)), change.c.record_id)))
    )


_COUNT_CHANGES = Sql(
    select(
        _records_with("added", "back"),
        _records_with("changed"),
        _records_with("withdrawn", "gone", "removed"),
    ).where(
        change.c.run_id == bindparam("run_id"),
        change.c.site_id == bindparam("site_id"),
        change.c.record != "meeting",
    )
)


@dataclass(frozen=True, slots=True)
class VisitRow:
    visit_id: int
    run_id: int
    kind: Kind
    origin: Origin
    crawled: bool
    started_at: str
    is_news: bool  # a crawl, and not the site's first

    @property
    def turn(self) -> int:
        return turn_of_site(self.origin.site_id, self.kind)


@dataclass(slots=True)
class Tally:
    pages: int = 0
    unchanged: int = 0
    records: int = 0
    archived: int = 0  # talks that left their page because it moved on, which is no loss

    def count(self, records: int, unchanged: bool = False) -> None:
        self.pages += 1
        self.unchanged += unchanged
        self.records += records


def start_run(connection: Connection, command: str, now: str) -> int:
    run_id: int = _START_RUN.value(connection, command=command, started_at=now)
    return run_id


def finish_run(connection: Connection, run_id: int, now: str) -> None:
    _FINISH_RUN.run(connection, id=run_id, finished_at=now)
    _INTERRUPT_RUN.run(connection, id=run_id)


def open_visit(connection: Connection, run_id: int, key: SiteKey, crawled: bool, now: str) -> VisitRow:
    origin = _origin(connection, key, crawled)
    was_crawled = _WAS_CRAWLED.value(connection, site_id=origin.site_id)
    _REPLACE_VISIT.run(connection, site_id=origin.site_id, run_id=run_id)
    if crawled:
        _INTERRUPT.run(connection, id=origin.site_id)
    visit_id = _OPEN_VISIT.value(
        connection, run_id=run_id, site_id=origin.site_id, crawled=int(crawled), started_at=now
    )
    return VisitRow(visit_id, run_id, key.kind, origin, crawled, now, crawled and bool(was_crawled))


def interrupt_visit(connection: Connection, visit_id: int) -> None:
    _INTERRUPT_VISIT.run(connection, id=visit_id)


def _origin(connection: Connection, key: SiteKey, crawled: bool) -> Origin:
    """Only a crawl knows the site list, so only a crawl changes how a site is described."""
    described = {"name": key.name, "society": key.society, "within": to_json(key.within or ())}
    for spelling in (key.id, *key.aliases):
        for site_id, name, society in _FIND_SITE.rows(connection, kind=key.kind, key=spelling):
            if not crawled:
                return Origin(site_id, spelling, name, society)
            _DESCRIBE_SITE.run(connection, id=site_id, **described)
            return Origin(site_id, spelling, key.name, key.society)
    return Origin(
        _ADD_SITE.value(connection, kind=key.kind, key=key.id, **described), key.id, key.name, key.society
    )


def collapse(journal: Journal, row: VisitRow, tally: Tally, has_trouble: bool) -> Problem | None:
    """A yield of nothing, or of under half the usual.

    A smaller yield that lasts becomes the usual one, but not while some trouble may be its cause.
    """
    for visit_id, usual in _USUAL_YIELD.rows(journal.connection, site_id=journal.site_id):
        usual -= tally.archived
        if usual <= 0 or (
            tally.records and (usual - tally.records < _LEAST_LOSS or 2 * tally.records >= usual)
        ):
            return None
        since = _COLLAPSED_SINCE.value(journal.connection, site_id=journal.site_id, after=visit_id)
        if has_trouble or not (tally.records and since and since < before(journal.now, PATIENCE)):
            return Problem(COLLAPSED, None, f"its yield collapsed from {usual} {row.kind} to {tally.records}")
    return None


def close_visit(
    journal: Journal, row: VisitRow, tally: Tally, ending: Ending, doubts: Sequence[Problem]
) -> SiteReport:
    status: Status = "failed" if ending.failed else "attention" if ending.attention or doubts else "ok"
    changes = _COUNT_CHANGES.rows(journal.connection, run_id=row.run_id, site_id=journal.site_id)[0]
    counts = dict(zip(COUNTS, (tally.pages, tally.unchanged, tally.records, *changes), strict=True))
    _CLOSE_VISIT.run(
        journal.connection,
        id=row.visit_id,
        finished_at=journal.now,
        status=status,
        problem=_summary([*ending.problems[:1], *doubts, *ending.problems[1:], *ending.notes]),
        problems=_as_json([*ending.problems, *doubts], ending.notes),
        collapsed=int(any(doubt.cause == COLLAPSED for doubt in doubts)),
        **counts,
    )
    return SiteReport(status, doubts=tuple(doubts), **counts)


def _as_json(problems: Sequence[Problem], notes: Sequence[Problem]) -> str | None:
    """The first few of each cause."""
    kept, counts = [], Counter[tuple[str, bool]]()
    for is_note, found in ((False, problems), (True, notes)):
        for problem in found:
            counts[problem.cause, is_note] += 1
            if counts[problem.cause, is_note] <= _PROBLEMS_KEPT:
                kept.append(asdict(problem) | {"message": clean(problem.message), "is_note": is_note})
    return to_json(kept) if kept else None


def _summary(problems: Sequence[Problem]) -> str | None:
    lines = [clean(str(problem)) for problem in problems[:_PROBLEMS_KEPT]]
    if len(problems) > _PROBLEMS_KEPT:
        lines.append(f"and {len(problems) - _PROBLEMS_KEPT} more")
    return "\n".join(lines) or None
