"""What a site seems to have and the database lacks."""

from typing import NamedTuple

from sqlalchemy import Connection, column, func, select, table


class Gap(NamedTuple):
    site: str
    kind: str  # missing_number, no_talks, no_meeting or no_date
    sig: str | None
    number: int | None
    meeting_id: int | None
    url: str  # for a missing number, that of the meeting before it
    detail: str


_gaps = table("gaps", *map(column, Gap._fields))


def list_gaps(connection: Connection, site: str | None = None) -> list[Gap]:
    query = select(_gaps).order_by(*_gaps.c["site", "kind", "sig", "number", "url"])
    return [Gap(*row) for row in connection.execute(query.where(_gaps.c.site == site) if site else query)]


def count_gaps(connection: Connection, site: str) -> int:
    return connection.execute(select(func.count()).where(_gaps.c.site == site)).scalar_one()
