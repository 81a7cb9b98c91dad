"""The stored pages that a meeting or an offer was read from."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from sigcrawl.store.schema.meetings import account, meeting
from sigcrawl.store.schema.offers import offer
from sigcrawl.store.schema.pages import page


class StoredCopy(NamedTuple):
    url: str
    source_id: int


def copies_of_meeting(connection: Connection, meeting_id: int) -> list[StoredCopy]:
    """The one at the meeting's own address comes first."""
    query = (
        select(page.c.url, account.c.source_id)
        .select_from(account.join(page).join(meeting, meeting.c.meeting_id == account.c.meeting_id))
        .where(meeting.c.meeting_id == meeting_id)
        .order_by(page.c.url != meeting.c.url, page.c.url, account.c.source_id.desc())
    )
    # A meeting that the user split off has no accounts, but only an address.
    at_address = select(page.c.url, page.c.source_id).join(meeting, meeting.c.url == page.c.url)
    rows = connection.execute(query).all() or connection.execute(
        at_address.where(meeting.c.meeting_id == meeting_id)
    )
    return list(dict.fromkeys(map(StoredCopy._make, rows)))


def copies_of_offer(connection: Connection, offer_id: int) -> list[StoredCopy]:
    query = select(page.c.url, page.c.source_id).join(offer, offer.c.page_id == page.c.page_id)
    return list(map(StoredCopy._make, connection.execute(query.where(offer.c.offer_id == offer_id))))
