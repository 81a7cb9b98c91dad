"""Any search as a file or as a feed."""

import re
from collections.abc import Iterator

from flask import Blueprint, Response, abort, render_template

from sigcrawl.exports import FORMS
from sigcrawl.exports.formats import export
from sigcrawl.exports.ical import meetings_as_calendar
from sigcrawl.exports.links import record_uuid
from sigcrawl.records import Kind
from sigcrawl.store.search.filters import TalkFilter, parse_filter
from sigcrawl.store.search.offers import latest_offer_ids
from sigcrawl.store.search.records import talk_entries, view_rows
from sigcrawl.store.search.subjects import upcoming_meetings
from sigcrawl.store.search.talks import latest_talk_ids
from sigcrawl.web.context import setting, typed

pages = Blueprint("downloads", __name__)

_FEED_ENTRIES = 100
# extension: (format, media type)
_FILES = {
    "csv": ("csv", "text/csv"),
    "json": ("json", "application/json"),
    "jsonl": ("jsonl", "application/jsonl"),
    "bib": ("bibtex", "text/x-bibtex"),
    "ics": ("ics", "text/calendar"),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@pages.get(f"/<any(talks, offers):kind>.<any({', '.join(_FILES)}):extension>")
def file(kind: Kind, extension: str) -> Response:
    form, media_type = _FILES[extension]
    if form not in FORMS[kind]:
        abort(404)
    query, database = parse_filter(kind, typed()), setting().database

    def chunks() -> Iterator[bytes]:
        with database.reading() as connection:
            yield from export(connection, query, form)

    disposition = f"{'inline' if form == 'json' else 'attachment'}; filename={kind}.{extension}"
    return Response(chunks(), mimetype=media_type, headers={"Content-Disposition": disposition})


@pages.get("/<any(talks, offers):kind>.atom")
def feed(kind: Kind) -> Response:
    query = parse_filter(kind, typed())
    with setting().database.reading() as connection:
        if isinstance(query, TalkFilter):
            talks = talk_entries(connection, latest_talk_ids(connection, query, _FEED_ENTRIES))
            entries: list[tuple[object, str]] = [(talk, talk.row["first_seen"]) for talk in talks]
        else:
            offers = view_rows(connection, kind, latest_offer_ids(connection, query, _FEED_ENTRIES))
            entries = [(offer, offer["price_changed_at"] or offer["first_seen"]) for offer in offers]
    updated = max((when for _, when in entries), default=setting().clock().isoformat(timespec="seconds"))
    text = render_template("feed.xml", query=query, entries=entries, updated=updated, uuid=record_uuid)
    return Response(_NOT_IN_XML.sub("", text), mimetype="application/atom+xml")


@pages.get("/upcoming.ics")
def calendar() -> Response:
    with setting().database.reading() as connection:
        meetings = upcoming_meetings(connection, setting().clock().date())
    return Response("".join(meetings_as_calendar(entry for entry, _ in meetings)), mimetype="text/calendar")
