"""A record as a form shows it for correcting."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from sigcrawl.store.corrections.listing import written
from sigcrawl.store.corrections.overlay import RECORD_TABLES, Overlay
from sigcrawl.store.corrections.values import FIELDS
from sigcrawl.store.schema.meetings import meeting_host, talk, talk_author
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.people import authorship, person_spelling


@dataclass(frozen=True, slots=True)
class Form:
    values: dict[str, str]  # as they would be typed
    page_url: str | None  # of the page that it was read from
    talks: dict[int, str]  # titles by id, of a meeting or a person


def form_for(connection: Connection, record: str, record_id: int) -> Form:
    """Raises `MisfitError` for a talk, meeting or offer that is not there."""
    reader = Overlay(connection)
    row = reader.find(RECORD_TABLES[record], record_id) if record in RECORD_TABLES else {}
    page_url = row.get("url")
    if record == "talk":
        people = reader.rows(talk_author, talk_id=record_id)
        row["authors"] = [each["name"] for each in people]
        row["affiliations"] = list({each["affiliation"]: None for each in people if each["affiliation"]})
    elif record == "meeting":
        row |= reader.rows(meeting_host, meeting_id=record_id)[0]
    elif record == "offer":
        page_url = connection.scalar(select(page.c.url).where(page.c.page_id == row["page_id"]))
    values = {name: written(name, row[name]) for name in FIELDS.get(record, ())}
    return Form(values, page_url, _talks(connection, record, record_id))


def _talks(connection: Connection, record: str, record_id: int) -> dict[int, str]:
    spellings = select(person_spelling.c.person_spelling_id).where(person_spelling.c.person_id == record_id)
    authored = select(authorship.c.talk_id).where(authorship.c.person_spelling_id.in_(spellings))
    conditions = {"meeting": talk.c.meeting_id == record_id, "person": talk.c.talk_id.in_(authored)}
    if record not in conditions:
        return {}
    query = select(*talk.c["talk_id", "title"]).where(conditions[record])
    rows = connection.execute(query.order_by(*talk.c["date", "meeting_id", "position"]))
    return {row.talk_id: row.title for row in rows}
