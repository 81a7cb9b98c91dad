"""Any search as a file or as a feed."""

import re
from collections.abc import Iterator

from flask import Blueprint, Response, abort, render_template

from sigcrawl.exports import FORMS
from sigcrawl.exports.formats import export
from sigcrawl.exports.ical import meetings_as_calendar
from sigcrawl.exports.links import record_uuid
from sigcrawl.store.search.filters import FILTERS, MeetingFilter, Searched, TalkFilter
from sigcrawl.store.search.meetings import latest_meeting_ids, upcoming_meeting_ids
from sigcrawl.store.search.offers import latest_offer_ids
from sigcrawl.store.search.records import meeting_entries, talk_entries, view_rows
from sigcrawl.store.search.talks import latest_talk_ids
from sigcrawl.web.context import app_state, typed

pages = Blueprint("downloads", __name__)

_FEED_ENTRIES = 100
# extension: (format, media type)
_FILES = {
    "csv": ("csv", "text/csv"),
    "json": ("json", "application/json"),
    "jsonl": ("jsonl", "application/jsonl"),
    "bib": ("bibtex", "text/x-bibtex"),
    "txt": ("text", "text/plain"),
    "ics": ("ics", "text/calendar"),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@pages.get(f"/<any(talks, meetings, offers):kind>.<any({', '.join(_FILES)}):extension>")
def file(kind: Searched, extension: str) -> Response:
    form, media_type = _FILES[extension]
    if form not in FORMS[kind]:
        abort(404)
    query, database = FILTERS[kind].parse(typed()), app_state().database

    def chunks() -> Iterator[bytes]:
        with database.reading() as connection:
            yield from export(connection, query, form)

    disposition = f"{'inline' if form in ('json', 'text') else 'attachment'}; filename={kind}.{extension}"
    return Response(chunks(), mimetype=media_type, headers={"Content-Disposition": disposition})


@pages.get("/<any(talks, meetings, offers):kind>.atom")
def feed(kind: Searched) -> Response:
    query = FILTERS[kind].parse(typed())
    with app_state().database.reading() as connection:
        if isinstance(query, TalkFilter):
            talks = talk_entries(connection, latest_talk_ids(connection, query, _FEED_ENTRIES))
            entries: list[tuple[object, str]] = [
                (talk, max(talk.row["first_seen"], talk.meeting.revised_at)) for talk in talks
            ]
        elif isinstance(query, MeetingFilter):
            meetings = meeting_entries(connection, latest_meeting_ids(connection, query, _FEED_ENTRIES))
            entries = [(meeting, meeting.revised_at) for meeting in meetings]
        else:
            offers = view_rows(connection, kind, latest_offer_ids(connection, query, _FEED_ENTRIES))
            entries = [(offer, offer["price_changed_at"] or offer["first_seen"]) for offer in offers]
    updated = max((when for _, when in entries), default=app_state().clock().isoformat(timespec="seconds"))
    text = render_template("feed.xml", query=query, entries=entries, updated=updated, uuid=record_uuid)
    return Response(_NOT_IN_XML.sub("", text), mimetype="application/atom+xml")


@pages.get("/upcoming.ics")
def calendar() -> Response:
    with app_state().database.reading() as connection:
        meetings = meeting_entries(connection, upcoming_meeting_ids(connection, app_state().clock().date()))
    return Response("".join(meetings_as_calendar(meetings)), mimetype="text/calendar")
